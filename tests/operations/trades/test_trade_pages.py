import pytest


def opened(j, symbol):
    id = j.call("store_trade_memory", symbol=symbol, direction="long", entry_price=5)["memory_id"]
    return j.call("get_trade_reflection", trade_id=id)["trade"]


def thesis(j, name, symbol):
    j.call("write_page", path=f"journal/theses/{name}.md", content=f"---\nsymbol: {symbol}\n---\n# Why\n")


@pytest.mark.parametrize(
    ("symbol", "page"),
    [
        ("JPM260619C00250000", "JPM"),
        ("SPXW260619P05000000", "SPX"),
        ("AAPL 3/20/2026 Call $150", "AAPL"),
        ("MNQZ5", "MNQ"),
        ("MNQ 12-25", "MNQ"),
        ("EUR/USD", "EUR-USD"),
    ],
)
def test_a_contract_is_filed_under_its_underlying(j, symbol, page):
    assert opened(j, symbol)["ticker"] == f"[[journal/tickers/{page}]]"
    assert (j.root / f"journal/tickers/{page}.md").is_file()


def test_a_future_that_has_its_own_page_stays_on_it(j):
    j.call("write_page", path="journal/tickers/MNQZ5.md", content="# Mine\n")
    assert opened(j, "MNQZ5")["ticker"] == "[[journal/tickers/MNQZ5]]"


def test_a_thesis_on_the_underlying_serves_unless_the_contract_has_its_own(j):
    thesis(j, "tech", "MNQ")
    thesis(j, "march", "MNQH6")
    thesis(j, "banks", "JPM")
    assert opened(j, "MNQZ5")["thesis"] == "[[journal/theses/tech]]"
    assert opened(j, "MNQH6")["thesis"] == "[[journal/theses/march]]"
    assert opened(j, "JPM260619C00250000")["thesis"] == "[[journal/theses/banks]]"
    assert "thesis" not in opened(j, "NQZ5")
