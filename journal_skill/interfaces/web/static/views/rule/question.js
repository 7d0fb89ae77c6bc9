// A rule as the address holds it: fact1, test1 and value1 are its first condition.

import { across, pick } from "../../parts/route.js";

const PARTS = ["fact", "test", "value"];
const SIZES_AND_EXITS = ["size_factor", "max_loss", "stop_r", "target_r"];
export const PLACES = [1, 2, 3, 4, 5, 6];

export const conditionAt = (values, place) => Object.fromEntries(PARTS.map((part) => [part, values[part + place] ?? ""]));

export const ruleIn = (values) => ({
  conditions: PLACES.map((place) => conditionAt(values, place)).filter(({ fact }) => fact),
  ...pick(values, SIZES_AND_EXITS),
});

export function ruleAddress({ conditions, size_factor, ...exits }) {
  const numbered = conditions.flatMap((condition, before) => PARTS.map((part) => [part + PLACES[before], condition[part]]));
  return across("rule", { ...Object.fromEntries(numbered), size_factor: size_factor || null, ...exits });
}

// As what_if reads it. A backslash marks a sign that is part of a name.
export const written = ({ fact, test, value }) => `${fact.replace(/[<>=]/g, "\\$&")} ${test} ${value}`;
