// A page or a source, as it is or as it was, with its versions and the pages that link to it.

import { button, save } from "../parts/actions.js";
import { download, file } from "../parts/api.js";
import { card, facts, h, heading, link, note, pageLink, problem } from "../parts/dom.js";
import * as format from "../parts/format.js";
import { image, markup, prose, render } from "../parts/rendered.js";
import { to } from "../parts/route.js";
import { moveOrDelete } from "./page/moving.js";
import { backlinks, versions } from "./page/related.js";
import { rules } from "./page/rules.js";

// A first heading in plain words is the view's own.
const TITLE = /^<h1[^>]*>((?:[^<]|<\/?mark[^>]*>)*)<\/h1>/;

export async function draw({ path: name, at, find, page, offset, heading: sought }) {
  const shown = await render(name, at, { find, page, offset, heading: sought });
  const { path } = shown;
  const [opening = "", title] = (!shown.offset && shown.html?.match(TITLE)) || [];
  const properties = Object.entries(shown.properties).filter(([name, html]) => html && !(shown.rules && name === "rules"));
  return [
    heading(title ? markup("span", title) : shown.title, h("div.row", at ? restore(shown, at) : actions(shown))),
    at && h("p.warning", `This is the page as it was on ${format.clock(shown.time)}. `, pageLink(path, "See it as it is now")),
    shown.problem && problem(shown.problem),
    h(
      "div.columns.lead.loose",
      h(
        "article.card",
        note(path, path.startsWith("raw/") && " · A source is kept as it came, and cannot be edited."),
        shown.offset && note("This starts part of the way down. ", link(to("page", { path, at }), "Read from the top")),
        body({ ...shown, html: shown.html?.slice(opening.length) }, at),
      ),
      h(
        "div.stack",
        shown.rules && rules(shown),
        properties.length > 0 && card("Properties", facts(properties.map(([name, html]) => [format.words(name), markup("span", html)]))),
        card("History", versions(path, at)),
        card("Linked from", backlinks(path)),
        shown.movable && !at && moveOrDelete(path),
      ),
    ),
  ];
}

function body(shown, at) {
  if (shown.image) return h("div.prose", image(shown.path));
  if (shown.html == null) return note("There is no text to show. Download the file to open it.");
  return shown.html.trim() || shown.next_offset ? prose(shown, at) : note("Nothing is written here yet.");
}

const actions = ({ path, trade_id: id, editable }) => [
  id && h("a.button", { href: to("trade", { id }) }, "Open the trade"),
  button({ id: `download ${path}` }, "Download", async () => download(path.split("/").pop(), await file(path))),
  editable && h("a.button.primary", { href: to("edit", { path }) }, "Edit"),
];

function restore({ path, editable, time }, at) {
  const work = () => save("restore_page", { path, at }, `The page is as it was on ${format.clock(time)}.`, () => to("page", { path }));
  return editable && button({ id: `restore ${at}`, class: "primary" }, "Restore this version", work);
}
