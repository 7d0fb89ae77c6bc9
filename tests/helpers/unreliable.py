"""This machine's notices of changes, spoiled as those of another system may be."""

import os
import random
import time
from collections import Counter

from journal_skill.store.watch import choice, watcher


class Unreliable:
    """Stands between a stream and its listener. It holds the notices back, and at each cookie one fault decides what
    becomes of them."""

    def __init__(self, root, hear, faults, chance):
        self.root, self.hear, self.faults, self.chance = root, hear, faults, chance
        self.held, self.inodes = [], self.listed()

    def __call__(self, path):
        if path and path.startswith(".git/~$"):
            held, self.held = self.held, []
            getattr(self, self.chance.choice(self.faults))(held, path)
        else:
            self.held.append(path)

    def tell(self, *paths):
        for path in paths:
            self.hear(path)

    def listed(self):
        found = {}
        for folder, folders, files in os.walk(self.root):
            folders[:] = [name for name in folders if name != ".git"]
            for path in (os.path.join(folder, name) for name in files if not name.startswith(".")):
                found[os.path.relpath(path, self.root)] = os.lstat(path).st_ino if os.path.lexists(path) else None
        return found

    def whole(self, held, cookie):
        self.tell(*held, cookie)

    def delayed(self, held, cookie):
        """Half are on time. The rest, and the cookie, come a little late or far too late."""
        self.tell(*held[: len(held) // 2])
        time.sleep(self.chance.choice([0.001, 0.001, 0.03]))
        self.tell(*held[len(held) // 2 :], cookie)

    def merged(self, held, cookie):
        """Each file is named once, in any order, or only its folder is."""
        named = sorted({os.path.dirname(p) if p and self.chance.random() < 0.05 else p for p in held}, key=str)
        self.chance.shuffle(named)
        self.tell(*named, cookie)

    def overflowed(self, held, cookie):
        self.tell(*held[: len(held) // 3], None, cookie)

    def silent(self, held, cookie):
        """Nothing comes, and nothing says so."""

    def overtaken(self, held, cookie):
        """The cookie comes before the notices of whatever was made, replaced or deleted, and some never come."""
        before, self.inodes = self.inodes, self.listed()
        in_place = [path for path in held if path is None or before.get(path, 0) == self.inodes.get(path)]
        self.tell(*in_place, cookie)
        self.held += [path for path in held if path not in in_place and self.chance.random() < 0.5]


def spoil(monkeypatch, *faults):
    """Make journals take the portable way, with these faults. Returns the counts of how changes were then found."""
    listen, chance, counts = choice.listen, random.Random(0), Counter()
    follow, compare = watcher.Watcher._follow, watcher.Watcher._compare

    def followed(self, *arguments):
        counts["by notices"] += (enough := follow(self, *arguments))
        return enough

    def compared(self, indexed):
        counts["by comparing"] += bool(self._notices and self._known)
        return compare(self, indexed)

    monkeypatch.setenv("JOURNAL_WATCH", "portable")
    monkeypatch.setattr(watcher, "LEAST_PATIENCE", max(watcher.LEAST_PATIENCE, 0.01))
    monkeypatch.setattr(choice, "listen", lambda root, hear: listen(root, Unreliable(root, hear, faults, chance)))
    monkeypatch.setattr(watcher.Watcher, "_follow", followed)
    monkeypatch.setattr(watcher.Watcher, "_compare", compared)
    return counts
