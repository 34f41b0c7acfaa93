"""Markdown, with pipe tables."""

import re
from collections.abc import Iterable, Iterator

from exact_odds.document import Command, Document, Equation, Facts, Heading, Items, Table, TextBlock
from exact_odds.document.figures import Style
from exact_odds.wording import visible

_ESCAPES = str.maketrans(
    {"&": "&amp;", "<": "&lt;", ">": "&gt;"} | {mark: "\\" + mark for mark in "\\`*_[]|~$#"}
)


def escaped(text: str) -> str:
    return visible(text).translate(_ESCAPES)


def table_row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(map(escaped, cells))} |"


def table_head(columns: Iterable[str], numeric: Iterable[bool]) -> str:
    return f"{table_row(columns)}\n|{'|'.join('---:' if right else '---' for right in numeric)}|"


def write(document: Document, style: Style) -> Iterator[str]:
    yield "\n\n".join(_block(block, style) for block in document.body()) + "\n"


def _block(block: TextBlock, style: Style) -> str:
    if isinstance(block, Table):
        rows = (table_row(map(style.text, row)) for row in block.rows)
        return "\n".join([table_head(block.columns, block.numeric_columns()), *rows])
    if isinstance(block, Facts):
        return "\n".join(f"- {escaped(f'{k}: {style.text(v)}')}" for k, v in block.pairs)
    if isinstance(block, Items):
        return "\n".join(f"- {escaped(text)}" for text in block.texts)
    if isinstance(block, Heading):
        return f"### {escaped(block.text)}"
    if isinstance(block, Command):
        return f"{block.purpose}:\n\n    {' '.join(block.line.splitlines())}"
    if isinstance(block, Equation):
        return f"{escaped(block.label)}:\n\n```math\n{block.latex}\n```"
    # A paragraph that starts with a user's words must not become a list or a rule.
    return re.sub(r"^(\d*)([-+=]|(?<=\d)[.)](?= ))", r"\1\\\2", escaped(block))
