"""Merging two versions of a page."""

import os
import tempfile

from .git import Git, GitError


def merged(git: Git, base: bytes, ours: bytes, theirs: bytes) -> bytes | None:
    """None where both changed the same lines."""
    with tempfile.TemporaryDirectory() as folder:
        files = [os.path.join(folder, name) for name in ("ours", "base", "theirs")]
        for file, content in zip(files, (ours, base, theirs), strict=True):
            with open(file, "wb") as out:
                out.write(content)
        try:
            return git.run("merge-file", "--stdout", *files)
        except GitError:
            return None
