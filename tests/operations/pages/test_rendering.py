"""Pages as HTML, and finding them on a screen."""

import base64
import os
import random
import re

import lxml.html
import pytest
from pdfs import pdf
from support import refused, trade

from journal_skill.store.index.query import sought_by
from journal_skill.store.rendering import marking, obsidian, to_html


def rendered(j, text, **arguments):
    j.call("write_page", path="raw/research/a.md", content=text)
    return j.call("render_page", path="a", **arguments)


def test_a_rendered_page_follows_links_as_obsidian_does(j):
    j.call("write_page", path="journal/theses/my nvda.md", content="x")
    j.call("write_page", path="raw/media/c.svg", content="<svg/>")
    page = rendered(
        j,
        '---\nthesis: "<b>[[my nvda|it]]"\n---\n[[My NVDA#Risks|why]] [md](my%20nvda.md) '
        "![[c.svg]] [[gone]] `[[code]]`\n"
        "\n| a |\n|--:|\n| [[my nvda\\|cell]] |\n\n<!-- kept by the tools -->",
    )
    link = '<a data-path="journal/theses/my nvda.md"'
    assert page["properties"] == {"thesis": f"&lt;b&gt;{link}>it</a>"}
    for piece in (f'{link} data-heading="Risks">why', f"{link}>md", f"{link}>cell", '<img data-path="raw/media/c.svg"'):
        assert piece in page["html"]
    assert page["html"].count('class="dead"') == 1
    assert "<code>[[code]]</code>" in page["html"]
    assert "kept by" not in page["html"]
    assert "style" not in page["html"]


def test_a_long_page_is_rendered_in_parts_that_lose_nothing(j):
    text = "\n\n".join(f"word{n}" for n in range(100))
    page = rendered(j, text, length=100)
    html = page["html"]
    while "next_offset" in page:
        page = j.call("render_page", path="a", length=100, offset=page["next_offset"])
        html += page["html"]
    assert html == "".join(f"<p>word{n}</p>\n" for n in range(100))


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("a %% hidden\n\nstill %%b `%% code %%` \\%% 5%% open", "<p>a b <code>%% code %%</code> %% 5%% open</p>"),
        ("==very **bold**== a == b == c", "<mark>very <strong>bold</strong></mark> a == b == c"),
        ("- [x] done\n- [ ] not", 'checked="checked" disabled="disabled" type="checkbox"> done</label>'),
        ("Grew.[^1]\n\n[^1]: The 10-K.", '<li id="fn1" class="footnote-item"><p>The 10-K.'),
        ("See https://example.com/a_b.", 'noreferrer">https://example.com/a_b</a>.'),
        ("BRK.B, index.md and ftp://x.y", "<p>BRK.B, index.md and ftp://x.y</p>"),
        ("![[c.svg|200]]", 'alt="c.svg" width="200">'),
        ("![the chart|200x90](c.svg)", 'alt="the chart" width="200">'),
        ("![[c.svg|Q3 2025]]", 'alt="Q3 2025">'),
        ("[a](#wrong-if)\n## Wrong if?", 'href="#at-wrong-if">a</a></p>\n<h2 id="at-wrong-if">'),
        ("[[#^risk]]\n\n- Thin. ^risk", 'href="#at-risk">^risk</a></p>\n<ul>\n<li id="at-risk">Thin.</li>'),
        ("> [!tip] Wait", '<blockquote class="callout">\n<p>Wait</p>'),
    ],
)
def test_what_obsidian_adds_to_markdown(j, text, html):
    j.call("write_page", path="raw/media/c.svg", content="<svg/>")
    assert html in rendered(j, text)["html"]


def test_a_footnote_is_with_the_part_that_cites_it(j):
    assert "The 10-K" in rendered(j, "Grew.[^a]\n\n" + "Words.\n\n" * 50 + "[^a]: The 10-K.", length=100)["html"]


FILLING = "The supply of parts grew, and the chain of stores has a risk.\n\n" * 3000
MATCH = "We see supply chain risks in **Freedonia** & beyond."


def sought(html):
    return "".join(re.findall(r'<mark class="found sought">(.*?)</mark>', html))


