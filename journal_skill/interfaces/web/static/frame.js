// What stands around every view: the navigation, the heading and filters, and what must be said of the answers.

import { button, notices } from "./parts/actions.js";
import { signOut } from "./parts/api.js";
import { badge, h, heading, link, list, note, pageLink, problem } from "./parts/dom.js";
import { anyUnsaved } from "./parts/drafts.js";
import { filters } from "./parts/filters.js";
import { subject } from "./parts/place.js";
import { across, to } from "./parts/route.js";
import { redraw, screen } from "./parts/screen.js";
import { inScreenWords } from "./parts/wording.js";
import { VIEWS } from "./views.js";
import { otherFiles } from "./views/other_files.js";

const FLAGS = { unreadable: "Left out, because they cannot be read", doubtful: "Their figures disagree" };

export function frame() {
  const { view, query, loading, offline } = screen;
  return [
    h("button.skip", { onClick: () => document.querySelector("main").focus() }, "Skip to content"),
    h(
      "aside",
      h("a.brand", { href: to("overview") }, h("img", { src: "/static/icon.svg", alt: "", width: 26, height: 26 }), "Journal"),
      navigation(VIEWS[view]?.under ?? view),
      h("div.row", h("button.quiet", { onClick: switchTheme }, "Light / dark"), button({ id: "sign out", class: "quiet" }, "Sign out", leaveBrowser)),
    ),
    h("main", { tabindex: -1, "aria-busy": loading }, offline && !screen.failure && problem(offline), view && h("div.stack", { key: subject(view, query) }, shown())),
    notices(),
  ];
}

function shown() {
  const { view, query, choices, content, failure, flagged } = screen;
  if (failure?.reason === "not_a_journal") return otherFiles(failure.message);
  const { name = "Journal", filters: offered } = VIEWS[view] ?? {};
  return [
    (offered || failure) && heading(name, offered && choices?.trades > 0 && filters(choices, query, offered)),
    offered && choices?.backtests.includes(query.account) && note(badge("Backtest", "caution"), " These trades are simulated."),
    Object.entries(FLAGS).map(([kind, title]) => flaggedPages(title, flagged[kind])),
    failure && [
      problem(failure.message, { since: "From", until: "To" }),
      h("div.row", button({ id: "again" }, "Try again", redraw), link(to(VIEWS[view] ? (VIEWS[view].under ?? view) : "overview"), "Start again")),
    ],
    content,
  ];
}

function flaggedPages(title, pages) {
  const named = [...(pages ?? [])].map(([path, why]) => [pageLink(path), `: ${inScreenWords(why)}`]);
  return named.length > 0 && h("div.warning", h("strong", title), list(named));
}

// On a phone the navigation scrolls sideways.
const inSight = ({ el }) => (el.parentElement.scrollLeft = el.offsetLeft - innerWidth / 3);

function navigation(active) {
  const entry = ([view, { name, filters, icon }]) =>
    h(
      "a",
      { href: filters ? across(view) : to(view), ...(view === active && { "aria-current": "page", onVnodeUpdated: inSight }) },
      h("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, h("path", { d: icon })),
      name,
    );
  const listed = Object.entries(VIEWS).filter(([, { under }]) => !under);
  const groups = Object.entries(Object.groupBy(listed, ([, { group }]) => group));
  return h("nav", { "aria-label": "Views" }, groups.map(([group, views]) => [h("small", group), views.map(entry)]));
}

async function leaveBrowser() {
  if (!anyUnsaved() || confirm("Some of what you typed is not saved. Sign out and lose it?")) await signOut();
}

const dark = matchMedia("(prefers-color-scheme: dark)");

function paint() {
  document.documentElement.dataset.theme = screen.theme = localStorage.getItem("theme") ?? (dark.matches ? "dark" : "light");
}

function switchTheme() {
  localStorage.setItem("theme", screen.theme === "dark" ? "light" : "dark");
  paint();
}

dark.onchange = paint;
paint();
