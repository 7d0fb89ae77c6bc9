"""The dashboard in headless Chromium."""

import re
import shutil
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlencode

import pytest
from served import TOKEN, serving
from support import trade

from journal_skill import Journal
from journal_skill.interfaces.demo import build

playwright = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
expect = playwright.expect
expect.set_options(timeout=30_000)

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome", "msedge")
QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
QUIET += ["--disable-component-update", "--disable-sync"]
VIEWS = ["Overview", "Calendar", "Trades", "Results", "Habits", "Check a trade", "Adjustments", "Pages", "Import"]


@pytest.fixture(scope="module")
def browser():
    found = next(filter(None, map(shutil.which, BROWSERS)), None)
    if found is None:
        pytest.skip(f"there is no browser on PATH: {', '.join(BROWSERS)}")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=found, args=QUIET)


class Visitor:
    def __init__(self, page, address):
        self.page, self.address, self.main, self.faults = page, address, page.locator("main"), []
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("dialog", lambda dialog: (self.faults.append(dialog.message), dialog.dismiss()))
        page.on("console", self.heard)
        page.on("request", lambda sent: sent.url.startswith((address, "data:")) or self.faults.append(sent.url))

    def heard(self, message):
        """A refusal is shown on the page. Plotly's style for maps is refused, and not needed."""
        text, source = message.text, message.location["url"]
        if "status of 4" not in text and not ("inline style" in text and source.endswith("plotly.js")):
            self.faults.append(text)

    @contextmanager
    def redrawn(self):
        self.main.evaluate("main => main.append(document.createElement('hr'))")
        yield
        expect(self.page.locator("main > hr")).to_have_count(0)
        self.settle()

    def settle(self):
        expect(self.page.locator("[aria-busy=true]")).to_have_count(0)

    def open(self, view, **query):
        with self.redrawn():
            self.page.goto(f"{self.address}/#/{view}?{urlencode(query)}&")

    def follow(self, name, role="link"):
        with self.redrawn():
            self.page.get_by_role(role, name=name, exact=isinstance(name, str)).first.click()

    def choose(self, id, value):
        with self.redrawn():
            self.page.select_option(f"#{id}", value)

    def card(self, title):
        return self.page.locator(".card", has=self.page.get_by_role("heading", name=title)).last

    def sees(self, *texts):
        for text in texts:
            expect(self.main).to_contain_text(text)


@contextmanager
def visiting(browser, root):
    with serving(root) as address, browser.new_context(locale="en-US", timezone_id="Asia/Tokyo") as context:
        visitor = Visitor(context.new_page(), address)
        visitor.page.goto(f"{address}/?token={TOKEN}")
        visitor.settle()
        yield visitor
        assert visitor.faults == []


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    return build(tmp_path_factory.mktemp("demo"))


@pytest.fixture(scope="module")
def truth(demo):
    with Journal(demo.root) as journal:
        yield journal.call


@pytest.fixture(scope="module")
def user(browser, demo):
    with visiting(browser, demo.root) as visitor:
        yield visitor


def dollars(amount):
    return f"{'+' if amount > 0 else '−'}${abs(amount):,.2f}"


def test_the_overview_shows_what_the_operations_say(user, truth):
    assert TOKEN not in user.page.url
    user.open("overview")
    overall, state = truth("get_strategy_performance")["overall"], truth("get_agent_state")
    user.sees(dollars(overall["total_pnl"]), f"{overall['trade_count']} closed", f"${state['current_equity']:,.2f}")
    assert user.page.locator(".chart .js-line").count() == 3
    assert user.page.locator(".chart .bars path").count() == len(truth("get_r_distribution")["bins"])
    user.choose("strategy_name", "Reversal")
    reversal = truth("get_strategy_performance", strategy_name="Reversal")
    user.sees(dollars(reversal["totals"]["USD"]), "Net P&L and drawdown")
    user.follow("Trades")
    user.sees(f"{reversal['total_closed_trades']} trades")


def test_a_day_of_the_calendar_leads_to_its_trades(user, truth):
    user.open("calendar")
    user.follow("previous month")
    month = truth("get_pnl_calendar", month=truth("get_pnl_calendar")["previous"])
    day = next(day for week in month["weeks"] for day in week["days"] if day and day["trades"] > 1)
    user.follow(re.compile(day["date"]))
    user.sees(f"{day['trades']} trades · {dollars(day['pnl'])}")
    user.page.fill("#until", "2999-01-01")
    user.follow("Show", "button")
    user.sees(f"{truth('list_trades', since=day['date'])['total']} trades")


