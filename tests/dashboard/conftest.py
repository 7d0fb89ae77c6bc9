import pytest
from visitor import DESK, PHONE, launched, visiting

from journal_skill import Journal
from journal_skill.interfaces.demo import build


@pytest.fixture(scope="module")
def browser():
    with launched() as browser:
        yield browser


@pytest.fixture(scope="module", params=[PHONE, DESK])
def width(request):
    return request.param


@pytest.fixture
def user(browser, width, j, clock):
    """At the journal `j`, which the test may go on changing."""
    with visiting(browser, j.root, width, clock=clock) as visitor:
        yield visitor


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """Shared by all, so no test may change it."""
    return build(tmp_path_factory.mktemp("demo"))


@pytest.fixture(scope="session")
def truth(demo):
    with Journal(demo.root) as journal:
        yield journal.call


@pytest.fixture(scope="module")
def tourist(browser, width, demo):
    """At the demo."""
    with visiting(browser, demo.root, width) as visitor:
        yield visitor
