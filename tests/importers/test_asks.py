"""What an import asks for is named beside its message, so that a form can show a field for it."""

from base64 import b64encode

import pytest

from journal_skill import JournalError

FOREIGN = "Mein Depot\nPapier,Wann,Ertrag\nSAP,2026-03-02,5\n"


@pytest.mark.parametrize(
    ("content", "asks"),
    [
        ("Symbol,Closed,PnL\nAMD,03/02/2026,5\n", {"date_order": None, "columns": {}}),
        ("Symbol;Closed;PnL\nAMD;2026-03-02;1,500\n", {"decimal_mark": None, "columns": {}}),
        ("Side,Closed,PnL\nlong,2026-03-02,5\n", {"symbol": None, "columns": {}}),
        ("Symbol,Side,PnL\nAMD,long,5\n", {"date": None, "columns": {}}),
        ("Name,Closed,PnL\nAMD,2026-03-02,5\n", {"symbol": None, "columns": {"Name": "symbol"}}),
        ("Symbol,Closed,PnL\nAMD,2026-03-02,¥500\n", {"currency": "JPY", "columns": {}}),
        (FOREIGN, {"columns": {}}),
    ],
)
def test_a_refusal_names_what_would_answer_it(j, content, asks):
    with pytest.raises(JournalError) as refused:
        j.call("import_content", name="a.csv", content=content)
    assert refused.value.reply()["asks"] == asks


def test_a_preview_asks_for_the_zone_until_it_is_given(j):
    file = {"name": "a.csv", "content": "Symbol,Closed,PnL\nAMD,2026-03-02 10:00,5\n", "dry_run": True}
    assert j.call("import_content", **file)["asks"] == {"timezone": None}
    assert "asks" not in j.call("import_content", **file, timezone="UTC+2")


def test_a_sheet_with_no_known_heading_is_outlined(j):
    sent = b64encode(FOREIGN.encode()).decode()
    assert j.call("get_sheet_columns", name="a.csv", content=sent, columns={"Papier": "symbol"})["columns"] == [
        {"heading": "Papier", "cells": ["SAP"], "holds": "symbol"},
        {"heading": "Wann", "cells": ["2026-03-02"], "holds": "property"},
        {"heading": "Ertrag", "cells": ["5"], "holds": "property"},
    ]


def test_a_web_page_that_ends_inside_a_table_is_refused(j):
    page = "<html><table><tr><td>Symbol<td>Closed<td>PnL</tr><tr><td>AMD<td>2026-03-02<td>5</tr>"
    with pytest.raises(JournalError, match="cut short"):
        j.call("import_content", name="a.htm", content=page)
    assert j.call("import_content", name="a.htm", content=f"{page}</table>")["imported"] == 1
