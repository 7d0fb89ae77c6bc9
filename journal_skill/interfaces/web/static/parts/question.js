// A question that lives in the address, so that Back and a bookmark bring back its answer.

import { Refusal } from "./api.js";
import { discard, draftOf } from "./drafts.js";
import { form } from "./forms.js";
import { go } from "./route.js";

const lastAsked = new Map();

// `addressOf(values)` is where the form leads. What was typed gives way when the address asks something else.
export function addressForm(id, query, addressOf, ...content) {
  if (lastAsked.get(id) !== JSON.stringify(query)) discard(draftOf(id, false));
  lastAsked.set(id, JSON.stringify(query));
  return form({ id, question: true, saved: query, submit: (values) => go(addressOf(values)) }, ...content);
}

// A question that cannot be answered gives { refusal }, to be shown beside its form.
export const orRefusal = (asked) =>
  asked.catch((error) => {
    if (error instanceof Refusal && error.reason === "invalid") return { refusal: error.message };
    throw error;
  });
