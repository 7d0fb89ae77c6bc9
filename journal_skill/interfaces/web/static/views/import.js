// Importing files: each is previewed by itself, with its own questions.

import { h, heading, live } from "../parts/dom.js";
import { dropZone, dropped } from "../parts/dropped.js";
import { fileCard } from "./import/file_card.js";

export async function draw() {
  return [heading("Import"), dropZone(), live(() => h("div.stack", dropped.value.map(fileCard)))];
}
