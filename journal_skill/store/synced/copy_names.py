"""What a file's name says of its being a second version of another."""

import os
import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from .placeholders import is_in_cloud


class Mark(IntEnum):
    """How far the end of a name shows that a sync program made it."""

    LOOSE = 1
    """`x-laptop`, `x copy`, `x (old)`: people name pages so far more often."""
    LIKELY = 2
    """iCloud's `x 2`, Google Drive's `x (1)` and OneDrive's `x-OFFICE-PC`, which a person may also choose."""
    SURE = 3
    """`x (Ann's conflicted copy 2026-03-02)`, `x.sync-conflict-20260302-…` and `x-DESKTOP-4F7K2QX`."""


class Original(NamedTuple):
    path: str
    mark: Mark


BRACKETS = re.compile(r" ?[(（](?:[^()（）]|\([^()]*\))*[)）]")
CONFLICT = re.compile(r"(?i)[ck]onfli[ckt]|конфл[иі]кт|競合|問題のあるコピー|冲突|衝突|충돌|çakış|ขัดแย้ง")
DATE_OR_COPY = re.compile(
    r"(?i)\d{4}-\d\d-\d\d|[ck][oó]p[iy]|[кk]оп[иі]|コピー|副本|複本|사본|salinan"
    r"|(case|sync|encoding|whitespace) conflict"
)
TAGGED = re.compile(r"(\.sync-|_)conflict-\d{8}-\d{6}|-(DESKTOP|LAPTOP)-[A-Z0-9]{7,8}(-\d+)?$")
NUMBERED = re.compile(r" (\d{1,3})$| ?\((\d{1,3})\)$")
DATED = re.compile(r" \d{4}-\d\d-\d\d[ \d]*[)）]$")
"""Dropbox's wording in a language that is not known here."""
MACHINE = re.compile(r"-(?=[^\W\d_])")
BY_HAND = re.compile(r" - \w+( \(\d+\))?$| copy( \d+)?$")
PLAIN = re.compile(r"[a-z0-9/.-]*")


def originals(path: str, *, loose: bool = True) -> list[Original]:
    """The files that this may be a copy of, by its own name or its folder's, the likeliest first."""
    if not loose and PLAIN.fullmatch(path) and "conflict" not in path:
        return []
    stem, extension = os.path.splitext(path)
    parts = stem.split("/")
    found = [
        Original("/".join([*parts[:at], name, *parts[at + 1 :]]) + extension, mark)
        for at, part in enumerate(parts)
        for name, mark in _unmarked(part)
        if name and (loose or mark > Mark.LOOSE)
    ]
    return sorted(found, key=lambda original: (-original.mark, len(original.path)))


def unmarked(path: str) -> str:
    """Without what is surely a sync program's mark."""
    return next((found.path for found in originals(path, loose=False) if found.mark is Mark.SURE), path)


def copies_of(root: str, path: str, least: Mark) -> list[str]:
    """Those beside it, by their names alone. The first is the one to stand in for it."""
    folder = os.path.dirname(path)
    try:
        beside = [f"{folder}/{name}".lstrip("/") for name in os.listdir(os.path.join(root, folder))]
    except OSError:
        return []
    found = [
        other for other in beside if any(path == of and mark >= least for of, mark in originals(other, loose=False))
    ]
    return sorted(found, key=lambda other: (len(other), other))


def standing_in(root: str, path: str) -> str:
    """The file to read for one of a fixed name, such as settings.md: itself, or its copy if it is gone."""
    if os.path.lexists(os.path.join(root, path)) or is_in_cloud(root, path):
        return path
    return next(iter(copies_of(root, path, Mark.LIKELY)), path)


def _unmarked(name: str) -> Iterator[tuple[str, Mark]]:
    groups = list(BRACKETS.finditer(name))
    sure = [group for group in groups if CONFLICT.search(group[0]) and DATE_OR_COPY.search(group[0])]
    if starts := [found.start() for found in (*sure, TAGGED.search(name)) if found]:
        yield name[: min(starts)], Mark.SURE
    if numbered := NUMBERED.search(name):
        yield name[: numbered.start()], Mark.LIKELY
        if int(numbered[1] or 0) > 2:  # iCloud's first copy, should the original be gone
            yield f"{name[: numbered.start()]} 2", Mark.LIKELY
    elif groups and groups[-1].end() == len(name):
        yield name[: groups[-1].start()], Mark.LIKELY if DATED.search(name) else Mark.LOOSE
    if by_hand := BY_HAND.search(name):
        yield name[: by_hand.start()], Mark.LOOSE
    for hyphen in MACHINE.finditer(name):
        yield name[: hyphen.start()], Mark.LOOSE if name[hyphen.end()].islower() else Mark.LIKELY
