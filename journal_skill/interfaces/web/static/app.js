// Draws the view that the address names.

import { call, doubtful, unreadable } from "./api.js";
import { release } from "./charts.js";
import { empty, fill, h, heading, link, list, pageLink, problem } from "./dom.js";
import { across, current, redraw, to } from "./route.js";
import { adjustments } from "./views/adjustments.js";
import { calendar } from "./views/calendar.js";
import { check } from "./views/check.js";
import { habits } from "./views/habits.js";
import { importing } from "./views/import.js";
import { overview } from "./views/overview.js";
import { page } from "./views/page.js";
import { pages } from "./views/pages.js";
import { results } from "./views/results.js";
import { trade } from "./views/trade.js";
import { trades } from "./views/trades.js";
import { welcome } from "./views/welcome.js";

// A view is `async (query, choices) => content`, where `choices` is the reply of get_filters.
// Those that are `selective` are about the trades that the filter bar selects.
const VIEWS = {
  overview: { draw: overview, name: "Overview", selective: true, icon: "M3 17l5-6 4 3 8-9M3 21h18" },
  calendar: { draw: calendar, name: "Calendar", selective: true, icon: "M4 6h16v14H4zM4 11h16M8 3v5M16 3v5" },
  trades: { draw: trades, name: "Trades", selective: true, icon: "M8 6h12M8 12h12M8 18h12M4 6v0M4 12v0M4 18v0" },
  results: { draw: results, name: "Results", selective: true, icon: "M6 20v-8M12 20V4M18 20V9" },
  habits: { draw: habits, name: "Habits", selective: true, icon: "M4 11V7h15l-3-3M20 13v4H5l3 3" },
  check: { draw: check, name: "Check a trade", icon: "M12 3l8 3v6c0 5-4 8-8 9-4-1-8-4-8-9V6zM9 12l2 2 4-4" },
  adjustments: { draw: adjustments, name: "Adjustments", icon: "M4 7h16M4 17h16M9 4v6M15 14v6" },
  pages: { draw: pages, name: "Pages", icon: "M6 3h8l5 5v13H6zM10 12h5M10 16h5" },
  import: { draw: importing, name: "Import", icon: "M12 16V4M7 9l5-5 5 5M4 16v4h16v-4" },
  trade: { draw: trade, under: "trades" },
  page: { draw: page, under: "pages" },
};

const main = document.querySelector("main");
let latest = 0;
let drawn;

async function content(view, query) {
  if (!Object.hasOwn(VIEWS, view)) return empty("There is no such view", link(to("overview"), "Go to the overview"));
  const choices = await call("get_filters");
  return VIEWS[view].selective && !choices.trades ? welcome(VIEWS[view].name) : VIEWS[view].draw(query, choices);
}

async function draw() {
  const { view, query } = current();
  const turn = ++latest;
  main.ariaBusy = "true";
  unreadable.clear();
  doubtful.clear();
  const shown = await content(view, query).catch((error) => [
    heading(VIEWS[view]?.name ?? "Journal"),
    problem(error.message),
    link(to(VIEWS[view]?.under ?? view), "Start again"),
  ]);
  if (turn !== latest) return;
  const focused = document.activeElement.id;
  const place = [view, query.path, query.id].join();
  release(main);
  fill(main, warning("Left out, because they cannot be read", unreadable), warning("Their figures disagree", doubtful), shown);
  navigation(VIEWS[view]?.under ?? view);
  document.title = `${main.querySelector("h1")?.textContent ?? ""} · Trading journal`;
  if (place === drawn) document.getElementById(focused)?.focus();
  else if (drawn) {
    main.focus();
    scrollTo(0, 0);
  }
  main.querySelector(".sought")?.scrollIntoView();
  drawn = place;
  main.ariaBusy = "false";
}

function warning(title, pages) {
  const named = [...pages].map(([path, why]) => [pageLink(path), `: ${why}`]);
  return named.length > 0 && h("div.warning", h("strong", title), list(named));
}

function icon(outline) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.ariaHidden = "true";
  path.setAttribute("d", outline);
  return fill(svg, path);
}

function navigation(active) {
  const entry = ([view, { name, selective, icon: outline }]) =>
    name && h("a", { href: selective ? across(view) : to(view), "aria-current": view === active && "page" }, icon(outline), name);
  const nav = fill(document.querySelector("nav"), Object.entries(VIEWS).map(entry));
  nav.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
}

const dark = matchMedia("(prefers-color-scheme: dark)");
const root = document.documentElement;
const paint = () => (root.dataset.theme = localStorage.getItem("theme") ?? (dark.matches ? "dark" : "light"));
dark.onchange = () => (paint(), redraw());
document.getElementById("theme").onclick = () => {
  localStorage.setItem("theme", root.dataset.theme === "dark" ? "light" : "dark");
  dark.onchange();
};
document.getElementById("skip").onclick = () => main.focus();
addEventListener("hashchange", draw);
paint();
draw();
