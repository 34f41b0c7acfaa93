"""Writes the report as a workbook. Ways and fractions are text: a number keeps only 15 digits."""

import io
import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from math import ceil, sqrt
from typing import Any

import xlsxwriter
from xlsxwriter.utility import xl_rowcol_to_cell

from exact_odds.document import Chart, Facts, Heading, Table, Tiles
from exact_odds.document.analysis import statistics
from exact_odds.document.figures import (
    LARGE_ODDS,
    Against,
    Chance,
    Figure,
    Fine,
    InFull,
    Root,
    Share,
    Style,
    exact_text,
    is_number,
)
from exact_odds.document.spreadsheet import INPUT, statistic_formulas, write_text
from exact_odds.pricing.odds import BetOdds
from exact_odds.questions.report.parts import (
    ODDS_AGAINST,
    PAYS,
    SUMMARY_COLUMNS,
    VOLATILITY,
    Part,
    Section,
)
from exact_odds.wording import visible

Address = tuple[int, int]  # row and column
_BLUE, _ORANGE, _NAVY, _PALE = "#3C78B4", "#D9822B", "#1F4E79", "#CFE0F1"
_CELL = {"valign": "top", "text_wrap": True, "bottom": 1, "bottom_color": "#DDE2E8"}
_MOST_DECIMALS = 30  # in one of Excel's number formats
_LINE_HEIGHT = 15  # points, and 20 pixels
_PAGE_WIDTH = 140  # characters
_PAGE_HEIGHT = 1_000  # points that fit on A4 or Letter, once that width is scaled to fit
# Excel's limits on text, which it counts in UTF-16 units: an emoji is two.
_SHEET_NAME, _SHORT_TEXT, _CELL_TEXT = 31, 255, 32_767
_HOW_TO_CHANGE = (
    "Change a shaded cell, and the contributions, the statistics and the Summary's figures follow."
    " Payouts in words, the top award, the variance of a multiplied bet and all that comes after"
    " the statistics keep their values."
)


def _cut(text: str, units: int) -> str:
    """Shorten the text to at most this many UTF-16 units, without splitting a character."""
    return text.encode("utf-16-le", "replace")[: 2 * units].decode("utf-16-le", "ignore")


def _decimals(digits: int) -> str:
    return "." + "0" * digits if digits else ""


def _column_count(part: Part) -> int:
    table = part.table if isinstance(part, Chart) else part
    return len(table.columns) if isinstance(table, Table) else 0


def render(report_title: str, sections: Sequence[Section], style: Style) -> bytes:
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        book.set_properties({"title": report_title})
        sheets, summary_rows = [], []
        for number, (title, blocks, odds, z) in enumerate(sections, 1):
            sheet = _Sheet(book, _sheet_name(number, title), blocks, style)
            sheet.line(f"{report_title}: {title}", bold=True, font_size=15, font_color=_NAVY)
            for block in blocks:
                sheet.add(block)
            sheet.paginate()
            sheets.append(sheet)
            if odds:
                _link_paytable(sheet, odds)
                summary_rows.append(_link_statistics(sheet, odds, z))
        for row, formulas in enumerate(summary_rows):
            for column, formula in formulas.items():
                sheets[0].link(column, formula, row)
    return content.getvalue()


def _sheet_name(number: int, title: str) -> str:
    # The number keeps names apart after they lose what a sheet's name cannot hold.
    name = re.sub(r"[\[\]:*?/\\'\"<>=]", "", visible(f"{number} {title}"))
    # XlsxWriter would rewrite "SORT(" as a function, even in a reference to the sheet.
    name = re.sub(r"(?<=\S)\(", " (", name)
    return _cut(name, _SHEET_NAME).strip()


