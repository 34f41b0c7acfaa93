"""The page's charts, as inline SVG. Drawn here so that a report's bytes depend on no library."""

from collections.abc import Sequence
from math import ceil, floor, log10
from xml.etree.ElementTree import Element

from exact_odds.document.figures import Share, Style
from exact_odds.questions.report.elements import element

_WIDTH = 700
_ROW = 19
_LONGEST_LABEL = 30


def _svg(title: str, height: float, parts: Sequence[Element]) -> Element:
    return element("svg", *parts, viewBox=f"0 0 {_WIDTH} {height}", role="img", aria_label=title)


def _text(text: str, x: float, y: float, anchor: str) -> Element:
    return element("text", text, x=x, y=y, text_anchor=anchor)


def _ticks(low: float, high: float) -> list[tuple[float, str]]:
    """Round percentages that enclose the range, with their labels."""
    span = (high - low) or 0.01
    magnitude = 10.0 ** floor(log10(span / 5))
    step = next(each * magnitude for each in (1, 2, 5, 10) if span / (each * magnitude) <= 6)
    digits = max(0, -floor(log10(step * 100) + 1e-9))
    first = floor(low / step)
    steps = range(first, max(ceil(high / step), first + 1) + 1)
    return [(each * step, f"{each * step:.{digits if each else 0}%}") for each in steps]


def bars(
    title: str, values: Sequence[tuple[str, Share | float]], style: Style, part: slice
) -> Element:
    """A labelled bar to a row, either side of zero: `part` of them, on the scale of all."""
    amounts = [float(value.value if isinstance(value, Share) else value) for _, value in values]
    low, high = min(0, *amounts), max(0, *amounts)
    labels = [
        label if len(label) <= _LONGEST_LABEL else label[: _LONGEST_LABEL - 1] + "…"
        for label, _ in values
    ]
    margin = 16 + 6.4 * max(map(len, labels))
    room = 12 + 6.4 * max(len(style.text(value)) for _, value in values)
    left = margin + room * (low < 0)
    scale = max(_WIDTH - left - room, 50) / ((high - low) or 1)
    zero = left - low * scale
    parts = []
    rows = list(zip(labels, values, amounts, strict=True))[part]
    for place, (label, (_, value), amount) in enumerate(rows):
        top, end = place * _ROW + 3, zero + amount * scale
        kind = "loss" if amount < 0 else "gain"
        parts += [
            _text(label, margin - 10, top + 11, "end"),
            element("rect", x=min(zero, end), y=top, width=abs(end - zero), height=14, class_=kind),
            _text(
                style.text(value),
                end + (-5 if amount < 0 else 5),
                top + 11,
                "end" if amount < 0 else "start",
            ),
        ]
    height = len(rows) * _ROW + 2
    return _svg(
        title, height, [*parts, element("path", d=f"M{zero:.1f} 0V{height}", class_="axis")]
    )


def band(title: str, rows: Sequence[tuple[int, float, float, float]]) -> Element:
    """Rows of coups, low, exact and high; the sizes are evenly spaced."""
    left, right, top, bottom = 64, _WIDTH - 44, 10, 150
    ticks = _ticks(min(min(row[1:4]) for row in rows), max(max(row[1:4]) for row in rows))

    def y(value: float) -> float:
        return bottom - (value - ticks[0][0]) / (ticks[-1][0] - ticks[0][0]) * (bottom - top)

    parts = []
    for value, label in ticks:
        parts.append(element("path", d=f"M{left} {y(value):.1f}H{right}", class_="rule"))
        parts.append(_text(label, left - 8, y(value) + 4, "end"))
    parts.append(element("path", d=f"M{left} {y(rows[0][2]):.1f}H{right}", class_="axis"))
    for place, (coups, low, _, high) in enumerate(rows):
        x = left + (place + 0.5) * (right - left) / len(rows)
        size = {"x": x - 22, "y": y(high), "width": 44, "height": max(y(low) - y(high), 1)}
        parts.append(element("rect", class_="gain", **size))
        parts.append(_text(f"{coups:,} coups", x, bottom + 18, "middle"))
    parts.append(_text("Exact", right + 6, y(rows[0][2]) + 4, "start"))
    return _svg(title, bottom + 24, parts)
