import os

import pytest
from support import Clock

from journal_skill import Journal


@pytest.fixture(autouse=True, scope="session")
def no_outside_configuration(tmp_path_factory):
    """No test sees the developer's git settings, journal or keys."""
    with pytest.MonkeyPatch.context() as patch:
        home = tmp_path_factory.mktemp("home")
        for name in list(os.environ):
            if name.startswith(("GIT_", "JOURNAL_", "ANTHROPIC_", "XDG_")):
                patch.delenv(name)
        patch.setenv("HOME", str(home))
        patch.setenv("USERPROFILE", str(home))
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        yield


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def root(tmp_path):
    return tmp_path / "journal"


@pytest.fixture
def j(root, clock):
    """A journal that does not exist yet, on a clock that stands still until it is moved."""
    with Journal(root, clock=clock) as journal:
        yield journal
