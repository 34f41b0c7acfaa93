"""Plain text that fits 80 columns, unless one figure alone is wider."""

from collections.abc import Iterator, Sequence

from exact_odds.document import (
    Command,
    Document,
    Equation,
    Facts,
    Heading,
    Items,
    Table,
    TextBlock,
    panels,
)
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
    if (
        not numeric[-1]
        and (room := WIDTH - sum(widths[:-1]) - 2 * len(widths[:-1])) >= _NARROWEST_PROSE
    ):
        widths[-1] = min(widths[-1], room)
    elif not numeric[0]:
        widths[0] = min(widths[0], WIDTH // 2)
    gap = 1 if sum(widths) + 2 * len(widths[1:]) > WIDTH >= sum(widths) + len(widths[1:]) else 2
    lines: list[str] = []
    for panel in panels(widths, gap, WIDTH):
        for row in (rows[0], ["-" * width for width in widths], *rows[1:]):
            lines += _row([(row[at], widths[at], numeric[at]) for at in panel], gap)
        lines.append("")
    return lines[:-1]


def _row(cells: Sequence[tuple[str, int, bool]], gap: int) -> Iterator[str]:
    parts = [_wrapped(text, width) for text, width, _ in cells]
    for depth in range(max(map(len, parts))):
        padded = (
            format(part[depth] if part[depth:] else "", f"{'>' if right else '<'}{width}")
            for part, (_, width, right) in zip(parts, cells, strict=True)
        )
        yield (" " * gap).join(padded).rstrip()
