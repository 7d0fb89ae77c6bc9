"""The words of a search, marked in rendered HTML."""

import re
from bisect import bisect_right
from html import escape, unescape

from ..index.sought import Sought, Span

TAG = re.compile(r"(<[^>]*>)")


def marked(html: str, sought: Sought, skipped: int = 0) -> str:
    """The best place after the `skipped` characters has the class `sought`. A phrase may run across tags."""
    pieces = TAG.split(html)
    texts = [unescape(piece) for piece in pieces[::2]]
    whole = "".join(texts)
    spans, best, at = sought.spans(whole), sought.place(whole[skipped:]), 0
    for number, text in enumerate(texts):
        if best and text.strip():
            pieces[2 * number] = _with_marks(whole, (at, at + len(text)), spans, skipped + best[0])
        at += len(text)
    return "".join(pieces)


def _with_marks(whole: str, within: Span, spans: list[Span], best: int) -> str:
    (at, last), shown = within, []
    for start, end in spans[bisect_right(spans, at, key=lambda span: span[1]) :]:
        if start >= last:
            break
        kind = "found sought" if start <= best < end else "found"
        start, end = max(start, at), min(end, last)
        shown += [escape(whole[at:start]), f'<mark class="{kind}">{escape(whole[start:end])}</mark>']
        at = end
    return "".join(shown) + escape(whole[at:last])
