"""Whatever is imported, corrected, told or taken back, the journal is what a clean import would give."""

import os

import pytest
import true_history

MOVED_BACK = 131
"""A file returns to an account that an undo had taken it from."""


@pytest.mark.parametrize("seed", sorted({*range(int(os.environ.get("HISTORIES", "5"))), MOVED_BACK}))
def test_the_journal_is_what_the_files_in_it_say(tmp_path, seed):
    assert true_history.run(tmp_path, seed, steps=50)["imports"]
