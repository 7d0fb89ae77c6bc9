"""What Dropbox, iCloud, OneDrive and Syncthing leave behind counts once, and is named."""

import shutil

import pytest
from support import git, refused, trade

from journal_skill import Journal
from journal_skill.operations.context import MOST_NAMED

SURE = [
    " (Ann's conflicted copy 2026-05-30)",
    " (Ann's MacBook (2)'s conflicted copy 2026-05-30) (1)",
    " (conflicted copy 2026-05-30 101500)",
    " (Case Conflict)",
    " (In Konflikt stehende Kopie von Büro 2026-05-30)",
    " (Copie en conflit de Anne 2026-05-30)",
    " (Copia conflictiva de Ana 2026-05-30)",
    " (PC の競合コピー 2026-05-30)",
    ".sync-conflict-20260530-101500-ABCDEF7",
    "-DESKTOP-4F7K2QX",
]
LIKELY = [" 2", " (1)", "-OFFICE-PC", "-Ann’s MacBook Pro", " (wording unknown 2026-05-30)"]
TRADE = "---\ntype: trade\naccount: Main\n"
TRADE += "symbol: AMD\ndirection: long\nopened: 2026-05-04\nentry_price: 100\npnl: 50\n---\n"
PAGES = {
    "journal/trades/2026/amd.md": TRADE,
    "journal/accounts/Main.md": "---\ntype: account\nstarting_equity: 1000\n---\n",
    "journal/plans/Plan.md": "---\ntype: plan\nwhen: []\naction: reduce_size\n---\n",
    "journal/adjustments/half.md": "---\ntype: adjustment\nstatus: applied\nkind: size\nsize_factor: 0.5\n---\n",
    "journal/theses/amd.md": "---\ntype: thesis\nsymbol: AMD\nstatus: active\n---\n# AMD\n\nCheap.\n",
    "journal/rates.md": "| Date | Currency | Rate |\n|---|---|---|\n| 2026-05-01 | XYZ | 2 |\n",
}
SHEET = "symbol,direction,closed,pnl,currency\nSAP,long,2026-05-05,10,XYZ\n"


@pytest.fixture
def j(j, root):
    j.call("journal_init", currency="USD", timezone="Asia/Tokyo")
    for path, text in PAGES.items():
        (root / path).parent.mkdir(exist_ok=True)
        (root / path).write_text(text)
    trade(j, 100, trade_id="T1", account="Main")
    j.call("store_trade_memory", symbol="TSLA", direction="long", entry_price=200, lot_size=1, account="Main")
    j.call("import_content", name="sheet.csv", content=SHEET, account="Main")
    return j


def counted(root):
    found = [*root.glob("journal/trades/**/*.md"), *root.glob("journal/imports/*"), root / "settings.md"]
    return {*found, *(root / path for path in PAGES)}


def marked(file, mark):
    return file.with_name(f"{file.stem}{mark}{file.suffix}")


def evict(file):
    file.rename(file.with_name(f".{file.name}.icloud"))


def figures(j):
    state, check = j.call("get_agent_state"), j.call("check_trade", symbol="AMD", direction="long")
    return {
        "net": j.call("get_strategy_performance")["net"],
        "equity": state["current_equity"],
        "trades": j.call("list_trades")["total"],
        "plans": j.call("check_active_plans")["active_count"],
        "adjustments": len(j.call("review_adjustments")["adjustments"]),
        "size": check["size_multiplier"],
        "thesis": check["thesis"]["title"],
        "zone": j.call("journal_rules")["settings"]["timezone"],
    }


def named(j, operation="get_strategy_performance", **arguments):
    return {j.root / page["path"] for page in j.call(operation, **arguments).get("unreadable", [])}


@pytest.mark.parametrize("mark", SURE + LIKELY)
def test_a_copy_of_any_page_counts_once_and_is_named(j, root, clock, mark):
    before = figures(j)
    assert (before["net"], before["equity"]) == (170, 1170)
    copies = {shutil.copy(file, marked(file, mark)) for file in counted(root)}
    with Journal(root, clock=clock) as fresh:
        assert figures(j) == figures(fresh) == before
    assert named(j) == named(j, "check_trade", symbol="AMD") == copies
    problems = j.call("check_journal")["problems"]
    assert {root / found["path"] for found in problems if found["kind"] in ("conflict", "duplicate_trade")} == copies
    assert j.call("import_content", name="again.csv", content=SHEET + "\n", account="Main")["imported"] == 0
    j.call("log", kind="note", message="Now")
    assert (root / "journal/index.md").read_text().count("TSLA long") == 1


@pytest.mark.parametrize("marks", [SURE[:1], [SURE[0], SURE[-2]], [" 2", " 3"]])
def test_a_copy_whose_original_is_gone_counts_once(j, root, marks):
    if " 2" in marks:  # by its file's name alone, it would be another account
        j.call("edit_page", path="journal/accounts/Main.md", properties={"account": "Main"})
    before, files = figures(j), counted(root)
    for file in files:
        for mark in marks:
            shutil.copy(file, marked(file, mark))
    assert figures(j) == before
    for file in files:
        file.unlink()
    assert figures(j) == before
    assert len(named(j)) == len(files) * (len(marks) - 1)
    assert j.call("import_content", name="again.csv", content=SHEET + "\n", account="Main")["imported"] == 0
    for file in files:
        shutil.copy(marked(file, marks[0]), file)
    assert figures(j) == before and len(named(j)) == min(MOST_NAMED, len(files) * len(marks))


