"""An HTML fragment with no styles. A cell that holds a number has the class "number"."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape

from exact_odds.document import Command, Document, Equation, Facts, Heading, Items, Table, TextBlock
from exact_odds.document.figures import Style
from exact_odds.wording import visible


def escaped(text: str) -> str:
    return escape(visible(text))


def write(document: Document, style: Style) -> Iterator[str]:
    return (_block(block, style) + "\n" for block in document.body())


def _row(tag: str, cells: Iterable[str], numeric: Sequence[bool]) -> str:
    openings = (f'<{tag} class="number">' if is_number else f"<{tag}>" for is_number in numeric)
    pairs = zip(openings, map(escaped, cells), strict=True)
    return "<tr>" + "".join(f"{opening}{text}</{tag}>" for opening, text in pairs) + "</tr>"


def _block(block: TextBlock, style: Style) -> str:
    if isinstance(block, Table):
        numeric = block.numeric_columns()
        head = _row("th", block.columns, numeric)
        body = "".join(_row("td", map(style.text, row), numeric) + "\n" for row in block.rows)
        return f"<table>\n<thead>{head}</thead>\n<tbody>\n{body}</tbody>\n</table>"
    if isinstance(block, Facts):
        block = Items([f"{label}: {style.text(value)}" for label, value in block.pairs])
    if isinstance(block, Items):
        return "<ul>\n" + "".join(f"<li>{escaped(text)}</li>\n" for text in block.texts) + "</ul>"
    if isinstance(block, Heading):
        return f"<h3>{escaped(block.text)}</h3>"
    if isinstance(block, Command):
        return f"<p>{escaped(block.purpose)}: <code>{escaped(block.line)}</code></p>"
    if isinstance(block, Equation):
        return f"<p>{escaped(block.label)} = <code>{escaped(block.text)}</code></p>"
    return f"<p>{escaped(block)}</p>"
