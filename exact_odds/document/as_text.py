"""Plain text that fits 80 columns, unless one figure alone is wider."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from exact_odds.document import Command, Document, Equation, Facts, Heading, Items, Table, TextBlock
from exact_odds.document.figures import Style
from exact_odds.wording import visible

WIDTH = 80
_NARROWEST_PROSE = 24


def write(document: Document, style: Style) -> Iterator[str]:
    yield "\n\n".join("\n".join(_lines(block, style)) for block in document.body()) + "\n"


def _lines(block: TextBlock, style: Style) -> list[str]:
    if isinstance(block, Table):
        return _table(block, style)
    if isinstance(block, Facts):
        indent = max(len(visible(label)) for label, _ in block.pairs) + 2
        return [
            line
            for label, value in block.pairs
            for line in _hanging(visible(label).ljust(indent), style.text(value))
        ]
    if isinstance(block, Items):
        return [line for text in block.texts for line in _hanging("  - ", text)]
    if isinstance(block, Heading):
        return [*_wrapped(block.text, WIDTH), "=" * min(len(visible(block.text)), WIDTH)]
    if isinstance(block, Command):
        return [f"{block.purpose}:", f"    {visible(block.line)}"]
    if isinstance(block, Equation):
        return [f"{visible(block.label)} =", *_hanging("    ", block.text)]
    return _wrapped(block, WIDTH)


def _wrapped(text: str, width: int) -> list[str]:
    text = visible(text)
    if len(text) <= width:
        return [text]
    from textwrap import wrap

    return wrap(text, width, break_long_words=False, break_on_hyphens=False)


def _hanging(label: str, text: str) -> list[str]:
    first, *rest = _wrapped(text, WIDTH - len(label))
    return [(label + first).rstrip(), *(" " * len(label) + line for line in rest)]


def _table(table: Table, style: Style) -> list[str]:
    """Lay out a table. A wide one becomes several, each of which repeats the first column."""
    rows = [[visible(style.text(cell)) for cell in row] for row in (table.columns, *table.rows)]
    numeric = table.numeric_columns()
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    room = WIDTH - sum(width + 2 for width in widths[:-1])  # for the last column
    if not numeric[-1] and room >= _NARROWEST_PROSE:
        widths[-1] = min(widths[-1], room)
    elif not numeric[0]:
        widths[0] = min(widths[0], WIDTH // 2)
    gap = 1 if sum(widths) + 2 * len(widths[1:]) > WIDTH >= sum(widths) + len(widths[1:]) else 2
    alignments = [">" if is_numeric else "<" for is_numeric in numeric]
    lines = []
    for panel in panels(widths, gap, WIDTH):
        layout = (" " * gap).join(f"{{:{alignments[at]}{widths[at]}}}" for at in panel)
        for row in (rows[0], ["-" * width for width in widths], *rows[1:]):
            cells = [_wrapped(row[at], widths[at]) for at in panel]
            lines += [layout.format(*line).rstrip() for line in zip_longest(*cells, fillvalue="")]
        lines.append("")
    return lines[:-1]


def panels(widths: Sequence[int], gap: int, room: int) -> list[list[int]]:
    """Split a table's columns into groups that fit the page. Each repeats the first column."""
    groups = [[0]]
    for column in range(1, len(widths)):
        if groups[-1][1:] and sum(widths[at] + gap for at in groups[-1]) + widths[column] > room:
            groups.append([0])
        groups[-1].append(column)
    return groups
