"""Brokers' and exchanges' other reports. They look like sheets of trades, and would give wrong totals as such."""

from ...model.errors import invalid
from ...model.statement import Statement
from ..parsing.source import Source

BINANCE_ORDERS = "Binance's Order History. Export Trade History"
REPORTS = {
    ("Symbol", "Closed Date", "Proceeds", "Cost Basis (CB)", "Wash Sale?"): (
        "Schwab's Realized Gain/Loss, whose costs are adjusted for tax. Export Accounts, History"
    ),
    ("Symbol", "Description", "Reinvest Capital Gains?"): "Schwab's Positions. Export Accounts, History",
    ("Symbol", "Last Price", "Current Value", "Cost Basis Total"): "Fidelity's Positions. Export Activity & Orders",
    ("Symbol", "Last Price $", "Price Paid $", "Total Gain $"): "E*TRADE's Portfolio. Export Transactions",
    ("Symbol", "MarketOrFill", "Order #", "Status"): "tastytrade's list of orders. Export History, Transactions",
    ("Symbol", "Exp Date", "DTE", "Strike Price", "Call/Put", "P/L Open", "Days Open"): (
        "tastytrade's Positions. Export History, Transactions"
    ),
    ("Product", "Symbol/ISIN", "Closing"): "DEGIRO's Portfolio. Export Transactions",
    ("Symbol", "ISIN", "Buy Value", "Sell Value", "Realized P&L", "Open Quantity"): (
        "Zerodha's P&L statement, which has no dates. Export the Tradebook"
    ),
    ("Instrument", "Qty.", "Avg. cost", "LTP"): "Zerodha's Holdings. Export the Tradebook",
    ("Particulars", "Posting Date", "Voucher Type", "Net Balance"): "Zerodha's ledger of funds. Export the Tradebook",
    ("Order Amount", "AvgTrading Price", "Filled"): BINANCE_ORDERS,
    ("Order Price", "Order Amount", "Executed", "Average Price", "Trading total"): BINANCE_ORDERS,
    ("Date(UTC)", "type", "Amount", "Asset", "Symbol", "Transaction ID"): (
        "Binance's Transaction History of futures, which has no fills. Export Trade History"
    ),
    ("Contract", "Direction", "Funding", "Fee Paid", "Cash Flow", "Wallet Balance"): (
        "Bybit's Transaction Log. Export Trade History, under Orders"
    ),
    ("Market", "Order Quantity", "Entry Price", "Exit Price", "Opening Fee", "Closing Fee"): (
        "Bybit's Closed P&L, which has no fills. Export Trade History"
    ),
    ("Position Create Time", "Instrument Name", "Average Open Price", "Funding Fee"): (
        "OKX's Position History, which has no fills. Export Trading History"
    ),
    ("Time", "Type", "Amount", "Before Balance", "After Balance", "Symbol"): (
        "OKX's Funding History, which has no trades. Export Trading History"
    ),
}
"""By their headings: what each is, and what to give instead."""


def identify(source: Source) -> bool:
    return any(source.table(*headings) for headings in REPORTS)


def extract(source: Source) -> Statement:
    what = next(what for headings, what in REPORTS.items() if source.table(*headings))
    raise invalid(f"{source.name} is {what}.")
