"""A result laid out once, for every format."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from exact_odds.output.figures import Figure, is_number

SCHEMA = 1


class Table(NamedTuple):
    columns: Sequence[str]
    rows: Sequence[Sequence[Figure]]

    def numeric_columns(self) -> list[bool]:
        return [any(is_number(row[at]) for row in self.rows) for at in range(len(self.columns))]


def panels(widths: Sequence[int], gap: int, room: int) -> list[list[int]]:
    """A table's columns in groups that fit, each of which starts with the first column."""
    groups = [[0]]
    for column in range(1, len(widths)):
        if groups[-1][1:] and sum(widths[at] + gap for at in groups[-1]) + widths[column] > room:
            groups.append([0])
        groups[-1].append(column)
    return groups


class Facts(NamedTuple):
    """Labelled values, one to a line."""

    pairs: Sequence[tuple[str, Figure]]


def key_for(label: str) -> str:
    """A fact's name in JSON and CSV."""
    return label.lower().replace(" ", "_")


class Items(NamedTuple):
    """A bulleted list."""

    texts: Sequence[str]


class Heading(NamedTuple):
    text: str


class Equation(NamedTuple):
    label: str
    text: str
    latex: str
    fraction: tuple[str, ...] = ()  # its numerator and denominator, in LaTeX


Block = Table | Facts | Items | Heading | Equation | str  # a string is a paragraph


class Document(NamedTuple):
    data: dict[str, Any]  # for JSON and --value; its leaves are figures
    assumptions: Facts
    blocks: Sequence[Block]  # for text, Markdown and LaTeX
    records: Iterable[dict[str, Figure]]  # for CSV, which holds one table
    columns: Sequence[str] = ()  # of the records, where there may be none

    def body(self) -> list[Block]:
        return [self.assumptions, *self.blocks] if self.assumptions.pairs else list(self.blocks)
