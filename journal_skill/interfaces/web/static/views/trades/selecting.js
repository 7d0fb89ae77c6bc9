// Choosing many rows, and labelling them in one commit. The choice lasts over pages and sorting, and ends with the filter.

import { button, save } from "../../parts/actions.js";
import { call } from "../../parts/api.js";
import { component, h, later } from "../../parts/dom.js";
import * as format from "../../parts/format.js";
import { field, form } from "../../parts/forms.js";
import { tradeTable } from "../../parts/trade_list.js";
import { folded, newProperty, newPropertyFields } from "../trade/notes.js";
import { listed } from "../trade/tags.js";

// `found` is the reply of browse_trades to `wanted`.
export const selectable = (found, wanted, title) => selecting({ id: JSON.stringify(wanted), found, wanted, title });

const selecting = component((given) => {
  const chosen = Vue.shallowRef(new Set());
  const choose = (ids, on) => (chosen.value = chosen.value[on ? "union" : "difference"](new Set(ids)));
  const clear = () => (chosen.value = new Set());
  const all = async () => (chosen.value = new Set((await call("browse_trades", { ...given().wanted, limit: 1, ids: true })).ids));
  let last = null;

  const box = (label, checked, onClick) => h("input", { type: "checkbox", "aria-label": label, checked, onClick });
  return () => {
    const { found, wanted, title } = given();
    const ids = found.trades.map(({ memory_id }) => memory_id);
    const tick = (id) => ({ target, shiftKey }) => {
      const ends = [ids.indexOf(id), ids.indexOf(shiftKey && ids.includes(last) ? last : id)];
      choose(ids.slice(Math.min(...ends), Math.max(...ends) + 1), target.checked);
      last = id;
    };
    const first = [
      box("Select this page", ids.length > 0 && ids.every((id) => chosen.value.has(id)), ({ target }) => choose(ids, target.checked)),
      ({ memory_id: id, symbol, time }) => box(`Select ${symbol} of ${format.clock(time)}`, chosen.value.has(id), tick(id)),
      "tick",
    ];
    const { size } = chosen.value;
    return [
      tradeTable(found.trades, { status: wanted.status, title, first }),
      size > 0 &&
        h(
          "div.selected",
          h(
            "div.row",
            h("b", `${format.number(size)} selected`),
            size < found.total && button({ id: "select all" }, `Select all ${format.number(found.total)}`, all),
            h("button.quiet", { type: "button", onClick: clear }, "None"),
          ),
          labelling({ chosen, clear }),
        ),
    ];
  };
});

const labelling = component((given) => {
  async function submit(_, typed, { dirty }) {
    if (!dirty) return;
    const ids = [...given().chosen.value];
    const properties = { ...(typed.strategy?.trim() && { strategy: typed.strategy }), ...newProperty(typed, { blank: true }) };
    const change = { add_tags: listed(typed.add_tags), remove_tags: listed(typed.remove_tags), properties };
    await save("revise_trades", { trade_ids: ids, ...change }, ({ committed }) => committed && `${format.count(ids.length, "trade")} labelled.`);
    given().clear();
  }
  const fields = (labels) => ({ values }) => [
    h(
      "div.filters",
      field("add_tags", "Add tags", { known: labels.tags, placeholder: "Add tags", size: 9 }),
      field("strategy", "Set the strategy", { known: labels.strategies, placeholder: "Strategy", size: 9 }),
      h("button.primary", { "aria-label": "Apply to the selected" }, "Apply"),
    ),
    folded(
      "Set a property, or remove tags",
      Boolean(values.remove_tags || values.new_name || values.new_value),
      h("div.fields", newPropertyFields(values, labels, "Left empty, it is removed"), field("remove_tags", "Remove tags", { known: labels.tags })),
    ),
  ];
  const load = async () => form({ id: "label many", class: "stack", submit }, fields(await call("get_labels")));
  return () => later(load);
});
