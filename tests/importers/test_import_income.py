"""Dividends, withholding, interest, the account's fees and the broker's rates."""

import json
from pathlib import Path

import pytest
from import_support import accounts, cash, load, pages

from journal_skill.importers.parsing.cash import kind_in

FOLDER = Path(__file__).parents[1] / "brokers"
ACTIVITY = """Statement,Header,Field Name,Field Value
Account Information,Header,Field Name,Field Value
Account Information,Data,Account,U1
Trades,Header,DataDiscriminator,Asset Category,Currency,Symbol,Date/Time,Quantity,T. Price,Comm/Fee
Trades,Data,Order,Stocks,USD,KO,"2026-03-02, 10:00:01",100,60,-1
Dividends,Header,Currency,Date,Description,Amount
Dividends,Data,USD,2026-03-05,KO(US1912161007) Cash Dividend (Ordinary Dividend),50
Dividends,Data,Total,,,50
Withholding Tax,Header,Currency,Date,Description,Amount,Code
Withholding Tax,Data,USD,2026-03-05,KO(US1912161007) Cash Dividend - US Tax,-7.5,
Interest,Header,Currency,Date,Description,Amount
Interest,Data,USD,2026-03-06,USD Debit Interest for Feb-2026,-2
Interest,Data,Total Interest in EUR,,,-1.8
Fees,Header,Subtitle,Currency,Date,Description,Amount
Fees,Data,Other Fees,USD,2026-03-07,Market data,-1.5
Change in Dividend Accruals,Header,Asset Category,Currency,Symbol,Date,Net Amount
Change in Dividend Accruals,Data,Stocks,USD,KO,2026-03-04,42.5"""
BOOKED = [("dividend", "KO", 50), ("withholding", "KO", -7.5), ("interest", None, -2), ("fee", None, -1.5)]
BOUGHT = (
    '<Trade assetCategory="STK" currency="USD" fxRateToBase="0.9" symbol="KO" dateTime="20260302;100001" '
    'quantity="100" tradePrice="60" ibCommission="-1" />'
)


def paid(type, day, amount, symbol="", currency="USD", rate=""):
    return (
        f'<CashTransaction type="{type}" currency="{currency}" fxRateToBase="{rate}" symbol="{symbol}" '
        f'dateTime="202603{day:02};202000" amount="{amount}" />'
    )


def report(*rows, account="U1", base="EUR"):
    about = f'<AccountInformation currency="{base}" />' if base else ""
    return f'<FlexStatement accountId="{account}">{about}<Rows>{"".join(rows)}</Rows></FlexStatement>'


def flex(j, *reports, **options):
    return load(j, f"<FlexQueryResponse>{''.join(reports)}</FlexQueryResponse>", name="flex.xml", **options)


def rates(j):
    return [(rate.day.day, rate.currency, rate.to, float(rate.rate)) for each in accounts(j) for rate in each.rates]


@pytest.mark.parametrize("order", [1, -1])
def test_an_activity_statement_and_a_flex_report_give_each_payment_once(j, order):
    rows = [paid("Dividends", 5, 50, "KO"), paid("Withholding Tax", 5, -7.5, "KO")]
    rows += [paid("Broker Interest Paid", 6, -2), paid("Other Fees", 7, -1.5)]
    for read in [lambda: load(j, ACTIVITY), lambda: flex(j, report(BOUGHT, *rows))][::order]:
        reply = read()
        assert (reply["income"], reply["account_fees"], reply["skipped"]) == ({"USD": 40.5}, {"USD": 1.5}, [])
        assert "transfers" not in reply and sorted(cash(j)) == sorted(BOOKED)
    assert [page["fees"] for page in pages(j)] == ["1"]


def test_income_and_rates_go_to_their_own_account(j):
    flex(j, report(BOUGHT), report(paid("Dividends", 5, 9, "KO", rate="0.8"), account="U2", base="GBP"))
    assert [(each.name, len(each.transfers), each.rates[0].to) for each in accounts(j)] == [
        ("IBKR U1", 0, "EUR"),
        ("IBKR U2", 1, "GBP"),
    ]


@pytest.mark.parametrize(
    ("base", "more", "expected"),
    [
        ("EUR", paid("Other Fees", 7, -1, currency="JPY", rate="-1"), [(2, "USD", "EUR", 0.9)]),
        (None, paid("Other Fees", 7, -1, currency="CHF", rate="1"), [(2, "USD", "CHF", 0.9)]),
        (None, "", []),
    ],
)
def test_a_rate_is_kept_only_where_the_base_currency_is_known(j, base, more, expected):
    flex(j, report(BOUGHT, more, base=base), account="Mine")
    assert rates(j) == expected
    assert not flex(j, report(BOUGHT, more, base=base))["committed"]


