import re
import runpy
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[1]
README = PROJECT / "README.md"
DOCS = sorted((PROJECT / "docs").rglob("*.md"))


def name(page):
    return page.relative_to(PROJECT).as_posix()


def examples(page):
    return "\n".join(re.findall(r"(?ms)^```python\n(.*?)^```", page.read_text(encoding="utf-8")))


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text(encoding="utf-8"))


def links(page):
    return re.findall(r"\]\((?!https?:)([^)]+)\)", re.sub(r"`[^`\n]*`", "", prose(page)))


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"(?m)^#+ (.+)", prose(page))
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def resolves(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", [page for page in [README, *DOCS] if examples(page)], ids=name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    exec(compile(examples(page), page.name, "exec"), {"__name__": "__main__"})


def test_the_generated_files_are_current():
    for path, text in runpy.run_path(str(PROJECT / ".ci/generate.py"))["generated"]().items():
        assert (PROJECT / path).read_text(encoding="utf-8") == text, "run `python .ci/generate.py`"


@pytest.mark.parametrize("page", [README, PROJECT / "CHANGELOG.md", *DOCS], ids=name)
def test_links_lead_to_a_file_and_a_heading(page):
    assert [link for link in links(page) if not resolves(page, link)] == []


def test_the_readme_lists_every_page():
    assert {name(page) for page in DOCS} - set(links(README)) == set()
