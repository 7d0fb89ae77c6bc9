import shutil
import subprocess
from contextlib import ExitStack

import pytest
from support import NOW, files, git, trade

from journal_skill import Journal, JournalError
from journal_skill.interfaces.cli import main
from journal_skill.store.pages import account_page
from journal_skill.store.pages.page import parse

THESIS = "journal/theses/nvda.md"
TEXT = "---\nstatus: live\ngrade: B\n---\n# NVDA\n\nOne.\n\nTwo.\n\nThree.\n"


@pytest.fixture
def remote(tmp_path):
    git(tmp_path, "init", "--quiet", "--bare", "--initial-branch=master", "remote.git")
    return tmp_path / "remote.git"


@pytest.fixture
def machine(tmp_path, clock):
    with ExitStack() as stack:
        yield lambda name: stack.enter_context(Journal(tmp_path / name, clock=clock))


@pytest.fixture
def pair(machine, remote):
    a, b = machine("a"), machine("b")
    a.call("write_page", path=THESIS, content=TEXT)
    a.call("store_trade_memory", symbol="NVDA", direction="long", entry_price=100, lot_size=10, trade_id="T1")
    a.share(str(remote))
    b.share(str(remote))
    a.share()
    return a, b


def meet(a, b):
    """`a` shares first. Returns the conflicts that `b` is told of, once both hold the same files."""
    a.share()
    conflicts = b.share()["conflicts"]
    assert a.share()["conflicts"] == []
    ours, theirs = ({p.relative_to(j.root): c.replace(b"\r", b"") for p, c in files(j.root).items()} for j in (a, b))
    assert ours == theirs
    assert not any(b"<<<<<<<" in content for content in ours.values())
    assert git(a.root, "status", "--porcelain") == git(b.root, "status", "--porcelain") == ""
    git(b.root, "fsck", "--strict")
    return conflicts


def read(j, path):
    return (j.root / path).read_text(encoding="utf-8")


def refusal(j, *address):
    before = files(j.root)
    with pytest.raises(JournalError) as caught:
        j.share(*address)
    assert files(j.root) == before
    return caught.value


def test_two_journals_made_apart_just_merge(machine, remote, clock):
    a, b = machine("a"), machine("b")
    a.call("journal_init", starting_equity=5000)
    for n, j in enumerate((a, b, a, b)):
        clock.advance(minutes=1)
        trade(j, 10 + n)
        j.call("store_trade_memory", symbol="AMD", direction="long", entry_price=50 + n)
        j.call("log", kind="note", message=f"entry {n}")
    a.call("edit_page", path="NVDA", section="Notes", new="From a.")
    b.call("edit_page", path="NVDA", section="Notes", new="From b.")
    a.call("edit_page", path="journal/index.md", section="Watchlist", new="- MU")
    b.call("edit_page", path="journal/index.md", section="Watchlist", new="- TSM")
    a.share(str(remote))
    assert b.share(str(remote))["conflicts"] == meet(a, b) == []
    assert b.call("get_strategy_performance")["totals"] == {"USD": 46}
    assert [line[-1] for line in read(b, "journal/log.md").splitlines() if line.startswith("## [")] == list("0123")
    index = read(b, "journal/index.md")
    assert index.count("AMD long") == 4 and "- MU\n" in index and "- TSM\n" in index
    assert read(b, "journal/tickers/NVDA.md").endswith("# NVDA\n\n## Notes\n\nFrom a.\n\nFrom b.\n")
    assert b.call("journal_rules")["settings"]["starting_equity"] == 5000


