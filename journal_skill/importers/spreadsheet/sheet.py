"""A CSV or workbook that somebody keeps themselves, with a row for each trade or for each fill."""

from collections.abc import Mapping

from ...model.errors import JournalError
from ...model.statement import SHEET, Statement
from ..parsing.cells import Row
from ..parsing.source import Source
from ..parsing.table import Table
from . import doubts, headings, mapping, questions, sheet_currency, sheet_rows, unread
from .fills_or_trades import holds_fills
from .questions import Question
from .sheet_columns import RESULTS, Columns
from .sheet_fills import executions
from .sheet_trades import trades

MOST_ROUNDS = 4


def extract(source: Source) -> Statement:
    """What is not understood is asked. The sheet is then read on with the likely answers, to ask the rest too."""
    statement = Statement(format=SHEET)
    table = sheet_rows.find_table(source, statement)
    layout = mapping.layout(table)
    asked = latest = _read_with_care(_columns(table, statement, layout.columns))
    for _ in range(MOST_ROUNDS):
        if not questions.guesses(latest):
            break
        answers = {**layout.columns, **questions.guesses(asked)}
        latest = _read_with_care(_columns(table, Statement(format=SHEET), answers))
        asked = [
            *(question for question in asked if question.guess),
            *(q for q in latest if q not in asked or not q.guess),
        ]
    if asked:
        raise questions.refusal(source.name, asked, source.columns)
    if source.columns:
        statement.layout = layout
    before = mapping.remembered(source, table.header)
    if kept := {heading: name for heading, name in layout.columns.items() if before.get(heading) == name}:
        note = f'As for an earlier file of this layout, columns is {questions.spelled(kept)}. "auto" forgets one.'
        statement.notes.insert(0, note)
    return statement


def read(table: Table, statement: Statement, meanings: Mapping[str, str] | None = None) -> Statement:
    """Add the trades or fills of a known format's table. `meanings` is for the columns that it has of these."""
    known = {
        heading: name for heading, name in (meanings or {}).items() if mapping.position(table, heading) is not None
    }
    columns = _columns(table, statement, known)
    unread.ask_for_names_and_dates(columns)
    footers = [] if columns.questions else sheet_rows.set_aside(columns)
    if columns.questions:
        raise questions.refusal(table.source.name, [each._replace(guess={}) for each in columns.questions], {})
    _fill(columns, footers)
    return statement


def _columns(table: Table, statement: Statement, given: Mapping[str, str]) -> Columns:
    said = mapping.understood(table, given)
    return Columns(table, *headings.roles(table, said.columns), statement, said)


def _read_with_care(columns: Columns) -> list[Question]:
    unread.refuse_other_tables(columns)
    unread.ask_for_names_and_dates(columns)
    footers = [] if columns.questions else sheet_rows.set_aside(columns)
    if columns.table.rows:
        unread.ask_for_figures(columns)
    sheet_currency.ask_for_unread(columns)
    if columns.questions:
        if columns.is_sifted:
            doubts.ask_about_cells(columns)
        return columns.questions
    try:
        _fill(columns, footers)
    except JournalError as error:
        doubts.ask_about_cells(columns, error)
    else:
        doubts.ask_if_nothing_is_read(columns)
        doubts.ask_if_most_have_no_result(columns)
        doubts.ask_if_amount_is_money(columns)
        if not columns.cash_fits and not columns.roles.keys() & set(RESULTS):
            unread.ask_for_fees(columns)
    sheet_currency.ask_if_fees_are_foreign(columns)
    sheet_currency.ask_if_foreign(columns)
    return columns.questions


def _fill(columns: Columns, footers: list[Row]) -> None:
    if holds_fills(columns):
        columns.statement.executions = executions(columns)
    else:
        columns.statement.trades = trades(columns)
        _stated_total(columns, footers)
    columns.statement.columns = columns.mapping()


def _stated_total(columns: Columns, footers: list[Row]) -> None:
    if len(footers) == 1 and columns.net_column is not None:
        table = columns.table.only([*columns.table.rows, *footers])
        try:
            columns.statement.stated_net = table.numbers(columns.net_column)[-1]
        except JournalError:
            return
