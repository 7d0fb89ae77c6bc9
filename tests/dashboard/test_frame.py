"""What every view has: signing in, following the journal, the filters, undo."""

import re

from playwright.sync_api import expect
from served import TOKEN, serving
from support import git
from visitor import signed_in

RULE = "journal/adjustments/skip-chop.md"


def propose(j):
    properties = "type: adjustment\nstatus: proposed\nkind: disable\nwhere: [regime = ranging]"
    j.call("write_page", path=RULE, content=f"---\n{properties}\n---\n# Skip chop\n")


def status(j):
    return j.call("review_adjustments")["adjustments"][0]["status"]


def test_a_view_follows_what_is_written_elsewhere(user, j):
    user.open("adjustments")
    user.sees("Nothing is proposed")
    propose(j)
    user.sees("proposed", "Approve")
    (j.root / RULE).write_text((j.root / RULE).read_text().replace("proposed", "approved"))
    user.sees("Apply")


def test_a_double_click_is_one_move_and_can_be_undone(user, j):
    propose(j)
    j.call("review_adjustments", id=RULE, status="approved")
    user.open("adjustments")
    user.page.get_by_role("button", name="Apply").dblclick()
    user.page.get_by_role("button", name="Retire").dispatch_event("click", {"detail": 2})  # a slower second click
    user.settle()
    assert status(j) == "applied"
    user.press("Undo", user.notice)
    assert status(j) == "approved"


def test_a_click_in_a_stale_tab_moves_nothing_back(user, j):
    propose(j)
    user.open("adjustments")
    user.page.evaluate("Object.defineProperty(document, 'hidden', { value: true })")
    for step in ("approved", "applied"):
        j.call("review_adjustments", id=RULE, status=step)
    user.press("Approve")
    expect(user.alert).to_contain_text("changed elsewhere")
    assert status(j) == "applied"


def test_a_change_to_another_page_does_not_stop_a_save(user, j):
    propose(j)
    user.open("adjustments")
    user.page.evaluate("Object.defineProperty(document, 'hidden', { value: true })")
    j.call("log", kind="upkeep", message="Tidied.")
    user.press("Approve")
    assert status(j) == "approved"


def test_any_change_can_be_undone_from_the_list(user, j):
    propose(j)
    j.call("log", kind="upkeep", message="Tidied.")
    user.open("changes")
    user.press(f"Undo: Write {RULE}")
    assert not (j.root / RULE).exists()
    assert git(j.root, "log", "-1", "--format=%s") == f"Undo: Write {RULE}"


def test_a_cut_off_link_leaves_one_signed_in_until_one_signs_out(user, j):
    propose(j)
    user.page.goto(f"{user.address}/?token={TOKEN[:9]}#/adjustments")
    user.sees("Approve")
    assert "token" not in user.page.url
    user.page.get_by_role("button", name="Sign out").click()
    expect(user.page.get_by_role("heading", level=1)).to_have_text("Sign in with your link")
    assert user.page.evaluate("localStorage.length") == 0


def test_a_link_from_another_site_finds_one_signed_in(user, j):
    propose(j)
    user.page.goto(user.address.replace("127.0.0.1", "localhost"))
    user.page.evaluate("address => void setTimeout(() => location.assign(address))", f"{user.address}/#/adjustments")
    user.sees("Approve")
    user.provoked = "localhost"


def test_a_view_waits_for_a_server_that_is_away(browser, width, j):
    propose(j)
    with serving(j.root) as address:
        port = int(re.search(r"\d+$", address)[0])
        session = signed_in(browser, address, width)
        user = session.__enter__()
        user.open("adjustments")
    user.sees("does not answer", "Approve")
    with serving(j.root, port=port):
        expect(user.alert).to_have_count(0)
        user.press("Approve")
        session.__exit__(None, None, None)
    assert status(j) == "approved"
