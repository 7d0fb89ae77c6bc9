"""A program for `child_process`: it is given documents, and writes the text of each as a line of JSON."""

import faulthandler
import json
import pickle
import re
import sys
import time
import unicodedata
from collections.abc import Callable, Iterable, Iterator

LONGEST_TEXT = 10_000_000
MOST_PAGES = 20_000
LINE_END_HYPHEN = re.compile(r"(?<!\w)(\w*+)[\x02\ufffe](\w*)")
"""As PDFium marks it."""
LIGATURES = re.compile("[\ufb00-\ufb06]")
UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\xad\ud800-\udfff]")
UNSEEN = {"script", "style", "noscript", "template", "svg", "nav", "select", "button", "iframe", "object"}
HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)
BLOCK = re.compile(
    r"p|div|br|hr|h\d|li|d[dlt]|[ou]l|tr|table|caption|pre|title|blockquote|section|article|aside|main|header|footer"
    r"|figure|figcaption|address|summary|center"
)


class Unreadable(Exception):
    """Says why, and what to do."""


def plain_text(content: bytes) -> str:
    """In UTF-8, in the encoding that it declares, or in Windows's."""
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        from bs4.dammit import EncodingDetector

        content, marked = EncodingDetector.strip_byte_order_mark(content)
        declared = EncodingDetector.find_declared_encoding(content[:4096], is_html=True)
    try:
        return content.decode(marked or (declared or "windows-1252").replace("iso-8859-1", "cp1252"), "replace")
    except LookupError:
        return content.decode("windows-1252", "replace")


def _pdf(content: bytes) -> Iterator[str]:
    import pypdfium2

    try:
        document = pypdfium2.PdfDocument(content)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise Unreadable("It is locked. File a copy that opens without a password.") from None
        raise Unreadable("It is damaged, or is not a PDF. Download it again, and file that copy.") from None
    with document:
        for number in range(len(document)):
            try:
                page = document[number]
                yield page.get_textpage().get_text_bounded()
                page.close()
            except pypdfium2.PdfiumError:  # the other pages may be whole
                yield ""


def _mended(pages: list[str]) -> list[str]:
    """Words that the typesetter split or tied are made whole. The document's other words tell "short-term"
    from "in-ventory"."""
    words = set(re.findall(r"\w+", LINE_END_HYPHEN.sub(" ", " ".join(pages)).lower()))

    def joined(split: re.Match[str]) -> str:
        first, second = split.groups()
        compound = not second[:1].islower() or {first.lower(), second} <= words
        return f"{first}-{second}" if compound and (first + second).lower() not in words else first + second

    untied = (LIGATURES.sub(lambda tied: unicodedata.normalize("NFKC", tied[0]), page) for page in pages)
    return [UNPRINTABLE.sub("", LINE_END_HYPHEN.sub(joined, page)).strip() for page in untied]


def _web_page(markup: str) -> str:
    """What a reader sees, without the menus. A table's row is a line. Nothing is fetched or run."""
    from lxml import etree

    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    if (root := etree.fromstring(markup.encode(errors="replace"), parser)) is None:
        return ""
    lines = (" ".join(line.split()) for line in "".join(_seen_in(root)).split("\n"))
    rows = (" | ".join(filter(None, map(str.strip, line.split("\0")))) for line in lines)
    return UNPRINTABLE.sub("", "\n".join(filter(None, rows)))


def _seen_in(root: object) -> Iterator[str]:
    """Pieces of text, with a NUL after each cell of a table."""
    from lxml import etree

    depth, walk = {"pre": 0, "td": 0, "th": 0}, etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        tag, starts = element.tag, event == "start"
        if tag in depth:
            depth[tag] += 1 if starts else -1
        if BLOCK.fullmatch(tag):
            yield " " if depth["td"] + depth["th"] and tag in ("p", "div", "br") else "\n"
        elif tag in ("td", "th"):
            yield "\0"
        hidden = element.get("hidden") is not None or HIDDEN.search(element.get("style", ""))
        if starts and (tag in UNSEEN or (hidden and tag not in ("html", "body"))):
            walk.skip_subtree()
        elif text := element.text if starts else element.tail:
            yield text if depth["pre"] else text.replace("\n", " ")


def _message(content: bytes) -> str:
    """An email, or a web page that was saved as one file."""
    import email
    import email.policy

    message = email.message_from_bytes(content, policy=email.policy.default)
    head = [f"{name}: {message[name]}" for name in ("From", "Date", "Subject") if message[name]]
    if (body := message.get_body(("html", "plain"))) is None:
        return "\n".join(head)
    payload = body.get_payload(decode=True)
    text = plain_text(payload) if isinstance(payload, bytes) and not body.get_content_charset() else body.get_content()
    return "\n".join([*head, _web_page(text) if body.get_content_subtype() == "html" else text])


READERS: dict[str, Callable[[bytes], Iterable[str]]] = {
    "pdf": _pdf,
    "web": lambda content: [_web_page(plain_text(content))],
    "message": lambda content: [_message(content)],
    "text": lambda content: [plain_text(content)],
}


def _read(kind: str, content: bytes) -> tuple[list[str], str | None]:
    """Its pages, and why they are not all of it."""
    pages: list[str] = []
    problem, left = None, LONGEST_TEXT
    try:
        for page in READERS[kind](content):
            pages.append(page[:left])
            if (left := left - len(page)) < 0 or len(pages) > MOST_PAGES:
                raise Unreadable(f"Only its first {LONGEST_TEXT:,} characters or {MOST_PAGES:,} pages are read.")
    except Unreadable as error:
        problem = str(error)
    return _mended(pages[:MOST_PAGES]) if kind == "pdf" else pages, problem


def main() -> None:
    documents, seconds_each, start_within = pickle.load(sys.stdin.buffer)
    began = time.monotonic()
    for kind, content in documents:
        faulthandler.dump_traceback_later(seconds_each, exit=True)
        print(json.dumps(_read(kind, content)), flush=True)
        if time.monotonic() - began > start_within:
            break


if __name__ == "__main__":
    main()
