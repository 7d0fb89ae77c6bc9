import { call } from "../parts/api.js";
import { card, facts, h, heading, link, list, note, pageLink, problem, showing } from "../parts/dom.js";
import * as format from "../parts/format.js";
import { download, image, markup, prose, render } from "../parts/rendered.js";
import { to } from "../parts/route.js";

export async function page({ path, at, heading: sought }) {
  const shown = await render(path, at);
  const body = shown.image ? h("div.prose", image(shown.path)) : shown.html == null ? note("This is not text. Download it to open it.") : prose(shown, at);
  const title = body.querySelector(":scope > h1:first-child");
  title?.remove();
  for (const each of body.querySelectorAll("h1, h2, h3, h4, h5, h6")) {
    each.classList.toggle("sought", each.textContent.toLowerCase() === sought?.toLowerCase());
  }
  const properties = Object.entries(shown.properties).map(([name, html]) => [format.words(name), markup("span", html)]);
  const history = h("div");
  showing(history, async () => {
    const past = await call("page_history", { path: shown.path, limit: 30 });
    return past.commits.length ? commits(past.commits, shown.path, at) : note("Not committed yet.");
  });
  const linking = h("div");
  showing(linking, async () => {
    const { backlinks, backlinks_total: total } = await call("read_page", { path: shown.path, at });
    const named = backlinks.map((other) => pageLink(other, other.split("/").pop().replace(/\.md$/, "")));
    return named.length ? [list(named), total && note(`${format.count(total, "page")} in all`)] : note("No page links here.");
  });
  const failure = h("div");
  return [
    heading(
      title?.textContent ?? shown.title,
      h(
        "div.row",
        shown.trade_id && h("a.button", { href: to("trade", { id: shown.trade_id }) }, "Beside its thesis"),
        !at && h("button", { onclick: () => showing(failure, () => download(shown.path)) }, "Download"),
      ),
    ),
    failure,
    at && h("p.warning", `This is the page as it was at ${at.slice(0, 10)}. `, pageLink(shown.path, "See it as it is now")),
    shown.problem && problem(shown.problem),
    h(
      "div.columns.lead.loose",
      h("article.card", note(shown.path), body),
      h(
        "div.stack",
        properties.length > 0 && card("Properties", facts(properties)),
        card("History", history),
        card("Linked from", linking),
      ),
    ),
  ];
}

export const commits = (listed, path, at) =>
  list(
    listed.map(({ commit, time, author, message }) => {
      const subject = message.split("\n")[0];
      return [commit === at ? h("b", subject) : link(to("page", { path, at: commit }), subject), note(format.clock(time), author && ` · ${author}`)];
    }),
  );
