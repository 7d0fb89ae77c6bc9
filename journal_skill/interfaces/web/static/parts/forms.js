// Forms. A field shows what was typed, or else what the journal holds, so untouched fields follow the journal.

import { action } from "./actions.js";
import { component, h, problem } from "./dom.js";
import { discard, draftOf } from "./drafts.js";
import { plainNumber } from "./typed_number.js";

const FORM = Symbol("form");
const NUMBERS = ["number", "money"];
const same = (one, other) => String(one ?? "") === String(other ?? "");

// form({ id, saved, submit }, ...content)
//   id        names its draft, such as `notes ${path}`
//   saved     by field, what the journal holds
//   submit    async (values, typed, form): `typed` has only the changed fields
//   question  it saves nothing, so what was typed stays after it is submitted, for as long as the tab
//   merges    `submit` merges what was changed elsewhere, from the form's `was(name)`, so the form reports no clash
//   class, and any other attribute, go to the element
// A piece of content may be a function of the form, which has `values`, `typed`, `dirty`, `set`, `reset` and `send`.
export const form = (options, ...content) => formOf({ ...options, content });

const formOf = component((given) => {
  const state = formState(given);
  Vue.provide(FORM, state);
  const onSubmit = (event) => (event.preventDefault(), state.send());
  const onKeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) (event.preventDefault(), event.currentTarget.requestSubmit());
  };
  return () => {
    const { id, saved, submit, question, merges, content, ...attributes } = given();
    const { busy, failure } = state.acting;
    return h(
      "form",
      { "aria-busy": busy, onSubmit, onKeydown, ...attributes },
      content.map((piece) => (typeof piece === "function" ? piece(state) : piece)),
      failure && problem(failure, state.labels),
    );
  };
});

function formState(given) {
  const draft = draftOf(given().id, !given().question);
  const saved = (name) => given().saved?.[name] ?? "";
  const state = {
    acting: action(),
    labels: {},
    kinds: {},
    saved,
    get typed() {
      return Object.fromEntries(Object.entries(draft).map(([name, { value }]) => [name, value]));
    },
    get values() {
      return { ...given().saved, ...state.typed };
    },
    get dirty() {
      return Object.keys(draft).length > 0;
    },
    value: (name) => draft[name]?.value ?? saved(name),
    set(name, value) {
      if (same(value, saved(name)) && !state.acting.busy) delete draft[name];
      else draft[name] = { value, was: draft[name]?.was ?? saved(name) };
    },
    reset: () => discard(draft),
    // Whether the journal's value has changed under what was typed.
    clashes: (name) => !given().question && !given().merges && name in draft && ![draft[name].was, draft[name].value].some((each) => same(each, saved(name))),
    was: (name) => draft[name]?.was ?? saved(name),
    keep: (name) => (draft[name].was = saved(name)),
    drop: (name) => delete draft[name],
    send,
  };
  const settled = () => !Object.keys(draft).some(state.clashes);

  // In the fields too, so that it is seen how each was read.
  function respellNumbers() {
    for (const [name, entry] of Object.entries(draft)) {
      if (NUMBERS.includes(state.kinds[name])) entry.value = plainNumber(String(entry.value), state.kinds[name], state.labels[name]);
    }
  }

  async function send() {
    if (!settled() && !state.acting.busy) return void (state.acting.failure = "Something here was changed elsewhere. Choose which to keep, then save.");
    let sent;
    const submit = () => (respellNumbers(), given().submit(state.values, (sent = state.typed), state));
    const done = await state.acting.run(submit, settled);
    if (done && !given().question) {
      for (const name of Object.keys(draft)) (same(draft[name].value, sent[name]) ? state.drop : state.keep)(name);
    }
    return done;
  }
  return state;
}

// For a component of one's own inside a form.
export const enclosingForm = () => Vue.inject(FORM);

// field(name, label, options), inside a form.
//   kind     "text", "number", "money", "area", "check", or a type of input such as "date"
//   options  makes it a menu: each is a value, or [value, text]
//   known    values to offer while typing
//   hint, class, and any attribute of the control, such as required or placeholder
export const field = (name, label, options) => fieldOf({ id: name, name, label, ...options });

const fieldOf = component((given) => {
  const state = enclosingForm();
  return () => {
    const { id, label, hint, class: classes, ...options } = given();
    const { name, kind } = options;
    state.labels[name] = label;
    state.kinds[name] = kind;
    return h(
      "div.field",
      { class: [classes, kind === "check" && "check"] },
      labelled(label, control({ ...options, value: state.value(name), set: (value) => state.set(name, value) })),
      hint && h("small", hint),
      !state.acting.busy && state.clashes(name) && clash(state, name),
    );
  };
});

const clash = (state, name) =>
  h(
    "div.warning.clash",
    { role: "alert" },
    h("p", "Changed elsewhere while you were typing. It now reads:"),
    h("pre", String(state.saved(name)) || "(nothing)"),
    h(
      "div.row",
      h("button", { type: "button", onClick: () => state.keep(name) }, "Keep mine"),
      h("button", { type: "button", onClick: () => state.drop(name) }, "Take theirs"),
    ),
  );

export const labelled = (label, ...controls) => h("label", h("span", label), controls);

// A number is typed as text. A browser's own number field drops the comma of 1,5 in silence.
export function control({ name, kind = "text", options, known, value, set, ...attributes }) {
  const common = { name, value, onInput: ({ target }) => set(target.value), ...attributes };
  if (options) return menu(name, options, value, set, attributes);
  if (kind === "area") return h("textarea", { rows: 4, ...common });
  if (kind === "check") return h("input", { name, type: "checkbox", checked: Boolean(value), onChange: ({ target }) => set(target.checked || ""), ...attributes });
  const typing = NUMBERS.includes(kind) ? { type: "text", inputmode: "decimal" } : { type: kind };
  return [
    h("input", { ...typing, autocomplete: "off", list: known && `known ${name}`, ...common }),
    known && h("datalist", { id: `known ${name}` }, known.map((each) => h("option", { value: each }))),
  ];
}

// Outside a form too, for a choice that acts at once.
export function menu(name, options, chosen, choose, attributes) {
  const pairs = options.map((option) => (Array.isArray(option) ? option : [option, option]));
  if (chosen && !pairs.some(([value]) => value === chosen)) pairs.push([chosen, chosen]);
  const listed = pairs.map(([value, text]) => h("option", { value }, text));
  return h("select", { name, value: chosen ?? "", onChange: ({ target }) => choose(target.value), ...attributes }, listed);
}

// Save, and Discard once there is something to discard.
export const saveRow = (text = "Save") => (state) =>
  h("div.row.whole", h("button.primary", text), state.dirty && h("button.quiet", { type: "button", onClick: state.reset }, "Discard"));
