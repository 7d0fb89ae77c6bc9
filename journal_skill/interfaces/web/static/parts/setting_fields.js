// The fields that the settings, the accounts and the first visit have in common.

import { field } from "./forms.js";
import { NAMES } from "./wording.js";

const LIMITS = ["risk_per_trade_pct", "max_open_risk_pct", "max_daily_loss_pct", "max_drawdown_pct", "max_trades_per_day", "max_consecutive_losses"];
const SUMS = ["starting_equity", "max_daily_loss", "max_drawdown", "drawdown_locks_at", "profit_target"];
const CURRENCIES = ["USDT", "USDC", ...Intl.supportedValuesOf("currency")];
const ZONES = ["UTC", ...Intl.supportedValuesOf("timeZone")];

export const BROWSER_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

export const numberField = (name, label, options) => field(name, label, { kind: "number", ...options });
export const moneyField = (name, label, options) => field(name, label, { kind: "money", ...options });
export const currencyField = (label, options) => field("currency", label, { known: CURRENCIES, ...options });
export const zoneField = (label, options) => field("timezone", label, { known: ZONES, ...options });
export const termField = (name, hint) => (SUMS.includes(name) ? moneyField : numberField)(name, NAMES[name], { hint });
export const limitFields = () => LIMITS.map((name) => termField(name));

export const trimmed = (values) => Object.fromEntries(Object.entries(values).map(([name, value]) => [name, value?.trim?.() ?? value]));

// What was typed, as edit_settings and edit_account take it: a field that was emptied is cleared.
export function asChanges(typed) {
  const changes = trimmed(typed);
  return { ...changes, clear: Object.keys(changes).filter((name) => !changes[name]) };
}
