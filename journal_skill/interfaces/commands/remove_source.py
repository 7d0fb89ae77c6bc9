"""journal remove-source"""

from argparse import ArgumentParser, Namespace

from ...journal import Journal
from ...operations.registry import Reply


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("path", help="from the journal's root, such as raw/data/export.csv")


def run(options: Namespace, journal: Journal) -> Reply:
    return journal.remove_source(options.path)
