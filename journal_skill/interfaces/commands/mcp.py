"""journal mcp"""

import gc
from argparse import ArgumentParser, Namespace

from ...journal import Journal


def configure(parser: ArgumentParser) -> None:
    """It has no options of its own."""


def run(options: Namespace, journal: Journal) -> None:
    gc.disable()  # the imports make many objects and no garbage
    from .. import mcp_progress
    from ..mcp import serve_stdio

    gc.freeze()
    gc.enable()
    with Journal(journal.root, progress=mcp_progress.report) as served:
        serve_stdio(served)
