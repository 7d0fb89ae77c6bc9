import math
import random

import numpy as np
import pytest

from journal_skill import JournalError
from journal_skill.model.rules.condition import Condition, describe, missing, ruled_out
from journal_skill.model.rules.grammar import parse_condition, parse_conditions


@pytest.mark.parametrize(
    ("line", "fact", "holds"),
    [
        ("symbol = NVDA | AMD", "amd", True),
        ("symbol = NVDA | AMD", "TSLA", False),
        ("symbol = MNQ", "MNQH6", True),
        ("symbol = MNQZ5", "MNQH6", False),
        ("symbol = NQ", "MNQH6", False),
        ("symbol != MNQ", "MNQH6", False),
        ("symbol = EUR/USD", "EURUSD.m", True),
        ("symbol = $NVDA", "NVDA", True),
        ("underlying = EUR/USD", "EURUSD", True),
        ("session != asia", "london", True),
        ("session is not asia | london", "London", False),
        ("tags = fomo | late", ["news", "FOMO"], True),
        ("tags != fomo", ["news", "fomo"], False),
        ("tags != fomo", [], True),
        ("tags = fomo", [], False),
        ("rsi>=70", 70, True),
        ("rsi above 70", 70, False),
        ("grade < 3", "good", False),
        ("hour = 9", 9.99, True),
        ("hour != 9", 10, True),
        ("weekday = fri", "Friday", True),
        ("direction = buy", "long", True),
        ("drawdown_pct >= 10", 0.1, True),
        ("drawdown_pct >= 0.1", 0.09, False),
        ("minutes_since_loss < 30", math.inf, False),
        ("minutes_since_loss >= 30", math.inf, True),
        ("rsi != 70", math.nan, False),
    ],
)
def test_what_holds(line, fact, holds):
    assert parse_condition(line).holds(fact) is holds


@pytest.mark.parametrize(
    ("line", "mask"),
    [
        ("rsi <= 9.5", [1, 1, 0, 0, 0]),
        ("rsi > 9", [0, 1, 1, 0, 1]),
        ("rsi = 9 | 10", [1, 0, 1, 0, 0]),
        ("rsi != 9", [0, 1, 1, 0, 1]),
        ("hour = 9", [1, 1, 0, 0, 0]),
        ("grade != good", [1, 1, 1, 0, 1]),
    ],
)
def test_a_column_is_tested_at_once_and_an_unknown_never_holds(line, mask):
    found = parse_condition(line).holds_for(np.array([9, 9.5, 10, np.nan, np.inf]))
    assert found.dtype == bool and found.tolist() == list(map(bool, mask))


def test_any_name_and_value_is_read_back_as_written():
    pieces = [*"|=<>!\\\"',$x1é", " | ", " is ", " above ", " ", ">=", "!=", "\\|", "[[a|b]]"]
    draw = random.Random(0)

    def text():
        return "".join(draw.choices(pieces, k=draw.randint(1, 5))).strip() or "x"

    for _ in range(3000):
        condition = Condition(text(), draw.choice(["=", "!="]), text(), tuple(text() for _ in range(draw.randrange(3))))
        assert parse_conditions([str(condition)]) == (condition,)


@pytest.mark.parametrize(
    "line",
    ["side = left", "day = 3", "atr >= 2", "context_x = a", "underlying >= 431.5", "pnl_today = red", "r:r % < 2"],
)
def test_the_users_own_properties_keep_their_names(line):
    assert str(parse_condition(line)) == line


@pytest.mark.parametrize(
    ("given", "line"),
    [
        ({"rsi_max": 30}, "rsi <= 30"),
        ({"min_rsi": 30}, "rsi >= 30"),
        ({"rsi_at_least": 30}, "rsi >= 30"),
        ({"rsi": {"$lt": 30}}, "rsi < 30"),
        ({"entry_price": "under 95"}, "price < 95"),
        ({"symbol": "NVDA | AMD"}, "symbol = NVDA | AMD"),
        ({"context_regime_not_in": ["ranging", "volatile"]}, "regime != ranging | volatile"),
        ({"setup": ["A|B"]}, r"setup = A\|B"),
        ({"side": "sell"}, "direction = short"),
        ({"news": True}, "news = true"),
    ],
)
def test_an_object_says_the_same_as_a_line(given, line):
    assert parse_conditions(given) == parse_conditions([line])


@pytest.mark.parametrize(
    "line",
    [
        *("asia", "= asia", "session =", "session = asia |", "rsi >= high", "rsi = high", "rsi < 1 | 2", "rsi < nan"),
        *("symbol > 5", "weekday = payday", "drawdown_pct > 150"),
    ],
)
def test_what_nothing_could_meet_is_refused(line):
    with pytest.raises(JournalError):
        parse_condition(line)


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ([], "every trade"),
        (["symbol = NVDA | AMD", "session != asia"], "symbol NVDA or AMD and session other than asia"),
        (["rsi <= 30"], "rsi 30 or less"),
        (["rsi > 30", "rsi <= 70"], "rsi over 30 and 70 or less"),
        (["rsi < 70", "rsi >= 30"], "rsi 30 to under 70"),
        (["tags = fomo", "tags = late"], "tags fomo and late"),
        (["hour >= 9.5", "hour < 11"], "hour 09:30 to 11:00"),
        (["hour > 20"], "hour after 20:00"),
    ],
)
def test_conditions_in_words(lines, words):
    assert describe(parse_conditions(lines)) == words


def test_a_fact_that_is_not_known_rules_nothing_out():
    where = parse_conditions(["session != asia", "rsi >= 70"])
    assert missing(where, {"rsi": 80}) == ["session"]
    assert [ruled_out(where, {"rsi": rsi}) for rsi in (80, 60)] == [False, True]
