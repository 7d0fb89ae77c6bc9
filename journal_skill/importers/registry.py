"""Finding a file's format from its content."""

import pkgutil
from functools import cache
from importlib import import_module
from types import ModuleType

from ..model.errors import invalid
from ..model.statement import Statement
from . import formats, sheet
from .source import Source


@cache
def known() -> dict[str, ModuleType]:
    """Every module in `formats`, but for those whose name starts with an underscore."""
    names = [found.name for found in pkgutil.iter_modules(formats.__path__) if not found.name.startswith("_")]
    return {name: import_module(f".{name}", formats.__name__) for name in names}


def read(source: Source) -> Statement:
    """A file that no format claims, or that comes with a column mapping, is somebody's own sheet."""
    claims = [] if source.columns else [name for name, module in known().items() if module.identify(source)]
    if len(claims) > 1:
        raise invalid(f"{source.name} looks like both {' and '.join(claims)}. Import each broker's file by itself.")
    statement: Statement = (known()[claims[0]] if claims else sheet).extract(source)
    return statement
