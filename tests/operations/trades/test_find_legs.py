import random
from datetime import datetime, timedelta

import pytest

from journal_skill.operations.trades.find_legs import legs_with

CONTRACTS = ["XYZ", "XYZ260619P100", "XYZ260619P95", "XYZ260717P100", "XYZ260619C105", "MNQM6", "MNQU6"]


@pytest.mark.parametrize("seed", range(4))
def test_one_pages_legs_are_those_that_the_reports_count(j, seed):
    pick = random.Random(seed).choice
    j.call("journal_init", currency="USD")
    at = datetime(2026, 3, 2, 10)
    for n in range(70):
        at += timedelta(seconds=pick([0, 0, 30, 300, 86_400, 6 * 86_400]))
        ended = at + timedelta(seconds=pick([30, 300, 86_400]))
        symbol, side = pick(CONTRACTS), pick(["long", "short"])
        price = 100 if symbol == "XYZ" else 2
        lines = [f"symbol: {symbol}", f"direction: {side}", f"opened: {at.isoformat()}", f"entry_price: {price}"]
        lines += pick([[], *[[f"closed: {ended.isoformat()}", f"exit_price: {pick([0, price])}"]] * 4])
        lines += pick([[]] * 6 + [["account: ira"], ["position: Pair"], ["position: pair"], ["position: long"]])
        (j.root / f"journal/trades/{n}.md").write_text(
            "\n".join(["---", "type: trade", "quantity: 1", *lines, "---\n"])
        )
    j.call("get_strategy_performance")
    record = j._bookkeeper.books().record()
    counted = [[leg.id for leg in record.legs_of(str(n))] for n in range(70)]
    assert [[leg.id for leg in legs_with(j._store.index, f"journal/trades/{n}.md")] for n in range(70)] == counted
    assert sum(map(bool, counted)) > 10
