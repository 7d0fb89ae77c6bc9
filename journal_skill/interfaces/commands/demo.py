"""journal demo"""

import tempfile
from argparse import ArgumentParser, Namespace

from ...journal import Journal
from ...model.errors import invalid
from ...operations.registry import Reply
from ...store.paths import default_root
from ..demo import build, tour
from ..terminal import progress_bar


def configure(parser: ArgumentParser) -> None:
    parser.epilog = "It is built in a new temporary folder, or in the missing or empty one that --root or --name gives."


def run(options: Namespace, journal: Journal) -> Reply | None:
    chosen = options.root or options.name
    if chosen and journal.root in (default_root().expanduser().resolve(), default_root("default").resolve()):
        raise invalid(f"{journal.root} is where your own journal is kept. Name another folder for the demo, or none.")
    with progress_bar() as progress:
        demo = build(journal.root if chosen else tempfile.mkdtemp(prefix="journal-demo-"), progress=progress)
    if options.json:
        return {"root": str(demo.root), "simulated": True}
    tour.show(demo)
    return None
