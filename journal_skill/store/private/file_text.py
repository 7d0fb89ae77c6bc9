"""The words in a file, as far as a search for secrets needs them."""

import codecs
import contextlib
import email
import html
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from itertools import islice

MOST_UNPACKED = 4 * 2**20
"""Bytes of each part of a document."""
MOST_PARTS = 50
WORDY_PART = re.compile(r"(sharedStrings|document|content|slide\d+|sheet\d+)\.xml$")
PDF_STREAM = re.compile(rb"stream\r?\n")
PDF_LINE = re.compile(r"\bT[dD*]\s|\bET\b")
PDF_STRING = re.compile(r"\(((?:[^()\\]|\\.){0,500})\)")
UNSEEN = re.compile(r"(?is)<(script|style)\b.*?(</\1>|\Z)")
CELL_END = re.compile(r"(?i)(</w:p>|</text:p>)?</(si|is|t[dh]|w:tc|table:table-cell)>\s*")
LINE_END = re.compile(r"(?i)</(row|tr|w:tr|table:table-row|w:p|a:p|text:p|p|div|li|h\d)>|<br ?/?>")
TAG = re.compile(r"<[^<>]*>")
TOP, FIGURES = 20_000, b'0123456789.,;:+-/ \t\r\n"TZNa'
"""Numbers, times and NaN spell no key and no label, so of a long table of them the top will do."""
MEDIA = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8|RIFF|ID3|....ftyp", re.DOTALL)


def texts(content: bytes) -> Iterator[str]:
    """A saved web page is read as it is shown: its scripts are full of its publisher's keys."""
    if content.startswith(b"PK\x03\x04"):
        yield from map(_shown, _office_parts(content))
    elif content.startswith(b"%PDF"):
        yield from _pdf_pages(content)
    elif not MEDIA.match(content):
        only_figures = not content[TOP:].translate(None, FIGURES)
        text = decoded(content[: 2 * TOP] if only_figures else content)
        if re.search(r"(?im)^content-transfer-encoding:", text[:20_000]):
            yield from _mail_parts(content)
        else:
            yield _shown(text) if re.search(r"(?i)<(!doctype html|html)", text[:2000]) else text


def decoded(content: bytes) -> str:
    wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return content.decode("utf-16" if wide else "utf-8-sig", errors="replace")


def _shown(markup: str) -> str:
    return html.unescape(TAG.sub("", LINE_END.sub("\n", CELL_END.sub("\t", UNSEEN.sub("", markup)))))


def _office_parts(content: bytes) -> Iterator[str]:
    """Of a sheet, the top will do: a table of passwords is known by its headings."""
    broken = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)
    with contextlib.suppress(*broken), zipfile.ZipFile(io.BytesIO(content)) as archive:
        for name in islice(filter(WORDY_PART.search, archive.namelist()), MOST_PARTS):
            with archive.open(name) as part:
                yield decoded(part.read(100_000 if "sheet" in name else MOST_UNPACKED))


def _pdf_pages(content: bytes) -> Iterator[str]:
    """Only text in a plain encoding. That in a font's own, and in pictures, cannot be read so."""
    for start in islice(PDF_STREAM.finditer(content), MOST_PARTS * 4):
        stream = content[start.end() : start.end() + 200_000].partition(b"endstream")[0]
        with contextlib.suppress(zlib.error):
            stream = zlib.decompressobj().decompress(stream, 200_000)
        if b"BT" in stream and (b"Tj" in stream or b"TJ" in stream) and b"\0" not in stream:
            lines = PDF_LINE.split(stream.decode("latin-1"))
            yield "\n".join("".join(PDF_STRING.findall(line)) for line in lines)


def _mail_parts(content: bytes) -> Iterator[str]:
    for part in islice(email.message_from_bytes(content).walk(), MOST_PARTS):
        if isinstance(payload := part.get_payload(decode=True), bytes) and part.get_content_maintype() == "text":
            yield _shown(decoded(payload)) if part.get_content_subtype() == "html" else decoded(payload)
