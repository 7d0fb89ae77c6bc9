"""journal mcp"""

from argparse import ArgumentParser, Namespace

from ...journal import Journal
from ..mcp import serve_stdio


def configure(parser: ArgumentParser) -> None:
    """It has no options of its own."""


def run(options: Namespace, journal: Journal) -> None:
    serve_stdio(journal)
