"""Whatever a journal holds is shown as text: it runs nothing, and loads nothing from elsewhere."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect
from support import NOW, trade

ACTIVE = "script, iframe, [onclick], [onerror], [onfocus], [href^=javascript], svg a, img:not([src^='data:']), u"
SHORT = "</textarea>\"'><u>x</u><img src=x onerror=alert(1)>"
NINE_PIXELS = 'xmlns="http://www.w3.org/2000/svg" width="9" height="9"'
FILE = "<u>x<img src=x onerror=alert(7)>"


@pytest.fixture
def elsewhere():
    """Another site, which records what it is asked for."""

    class Listener(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            self.send_response(200)
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Listener) as server:
        server.asked, server.address = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def hostile(elsewhere):
    away = elsewhere.address
    yield SimpleNamespace(
        name=f"<script>alert(1)</script><img src={away}/n onerror=alert(2)><a href='{away}'>x</a>",
        html=f'</textarea><script>alert(3)</script><img src="{away}/html"><iframe src="{away}/frame"></iframe>',
        svg=f'<svg {NINE_PIXELS} onload="alert(4)"><image href="{away}/svg"/></svg>',
        links=f'[run](javascript:alert(5)) ![far]({away}/markdown) ![[{away}/wiki.png]] [[x|" onclick="alert(6)]]',
    )
    assert elsewhere.asked == []


def inert(user):
    assert user.page.locator("main, .notices").locator(ACTIVE).count() == 0, user.page.url


def shows(user, text, view, **query):
    user.open(view, **query)
    user.sees(text)
    inert(user)


def in_fields(user):
    return user.main.locator("input, textarea").evaluate_all("all => all.map((each) => each.value)")


def test_pages_and_sources_stay_inert_when_read_searched_and_edited(user, j, hostile):
    marks = f"=={SHORT}== [^<u>] ^[{SHORT}] [[#{SHORT}]] ![[c.svg|{SHORT}|9]]\n\n"
    marks += f"- [x] {SHORT}\n\n## {SHORT}\n\n[^<u>]: {SHORT}"
    article = f"---\ntitle: {hostile.name}\n<u>p: <u>v\n---\n{hostile.html}\n\n{hostile.links} {marks}"
    sources = {"media/c.svg": hostile.svg, "research/a.md": article, "filings/b.txt": hostile.html}
    for path, content in {**sources, "filings/d.html": f"{hostile.html}&lt;u&gt;said"}.items():
        j.call("write_page", path=f"raw/{path}", content=content)
    own = f"journal/notes/{FILE}.md"
    (j.root / "journal/notes").mkdir()
    (j.root / own).write_text(text := f"# {SHORT}\n\n[[a]] {article}")
    shows(user, hostile.name, "page", path="a")
    assert user.page.locator(".prose img").evaluate("image => image.naturalWidth") == 9
    shows(user, hostile.name, "pages", query="script")
    shows(user, SHORT, "pages")
    shows(user, "script", "page", path=hostile.name)
    shows(user, hostile.html, "page", path="b.txt", find="script img")
    shows(user, "<u>said", "page", path="d.html")
    shows(user, "c.svg", "page", path="c.svg")
    shows(user, "[run](javascript:alert(5))", "page", path=own, find="u img", heading=SHORT)
    shows(user, FILE, "edit", path=own)
    expect(user.field("text")).to_have_value(text)
    user.fill(text=f"{hostile.html}{text}")
    (j.root / own).write_text(f"{hostile.name}{text}")
    user.press("Save")
    user.sees(hostile.html, hostile.name)
    inert(user)
    user.press("Keep both")
    user.press("Save")
    inert(user)
    assert (j.root / own).read_text() == f"{hostile.name}# {SHORT}\n{hostile.html}{text}"


def test_a_trades_words_stay_text_in_every_view(user, j, hostile):
    name, note = hostile.name, f"{hostile.html} {hostile.links}"
    j.call("set_account", account=SHORT, starting_equity=50_000, max_drawdown=2000)
    j.call(
        "write_page",
        path="journal/theses/t.md",
        content=f"---\ntype: thesis\nsymbol: NVDA\nstatus: active\n---\n# {SHORT}\n\n{note}",
    )
    j.call(
        "write_page",
        path="journal/playbooks/p.md",
        content="---\ntype: playbook\nstrategy: all\nrules: [<u>calm]\n---\n",
    )
    j.call("write_page", path=f"journal/days/{(day := NOW.date())}.md", content=f"{note}\n\n## Notes\n\n{note}")
    (j.root / f"journal/theses/{FILE}.md").write_text("---\ntype: thesis\nsymbol: <u>AMD\n---\n")
    words = {"strategy_name": name, "account": SHORT, "reflection": note, "reasoning": note, "tags": ["<u>tag"]}
    made = trade(j, 5, 0, stop_price=99, thesis="t", properties={"mood": name, "own<u>": SHORT}, **words)
    shows(user, name, "trades")
    shows(user, name, "results", by="strategy")
    shows(user, "<u>tag", "results", by="tags")
    shows(user, SHORT, "results", by="own<u>")
    shows(user, SHORT, "accounts")
    shows(user, FILE, "theses")
    shows(user, "<u>tag", "day", date=day)
    assert in_fields(user).count(note) == 4
    shows(user, "<u>calm", "trade", id=made["memory_id"])
    assert {name, note, SHORT} <= {*in_fields(user)}
    for view in ("overview", "calendar", "check", "habits", "rule", "forecast", "record", "export", "changes"):
        user.open(view, account=SHORT)
        inert(user)
    user.open("import")
    sheet = f"Symbol,Side,Date,PnL,<u>column\n<u>NVDA,long,2026-01-05,5,{FILE}\n"
    user.field("files").set_input_files({"name": f"{FILE}.csv", "mimeType": "text/csv", "buffer": sheet.encode()})
    user.sees(FILE)
    user.settle()
    inert(user)


def test_the_browser_itself_refuses_to_load_from_elsewhere(user, elsewhere):
    user.provoked = elsewhere.address
    user.page.evaluate("src => new Promise(onerror => Object.assign(new Image(), {onerror, src}))", elsewhere.address)
    assert elsewhere.asked == []
    user.page.context.new_page().goto(f"{elsewhere.address}/reachable")
    assert "/reachable" in elsewhere.asked
