"""journal share"""

from argparse import ArgumentParser, Namespace

from ...journal import Journal
from ...operations.registry import Reply


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("remote", nargs="?", help="a git remote's address, which is remembered, or its name")
    parser.add_argument("--no-push", action="store_true", help="take in the others' work, and send nothing")


def run(options: Namespace, journal: Journal) -> Reply:
    return journal.share(options.remote, push=not options.no_push)
