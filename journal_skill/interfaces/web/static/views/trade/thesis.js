// What was believed at the entry, and what has changed or been filed since. `found` is the reply of get_trade_reflection.

import { card, h, later, list, note, pageLink } from "../../parts/dom.js";
import * as format from "../../parts/format.js";
import { commits, prose, render } from "../../parts/rendered.js";
import { inScreenWords } from "../../parts/wording.js";

export function thesisAtEntry({ thesis, thesis_at_entry, thesis_path_at_entry, thesis_commit, thesis_note }) {
  const asItStood = async () => prose(await render(thesis_path_at_entry ?? thesis, thesis_commit), thesis_commit);
  return card(
    ["Thesis at entry", thesis && pageLink(thesis, "As it is now")],
    thesis_note && note(inScreenWords(thesis_note)),
    thesis_at_entry ? later(asItStood) : !thesis_note && note("Choose a thesis among the notes, and it appears here as it stood at the entry."),
  );
}

export function sinceTheEntry({ thesis, thesis_changes, thesis_revisions, filed_since }) {
  const lines = (thesis_changes ?? "").split("\n").filter((line) => line.length > 1 && !line.startsWith("@@"));
  if (!lines.length && !filed_since.length) return null;
  return card(
    "Since the entry",
    lines.length > 0 && [
      h("div.diff", lines.map((line) => h(line.startsWith("+") ? "ins" : "del", format.plain(line.slice(1))))),
      commits(thesis_revisions, thesis),
    ],
    filed_since.length > 0 && [h("h3", "Sources filed"), list(filed_since.map((path) => pageLink(path)))],
  );
}
