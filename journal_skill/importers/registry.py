"""Finding a file's format from its content."""

import pkgutil
from functools import cache
from importlib import import_module
from types import ModuleType

from ..model.errors import invalid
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
    claims = [] if source.columns else claimants(source)
    if len(claims) > 1:
        raise invalid(f"{source.name} looks like both {' and '.join(claims)}. Import each broker's file by itself.")
    if not claims and source.data.startswith(DATABASE):
        raise invalid(f"{source.name} is a database of no known program. Export its trades as CSV.")
    statement: Statement = (known()[claims[0]] if claims else sheet).extract(source)
    statement.currency = statement.currency or source.currency
    return statement
