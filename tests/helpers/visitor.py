"""Someone at the dashboard, in headless Chromium. With JOURNAL_TEST_BROWSER=firefox it is Firefox."""

import os
import shutil
from contextlib import contextmanager
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect, sync_playwright
from served import TOKEN, serving

PHONE, DESK = 390, 1280
FIREFOX = os.environ.get("JOURNAL_TEST_BROWSER") == "firefox"
PROGRAMS = ("firefox-esr", "firefox") if FIREFOX else ("chromium", "chromium-browser", "google-chrome", "msedge")
QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
QUIET += ["--disable-component-update", "--disable-sync"]
DROP = """(main, texts) => {
    const event = new Event("drop", { bubbles: true, cancelable: true });
    const files = Object.entries(texts).map(([name, text]) => new File([text], name));
    return main.dispatchEvent(Object.assign(event, { dataTransfer: { types: ["Files"], files } }));
}"""

expect.set_options(timeout=20_000)


@contextmanager
def launched():
    found = next(filter(None, map(shutil.which, PROGRAMS)), None)
    if found is None:
        pytest.skip(f"there is no browser on PATH: {', '.join(PROGRAMS)}")
    with sync_playwright() as driver:
        if FIREFOX:
            yield driver.firefox.launch(channel="moz-firefox", executable_path=found)
        else:
            yield driver.chromium.launch(executable_path=found, args=QUIET)


class Visitor:
    """`faults` gathers what must never happen: an error in a script, a dialog, a request to another address."""

    def __init__(self, page, address):
        self.page, self.address, self.faults = page, address, []
        self.provoked = None
        """Words of the faults that a test causes on purpose. Firefox may report one long afterwards."""
        self.main, self.notice = page.locator("main"), page.locator(".notices")
        self.alert = page.get_by_role("alert")
        own = (address, "data:", f"blob:{address}")
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("dialog", lambda dialog: (self.faults.append(dialog.message), dialog.dismiss()))
        page.on("console", self._heard)
        page.on("request", lambda sent: sent.url.startswith(own) or self.faults.append(sent.url))

    def _heard(self, message):
        """A refusal, or a server that is away, is shown on the page."""
        if message.type == "error" and "Failed to load resource" not in message.text:
            self.faults.append(message.text)

    def settle(self):
        """Until the view in the address is drawn, and nothing is loading or saving."""
        self.page.wait_for_selector("main")
        self.page.evaluate("new Promise((done) => setTimeout(() => setTimeout(done)))")
        expect(self.page.locator("[aria-busy=true]")).to_have_count(0)

    def open(self, view, **query):
        self.page.evaluate("address => void (location.hash = address)", f"#/{view}?{urlencode(query)}")
        self.settle()

    def follow(self, name, within=None):
        self._named("link", name, within).click()
        self.settle()

    def press(self, name, within=None):
        self._named("button", name, within).click()
        self.settle()

    def _named(self, role, name, within):
        return (within or self.page).get_by_role(role, name=name, exact=isinstance(name, str)).first

    def field(self, name):
        return self.page.locator(f'[name="{name}"]').first

    def fill(self, **values):
        for name, value in values.items():
            self.field(name).fill(str(value))

    def choose(self, name, value):
        self.field(name).select_option(value)
        self.settle()

    def choose_files(self, texts):
        """`texts` is by file name, here and below."""
        files = [{"name": name, "mimeType": "text/plain", "buffer": text.encode()} for name, text in texts.items()]
        self.field("files").set_input_files(files)
        self._await_files(texts)

    def drop_files(self, texts):
        """On no control in particular. The browser must be told not to open them."""
        assert not self.main.evaluate(DROP, texts)
        self._await_files(texts)

    def _await_files(self, names):
        expect(self.field("files")).to_have_value("")
        for name in names:
            expect(self.card(name)).to_be_visible()
        self.settle()

    def download(self, button):
        """The file's bytes. Firefox saves it without telling its driver, so there they are taken from the page."""
        if FIREFOX:
            self.page.evaluate("void (URL.createObjectURL = (blob) => ((window.offered = blob), 'data:,'))")
            self.press(button)
            return bytes(self.page.evaluate("async () => [...new Uint8Array(await offered.arrayBuffer())]"))
        with self.page.expect_download() as download:
            self.press(button)
        return download.value.path().read_bytes()

    def back(self):
        self.page.evaluate("new Promise((done) => (addEventListener('hashchange', () => done()), history.back()))")
        self.settle()

    def reload(self):
        self.page.reload()
        self.settle()

    def card(self, title):
        return self.page.locator(".card", has=self.page.get_by_role("heading", name=title)).last

    def sees(self, *texts):
        for text in texts:
            expect(self.main).to_contain_text(text)

    def charts(self):
        """The data that each chart draws."""
        return self.main.locator("canvas").evaluate_all("all => all.map((each) => Chart.getChart(each).data)")


@contextmanager
def signed_in(browser, address, width=DESK, locale="en-US"):
    size = {"width": width, "height": 800}
    with browser.new_context(locale=locale, timezone_id="Asia/Tokyo", viewport=size) as context:
        visitor = Visitor(context.new_page(), address)
        visitor.page.goto(f"{address}/?token={TOKEN}#/changes")
        visitor.settle()
        yield visitor
        faults = [fault for fault in visitor.faults if not (visitor.provoked and visitor.provoked in fault)]
        assert faults == [], faults


@contextmanager
def visiting(browser, root, width=DESK, **options):
    with serving(root, **options) as address, signed_in(browser, address, width) as visitor:
        yield visitor


def dollars(amount):
    return f"{'+' if amount > 0 else '−'}${abs(amount):,.2f}"
