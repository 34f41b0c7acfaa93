"""A result laid out once, for every format."""

from collections.abc import Iterable, Mapping, Sequence
from types import EllipsisType
from typing import Any, NamedTuple

from exact_odds.document.figures import Figure, is_number

SCHEMA = 1


class Table(NamedTuple):
    columns: Sequence[str]
    rows: Sequence[Sequence[Figure]]

    def numeric_columns(self) -> list[bool]:
        return [any(is_number(row[at]) for row in self.rows) for at in range(len(self.columns))]

    def only(self, kept: Sequence[int]) -> "Table":
        """The table of these columns."""
        return Table([self.columns[at] for at in kept], [[r[at] for at in kept] for r in self.rows])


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


class Fact:
    """A figure, named once: by `key` in JSON and CSV, and by `label` for a reader.

    A reader is shown `text` if there is one, and else the value. Nothing is shown for None.
    """

    def __init__(self, key: str, label: str, value: Any, text: Figure | EllipsisType = ...) -> None:
        self.key, self.label, self.value = key, label, value
        self.text: Figure = value if text is ... else text


def data_of(facts: Iterable[Fact]) -> dict[str, Any]:
    return {fact.key: fact.value for fact in facts}


def shown(facts: Iterable[Fact]) -> Facts:
    return Facts([(fact.label, fact.text) for fact in facts if fact.text is not None])


class Items(NamedTuple):
    """A bulleted list."""

    texts: Sequence[str]


class Heading(NamedTuple):
    text: str


class Command(NamedTuple):
    """A command line, which must stay on one line to be pasted."""

    purpose: str
    line: str


class Equation(NamedTuple):
    label: str
    text: str
    latex: str
    fraction: tuple[str, ...] = ()  # its numerator and denominator, in LaTeX


Block = Table | Facts | Items | Heading | Equation | Command | str  # a string is a paragraph


class Document(NamedTuple):
    data: dict[str, Any]  # for JSON and single values; its leaves are figures
    assumptions: Sequence[Fact]
    blocks: Iterable[Block]  # for text, Markdown and LaTeX
    records: Iterable[dict[str, Figure]]  # for CSV, which holds one table
    columns: Sequence[str] = ()  # of the records, where there may be none
    verbatim: Mapping[str, Iterable[str]] = {}  # by format, where the view writes that one itself
    passed: bool = True  # False if it is of a check that found faults

    def body(self) -> list[Block]:
        stated = shown(self.assumptions)
        return [stated, *self.blocks] if stated.pairs else list(self.blocks)
