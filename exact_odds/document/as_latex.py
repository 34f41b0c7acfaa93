"""A LaTeX fragment that needs no packages."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from math import ceil
from textwrap import wrap
from typing import NamedTuple

from exact_odds.document import Command, Document, Equation, Facts, Heading, Items, Table, TextBlock
from exact_odds.document.as_text import panels
from exact_odds.document.figures import Style
from exact_odds.wording import visible

_SYMBOLS = "clubsuit diamondsuit heartsuit spadesuit le ge"
_ESCAPES = str.maketrans(
    {mark: "\\" + mark for mark in "&%$#_{}"}
    | {mark: f"{{{mark}}}" for mark in "[]*"}  # these would be read as options of a row's \\
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
    | {"`": r"\textasciigrave{}", '"': r"\texttt{\char34}"}
    | {mark: f"$\\{name}$" for mark, name in zip("♣♦♥♠≤≥", _SYMBOLS.split(), strict=True)}
)
_PARAGRAPH = "\n\n\\medskip\\noindent\n"
# What fits on a page of the article class, in widths of a digit (half an em) and in lines.
_WIDTH, _GAP, _WRAPPED_WIDTH, _LINES = 69, 2.4, 32, 38
_WIDTHS = (
    dict.fromkeys("MWm%@&#+=<>", 1.8)
    | dict.fromkeys("ABCDEFGHKLNOPQRTUVXYZw", 1.5)
    | dict.fromkeys("bdhnpquSkvxy", 1.12)
    | dict.fromkeys("frstIj()- ", 0.75)
    | dict.fromkeys("il.,:;'!", 0.56)
)
_LONGEST_WORD = 20  # characters; a longer one may break anywhere
_LONGEST_DISPLAYED = 160  # characters of an equation's source


class _Column(NamedTuple):
    width: int
    numeric: bool
    wraps: bool


def escaped(text: str) -> str:
    """Escape text, so that TeX runs none of it, curls no quote and joins no hyphens into a dash."""
    latex = visible(text).translate(_ESCAPES)
    latex = re.sub(r"(?<!\w)'|'(?!\w)", r"\\textquotesingle{}", latex)  # not an apostrophe
    return re.sub(r"([-,\u2013])(?=\1|-)", r"\1\\/", latex)  # LuaTeX joins across {}


def write(document: Document, style: Style) -> Iterator[str]:
    yield "\\noindent\n" + _PARAGRAPH.join(_block(block, style) for block in document.body()) + "\n"


def _width(text: str) -> int:
    return ceil(sum(_WIDTHS.get(character, 1) for character in visible(text)))


def _breakable(text: str) -> str:
    """Escape text, and let its long words break across lines: a fraction, at its slash."""

    def word(whole: str) -> str:
        if len(whole) <= _LONGEST_WORD:
            return escaped(whole)
        *pieces, last = map(escaped, re.findall(r"[^/]{1,5}/?|/", whole))
        broken = (rf"{piece}\penalty{0 if piece.endswith('/') else 200} " for piece in pieces)
        return "".join([*broken, last])

    return " ".join(map(word, visible(text).split(" ")))


def _prose(text: str) -> str:
    """Write a paragraph. One with a long figure is set ragged, since it cannot be justified."""
    if _width(text) <= _WIDTH - 5 or max(map(len, text.split(" "))) <= _LONGEST_WORD:
        return escaped(text)
    return rf"{{\raggedright {_breakable(text)}\par}}"


def _columns(rows: Sequence[Sequence[str]], numeric: Sequence[bool], widest: int) -> list[_Column]:
    """Choose widths so that each column fits beside the first. Words wrap at `widest`."""
    columns: list[_Column] = []
    for texts, is_numeric in zip(zip(*rows, strict=True), numeric, strict=True):
        natural = max(map(_width, texts))
        room = int(_WIDTH - 2 * _GAP - columns[0].width) if columns else _WRAPPED_WIDTH
        width = min(natural, room, room if is_numeric else widest)
        columns.append(_Column(width, is_numeric, wraps=natural > width))
    return columns


def _cell(text: str, column: _Column) -> str:
    if not column.wraps or _width(text) <= column.width:
        return escaped(text)
    ragged = r"\raggedleft" if column.numeric else r"\raggedright"
    return rf"\parbox[t]{{{column.width / 2:g}em}}{{{ragged} {_breakable(text)}\strut}}"


def _rows(texts: Sequence[str], columns: Sequence[_Column]) -> Iterator[tuple[str, int]]:
    """Yield a row with its height in lines. A cell taller than half a page runs on in more rows."""
    parts = [
        wrap(visible(text), column.width * _LINES // 2) if column.wraps else [text]
        for text, column in zip(texts, columns, strict=True)
    ]
    for row in zip_longest(*parts, fillvalue=""):
        cells = list(zip(row, columns, strict=True))
        # A wrapped line is seldom full.
        lines = (ceil(_width(text) / (0.8 * each.width)) for text, each in cells if each.wraps)
        yield " & ".join(_cell(*cell) for cell in cells) + r" \\", max([1, *lines])


def _tabulars(
    rows: Sequence[Sequence[str]], columns: Sequence[_Column], head: Sequence[str] = ()
) -> Iterator[str]:
    """Write rows as one tabular for each page, since a tabular cannot break across pages."""
    alignment = "".join("r" if column.numeric else "l" for column in columns)
    rule = [r"\hline"] if head else []
    top = [*rule, *(latex for latex, _ in _rows(head, columns)), *rule] if head else []
    pages: list[list[str]] = [[]]
    used = 0
    for row in rows:
        for latex, height in _rows(row, columns):
            if used + height > _LINES:
                pages.append([])
                used = 0
            pages[-1].append(latex)
            used += height
    opening = rf"\begin{{tabular}}{{{alignment}}}"
    return ("\n".join([opening, *top, *page, *rule, r"\end{tabular}"]) for page in pages)


def _table(table: Table, style: Style) -> Iterator[str]:
    """Write a table. A wide one becomes several, each of which repeats the first column."""
    rows = [[style.text(cell) for cell in row] for row in (table.columns, *table.rows)]
    columns = _columns(rows, table.numeric_columns(), _WRAPPED_WIDTH)
    # In fifths of a digit, which makes the gap whole. Half a gap stands at each edge.
    widths, gap = [5 * column.width for column in columns], round(5 * _GAP)
    for panel in panels(widths, gap, 5 * _WIDTH - gap):
        head, *body = ([row[at] for at in panel] for row in rows)
        yield from _tabulars(body, [columns[at] for at in panel], head)


def _equation(equation: Equation) -> str:
    label, fraction = escaped(equation.label), equation.fraction
    if not fraction or len(equation.latex) <= _LONGEST_DISPLAYED:
        return f"{label}:\n\\[ {equation.latex} \\]"
    # Inline math can break across lines, but not inside \left and \right.
    top, bottom = (part.replace(r"\left", "").replace(r"\right", "") for part in fraction)
    parts = f"$N = {top}$ \\\\[1ex]\n$D = {bottom}$"
    return f"{label}: $\\frac{{N}}{{D}}$, where\n\\begin{{flushleft}}\n{parts}\n\\end{{flushleft}}"


def _block(block: TextBlock, style: Style) -> str:
    if isinstance(block, Table):
        return _PARAGRAPH.join(_table(block, style))
    if isinstance(block, Facts):
        rows = [[label, style.text(value)] for label, value in block.pairs]
        return _PARAGRAPH.join(_tabulars(rows, _columns(rows, [False, False], _WIDTH)))
    if isinstance(block, Items):
        items = (rf"\item {_prose(text)}" for text in block.texts)
        return "\n".join([r"\begin{itemize}", *items, r"\end{itemize}"])
    if isinstance(block, Heading):
        return f"{{\\raggedright\\textbf{{{_breakable(block.text)}}}\\par}}"
    if isinstance(block, Command):
        return _prose(f"{block.purpose}: {block.line}")
    return _equation(block) if isinstance(block, Equation) else _prose(block)
