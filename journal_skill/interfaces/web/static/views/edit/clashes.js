// Lines that were changed both here and elsewhere, side by side, and the choice between them.

import { h } from "../../parts/dom.js";

const ended = (text) => (text && !text.endsWith("\n") ? `${text}\n` : text);
const CHOICES = {
  "Keep both": ({ mine, theirs }) => ended(theirs) + mine,
  "Keep mine": ({ mine }) => mine,
  "Take theirs": ({ theirs }) => theirs,
};

// `merge` has the passages of merge_edits, and the two texts that they were made from. Once either changes, they are void.
export function clashes(merge, typing) {
  const stands = merge?.mine === typing.value("text") && merge.theirs === typing.saved("text");
  const clashing = stands ? merge.passages.filter(({ clash }) => clash) : [];
  if (!clashing.length) return null;

  function choose(pick, { currentTarget }) {
    typing.keep("text");
    typing.set("text", merge.passages.map((passage) => (passage.clash ? pick(passage) : passage.mine)).join(""));
    typing.acting.failure = null;
    currentTarget.form.elements.text.focus();
  }

  const side = (name, text) => h("div", h("h3", name), h("pre", text || "(nothing)"));
  return h(
    "div.warning.clash",
    { tabindex: -1, role: "group", "aria-label": "Changed in both places", onVnodeMounted: ({ el }) => el.focus() },
    h("p", "These lines were also changed elsewhere. Whichever you choose, the other changes of both are kept."),
    clashing.map(({ mine, theirs }) => h("div.columns", side("Mine", mine), side("Theirs", theirs))),
    h("div.row", Object.entries(CHOICES).map(([name, pick]) => h("button", { type: "button", onClick: (event) => choose(pick, event) }, name))),
  );
}