@pytest.mark.parametrize("autocrlf", ["false", "true"])
def test_different_lines_and_neighbouring_properties_merge(pair, autocrlf):
    a, b = pair
    git(b.root, "config", "core.autocrlf", autocrlf)
    a.call("edit_page", path=THESIS, old="One.", new="First.", properties={"status": "closed", "size": 1.5})
    (b.root / THESIS).write_text(TEXT.replace("Three.", "Third.").replace("B", "A # sure"))
    assert meet(a, b) == []
    assert (
        read(a, THESIS) == "---\nstatus: closed\ngrade: A # sure\nsize: 1.5\n---\n# NVDA\n\nFirst.\n\nTwo.\n\nThird.\n"
    )
    assert (b"\r\n" in (b.root / THESIS).read_bytes()) == (autocrlf == "true")


def test_the_same_lines_keep_both_versions(pair):
    a, b = pair
    a.call("edit_page", path=THESIS, old="One.", new="Bullish.\n=======")
    (b.root / THESIS).write_text(ours := TEXT.replace("One.", "Bearish.\n```").replace("Three.", "Third."))
    (conflict,) = meet(a, b)
    assert conflict["path"] == THESIS
    assert read(a, THESIS) == TEXT.replace("One.", "Bullish.\n=======").replace("Three.", "Third.")
    assert f"````\n{ours}````\n" in read(a, conflict["other_version"])
    assert [p["path"] for p in a.call("check_journal", kind="conflict")["problems"]] == [conflict["other_version"]]
    a.call("delete_page", path=conflict["other_version"])
    assert meet(a, b) == b.call("check_journal", kind="conflict")["problems"] == []


def test_two_corrections_of_a_trade_are_never_blended(pair):
    a, b = pair
    a.call("remember_trade", trade_id="T1", lot_size=20)
    b.call("remember_trade", trade_id="T1", exit_price=110)
    (conflict,) = meet(a, b)
    closed = a.call("get_trade_reflection", trade_id="T1")["trade"]
    assert (closed["quantity"], closed["pnl"]) == (10, 100)
    assert "quantity: 20" in read(a, conflict["other_version"])
    assert a.call("list_pages", type="trade")["total"] == 1
    assert "None." in read(a, "journal/index.md")


def test_notes_on_a_trade_merge_with_its_close(pair):
    a, b = pair
    a.call("remember_trade", trade_id="T1", reflection="Held too long.", properties={"mood": "calm"})
    b.call("remember_trade", trade_id="T1", exit_price=110, reflection="Took the target.")
    assert meet(a, b) == []
    merged = a.call("get_trade_reflection", trade_id="T1")["trade"]
    assert (merged["pnl"], merged["mood"], merged["reflection"]) == (100, "calm", "Held too long.\n\nTook the target.")


def test_transfers_from_both_sides_merge(pair):
    a, b = pair
    a.call("journal_init", starting_equity=1000)
    for first, second in ((100, 200), (300, -50)):
        a.call("record_transfer", amount=first)
        b.call("record_transfer", amount=second, note="with a note")
        assert meet(a, b) == []
    path = account_page.path_of("main")
    transfers = account_page.read(parse(read(a, path)), path, NOW.tzinfo).transfers
    assert sorted(transfer.amount for transfer in transfers) == [-50, 100, 200, 300]


def test_the_rates_of_both_sides_merge(pair):
    a, b = pair
    path, head = account_page.path_of("main"), "\n## Rates\n\n| Date | Currency | Rate | To |\n|-|-|-|-|\n"
    a.call("record_transfer", amount=100)
    meet(a, b)
    for days in ((2, 3), (5, 4)):
        for j, day in zip(pair, days, strict=True):
            text = read(j, path) + head * ("Rates" not in read(j, path))
            (j.root / path).write_text(f"{text}| 2026-03-0{day} | EUR | 1.1{day} | USD |\n", encoding="utf-8")
        a.call("record_transfer", amount=days[0], kind="dividend", symbol="KO")
        assert meet(a, b) == []
    account = account_page.read(parse(read(a, path)), path, NOW.tzinfo)
    assert [str(rate.rate) for rate in account.rates] == ["1.12", "1.13", "1.14", "1.15"]
    assert [transfer.kind for transfer in account.transfers] == ["transfer", "dividend", "dividend"]


