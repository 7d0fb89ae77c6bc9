// Changing the journal: a save goes in once, only over what the screen showed, and can be undone.

import { Refusal, call } from "./api.js";
import { component, h, problem } from "./dom.js";
import { redraw, screen } from "./screen.js";
import { inScreenWords } from "./wording.js";

const PAUSES = [0, 0, 100, 400, 1600];
const OVERTAKEN = "This was changed elsewhere a moment ago, so nothing was saved. Look at it again.";

const notice = Vue.shallowRef(null);

// The commits that were undone in this tab.
export const undone = Vue.reactive(new Set());

// One write, which is one commit. `said` is for the notice, as text or as a function of the reply.
// It is refused if anything has changed since the view was drawn: `action` then draws it again, and tries again.
// `addressAfter(reply)` is for a write that changes the address of what is shown, such as a renaming.
export async function save(operation, values, said, addressAfter) {
  const reply = await call(operation, values, screen.revision);
  const text = typeof said === "function" ? said(reply) : said;
  const doubts = (reply.doubtful ?? []).filter(({ path }) => path === reply.path).map(({ why }) => why);
  const cautions = [...(reply.breaches ?? []), reply.warning, reply.note, ...doubts];
  notice.value = { text, commit: reply.commit, cautions: cautions.filter(Boolean) };
  if (operation === "undo") undone.add(values.commit);
  if (addressAfter) history.replaceState(history.state, "", addressAfter(reply));
  await redraw();
  return reply;
}

export const undoButton = (commit, attributes) =>
  button({ id: `undo ${commit}`, ...attributes }, "Undo", () => save("undo", { commit }, ({ notes }) => ["Undone.", ...notes].join(" ")));

// For a component's setup. `run(work, stillMeant)` does one piece of work at a time, and keeps why it failed.
// The work must read what it saves from the view as it is when called, since it may be called again.
export function action() {
  const state = Vue.shallowReactive({ busy: false, failure: null, run });
  let gone = false;
  Vue.onUnmounted(() => (gone = true));

  async function persist(work, stillMeant) {
    for (const pause of PAUSES) {
      try {
        return await work();
      } catch (error) {
        if (error.reason !== "stale") throw error;
      }
      await new Promise((done) => setTimeout(done, pause));
      await redraw();
      if (gone || !stillMeant()) break;
    }
    throw new Refusal(OVERTAKEN, "stale");
  }

  async function run(work, stillMeant = () => true) {
    if (state.busy) return false;
    Object.assign(state, { busy: true, failure: null });
    try {
      await persist(work, stillMeant);
      return true;
    } catch (error) {
      if (!(error instanceof Refusal)) reportError(error);
      if (gone) notice.value = { failure: error.message };
      state.failure = error.message;
      return false;
    } finally {
      state.busy = false;
    }
  }
  return state;
}

const actionButton = component((given) => {
  const acting = action();
  // The second click of a double click may land on the button that has taken the first one's place.
  const onClick = ({ detail }) => detail < 2 && acting.run(() => given().work());
  return () => {
    const { id, text, work, ...attributes } = given();
    return [h("button", { type: "button", "aria-busy": acting.busy, onClick, ...attributes }, text), acting.failure && problem(acting.failure)];
  };
});

// A button that does `work`. Its `id` says what it means, such as "approve x.md": if a change made elsewhere takes that
// button away, the click is not carried out.
export const button = (attributes, text, work) => actionButton({ ...attributes, text, work });

export function notices() {
  const { text, commit, cautions = [], failure } = notice.value ?? {};
  const close = h("button.quiet", { "aria-label": "Close the notice", onClick: () => (notice.value = null) }, "×");
  return h(
    "div.notices",
    { role: "status" },
    notice.value &&
      h(
        "div.notice",
        h("div", text && h("p", inScreenWords(text)), cautions.map((said) => h("p.caution", inScreenWords(said))), failure && problem(failure)),
        commit && undoButton(commit),
        close,
      ),
  );
}
