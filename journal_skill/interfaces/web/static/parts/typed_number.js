// A number as people type it, such as $50,000 or 1,5, respelled as the journal reads it.

import { Refusal } from "./api.js";

const OWN_DECIMAL_MARK = (1.5).toLocaleString().includes(",") ? "," : ".";
const SIGNED_FIGURE = /^([-−+]?)\p{Sc}?\s*([-−]?)([\d.,](?:[\d.,]|[\s'’](?=\d{3}(?!\d)))*)\s*\p{Sc}?$/u;
const THOUSANDS_OR_DECIMALS = /^[1-9]\d{0,2}[.,]\d{3}$/;
// Each gives the whole part and the decimals.
const SPELLINGS = [/^(\d*)(?:[.,](\d+))?$/, /^([1-9]\d{0,2}(?:,\d{2,3})*,\d{3})(?:\.(\d+))?$/, /^([1-9]\d{0,2}(?:\.\d{3})+)(?:,(\d+))?$/];

// `kind` is "number" or "money". What is no number is left as it is, for the journal to refuse.
export function plainNumber(typed, kind, label) {
  const text = label.includes("%") ? typed.trim().replace(/\s*%$/, "") : typed.trim();
  const [, before, after, spaced] = text.match(SIGNED_FIGURE) ?? [];
  if (!spaced || (before && after)) return typed;
  const sign = /[-−]/.test(before + after) ? "-" : "";
  const figure = spaced.replace(/[\s'’]/g, "");
  if (THOUSANDS_OR_DECIMALS.test(figure)) return sign + settled(figure, kind, label);
  const [, whole, decimals] = SPELLINGS.map((spelling) => figure.match(spelling)).find(Boolean) ?? [];
  return whole == null ? typed : sign + (whole.replace(/[.,]/g, "") || "0") + (decimals ? `.${decimals}` : "");
}

// 1,085 may be a price near one or over a thousand. A sum of money seldom has three decimals, and a price often does,
// so each is read that way where the browser's language agrees. Otherwise it is asked.
function settled(figure, kind, label) {
  const [whole, last] = figure.split(/[.,]/);
  const looksDecimal = figure.includes(OWN_DECIMAL_MARK);
  if (kind === "money" && !looksDecimal) return whole + last;
  if (kind !== "money" && looksDecimal) return `${whole}.${last}`;
  throw new Refusal(`“${label}”: ${figure} can be read in two ways. Type ${whole}${last} if it is thousands, or ${figure}0 if those are decimals.`);
}