def test_statements_that_overlap_give_each_trade_once(pair, tmp_path):
    fills = ["buy,10,2026-03-02", "sell,11,2026-03-03", "buy,20,2026-03-04", "sell,22,2026-03-05"]
    for j, rows in zip(pair, (fills[:3], fills), strict=True):
        file = tmp_path / f"{j.root.name}.csv"
        file.write_text("symbol,quantity,side,price,time\n" + "".join(f"MU,100,{row}\n" for row in rows))
        j.call("import_trades", path=file)
    meet(*pair)
    assert pair[0].call("get_strategy_performance")["totals"] == {"USD": 300}
    assert pair[0].call("list_pages", type="trade", where={"symbol": "MU"})["total"] == 2
    assert pair[0].call("import_trades", path=file)["imported"] == 0


@pytest.mark.parametrize("mover", [0, 1])
def test_an_edit_follows_a_move_and_outlives_a_deletion(pair, mover):
    moving, editing = pair[mover], pair[1 - mover]
    moving.call("move_page", path=THESIS, new_path="journal/theses/ai.md")
    editing.call("edit_page", path=THESIS, old="Two.", new="Second.")
    assert meet(*pair) == []
    assert "Second." in read(moving, "journal/theses/ai.md") and not (editing.root / THESIS).exists()
    moving.call("delete_page", path="journal/theses/ai.md")
    editing.call("edit_page", path="ai", old="One.", new="First.")
    assert [conflict["path"] for conflict in meet(*pair)] == ["journal/theses/ai.md"]
    assert "First." in read(moving, "journal/theses/ai.md")


def test_two_files_under_one_name_are_both_kept(pair):
    a, b = pair
    for j, name in ((a, "Gap"), (b, "gap")):
        j.call("write_page", path="raw/research/note.md", content=f"From {name}.\n")
        j.call("write_page", path=f"journal/{name}.md", content=f"From {name}.\n")
    page, source = meet(a, b)
    assert read(a, "raw/research/note.md") == read(a, "journal/Gap.md") == "From Gap.\n"
    assert read(a, source["other_version"]) == "From gap.\n" and "From gap." in read(a, page["other_version"])
    assert b.call("check_journal", kind="source_changed")["problems"] == []
    (b.root / source["other_version"]).write_text("Forged.")
    assert len(b.call("check_journal", kind="source_changed")["problems"]) == 1


def test_only_the_journal_is_committed_and_only_share_pushes(pair, remote):
    a, b = pair
    tip = git(remote, "rev-parse", "main")
    (a.root / "diary.md").write_text("Private.")
    git(a.root, "add", "diary.md")
    (a.root / "journal/.gitignore").write_text("private.md\n")
    (a.root / "journal/private.md").write_text("Private.")
    (a.root / "journal/link.md").symlink_to(a.root / "diary.md")
    trade(a, 5)
    assert a.share(push=False)["commits_sent"] == 0 and git(remote, "rev-parse", "main") == tip
    b.call("log", kind="note", message="From b")
    b.share()
    assert a.share()["commits_sent"] == 3
    assert not {"diary.md", "journal/private.md", "journal/link.md"} & {
        *git(remote, "ls-tree", "-r", "--name-only", "main").split()
    }
    assert git(a.root, "diff", "--cached", "--name-only") == "diary.md"


def test_an_uncommitted_file_of_the_users_is_not_overwritten(pair):
    a, b = pair
    for j in pair:
        (j.root / "diary.md").write_text(j.root.name)
    git(a.root, "add", "diary.md")
    git(a.root, "commit", "-m", "Diary")
    a.share()
    assert "diary.md" in refusal(b).message


