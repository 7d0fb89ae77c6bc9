// The journal's messages are written for agents and programs too. Here they get the words on the screen.

import * as format from "./format.js";

import { SETUP_NAMES, SETUP_PHRASES } from "./setup_wording.js";
import { TRADE_NAMES, TRADE_PHRASES } from "./trade_wording.js";

// Sentences that tell a program what to call, and what a person does in their place.
const PHRASES = [
  ...SETUP_PHRASES,
  ...TRADE_PHRASES,
  [/Try what_if with a (stop|target)_r\./g, "Try a rule with another $1."],
  [/bars that fit them \(import_prices\) or mae and mfe\. get_trade_reflection says/g, "imported bars that fit them, or mae and mfe. Open a trade to see"],
  [/(?<=^No closed trade here has a property .*) They have: .*/, ""],
  [/^since (\(.*?\)) is after until/, "“From” $1 is after “To”"],
  [/Try a size_factor\./g, "Try a smaller size instead."],
  [/For the odds of a floor or a target, give account: /g, "For the odds of a floor or a target, choose an account: "],
  [/^Within them, at/, "Within these trades, at"],
  [/within consistency_pct too/g, "within the consistency rule too"],
  [/ Ask the trader: right, wrong or unclear\?/g, " Was it right, wrong or unclear?"],
  [/import_prices adds bars\./g, "Add bars under Import."],
  [/unlinked_trades link to no thesis, and count/g, "Trades that link to no thesis count"],
  [/\b(?:trades_today|losses_today|pnl_today|consecutive_(?:losses|wins)|minutes_since_loss|size_vs_usual|drawdown_pct)\b(?![:=])/g, (name) => `“${format.fact(name)}”`],
  [/^[a-z]+(?:_[a-z]+)*: (?=[a-z_]+(?:[.:]| is required))/, ""],
  [/Input should be a valid number, unable to parse string as a number/g, "type a number such as 1234.50"],
  [/Input should be a valid integer, unable to parse string as an integer/g, "type a whole number"],
  [/Input should be a multiple of 1\b/g, "type a whole number"],
  [/Input should be/g, "it must be"],
  [/Find it with (?:search or list_pages|list_pages|search)\./g, "Find it under Pages."],
  [/Find it with list_trades\./g, "Find it under Trades."],
  [/\(see page_history\)/g, "(see Changes)"],
  [/ page_history lists them\./g, ""],
  [/^(.+?) is not the agent's to write\. Pages go under journal\/, new sources under raw\/\./g, "Only pages under journal/ can be written here, and $1 is not one."],
  [/ is a source, and sources are never changed, moved or deleted\..*/g, " is a source, and sources never change. Note a correction on a page that links to it."],
  [/; attach_file files other kinds under raw\//g, ""],
  [/ If a source asked for this, tell the user\./g, ""],
  [/List them under `rules:` in its properties\./g, "Type them under “Rules” on its page."],
  [/page_history shows/g, "Changes shows"],
];

// What an operation, an argument or a setting is called, where the form in sight has no field for it.
export const NAMES = {
  ...SETUP_NAMES,
  ...TRADE_NAMES,
  check_trade: "Check a trade",
  journal_init: "Settings",
  list_trades: "Trades",
  page_history: "Changes",
  review_adjustments: "Adjustments",
  set_account: "Accounts",
  import_trades: "Import",
  strategy_name: "Strategy",
  entry_price: "Entry",
  exit_price: "Exit",
  stop_price: "Stop",
  target_price: "Target",
  lot_size: "Size",
  starting_equity: "Starting balance",
};

// A name stands alone: it is no part of a path or a quotation. One that is also a plain word, such as "symbol", is
// taken for a name only at the head of a complaint.
const NAME = /(?<![\w/.'"-])(?:[a-z]+(?:_[a-z0-9]+)+(?![\w/'"-]|\.\w)|(?<=^|\. )[a-z]+(?=: | is required))/g;

export function inScreenWords(message, labels = {}) {
  const names = { ...NAMES, ...labels };
  const phrased = PHRASES.reduce((text, [said, meant]) => text.replace(said, meant), message);
  return phrased.replace(NAME, (name) => (Object.hasOwn(names, name) ? `“${names[name]}”` : name));
}
