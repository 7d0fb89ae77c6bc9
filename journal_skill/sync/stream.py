"""Bringing one feed into a journal. The files that earlier runs left in raw/statements are its only memory."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import orjson

from ..model.errors import invalid
from .feed import Cursor, Feed, Options, Record, iso
from .http import Unavailable

Importer = Callable[..., dict[str, Any]]
"""The operation import_content."""


@dataclass
class Stream:
    """What has been fetched of one feed for one account."""

    folder: Path
    identity: dict[str, str | None]
    """How its files begin: the feed, the broker's number for the account, and the user's name for it."""
    since: int | None = None
    timezone: str | None = None
    marks: dict[str, int] = field(default_factory=dict)
    key_mark: str | None = None
    _seen: set[int] = field(default_factory=set)
    _read: set[str] = field(default_factory=set)

    def sync(self, feed: Feed, options: Options, importer: Importer) -> dict[str, Any]:
        """Import the records that no file holds yet, if there are any. A failure keeps the history up to there."""
        self._catch_up()
        since = next(given for given in (options.since, self.since, 0) if given is not None)
        new_key = self.key_mark not in (None, feed.key_mark)
        afresh = new_key or since < (self.since or 0)
        cursor = Cursor(since, dict.fromkeys(self.marks, 0) if afresh else dict(self.marks))
        fetched: dict[int, Record] = {}
        try:
            for record in feed.fetch(cursor):
                fetched[_fingerprint(record)] = record
        except (KeyError, TypeError, ValueError) as error:
            raise Unavailable(
                f"The reply for {feed.name} is not as documented ({error!r}). Sync again later."
            ) from None
        except Unavailable as failure:
            so_far = Cursor(max(since, self.since or 0), cursor.reached)  # an earlier `since` is yet to be done
            if new_key or not self._import(fetched, so_far, feed, options, importer)["new_records"]:
                raise
            kept = f"The journal has {feed.name} up to {iso(min(cursor.reached.values()))[:10]} only."
            raise Unavailable(f"{failure.message} {kept}", failure.wait) from None
        if new_key:
            self._check_same_account(fetched, feed, options)
        reply = self._import(fetched, cursor, feed, options, importer)
        self._seen |= fetched.keys()
        self.since, self.marks = since, cursor.marks
        if fetched or not new_key:  # else it is not yet known whose the key is
            self.key_mark = feed.key_mark
        notes = [*cursor.notes, *reply.get("notes", [])]
        return reply | ({"notes": notes} if notes else {})

    def _check_same_account(self, fetched: dict[int, Record], feed: Feed, options: Options) -> None:
        if fetched and not options.account and self._seen.isdisjoint(fetched):
            raise invalid(
                f"This key is not the one that {feed.name} was synced with, and it shows none of those fills. "
                "Give --account with a new name if it is another account, or with that account's name if not."
            )

    def _import(
        self, fetched: dict[int, Record], cursor: Cursor, feed: Feed, options: Options, importer: Importer
    ) -> dict[str, Any]:
        if not (new := [record for fingerprint, record in fetched.items() if fingerprint not in self._seen]):
            return {"new_records": 0}
        timezone = options.timezone or self.timezone
        about = {"currency": feed.currency, "timezone": timezone, "since": cursor.since, "marks": cursor.marks}
        about |= {"read_with": feed.key_mark} if feed.key_mark else {}
        content = orjson.dumps(self.identity | about | {"records": new}, option=orjson.OPT_INDENT_2)
        name = f"sync-{feed.name}-{datetime.now(UTC):%Y%m%d-%H%M%S}.json"
        given = {k: v for k, v in {"account": options.account, "timezone": timezone}.items() if v}
        return {"new_records": len(new)} | importer(name=name, content=content.decode(), **given)

    def _catch_up(self) -> None:
        """Read the files that are new to this process: another machine may have added some."""
        for file in sorted(self.folder.glob(f"sync-{self.identity['sync']}-*.json")):
            if file.name in self._read:
                continue
            try:
                saved = orjson.loads(file.read_bytes())
                if all(saved[name] == value for name, value in self.identity.items()):
                    self._add(saved)
            except (ValueError, KeyError, TypeError, AttributeError):
                raise invalid(f"raw/statements/{file.name} is damaged. Restore it from git, then sync again.") from None
            self._read.add(file.name)

    def _add(self, saved: dict[str, Any]) -> None:
        self._seen.update(map(_fingerprint, saved["records"]))
        self.since = int(saved["since"])
        self.timezone = saved["timezone"] or self.timezone
        self.key_mark = saved.get("read_with") or self.key_mark
        for name, mark in saved["marks"].items():
            self.marks[name] = max(mark, self.marks.get(name, 0))


def _fingerprint(record: Record) -> int:
    return hash(orjson.dumps(record, option=orjson.OPT_SORT_KEYS))
