"""journal mcp"""

from argparse import ArgumentParser, Namespace

from ...journal import Journal
from .. import mcp_progress
from ..mcp import serve_stdio


def configure(parser: ArgumentParser) -> None:
    """It has no options of its own."""


def run(options: Namespace, journal: Journal) -> None:
    with Journal(journal.root, progress=mcp_progress.report) as served:
        serve_stdio(served)
