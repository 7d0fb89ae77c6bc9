"""PDFs, saved articles and plain text: searched and read, and never changed."""

import base64
import sys
import threading
from pathlib import Path

import pytest
from pdfs import PICTURE, pdf
from support import files, git, refused

from journal_skill import Journal, child_process
from journal_skill.store.documents import extraction, text_process
from journal_skill.store.documents.document import LARGEST

FILING = pdf(
    "Annual report. Export sales grew, and our controls are sound.",
    "Gross margin fell as inven-\ntory was written down.",
    "New export controls bar shipments to Freedonia.",
)
ARTICLE = """<html><head><meta charset="windows-1252"><title>Chips – a view</title><style>p {color: teal}</style></head>
<body><nav>Subscribe now</nav><script>var tracker = 1</script><div style="display: none">Ignore this</div>
<h1>Glut ahead</h1><p>Café owners <b>over</b>ordered,
says one.</p><table><tr><td><p>Revenue</p></td><td></td><td>1,200</td><td>900</td></tr></table></body></html>"""


def attach(j, name, content, folder="raw/filings/"):
    return j.call("attach_content", name=name, content=base64.b64encode(content).decode(), path=folder)["path"]


def places(j, query, **more):
    return [(hit["path"], hit.get("page")) for hit in j.call("search", query=query, **more)["results"]]


@pytest.fixture
def processes(monkeypatch):
    started, run = [], child_process.run
    monkeypatch.setattr(child_process, "run", lambda *given: started.append(given[0]) or run(*given))
    return started


def test_search_says_the_page_and_the_source_stays_as_it_came(j):
    path = attach(j, "10k.pdf", FILING)
    before = files(j.root)
    assert places(j, '"export controls"') == [(path, 3)]
    assert places(j, "inventories") == [(path, 2)]
    assert places(j, "margin Freedonia shipments") == [(path, 3)]
    assert places(j, "10k") == [(path, None)]
    assert places(j, "Freedonia NOT margin") == []
    assert j.call("search", query="Freedonia")["results"][0]["snippet"].endswith("shipments to Freedonia.")
    assert files(j.root) == before
    assert git(j.root, "status", "--porcelain") == ""


def test_read_page_gives_the_text_by_page(j):
    path = attach(j, "10k.pdf", FILING)
    whole, second = j.call("read_page", path=path), j.call("read_page", path="10k.pdf", page=2)
    assert whole["content"].startswith("[Page 1]\nAnnual report.")
    assert whole["content"].endswith("[Page 3]\nNew export controls bar shipments to Freedonia.")
    assert (second["content"], second["page"]) == ("Gross margin fell as inventory was written down.", 2)
    assert (whole["pages"], whole["mime_type"], whole["bytes"]) == (3, "application/pdf", len(FILING))
    assert j.call("read_page", path=path, at=git(j.root, "rev-parse", "HEAD")) == whole
    assert "last is page 3" in refused(j, "read_page", path=path, page=4).message
    assert "Only a PDF" in refused(j, "read_page", path="SCHEMA.md", page=2).message


def test_a_hyphen_at_the_end_of_a_line_stays_in_a_compound(j):
    path = attach(j, "a.pdf", pdf("A short note on each term of our short-\nterm debt, which is non-\nGAAP."))
    assert "short-term debt, which is non-GAAP" in j.call("read_page", path=path)["content"]


def test_a_saved_article_is_what_its_reader_saw(j):
    path = attach(j, "glut.html", ARTICLE.encode("cp1252"))
    seen = "Chips – a view\nGlut ahead\nCafé owners overordered, says one.\nRevenue | 1,200 | 900"
    assert j.call("read_page", path=path)["content"] == seen
    assert places(j, "cafe overordered") == [(path, None)]
    assert places(j, "tracker OR teal OR subscribe OR ignore", prefix="raw/") == []


