"""A price chart as a PNG, standing for a trader's screenshot."""

import struct
import zlib
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

HEIGHT, STEP, MARGIN = 360, 16, 24
PAPER, RULE, UP, DOWN, STOP = (250, 250, 248), (230, 230, 226), (38, 150, 120), (214, 80, 72), (90, 100, 220)


def chart(closes: Sequence[float], stop: float) -> bytes:
    """A bar for each day's move, and a dashed line at the stop."""
    pixels = np.full((HEIGHT, STEP * len(closes) + MARGIN, 3), PAPER, np.uint8)
    pixels[:: HEIGHT // 6] = RULE
    prices = [*closes, stop]
    *rows, level = np.interp(prices, (min(prices), max(prices)), (HEIGHT - MARGIN, MARGIN)).astype(int)
    for day, (before, after) in enumerate(pairwise(rows)):
        left = MARGIN + day * STEP
        pixels[min(before, after) : max(before, after) + 2, left : left + STEP - 4] = UP if after <= before else DOWN
    pixels[level : level + 2, np.arange(pixels.shape[1]) % 12 < 7] = STOP
    chunks = (
        b"IHDR" + struct.pack(">IIBBBBB", pixels.shape[1], HEIGHT, 8, 2, 0, 0, 0),
        b"IDAT" + zlib.compress(b"".join(b"\0" + row.tobytes() for row in pixels)),
        b"IEND",
    )
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)
