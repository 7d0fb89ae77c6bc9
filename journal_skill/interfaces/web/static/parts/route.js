// A view and its choices live in the address, as #/trades?symbol=NVDA, so Back and bookmarks work.

import { filled } from "./api.js";

export function current() {
  const [, view, search] = location.hash.match(/^#?\/?([^?]*)\??(.*)/s);
  return { view: view || "overview", query: Object.fromEntries(new URLSearchParams(search)) };
}

export const to = (view, query = {}) => `#/${view}?${new URLSearchParams(filled(query))}`.replace(/\?$/, "");

export function changed(changes) {
  const { view, query } = current();
  return to(view, { ...query, offset: null, ...changes });
}

export const go = (address) => location.assign(address);

export const change = (changes) => go(changed(changes));

export const pick = (values, names) => Object.fromEntries(names.map((name) => [name, values[name]]));

export const SELECTION = ["since", "until", "account", "strategy_name", "symbol"];

export const selection = () => pick(current().query, SELECTION);

// Another view of the trades that are selected now.
export const across = (view, more) => to(view, { ...pick(current().query, [...SELECTION, "currency"]), ...more });
