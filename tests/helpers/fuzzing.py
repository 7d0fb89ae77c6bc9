"""Damaged input for the parsers that we wrote. Each must give a result or a `JournalError`.

The tests run these briefly, and benchmarks/safety.py at length. Each returns its counts.
"""

import base64
import contextlib
import io
import random
import re
import shutil
import zipfile
from collections import Counter
from pathlib import Path

from ordeals import answers
from support import Clock

from journal_skill import Journal, JournalError, operations
from journal_skill.store.git.command import Git
from journal_skill.store.pages import links
from journal_skill.store.pages.page import parse, set_properties
from journal_skill.store.sharing.merge_page import reconcile, set_aside

FROZEN = Path(__file__).parents[1] / "frozen/format-1"
MARKS = [
    *"\n\r\t\0\"'`|#:,;*&!%@\\/()[]{}<>-_.=?~ \x85\u2028\ufeffé止😀İ²",
    *["---\n", "\r\n", "[[", "]]", "](", "```", "\n## ", "\n- ", ": ", "&a ", "*a", "!!set ", "? ", "\\ud800", "%00"],
    *[" AND ", " OR ", " NOT ", "NEAR(", "<tr>", "</td>", "<!--", "&#0;", "../"],
]
VALUES = [
    *["", "0", "-0", "-1", "1e308", "1e-400", "1e999999999", "9" * 40, "0." + "0" * 30 + "1", "NaN", "inf", "1,5", "²"],
    *["0001-01-01", "9999-12-31T23:59:59-23:00", "1969-12-31", "2026-02-30", "25:61", "null", "true", "[]", "{}"],
    *["[a, [b]]", "open", "closed", "hold", "sell", "buy", "EUR", "x" * 300],
]
WRITES = {"remember_trade", "store_trade_memory", "record_transfer", "create_trading_plan", "log"}
GOOD = {
    **{"symbol": "NVDA", "direction": "long", "entry_price": 100, "exit_price": 104, "stop_price": 98, "lot_size": 5},
    **{"path": "nvda", "query": "gap", "trade_id": "still-open", "amount": 50, "message": "Hi", "reasoning": "Why"},
    **{"trigger_type": "price", "trigger_condition": {"rsi": {"gt": 70}}, "planned_action": {"type": "skip_trade"}},
}


def mutated(chance, text):
    for _ in range(chance.choice([1, 1, 2, 3, 8])):
        start = chance.randrange(len(text) + 1)
        end, how = start + chance.choice([0, 1, 3, 40]), chance.random()
        if how < 0.45 and (word := re.compile(r"(?<=[\s,;|>\"])[\w.:+-]+(?=[\n\r,;<\"]| \|)").search(text, start)):
            (start, end), new = word.span(), chance.choice(VALUES)
        elif how < 0.55:
            lines = text.splitlines(keepends=True) or [""]
            lines.insert(chance.randrange(len(lines)), lines.pop(chance.randrange(len(lines))) * chance.randrange(3))
            start, end, new = 0, len(text), "".join(lines)
        else:
            new = chance.choice(["", *MARKS]) * chance.choice([1, 1, 1, 2, 500])
        text = text[:start] + new + (text[end:] if how < 0.98 else "")
    return text


@contextlib.contextmanager
def outcome(counts, given):
    try:
        yield
    except JournalError:
        counts["refused"] += 1
    except BaseException as error:
        error.add_note(f"Given: {given!r:.3000}")
        raise
    else:
        counts["answered"] += 1


@contextlib.contextmanager
def thawed(folder):
    with Journal(shutil.copytree(FROZEN, folder), clock=Clock()) as j:
        yield j


def frozen_pages():
    pages = [*sorted(FROZEN.glob("journal/**/*.md")), FROZEN / "settings.md"]
    return [(page.relative_to(FROZEN).as_posix(), page.read_text(encoding="utf-8")) for page in pages]


def splicing(folder, cases, seed):
    """Setting a property, or repointing links, also changes nothing else."""
    chance, counts, pages = random.Random(seed), Counter(), frozen_pages()
    for _ in range(cases):
        before = parse(text := mutated(chance, chance.choice(pages)[1]))
        name, value = chance.choice([*before.properties, "grade"]), mutated(chance, "B plus")
        with outcome(counts, (text, name, value)):
            links.tags(before)
            assert links.retarget(before, lambda target: None) == text
            links.retarget(before, lambda target: "journal/a b.md")
            after = parse(set_properties(text, {name: value}, "page.md"))
            assert after.body == before.body and after.properties == before.properties | {name: value}
    return counts