def test_trades_are_paged_sorted_and_filtered(user, truth):
    first = user.page.locator("tbody tr").first
    user.open("trades")
    user.follow("Next")
    expect(first).to_contain_text(truth("list_trades", offset=25)["trades"][0]["time"][:16].replace("T", " "))
    user.follow("Net P&L")
    expect(first).to_contain_text(dollars(truth("get_strategy_performance")["overall"]["best_trade"]))
    user.choose("kind", "lost")
    with user.redrawn():
        user.page.fill("#words", "earnings")
        user.page.press("#words", "Enter")
    user.follow("ACMEX")
    user.sees("Held through earnings")


def test_results_by_a_property_lead_to_their_trades(user, truth):
    user.open("results")
    user.choose("by", "mood")
    group = truth("get_breakdown", by="mood")["groups"][0]
    expect(user.page.locator(".interval").first).to_contain_text(re.compile(r"\dR to .*\dR"))
    user.follow(group["name"])
    user.sees(f"{group['trade_count']} trades · {dollars(group['total_pnl'])}")


def test_a_trade_stands_beside_its_thesis_as_it_was(user, demo):
    user.open("trade", id=demo.open_trade)
    expect(user.card("Thesis at entry")).to_contain_text("Estimates lag")
    expect(user.card("Thesis at entry")).not_to_contain_text("double ordering")
    expect(user.card("Since the entry")).to_contain_text("double ordering")
    assert user.page.locator(".prose img").evaluate("image => image.naturalWidth") > 100


def test_search_leads_to_pages_their_links_and_their_past(user):
    user.open("pages")
    user.page.fill("#query", "double ordering")
    user.follow("Search", "button")
    user.follow(re.compile("the backlog outlasts"))
    user.follow(re.compile("^Write "))
    user.sees("as it was")
    expect(user.page.locator("article")).not_to_contain_text("double ordering")
    user.follow("the 8-K")
    user.sees("raw/filings/")
    with user.page.expect_download() as download:
        user.page.get_by_role("button", name="Download").click()
    assert "backlog" in download.value.path().read_text()
    user.open("page", path="nowhere")
    expect(user.page.get_by_role("alert")).to_contain_text("There is no page nowhere")


def test_a_trade_is_checked_and_the_answer_goes_when_the_question_changes(user, truth):
    asked = {"symbol": "ACMEX", "strategy_name": "Pullback", "entry_price": "90", "stop_price": "88"}
    user.open("check")
    for name, value in asked.items():
        user.page.fill(f"#{name}", value)
    user.page.press("#stop_price", "Enter")
    answer = truth("check_trade", **asked)
    user.sees(answer["verdict"].capitalize(), answer["reasons"][0], f"Size, at most{answer['quantity']:,.0f}")
    user.page.fill("#stop_price", "95")
    expect(user.page.locator(".verdict")).to_have_count(0)
    user.page.select_option("#direction", "long")
    user.page.get_by_role("button", name="Check").click()
    expect(user.page.get_by_role("alert")).to_contain_text("cannot have its stop")


def test_a_habit_shows_its_cost_and_its_trades(user, truth):
    revenge = truth("get_behavioral_analysis")["biases"][0]
    user.open("habits")
    expect(user.card("Revenge trading")).to_contain_text(f"Cost ${revenge['cost']:,.2f}")
    expect(user.card("Patterns").locator("tbody tr")).to_have_count(len(truth("find_patterns")["findings"]))
    user.page.locator("summary").first.click()
    user.follow(revenge["trades"][-1])
    user.sees("frustrated")


def test_a_review_is_written_and_its_adjustment_approved_and_applied(user, truth):
    user.open("adjustments")
    user.follow("Review the latest month", "button")
    user.sees("Review of the month")
    assert user.page.locator("article .js-line").count() > 0
    user.follow("Adjustments")
    for button, status in (("Approve", "approved"), ("Apply", "applied"), ("Retire", "retired")):
        with user.redrawn():
            user.card("Skip regime ranging").get_by_role("button", name=button).click()
        assert "Skip regime ranging" in [a["rule"] for a in truth("review_adjustments", status=status)["adjustments"]]
    user.follow("Reject", "button")
    assert len(truth("review_adjustments", status="rejected")["adjustments"]) == 1


