// All that is written on a trade in words, as one form and one commit. The Day view has it too.

import { save } from "../../parts/actions.js";
import { Refusal } from "../../parts/api.js";
import { badge, h } from "../../parts/dom.js";
import * as format from "../../parts/format.js";
import { field } from "../../parts/forms.js";
import { listed, spelled, tagFields } from "./tags.js";

const USUAL_PROPERTIES = 4;
const CHECKED = { kept: ["Kept", "up"], broken: ["Broken", "down"], unknown: ["Not known", "plain"] };

// A field is named by its kind and its own name, such as "tag fomo".
const named = (kind, pairs) => Object.fromEntries(pairs.map(([name, value]) => [`${kind} ${name}`, value]));
const ofKind = (kind, values) =>
  Object.entries(values).filter(([name]) => name.startsWith(`${kind} `)).map(([name, value]) => [name.slice(kind.length + 1), value]);

export const notesId = (sheet) => `notes ${sheet.id}`;

// The options of the form, for a reply of get_trade_sheet.
export const notesOf = (sheet, symbol) => ({
  id: notesId(sheet),
  saved: {
    ...named("note", Object.entries(sheet.notes)),
    ...named("own", Object.entries(sheet.properties)),
    ...named("tag", sheet.tags.map((tag) => [tag.toLowerCase(), true])),
    ...named("broke", sheet.rules.map(({ text, admitted }) => [text, admitted || ""])),
  },
  submit: (_, typed, { dirty }) => dirty && save("revise_trades", { trade_ids: [sheet.id], ...changes(typed) }, `${symbol} is saved.`),
});

function changes(typed) {
  const tags = (ticked) => ofKind("tag", typed).filter(([, value]) => Boolean(value) === ticked).map(([name]) => spelled(name));
  return {
    notes: Object.fromEntries(ofKind("note", typed)),
    add_tags: [...tags(true), ...listed(typed.more_tags)],
    remove_tags: tags(false),
    properties: { ...Object.fromEntries(ofKind("own", typed)), ...newProperty(typed, { blank: false }) },
    broke: Object.fromEntries(ofKind("broke", typed).map(([rule, value]) => [rule, Boolean(value)])),
  };
}

// What `newPropertyFields` hold. Half of a pair is refused, so that it is not dropped in silence.
export function newProperty({ new_name: name = "", new_value: value = "" }, { blank }) {
  if (!name.trim() && !value.trim()) return {};
  if (!name.trim() || !(blank || value.trim())) throw new Refusal("A property needs a name and a value.");
  return { [name]: value };
}

export const newPropertyFields = ({ new_name: name = "" }, { properties }, hint) =>
  h(
    "div.fields.whole",
    field("new_name", "Another property", { known: Object.keys(properties), placeholder: "Its name" }),
    field("new_value", "Its value", { known: valuesOf(name, properties), hint }),
  );

const valuesOf = (name, properties) => (Object.hasOwn(properties, name) ? properties[name] : []);

export const thesisMenu = (theses, none) => [["", none], ...theses.map((path) => [path, path.replace(/^.*\/|\.md$/g, "")])];

// The fields, as a function of the form. `labels` is the reply of get_labels. A `brief` form folds away all but the evening's work.
export const notesFields = (sheet, labels, { brief = false } = {}) => ({ values, typed }) => {
  const area = (name, label, placeholder, rows) => field(`note ${name}`, label, { kind: "area", class: "whole", placeholder, rows });
  const rest = [
    area("reasoning", "Reasoning", "Why did you take it?", 3),
    area("context", "Market context", "What was the market doing?", 2),
    field("own strategy", "Strategy", { known: labels.strategies }),
    field("own thesis", "Thesis", { options: thesisMenu(labels.theses, "None") }),
    ownFields(values, labels),
    newPropertyFields(values, labels),
  ];
  const typedInRest = Object.keys(typed).some((name) => /^(own |new_|note (?!reflection))/.test(name));
  return h(
    "div.fields",
    area("reflection", "Reflection", "What went well, and what would you do differently?", 4),
    tagFields(ofKind("tag", values).map(([name]) => name), labels.tags, { keys: brief }),
    ruleFields(sheet.rules),
    brief ? folded("Reasoning, strategy and properties", typedInRest, h("div.fields", rest)) : rest,
  );
};

// It opens if something in it is unsaved, and only the reader closes it.
export const folded = (title, unsaved, ...content) =>
  h("details.whole.folded", { onVnodeMounted: ({ el }) => (el.open = unsaved) }, h("summary", title), content);

function ownFields(values, { properties }) {
  const names = new Set([...Object.keys(properties).slice(0, USUAL_PROPERTIES), ...ofKind("own", values).map(([name]) => name)]);
  const own = [...names].filter((name) => name !== "strategy" && name !== "thesis").toSorted();
  return own.map((name) => field(`own ${name}`, format.fact(name), { known: valuesOf(name, properties) }));
}

function ruleFields(rules) {
  const line = ({ text, checked, admitted }) =>
    h(
      "div.row.apart.rule",
      { key: text },
      checked && checked !== "unknown" && !admitted ? h("span", text) : field(`broke ${text}`, ["Broke: ", text], { kind: "check" }),
      checked && badge(...CHECKED[checked]),
    );
  return rules.length > 0 && h("fieldset.whole", h("legend", "Playbook rules"), rules.map(line));
}
