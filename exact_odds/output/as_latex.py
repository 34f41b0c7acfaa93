"""A LaTeX fragment that needs no packages."""

from collections.abc import Iterable, Iterator

from exact_odds.output.document import Block, Document, Equation, Facts, Heading, Items, Table
from exact_odds.output.figures import Style

_ESCAPES = str.maketrans(
    {mark: "\\" + mark for mark in "&%$#_{}"}
    | {mark: f"{{{mark}}}" for mark in "[]*"}  # these would be read as options of a row's \\
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "\n": " "}
)
TABLE_FOOT = "\\hline\n\\end{tabular}"
_LONGEST_UNWRAPPED = 60


def escaped(text: str) -> str:
    return text.translate(_ESCAPES)


def table_row(cells: Iterable[str]) -> str:
    return " & ".join(map(escaped, cells)) + r" \\"


def table_head(columns: Iterable[str], alignment: str) -> str:
    return f"\\begin{{tabular}}{{{alignment}}}\n\\hline\n{table_row(columns)}\n\\hline"


def write(document: Document, style: Style) -> Iterator[str]:
    yield "\n\n\\medskip\\noindent\n".join(_block(b, style) for b in document.body()) + "\n"


def _text_column(cells: Iterable[str]) -> str:
    return r"p{0.55\linewidth}" if any(len(cell) > _LONGEST_UNWRAPPED for cell in cells) else "l"


def _block(block: Block, style: Style) -> str:
    if isinstance(block, Table):
        rows = [[style.text(cell) for cell in row] for row in block.rows]
        alignment = "".join(
            "r" if right else _text_column(row[at] for row in rows)
            for at, right in enumerate(block.numeric_columns())
        )
        return "\n".join([table_head(block.columns, alignment), *map(table_row, rows), TABLE_FOOT])
    if isinstance(block, Facts):
        rows = [[label, style.text(value)] for label, value in block.pairs]
        head = f"\\noindent\\begin{{tabular}}{{l{_text_column(row[1] for row in rows)}}}"
        return "\n".join([head, *map(table_row, rows), r"\end{tabular}"])
    if isinstance(block, Items):
        items = (rf"\item {escaped(text)}" for text in block.texts)
        return "\n".join([r"\begin{itemize}", *items, r"\end{itemize}"])
    if isinstance(block, Heading):
        return f"\\textbf{{{escaped(block.text)}}}"
    if isinstance(block, Equation):
        return f"{escaped(block.label)}:\n\\[ {block.latex} \\]"
    return escaped(block)
