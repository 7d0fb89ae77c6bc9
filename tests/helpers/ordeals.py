"""Kills, rival writers and many clones. The tests run them briefly, and benchmarks/safety.py at length.

Each asserts as it goes and returns its counts. The seed fixes what is done, and the scheduler when.
"""

import itertools
import os
import random
import re
import signal
import time
import traceback
from collections import Counter
from contextlib import ExitStack

import pytest
from support import Clock, files, git, trade

from journal_skill import Journal, JournalError, operations

needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
LINKERS = 4
IMPORTED = 12


def forked(run):
    """The id of a child that runs this and exits."""
    operations.every()
    if child := os.fork():
        return child
    try:
        run()
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


def settled(root):
    """Whether git comes to see no change. A killed process's last git may still be finishing."""
    for _ in range(100):
        if not git(root, "--no-optional-locks", "status", "--porcelain"):
            return True
        time.sleep(0.02)
    return False


def act(j, kind, word):
    """One write, which leaves `word` where `traces` counts it."""
    if kind == "trade":
        return trade(j, 10, trade_id=word, reflection=word)
    if kind == "open":  # three pages: the trade, its ticker and index.md
        return j.call("store_trade_memory", symbol=word, direction="long", entry_price=10, trade_id=word)
    if kind == "log":
        return j.call("log", kind="note", message=word)
    if kind == "page":
        return j.call("write_page", path=f"journal/{word}.md", content=f"{word}\n" * 2000)
    if kind == "move":
        (hub,) = j.root.glob("journal/theses/*.md")
        new = f"journal/theses/{word}.md"
        return j.call("move_page", path=f"journal/theses/{hub.name}", new_path=new, rewrite_links=True)
    rows = "".join(f"{word}-{n},MU,long,2026-0{n % 5 + 1}-04,{n + 1}\n" for n in range(IMPORTED))
    (file := j.root.with_name(f"{word}.csv")).write_text(f"id,symbol,direction,closed,pnl\n{rows}")
    return j.call("import_trades", path=file, treat_as="new")  # each file has the same rows, under its own ids


def traces(root, kind, word):
    """For each part of that write, how many times it is there."""

    def count(pattern, text=""):
        return sum(text in page.read_text(encoding="utf-8") for page in root.glob(pattern))

    def lines(page, text):
        return (root / "journal" / page).read_text(encoding="utf-8").count(text)

    trades = "journal/trades/*/*"
    if kind == "trade":
        return {count(f"{trades}/{word}.md", f"## Reflection\n\n{word}\n")}
    if kind == "open":
        return {count(f"{trades}/{word}.md"), count(f"journal/tickers/{word.upper()}.md")}
    if kind == "log":
        return {lines("log.md", f"| {word}\n")}
    if kind == "page":
        return {count(f"journal/{word}.md"), count(f"journal/{word}.md", f"{word}\n" * 2000)}
    if kind == "move":
        return {count(f"journal/theses/{word}.md"), *(lines(f"link{n}.md", f"/{word}]]") for n in range(LINKERS))}
    return {count(f"raw/statements/*{word}.csv"), *(count(f"{trades}/{word}-{n}.md") for n in range(IMPORTED))}


def kills(folder, total, seed, per_journal=20):
    chance, counts = random.Random(seed), Counter()
    for number in range(0, total, per_journal):
        root, present = folder / f"killed{number}", []
        _kill_during(root, [("log", "first")], 0, chance.uniform(0, 0.06))  # this write creates the journal
        counts["kills"] += 1
        with Journal(root) as j:
            j.call("write_page", path="journal/theses/hub.md", content="Hub.\n")
            for n in range(LINKERS):
                j.call("write_page", path=f"journal/link{n}.md", content="[[journal/theses/hub]]\n")
        for round in range(1, min(per_journal, total - number)):
            kinds = chance.choices(["trade", "open", "log", "page", "move", "import"], k=200)
            plan = [(kind, f"k{round}n{n}x") for n, kind in enumerate(kinds)]
            done = _kill_during(root, plan, chance.randrange(4), chance.uniform(0, 0.06))
            counts["kills among a write's pages"] += (root / ".git/journal-skill/intent").exists()
            with Journal(root) as j:
                assert "unreadable" not in j.call("get_strategy_performance")
                found = traces(root, *plan[done])
                assert found in ({0}, {1}), f"{plan[done]} is torn"
                present += [write for write in plan[:done] if write[0] != "move"]
                for write in present:
                    assert traces(root, *write) == {1}, f"{write} is lost"
                moves = [word for kind, word in plan[: done + (found == {1})] if kind == "move"]
                assert not moves or traces(root, "move", moves[-1]) == {1}
                assert act(j, "log", f"after{round}")["committed"]
            assert settled(root) and "by hand" not in git(root, "log", "--format=%s")
            git(root, "fsck", "--strict")
            counts.update({"kills": 1, "writes acknowledged": done, "unacknowledged but whole": int(found == {1})})
    return counts


def _kill_during(root, plan, writes, delay):
    """Kill it so many seconds after so many writes. Returns how many it had acknowledged by then."""
    hear, tell = os.pipe()

    def work():
        j = Journal(root)
        os.write(tell, b".")
        for write in plan:
            assert act(j, *write)["committed"]
            os.write(tell, b".")
        time.sleep(60)

    child = forked(work)
    os.close(tell)
    with open(hear, "rb", buffering=0) as heard:
        for _ in range(1 + writes):
            heard.read(1)
        time.sleep(delay)
        os.kill(child, signal.SIGKILL)
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL
        return writes + len(heard.readall())


