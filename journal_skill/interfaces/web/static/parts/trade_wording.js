// The screen's words for what recording, closing and correcting a trade say to programs. See wording.js.

import { fact } from "./format.js";

const SEPARATE = "tick “It is a separate trade”";

export const TRADE_PHRASES = [
  // Which trade is meant
  [/give (?:its own trade_id or timestamp|a new trade_id or its timestamp|it a (?:new )?trade_id|it a new one)/g, SEPARATE],
  [/Give the trade_id of the one that was meant, or a new trade_id if it is another trade/g, `Open the one that you mean and close it there, or ${SEPARATE}`],
  [/Give the trade_id of the one that was meant/g, "Open the one that you mean, and close it there"],
  [/give its trade_id with what is to be added/g, "open it and add to it there"],
  [/give its trade_id with what is to be changed, such as pnl after costs/g, "open it and correct it there"],
  [/(?<=If these are its costs, )give that trade_id.*?(?:with them|too)\./g, "open that trade and use “Correct a fill”."],
  [/give a new trade_id/g, SEPARATE],
  [/give its own timestamp/g, "give its own time"],
  [/Correct the call, or give that trade_id/g, "Correct it, or open that trade and close it there"],
  [/(?:use|give) (?:that|its) trade_id/g, "open that trade instead"],
  [/; list_trades has the rest/g, " and more"],
  [/list_trades shows them/g, "Find it under Trades"],
  [/ No trade was changed\.$/, " Nothing was saved."],
  [/^\S+: (?=.* Nothing was saved\.$)/s, ""],
  [/^These trades are so already\./, "Nothing had changed."],
  // Times
  [/^(?:opened|closed|(?:entry_|exit_)?timestamp|a fill's time) is (\S+), which is in the future\..*/, "$1 is in the future. Correct the date."],
  [/^date is ('.*'), which is not a date\..*/, "There is no day $1."],
  [/ For the latest with any, give date (\S+)\./, " The latest closed on $1."],
  [/: give date (\S+)\./, ", $1."],
  // Figures
  [/^(?:rsi|atr_d1)(?= is ')/, (name) => `“${fact(name)}”`],
  [/Give remember_trade the right exit_price .*shows it\./g, "Use “Correct a fill”, or edit its page."],
  [/Send the whole list with replace_fills; get_trade_reflection shows it\./g, "Edit the table on its page."],
  [/repeat this with correction/g, "use “Correct a fill”"],
  [/Give entry_timestamp to see it/g, "Give it under “Correct the figures”"],
  [/Correct pnl, or remove _as_recorded if it stands/g, "Type the right pnl under “Correct the figures”"],
  [/(?<=To mend the \w+ stop, )give .*/g, "use “Correct the figures”."],
  [/Give remember_trade that currency/g, "Give it under “Correct the figures”"],
  [/Give them one with edit_trades/g, "Give them one here, or select them under Trades"],
  [/(?<=[Gg]ive |or |its |[Tt]he |right |but |leave )\bpnl\b(?!_)/g, "“Net P&L”"],
  [/(?<=or |the )multiplier\b/g, "“Money per point”"],
  [/\b(?:quantity|fees|multiplier|pnl)(?= is (?:'|-?\d)| cannot be removed)/g, (name) => `“${FIGURES[name]}”`],
  [/fills\.0\.(\w+)/g, "$1"],
  [/(?<![\w/-])\d{4}-\d\d-\d\dT\d\d:\d\d[\d:+-]*\d/g, (time) => time.slice(0, 16).replace("T", " ")],
];

const FIGURES = { quantity: "Size", fees: "Fees", multiplier: "Money per point", pnl: "Net P&L" };

export const TRADE_NAMES = { pnl_r: "R", last_stop: "Stop now", entry_timestamp: "Entered", exit_timestamp: "Closed", timestamp: "Entered" };