def test_every_view_fits_a_phone_in_the_dark_and_names_its_controls(user):
    page, lightness = user.page, "getComputedStyle(document.body).color"
    user.open("import")
    light = page.evaluate(lightness)
    user.follow("Light / dark", "button")
    assert page.evaluate(lightness) != light
    page.set_viewport_size({"width": 360, "height": 740})
    for name in VIEWS:
        user.follow(name)
        expect(page.get_by_role("heading", level=1)).to_have_text(name)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, name
        assert page.locator("input, select").evaluate_all("controls => controls.every(c => c.labels.length)")
        expect(page.get_by_role("alert")).to_have_count(0)
    page.set_viewport_size({"width": 1280, "height": 720})


def test_the_keyboard_keeps_its_place(user):
    user.open("overview")
    with user.redrawn():
        user.page.get_by_role("link", name="Calendar").first.press("Enter")
    expect(user.main).to_be_focused()
    with user.redrawn():
        user.page.press("#previous", "Enter")
    expect(user.page.locator("#previous")).to_be_focused()


def test_an_empty_journal_invites_a_statement_and_previews_it(browser, root):
    sheet = b"Paper,Closed,P/L\nNVDA,2026-03-02,120.50\nAMD,2026-03-03,-20\n"
    with visiting(browser, root) as user:
        for name in reversed(VIEWS):
            user.follow(name)
            expect(user.page.get_by_role("alert")).to_have_count(0)
        user.sees("No trades yet")
        user.follow("Import a statement")
        user.page.set_input_files("#path", {"name": "mine.csv", "mimeType": "text/csv", "buffer": sheet})
        expect(user.page.get_by_role("alert")).to_be_visible()
        user.page.fill("#columns", "Paper = symbol")
        user.page.press("#columns", "Tab")
        user.sees("nothing is saved yet", "+$100.50")
        assert not (root / "raw/statements/mine.csv").exists()
        user.page.get_by_role("button", name="Import").click()
        user.follow("See the overview")
        user.sees("+$100.50", "2 closed trades")
        user.page.fill("#starting_equity", "1000")
        user.follow("Save", "button")
        user.sees("Equity and drawdown", "$1,100.50")
        assert (root / "raw/statements/mine.csv").read_bytes() == sheet
        next(root.glob("journal/trades/*/*/*amd*.md")).write_text("---\ntype: trade\npnl: a: b\n---\n")
        user.follow("Calendar")
        user.sees("cannot be read", "+$120.50")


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


def test_what_a_journal_holds_stays_inert(browser, j, elsewhere):
    away = elsewhere.address
    name = f"<script>alert(1)</script><img src={away}/n onerror=alert(2)><a href='{away}'>x</a>"
    html = f'<script>alert(3)</script><img src="{away}/html"><iframe src="{away}/frame"></iframe>'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9" onload="alert(4)"><image href="{away}/svg"/>'
    links = f'[run](javascript:alert(5)) ![far]({away}/markdown) ![[{away}/wiki.png]] [[x|" onclick="alert(6)]]'
    article = f"---\ntitle: {name}\n---\n{html}\n\n{links} ![[c.svg]]"
    for path, content in {"media/c.svg": f"{svg}</svg>", "research/a.md": article, "filings/b.html": html}.items():
        j.call("write_page", path=f"raw/{path}", content=content)
    recorded = trade(j, 5, strategy_name=name, reflection=f"{html} {links}", properties={"mood": name})
    with visiting(browser, j.root) as user:
        for view, query, text in [
            ("trades", {}, name),
            ("results", {"by": "strategy"}, name),
            ("trade", {"id": recorded["memory_id"]}, name),
            ("pages", {"query": "script"}, name),
            ("page", {"path": name}, "script"),
            ("page", {"path": "b.html"}, html),
            ("page", {"path": "c.svg"}, "c.svg"),
            ("page", {"path": "a"}, "[run](javascript:alert(5))"),
        ]:
            user.open(view, **query)
            user.sees(text)
            assert user.main.locator("script, iframe, [onclick], [onerror], [href^=javascript], svg a").count() == 0
        assert user.page.locator(".prose img").evaluate("image => image.naturalWidth") == 9
        user.open("results", by="strategy")
        expect(user.page.locator(".xtick text").first).to_have_text(name)
        assert (user.faults, elsewhere.asked) == ([], [])

        user.page.evaluate("src => new Promise(onerror => Object.assign(new Image(), {onerror, src}))", away)
        assert any("Content Security Policy" in fault for fault in user.faults)
        assert elsewhere.asked == []
        user.faults.clear()
        user.page.context.new_page().goto(f"{away}/reachable")
        assert "/reachable" in elsewhere.asked
