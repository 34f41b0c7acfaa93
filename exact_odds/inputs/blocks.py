"""Rows of text cells, which is what every kind of table is read into."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

BLOCK_ROWS = 2_048
SAMPLE_ROWS = 60

Score = Callable[[list[list[str]]], int]


class Block(NamedTuple):
    lines: Sequence[int]  # where each row starts in its file, from 1
    rows: list[list[str]]
    header: tuple[str, ...] = ()


class BrokenRow(list[str]):
    """A row that could not be split into cells. It has none, only the reason."""

    def __init__(self, reason: str) -> None:
        super().__init__()
        self.reason = reason
