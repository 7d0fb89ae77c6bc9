"""A program for `child_process`: it is given a workbook, and writes the pickled cells of each sheet."""

import io
import pickle
import sys

MOST_SHEETS = 500


def main() -> None:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
        if len(book.sheet_names) > MOST_SHEETS:
            sys.exit(f"it has over {MOST_SHEETS} sheets")
        sheets = (book.get_sheet_by_name(sheet, load_merged_cells=False) for sheet in book.sheet_names)
        grids = [sheet.to_python(skip_empty_area=False) for sheet in sheets]
    except CalamineError as error:
        sys.exit(str(error))
    pickle.dump(grids, sys.stdout.buffer)


if __name__ == "__main__":
    main()