class _Sheet:
    """Writes blocks down a sheet. Formulas then find the cells of figures by their labels."""

    def __init__(self, book: Any, name: str, blocks: Sequence[Part], style: Style) -> None:
        self.book, self.style, self.row = book, style, 0
        self.sheet = book.add_worksheet(name)
        self.heights: dict[int, float] = {}
        self.headings: list[int] = []
        self.places: dict[str, Address] = {}  # the first figure beside or under each label
        self.figures: dict[Address, tuple[float | str, dict[str, Any]]] = {}  # value and format
        columns = max(map(_column_count, blocks))
        self.widths = [30, 34, *[(_PAGE_WIDTH - 64) / (columns - 2)] * (columns - 2)]
        if columns > 7:  # the wide, even tables of the game
            self.widths = [14, 20, *[max(106 / (columns - 2), style.digits + 7)] * (columns - 2)]
        for column, width in enumerate(self.widths):
            self.sheet.set_column(column, column, width)
        self.sheet.hide_gridlines(2)
        self.sheet.fit_to_pages(1, 0)

    def add(self, block: Part) -> None:
        if isinstance(block, Tiles):  # the statistics below have these, and follow the inputs
            return
        if isinstance(block, Heading):
            self.row += 1
            self.headings.append(self.row)
            self.line(block.text, bold=True, font_size=12, font_color=_NAVY)
        elif isinstance(block, Facts):
            for label, value in block.pairs:
                self.places.setdefault(label, (self.row, 1))
                self._cells([label, value], stretch=isinstance(value, str) and not is_number(value))
        elif isinstance(block, Table):
            self._table(block)
        elif isinstance(block, Chart):
            self._chart(block)
        else:
            self.line(block)

    def address(self, label: str, row: int = 0) -> Address:
        first, column = self.places[label]
        return first + row, column

    def cell(self, label: str, row: int = 0) -> str:
        return str(xl_rowcol_to_cell(*self.address(label, row)))

    def column(self, label: str, rows: int) -> str:
        return f"{self.cell(label)}:{self.cell(label, rows - 1)}"

    def shade(self, label: str, row: int = 0) -> None:
        """Mark a figure as one that the reader may change."""
        address = self.address(label, row)
        value, look = self.figures[address]
        self.sheet.write_number(*address, value, self.book.add_format(look | INPUT))

    def link(self, label: str, formula: str, row: int = 0) -> None:
        """Put a formula in a cell, keeping its value for programs that do not calculate."""
        if (address := self.address(label, row)) in self.figures:
            value, look = self.figures[address]
            if isinstance(value, str):  # in a cell formatted as text, an edit would kill it
                look = look | {"num_format": "General"}
            self.sheet.write_formula(*address, formula, self.book.add_format(look), value)

    def paginate(self) -> None:
        """Break printed pages at headings, so that no chart is cut in two."""
        breaks = [0]
        for start, end in pairwise([*self.headings, self.row]):
            height = sum(self.heights.get(row, _LINE_HEIGHT) for row in range(breaks[-1], end))
            if height > _PAGE_HEIGHT:
                breaks.append(start)
        self.sheet.set_h_pagebreaks(breaks[1:])

    def line(self, text: str, **look: Any) -> None:
        self._cells([text], stretch=True, **{"bottom": 0, **look})

    def _cells(
        self, values: Sequence[Figure], stretch: bool, right: Sequence[bool] = (), **look: Any
    ) -> None:
        """Write one row. With `stretch`, its last cell runs to the edge of the page."""
        lines, last = 1, len(values) - 1
        self.spare_column = len(self.widths)
        for column, value in enumerate(values):
            number, number_format = self._number(value)
            to_right = right[column] if right else is_number(value)
            align, indent = ("right", 0) if to_right else ("left", int(column > 0))
            cell_look = dict(_CELL, num_format=number_format, align=align, indent=indent) | look
            cell_format = self.book.add_format(cell_look)
            width = self.widths[column]
            if stretch and column == last:
                page_edge = len(self.widths) - 1
                self.sheet.merge_range(self.row, column, self.row, page_edge, "", cell_format)
                width = sum(self.widths[column:])
            if is_number(value):
                stored = self.style.text(value) if number is None else number
                self.figures[self.row, column] = stored, cell_look
            if number is None:
                text = self.style.text(value)
                self._write_text(column, text, cell_format)
                lines = max(lines, sum(ceil((len(part) + 1) / width) for part in text.split("\n")))
            else:
                self.sheet.write_number(self.row, column, number, cell_format)
        self.heights[self.row] = min(409, lines * max(_LINE_HEIGHT, look.get("font_size", 0) * 1.4))
        self.sheet.set_row(self.row, self.heights[self.row])
        self.row += 1

    def _write_text(self, column: int, text: str, cell_format: Any) -> None:
        """Write text, never as a formula. What does not fit goes in cells right of the page."""
        text = "\n".join(map(visible, text.split("\n")))
        while len(_cut(text, _CELL_TEXT)) < len(text):
            note = f" [continued in {xl_rowcol_to_cell(self.row, self.spare_column)}]"
            piece = _cut(text, _CELL_TEXT - len(note))
            write_text(self.sheet, self.row, column, piece + note, cell_format)
            text, column = text[len(piece) :], self.spare_column
            self.spare_column += 1
        write_text(self.sheet, self.row, column, text, cell_format)

    def _number(self, value: Figure) -> tuple[float | None, str]:
        """Return the number to store for a figure (None if it is text), and its number format."""
        decimals = _decimals(self.style.digits)
        if isinstance(value, Fine) and isinstance(part := value.value, Fraction | float):
            if isinstance(value, Chance) and self.style.is_slight(part):
                return None, "@"  # no number format shows a reciprocal
            digits = self.style.decimals(part)
            percent = f"0{_decimals(digits)}%" if digits <= _MOST_DECIMALS else "0.0E+00"
            zero = '"never"' if isinstance(value, Chance) else "0%"
            return float(part), f"{percent};-{percent};{zero}"
        if isinstance(value, Share):
            return float(value.value), f"0{decimals}%"
        if isinstance(value, Against):
            decimals = _decimals(min(value.decimals(self.style.digits), _MOST_DECIMALS))
        if isinstance(value, Root):
            return sqrt(value.square), f"0{decimals}"
        if isinstance(value, InFull):
            return float(value), "General"
        if isinstance(value, int):
            return value, "#,##0"
        if isinstance(value, Fraction | float):
            return float(value), f"#,##0{decimals}"
        text = visible(self.style.text(value))
        is_short = _cut(text, _SHORT_TEXT - 1) == text
        return None, "@" if is_short else "General"  # Excel shows longer text as ###

    def _table(self, table: Table) -> tuple[int, int]:
        """Write the table, and return the numbers of its first and last rows of data."""
        right = table.numeric_columns()
        last = len(right) - 1
        longest = max(len(self.style.text(row[last])) for row in table.rows)
        stretch = longest >= self.widths[last] and last < len(self.widths) - 1
        self._cells(table.columns, stretch=stretch, right=right, bold=True, bottom_color="#7D8896")
        first = self.row
        for column, label in enumerate(table.columns):
            self.places.setdefault(label, (first, column))
        for row in table.rows:
            self._cells(row, stretch=stretch, right=right)
        self.row += 1
        return first, self.row - 2

    def _chart(self, chart: Chart) -> None:
        columns = chart.table.columns
        if PAYS in columns:
            self.line(_HOW_TO_CHANGE, italic=True)
        first, last = self._table(chart.table)
        if chart.kind in ("grid", "heat"):
            pale = self.book.add_format({"bg_color": _PALE})
            draws = {"type": "cell", "criteria": "==", "value": '"D"', "format": pale}
            heat = {"type": "2_color_scale", "min_color": "#FFFFFF", "max_color": "#8AAED2"}
            shading = heat if chart.kind == "heat" else draws
            self.sheet.conditional_format(first, 1, last, len(columns) - 1, shading)
            return

        def series(name: str, **look: Any) -> dict[str, Any]:
            column, sheet = columns.index(name), self.sheet.name
            labels, values = [sheet, first, 0, last, 0], [sheet, first, column, last, column]
            return {"name": name, "categories": labels, "values": values, **look}

        grid = {"major_gridlines": {"visible": True, "line": {"color": "#DDE2E8"}}}
        if chart.kind == "band":
            picture, rows = self.book.add_chart({"type": "line"}), 14
            for name, color in (("High", _BLUE), ("Exact RTP", "#1C2430"), ("Low", _ORANGE)):
                picture.add_series(series(name, line={"color": color, "width": 1.75}))
            picture.set_x_axis({"name": "Coups", "num_format": "#,##0", "label_position": "low"})
            picture.set_y_axis({"num_format": "0.0%", **grid})
        else:
            picture, rows = self.book.add_chart({"type": "bar"}), 6 + len(chart.table.rows)
            picture.add_series(series(columns[chart.column], fill={"color": _BLUE}, gap=40))
            picture.set_legend({"none": True})
            picture.set_y_axis({"reverse": True, "label_position": "low"})
            form = {"Effect": "0.000%", "Contribution": "0%"}.get(columns[chart.column], "General")
            picture.set_x_axis({"label_position": "high", "num_format": form, **grid})
        picture.set_title({"name": chart.title, "name_font": {"size": 11}})
        picture.set_size({"width": 860, "height": rows * 20})
        self.sheet.insert_chart(self.row, 0, picture)
        self.row += rows + 1


