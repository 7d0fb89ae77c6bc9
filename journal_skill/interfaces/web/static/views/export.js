// The selected closed trades, as a file.

import { button } from "../parts/actions.js";
import { call, download } from "../parts/api.js";
import { card, empty, h, link, live, money, note, warning } from "../parts/dom.js";
import * as format from "../parts/format.js";
import { across, pick } from "../parts/route.js";
import { NARROWING, narrowed, narrowings } from "./trades/narrowing.js";

export async function draw(query, { today }) {
  const selection = narrowed(query);
  const { total, totals } = await call("browse_trades", { ...selection, limit: 1 });
  if (!total) return empty("Nothing to export", "No trade closed in this selection.", narrowings(query));
  const sent = Vue.shallowRef(null);
  async function fetchAs(ending) {
    const { content, base64, ...reply } = await call("export_content", { name: `trades-${today}.${ending}`, ...selection });
    download(reply.name, base64 ? Uint8Array.from(atob(content), (each) => each.charCodeAt(0)) : content);
    sent.value = reply;
  }
  const sums = Object.entries(totals).map(([currency, net]) => [" · ", money(net, currency)]);
  const offer = (ending, text) => button({ id: `export ${ending}`, class: "primary" }, text, () => fetchAs(ending));
  return h(
    "div.narrow",
    card(
      [[format.count(total, "closed trade"), sums], link(across("trades", pick(query, NARROWING)), "See them")],
      NARROWING.some((name) => query[name]) && narrowings(query),
      note("A row for each, with its figures in its own currency and the journal's. It is for an accountant, a spreadsheet or another journal."),
      h("div.row", offer("csv", "Download CSV"), offer("xlsx", "Download Excel")),
      live(() => h("div.stack", { role: "status" }, sent.value && downloaded(sent.value))),
    ),
  );
}

const downloaded = ({ name, rows, notes = [] }) => [h("p", `${name} is downloaded: ${format.count(rows, "row")}.`), notes.map((said) => warning(said))];
