"""Writes the report as one HTML page that needs no other file.

The page is built as a tree of elements, so a user's text can never become markup. Its charts are
drawn here, so that its bytes do not depend on the version of a library.
"""

from collections.abc import Callable, Sequence
from math import ceil, floor, log10
from pathlib import Path
from xml.etree.ElementTree import Element, tostring

from exact_odds.document import Chart, Facts, Heading, Table, Tiles
from exact_odds.document.figures import Figure, Share, Style, is_number
from exact_odds.questions.report.parts import Code, Part, Section

_SECURITY_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
_LONGEST_UNBROKEN, _LONGEST_PHRASE = 34, 20
_BARS_A_CHART = 26
_ROWS_KEPT_TOGETHER = 14
_WIDTH = 700
_BAR_SPACING = 19
_LONGEST_LABEL = 30
_Marks = Callable[[Figure], dict[str, str]]  # gives the attributes of the cell that holds a figure


def element(tag: str, *children: Element | str, **attributes: str | float) -> Element:
    """Make an HTML element that holds either text or other elements.

    In an attribute's name, a trailing underscore is dropped and the others become hyphens.
    """
    named = {
        name.rstrip("_").replace("_", "-"): value if isinstance(value, str) else f"{value:.1f}"
        for name, value in attributes.items()
        if value != ""
    }
    built = Element(tag, named)
    built.text = "".join(child for child in children if isinstance(child, str))
    built.extend([child for child in children if isinstance(child, Element)])
    if tag in ("tr", "p", "table", "h2", "h3", "svg", "section", "pre"):
        built.tail = "\n"
    return built


def render(report_title: str, sections: Sequence[Section], style: Style) -> bytes:
    head = element(
        "head",
        element("meta", charset="utf-8"),
        element("meta", http_equiv="Content-Security-Policy", content=_SECURITY_POLICY),
        element("meta", name="viewport", content="width=device-width, initial-scale=1"),
        element("link", rel="icon", href="data:,"),  # or browsers ask the server for one
        element("title", report_title),
        element("style", Path(__file__).with_suffix(".css").read_text(encoding="utf-8")),
    )
    links = element("nav")
    body = element("body", element("h1", report_title), links)
    for place, section in enumerate(sections):
        links.append(element("a", section.title, href=f"#part-{place}"))
        links[-1].tail = " "
        parts = (part for block in section.blocks for part in elements_of(block, style))
        body.append(element("section", element("h2", section.title), *parts, id=f"part-{place}"))
    page = tostring(element("html", head, body, lang="en"), "unicode", method="html")
    return f"<!DOCTYPE html>\n{page}\n".encode(errors="backslashreplace")


def elements_of(block: Part, style: Style) -> list[Element]:
    """Draw one part of a report as HTML."""
    if isinstance(block, Heading):
        return [element("h3", block.text)]
    if isinstance(block, Tiles):
        tiles = (
            element("div", element("dt", k), element("dd", style.text(v))) for k, v in block.pairs
        )
        return [element("dl", *tiles, class_="tiles")]
    if isinstance(block, Facts):
        rows = (
            element("tr", element("th", label, scope="row"), _cell(value, is_number(value), style))
            for label, value in block.pairs
        )
        return [element("table", *rows, class_="facts whole")]
    if isinstance(block, Table):
        return [_table(block, style)]
    if isinstance(block, Chart):
        return _chart(block, style)
    return [element("pre" if isinstance(block, Code) else "p", block)]


def _cell(value: Figure, numeric: bool, style: Style) -> Element:
    text = f"{value:,}" if isinstance(value, int) else style.text(value)
    if isinstance(value, Code):
        return element("td", element("code", text))
    if numeric:
        # A payout in words breaks at its spaces, sooner than a figure would.
        longest = _LONGEST_PHRASE if " " in text else _LONGEST_UNBROKEN
        kind = " phrase" if " " in text else " long"
        return element("td", text, class_="number" + kind * (len(text) > longest))
    return element("td", text, class_="lines" if "\n" in text else "")


def _table(table: Table, style: Style, kind: str = "", marks: _Marks = lambda _: {}) -> Element:
    numeric = table.numeric_columns()
    head, body = element("tr"), element("tbody")
    for name, right in zip(table.columns, numeric, strict=True):
        head.append(element("th", name, class_="number" if right else ""))
    for row in table.rows:
        cells = [_cell(value, right, style) for value, right in zip(row, numeric, strict=True)]
        for cell, value in zip(cells, row, strict=True):
            cell.attrib |= marks(value)
        body.append(element("tr", *cells))
    whole = " whole" if len(table.rows) <= _ROWS_KEPT_TOGETHER else ""
    return element("table", element("thead", head), body, class_=(kind + whole).strip())


def _amount(value: Figure) -> float:
    return float(value.value) if isinstance(value, Share) else 0.0