def _one_in(chance: str, style: Style) -> str:
    digits = f"IF({chance}*{LARGE_ODDS}<=1,0,{style.digits})"
    return f'IF({chance}=0,"never","1 in "&FIXED(1/{chance},{digits}))'


def _link_paytable(sheet: _Sheet, odds: BetOdds) -> None:
    """Write the formulas that lead from each line's ways and payout to its contribution."""
    total = len(odds.lines)  # the row of the totals
    if odds.fee:
        sheet.shade("Fee")
    for row, line in enumerate(odds.lines):
        sheet.shade(PAYS, row)
        chance, pays = sheet.cell("Probability", row), sheet.cell(PAYS, row)
        if line.ways is None:
            quotient = exact_text(line.probability)
        else:  # over the stated total, so that a sum of 100% checks the ways
            quotient = f"VALUE({sheet.cell('Ways', row)})/VALUE({sheet.cell('Ways', total)})"
        sheet.link("Probability", quotient, row)
        sheet.link("Chance", _one_in(chance, sheet.style), row)
        sheet.link(ODDS_AGAINST, f"1/{chance}-1", row)
        net = f"({pays}-{sheet.cell('Fee')})" if odds.fee else pays
        sheet.link("Contribution", f"{chance}*{net}", row)
    for label in ("Probability", "Contribution"):
        sheet.link(label, f"SUM({sheet.column(label, total)})", total)


