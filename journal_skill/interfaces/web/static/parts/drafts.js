// What has been typed and not yet saved. It outlives a failed save, another view, a reload and a closed tab.

import { screen } from "./screen.js";

const PREFIX = "draft ";
const open = new Map();

// By field, { value, was }: what was typed, and what the journal held when the typing began. It is reactive.
// A draft that is not `lasting` is kept for this tab alone.
export function draftOf(id, lasting = true) {
  const key = `${PREFIX}${screen.root} ${id}`;
  if (!open.has(key)) open.set(key, kept(key, lasting ? localStorage : sessionStorage));
  return open.get(key);
}

function kept(key, storage) {
  const draft = Vue.reactive(JSON.parse(storage.getItem(key)) ?? {});
  const store = () => (Object.keys(draft).length ? storage.setItem(key, JSON.stringify(draft)) : storage.removeItem(key));
  Vue.effectScope(true).run(() => Vue.watch(draft, store));
  return draft;
}

export function discard(draft) {
  for (const name of Object.keys(draft)) delete draft[name];
}

export const hasDraft = (id) => Object.keys(draftOf(id)).length > 0;

export const anyUnsaved = () => Object.keys(localStorage).some((key) => key.startsWith(PREFIX));

// Another tab has typed in the same form, or saved it.
addEventListener("storage", ({ key, newValue }) => {
  if (!open.has(key)) return;
  discard(open.get(key));
  Object.assign(open.get(key), JSON.parse(newValue));
});
