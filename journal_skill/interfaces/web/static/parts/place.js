// Where the reader is on the screen. Back returns to the same row, and a new view or page starts at its top.

history.scrollRestoration = "manual";

const left = new Map();
let here;

// What an address is about, whatever its filters.
export const subject = (view, query) => [view, query.path, query.id].join();

// Call it when the address has changed, while the old view is still there.
export function leave() {
  if (here) left.set(here.entry, { top: scrollY, href: document.activeElement.getAttribute("href") });
}

export function arrive(view, query) {
  if (!history.state?.entry) history.replaceState({ entry: Math.random() }, "");
  const before = here;
  here = { entry: history.state.entry, subject: subject(view, query), offset: query.offset };
  if (before?.entry === here.entry && before.subject === here.subject) return;
  const main = document.querySelector("main");
  const was = left.get(here.entry);
  const another = before && before.subject !== here.subject;
  const link = was?.href && [...main.querySelectorAll("a")].find((each) => each.getAttribute("href") === was.href);
  if (link || another) (link || main.querySelector("[data-first]") || main).focus({ preventScroll: true });
  if (was) scrollTo(0, was.top);
  else if (main.querySelector(".sought")) main.querySelector(".sought").scrollIntoView({ block: "center" });
  else if (another || before?.offset !== here.offset) scrollTo(0, 0);
}
