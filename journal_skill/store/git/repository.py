"""Making the journal's git repository."""

import os
import shutil
import tempfile
from pathlib import Path

from .command import Git

NURSERY = ".journal-git-"


def has_repository(git: Git) -> bool:
    return os.path.exists(os.path.join(git.folder, "HEAD"))


def make_repository(git: Git) -> None:
    """It is made aside and renamed, so that a kill cannot leave half of one."""
    if os.path.lexists(git.folder):
        git.run("init", "--quiet", "--initial-branch=main")
        return
    aside = Git(tempfile.mkdtemp(prefix=NURSERY, dir=git.root))
    try:
        aside.run("init", "--quiet", "--initial-branch=main")
        os.rename(aside.folder, git.folder)
    finally:
        for left in Path(git.root).glob(f"{NURSERY}*"):
            shutil.rmtree(left, ignore_errors=True)


def exclude_derived(git: Git) -> None:
    """A vault keeps its own .gitignore, so the derived files are also ignored from within .git."""
    file = Path(git.common, "info", "exclude")
    if not file.exists() or b".journal-*" not in file.read_bytes():
        file.parent.mkdir(exist_ok=True)
        with file.open("ab") as exclude:
            exclude.write(b"\n.journal-*\n")
