"""journal setup"""

import re
from argparse import ArgumentParser, Namespace

from ...journal import Journal
from ...model.errors import JournalError, invalid
from ...operations.registry import Reply
from .. import clients


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("client", choices=list(clients.known()))
    parser.add_argument("--server", default="journal", help="the server's name in the client (default: journal)")


def run(options: Namespace, journal: Journal) -> Reply:
    if not re.fullmatch(r"\w[\w-]{0,31}", options.server, re.ASCII):
        raise invalid("A server's name is up to 32 letters, digits and hyphens, such as journal-futures.")
    journal.call("journal_rules")  # refuses a root at which every tool would refuse
    client = clients.known()[options.client]
    try:
        reply = {"journal": str(journal.root), "server": clients.register(client, options.server, journal.root)}
        if client.skills:
            reply["skill"] = clients.install_skill(client.skills)
    except OSError as error:
        raise JournalError("io", f"{error}. Mend that, then retry.") from error
    return reply | {"next": f"Restart {client.title}, and ask it to set up your trading journal."}