def _link_statistics(sheet: _Sheet, odds: BetOdds, z: float) -> dict[str, str]:
    """Write the formulas of the statistics. Return where the Summary finds each of its columns."""
    total, labels = len(odds.lines), {fact.key: fact.label for fact in statistics(odds)}
    chances, pays = sheet.column("Probability", total), sheet.column(PAYS, total)
    fee = sheet.cell("Fee") if odds.fee else None
    formulas = statistic_formulas(chances, pays, fee, edge=sheet.cell("House edge"))
    formulas["house_edge"] = f"-{sheet.cell('Contribution', total)}"
    formulas["standard_deviation"] = f"SQRT({sheet.cell('Variance')})"
    # A multiplied line has one row, for its average win, and that does not give every statistic.
    from_rows = replace(odds, multiplied=None)
    for key, formula in formulas.items():
        if (value := getattr(odds, key)) is not None and value == getattr(from_rows, key):
            is_text = key.endswith("frequency") and sheet.style.is_slight(value)
            sheet.link(labels[key], _one_in(formula, sheet.style) if is_text else formula)
    index = next(label for label in sheet.places if label.startswith(VOLATILITY))
    sheet.link(index, f"{z!r}*{sheet.cell('Standard deviation')}")
    cells = {column: sheet.cell(labels[key]) for key, column in SUMMARY_COLUMNS.items()}
    return {column: f"'{sheet.sheet.name}'!{cell}" for column, cell in cells.items()}
