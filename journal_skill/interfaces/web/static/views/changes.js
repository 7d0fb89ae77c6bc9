// Every change to the journal, whoever made it, and undoing one.

import { undoButton } from "../parts/actions.js";
import { call } from "../parts/api.js";
import { empty, h, heading, list, note, pager } from "../parts/dom.js";
import * as format from "../parts/format.js";

const SHOWN = 30;

export async function draw({ offset }) {
  const found = await call("page_history", { offset, limit: SHOWN });
  return [
    heading("Changes"),
    note("Each is a commit, which your agent and Obsidian also see. Undoing one keeps the work that came after it, or else is refused."),
    found.commits.length ? h("section.card", list(found.commits.map(change)), pager(found, SHOWN)) : empty("Nothing yet", "The first save starts the journal."),
  ];
}

function change({ commit, time, author, message }) {
  const [subject] = message.split("\n");
  return h("div.row.apart", h("div", h("p", subject), note(format.clock(time), author && ` · ${author}`)), undoButton(commit, { "aria-label": `Undo: ${subject}` }));
}
