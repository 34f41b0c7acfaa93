"""The report as one HTML page that loads nothing."""

from collections.abc import Callable, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, tostring

from exact_odds.document.blocks import Facts, Heading, Table
from exact_odds.document.figures import Figure, Share, Style, is_number
from exact_odds.questions.report import charts
from exact_odds.questions.report.elements import element
from exact_odds.questions.report.parts import TITLE, Chart, Code, Live, Part, Section

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
_LONGEST_UNBROKEN, _LONGEST_PHRASE = 34, 20
_BARS_A_CHART = 26
_ROWS_KEPT_TOGETHER = 14


def render(sections: Sequence[Section], style: Style) -> bytes:
    head = element(
        "head",
        element("meta", charset="utf-8"),
        element("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        element("meta", name="viewport", content="width=device-width, initial-scale=1"),
        element("link", rel="icon", href="data:,"),  # or browsers ask the server for one
        element("title", TITLE),
        element("style", Path(__file__).with_suffix(".css").read_text(encoding="utf-8")),
    )
    links = (element("a", each.title, href=f"#part-{at}") for at, each in enumerate(sections))
    body = element(
        "body", element("h1", TITLE), element("nav", *(p for a in links for p in (a, " ")))
    )
    for place, (title, blocks) in enumerate(sections):
        parts = (part for block in blocks for part in _block(block, style))
        body.append(element("section", element("h2", title), *parts, id=f"part-{place}"))
    page = tostring(element("html", head, body, lang="en"), "unicode", method="html")
    return f"<!DOCTYPE html>\n{page}\n".encode(errors="backslashreplace")


def _block(block: Part, style: Style) -> list[Element]:
    if isinstance(block, Live):
        return _block(block.block, style)
    if isinstance(block, Heading):
        return [element("h3", block.text)]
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


def _table(
    table: Table,
    style: Style,
    kind: str = "",
    marks: Callable[[Figure], dict[str, str]] = lambda _: {},
) -> Element:
    numeric = table.numeric_columns()
    heads = zip(table.columns, numeric, strict=True)
    head = element(
        "tr", *(element("th", name, class_="number" if right else "") for name, right in heads)
    )
    body = element("tbody")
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
        rows = [
            (int(str(coups)), _amount(low), _amount(exact), _amount(high))
            for coups, low, exact, high, _ in table.rows
        ]
        return [_figure(chart.title, charts.band(chart.title, rows)), _table(table, style)]
    column = table.columns.index(chart.column)
    values = [
        (str(row[0]), value)
        for row in table.rows
        if isinstance(value := row[column], Share | float)
    ]
    # The bars carry their figures, so a table of nothing else would only repeat them.
    shown = [_table(table, style)] if len(table.columns) > 2 or not values else []
    for start in range(0, len(values), _BARS_A_CHART):
        picture = charts.bars(chart.title, values, style, slice(start, start + _BARS_A_CHART))
        shown.append(_figure(f"{chart.title} (continued)" if start else chart.title, picture))
    return shown


def _figure(caption: str, picture: Element) -> Element:
    return element("figure", element("figcaption", caption), picture)
