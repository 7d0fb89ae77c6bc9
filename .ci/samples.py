"""Import the files of SAMPLES/expected.json through the product, and check their figures.

Usage: python .ci/samples.py SAMPLES [PART_OF_A_NAME ...]
"""

import json
import sys
import tempfile
from pathlib import Path

from journal_skill import Journal, JournalError

IBKR_PERIODS = ("ibkr/activity-feb-apr.csv", "ibkr/activity-feb-may.csv")
COPIED_ACCOUNTS = ("tradovate/copied-1.csv", "tradovate/copied-2.csv")


def wrong_figures(replies, totals, expected):
    """Counts are of pages, as the import's reply gives them."""
    for name in ("closed", "open", "fills"):
        if expected.get(name) is not None and (found := max(reply[name] for reply in replies)) != expected[name]:
            yield f"{name} is {found}, not {expected[name]}"
    currency = expected.get("currency") or next(iter(totals), None)
    rounded = {unit: round(total, 2) for unit, total in totals.items()}
    if expected["net"] is not None and rounded != {currency: round(expected["net"], 2)}:
        yield f"net is {totals}, not {expected['net']} {currency}"
    for reply in replies:
        if not reply.get("file_total", {"agrees": True})["agrees"]:
            yield f"the file's own total differs: {reply['file_total']}"


def problems(files, expected):
    """What is wrong after importing these files into a new journal."""
    arguments = expected.get("arguments", {})
    with tempfile.TemporaryDirectory() as folder, Journal(Path(folder, "journal")) as journal:
        replies = [journal.call("import_trades", path=str(file), **arguments) for file in files]
        yield from wrong_figures(replies, journal.call("get_strategy_performance")["totals"], expected)
        for file in files:
            again = journal.call("import_trades", path=str(file), **arguments)
            if again["imported"] or again["updated"] or again["committed"]:
                yield f"a second import of {file.name} changed the journal"
        # A file may end while an option is still held, which is no fault of the import.
        faults = [each for each in journal.call("check_journal")["problems"] if each["kind"] != "expired"]
        for problem in faults[:3]:
            yield f"{problem['path']}: {problem['message']}"


def cases(samples):
    """Each file by itself, and those that belong in one journal."""
    expected = {entry["file"]: entry for entry in json.loads((samples / "expected.json").read_text(encoding="utf-8"))}
    yield from (((name,), entry) for name, entry in expected.items())
    if IBKR_PERIODS[1] in expected:
        yield from ((order, expected[IBKR_PERIODS[1]]) for order in (IBKR_PERIODS, IBKR_PERIODS[::-1]))
    if COPIED_ACCOUNTS[0] in expected:
        one, other = (expected[name] for name in COPIED_ACCOUNTS)
        yield COPIED_ACCOUNTS, {**one, "net": one["net"] + other["net"]}


def main(samples, wanted):
    failed = 0
    for names, entry in cases(samples):
        if wanted and not any(part in name for part in wanted for name in names):
            continue
        try:
            wrong = list(problems([samples / name for name in names], entry))
        except JournalError as error:
            # An entry with "or" may be refused, if the refusal names the export to use.
            wrong = [] if "or" in entry and "export" in str(error).lower() else [f"refused: {error}"]
        print("FAIL" if wrong else "ok  ", " then ".join(names), *(f"\n       {line}" for line in wrong))
        failed += bool(wrong)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), sys.argv[2:]) if len(sys.argv) > 1 else __doc__)
