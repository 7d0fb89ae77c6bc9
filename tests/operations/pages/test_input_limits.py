"""What users bring is taken, and what is past a stated limit is refused with the journal as it was."""

import sys
import zipfile

import pytest
from support import refused, trade

from journal_skill.store.index.index import LARGEST_PAGE
from journal_skill.store.store import LARGEST_FILE

OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
CELL = '<c t="s"><v>0</v></c>'


def workbook(file, rows, text="a", sheets=1):
    listed = "".join(f'<sheet name="s{n}" sheetId="{n}" r:id="r1"/>' for n in range(sheets))
    relation = '<Relationships><Relationship Id="r1" Type="{}/{}" Target="{}"/></Relationships>'
    parts = {
        "_rels/.rels": relation.format(OFFICE, "officeDocument", "xl/workbook.xml"),
        "xl/workbook.xml": f'<workbook xmlns:r="{OFFICE}"><sheets>{listed}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": relation.format(OFFICE, "worksheet", "worksheets/sheet1.xml"),
        "xl/sharedStrings.xml": f"<sst><si><t>{text}</t></si></sst>",
        "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{rows}</sheetData></worksheet>",
    }
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file


def sparse(file, size):
    with file.open("wb") as out:
        out.truncate(size)
    return file


def test_an_annual_report_is_one_page(j):
    report = "Risk factors may affect our results in the period.\n\n" * 20_000 + "Goodwill was impaired.\n"
    assert j.call("write_page", path="raw/filings/10-K.md", content=report)["committed"]
    assert "Goodwill" in j.call("search", query="goodwill")["results"][0]["snippet"]


def test_files_past_their_limits_are_refused(j, tmp_path):
    assert refused(j, "write_page", path="journal/a.md", content="a" * (LARGEST_PAGE + 1)).reason == "too_large"
    assert refused(j, "attach_file", source=sparse(tmp_path / "a.pdf", LARGEST_FILE + 1)).reason == "too_large"
    (tmp_path / "a.csv").write_text("," * 20_000_001)
    assert "20,000,000 cells" in refused(j, "import_trades", path=tmp_path / "a.csv").message


def test_bad_pages_are_named_and_stop_nothing(j, root):
    folder = (root / trade(j, 5)["path"]).parent
    aliases = "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}*a{n}]\n" for n in range(12))
    (folder / "aliases.md").write_text(f"---\ntype: trade\na0: &a0 x\n{aliases}---\n")
    (folder / "deep.md").write_text(f"---\ntype: trade\na: {'[' * 40_000}{']' * 40_000}\n---\n")
    (folder / "binary.md").write_bytes(bytes(range(256)))
    sparse(folder / "huge.md", LARGEST_PAGE + 1)
    reply = j.call("get_strategy_performance")
    assert reply["totals"] == {"USD": 5}
    assert [page["path"].rpartition("/")[2] for page in reply["unreadable"]] == [
        "aliases.md",
        "binary.md",
        "deep.md",
        "huge.md",
    ]


def test_small_workbooks_that_swell_are_refused(j, tmp_path):
    far = workbook(tmp_path / "far.xlsx", '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>')
    assert "cells" in refused(j, "import_trades", path=far).message
    many = workbook(tmp_path / "many.xlsx", f"<row>{CELL * 100}</row>" * 1000, sheets=20_000)
    assert "sheets" in refused(j, "import_trades", path=many).message


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps a process's memory")
def test_a_text_that_every_cell_repeats_cannot_end_the_process(j, tmp_path):
    file = workbook(tmp_path / "echo.xlsx", f"<row>{CELL * 100}</row>" * 1000, text="a" * 1_000_000)
    assert "memory" in refused(j, "import_trades", path=file).message


def test_a_property_that_is_too_long_is_refused_and_not_dropped(j):
    j.call("write_page", path="journal/a.md", content="---\nnote: short\n---\n")
    assert "too long" in refused(j, "edit_page", path="a", properties={"note": "long " * 30_000}).message
