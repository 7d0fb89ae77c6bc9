import { upload } from "../parts/api.js";
import { badge, card, facts, field, fill, form, h, heading, input, list, money, note, select, showing, table } from "../parts/dom.js";
import * as format from "../parts/format.js";
import { to } from "../parts/route.js";

export function importing(_, choices) {
  const outcome = h("div.stack", { role: "status" });
  const name = h("strong", "Drop a statement here, or choose a file");
  let latest;
  // The button imports what was previewed, and a preview that a newer one has overtaken is never shown.
  const preview = (values) => {
    if (!values.path.name) return fill(outcome);
    const given = { ...values, columns: mapping(values.columns) };
    const commit = (accept_difference) => showing(outcome, async () => report(await upload("import_trades", { ...given, accept_difference })));
    name.textContent = values.path.name;
    latest = upload("import_trades", { ...given, dry_run: true }).then((reply) => report(reply, commit));
    fill(outcome, note("Reading the file…"));
    showing(outcome, () => latest.catch(() => {}).then(() => latest));
  };
  const over = (on) => ({ target }) => target.parentElement.classList.toggle("over", on);
  const options = form(
    "fields",
    preview,
    h(
      "label.drop.whole",
      name,
      h("span", "A broker's export, or a spreadsheet of trades or fills. You see the result before anything is saved."),
      input("path", { type: "file", ondragenter: over(true), ondragleave: over(false), ondrop: over(false) }),
    ),
    field("Account", input("account", { placeholder: "As in the file" })),
    field("The file's time zone", input("timezone", { placeholder: choices.timezone })),
    field("Dates", select("date_order", [["", "Automatic"], ["dmy", "Day first"], ["mdy", "Month first"]])),
    field("Decimals", select("decimal_mark", [["", "Automatic"], [".", "1,234.50"], [",", "1.234,50"]])),
    field("Currency", input("currency", { placeholder: "As in the file" })),
    field("Symbol", input("symbol", { placeholder: "As in the file" })),
    field("Day, if it has only times", input("date", { type: "date" })),
    field("If it asks, treat as", select("treat_as", [["", "Ask"], ["correction", "A correction"], ["new", "New trades"]])),
    h("div.whole", field("Columns that it does not recognise", input("columns", { placeholder: "Paper = symbol; Gain = pnl" }))),
  );
  options.onchange = ({ target }) => {
    if (target.name === "path") options.elements.treat_as.value = ""; // the answer was about another file
    options.requestSubmit();
  };
  return [heading("Import"), h("div.columns.loose", h("section.card", options), outcome)];
}

function mapping(text) {
  if (text.trim().startsWith("{")) return text; // as a refusal suggests it
  const pairs = text.split(";").filter((pair) => pair.trim()).map((pair) => pair.split("=").map((side) => side.trim()));
  return pairs.length ? JSON.stringify(Object.fromEntries(pairs.map(([column, property = ""]) => [column, property]))) : null;
}

const SAMPLE = [
  ["Opened", (trade) => format.clock(trade.time), "time"],
  ["Symbol", (trade) => trade.symbol],
  ["Side", (trade) => trade.direction, "wide"],
  ["Size", (trade) => format.number(trade.quantity), "num"],
  ["Net P&L", (trade) => format.price(trade.pnl), "num"],
];

function report(reply, commit) {
  const { dry_run, file_total: check, skipped } = reply;
  const columns = Object.entries(reply.columns ?? {});
  const disputed = reply.proof?.some((each) => each.needs_acceptance) ?? false;
  return card(
    [dry_run ? "Preview: nothing is saved yet" : reply.source ? "Imported" : "Nothing new to import", badge(reply.format, "accent")],
    facts(
      [
        reply.account && ["Account", reply.account],
        ["New trades", format.number(reply.imported)],
        ["Updated", format.number(reply.updated)],
        ["Already in the journal", format.number(reply.unchanged)],
        ...Object.entries(reply.net).map(([currency, net]) => ["Net P&L", money(net, currency)]),
        check && ["The file's own total", [format.ratio(check.stated), " ", check.agrees ? badge("agrees", "up") : badge(`off by ${format.ratio(check.difference)}`, "down")]],
      ].filter(Boolean),
    ),
    reply.first_trades?.length > 0 && table(SAMPLE, reply.first_trades),
    [...reply.notes, reply.warning].filter(Boolean).map((text) => h("p.warning", text)),
    columns.length > 0 && h("details", h("summary", "How its columns were read"), facts(columns)),
    skipped.length > 0 &&
      h(
        "details",
        h("summary", `${format.count(reply.skipped_total ?? skipped.length, "row")} skipped`),
        list(skipped.map(({ row, why }) => (row ? `Row ${row}: ${why}` : why))),
      ),
    h("div.row", dry_run ? h("button.primary", { onclick: () => commit(disputed) }, disputed ? "Import despite the difference" : "Import") : h("a.button.primary", { href: to("overview") }, "See the overview")),
  );
}
