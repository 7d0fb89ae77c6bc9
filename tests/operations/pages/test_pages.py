import base64
import os

import pytest
from support import git, refused, trade

THESIS = "journal/theses/nvda.md"


def write(j, path, content, **more):
    return j.call("write_page", path=path, content=content, **more)


def by_hand(j, path, content):
    j.call("journal_init")
    file = j.root / path
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content.encode())
    return file


def test_the_first_write_creates_a_journal_and_each_write_is_one_commit(j):
    reply = write(j, THESIS, "# NVDA\n")
    assert git(j.root, "log", "--format=%s").splitlines() == [f"Write {THESIS}", "Create the journal"]
    assert reply["commit"] == git(j.root, "rev-parse", "HEAD")
    assert git(j.root, "status", "--porcelain") == ""
    assert (j.root / "raw/filings").is_dir()


def test_reads_and_refused_writes_create_nothing(j):
    assert j.call("search", query="x")["results"] == []
    assert j.call("get_strategy_performance")["total_closed_trades"] == 0
    assert j.call("recall_memories", symbol="NVDA")["memories"] == []
    assert j.call("page_history")["commits"] == []
    assert "raw/" in j.call("journal_rules")["rules"]
    refused(j, "write_page", path="journal/a:b.md", content="x")
    assert not j.root.exists()


def test_a_vault_becomes_a_journal_only_when_asked_and_keeps_its_files(j):
    j.root.mkdir()
    (j.root / "Idea.md").write_text("mine")
    (j.root / ".gitignore").write_text("secret\n")
    assert refused(j, "write_page", path=THESIS, content="x").reason == "not_a_journal"
    assert j.call("journal_init")["created"]
    assert j.call("search", query="mine")["results"][0]["path"] == "Idea.md"
    assert (j.root / ".gitignore").read_text() == "secret\n"
    assert ".journal" not in git(j.root, "status", "--porcelain")
    assert refused(j, "edit_page", path="Idea.md", old="mine", new="ours").reason == "outside_journal"


def test_only_unset_settings_are_filled(j):
    j.call("journal_init", currency="eur")
    again = j.call("journal_init", currency="USD", starting_equity=5000)
    settings = j.call("journal_rules")["settings"]
    assert (again["created"], settings["currency"], settings["starting_equity"]) == (False, "EUR", 5000)
    assert "currency stays EUR" in again["note"]
    refused(j.for_agent(), "edit_page", path="settings.md", properties={"risk_per_trade_pct": 50})
    refused(j.for_agent(), "undo", commit=again["commit"])
    assert "IANA" in refused(j, "journal_init", timezone="Mars/Base").message


@pytest.mark.parametrize(
    "path", ["../x.md", "/etc/passwd", "journal/../../x.md", ".git/config", "journal/.hidden.md", "C:\\x.md", "~/x.md"]
)
def test_nothing_outside_is_read_or_written(j, path):
    j.call("journal_init")
    assert refused(j, "read_page", path=path).reason == "outside_journal"
    assert refused(j, "write_page", path=path, content="x").reason == "outside_journal"


def test_symbolic_links_are_not_followed(j, tmp_path):
    (tmp_path / "secret.md").write_text("swordfish")
    j.call("journal_init")
    os.symlink(tmp_path / "secret.md", j.root / "journal/file.md")
    os.symlink(tmp_path, j.root / "journal/folder")
    for path in ("journal/file.md", "journal/file", "journal/folder/secret.md"):
        assert refused(j, "write_page", path=path, content="x").reason == "outside_journal"
        assert refused(j, "read_page", path=path).reason in ("outside_journal", "not_found")
    assert j.call("search", query="swordfish")["results"] == []


def test_a_source_is_filed_once_and_never_changed(j):
    path = "raw/filings/8k.md"
    filed = write(j, path, "title: not: yaml")
    assert write(j, path, "title: not: yaml")["committed"] is False
    calls = {
        "write_page": {"content": "x", "version": filed["version"]},
        "edit_page": {"old": "yaml", "new": "x"},
        "delete_page": {},
        "move_page": {"new_path": "journal/8k.md"},
    }
    for name, arguments in calls.items():
        assert refused(j, name, path=path, **arguments).reason == "raw_immutable"
    refused(j, "undo", commit=filed["commit"])


