"""Every view of the dashboard in Chromium, from the change of address until all of it is painted.

    python benchmarks/speed/views.py [--sizes 100 5000 50000] [--seed 7]

A cell is the median in milliseconds. "After a write" follows a new trade, so that nothing computed earlier can be
reused. "Again" is the same view with the journal unchanged.
"""

import argparse
import shutil
import statistics

import data
from harness import header, row
from playwright.sync_api import sync_playwright
from serving import TOKEN, served

VIEWS = ["overview", "day", "check", "trades", "trades?words=squeeze", "accounts", "calendar", "results", "habits"]
VIEWS += ["rule", "forecast", "adjustments", "theses", "pages", "pages?query=squeeze", "import", "changes", "settings"]
VIEWS += ["trade?id=t50", "record", "export", "page?path=raw/filings/10k-0.md", "edit?path=journal/index.md"]
VIEWS += ["check?symbol=NVDA&entry_price=100&stop_price=98", "rule?fact1=losses_today&test1=>%3D&value1=2"]
QUIET = ["--disable-gpu", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
DRAWN = """async (address) => {
    const start = performance.now(), turn = () => new Promise((done) => setTimeout(done));
    await new Promise((done) => (addEventListener("hashchange", done, { once: true }), (location.hash = address)));
    do await turn(); while (document.querySelector("[aria-busy=true]"));
    await new Promise(requestAnimationFrame).then(turn);
    const failure = document.querySelector("main [role=alert]");
    if (failure && address !== "#/nowhere") throw new Error(`${address}: ${failure.textContent}`);
    return performance.now() - start;
}"""
NOT_FOLLOWING = "Object.defineProperty(document, 'hidden', { value: true })"
"""Or the view that is being left would do the next one's work."""


def time_views(page, journal, rng, rounds):
    def drawn(view, *, after_write):
        page.evaluate(DRAWN, "#/nowhere")
        if after_write:
            journal.call("remember_trade", **data.trade(rng))
        return page.evaluate(DRAWN, f"#/{view}")

    header("View", "After a write", "Again")
    for view in VIEWS:
        times = [(drawn(view, after_write=True), drawn(view, after_write=False)) for _ in range(rounds)]
        row(view, *(float(statistics.median(each)) for each in zip(*times, strict=True)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[100, 5000, 50000])
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seed", type=int, default=7)
    options = parser.parse_args()
    for size in options.sizes:
        rng = data.seeded(options.seed)
        with data.filled(rng, size) as journal, served(journal.root) as address, sync_playwright() as driver:
            page = driver.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET).new_page()
            page.goto(f"{address}/?token={TOKEN}")
            page.wait_for_selector("main canvas", timeout=120_000)
            page.evaluate(NOT_FOLLOWING)
            print(f"\n{size:,} trades\n")
            time_views(page, journal, rng, options.rounds)


if __name__ == "__main__":
    main()