def test_equal_payments_in_two_currencies_or_of_two_kinds_are_not_repeats(j):
    for row in (paid("Dividends", 5, 9), paid("Dividends", 5, 9, currency="CAD"), paid("Broker Interest Paid", 5, 9)):
        flex(j, report(row))
    assert len(cash(j)) == 3


def test_a_dividend_that_was_told_is_not_added_again(j):
    j.call("record_transfer", amount=50, timestamp="2026-03-04", account="IBKR U1")
    j.call("record_transfer", amount=-2, timestamp="2026-03-06", account="IBKR U1", kind="interest")
    load(j, ACTIVITY)
    assert cash(j) == BOOKED


def test_a_row_that_was_deleted_stays_deleted(j):
    load(j, ACTIVITY)
    page = j.root / "journal/accounts/IBKR U1.md"
    page.write_text("".join(line for line in page.read_text().splitlines(True) if "Market data" not in line))
    load(j, ACTIVITY.replace("Market data,", "Data,").replace("100,60,-1", "100,60,-2"), name="later.csv")
    assert cash(j) == BOOKED[:3]


def test_a_fee_that_two_statements_word_differently_is_one_and_stays_as_it_is(j):
    load(j, ACTIVITY)
    assert not load(j, ACTIVITY.replace("Market data", "MARKET DATA"), name="later.csv")["committed"]


def test_robinhood(j):
    load(
        j,
        (FOLDER / "robinhood.csv").read_text().splitlines()[0],
        "3/6/26,,,,Instant bank transfer - withdrawal fee,RTP,,,($0.50)",
        "3/5/26,,,,Instant bank transfer,RTP,,,($30.00)",
        "3/4/26,,,,Margin interest,MINT,,,($2.00)",
        "3/3/26,,,ACME,Foreign tax,DTAX,,,($1.00)",
        "3/2/26,,,ACME,Cash Div,CDIV,,,$8.00",
    )
    assert cash(j) == [
        ("dividend", "ACME", 8),
        ("withholding", "ACME", -1),
        ("interest", None, -2),
        ("transfer", None, -30),
        ("fee", None, -0.5),
    ]


def test_thinkorswim(j):
    rows = (
        "DOI,,QUALIFIED DIVIDEND~KO,,,8",
        "JRN,,FOREIGN TAX WITHHELD~KO,,,-1",
        "JRN,,ADR FEE~KO,,,-0.5",
        "JRN,,TRANSFER TO FOREX ACCOUNT,,,-100",
        "DOI,,BANK INT 021626-031526,,,0.25",
    )
    added = "".join(f"3/23/26,16:00:0{n},{row},\n" for n, row in enumerate(rows))
    reply = load(j, (FOLDER / "thinkorswim.csv").read_text().replace("3/23/26,17:00:00", added + "3/23/26,17:00:00"))
    assert [row for row in cash(j) if row[0] != "transfer"] == [
        ("dividend", "KO", 8),
        ("withholding", "KO", -1),
        ("fee", "KO", -0.5),
        ("interest", None, 0.25),
        ("interest", None, 0.1),
    ]
    assert ["FOREX" in row["why"] for row in reply["skipped"]] == [True]


def test_alpaca(j):
    rows = [("DIV", "KO", "8"), ("DIVNRA", "KO", "-1.2"), ("INT", None, "0.4"), ("FEE", None, "-0.1")]
    records = [
        {"id": str(n), "activity_type": kind, "date": f"2026-03-0{n}", "symbol": symbol, "net_amount": amount}
        for n, (kind, symbol, amount) in enumerate(rows, 1)
    ]
    load(j, json.dumps({"sync": "alpaca", "number": "1", "records": records}), name="alpaca.json")
    assert cash(j) == [("dividend", "KO", 8), ("withholding", "KO", -1.2), ("interest", None, 0.4), ("fee", None, -0.1)]


@pytest.mark.parametrize(
    ("words", "kind"),
    [
        ("Dividend AAPL", "dividend"),
        ("Dividend tax #US30", "withholding"),
        ("Withdrawal fee", "fee"),
        ("Deposit, no fee", "transfer"),
        ("Withdrawal of interest", "transfer"),
        ("Interest 03/26", "interest"),
        ("Coffee Taxi", None),
    ],
)
def test_the_words_of_a_cash_row(words, kind):
    assert kind_in(words) == kind
