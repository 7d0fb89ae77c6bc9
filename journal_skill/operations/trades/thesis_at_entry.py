"""The thesis that the trader's disk held when a trade was entered, whatever has become of its page."""

from collections.abc import Iterator
from datetime import datetime
from difflib import SequenceMatcher
from functools import cached_property
from typing import NamedTuple

from ...model.trade import Trade
from ...model.trade_edits.repeats.retries import RETRY
from ...store.git import history
from ...store.git.command import Git
from ...store.git.history import Change, Commit
from ...store.pages import links
from ...store.pages.page import Page, parse
from ...store.store import Store
from ...store.theses.thesis_page import FOLDER
from . import find_thesis

RENAMED = 0.6
"""The share of its lines that a page under a new name must have kept, to be taken for the same page."""


class Hindsight(NamedTuple):
    """A trade, and the time from which it is looked back on."""

    trade: Trade
    path: str
    commits: list[Commit]
    """Of its page, newest first."""
    until: datetime | None

    def knows(self, time: datetime) -> bool:
        return self.until is None or time <= self.until

    def after_recording(self, git: Git, places: list[str]) -> set[str]:
        """The commits to these places since the trade's first."""
        return history.after(git, self.commits[-1].id, places) if self.commits else set()


class Version(NamedTuple):
    path: str
    """The page's name then."""
    text: str
    commit: str | None
    """None for an edit by hand that is not committed."""


class Shelf:
    """The theses of the journal, as they stood at a trade's entry or when it was recorded."""

    def __init__(self, store: Store, past: Hindsight) -> None:
        self._store, self._git, self._past = store, store.git, past
        self._present = find_thesis.present(store.index)
        link = past.trade.thesis
        self.linked = store.index.resolve(find_thesis.target_of(link), past.path) if link else None
        """The page that the trade's link reaches today."""
        self.revisions = history.commits(self._git, self.linked) if self.linked else []

    def at(self, moment: datetime) -> list[Version]:
        """The trade's own thesis or, failing that, those that were then live and about its symbol."""
        if self.linked and (version := self._linked_at(moment)):
            return [version]
        then = {path: version for path in self._paths() if (version := self._version_at(path, moment))}
        gone = [path for path in then if not self._store.is_file(path)]
        for target in self._link_targets():
            if found := links.resolve(target, self._past.path, [p for p in gone if _is_named(p, target)]):
                return [then[found]]
        about = find_thesis.live_about({p: parse(v.text).properties for p, v in then.items()}, self._past.trade.symbol)
        superseded = [path for path in about if path in gone and self._is_superseded(then[path], about)]
        return [then[path] for path in about if path not in superseded]

    def present_name(self, version: Version) -> str | None:
        """None if the page was deleted. A rename in an editor is known by the text, until it is committed."""
        if version.path == self.linked or version.path in (commit.path for commit in self.revisions):
            return self.linked
        if self._store.is_file(version.path):
            return version.path
        if (moved := history.present_name(self._git, version.path)) and self._store.is_file(moved):
            return moved
        last = next(
            filter(None, (self._text(change.commit, version.path) for change in self._changes(version.path))), ""
        )
        newer = [path for path in self._present if not self._text(version.commit or "HEAD", path)]
        likeness = {path: _likeness(last, self._store.index.page(path).text) for path in newer}
        fitting = [path for path in newer if likeness[path] >= RENAMED or path == self.linked]
        return max(fitting, key=lambda path: (path == self.linked, likeness[path]), default=None)

    def was_told_while_open(self) -> bool:
        return self._as_recorded.get("status") == "open" and not self._as_recorded.get("source")

    def _linked_at(self, moment: datetime) -> Version | None:
        assert self.linked
        if on_disk := self._on_disk_by(self.linked, moment):
            return on_disk
        last = next((commit for commit in self.revisions if self._made_by(moment, commit.id, commit.time)), None)
        text = last and self._text(last.id, last.path or self.linked)
        return Version(last.path or self.linked, text, last.id) if last and text else None

    def _version_at(self, path: str, moment: datetime) -> Version | None:
        if on_disk := self._on_disk_by(path, moment):
            return on_disk
        made = (change for change in self._changes(path) if self._made_by(moment, change.commit, change.time))
        last = next(made, None)
        return Version(path, text, last.commit) if last and (text := self._text(last.commit, path)) else None

    def _made_by(self, moment: datetime, commit: str, time: datetime) -> bool:
        """Within one second, only the order of the commits can tell."""
        return time < moment or (time == moment and commit not in self._later)

    def _on_disk_by(self, path: str, moment: datetime) -> Version | None:
        if history.modified(self._git, path) >= moment:
            return None
        text = _plain(self._store.read(path))
        if text == self._text("HEAD", path) or history.edited_at(self._git, [path], moment) >= moment:
            return None
        return Version(path, text, None)

    def _is_superseded(self, version: Version, others: list[str]) -> bool:
        """Whether a page that is gone had left by the entry, though no commit says so. A trade that was recorded as
        it was entered would have been linked to it."""
        trade, commits = self._past.trade, self._past.commits
        told_at_once = trade.ticker and not trade.source and commits and commits[-1].time - trade.began <= RETRY
        return bool(told_at_once and not trade.thesis) or self.present_name(version) in others

    def _link_targets(self) -> Iterator[str]:
        """As the link is, and as it was first written: a rename may have changed either the page or both."""
        if link := self._past.trade.thesis:
            yield find_thesis.target_of(link)
            if recorded := self._as_recorded.get("thesis"):
                yield find_thesis.target_of(recorded)

    @cached_property
    def _as_recorded(self) -> Page:
        """The trade's page in its first commit."""
        return parse("".join(self._text(first.id, first.path or "") for first in self._past.commits[-1:]))

    def _paths(self) -> list[str]:
        ever = {path for change in self._log for path in change.files}
        return sorted(path for path in ever | {*self._present} if path.endswith(".md"))

    def _changes(self, path: str) -> list[Change]:
        return [change for change in self._log if path in change.files]

    @cached_property
    def _places(self) -> list[str]:
        named = [f"{target.removesuffix('.md')}.md" for target in self._link_targets() if _is_path(target)]
        return [
            FOLDER,
            *(path for path in (*self._present, *named) if not path.startswith(FOLDER)),
        ]

    @cached_property
    def _log(self) -> list[Change]:
        return history.log(self._git, self._places)

    @cached_property
    def _later(self) -> set[str]:
        return self._past.after_recording(self._git, [*self._places, *filter(None, (c.path for c in self.revisions))])

    def _text(self, commit: str, path: str) -> str:
        return _plain(history.content_at(self._git, commit, path)) if history.has_commits(self._git) else ""


def _plain(content: bytes | None) -> str:
    return (content or b"").decode(errors="replace").replace("\r\n", "\n")


def _is_named(path: str, target: str) -> bool:
    return links.link_name(path) == links.link_name(target)


def _is_path(target: str) -> bool:
    return target.startswith("journal/") and ".." not in target and target.isprintable()


def _likeness(one: str, other: str) -> float:
    lines = [list(filter(None, text.splitlines())) for text in (one, other)]
    return SequenceMatcher(None, lines[0], lines[1]).ratio()
