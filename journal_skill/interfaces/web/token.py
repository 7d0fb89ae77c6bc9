"""The secret that every request needs."""

import os
import re
import secrets
from pathlib import Path

from ...model.errors import invalid


def load_token() -> str:
    """JOURNAL_TOKEN, else the user's own, made on first use and kept outside every journal."""
    file = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "journal-skill" / "token"
    token = os.environ.get("JOURNAL_TOKEN", "").strip() or _stored(file)
    if not re.fullmatch(r"[!-~]+", token):
        raise invalid(f"The token must be ASCII with no spaces. Change JOURNAL_TOKEN, or delete {file}.")
    return token


def _stored(file: Path) -> str:
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with open(file, "a+", encoding="latin-1", opener=lambda path, flags: os.open(path, flags, 0o600)) as stored:
        if not stored.tell():
            print(secrets.token_urlsafe(32), file=stored, flush=True)
        stored.seek(0)  # where two servers start at once, both take the first line
        return stored.readline().strip()
