// Loads the view that the address names.

import { frame } from "./frame.js";
import { Refusal, call, flagged, signIn } from "./parts/api.js";
import { catchDrops } from "./parts/dropped.js";
import { arrive, leave } from "./parts/place.js";
import { current, to } from "./parts/route.js";
import { follow, screen } from "./parts/screen.js";
import { VIEWS } from "./views.js";

let latest = 0;
let address;

// The revision is read first, so that a change made while the view loads is never missed.
async function load(view, query, found) {
  Object.assign(found, await call("get_revision"));
  if (!Object.hasOwn(VIEWS, view)) throw new Refusal("There is no such view.");
  const { choices } = Object.assign(found, { choices: await call("get_filters").catch(unlessNeeded(view)) });
  if (VIEWS[view].ofTrades && choices.only_backtests && !query.account) chooseAccount(view, query, choices.backtests.at(-1));
  const { draw } = await import(`./views/${VIEWS[view].ofTrades && !choices.trades ? "welcome" : view}.js`);
  found.content = await draw(query, choices);
}

// With no real trade, there is nothing to mistake a backtest for.
function chooseAccount(view, query, account) {
  if (current().view === view) history.replaceState(history.state, "", to(view, Object.assign(query, { account })));
}

// Broken settings stop every figure, and must not stop the views in which they are mended.
const unlessNeeded = (view) => (refusal) => {
  if (!["settings", "pages", "page", "edit", "changes"].includes(view)) throw refusal;
  return null;
};

async function draw() {
  const { view, query } = current();
  const turn = ++latest;
  const moved = address !== location.hash;
  if (moved && !screen.loading) leave();
  screen.loading ||= moved;
  for (const pages of Object.values(flagged)) pages.clear();
  const found = { content: null, failure: null };
  await load(view, query, found).catch((error) => {
    if (!(error instanceof Refusal)) reportError(error);
    found.failure = error;
  });
  if (turn !== latest) return;
  if (!moved && found.failure?.reason === "unreachable") return void (screen.loading = false);
  address = location.hash;
  const { root, revision, choices, content, failure } = { ...screen, ...found };
  Object.assign(screen, { root, revision, choices, content, failure, view, query, flagged: structuredClone(flagged), loading: false });
  await Vue.nextTick();
  document.title = `${document.querySelector("h1")?.textContent ?? ""} · Trading journal`;
  arrive(view, query);
}

catchDrops();
await signIn();
Vue.createApp({ render: frame }).mount("#app");
follow(draw);
