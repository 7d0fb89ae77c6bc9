"""A price chart as an SVG, standing for a trader's screenshot."""

from collections.abc import Sequence

WIDTH, HEIGHT, MARGIN, LABELS = 720, 340, 44, 110


def chart(symbol: str, closes: Sequence[float], stop: float) -> str:
    """Daily closes up to an entry at the last one."""
    low, high, right = min(*closes, stop), max(closes), WIDTH - LABELS

    def y(price: float) -> int:
        return round(MARGIN + (high - price) / (high - low) * (HEIGHT - 2 * MARGIN))

    step = (right - MARGIN) / (len(closes) - 1)
    points = " ".join(f"{MARGIN + day * step:.0f},{y(close)}" for day, close in enumerate(closes))
    levels = "".join(
        f'<path d="M{MARGIN} {y(price)}H{right}" stroke="{colour}" stroke-dasharray="6 4"/>\n'
        f'<text x="{right + 8}" y="{y(price) + 5}" fill="{colour}">{name} {price:.2f}</text>\n'
        for name, price, colour in (("entry", closes[-1], "#1f7a62"), ("stop", stop, "#c0392b"))
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" viewBox="0 0 {WIDTH} {HEIGHT}" '
        'font-family="sans-serif" font-size="14">\n<rect width="100%" height="100%" fill="#fafaf8"/>\n'
        f'<text x="{MARGIN}" y="26" fill="#333">{symbol}, daily closes (simulated)</text>\n'
        f'{levels}<polyline points="{points}" fill="none" stroke="#3b5bdb" stroke-width="2"/>\n</svg>\n'
    )
