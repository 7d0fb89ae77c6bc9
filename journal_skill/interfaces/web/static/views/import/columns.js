// Choosing what each column of a sheet holds, over its first rows.

import { call } from "../../parts/api.js";
import { h, note } from "../../parts/dom.js";
import { field } from "../../parts/forms.js";
import { HOLDS } from "../../parts/column_names.js";

// What the names of these fields begin with. The rest is their entry in the importer's `columns`.
export const COLUMN = "column:";

export async function readColumns(file, columns) {
  const url = await new Promise((done) => Object.assign(new FileReader(), { onload: ({ target }) => done(target.result) }).readAsDataURL(file));
  return (await call("get_sheet_columns", { name: file.name, content: url.split(",")[1], columns })).columns;
}

export function columnChooser({ columns, likely, preview }, { set, send, values }) {
  const guesses = Object.entries(likely.columns ?? {}).filter(([, holds]) => holds);
  const agree = () => (guesses.forEach(([heading, holds]) => set(COLUMN + heading, holds)), send());
  const chooser = ({ heading, cells, holds: byHeading }) => {
    // The rows may show more than the heading does, as that a price is the exit's.
    const read = preview?.columns[heading];
    const holds = read && byHeading !== "property" ? (Object.hasOwn(HOLDS, read) ? read : "property") : byHeading;
    const automatic = values[COLUMN + heading] ? "Let the journal tell" : (HOLDS[holds] ?? HOLDS.property);
    return h(
      "div.sheet-column",
      { key: heading, class: ["property", "ignore"].includes(holds) && "unread" },
      field(COLUMN + heading, heading, { options: [["", automatic], ...Object.entries(HOLDS)] }),
      cells.map((cell) => h("p", { title: cell }, cell || "–")),
    );
  };
  return h(
    "div.stack",
    h("div", h("h3", "Columns"), note("This is how each is read. What you choose is remembered for files with these headings. A dashed one counts in no figure.")),
    guesses.length > 0 &&
      h("div.row", h("button", { type: "button", onClick: agree }, `Yes: ${guesses.map(([heading, holds]) => `${heading} is “${HOLDS[holds]}”`).join(", ")}`)),
    h("div.sheet-columns", columns.map(chooser)),
  );
}

// For an entry of `columns` that names no column.
export function entryField(name) {
  const symbol = name.match(/multiplier (.*)/)?.[1];
  if (symbol) return field(name, `Money per point of ${symbol}`, { kind: "number", hint: "1 for a share or a coin" });
  return field(name, "Trades with no result", { options: [["", "Ask"], ["unknown", "Import them with none"]] });
}
