"""`core.sharedRepository`, for the files that are made here and not by git."""

import contextlib
import os
import re
import stat
from collections.abc import Iterable
from typing import NamedTuple

ADDED = dict.fromkeys(("group", "true", "yes", "on", "1"), 0o660) | dict.fromkeys(
    ("all", "world", "everybody", "2"), 0o664
)


class Permissions(NamedTuple):
    bits: int = 0
    """None are set where the umask decides."""
    exact: bool = False

    @classmethod
    def of(cls, setting: str) -> "Permissions":
        if re.fullmatch(r"0*[67][0-7]{2}", setting):
            return cls(int(setting, 8) & 0o666, exact=True)
        return cls(ADDED.get(setting.lower(), 0))

    def apply(self, files: Iterable[str]) -> None:
        """One that is another user's has been seen to by them."""
        for file in files if self.bits else ():
            with contextlib.suppress(OSError):
                if not stat.S_ISLNK(mode := os.lstat(file).st_mode):
                    os.chmod(file, self._adjusted(mode))

    def _adjusted(self, mode: int) -> int:
        bits = self.bits if mode & stat.S_IWUSR else self.bits & ~0o222
        if stat.S_ISDIR(mode):
            bits |= (bits & 0o444) >> 2 | (stat.S_ISGID if bits & 0o060 else 0)
        return bits if self.exact else stat.S_IMODE(mode) | bits
