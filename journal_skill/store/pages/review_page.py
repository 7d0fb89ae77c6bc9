"""The parts of a review that the tools write, and write again without losing what people added."""

import re
from difflib import SequenceMatcher

from ...model.names import digest
from .page import newline_of

FOLDER = "journal/reviews/"


def with_block(text: str, name: str, content: str) -> str:
    """Replace the block of this name, or add it at the end. Its closing marker lists a hash of each line, so
    lines that someone has since added or changed are known, and move to just below it."""
    start, newline, lines = f"<!-- {name}: kept by reflect -->", newline_of(text), content.strip("\n").split("\n")
    marks = "".join(_mark(line) for line in lines if line.strip())
    block = newline.join([start, "", *lines, "", f"<!-- end of {name} {marks} -->"])
    for end in reversed(list(re.finditer(rf"<!-- end of {name} ([0-9a-f]*) -->", text))):
        if (begin := text.rfind(start, 0, end.start())) >= 0:
            kept = _added(text[begin + len(start) : end.start()].splitlines(), re.findall(".{6}", end[1]))
            return text[:begin] + "\n\n".join(["", *kept]).replace("\n", newline).join([block, text[end.end() :]])
    return text.rstrip("\r\n") + newline * 2 + block + newline


def _mark(line: str) -> str:
    """Blind to spacing and to the length of a table's rule, which editors change."""
    return digest(re.sub(r"\s+|(?<=-)-+", "", line), 6)


def _added(lines: list[str], marks: list[str]) -> list[str]:
    filled = [n for n, line in enumerate(lines) if line.strip()]
    changes = SequenceMatcher(None, marks, [_mark(lines[n]) for n in filled], autojunk=False).get_opcodes()
    return [
        "\n".join(lines[filled[first] : filled[last - 1] + 1])
        for change, _, _, first, last in changes
        if change in ("insert", "replace")
    ]
