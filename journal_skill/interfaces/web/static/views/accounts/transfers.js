// Recording a deposit, a withdrawal or a payout.

import { save } from "../../parts/actions.js";
import { Refusal } from "../../parts/api.js";
import { h, money, table } from "../../parts/dom.js";
import * as format from "../../parts/format.js";
import { field, form } from "../../parts/forms.js";
import { moneyField, trimmed } from "../../parts/setting_fields.js";

// By choice: its name, its kind in the journal, and its sign.
const KINDS = {
  deposit: ["Deposit", "transfer", ""],
  withdrawal: ["Withdrawal", "transfer", "-"],
  payout: ["Payout", "payout", "-"],
  evaluation_fee: ["Evaluation fee", "evaluation_fee", "-"],
  reset: ["Reset, at this price", "reset", "-"],
};
const nameOf = ({ kind, amount }) => (kind === "transfer" ? (amount > 0 ? "Deposit" : "Withdrawal") : format.words(kind));
const LATEST = [
  ["When", ({ time }) => format.clock(time), "time"],
  ["What", (transfer) => [nameOf(transfer), transfer.note && h("small", ` ${transfer.note}`)], "name"],
  ["Amount", ({ amount, currency }) => money(amount, currency), "num"],
];

// Of an account of list_accounts, or of a journal that has none.
export function transfers({ account, currency, transfers: latest }) {
  function submit(values) {
    const { kind: chosen, amount, ...rest } = trimmed(values);
    const [name, kind, sign] = KINDS[chosen];
    if (/^[-+−]/.test(amount)) throw new Refusal("Type the amount with no sign. “What” says whether it is in or out.");
    const said = (reply) => (reply.committed ? `${name} of ${format.money(reply.amount, reply.currency)} recorded.` : null);
    return save("record_transfer", { account, currency, kind, amount: sign + amount, ...rest }, said);
  }
  const options = Object.entries(KINDS).map(([choice, [name]]) => [choice, name]);
  return [
    form(
      { id: `transfer ${account ?? ""}`, class: "fields", saved: { kind: "deposit" }, submit },
      field("kind", "What", { options: account ? options : options.slice(0, 2) }),
      moneyField("amount", `Amount, ${currency}`, { required: true }),
      field("timestamp", "When", { kind: "date", hint: "Now, if blank" }),
      field("note", "Note"),
      h("div.whole", h("button", "Record")),
    ),
    latest.length > 0 && table(LATEST, latest),
  ];
}
