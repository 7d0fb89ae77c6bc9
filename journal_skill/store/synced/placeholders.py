"""Files whose content is in the cloud and not on this disk.

iCloud replaces x.md by a hidden .x.md.icloud. Dropbox, and a download that was cut short, leave an empty file.
"""

import os

from ...model.errors import JournalError

NOT_DOWNLOADED = "it is in iCloud and not on this disk. Choose Keep Downloaded for the journal's folder"
EMPTY = "it is empty, as a file is that has not been downloaded. Make it available offline, restore it, or delete it"


def placeholder_of(path: str) -> str:
    folder, name = os.path.split(path)
    return os.path.join(folder, f".{name}.icloud")


def stood_for(name: str) -> str:
    """The name of the file that a placeholder stands for. Any other name is returned as it is."""
    return name[1:-7] if name.endswith(".icloud") and name.startswith(".") and len(name) > 8 else name


def is_in_cloud(root: str, path: str) -> bool:
    full = os.path.join(root, path)
    return os.path.lexists(placeholder_of(full)) and not os.path.lexists(full)


def is_placeholder(root: str, path: str) -> bool:
    full = os.path.join(root, path)
    if not os.path.isfile(full):
        return is_in_cloud(root, path)
    return path.endswith((".md", ".jsonl")) and not os.path.getsize(full)


def not_here(path: str, why: str = NOT_DOWNLOADED) -> JournalError:
    return JournalError("io", f"{path} cannot be read: {why}, then retry.")
