"""A program that reads a workbook on its input, and writes the pickled cells of each sheet.

It runs apart because a few kilobytes, such as one long text that every cell refers to, can make the
reader ask for any amount of memory, and the reader ends its process when that is refused.
"""

import contextlib
import io
import pickle
import sys

MEMORY = 1500 * 2**20
MOST_SHEETS = 500


def main() -> None:
    from python_calamine import CalamineError, CalamineWorkbook

    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with contextlib.suppress(ValueError, OSError):  # macOS has no such limit, or a lower one is set
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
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
