// A picture or a document that is pasted, dropped or chosen in the editor is filed as a source, and embedded at the caret.

import { call } from "../../parts/api.js";
import { component, h, listen, problem } from "../../parts/dom.js";
import { enclosingForm } from "../../parts/forms.js";

// A source never changes, and every pasted picture is called image.png.
const stamped = (file) => new File([file], `${new Date().toISOString().replace(/\D/g, "")} ${file.name}`);

// Inside the editor's form. `adding` is a ref that counts the files on their way.
export const pictures = component((given) => {
  const typing = enclosingForm();
  const chooser = Vue.ref();
  const failures = Vue.ref([]);

  async function embed(file, area) {
    const { path } = await call("attach_file", { source: stamped(file) });
    const [text, at] = [typing.value("text"), area.selectionEnd];
    const link = `${file.type.startsWith("image/") ? "!" : ""}[[${path}]]\n`;
    typing.set("text", text.slice(0, at) + link + text.slice(at));
    await Vue.nextTick();
    area.setSelectionRange(at + link.length, at + link.length);
  }

  async function add(files) {
    const area = chooser.value.form.elements.text;
    failures.value = [];
    given().adding.value += files.length;
    for (const file of files) {
      await embed(file, area).catch(({ message }) => failures.value.push(`${file.name} was not added: ${message}`));
      given().adding.value -= 1;
    }
  }

  const take = (event, { files }) => files.length > 0 && (event.preventDefault(), add([...files]));
  // Cells that are copied from a spreadsheet come with a picture of them.
  listen("paste", (event) => event.clipboardData.types.includes("text/plain") || take(event, event.clipboardData));
  listen("drop", (event) => take(event, event.dataTransfer));
  const onChange = ({ target }) => (add([...target.files]), (target.value = ""));

  return () => [
    h("input", { ref: chooser, type: "file", multiple: true, hidden: true, "aria-label": "Pictures to add", onChange }),
    h("button", { type: "button", "aria-busy": given().adding.value > 0, onClick: () => chooser.value.click() }, "Add a picture"),
    failures.value.map((failure) => problem(failure)),
  ];
});
