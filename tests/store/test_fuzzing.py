import fuzzing
import pytest
from support import refused


@pytest.mark.parametrize("fuzz", fuzzing.QUICK, ids=lambda fuzz: fuzz.__name__)
def test_damaged_input_gets_a_result_or_a_refusal(fuzz, tmp_path):
    counts = fuzz(tmp_path / "fuzzed", fuzzing.QUICK[fuzz], seed=1)
    assert counts["answered"] > fuzzing.QUICK[fuzz] / 10


def test_a_synced_file_whose_currency_is_a_number(j, tmp_path):
    (tmp_path / "deals.json").write_text('{"sync": "mt5", "currency": 1e99, "records": []}')
    assert "not text" in refused(j, "import_trades", path=tmp_path / "deals.json").message
