// What stands in for every view in a folder that holds other files, such as an Obsidian vault.

import { button, save } from "../parts/actions.js";
import { card, h, heading, note } from "../parts/dom.js";

export const otherFiles = (message) => [
  heading("Welcome"),
  card(
    "Keep a journal in this folder?",
    h("p", message.replace(/ Run journal_init.*/, "")),
    note("The journal adds its own pages and keeps their history in git. Your files stay as they are."),
    h("div.row", button({ id: "start", class: "primary" }, "Start the journal here", () => save("journal_init", {}, "The journal is started."))),
  ),
];
