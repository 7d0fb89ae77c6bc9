import ordeals


@ordeals.needs_fork
def test_kills_at_random_moments(tmp_path):
    counts = ordeals.kills(tmp_path, 16, seed=1, per_journal=8)
    assert counts["kills"] == 16


@ordeals.needs_fork
def test_eight_writers_and_a_hand(tmp_path):
    assert ordeals.rivals(tmp_path, 8, 5, seed=1, pause=0.2)["edits by hand"]


def test_clones_end_alike(tmp_path):
    counts = ordeals.clones(tmp_path, 4, 45, seed=1)
    assert counts["conflicts"] and counts["outages"]