def _chart(chart: Chart, style: Style) -> list[Element]:
    table = chart.table
    if chart.kind == "grid":
        return [_table(table, style, "grid", lambda v: {"class": "draws"} if v == "D" else {})]
    if chart.kind == "heat":
        most = max(_amount(value) for row in table.rows for value in row)

        def shade(value: Figure) -> dict[str, str]:
            return {"style": f"background:rgba(60,120,180,{0.6 * _amount(value) / most:.2f})"}

        return [_table(table, style, "heat", shade)]
    if chart.kind == "band":
        return [_band(chart), _table(table, style)]
    values = []
    for row, size in zip(table.rows, chart.sizes, strict=True):
        if size is not None:
            values.append((str(row[0]), style.text(row[chart.column]), size))
    # The bars carry their figures, so a table of nothing else would only repeat them.
    shown = [_table(table, style)] if len(table.columns) > 2 or not values else []
    for start in range(0, len(values), _BARS_A_CHART):
        shown.append(_bars(chart.title, values, slice(start, start + _BARS_A_CHART)))
    return shown


def _figure(title: str, height: float, parts: Sequence[Element], note: str = "") -> Element:
    picture = element("svg", *parts, viewBox=f"0 0 {_WIDTH} {height}", role="img", aria_label=title)
    return element("figure", element("figcaption", title + note), picture)


def _text(text: str, x: float, y: float, anchor: str) -> Element:
    return element("text", text, x=x, y=y, text_anchor=anchor)


def _ticks(low: float, high: float) -> list[tuple[float, str]]:
    """Choose round percentages for an axis that covers this range, each with its label."""
    span = (high - low) or 0.01
    magnitude = 10.0 ** floor(log10(span / 5))
    step = next(times * magnitude for times in (1, 2, 5, 10) if span / (times * magnitude) <= 6)
    digits = max(0, -floor(log10(step * 100) + 1e-9))
    first = floor(low / step)
    steps = range(first, max(ceil(high / step), first + 1) + 1)
    return [(count * step, f"{count * step:.{digits if count else 0}%}") for count in steps]


def _bars(title: str, values: Sequence[tuple[str, str, float]], part: slice) -> Element:
    """Draw the slice `part` of the bars, scaled to fit them all. A bar is (label, text, size)."""
    amounts = [amount for _, _, amount in values]
    low, high = min(0, *amounts), max(0, *amounts)
    labels = [
        label if len(label) <= _LONGEST_LABEL else label[: _LONGEST_LABEL - 1] + "…"
        for label, _, _ in values
    ]
    margin = 16 + 6.4 * max(map(len, labels))
    room = 12 + 6.4 * max(len(figure) for _, figure, _ in values)
    left = margin + room * (low < 0)
    scale = max(_WIDTH - left - room, 50) / ((high - low) or 1)
    zero = left - low * scale
    parts = []
    rows = list(zip(labels, values, strict=True))[part]
    for place, (label, (_, figure, amount)) in enumerate(rows):
        top, end = place * _BAR_SPACING + 3, zero + amount * scale
        kind, gap, anchor = ("loss", -5, "end") if amount < 0 else ("gain", 5, "start")
        parts += [
            _text(label, margin - 10, top + 11, "end"),
            element("rect", x=min(zero, end), y=top, width=abs(end - zero), height=14, class_=kind),
            _text(figure, end + gap, top + 11, anchor),
        ]
    height = len(rows) * _BAR_SPACING + 2
    axis = element("path", d=f"M{zero:.1f} 0V{height}", class_="axis")
    return _figure(title, height, [*parts, axis], " (continued)" if part.start else "")


def _band(chart: Chart) -> Element:
    """Draw the RTP bands, evenly spaced. A row starts with the coups, low, exact RTP and high."""
    rows = chart.table.rows
    lows, exact, highs = ([_amount(row[column]) for row in rows] for column in (1, 2, 3))
    left, right, top, bottom = 64, _WIDTH - 44, 10, 150
    ticks = _ticks(min(lows + exact), max(highs + exact))

    def y(value: float) -> float:
        return bottom - (value - ticks[0][0]) / (ticks[-1][0] - ticks[0][0]) * (bottom - top)

    parts = []
    for value, label in ticks:
        parts.append(element("path", d=f"M{left} {y(value):.1f}H{right}", class_="rule"))
        parts.append(_text(label, left - 8, y(value) + 4, "end"))
    parts.append(element("path", d=f"M{left} {y(exact[0]):.1f}H{right}", class_="axis"))
    for place, (row, low, high) in enumerate(zip(rows, lows, highs, strict=True)):
        x = left + (place + 0.5) * (right - left) / len(rows)
        size = {"x": x - 22, "y": y(high), "width": 44, "height": max(y(low) - y(high), 1)}
        parts.append(element("rect", class_="gain", **size))
        parts.append(_text(f"{row[0]:,} coups", x, bottom + 18, "middle"))
    parts.append(_text("Exact", right + 6, y(exact[0]) + 4, "start"))
    return _figure(chart.title, bottom + 24, parts)
