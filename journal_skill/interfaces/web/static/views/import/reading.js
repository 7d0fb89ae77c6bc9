// What is known of one file: its preview or its refusal, kept level with the answers and with the journal.

import { save, undone } from "../../parts/actions.js";
import { call } from "../../parts/api.js";
import { draftOf } from "../../parts/drafts.js";
import * as format from "../../parts/format.js";
import { screen } from "../../parts/screen.js";
import { COLUMN, readColumns } from "./columns.js";

// For a component's setup. The answers are the draft of the form `id`.
export function readingOf(id, file) {
  const draft = draftOf(id, false);
  let latest = 0;
  let saving = false;
  const reading = Vue.shallowReactive({
    file,
    busy: true,
    preview: null,
    refusal: null,
    saved: null, // the reply of its import
    isPrices: false,
    columns: [], // of a sheet
    asked: new Set(), // so far, since a field must stay once it is answered
    likely: {},
    read,
    importTrades,
  });

  function answers() {
    const typed = Object.entries(draft).map(([name, { value }]) => [name, value]);
    const columns = typed.filter(([name]) => name.startsWith(COLUMN)).map(([name, value]) => [name.slice(COLUMN.length), value]);
    const options = typed.filter(([name]) => !name.startsWith(COLUMN));
    return { ...Object.fromEntries(options), columns: columns.length ? Object.fromEntries(columns) : null };
  }

  function show(outcome) {
    const { columns = {}, ...options } = (outcome.refusal ?? outcome.preview).asks ?? {};
    const asked = new Set([...reading.asked, ...Object.keys(options), ...Object.keys(columns).filter((entry) => !columns[entry]).map((entry) => COLUMN + entry)]);
    const isPrices = outcome.refusal?.reason === "price_history";
    Object.assign(reading, { busy: false, refusal: null, ...outcome, asked, isPrices, likely: { ...options, columns } });
  }

  async function read() {
    if (saving || reading.saved || reading.isPrices) return;
    const [turn, given] = [++latest, answers()];
    reading.busy = true;
    const outcome = await call("import_trades", { path: file, ...given, dry_run: true }).then((preview) => ({ preview }), (refusal) => ({ preview: null, refusal }));
    const isSheet = given.columns || outcome.refusal?.asks?.columns || outcome.preview?.format === "spreadsheet";
    const columns = isSheet ? await readColumns(file, given.columns).catch(() => reading.columns) : [];
    if (turn === latest) show({ ...outcome, columns });
  }

  async function importTrades() {
    [saving, latest] = [true, latest + 1];
    const said = ({ source, imported }) => (source ? `${file.name} is imported: ${format.count(imported, "new trade")}.` : `${file.name} has nothing new.`);
    try {
      reading.saved = await save("import_trades", { path: file, ...answers() }, said);
    } catch (refusal) {
      if (!refusal.reason || refusal.reason === "stale") throw refusal;
      show({ refusal });
    } finally {
      saving = reading.busy = false;
    }
  }

  Vue.watch(() => screen.revision, read, { immediate: true });
  Vue.watch(() => undone.has(reading.saved?.commit), (isUndone) => isUndone && ((reading.saved = null), read()));
  return reading;
}
