// One file, from its preview to its import.

import { button, undoButton } from "../../parts/actions.js";
import { badge, component, h, note, problem, warning } from "../../parts/dom.js";
import { forget } from "../../parts/dropped.js";
import { form } from "../../parts/forms.js";
import { columnChooser } from "./columns.js";
import { OPTION_LABELS, optionFields, otherOptions } from "./options.js";
import { priceForm, pricesFiled } from "./prices.js";
import { readingOf } from "./reading.js";
import { onward, report } from "./report.js";

const UNREADABLE = "This could not be read. If it is a folder, open it and drop the files in it.";

export const fileCard = component((given) => {
  const { id, name, file } = given();
  const reading = file && readingOf(id, file);
  const close = () => forget((each) => each.id === id);
  Vue.onUnmounted(() => reading?.saved && close());
  // The buttons stand above all that a new preview moves, so a click that ends the typing in a field still lands.
  return () =>
    h(
      "section.card.file",
      { "aria-label": name },
      h("header", h("h2", name), h("div.row", importButton(reading, id), h("button.quiet", { onClick: close }, reading?.saved ? "Close" : "Leave out"))),
      reading ? body(reading, id) : problem(UNREADABLE),
    );
});

const importButton = (reading, id) =>
  reading?.preview && !reading.saved && !reading.isPrices && button({ id: `import ${id}`, class: "primary" }, "Import", reading.importTrades);

// The button that had the focus is gone.
const result = ({ saved, isPrices }) =>
  h(
    "div.stack.result",
    { key: "result", tabindex: -1, onVnodeMounted: ({ el }) => el.focus({ preventScroll: true }) },
    isPrices ? pricesFiled(saved) : [report(saved), warnings(saved)],
    h("div.row", !isPrices && onward(saved), saved.commit && undoButton(saved.commit)),
  );

function body(reading, id) {
  if (reading.saved) return result(reading);
  if (reading.isPrices) return priceForm(reading, id);
  return form({ id, class: "stack", question: true, submit: reading.read, onChange: reading.read }, (state) => questions(reading, state));
}

function questions(reading, state) {
  const { preview, refusal, asked, columns, busy } = reading;
  return [
    h(
      "div.columns.loose",
      h("div.stack", { role: "status", "aria-busy": busy }, preview && report(preview), !preview && !refusal && note("Reading the file…"), refusal && refused(refusal)),
      h("div.stack", preview && warnings(preview), optionFields(asked, reading.likely, state)),
    ),
    columns.length > 0 && columnChooser(reading, state),
    otherOptions(asked),
    h(
      "div.row",
      h("button", "Read it again"),
      refusal && h("button.quiet", { type: "button", onClick: () => (reading.isPrices = true) }, "It is a price history"),
    ),
  ];
}

const refused = ({ message }) => [h("h3", badge("Not imported yet", "caution")), problem(message, OPTION_LABELS)];
const warnings = ({ notes }) => notes.map((said) => warning(said, OPTION_LABELS));
