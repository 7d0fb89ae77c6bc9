// What is on the screen, and keeping it level with the journal.

import { call } from "./api.js";

const LOOK_EVERY = 1000;

export const screen = Vue.shallowReactive({
  root: null, // the journal's folder
  revision: null, // of the journal as the view shows it
  view: null,
  query: {},
  choices: null, // the reply of get_filters
  content: null,
  failure: null,
  flagged: {},
  loading: true,
  offline: null,
  theme: "light",
});

let drawing;
let latest;

// `draw()` fills `screen` from the journal.
export function follow(draw) {
  drawing = draw;
  addEventListener("hashchange", redraw);
  redraw().then(watch);
}

// Resolves once no newer drawing is under way.
export async function redraw() {
  let mine = (latest = drawing());
  for (await mine; mine !== latest; await mine) mine = latest;
  await Vue.nextTick();
}

// A journal that is slow to look at, as on a network drive, is looked at less often.
async function watch() {
  const began = performance.now();
  if (!document.hidden && !screen.loading) await look();
  setTimeout(watch, Math.min(10 * LOOK_EVERY, Math.max(LOOK_EVERY, 4 * (performance.now() - began))));
}

async function look() {
  try {
    const { revision } = await call("get_revision");
    const wasOffline = screen.offline;
    screen.offline = null;
    if (wasOffline || revision !== screen.revision) await redraw();
  } catch (refusal) {
    screen.offline = refusal.reason === "not_a_journal" ? null : refusal.message;
  }
}
