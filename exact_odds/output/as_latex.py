"""A LaTeX fragment that needs no packages."""

from collections.abc import Iterable, Iterator
from math import ceil

from exact_odds.output.document import (
    Block,
    Document,
    Equation,
    Facts,
    Heading,
    Items,
    Table,
    panels,
)
from exact_odds.output.figures import Style

_SYMBOLS = "clubsuit diamondsuit heartsuit spadesuit le ge"
_ESCAPES = str.maketrans(
    {mark: "\\" + mark for mark in "&%$#_{}"}
    | {mark: f"{{{mark}}}" for mark in "[]*"}  # these would be read as options of a row's \\
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "\n": " "}
    | {mark: f"$\\{name}$" for mark, name in zip("♣♦♥♠≤≥", _SYMBOLS.split(), strict=True)}
)
_PARAGRAPH = "\n\n\\medskip\\noindent\n"
# What fits on a page of the article class, in characters and lines.
_WIDTH, _GAP, _WRAPPED_WIDTH, _LINES = 69, 2, 32, 38
_LONGEST_DISPLAYED = 160  # characters of an equation's source


def escaped(text: str) -> str:
    return text.translate(_ESCAPES)


def write(document: Document, style: Style) -> Iterator[str]:
    yield "\\noindent\n" + _PARAGRAPH.join(_block(block, style) for block in document.body()) + "\n"


def _row(cells: Iterable[str]) -> str:
    return " & ".join(map(escaped, cells)) + r" \\"


def _alignment(width: int, numeric: bool) -> str:
    return "r" if numeric else "l" if width <= _WRAPPED_WIDTH else r"p{0.45\linewidth}"


def _tabulars(table: Table, style: Style) -> Iterator[str]:
    """A tabular cannot break, so a wide or long table becomes several."""
    rows = [[style.text(cell) for cell in row] for row in table.rows]
    numeric = table.numeric_columns()
    natural = [max(map(len, column)) for column in zip(table.columns, *rows, strict=True)]
    widths = [
        w if right else min(w, _WRAPPED_WIDTH) for w, right in zip(natural, numeric, strict=True)
    ]
    for panel in panels(widths, _GAP, _WIDTH):
        alignment = "".join(_alignment(natural[at], numeric[at]) for at in panel)
        head = [
            rf"\begin{{tabular}}{{{alignment}}}",
            r"\hline",
            _row(table.columns[at] for at in panel),
            r"\hline",
        ]
        step = max(1, _LINES // max(ceil(natural[at] / max(widths[at], 1)) or 1 for at in panel))
        for start in range(0, len(rows) or 1, step):
            body = (_row(row[at] for at in panel) for row in rows[start : start + step])
            yield "\n".join([*head, *body, r"\hline", r"\end{tabular}"])


def _equation(equation: Equation) -> str:
    label, fraction = escaped(equation.label), equation.fraction
    if not fraction or len(equation.latex) <= _LONGEST_DISPLAYED:
        return f"{label}:\n\\[ {equation.latex} \\]"
    # Inline math can break across lines, but not inside \left and \right.
    top, bottom = (part.replace(r"\left", "").replace(r"\right", "") for part in fraction)
    parts = f"$N = {top}$ \\\\[1ex]\n$D = {bottom}$"
    return f"{label}: $\\frac{{N}}{{D}}$, where\n\\begin{{flushleft}}\n{parts}\n\\end{{flushleft}}"


def _block(block: Block, style: Style) -> str:
    if isinstance(block, Table):
        return _PARAGRAPH.join(_tabulars(block, style))
    if isinstance(block, Facts):
        rows = [[label, style.text(value)] for label, value in block.pairs]
        alignment = "l" + _alignment(max(len(value) for _, value in rows), numeric=False)
        return "\n".join([rf"\begin{{tabular}}{{{alignment}}}", *map(_row, rows), r"\end{tabular}"])
    if isinstance(block, Items):
        items = (rf"\item {escaped(text)}" for text in block.texts)
        return "\n".join([r"\begin{itemize}", *items, r"\end{itemize}"])
    if isinstance(block, Heading):
        return f"\\textbf{{{escaped(block.text)}}}"
    return _equation(block) if isinstance(block, Equation) else escaped(block)
