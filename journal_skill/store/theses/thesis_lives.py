"""Every version of every thesis, from one reading of the history. Those that were deleted are here too."""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from ...model.theses.thesis import Level, Thesis
from ..git import history
from ..pages.page import parse
from ..store import Store
from . import thesis_page


class Version(NamedTuple):
    time: datetime
    commit: str | None
    """None for an edit by hand that is not committed."""
    thesis: Thesis


@dataclass(eq=False)
class Life:
    names: list[str]
    """The paths that it has had, the latest last."""
    versions: list[Version] = field(default_factory=list)
    """Oldest first."""
    deleted: datetime | None = None

    @property
    def path(self) -> str:
        return self.names[-1]

    @property
    def latest(self) -> Thesis:
        return self.versions[-1].thesis

    @property
    def written(self) -> datetime:
        return min(self.latest.written or self.versions[0].time, self.versions[0].time)

    @property
    def ended(self) -> datetime | None:
        """Not known of one whose first version had ended."""
        live = [n for n, version in enumerate(self.versions) if not version.thesis.ended]
        return self.versions[live[-1] + 1].time if live and self.latest.ended else None

    @property
    def first_conviction(self) -> str | None:
        """The first that was stated while the outcome was open."""
        undecided = (v.thesis for v in self.versions if not (v.thesis.ended or v.thesis.verdict))
        return next((thesis.conviction for thesis in undecided if thesis.conviction), None)

    def named_since(self, level: Level) -> datetime:
        """A level that was moved says nothing of the prices before."""
        lacking = [n for n, v in enumerate(self.versions) if level[:2] not in [own[:2] for own in v.thesis.levels]]
        return self.versions[lacking[-1] + 1].time if lacking else self.written

    def as_of(self, moment: datetime) -> "Life":
        deleted = self.deleted if self.deleted and self.deleted <= moment else None
        return Life(self.names, [version for version in self.versions if version.time <= moment], deleted)


def lives(store: Store, present: Collection[str], now: datetime) -> list[Life]:
    """`present` are the theses on disk."""
    places = [thesis_page.FOLDER, *(path for path in present if not path.startswith(thesis_page.FOLDER))]
    committed, gone = _committed(store, places)
    began = history.began(store.git) if any(path not in committed for path in present) else None
    for path in present:
        life, thesis = committed.setdefault(path, Life([path])), _read(store, store.index.page(path).text)
        if not life.versions or thesis != life.latest:
            earlier = life.versions[-1].time if life.versions else began
            life.versions.append(
                Version(history.saved_at(history.modified(store.git, path), earlier, now), None, thesis)
            )
    for path in [path for path in committed if path not in present]:
        gone.append(life := committed.pop(path))
        life.deleted = now
    return [*(life for life in reversed(gone) if not _goes_on(life, committed.values())), *committed.values()]


def _committed(store: Store, places: list[str]) -> tuple[dict[str, Life], list[Life]]:
    """By path, those that the last commit has; and those that were deleted."""
    kept: dict[str, Life] = {}
    gone = []
    for commit, time, path, former in history.page_changes(store.git, places):
        content = history.content_at(store.git, commit, path)
        thesis = None if content is None else _read(store, content.decode(errors="replace"))
        life = kept.pop(former or path, None)
        if life and (
            thesis is None or (former and thesis.symbol != life.latest.symbol)
        ):  # a template's pages are alike
            life.deleted = time
            gone.append(life)
            life = None
        if thesis:
            life = kept[path] = life or Life([path])
            life.names += [path] if path != life.path else []
            life.versions.append(Version(time, commit, thesis))
    return kept, gone


def _goes_on(old: Life, others: Collection[Life]) -> bool:
    """An editor's rename, and a deletion that is undone, look like a new page. Join it to the one that it continues."""
    last = old.versions[-1]
    for new in others:
        first = new.versions[0]
        overlap = old.deleted and first.time <= old.deleted
        renamed = overlap and last.thesis.title and _subject(first.thesis) == _subject(last.thesis)
        if last.time <= first.time and (renamed or first.thesis == last.thesis):
            new.names[:0], new.versions[:0] = old.names, old.versions
            return True
    return False


def _subject(thesis: Thesis) -> tuple[str | None, ...]:
    return thesis.title, thesis.symbol, thesis.direction


def _read(store: Store, text: str) -> Thesis:
    return thesis_page.read(parse(text.replace("\r\n", "\n")), store.settings.zone)
