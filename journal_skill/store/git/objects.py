"""Pages, trees and commits as loose objects.

git would sync each in turn, and a commit needs one for every folder above its page. Here their ids are
known at once, and they are synced side by side.
"""

import hashlib
import os
import uuid
import zlib
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

from ..disk import remove, sync, write_file
from .permissions import Permissions


class Objects:
    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._waiting: dict[str, bytes] = {}
        self.permissions, self.algorithm = Permissions(), "sha1"
        self._pool = ThreadPoolExecutor(8)

    def id_of(self, kind: str, content: bytes) -> bytes:
        return hashlib.new(self.algorithm, _stored(kind, content), usedforsecurity=False).digest()

    def add(self, kind: str, content: bytes) -> bytes:
        """Its id. It is in the repository after the next `flush`."""
        id = self.id_of(kind, content)
        self._waiting[id.hex()] = _stored(kind, content)
        return id

    def flush(self) -> None:
        waiting, self._waiting = self._waiting, {}
        places = {os.path.join(self._folder, id[:2], id[2:]): stored for id, stored in waiting.items()}
        temporary = {
            f"{os.path.dirname(place)}/tmp_obj_{uuid.uuid4().hex}": place for place in places if _lacking(place)
        }
        try:
            for file, place in temporary.items():
                _create(file, zlib.compress(places[place], 0))  # a tree is mostly hashes, which do not compress
            self.permissions.apply(chain(temporary, map(os.path.dirname, temporary)))
            list(self._pool.map(sync, temporary))
            for file, place in temporary.items():
                os.replace(file, place)
        except BaseException:
            for file in temporary:
                remove(file)
            raise


def _stored(kind: str, content: bytes) -> bytes:
    return b"%b %d\0%b" % (kind.encode(), len(content), content)


def _lacking(place: str) -> bool:
    """One that is there already is touched, as git does, so that it is too fresh to be pruned."""
    try:
        os.utime(place)
    except OSError:
        return not os.path.exists(place)
    return False


def _create(file: str, content: bytes) -> None:
    try:
        write_file(file, content, synced=False)
    except FileNotFoundError:  # git removes a folder that packing has emptied
        os.makedirs(os.path.dirname(file), exist_ok=True)
        write_file(file, content, synced=False)
