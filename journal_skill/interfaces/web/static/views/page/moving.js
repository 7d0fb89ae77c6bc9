// Renaming a page, with the links to it, and deleting it.

import { button, save } from "../../parts/actions.js";
import { Refusal } from "../../parts/api.js";
import { h } from "../../parts/dom.js";
import * as format from "../../parts/format.js";
import { field, form } from "../../parts/forms.js";
import { to } from "../../parts/route.js";

export const moveOrDelete = (path) =>
  h(
    "details.card",
    h("summary", "Rename or delete"),
    form(
      { id: `move ${path}`, class: "stack", saved: { new_path: path }, submit: ({ new_path }) => move(path, new_path) },
      field("new_path", "Folder and name", { required: true, hint: "Links to the page follow it." }),
      h("div.row.apart", h("button", "Rename"), button({ id: `delete ${path}`, class: "down" }, "Delete the page", () => remove(path))),
    ),
  );

// A name alone stays in the page's folder.
async function move(path, typed) {
  const new_path = typed.includes("/") ? typed : path.slice(0, path.lastIndexOf("/") + 1) + typed;
  const said = ({ path, not_rewritten: left }) => `It is now ${path}.${left ? ` Links in these could not be changed: ${left.join(", ")}.` : ""}`;
  await save("move_page", { path, new_path, rewrite_links: true }, said, ({ path }) => to("page", { path })).catch((refusal) => {
    // A name that is taken is called stale too, and trying again would not help.
    throw refusal.message.includes("already exists") ? new Refusal(refusal.message) : refusal;
  });
}

function remove(path) {
  const said = ({ inbound_links: links, inbound_links_total: total = links.length }) =>
    `${path} is deleted.${total ? ` It is still linked from ${format.count(total, "page")}.` : ""}`;
  return save("delete_page", { path }, said, () => to("pages"));
}
