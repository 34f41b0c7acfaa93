"""Rows of text cells, which is what every kind of table is read into."""

from collections.abc import Callable, Container, Iterable, Sequence
from typing import NamedTuple, TypeVar

from exact_odds.errors import InputError

BLOCK_ROWS = 2_048
SAMPLE_ROWS = 60

Key = TypeVar("Key")
Value = TypeVar("Value")
Score = Callable[[list[list[str]]], int]


class Uncomputed(NamedTuple):
    """A workbook's formula that has no result yet. In its row it stands as an empty cell."""

    line: int
    column: int
    name: str


def check_computed(cells: Iterable[Uncomputed], columns: Container[int] | None = None) -> None:
    for cell in cells:
        if columns is None or cell.column in columns:
            raise InputError(
                f"cell {cell.name} holds a formula that was never computed."
                " Open the file in a spreadsheet, recalculate and save it."
            )


class Rows(NamedTuple):
    lines: Sequence[int]  # where each row starts in its file, from 1
    rows: list[list[str]]
    header: tuple[str, ...] = ()
    header_line: int = 0  # 0 for JSON, whose keys are the header
    uncomputed: Sequence[Uncomputed] = ()
    continues: Sequence[bool] = ()  # for each row: whether it is of the same record as the last


class BrokenRow(list[str]):
    """A row that could not be split into cells. It has none, only the reason."""

    def __init__(self, reason: str) -> None:
        super().__init__()
        self.reason = reason


class Memo(dict[Key, Value]):
    """A function's results, by argument. Cells repeat, and `map` over a dict runs at C speed."""

    def __init__(self, function: Callable[[Key], Value], most: int = 100_000) -> None:
        super().__init__()
        self.function, self.most = function, most

    def __missing__(self, key: Key) -> Value:
        if len(self) >= self.most:
            self.clear()
        value = self[key] = self.function(key)
        return value
