"""Finding a file's format from its content."""

import pkgutil
from functools import cache
from importlib import import_module
from string import punctuation
from types import ModuleType
from unicodedata import normalize

from ..model.errors import invalid
from ..model.instruments.currencies import FIAT
from ..model.statement import Statement
from . import formats
from .parsing.file import DATABASE
from .parsing.source import Source
from .spreadsheet import sheet


@cache
def known() -> dict[str, ModuleType]:
    """Every module in `formats` and its folders, but for those whose name starts with an underscore."""
    found = pkgutil.walk_packages(formats.__path__, f"{formats.__name__}.")
    modules = {module.name.rpartition(".")[2]: module.name for module in found if not module.ispkg}
    return {name: import_module(path) for name, path in modules.items() if not name.startswith("_")}


def claimants(source: Source) -> list[str]:
    return [name for name, module in known().items() if module.identify(source)]


def read(source: Source) -> Statement:
    """A file that no format claims, or that comes with a column mapping, is somebody's own sheet."""
    if source.kind == "html" and (text := source.text.lower()).rfind("<tr") > text.rfind("</table"):
        raise invalid(f"{source.name} is cut short: it ends in the middle of a table. Download it again.")
    claims = [] if source.columns else claimants(source)
    if len(claims) > 1:
        raise invalid(f"{source.name} looks like both {' and '.join(claims)}. Import each broker's file by itself.")
    if not claims and source.data.startswith(DATABASE):
        raise invalid(f"{source.name} is a database of no known program. Export its trades as CSV.")
    statement: Statement = (known()[claims[0]] if claims else sheet).extract(source)
    statement.currency = statement.currency or source.currency
    _check_currencies(source, statement)
    return statement


def _check_currencies(source: Source, statement: Statement) -> None:
    """A slip such as `USD.` in one row would make two instruments of one, and lose their result."""
    for written in {item.currency for item in statement.items() if item.currency}:
        meant = normalize("NFKC", written).strip(punctuation)
        if meant != written and meant in FIAT:
            raise invalid(f"{source.name} has the currency {written[:20]!r}. Write it as {meant}.")
