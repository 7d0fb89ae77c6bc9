// Figures as text. Nothing here computes one.

const UNKNOWN = "–";
const formats = new Map();

function written(value, options, suffix = "") {
  if (value == null) return UNKNOWN;
  const key = JSON.stringify(options);
  if (!formats.has(key)) formats.set(key, new Intl.NumberFormat(undefined, options));
  return formats.get(key).format(value).replace("-", "−") + suffix;
}

const places = (count) => ({ minimumFractionDigits: count, maximumFractionDigits: count });
const SIGNED = { signDisplay: "exceptZero" };
const NATIONAL = new Set(Intl.supportedValuesOf("currency"));

export function amount(value, currency, options = {}) {
  if (NATIONAL.has(currency)) return written(value, { style: "currency", currency, ...options });
  const digits = { minimumFractionDigits: 2, maximumFractionDigits: Math.abs(value) < 1 ? 8 : 4 };
  return written(value, { ...digits, ...options }, ` ${currency}`);
}

export const money = (value, currency) => amount(value, currency, SIGNED);
// For a small cell: to the unit from 100 to 9,999, and otherwise in three digits.
export function brief(value) {
  const size = Math.abs(value);
  const digits = size >= 100 && size < 9999.5 ? places(0) : { notation: "compact", maximumSignificantDigits: size < 1 ? 2 : 3 };
  return written(value, { ...SIGNED, ...digits });
}
export const number = (value) => written(value, { maximumFractionDigits: 8 });
export const price = (value) => written(value, { minimumFractionDigits: 2, maximumFractionDigits: 8 });
// An average of fills has more digits than any price.
export const average = (value) => written(value, { minimumFractionDigits: 2, maximumFractionDigits: Math.abs(value) < 1 ? 8 : Math.abs(value) < 1000 ? 5 : 3 });
export const ratio = (value) => written(value, places(2));
// R arrives with three decimals. Rounding it again could move the second.
export const r = (value, digits = 3) => written(value, { ...SIGNED, ...places(digits) }, "R");
export const range = ([low, high], digits) => `${r(low, digits)} to ${r(high, digits)}`;
export const percent = (value, digits = 2) => written(value, places(digits), "%");
export const change = (value) => written(value, { ...SIGNED, ...places(2) }, "%");
export const share = (fraction, digits = 1) => written(fraction, { style: "percent", maximumFractionDigits: digits });
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
export const words = (name) => name.replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase());

const FACTS = {
  atr_d1: "ATR",
  rsi: "RSI",
  price: "Entry price",
  pnl_today: "Result so far today",
  drawdown_pct: "Drawdown (0.1 is 10%)",
  consecutive_losses: "Losses in a row",
  consecutive_wins: "Wins in a row",
  minutes_since_loss: "Minutes since a loss",
  size_vs_usual: "Size, times the usual",
};
// What a rule tests, or results are grouped by.
export const fact = (name) => (Object.hasOwn(FACTS, name) ? FACTS[name] : words(name));

const UNITS = [["day", 86400], ["hour", 3600], ["minute", 60], ["second", 1]];

export function duration(seconds) {
  const [unit, length] = UNITS.find(([, each]) => seconds >= 2 * each) ?? UNITS.at(-1);
  return written(seconds && seconds / length, { style: "unit", unit, maximumFractionDigits: 1 });
}

// A scrap of markdown without its marks.
export const plain = (text) => text.replace(/!?\[\[(?:[^\]|]*[|/])?([^\]]*)\]\]/g, "$1").replace(/(^|[\s…])#+ /g, "$1");

// Times arrive on the journal's clock, and are never moved to the browser's.
export const clock = (iso) => iso?.slice(0, 16).replace("T", " ").replace(" 00:00", "") ?? UNKNOWN;
export const month = (iso, length = "long") =>
  new Date(`${iso}-01`).toLocaleDateString(undefined, { month: length, year: "numeric", timeZone: "UTC" });
export const day = (iso) => new Date(iso).toLocaleDateString(undefined, { dateStyle: "full", timeZone: "UTC" });

// An option's OCC code, such as SPY250520C00596000, as a trader says it. Any other symbol stays as it is.
export function symbol(code) {
  const [, root, year, month, day, right, whole, thousandths] = code.match(/^(\S+?) *(\d\d)(\d\d)(\d\d)([CP])(\d{5})(\d{3})$/) ?? [];
  return root ? `${root} ${number(Number(`${whole}.${thousandths}`))} ${right === "C" ? "call" : "put"} 20${year}‑${month}‑${day}` : code;
}
