"""Opening a page whole, merging, saving and restoring."""

import random

import pytest
from support import refused

from journal_skill.store.pages.editing import as_stored, as_typed

PATH = "journal/notes/a.md"


@pytest.fixture
def j(j):
    j.call("write_page", path=PATH, content="first\n")
    return j


def retype(j, path, old, new):
    page = j.call("open_page", path=path)
    return j.call("save_page", path=path, text=page["text"].replace(old, new), version=page["version"])


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff---\r\ntype: note\r\n---\r\nold\r\nlast",
        "unix\ndos\r\nold\nmac\rform\x0cfeed\u2028\r\n",
        "\n\nold  \n\n\n",
        "A long page.\n" * 20_000 + "old",
    ],
    ids=["windows", "mixed", "blank", "long"],
)
def test_bytes_that_were_not_touched_stay(j, text):
    (j.root / PATH).write_bytes(text.encode())
    assert not {"\r", "\ufeff"} & set(j.call("open_page", path=PATH)["text"])
    retype(j, PATH, "old", "new")
    assert (j.root / PATH).read_bytes() == text.replace("old", "new").encode()


def test_any_line_ends_survive_and_the_text_reads_back_as_typed():
    rng = random.Random(1)
    for _ in range(2000):
        old = "\ufeff" * rng.randrange(2) + "".join(rng.choices(["a", "b", "\n", "\r\n", "\r"], k=rng.randrange(12)))
        typed = "".join(rng.choices(["a", "b", "\n"], k=rng.randrange(12)))
        assert as_stored(as_typed(old), old) == old
        assert as_typed(as_stored(typed, old)) == typed


def test_what_cannot_be_saved_safely_is_refused(j):
    version = j.call("open_page", path=PATH)["version"]
    j.call("write_page", path="raw/research/s.md", content="source")
    assert "line 2" in str(refused(j, "save_page", path=PATH, text="---\na: b: c\n---\n", version=version))
    assert "already exists" in str(refused(j, "save_page", path=PATH, text="mine"))
    (j.root / PATH).write_text("theirs")
    assert "has changed" in str(refused(j, "save_page", path=PATH, text="mine", version=version))
    (j.root / PATH).write_bytes(b"caf\xe9")
    assert "UTF-8" in str(refused(j, "open_page", path=PATH))
    for path in ("raw/research/s.md", "raw/research/new.md"):
        assert "is a source" in str(refused(j, "save_page", path=path, text="x"))
    for path in ("../a.md", ".git/config", "views/a.md", "journal/a.png", "journal/a:b.md", None):
        assert refused(j, "open_page", path=path)


def test_broken_settings_can_be_mended_and_not_made(j):
    (j.root / "settings.md").write_text("---\ntimezone: Mars\n---\n")
    retype(j, "settings.md", "Mars", "UTC")
    page = j.call("open_page", path="settings.md")
    assert refused(j, "save_page", path="settings.md", text="---\ntimezone: Mars\n---\n", version=page["version"])
    assert j.call("journal_rules")["settings"]["timezone"] == "UTC"


def test_a_new_page_starts_from_the_journals_template(j):
    (j.root / "page-templates/thesis.md").write_text("# {{title}}\n\nMy own.\n")
    thesis = {"path": "journal/theses/EUR-USD.md", "text": "# EUR/USD\n\nMy own.\n", "version": None}
    assert j.call("open_page", kind="thesis", name="EUR/USD") == thesis
    assert "# 2026-03-02\n" in j.call("open_page", path="journal/days/2026-03-02")["text"]
    book = j.call("open_page", kind="playbook", name="Gap: fade")
    assert j.call("save_page", path=book["path"], text=book["text"])["playbook"]["strategy"] == "Gap: fade"
    assert j.call("open_page", name="A")["text"] == "first\n"


@pytest.mark.parametrize(
    ("mine", "theirs", "merged"),
    [
        ("A b c d", "a b c D", "A b c D"),
        ("A b c d", "a B c d", "A B c d"),
        ("a x b c d", "a B c d", "a x B c d"),
        ("a c d", "a b C d", "a C d"),
        ("a B c d", "a B c D", "a B c D"),
        ("a X c d", "a Y c d e", "a X|Y c d e"),
        ("a c d", "a Y c d", "a |Y c d"),
        ("a b c d x", "a b c d y", "a b c d x|y"),
        ("a ======= c d", "a <<<<<<< c d", "a =======|<<<<<<< c d"),
    ],
)
def test_changes_to_different_lines_merge_and_others_clash(j, mine, theirs, merged):
    texts = {"base": "a b c d", "mine": mine, "theirs": theirs}
    found = j.call("merge_edits", **{name: text.replace(" ", "\n") + "\n" for name, text in texts.items()})
    shown = [f"{p['mine'].strip()}|{p['theirs']}" if p["clash"] else p["mine"] for p in found["passages"]]
    assert "".join(shown).split() == merged.split()


def test_an_earlier_version_is_restored_after_a_move_or_a_deletion(j):
    first = j.call("page_history", path=PATH)["commits"][0]["commit"]
    retype(j, PATH, "first", "second")
    moved = j.call("move_page", path=PATH, new_path="journal/notes/b.md")["path"]
    restored = j.call("restore_page", path=moved, at=first)
    assert (j.root / moved).read_text() == "first\n"
    j.call("delete_page", path=moved)
    j.call("restore_page", path=moved, at=restored["commit"])
    assert (j.root / moved).read_text() == "first\n"
