"""Whatever is done to it, a running journal answers as one that is rebuilt from the markdown."""

import contextlib
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test
from ordeals import answers
from support import Clock, git, trade
from unreliable import spoil

from journal_skill import Journal, JournalError

EXAMPLES = int(os.environ.get("STATEFUL_EXAMPLES", "3"))
IDS = st.sampled_from("ABCD")
SYMBOLS = st.sampled_from(["NVDA", "AMD"])
PNL = st.integers(-300, 300)
PICK = st.integers(0, 50)
NAMES = st.sampled_from(["journal/theses/nvda.md", "journal/theses/gap.md", "journal/notes/gap.md", "raw/data/gap.md"])
EDITS = st.sampled_from(
    [
        ("pnl: ", "pnl: 1"),
        ("pnl: ", "pnl: [oops"),
        ("Breakout", "Pullback"),
        ("NVDA", "AMD "),
        ("id: A", "id: B"),
        ("status: closed", "status: open"),
        ("type: trade", "type: note"),
        ("gap", "[[gap]] #chased"),
        ("\n", "\r\n"),
    ]
)


class Keeping(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder, self.clock = Path(tempfile.mkdtemp()), Clock()
        self.root = self.folder / "journal"
        self.running, self.rival = (Journal(self.root, clock=self.clock) for _ in range(2))
        self.running.call("journal_init", starting_equity=10_000)
        rows = "".join(f"NVDA,long,Breakout,2026-05-{n + 10},{n * 37 % 90 - 30}\n" for n in range(11))
        self.running.call("import_content", name="past.csv", content=f"symbol,direction,strategy,closed,pnl\n{rows}")

    def teardown(self):
        self.running.close()
        self.rival.close()
        shutil.rmtree(self.folder)

    def call(self, name, by=None, **arguments):
        self.clock.advance(hours=1)
        with contextlib.suppress(JournalError):
            (by or self.running).call(name, **arguments)

    def page(self, pick, pattern="journal/**/*.md"):
        pages = sorted(self.root.glob(pattern), key=lambda page: (len(page.name), page)) or [self.root / "SCHEMA.md"]
        return pages[pick % len(pages)]

    def commit(self, pick):
        commits = git(self.root, "rev-list", "HEAD").split()
        return commits[pick % len(commits)]

    @rule(id=IDS, symbol=SYMBOLS, pnl=PNL, days=st.integers(0, 60), rival=st.booleans())
    def record(self, id, symbol, pnl, days, rival):
        with contextlib.suppress(JournalError):
            j = self.rival if rival else self.running
            trade(j, pnl, days, trade_id=id, symbol=symbol, stop_price=98, market_context="gap", rsi=days)

    @rule(id=IDS, symbol=SYMBOLS)
    def enter(self, id, symbol):
        entry = {"direction": "long", "entry_price": 100, "stop_price": 97, "lot_size": 10}
        self.call("store_trade_memory", symbol=symbol, trade_id=id, **entry)

    @rule(id=IDS, price=st.integers(90, 110), size=st.sampled_from([None, 4]))
    def leave(self, id, price, size):
        self.call("remember_trade", trade_id=id, exit_price=price, lot_size=size, reflection="Chased it.")

    @rule(path=NAMES, rival=st.booleans())
    def write(self, path, rival):
        self.call("write_page", self.rival if rival else None, path=path, content="# Gap\n\n[[NVDA]] and [[gap]]\n")

    @rule(pick=PICK, to=st.none() | NAMES)
    def move_or_delete(self, pick, to):
        path = self.page(pick).relative_to(self.root).as_posix()
        self.call("move_page", path=path, new_path=to, rewrite_links=True) if to else self.call(
            "delete_page", path=path
        )

    @rule(kind=st.integers(0, 2), amount=PNL)
    def plan_transfer_or_review(self, kind, amount):
        plan = {"trigger_condition": {"price": {"lt": 200}}, "planned_action": {"type": "skip_trade"}}
        name, arguments = [
            ("create_trading_plan", {"trigger_type": "price", "reasoning": "No gap.", **plan}),
            ("record_transfer", {"amount": amount}),
            ("reflect", {"period": "month", "date": "2026-05-15"}),
        ][kind]
        self.call(name, **arguments)

    @rule(pick=PICK)
    def undo(self, pick):
        self.call("undo", commit=self.commit(pick))

    @rule(pick=PICK, edit=EDITS, keep_time=st.booleans())
    def edit_by_hand(self, pick, edit, keep_time):
        before = (page := self.page(pick)).stat()
        page.write_bytes(page.read_bytes().replace(*map(str.encode, edit)))
        if keep_time:
            os.utime(page, ns=(before.st_atime_ns, before.st_mtime_ns))

    @rule(pick=PICK, how=st.sampled_from(["copy", "delete", "move its folder"]))
    def file_by_hand(self, pick, how):
        page = self.page(pick, "journal/trades/**/*.md")
        if how == "copy":
            shutil.copy(page, page.with_stem(f"{page.stem} 1"))
        elif page.parent != self.root:
            page.unlink() if how == "delete" else page.parent.rename(f"{page.parent}x{pick}{self.clock.now:%d%H}")
            self.clock.advance(hours=1)

    @rule(
        setting=st.sampled_from(["timezone: Asia/Tokyo", "currency: EUR", "timezone: Nowhere", "max_open_risk_pct: 1"])
    )
    def change_a_setting(self, setting):
        (self.root / "settings.md").write_text(f"---\nstarting_equity: 10000\n{setting}\n---\n")

    @rule(pick=PICK, command=st.sampled_from(["checkout {} -- .", "reset --hard {}", "stash -u", "checkout -f {}"]))
    def use_git(self, pick, command):
        with contextlib.suppress(subprocess.CalledProcessError):
            git(self.root, "checkout", "main")
            git(self.root, *command.format(self.commit(pick)).split())

    @rule()
    def delete_what_is_derived(self):
        for file in self.root.glob(".journal-*"):
            with contextlib.suppress(PermissionError):  # Windows keeps what is open
                file.unlink()

    @invariant()
    def answers_as_if_rebuilt(self):
        with Journal(self.root, clock=self.clock, one_call=True) as rebuilt:
            rebuilt._store.index_on_disk = False  # so it has nothing but the pages
            expected = answers(rebuilt)
        assert answers(self.running) == expected


def run():
    """STATEFUL_EXAMPLES makes it longer."""
    limits = {"max_examples": EXAMPLES, "stateful_step_count": 15, "suppress_health_check": list(HealthCheck)}
    run_state_machine_as_test(Keeping, settings=settings(derandomize=True, deadline=None, database=None, **limits))


@pytest.mark.parametrize("way", ["", "portable", "compare"])
def test_a_running_journal_answers_as_a_rebuilt_one(way, monkeypatch):
    monkeypatch.setenv("JOURNAL_WATCH", way)
    run()


@pytest.mark.parametrize("faults", ["delayed", "merged", "whole overflowed silent", "overtaken"])
def test_it_does_so_with_notices_delayed_merged_and_lost(faults, monkeypatch):
    found = spoil(monkeypatch, *faults.split())
    run()
    assert found["by notices"]
