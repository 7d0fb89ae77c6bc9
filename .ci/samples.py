"""Import every file of SAMPLES/expected.json through the product, and check its figures.

Usage: python .ci/samples.py SAMPLES
"""

import json
import sys
import tempfile
from pathlib import Path

from journal_skill import Journal, JournalError

IBKR_PERIODS = ("ibkr/activity-feb-apr.csv", "ibkr/activity-feb-may.csv")


def problems(files, expected):
    """What is wrong after importing these files into a new journal."""
    with tempfile.TemporaryDirectory() as folder, Journal(Path(folder, "journal")) as journal:
        replies = [journal.call("import_trades", path=str(file)) for file in files]
        record = journal.call("get_strategy_performance")
        found = {name: max(reply[name] for reply in replies) for name in ("closed", "fills")}  # closed counts pages
        if len(record["totals"]) == 1:
            found["net"] = round(*record["totals"].values(), 2)
        for name in ("closed", "net", "fills"):
            if expected[name] is not None and found.get(name) != expected[name]:
                yield f"{name} is {found.get(name, record['totals'])}, not {expected[name]}"
        for reply in replies:
            if not reply.get("file_total", {"agrees": True})["agrees"]:
                yield f"the file's own total differs: {reply['file_total']}"
        for file in files:
            again = journal.call("import_trades", path=str(file))
            if again["imported"] or again["updated"] or again["committed"]:
                yield f"a second import of {file.name} changed the journal"
        # A file may end while an option is still held, which is no fault of the import.
        faults = [each for each in journal.call("check_journal")["problems"] if each["kind"] != "expired"]
        for problem in faults[:3]:
            yield f"{problem['path']}: {problem['message']}"


def main(samples):
    expected = {entry["file"]: entry for entry in json.loads((samples / "expected.json").read_text(encoding="utf-8"))}
    cases = [((name,), entry) for name, entry in expected.items()]
    cases += [(order, expected[IBKR_PERIODS[1]]) for order in (IBKR_PERIODS, IBKR_PERIODS[::-1])]
    failed = 0
    for names, entry in cases:
        try:
            wrong = list(problems([samples / name for name in names], entry))
        except JournalError as error:
            wrong = [f"refused: {error}"]
        print("FAIL" if wrong else "ok  ", " then ".join(names), *(f"\n       {line}" for line in wrong))
        failed += bool(wrong)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()) if len(sys.argv) == 2 else __doc__)