def rivals(folder, writers, each, seed, pause=0.05):
    """They start together on a missing folder, while a hand appends to the log that they write to."""
    chance, root = random.Random(seed), folder / "rivals"
    kinds = ["trade", "open", "log", "log", "page", "import"]
    plans = [[(chance.choice(kinds), f"w{writer}n{n}x") for n in range(each)] for writer in range(writers)]

    def insist(j, write):
        """A hand that saves many times a second can outlast a write's patience. The refusal says to retry."""
        try:
            return act(j, *write)
        except JournalError as error:
            assert error.reason == "stale"
            return insist(j, write)

    def work(plan):
        with Journal(root) as j:
            for write in plan:
                assert insist(j, write)["committed"]
                imported = j.call("get_strategy_performance", symbol="MU")["total_closed_trades"]
                assert imported % IMPORTED == 0, "half an import was seen"

    running, edits = [forked(lambda plan=plan: work(plan)) for plan in plans], 0
    statuses = []
    while running:
        time.sleep(chance.uniform(pause / 10, pause))
        if (root / "settings.md").exists() and not (root / ".git/journal-skill/intent").exists():
            with open(root / "journal/log.md", "a", encoding="utf-8") as log:
                log.write(f"\n## [2026-01-01] hand | edit{edits}x\n")
            edits += 1
        for child in running[:]:
            ended, status = os.waitpid(child, os.WNOHANG)
            if ended:
                running.remove(child)
                statuses.append(status)
    assert statuses == [0] * writers
    writes = [*itertools.chain(*plans)]
    for write in [*writes, *(("log", f"edit{n}x") for n in range(edits))]:
        assert traces(root, *write) == {1}, write
    with Journal(root) as j:
        act(j, "log", "last")
    authors = Counter(git(root, "log", "--format=%an").splitlines())
    assert authors["journal-skill"] == len(writes) + 2 and settled(root)
    git(root, "fsck", "--strict")
    return {"writers": writers, "writes": len(writes), "edits by hand": edits}


def clones(folder, number, steps, seed):
    chance, clock, counts = random.Random(seed), Clock(), Counter()
    remote, away = folder / "remote.git", folder / "away.git"
    git(folder, "init", "--quiet", "--bare", remote)
    written, opinions = [], []

    def share(j):
        counts["conflicts"] += len(j.share(str(remote))["conflicts"])
        counts["shares"] += 1

    with ExitStack() as stack:
        desk = [stack.enter_context(Journal(folder / f"clone{n}", clock=clock)) for n in range(number)]
        for step in range(steps):
            j, word = chance.choice(desk), f"s{step}x"
            clock.advance(minutes=1)
            kind = chance.choice(
                ["trade", "open", "log", "page", "import", "close", "opinion", *["share"] * 4, "outage"]
            )
            if kind == "share":
                share(j)
            elif kind == "outage":
                remote.rename(away)
                with pytest.raises(JournalError, match="kept here"):
                    share(j)
                away.rename(remote)
                counts["outages"] += 1
            elif kind == "close":
                for page in j.call("list_pages", type="trade", where={"status": "open"}, limit=1)["pages"]:
                    id = page["path"].rpartition("/")[2].removesuffix(".md")
                    j.call("remember_trade", trade_id=id, pnl=chance.randrange(1, 50), reflection=word)
                    opinions.append(word)
            elif kind == "opinion":  # everyone rewrites the same line, by hand
                j.call("journal_init")
                page = j.root / "journal/view.md"
                if page.exists() and not git(j.root, "branch", "--remotes", "--contains", "HEAD"):
                    continue  # replacing an opinion that nobody has seen is no conflict
                opinions = [kept for kept in opinions if not (page.exists() and kept in page.read_text())]
                page.write_text(f"# View\n\n{word}\n")
                opinions.append(word)
            else:
                act(j, kind, word)
                written.append((kind, word))
        for j in [*desk, *desk]:
            share(j)
        states = [({p.relative_to(j.root): c for p, c in files(j.root).items()}, answers(j)) for j in desk]
    assert all(state == states[0] for state in states)
    everything = b"\n".join(states[0][0].values()).decode()
    assert not re.search("(?m)^(<<<<<<<|=======|>>>>>>>)", everything)
    assert [word for word in opinions if word not in everything] == []
    assert [write for write in written if traces(desk[0].root, *write) != {1}] == []
    for root in (remote, *(j.root for j in desk)):
        git(root, "fsck", "--strict")
    return {"clones": number, "writes": len(written) + len(opinions), **counts}


def answers(j):
    """What the journal says, a refusal included, to each operation that reads."""
    setup = {"symbol": "NVDA", "strategy_name": "Breakout"}
    questions = {
        "get_strategy_performance": {},
        "recall_memories": setup | {"market_context": "gap chased"},
        "recall_similar_trades": setup,
        "check_trade": setup | {"direction": "long", "entry_price": 100, "stop_price": 98},
        "check_active_plans": {"symbol": "NVDA", "price": 90},
        "get_agent_state": {},
        "get_behavioral_analysis": {},
        "find_patterns": {},
        "search": {"query": "NVDA OR gap OR chased"},
        "list_pages": {"limit": 100},
        "read_page": {"path": "NVDA"},
        "check_journal": {},
    }
    found = {}
    for name, arguments in questions.items():
        try:
            found[name] = j.call(name, **arguments)
        except JournalError as error:
            assert error.reason != "unknown_operation"
            found[name] = error.reply()
    return found