def test_a_remote_that_is_away_or_mistyped(machine, remote):
    a = machine("a")
    assert "journal share ADDRESS" in refusal(a).message and not a.root.exists()
    trade(a, 5)
    assert refusal(a, f"{remote}-typo").reason == "unreachable"
    assert refusal(a, "--upload-pack=x").reason == "invalid"
    a.share(str(remote))
    trade(a, 6)
    shutil.move(remote, away := remote.with_name("away"))
    assert refusal(a).reason == "unreachable"
    assert "set-url" in refusal(a, str(away)).message
    shutil.move(away, remote)
    assert a.share()["commits_sent"] == 1


def test_a_push_that_loses_a_race_is_merged_and_repeated(pair, monkeypatch):
    a, b = pair
    trade(a, 5), trade(b, 6)
    run = type(a._store.git).run

    def overtaken(git, *arguments, **more):
        if arguments[0] == "push":
            monkeypatch.undo()
            b.share()
        return run(git, *arguments, **more)

    monkeypatch.setattr(type(a._store.git), "run", overtaken)
    assert a.share()["files_received"] == 1
    assert meet(a, b) == [] and b.call("get_strategy_performance")["totals"] == {"USD": 11}


def test_what_must_not_come_in(pair, tmp_path):
    a, b = pair
    (a.root / "journal/out.md").symlink_to(tmp_path / "elsewhere")
    git(a.root, "add", "--all")
    git(a.root, "commit", "-m", "Link")
    a.share()
    assert refusal(b).reason == "outside_journal"
    (a.root / "settings.md").write_text("---\nformat: 2\n---\n")
    git(a.root, "commit", "-am", "Upgrade")
    git(a.root, "push", "origin", "main")
    assert refusal(b).reason == "newer_format"


def test_journals_that_read_money_differently_are_not_merged(machine, remote):
    a, b, c = machine("a"), machine("b"), machine("c")
    a.call("journal_init", currency="EUR")
    a.share(str(remote))
    trade(b, 5)
    assert "currency is USD and the remote's is EUR" in refusal(b, str(remote)).message
    c.share(str(remote))
    assert c.call("journal_rules")["settings"]["currency"] == "EUR"


def test_a_clone_on_another_trunk_joins_from_the_shell(pair, remote, tmp_path, capsys):
    subprocess.run(["git", "clone", "-q", remote, tmp_path / "c"], check=True, capture_output=True)
    assert main(["--root", str(tmp_path / "c"), "log", "note", "From c"]) == 0
    assert main(["--root", str(tmp_path / "c"), "share"]) == 0
    assert "branch: main" in capsys.readouterr().out
    pair[0].share()
    assert "From c" in read(pair[0], "journal/log.md")


def fills(days):
    rows = "".join(f"AAPL,{side},10,{price + n},2026-03-0{n} {hour}:00:07,1\n" * 2 for n in days
                   for side, price, hour in (("buy", 100, 10), ("sell", 101, 11)))  # fmt: skip
    return f"symbol,side,quantity,price,time,multiplier\n{rows}"


def whole_trades(days):
    rows = "".join(f"2026-03-0{n},AAPL,long,20,{100 + n},{101 + n},20\n" for n in days)
    return f"date,symbol,direction,quantity,entry_price,exit_price,pnl\n{rows}"


@pytest.mark.parametrize("sheet", [fills, whole_trades])
def test_overlapping_files_imported_on_two_machines_count_once(machine, remote, sheet):
    def load(j, name, days):
        return j.call("import_content", name=name, content=sheet(days))

    def total():
        return a.call("get_strategy_performance")["totals"]["USD"]

    a, b = machine("a"), machine("b")
    load(a, "a.csv", [2, 3, 4]), load(b, "b.csv", [3, 4, 5])
    for j in (a, b, a):
        j.share(str(remote))
    assert total() == 80
    third = load(a, "c.csv", [3, 4, 5, 6])
    assert (third["imported"], third["net"], total()) == (1, {"USD": 80}, 100)
    assert not load(a, "a.csv", [2, 3, 4])["committed"]
    load(a, "d.csv", [6, 7])
    a.call("undo", commit=third["commit"])
    assert total() == 120
