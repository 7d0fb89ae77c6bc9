// A trade's mistakes and other tags, each a click or a key.

import { h } from "../../parts/dom.js";
import { field } from "../../parts/forms.js";
import { screen } from "../../parts/screen.js";

const KEYS = 9;
const TO_BEGIN_WITH = ["chased", "fomo", "early-exit", "moved-stop", "oversized", "revenge"];

// Tags only join its end, so that a key means the same tag however the counts change while one works.
const offered = new Map();

export const listed = (text = "") => text.split(",").map((each) => each.trim()).filter(Boolean);

// A key also keeps its tag from one evening to the next. Only a tag that is no longer among the most used gives its key up.
function offer(inUse) {
  const stored = `tag keys ${screen.root}`;
  const spellings = new Map([...TO_BEGIN_WITH, ...inUse].map((tag) => [tag.toLowerCase(), tag]));
  const usual = [...new Set([...inUse, ...TO_BEGIN_WITH].map((tag) => tag.toLowerCase()))].slice(0, KEYS);
  const before = JSON.parse(localStorage.getItem(stored)) ?? [];
  const newcomers = usual.filter((name) => !before.includes(name));
  const placed = before.map((name) => (usual.includes(name) ? name : newcomers.shift())).filter(Boolean);
  for (const name of [...placed, ...newcomers]) offered.set(name, spellings.get(name));
  localStorage.setItem(stored, JSON.stringify([...offered.keys()].slice(0, KEYS)));
}

// `ticked` are the trade's own tags, and those that were ticked and not yet saved.
export function tagFields(ticked, inUse, { keys }) {
  offer(inUse);
  const chip = ([name, tag], place) => {
    const key = keys && place < KEYS && String(place + 1);
    return field(`tag ${name}`, [key && h("kbd", { "aria-hidden": "true" }, key), tag], { kind: "check", class: "toggle", "aria-keyshortcuts": key });
  };
  const own = ticked.filter((name) => !offered.has(name)).map((name) => [name, name]);
  return h(
    "fieldset.whole",
    h("legend", "Mistakes and tags"),
    h("div.toggles", [...offered, ...own].map(chip), field("more_tags", "Other tags", { known: inUse, placeholder: "Another…", class: "filters", size: 12 })),
  );
}

export const spelled = (name) => offered.get(name) ?? name;