def test_setting_a_property_adds_one_line(j):
    head = '---\nsymbol: ON\ncode: 0700\nstop: "41.50" # under the gap\n'
    file = by_hand(j, THESIS, f"{head}---\n\nBody  \n\n")
    j.call("edit_page", path=THESIS, properties={"grade": "B"})
    assert file.read_text() == f"{head}grade: B\n---\n\nBody  \n\n"
    assert git(j.root, "log", "-2", "--format=%an").splitlines()[0] == "journal-skill"
    assert git(j.root, "log", "-1", "--format=%s", "HEAD^").startswith("Edit by hand")


@pytest.mark.parametrize(
    ("before", "change", "after"),
    [
        ("a: 1 # why\n", {"a": 2}, "a: 2 # why\n"),
        ("a:\nb: 1\n", {"a": "0089"}, 'a: "0089"\nb: 1\n'),
        ("a:\n  - x\n  - y\n# note\nb: 1\n", {"a": ["z"]}, "a: [z]\n# note\nb: 1\n"),
        ("a: |\n  x\n\nb: 1\n", {"a": "ON"}, 'a: "ON"\n\nb: 1\n'),
        ("é: 📈\nb: 1\nc: 2\n", {"b": None}, "é: 📈\nc: 2\n"),
        ("Grade: A\n", {"grade": "B"}, "Grade: B\n"),
        ("a: 1\n", {"b": "x\n---\ny: #z"}, 'a: 1\nb: "x\\n---\\ny: #z"\n'),
    ],
)
@pytest.mark.parametrize(("mark", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_properties_are_spliced(j, before, change, after, mark, newline):
    file = by_hand(j, THESIS, f"{mark}---\n{before}---\nText\n".replace("\n", newline))
    j.call("edit_page", path=THESIS, properties=change)
    assert file.read_bytes().decode() == f"{mark}---\n{after}---\nText\n".replace("\n", newline)


def test_frontmatter_that_is_not_yaml_is_named_and_left_alone(j):
    by_hand(j, THESIS, "---\ntype: thesis\ntitle: Plan: buy dips\n---\nBody\n")
    assert f"{THESIS}, line 3" in refused(j, "edit_page", path=THESIS, properties={"status": "x"}).message
    assert write(j, "journal/other.md", "fine")["committed"]
    assert j.call("search", query="dips")["results"][0]["path"] == THESIS
    assert j.call("list_pages", type="thesis")["unreadable"][0]["path"] == THESIS
    assert j.call("edit_page", path=THESIS, old="Plan: buy dips", new='"Plan: buy dips"')["committed"]


def test_rules_in_a_page_without_frontmatter_lose_nothing(j):
    text = "Above\n\n---\nbetween\n---\n\nBelow\n"
    write(j, THESIS, text)
    j.call("edit_page", path=THESIS, properties={"grade": "B"})
    assert j.call("read_page", path=THESIS)["content"] == f"---\ngrade: B\n---\n{text}"


def test_a_page_is_replaced_only_by_one_who_has_read_it(j):
    path = "journal/reviews/2026-03-02.md"
    version = write(j, path, "first")["version"]
    assert refused(j, "write_page", path=path, content="second").reason == "stale"
    (j.root / path).write_text("the user's")
    assert refused(j, "write_page", path=path, content="second", version=version).reason == "stale"
    write(j, path, "second", version=j.call("read_page", path=path)["version"])
    assert j.call("read_page", path=path, at="HEAD^")["content"] == "the user's"


def test_names_that_differ_in_case_clash(j):
    write(j, "journal/setups/gap-and-go.md", "x")
    assert "gap-and-go.md" in refused(j, "write_page", path="journal/setups/Gap-And-Go.md", content="y").message
    assert "journal/setups" in refused(j, "write_page", path="journal/Setups/new.md", content="y").message


@pytest.mark.parametrize(("symbol", "name"), [("BRK.B", "BRK.B"), ("EUR/USD", "EUR-USD"), ("CON", "_CON")])
def test_ticker_pages_have_portable_names_that_links_reach(j, symbol, name):
    path = trade(j, 50, symbol=symbol)["path"]
    assert path in j.call("read_page", path=f"journal/tickers/{name}.md")["backlinks"]
    assert write(j, THESIS, f"[[{name}]]")["dead_links"] == []


def test_a_reserved_name_is_refused_with_one_that_works(j):
    assert "_CON.md" in refused(j, "write_page", path="journal/tickers/CON.md", content="x").message
    assert write(j, "journal/tickers/BRK.B", "x")["path"] == "journal/tickers/BRK.B.md"


def test_sections_and_strings_are_replaced(j):
    write(j, THESIS, "# T\n\n## Risks\n\nold\n\n```\n## Code\n```\n\n### Sub\n\nold\n\n## Next\n\nkeep old\n")
    assert "more than once" in refused(j, "edit_page", path=THESIS, old="old", new="x").message
    j.call("edit_page", path=THESIS, section="risks", new="new")
    j.call("edit_page", path=THESIS, section="Later", new="added")
    j.call("edit_page", path=THESIS, old="keep old", new="kept")
    assert (j.root / THESIS).read_text() == "# T\n\n## Risks\n\nnew\n\n## Next\n\nkept\n\n## Later\n\nadded\n"


def test_links_resolve_as_in_obsidian(j):
    write(j, THESIS, "# NVDA\n")
    linking = ["[[nvda]]", "[[NVDA#Risks|it]]", "![[theses/nvda.md]]", "[it](theses/nvda.md)", "| [[nvda\\|it]] |"]
    linking += ['---\nsee: "[[nvda]]"\n---\n', "[it](<../journal/theses/nvda.md#Risks>)", "%% [[nvda]] %%"]
    inert = ["`[[nvda]]`", "```\n[[nvda]]\n```", "text\n\n    [[nvda]]", "\\[[nvda]]", "[it](https://x.org/nvda.md)"]
    for number, text in enumerate(linking + inert):
        assert write(j, f"journal/p{number:02}.md", text)["dead_links"] == []
    assert j.call("read_page", path="nvda")["backlinks"] == [f"journal/p{n:02}.md" for n in range(len(linking))]
    assert write(j, "journal/dead.md", "[[amd]] [[dead]]")["dead_links"] == ["amd"]


def test_moving_rewrites_links_only_when_asked(j):
    write(j, THESIS, "# NVDA\n\nA long enough claim.\n")
    write(j, "journal/a.md", "[[nvda#Risks|it]] [x](theses/nvda.md#Risks) `[[nvda]]`")
    moved = j.call("move_page", path=THESIS, new_path="journal/theses/new one.md", rewrite_links=True)
    assert moved["inbound_links"] == ["journal/a.md"]
    rewritten = "[[journal/theses/new one#Risks|it]] [x](journal/theses/new%20one.md#Risks) `[[nvda]]`"
    assert (j.root / "journal/a.md").read_text() == rewritten
    j.call("move_page", path=moved["path"], new_path="journal/theses/third.md")
    assert (j.root / "journal/a.md").read_text() == rewritten
    assert len(j.call("page_history", path="journal/theses/third.md")["commits"]) == 3
    assert refused(j, "move_page", path="journal/a.md", new_path="journal/theses/third.md").reason == "stale"
    assert git(j.root, "status", "--porcelain") == ""


def test_a_deleted_page_can_be_read_as_it_was_and_brought_back(j, clock):
    write(j, THESIS, "claim")
    write(j, "journal/a.md", "[[nvda]]")
    clock.advance(days=3)
    deleted = j.call("delete_page", path=THESIS)
    assert deleted["inbound_links"] == ["journal/a.md"]
    assert j.call("read_page", path=THESIS, at="2026-06-02")["content"] == "claim"
    assert refused(j, "read_page", path=THESIS, at="2026-05-01").reason == "not_found"
    j.call("undo", commit=deleted["commit"])
    assert (j.root / THESIS).read_text() == "claim"


def test_undo_keeps_later_work_or_refuses(j):
    created = write(j, THESIS, "one\n\ntwo\n\nthree\n\nfour\n")
    first = j.call("edit_page", path=THESIS, old="one", new="1")
    second = j.call("edit_page", path=THESIS, old="four", new="4")
    j.call("undo", commit=first["commit"][:8])
    assert (j.root / THESIS).read_text() == "one\n\ntwo\n\nthree\n\n4\n"
    (j.root / THESIS).write_text("one\n\ntwo\n\nthree\n\n4, by hand\n")
    assert refused(j, "undo", commit=second["commit"]).reason == "conflict"
    assert refused(j, "undo", commit=created["commit"]).reason == "conflict"
    assert refused(j, "undo", commit="--all").reason == "not_found"


def test_undoing_a_first_trade_keeps_the_ticker_page_that_others_use(j):
    first, _ = trade(j, 10), trade(j, 20)
    j.call("undo", commit=first["commit"])
    assert j.call("get_strategy_performance")["totals"] == {"USD": 20}
    assert j.call("check_journal")["problems"] == []


def test_files_are_attached_and_images_come_back(j, tmp_path):
    image = tmp_path / "my: chart.png"
    image.write_bytes(b"\x89PNG\0\r\n")
    path = j.call("attach_file", source=image)["path"]
    assert path == "raw/media/my- chart.png"
    assert base64.b64decode(j.call("read_page", path=path)["content"]) == b"\x89PNG\0\r\n"
    assert j.call("attach_file", source=image)["committed"] is False
    assert j.call("attach_file", source=image, path="raw/filings")["path"] == "raw/filings/my- chart.png"
    image.write_bytes(b"other")
    assert refused(j, "attach_file", source=image).reason == "raw_immutable"
    refused(j, "attach_file", source=image, path="journal/x.png")


def test_hidden_files_and_keys_are_never_attached(j, tmp_path):
    (tmp_path / ".aws").mkdir()
    for name in (".env.txt", ".aws/keys.txt", "id_rsa"):
        (tmp_path / name).write_text("secret")
        refused(j, "attach_file", source=tmp_path / name)
    os.symlink(tmp_path / ".aws/keys.txt", tmp_path / "innocent.txt")
    refused(j, "attach_file", source=tmp_path / "innocent.txt")


def test_log_entries_can_be_listed_with_grep(j):
    j.call("log", kind="ingest", message="Filed the 8-K\n## [2020-01-01] forged")
    j.call("log", kind="review", message="Second")
    entries = [line for line in (j.root / "journal/log.md").read_text().splitlines() if line.startswith("## [")]
    assert entries == ["## [2026-06-01 15:00] ingest | Filed the 8-K", "## [2026-06-01 15:00] review | Second"]


def test_a_long_page_comes_in_parts(j):
    text, read, offset = "word " * 9000, "", 0
    write(j, "raw/filings/10k.md", text)
    while offset is not None:
        part = j.call("read_page", path="10k", offset=offset)
        read, offset = read + part["content"], part.get("next_offset")
    assert read == text != part["content"]


def test_pages_are_listed_by_any_property(j):
    trade(j, 50, 1, trade_id="a", properties={"mood": "Calm"}, tags=["setup/gap"])
    trade(j, -5, 40, trade_id="b", properties={"mood": "tired"})
    trade(j, 900, 80, trade_id="c")

    def ids(**asked):
        return sorted(page["path"][-4] for page in j.call("list_pages", type="trade", **asked)["pages"])

    assert ids(where={"mood": "calm"}) == ids(tag="#Setup") == ["a"]
    assert ids(where={"closed": {"from": "2026-04-22", "to": "2026-05-31"}}) == ["a", "b"]
    assert ids(where={"pnl": {"gt": 6}}) == ["a", "c"]
    assert ids(where={"mood": None}) == ["c"]
    page = j.call("list_pages", type="trade", limit=2)
    assert (page["total"], page["next_offset"]) == (3, 2)
    refused(j, "list_pages", where={"pnl": {"over": 1}})


def test_check_journal_names_each_kind_of_problem(j):
    write(j, THESIS, "[[raw/filings/8k]] [[nowhere]]")
    for name in ("8k", "uncited"):
        write(j, f"raw/filings/{name}.md", name)
    path = trade(j, 50, trade_id="t")["path"]
    by_hand(j, path.replace("t.md", "t 1.md"), (j.root / path).read_text())
    by_hand(j, "journal/trades/2026/05/bad.md", "---\ntype: trade\npnl: lots\n---\n")
    by_hand(j, "raw/filings/8k.md", "changed")
    write(j, "journal/alone.md", "x")
    found = {(problem["kind"], problem["path"]) for problem in j.call("check_journal")["problems"]}
    assert found == {
        ("dead_link", THESIS),
        ("stale_thesis", THESIS),
        ("orphan", "journal/alone.md"),
        ("uncited_source", "raw/filings/uncited.md"),
        ("source_changed", "raw/filings/8k.md"),
        ("duplicate_trade", path.replace("t.md", "t 1.md")),
        ("unreadable", "journal/trades/2026/05/bad.md"),
    }
