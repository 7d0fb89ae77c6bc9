import { call } from "../parts/api.js";
import { card, empty, facts, field, fill, form, h, heading, input, list, money, note, pageLink, r, select, showing, suggesting, tiles, tradeLink } from "../parts/dom.js";
import * as format from "../parts/format.js";

const VERDICTS = { go: "up", reduce: "caution", skip: "down" };
const LIMITS = {
  max_daily_loss: "Money today",
  max_drawdown: "Above the floor",
  max_quantity: "Contracts",
  max_open_risk_pct: "Open risk",
  max_daily_loss_pct: "Loss today",
  max_drawdown_pct: "Drawdown",
  max_trades_per_day: "Trades today",
  max_consecutive_losses: "Losses in a row",
};

export function check(_, choices) {
  const outcome = h("div", { role: "status" });
  const waiting = () => fill(outcome, empty("What does your record say?", "Describe the trade. With an entry and a stop you also get a size. Nothing is recorded."));
  const ask = (values) => {
    const answer = h("div.stack");
    fill(outcome, answer);
    showing(answer, async () => advice(await call("check_trade", values)));
  };
  const figure = (name, label) => field(label, input(name, { type: "number", step: "any" }));
  const setup = form(
    "fields",
    ask,
    field("Symbol", suggesting("symbol", choices.symbols, { required: true })),
    field("Strategy", suggesting("strategy_name", choices.strategies)),
    figure("entry_price", "Entry"),
    figure("stop_price", "Stop"),
    field("Side", select("direction", [["", "From the stop"], "long", "short"])),
    figure("lot_size", "Size in mind"),
    field("Regime", input("context_regime")),
    field("Session", input("session")),
    figure("rsi", "RSI"),
    figure("multiplier", "Money per point"),
    choices.accounts.length > 1 && field("Account", select("account", [["", "All accounts"], ...choices.accounts])),
    h("div.whole", field("The setup, in words", input("market_context"))),
    h("button.primary.whole", "Check"),
  );
  setup.oninput = waiting; // a size never stands beside prices that it was not worked out for
  return [heading("Check a trade"), h("div.columns.trail.loose", h("section.card", setup), waiting())];
}

function advice({ verdict, reasons, size_multiplier, quantity, risk, edge, limits_left, similar_trades, worst_loss, thesis }) {
  const left = ([name, room]) => [LIMITS[name] ?? format.words(name), name.endsWith("_pct") ? format.percent(room) : format.number(room)];
  return [
    h(`div.verdict.${VERDICTS[verdict]}`, h("strong", format.words(verdict)), h("span", `${format.share(size_multiplier)} of your risk per trade`)),
    tiles(
      ["Size, at most", format.number(quantity)],
      ["Risk, at most", format.amount(risk?.amount, risk?.currency)],
      ["Expected", r(edge.expectancy_r), `90%: ${format.range(edge.interval)}`],
    ),
    card("Why", list(reasons)),
    similar_trades.length > 0 && card("Similar trades", list(similar_trades.map(precedent)), worst_loss && [h("h3", "The worst loss"), h("div", precedent(worst_loss))]),
    h(
      "div.columns",
      card("Left of your limits", facts(Object.entries(limits_left).filter(([name, room]) => room != null || name.endsWith("_pct")).map(left))),
      thesis && card("Your thesis", h("b", pageLink(thesis.path, thesis.title)), h("p", thesis.claim), thesis.wrong_if && note(`Wrong if: ${thesis.wrong_if}`)),
    ),
  ];
}

const precedent = (trade) => [
  h(
    "div.row",
    h("b", tradeLink(trade.memory_id, `${trade.symbol} ${trade.direction ?? ""}`)),
    h("span.note", format.clock(trade.time)),
    money(trade.pnl, trade.currency),
    trade.pnl_r != null && r(trade.pnl_r),
  ),
  note(trade.reflection ?? trade.context),
];
