// Pictures that are pasted, dropped or chosen. One that could not be saved waits here, whatever view is opened meanwhile.

import { action, save } from "../../parts/actions.js";
import { download } from "../../parts/api.js";
import { component, h, listen, note, problem } from "../../parts/dom.js";
import { asDataUrl } from "../../parts/picture.js";

const waiting = Vue.shallowReactive(new Set());

addEventListener("beforeunload", (event) => waiting.size && event.preventDefault());

// They go to the trade that is given when they arrive.
export const screenshots = (tradeId, symbol) => receiver({ id: "screenshots", tradeId, symbol });

const receiver = component((given) => {
  const take = (files) => files.length && waiting.add({ ...given(), id: Math.random(), files: [...files], tried: false });
  listen("paste", (event) => {
    const isTyping = event.target.matches?.("input, textarea") && event.clipboardData.types.includes("text/plain");
    if (!isTyping && take(event.clipboardData.files)) event.preventDefault();
  });
  // Any other file goes on to be imported.
  listen("drop", (event) => {
    const files = [...event.dataTransfer.files];
    if (files.some(({ type }) => type.startsWith("image/")) && take(files)) event.preventDefault();
  });
  const onChange = ({ target }) => (take(target.files), (target.value = ""));
  return () => [
    h("label.shot", h("span", "Paste a screenshot, drop one, or choose a file"), h("input", { type: "file", accept: "image/*", multiple: true, onChange })),
    [...waiting].map((pictures) => upload({ id: pictures.id, pictures })),
  ];
});

const upload = component((given) => {
  const { pictures } = given();
  const { tradeId, symbol, files } = pictures;
  const acting = action();
  const send = () =>
    acting.run(async () => {
      const encoded = await Promise.all(files.map(async (file) => ({ name: file.name, content: (await asDataUrl(file)).split(",")[1] ?? "" })));
      const said = ({ committed }) => `The screenshot is on ${symbol}${committed ? "" : " already"}.`;
      await save("attach_screenshots", { trade_id: tradeId, pictures: encoded }, said);
      waiting.delete(pictures);
    });
  if (!pictures.tried) (pictures.tried = true), send();
  const choice = (text, onClick) => h("button", { type: "button", onClick }, text);
  return () =>
    acting.busy
      ? h("div", { "aria-busy": true }, note("Saving the screenshot…"))
      : h(
          "div.warning.clash",
          h("p", `Not saved on ${symbol}: ${files.map(({ name }) => name).join(", ")}`),
          acting.failure && problem(acting.failure),
          h(
            "div.row",
            choice("Try again", send),
            choice("Download", () => files.forEach((file) => download(file.name, file))),
            choice("Let it go", () => waiting.delete(pictures)),
          ),
        );
});
