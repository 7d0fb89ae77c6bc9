// A file of bars, which gives trades their candles.

import { save } from "../../parts/actions.js";
import { badge, facts, h, warning } from "../../parts/dom.js";
import * as format from "../../parts/format.js";
import { field, form } from "../../parts/forms.js";
import { screen } from "../../parts/screen.js";
import { OPTION_LABELS, optionField } from "./options.js";

export function priceForm(reading, id) {
  const submit = async (values) => {
    reading.saved = await save("import_prices", { path: reading.file, ...values }, ({ bars, symbol }) => `${format.count(bars, "bar")} of ${symbol} imported.`);
  };
  const asTrades = () => ((reading.isPrices = false), reading.refusal || reading.read());
  return form(
    { id: `${id} prices`, class: "stack", question: true, submit },
    h("p", "This is read as a price history, not as trades. Prices give your trades their candles, and show how far each went for and against you."),
    h(
      "div.fields.many",
      field("symbol", "Symbol", { known: screen.choices.symbols, required: true, hint: "As your trades have it" }),
      ["timezone", "date_order", "decimal_mark"].map(optionField),
    ),
    h("div.row", h("button.primary", "Import as prices"), h("button.quiet", { type: "button", onClick: asTrades }, "These are trades")),
  );
}

export const pricesFiled = ({ commit, symbol, bars, bar_size, first, last, notes = [] }) => [
  h("h3", commit ? badge("Imported", "up") : badge("Nothing new to import")),
  facts([
    ["Symbol", symbol],
    ["Bars", `${format.number(bars)} of ${bar_size}`],
    ["From", format.clock(first)],
    ["To", format.clock(last)],
  ]),
  notes.map((said) => warning(said, OPTION_LABELS)),
];