@pytest.mark.parametrize("query", ['"supply chain risk"', "“supply chain risk”", "supply chain risks"])
@pytest.mark.parametrize("name", ["k.md", "k.txt", "k.html", "k.pdf"])
def test_a_phrase_is_in_the_snippet_and_the_page_opens_there(j, name, query):
    text = FILLING + MATCH + "\n\n" + FILLING
    content = pdf(*[FILLING[:60]] * 30, MATCH, "The end.") if name.endswith("pdf") else text.encode()
    j.call("attach_content", name=name, content=base64.b64encode(content).decode())
    found = j.call("search_marked", query=query)
    [hit], [pieces] = found["results"], found["marked"]
    assert "".join(pieces) == hit["snippet"]
    if not query[0].isalpha():
        assert j.call("search", query=query)["results"] == [hit]
    assert "supply chain risks" in pieces[1::2]
    page = j.call("render_page", path=name, find=query, page=hit.get("page"), offset=hit.get("offset"), length=900)
    assert sought(page["html"]) == "supply chain risks"
    assert page["offset"] > 0


@pytest.mark.parametrize(
    ("query", "text", "marks"),
    [
        ("rally", "It rallied; rallying. Rall.", ["rallied", "rallying"]),
        ("ON", "Only İİİ moon, ON.", ["ON"]),
        ("the gap", "In the end, gaps.", ["gaps"]),
        ("semi*", "A semiconductor.", ["semiconductor"]),
        ('"in freedonia & beyond"', MATCH, ["in ", "Freedonia", " &amp; beyond"]),
        ("止损", "没有止损单", ["止损"]),
        ("amp OR href OR lt", "[a](https://b.c) & <b>", []),
    ],
)
def test_only_the_words_that_were_sought_are_marked(j, query, text, marks):
    assert re.findall(r"<mark[^>]*>(.*?)</mark>", rendered(j, text, find=query)["html"]) == marks


def test_a_link_to_a_heading_far_down_opens_there(j):
    page = rendered(j, f"{FILLING}## Risk factors\n\nMany.", heading="risk-factors")
    assert '<h2 id="at-risk-factors" class="sought">' in page["html"]


def test_a_version_has_its_time(j):
    commit = j.call("write_page", path="journal/notes/a.md", content="x")["commit"]
    [listed] = j.call("page_history", path="a")["commits"]
    assert j.call("render_page", path="a", at=commit)["time"] == listed["time"]


def test_the_newest_pages_come_first_and_all_can_be_reached(j):
    old, new = (trade(j, 1, days_ago=days, reflection="[[topic]]")["path"] for days in (400, 2))
    for name in ("topic", "2020-01-02", "a 2020-13-45", "z"):
        j.call("write_page", path=f"journal/notes/{name}.md", content="[[topic]]")
    os.utime(j.root / "journal/notes/z.md", (10**9, 10**9))
    os.utime(j.root / "journal/notes/a 2020-13-45.md", (4 * 10**9, 4 * 10**9))
    parts = [j.call("newest_pages", linking_to="journal/notes/topic.md", limit=2, offset=n) for n in (0, 2, 4)]
    assert [(part["total"], part.get("next_offset")) for part in parts] == [(5, 2), (5, 4), (5, None)]
    notes = [f"journal/notes/{name}.md" for name in ("a 2020-13-45", "2020-01-02", "z")]
    assert [page["path"] for part in parts for page in part["pages"]] == [notes[0], new, old, *notes[1:]]
    assert [page["path"] for page in j.call("newest_pages", prefix="journal/trades/")["pages"]] == [new, old]
    assert refused(j, "newest_pages", prefix="raw/", linking_to="a")


def test_any_markdown_gives_only_known_markup_and_marking_changes_no_text():
    pieces = r"""== %% [^a] [^a]: ^[ ] [ [[ ]] ![[ ( ) |9 # ^b ** ` <u> " &amp; \ x x.svg www.a.b http://a.b a@b.c"""
    pieces = [*pieces.split(), " ", " ", "\n", "\n\n", "\n- [x] ", "\n> ", "\n# ", "[!a]"]
    known = {"href", "target", "rel", "class", "id", "title", "alt", "width", "type", "checked", "disabled"}
    rng, query = random.Random(1), sought_by('x u "a b"')
    for _ in range(1500):
        text = obsidian.without_comments("".join(rng.choices(pieces, k=rng.randrange(25))))
        html = to_html.html(text, lambda target: target)
        plain, marked = (lxml.html.fromstring(f"<div>{each}</div>") for each in (html, marking.marked(html, query)))
        assert marked.text_content() == plain.text_content(), text
        for element in marked.iter():
            assert element.tag != "u", text
            assert {*element.attrib} <= known | {"data-path", "data-heading"}, text
            assert re.match("#|https?://|mailto:", element.get("href", "#")), text
