"""Merging two versions of a text, given the version that both came from."""

import os
import re
import tempfile
import uuid
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise, takewhile
from pathlib import Path
from typing import NamedTuple, TypeVar

from .command import Git, GitError

Item = TypeVar("Item", bound=Hashable)


class Merge(NamedTuple):
    text: str
    """Where both changed the same lines it has theirs. Where both added lines it has theirs, then ours."""
    clashed: bool
    both_added: bool = False


class Hunk(NamedTuple):
    """Lines of the three versions. Where git could merge them, all three have the result."""

    ours: str
    base: str
    theirs: str


def merged(git: Git, base: bytes, ours: bytes, theirs: bytes) -> bytes | None:
    """None where both touched the same place."""
    if b"\0" in base + ours + theirs:
        return None
    merge = merge_lines(git, *(content.decode("latin-1") for content in (base, ours, theirs)))
    return None if merge.clashed or merge.both_added else merge.text.encode("latin-1")


def merge_lines(git: Git, base: str, ours: str, theirs: str) -> Merge:
    hunks = _hunks(git, base, ours, theirs)
    text = "".join(each.theirs if each.base else _both(each.theirs, each.ours) for each in hunks)
    bases = [each.base for each in hunks if each.ours != each.theirs]
    return Merge(text, any(bases), not all(bases))


def passages(git: Git, base: str, ours: str, theirs: str) -> Iterator[tuple[str, str]]:
    """The merged text in pieces, each as we have it and as they do. Those differ where both changed the same line,
    or added lines in one place. Unlike git, it merges changes to lines that are next to each other."""
    for hunk in _hunks(git, base, ours, theirs):
        apart = _merged_apart(hunk) if hunk.ours != hunk.theirs else None
        yield (hunk.ours, hunk.theirs) if apart is None else (apart, apart)


def _merged_apart(hunk: Hunk) -> str | None:
    """None unless the two changed different lines."""
    ours, base, theirs = (text.splitlines(keepends=True) for text in hunk)
    edits = sorted(
        (start, end, "".join(lines[first:last]))
        for lines in (ours, theirs)
        for kind, start, end, first, last in SequenceMatcher(None, base, lines, autojunk=False).get_opcodes()
        if kind != "equal"
    )
    if any(later[0] < earlier[1] or later[:2] == earlier[:2] for earlier, later in pairwise(edits)):
        return None
    for start, end, text in reversed(edits):
        base[start:end] = [text]
    return "".join(base)


def _hunks(git: Git, base: str, ours: str, theirs: str) -> list[Hunk]:
    if base in (ours, theirs) or ours == theirs:
        return [Hunk(*[theirs if base == ours else ours] * 3)]
    label = uuid.uuid4().hex  # so that no line of a page is taken for one of git's markers
    with tempfile.TemporaryDirectory() as folder:
        files = [os.path.join(folder, name) for name in ("ours", "base", "theirs")]
        for file, text in zip(files, (ours, base, theirs), strict=True):
            Path(file).write_bytes(text.encode())
        size = 7 + max(map(len, re.findall("(?m)^=+", f"{base}\n{ours}\n{theirs}")), default=0)
        options = ("--stdout", "--diff3", f"--marker-size={size}", *["-L", label] * 3)
        status, output, said = git.attempt("merge-file", *options, *files)
    if not 0 <= status < 128:  # below that, it counts the conflicts
        raise GitError("merge-file", said)
    hunk = re.compile(rf"(?ms)^<+ {label}\r?\n(.*?)^\|+ {label}\r?\n(.*?)^={{{size}}}\r?\n(.*?)^>+ {label}\r?\n")
    pieces = hunk.split(output.decode())  # merged text, then the three sides of a conflict, and so on
    return [
        Hunk(*sides)
        for at in range(0, len(pieces), 4)
        for sides in ([pieces[at]] * 3, pieces[at + 1 : at + 4])
        if sides
    ]


def _both(first: str, second: str) -> str:
    """A heading that both added is kept once. Prose gets a paragraph of its own, and a list goes on."""
    rest = second[len(shared := common_start(first, second)) :]
    prose = first != shared and not first.endswith("\n\n") and re.match(r"[^\s\d*+|-]", rest)
    return first + "\n" * bool(prose) + rest


def common_start(first: str, second: str) -> str:
    """In whole lines."""
    pairs = zip(first.splitlines(keepends=True), second.splitlines(keepends=True), strict=False)
    return "".join(line for line, _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


def merge_items(base: Sequence[Item], ours: Sequence[Item], theirs: Sequence[Item]) -> tuple[list[Item], list[Item]]:
    """Their items without those that we took out, and the items that only we added."""
    was, mine, other = Counter(base), Counter(ours), Counter(theirs)
    return _without(theirs, (was - mine) - (was - other)), _without(ours, was | other)


def _without(items: Iterable[Item], unwanted: Counter[Item]) -> list[Item]:
    kept = []
    for item in items:
        unwanted[item] -= 1
        if unwanted[item] < 0:
            kept.append(item)
    return kept
