"""journal mcp"""

import contextlib
from argparse import ArgumentParser
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from .. import mcp_progress
from ..mcp import serve_stdio

if TYPE_CHECKING:
    from ...journal import Journal


def configure(parser: ArgumentParser) -> None:
    """It has no options of its own."""


def run(root: Path) -> None:
    """A client waits for the list of tools, which needs no journal. So that is loaded afterwards."""
    with contextlib.ExitStack() as stack:

        @cache
        def opened() -> "Journal":
            from ...journal import Journal

            return stack.enter_context(Journal(root, progress=mcp_progress.report))

        serve_stdio(opened)
