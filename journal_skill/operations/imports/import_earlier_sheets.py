"""Exports that an earlier version took for somebody's own sheet, and so filed under other symbols or sizes."""

from ...model.errors import invalid
from ...model.imported import ImportLog, Origin
from ...model.statement import SHEET
from ..context import Context

TELLTALES = {"hyperliquid": b"closedPnl", "kraken": b"ordertxid", "tradervue": b"Exec Count"}
"""For each source, a heading of that export."""


def refuse_overlap(ctx: Context, log: ImportLog, file: Origin) -> None:
    """A later export's fills would not be known among those trades, and would count twice."""
    heading = TELLTALES.get(file.format.partition("-")[0])
    read_since = {origin.digest for origin in log.origins.values() if not origin.is_outdated}
    sheets = {o.digest: o.source for o in log.origins.values() if o.format == SHEET and o.digest not in read_since}
    if heading is None or file.digest in sheets:
        return
    if alike := [path for path in sheets.values() if heading in (ctx.store.read(ctx.store.inside(path)) or b"")[:300]]:
        raise invalid(
            f"An earlier version read {', '.join(alike[:5])} as a sheet, so this file's trades could count twice. "
            "Import that again with reread, and then this file."
        )
