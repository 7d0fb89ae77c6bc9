import fuzzing
import pytest


@pytest.mark.parametrize("fuzz", fuzzing.QUICK, ids=lambda fuzz: fuzz.__name__)
def test_damaged_input_gets_a_result_or_a_refusal(fuzz, tmp_path):
    counts = fuzz(tmp_path / "fuzzed", fuzzing.QUICK[fuzz], seed=1)
    assert counts["answered"] > fuzzing.QUICK[fuzz] / 10