def merging(folder, cases, seed):
    """Every word that either side added is also in the merged page, or in the version set aside."""
    chance, counts, pages = random.Random(seed), Counter(), frozen_pages()
    folder.mkdir()
    git = Git(str(folder))
    for _ in range(cases):
        path, base = chance.choice(pages)
        sides = []
        for word in ("ourword", "theirword"):
            lines = (mutated(chance, base) if chance.random() < 0.5 else base).split("\n")
            lines[chance.randrange(len(lines))] += f" {word}"
            sides.append("\n".join(lines).encode())
        with outcome(counts, (base, sides)):
            result = reconcile(git, Clock().now.tzinfo, path, chance.choice([base.encode(), None]), *sides)
            kept = (result.content + (set_aside(path, result.aside)[1] if result.aside else b"")).lower()
            generated = re.compile(rb"(?s)<!-- open positions.*?word.*?end of open positions|\nsource: .*word")
            assert (b"ourword" in kept and b"theirword" in kept) or any(map(generated.search, sides))
    return counts


def pages(folder, cases, seed):
    """One bad page never stops the rest. Only settings.md can stop the figures."""
    chance, counts = random.Random(seed), Counter()
    with thawed(folder) as j:
        for path, text in chance.choices(frozen_pages(), k=cases):
            (j.root / path).write_bytes((damaged := mutated(chance, text)).encode())
            with outcome(counts, (path, damaged)):
                answers(j) if path == "settings.md" else assert_answers(j)
            (j.root / path).write_bytes(text.encode())
    return counts


def queries(folder, cases, seed):
    chance, counts = random.Random(seed), Counter()
    with thawed(folder) as j:
        for _ in range(cases):
            query = mutated(
                chance, chance.choice(['"gap up" AND (NVDA OR ONS) NOT runni*', "don't chase EUR/USD 止损"])
            )
            with outcome(counts, query):
                j.call("search", query=query)
    return counts


def arguments(folder, cases, seed):
    """One or two odd arguments among good ones. Whatever a write has accepted, the journal still answers."""
    chance, counts = random.Random(seed), Counter()
    odd = [*VALUES, *MARKS, 0, -1, 1e300, 1e14, 5e-324, 10**30, 0.5, True, [], ["x"], {}, {"pnl": {"gt": "x"}}, {"": 0}]
    chosen = [op for op in operations.every() if op.parameters and (op.name in WRITES or not op.writes)]
    with thawed(folder) as j:
        for operation in chance.choices(chosen, [1 + 4 * op.writes for op in chosen], k=cases):
            given = {name: GOOD[name] for name in operation.parameters if name in GOOD}
            given |= {"kind": "note"} if operation.name == "log" else {}
            if operation.writes and chance.random() < 0.7:
                given.pop("trade_id", None)
            given |= {
                name: chance.choice(odd) for name in chance.choices([*operation.parameters], k=chance.randint(1, 2))
            }
            with outcome(counts, (operation.name, given)):
                reply = j.call(operation.name, **given)
                if operation.writes and reply["commit"]:
                    try:
                        assert_answers(j)
                    finally:
                        j.call("undo", commit=reply["commit"])
    return counts


def assert_answers(j):
    refusals = [reply["message"] for reply in answers(j).values() if reply.get("committed") is False]
    assert not refusals, refusals


def statements(folder, cases, seed, files=None):
    chance, counts = random.Random(seed), Counter()
    files = files or sorted([*FROZEN.glob("raw/statements/*.*"), *Path(__file__).parents[1].glob("brokers/*.*")])
    with Journal(folder, clock=Clock()) as j:
        for file in chance.choices(files, k=cases):
            damaged = _damaged(chance, file.read_bytes())
            with outcome(counts, (file.name, damaged)):
                content, dry_run = base64.b64encode(damaged).decode(), chance.random() < 0.9
                reply = j.call("import_content", name=file.name, content=content, base64=True, dry_run=dry_run)
                if reply["commit"]:
                    unreadable = j.call("get_strategy_performance").get("unreadable")
                    j.call("undo", commit=reply["commit"])
                    assert not unreadable, unreadable
    return counts


def _damaged(chance, data):
    """Most damage to a workbook is done inside the archive, where its checksums do not catch it."""
    if data.startswith(b"PK") and chance.random() < 0.8:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, zipfile.ZipFile(packed := io.BytesIO(), "w") as copy:
            victim = chance.choice([name for name in archive.namelist() if re.search("sheet|String|book|style", name)])
            for name in archive.namelist():
                copy.writestr(name, _damaged(chance, archive.read(name)) if name == victim else archive.read(name))
        return packed.getvalue()
    if data[:1] in b"[{" and chance.random() < 0.5:  # JSON that stays well formed
        value = chance.choice([*re.finditer(rb'(?<=":) ?("[^"\\]*"|[\w.-]+)', data)] or [re.match(b"", data)])
        odd = chance.choice([b"null", b"[]", b"{}", b"true", b"-1", b"0", b"1e99", b"1e17", b'""', b"[1]"])
        return data[: value.start()] + odd + data[value.end() :]
    encoding = "utf-16" if data.startswith(b"\xff\xfe") else "latin-1"
    return mutated(chance, data.decode(encoding)).encode(encoding, errors="replace")


QUICK = {splicing: 1000, merging: 100, pages: 40, queries: 300, arguments: 100, statements: 200}
"""How many cases of each the tests run."""