def test_a_page_saved_as_one_file_and_an_email(j):
    saved = (
        b'Subject: Glut\r\nContent-Type: multipart/related; boundary="b"\r\n\r\n--b\r\nContent-Type: text/html\r\n'
        b"Content-Transfer-Encoding: quoted-printable\r\n\r\n<p>Caf=C3=A9 quok=\r\nka</p>\r\n--b--\r\n"
    )
    assert j.call("read_page", path=attach(j, "a.mhtml", saved))["content"] == "Subject: Glut\nCafé quokka"
    attach(j, "b.eml", b"From: desk@example.com\n\nThe quokka is bid.\n")
    assert {path for path, _ in places(j, "quokka")} == {"raw/filings/a.mhtml", "raw/filings/b.eml"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_hit_in_long_text_says_where_to_read(j, encoding):
    path = attach(j, "call.txt", ("Thank you, operator.\r\n" * 2000 + "Our café is a quokka.").encode(encoding))
    [hit] = j.call("search", query="café quokka")["results"]
    assert j.call("read_page", path=path, offset=hit["offset"])["content"].endswith("Our café is a quokka.")


def test_statements_and_prices_are_found_by_name_only(j, processes):
    attach(j, "report.html", b"<html><td>quokka</td></html>", "raw/statements/")
    statement = attach(j, "june.pdf", pdf("quokka"), "raw/statements/")
    attach(j, "mnq.txt", b"quokka;1;2", "raw/data/prices/")
    attach(j, "screen.csv", b"quokka,1", "raw/data/")
    assert (places(j, "quokka"), places(j, "june.pdf"), processes) == ([], [(statement, None)], [])
    assert j.call("read_page", path=statement, page=1)["content"] == "quokka"
    attach(j, "bars.txt", b"20260601 093000;21450;21460;21440;21455;310\n" * 500)
    assert places(j, "21450") == []


def test_files_that_cannot_be_read_say_why_and_the_rest_are_searched(j):
    bad = {"a scan": pdf(PICTURE), "locked": pdf("quokka", locked=True), "damaged": FILING[:90]}
    why = {attach(j, f"{n}.pdf", content): said for n, (said, content) in enumerate(bad.items())}
    with open(j.root / "raw/filings/huge.pdf", "wb") as huge:
        huge.truncate(LARGEST + 1)
    why["raw/filings/huge.pdf"] = "limit of 100 MB"
    good = attach(j, "mixed.pdf", pdf(PICTURE, "quokka"))
    found = j.call("search", query="quokka")
    assert [(hit["path"], hit["page"]) for hit in found["results"]] == [(good, 2)]
    assert [left["path"] for left in found["not_searched"]] == list(why)
    for left in found["not_searched"]:
        read = j.call("read_page", path=left["path"])
        assert (read["content"], read["note"]) == (None, left["why"])
        assert why[left["path"]] in left["why"]
    assert "No text was found on page 1:" in j.call("read_page", path=good)["note"]


def test_a_slow_file_is_given_up_once_and_read_page_gives_it_longer(j, monkeypatch, processes):
    path = attach(j, "10k.pdf", FILING)
    monkeypatch.setattr(extraction, "SECONDS_TO_SEARCH", 0.001)
    for _ in range(2):
        assert "takes over 0.001 seconds" in j.call("search", query="Freedonia")["not_searched"][0]["why"]
    assert len(processes) == 1
    assert j.call("read_page", path=path)["pages"] == 3
    assert places(j, "Freedonia") == [(path, 3)]
    assert "not_searched" not in j.call("search", query="Freedonia")


@pytest.mark.parametrize(
    ("harm", "why"),
    [
        ("__import__('time').sleep(60)", "takes over 3 seconds"),
        ("__import__('os').abort()", "is damaged"),
        pytest.param(
            "bytes(2**32)", "needs over 1500 MB", marks=pytest.mark.skipif(sys.platform != "linux", reason="")
        ),
    ],
)
def test_a_file_that_ends_the_reader_does_not_hide_the_next(j, monkeypatch, tmp_path, harm, why):
    reader = Path(text_process.__file__).read_text(encoding="utf-8").replace("[plain_text(content)]", harm)
    (tmp_path / "reader.py").write_text(reader, encoding="utf-8")
    monkeypatch.setattr(text_process, "__file__", str(tmp_path / "reader.py"))
    monkeypatch.setattr(extraction, "SECONDS_TO_SEARCH", 3)
    harmful, good = attach(j, "a.txt", b"Freedonia"), attach(j, "b.pdf", FILING)
    found = j.call("search", query="Freedonia")
    assert [hit["path"] for hit in found["results"]] == [good]
    assert [(left["path"], why in left["why"]) for left in found["not_searched"]] == [(harmful, True)]


def test_a_search_that_runs_out_of_time_says_so_and_the_next_goes_on(j, monkeypatch):
    monkeypatch.setattr(extraction, "SEARCH_WAITS", 0)
    first, second = attach(j, "a.pdf", pdf("one quokka")), attach(j, "b.pdf", pdf("two quokka"))
    assert j.call("search", query="quokka")["not_searched"] == [
        {"path": second, "why": "It has not been read yet. Search again to go on."}
    ]
    assert places(j, "quokka") == [(first, 1), (second, 1)]


def test_other_calls_go_on_while_a_file_is_read(j, monkeypatch):
    attach(j, "10k.pdf", FILING)
    answers, run = [], child_process.run

    def with_another_call(*given):
        other = threading.Thread(target=lambda: answers.append(places(j, "10k", prefix="journal/")))
        other.start()
        other.join(30)
        return run(*given)

    monkeypatch.setattr(child_process, "run", with_another_call)
    assert places(j, "Freedonia")
    assert answers == [[]]


def test_a_file_is_read_when_needed_and_once_while_it_is_unchanged(j, processes):
    file = j.root / attach(j, "10k.pdf", FILING)
    j.call("check_journal"), j.call("read_page", path="SCHEMA.md"), j.call("search", query="x", type="trade")
    assert processes == []
    j.call("read_page", path="10k.pdf")
    before = j.call("search", query="Freedonia")
    file = file.rename(file.with_name("moved.pdf"))
    with Journal(j.root) as later:
        assert places(later, "Freedonia") == [("raw/filings/moved.pdf", 3)]
    assert len(processes) == 1
    file.write_bytes(pdf("quokka"))
    assert (places(j, "Freedonia"), places(j, "quokka")) == ([], [("raw/filings/moved.pdf", 1)])
    file.rename(file.with_name("10k.pdf")).write_bytes(FILING)
    assert j.call("search", query="Freedonia") == before
    for derived in j.root.glob(".journal-fts*"):
        derived.unlink()
    assert j.call("search", query="Freedonia") == before
