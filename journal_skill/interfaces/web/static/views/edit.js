// A page as its whole markdown. One that does not exist yet starts as its folder's template.

import { save } from "../parts/actions.js";
import { Refusal, call } from "../parts/api.js";
import { component, h, heading, link, note, warning } from "../parts/dom.js";
import { control, form, saveRow } from "../parts/forms.js";
import { to } from "../parts/route.js";
import { clashes } from "./edit/clashes.js";
import { pictures } from "./edit/pictures.js";
import { howRead } from "./page/rules.js";

export async function draw({ path, title }) {
  const page = await call("open_page", { path, name: title });
  const back = page.version ? link(to("page", { path: page.path }), "Back to the page") : link(to("pages"), "Back to Pages");
  return [heading(page.version ? "Edit" : "New page", back), editor({ id: page.path, page })];
}

const editor = component((given) => {
  const merge = Vue.shallowRef(null);
  const adding = Vue.ref(0);

  async function submit({ text: mine }, _, typing) {
    const { path, version, text: theirs } = given().page;
    if (adding.value > 0) throw new Refusal("A picture is still being added. Save again in a moment.");
    // A page that is gone has no changes to merge.
    const { passages } = await call("merge_edits", { base: version ? typing.was("text") : theirs, mine, theirs });
    merge.value = { mine, theirs, passages };
    if (passages.some(({ clash }) => clash)) throw new Refusal("Nothing is saved yet. Choose which text to keep, then save.");
    const text = passages.map((passage) => passage.mine).join("");
    await save("save_page", { path, version, text }, (reply) => saved(reply, text !== mine), () => to("page", { path }));
  }

  const area = (typing) =>
    control({
      name: "text",
      kind: "area",
      class: "markdown",
      "aria-label": "The page's markdown",
      "data-first": "",
      readonly: typing.acting.busy,
      value: typing.value("text"),
      set: (text) => typing.set("text", text),
    });

  return () => {
    const { path, text, version } = given().page;
    return form(
      { id: `edit ${path}`, class: "card editor", saved: { text }, merges: true, submit },
      note(path, !version && " · It does not exist until you save."),
      (typing) => !typing.acting.busy && typing.was("text") !== text && (clashes(merge.value, typing) || overtaken(version)),
      area,
      (typing) => h("div.row.apart", saveRow()(typing), pictures({ adding })),
      note("Ctrl+Enter saves. Paste or drop a picture to add it. [[Name]] links to a page."),
    );
  };
});

const overtaken = (exists) =>
  warning(
    exists
      ? "This page was changed elsewhere while you were typing. Saving keeps both changes, and asks if they are to the same lines."
      : "This page was moved or deleted while you were typing. Saving makes it again, under this name.",
  );

function saved({ committed, dead_links: dead, playbook }, merged) {
  const said = [
    !committed ? "Nothing had changed." : merged ? "Saved, with the changes that were made elsewhere." : "Saved.",
    dead.length > 0 && `No page is called ${dead.slice(0, 5).join(", ")}${dead.length > 5 ? " and others" : ""}.`,
    ...howRead(playbook),
  ];
  return said.filter(Boolean).join(" ");
}
