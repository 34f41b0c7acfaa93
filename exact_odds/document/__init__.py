"""A result, laid out once for every format. Each `as_` module writes one format."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import is_dataclass
from functools import cache
from importlib import import_module
from itertools import chain, islice
from types import EllipsisType
from typing import Any, NamedTuple, cast, get_type_hints

from exact_odds.document.figures import Figure, Style, as_number, is_number

SCHEMA = 1
Kind = Callable[[Any], object]  # such as Share
_LINES_IN_A_REPR = 6


class Table(NamedTuple):
    columns: Sequence[str]
    rows: Sequence[Sequence[Figure]]

    def numeric_columns(self) -> list[bool]:
        return [any(is_number(row[at]) for row in self.rows) for at in range(len(self.columns))]


def table_of(rows: Sequence[Mapping[str, Figure]]) -> Table:
    """Make a table from rows of cells by heading. A column with nothing in it is left out."""
    columns = [name for name in rows[0] if any(row.get(name) is not None for row in rows)]
    return Table(columns, [[row.get(name) for name in columns] for row in rows])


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


@cache
def _figures_in(record: type) -> dict[str, tuple[str, Kind | None]]:
    """Find a record's figures, each with its label and its kind.

    They are its fields and its properties that are `Annotated`, and all fields of a plain record.
    """
    hints = get_type_hints(record, include_extras=True)
    plain_fields = () if issubclass(record, Result) else [*hints]
    for name, member in vars(record).items():
        if isinstance(member, property) and member.fget:
            hints[name] = member.fget.__annotations__["return"]
    figures = {}
    for name, hint in hints.items():
        if (notes := getattr(hint, "__metadata__", ())) or name in plain_fields:
            label = next((note for note in notes if isinstance(note, str)), "")
            figures[name] = label, next(filter(callable, notes), None)
    return figures


def facts_of(record: object) -> list[Fact]:
    """List the figures that a record declares, as `Annotated[Fraction, "A label", Share]` does."""
    figures = _figures_in(cast(Any, type(record))).items()
    return [
        Fact(key, label, _as_data(getattr(record, key), kind)) for key, (label, kind) in figures
    ]


def _as_data(value: Any, kind: Kind | None) -> Any:
    """Wrap a figure in its kind, such as Share; or each figure in a list, a mapping or a record."""
    if isinstance(value, Mapping):
        return {key: _as_data(part, kind) for key, part in value.items()}
    if is_dataclass(value):
        return _as_data(figures_data(value), kind)
    if type(value) in (list, tuple):
        return [_as_data(part, kind) for part in value]
    return kind(value) if kind and value is not None else value


def labelled(record: object) -> list[Fact]:
    return [fact for fact in facts_of(record) if fact.label]


def table_of_records(records: Sequence[object]) -> Table:
    """Make a table with a row for each record, and a column for each figure that has a label."""
    rows = [labelled(record) for record in records]
    return Table([fact.label for fact in rows[0]], [[fact.text for fact in row] for row in rows])


def figures_data(record: object) -> dict[str, Any]:
    """The figures that a record declares, for JSON, CSV and `rows`."""
    return data_of(facts_of(record))


def data_of(facts: Iterable[Fact]) -> dict[str, Any]:
    return {fact.key: fact.value for fact in facts}


def shown(facts: Iterable[Fact]) -> Facts:
    return Facts([(fact.label, fact.text) for fact in facts if fact.text is not None])


class Tiles(Facts):
    """A few figures that a page shows large, above the rest."""


class Chart(NamedTuple):
    """A table with a picture of it: "bars" of one column, a "band", a "heat" map or a "grid".

    Formats that draw nothing show the table.
    """

    kind: str
    table: Table
    title: str = ""
    column: int = 1  # whose figures the bars stand for
    sizes: Sequence[float | None] = ()  # of the bars, by row
    losses: int = 0  # how many rows, from the top, stand for a loss


def bars(table: Table, title: str, column: int = 1) -> Chart:
    sizes = (as_number(row[column]) for row in table.rows)
    return Chart("bars", table, title, column, [s if isinstance(s, float) else None for s in sizes])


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


TextBlock = Table | Facts | Items | Heading | Equation | Command | str  # a string is a paragraph
Block = TextBlock | Chart


class Document(NamedTuple):
    data: dict[str, Any]  # for JSON and single values; its leaves are figures
    assumptions: Sequence[Fact]
    blocks: Iterable[Block]  # for text, Markdown and LaTeX
    records: Iterable[dict[str, Figure]]  # for CSV, which holds one table
    columns: Sequence[str] = ()  # of the records, where there may be none
    verbatim: Mapping[str, Iterable[str]] = {}  # by format, where the view writes that one itself
    passed: bool = True  # False if it is of a check that found faults

    def flat_table(self) -> tuple[list[str], Iterator[list[Figure]]]:
        """The records as one table, in which every row also states the assumptions."""
        first = list(islice(records := iter(self.records), 1))
        columns = list(first[0] if first else self.columns)
        stated = (fact for fact in self.assumptions if fact.text is not None)
        assumed = {fact.key: fact.text for fact in stated if fact.key not in columns}
        rows = ([*map(record.get, columns), *assumed.values()] for record in chain(first, records))
        return [*columns, *assumed], rows

    def body(self) -> list[TextBlock]:
        """The assumptions and the blocks, for a format that draws no charts."""
        stated = shown(self.assumptions)
        blocks = [block.table if isinstance(block, Chart) else block for block in self.blocks]
        return [stated, *blocks] if stated.pairs else blocks


def written(document: Document, format_name: str, style: Style) -> Iterable[str]:
    """Write the document in a format, as pieces of text."""
    if format_name in document.verbatim:
        return document.verbatim[format_name]
    pieces: Iterable[str] = import_module(f"{__package__}.as_{format_name}").write(document, style)
    return pieces


class Result:
    """A question's answer. A subclass holds the figures, and lays them out in `document`."""

    is_stream = False  # True if its input is read as it is written, which can be done only once

    def __init_subclass__(cls) -> None:
        cls.__repr__ = Result.__repr__  # type: ignore[method-assign]  # or a dataclass writes its own

    def document(self, style: Style) -> Document:
        raise NotImplementedError

    def to_dict(self) -> dict[str, Any]:
        """The result as plain data, equal to what its command prints with `--format json`."""
        from exact_odds.document.as_json import plain

        data = self.document(Style()).data
        return {"schema": SCHEMA} | {key: plain(value) for key, value in data.items()}

    def rows(self) -> list[dict[str, Any]]:
        """The rows of the command's CSV, with each figure as a float: 1.06% is 0.0106."""
        columns, rows = self.document(Style()).flat_table()
        return [dict(zip(columns, map(as_number, row), strict=True)) for row in rows]

    def __repr__(self) -> str:
        opening = self.document(Style())._replace(assumptions=())
        lines = list(filter(None, "".join(written(opening, "text", Style())).splitlines()))
        more = ["..."] if lines[_LINES_IN_A_REPR:] else []
        return "\n  ".join([f"<{type(self).__name__}", *lines[:_LINES_IN_A_REPR], *more]) + ">"

    def _repr_markdown_(self) -> str:
        return "".join(written(self.document(Style()), "markdown", Style()))

    def _repr_html_(self) -> str:
        return "".join(written(self.document(Style()), "html", Style()))