@pytest.mark.parametrize("mark", [SURE[0], *LIKELY])
def test_a_copy_that_was_edited_on_the_other_machine_is_still_a_copy(j, root, mark):
    before = figures(j)
    edits = {"pnl: 50": "pnl: 80", ": 1000": ": 5000", "Cheap": "Dear", "0.5": "0.25", "| 2 |": "| 3 |"}
    for path, text in PAGES.items():
        for old, new in edits.items():
            text = text.replace(old, new)
        marked(root / path, mark).write_text(text + "\nMore.\n")
    assert figures(j) == before and len(named(j)) == len(PAGES)


def test_the_users_own_pages_that_only_look_like_copies_count(j, root):
    own = {
        "journal/trades/2026/amd 2.md": TRADE.replace("05-04", "05-06"),
        "journal/trades/2026/amd (1).md": TRADE.replace("type:", "id: own\ntype:")
        .replace("100", "101")
        .replace("50", "5"),
        "journal/trades/2026/amd-runner.md": TRADE.replace("50", "20"),
        "journal/accounts/Main 2.md": "---\ntype: account\naccount: Second\nstarting_equity: 1000\n---\n",
        "journal/plans/Plan 2.md": "---\ntype: plan\nwhen: [symbol = NVDA]\naction: reduce_size\n---\n",
        "journal/theses/amd (Taiwan conflict).md": "---\ntype: thesis\nsymbol: TSM\n---\n# Taiwan\n",
        "journal/rates-outlook.md": "Cuts are coming.\n",
    }
    for path, text in own.items():
        (root / path).write_text(text)
    found = figures(j)
    assert (found["net"], found["equity"], found["plans"], named(j)) == (245, 2245, 2, set())


def test_a_copied_folder_and_a_second_page_of_an_account_count_once(j, root):
    before = figures(j)
    shutil.copytree(root / "journal/plans", root / "journal/plans 2")
    (root / "journal/accounts/Backup.md").write_text("---\ntype: account\naccount: main\nstarting_equity: 7\n---\n")
    assert figures(j) == before
    assert named(j) == {root / "journal/plans 2/Plan.md", root / "journal/accounts/Backup.md"}


@pytest.mark.parametrize("leave", [evict, lambda file: file.write_bytes(b"")])
def test_a_placeholder_is_named_until_its_page_is_back(j, root, clock, leave):
    before = figures(j)
    for file in counted(root) - {root / "settings.md"}:
        content = file.read_bytes()
        leave(file)
        with Journal(root, clock=clock) as fresh:
            assert named(j) == named(fresh, "check_trade", symbol="AMD") == {file}
        assert [root / found["path"] for found in j.call("check_journal", kind="unreadable")["problems"]] == [file]
        file.with_name(f".{file.name}.icloud").unlink(missing_ok=True)
        file.write_bytes(content)
    assert figures(j) == before and not named(j)


@pytest.mark.parametrize("leave", [evict, lambda file: file.write_bytes(b"")])
def test_nothing_is_worked_out_from_a_placeholder_or_written_over_one(j, root, leave):
    leave(root / "journal/accounts/Main.md")
    assert "Main.md" in refused(j, "record_transfer", amount=5, account="Main").message
    leave(next(root.glob("journal/imports/*")))
    assert ".jsonl" in refused(j, "import_content", name="again.csv", content=SHEET + "\n").message
    leave(root / "settings.md")
    assert "settings.md" in refused(j, "get_strategy_performance").message


def test_a_page_in_the_cloud_is_not_replaced_shared_as_deleted_or_called_tampered_with(j, root, tmp_path):
    git(tmp_path, "init", "--bare", "remote.git")
    j.share(str(tmp_path / "remote.git"))
    for path in ("journal/log.md", "journal/index.md", "raw/statements/sheet.csv", "journal/trades/2026/amd.md"):
        evict(root / path)
    (root / "journal/plans/Plan.md").write_bytes(b"")
    assert "iCloud" in refused(j, "log", kind="note", message="Now").message
    assert "iCloud" in refused(j, "import_content", name="again.csv", content=SHEET + "\n", account="Main").message
    assert j.share()["commits_sent"] == 0
    assert j.call("check_journal", kind="source_changed")["problems"] == []
    evict(root / "journal/tickers/NVDA.md")
    assert trade(j, 7)["committed"] and not (root / "journal/tickers/NVDA.md").exists()


def test_a_link_to_a_synced_folder_is_not_followed_and_is_named(j, root, tmp_path, clock):
    before = figures(j)
    (tmp_path / "Dropbox").mkdir()
    (tmp_path / "Dropbox/more.md").write_text(TRADE)
    (link := root / "journal/trades/phone").symlink_to(tmp_path / "Dropbox")
    with Journal(root, clock=clock) as fresh:
        assert named(j) == named(fresh) == {link} and figures(j) == before
    link.unlink()
    assert not named(j)
