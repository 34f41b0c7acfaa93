"""Prices bets on every shoe in a table."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from itertools import chain, pairwise
from operator import itemgetter
from typing import BinaryIO, NamedTuple

import numpy as np

from exact_odds.document import Block, Document, Result, Table
from exact_odds.document.as_csv import as_literal, csv_text
from exact_odds.document.assumed import document_on
from exact_odds.document.figures import Figure, Numeral, Style, share
from exact_odds.errors import InputError, OddsError, located, warn
from exact_odds.game.shoe import MAX_CARDS, check_size
from exact_odds.numeric import Array
from exact_odds.options import Option, taking
from exact_odds.options.shared import BetOption, CoupOptions, RuleOptions, ShoeOptions, TermOptions
from exact_odds.pricing.assumptions import assume
from exact_odds.pricing.many_shoes import (
    LABEL_SETS,
    Payoffs,
    Pricer,
    any_shoe,
    count_columns,
    first_misfit,
)
from exact_odds.questions import Question
from exact_odds.reading import tables
from exact_odds.reading.blocks import BrokenRow, Rows, check_computed
from exact_odds.reading.cards import card_or_none
from exact_odds.reading.files import Source, open_bytes, shown_name
from exact_odds.reading.numbers import read_count
from exact_odds.reading.tables import TOTAL_WORDS, Asides, filled_cells, is_comment, is_total
from exact_odds.wording import quoted

_MAX_REMEMBERED = 100_000
# Whatever could start a formula, or needs quotes. Most blocks have none and are simply joined.
_NEED_CARE = '=+-@\t\r\n"'


class Shoes(NamedTuple):
    rows: list[list[str]]  # every cell, as it was written
    counts: Array
    plain_lines: list[str] | None = None  # the rows as CSV, if no cell needs care


def _labels_in(row: list[str]) -> int:
    """Count a row's distinct card labels, up to ten, so that data never outscores a header."""
    return min(len(set(filter(None, map(card_or_none, set(row))))), min(LABEL_SETS))


class ShoeTable:
    def __init__(self, stream: BinaryIO, sheet: str | None = None) -> None:
        raw = tables.raw_blocks(stream, lambda rows: max(map(_labels_in, rows), default=0), sheet)
        blocks = tables.under_header(raw, _labels_in)
        first = next(blocks)
        self._blocks = chain([first], blocks)
        self.header = first.header
        self.detail, self.count_columns = count_columns(self.header)
        self.other_columns = [at for at in range(len(self.header)) if at not in self.count_columns]
        self._count_in = lru_cache(_MAX_REMEMBERED)(partial(read_count, most=MAX_CARDS))
        self._sums = np.zeros(len(self.count_columns), np.int64)
        self._asides = Asides(first, {})
        # Labels such as 0 to 9 read as counts too, so a second header can pass for a shoe.
        labels = [self.header[at] for at in self.count_columns]
        self._labels_as_counts = sorted(int(label) if label.isdecimal() else -1 for label in labels)

    def __iter__(self) -> Iterator[Shoes]:
        left_empty = None
        for block in self._blocks:
            if block.header != self.header:
                fix = "Give every record the same keys."
                raise InputError(f"new keys appear after line {block.lines[0] - 1}. {fix}")
            check_computed(block.uncomputed, self.count_columns)
            left_empty = left_empty or next(iter(block.uncomputed), None)
            shoes = self._all_at_once(block) or self._row_by_row(block)
            self._sums += shoes.counts.sum(axis=0)
            if shoes.rows:
                yield shoes
        if left_empty:
            warn(f"formulas that were never computed are left empty, from cell {left_empty.name}.")
        for what in ("repeated headers", "units rows"):
            if lines := self._asides.lines.get(what):
                more = f" and {len(lines) - 1} more" if lines[1:] else ""
                warn(f"skipped {what}: line {lines[0]}{more}.")

    def _all_at_once(self, block: Rows) -> Shoes | None:
        """Read a whole block quickly, or return None if any row of it needs a closer look."""
        if set(map(len, block.rows)) != {len(self.header)}:
            return None
        text = "".join(lines := list(map(",".join, block.rows))).lower()
        if any(word in text for word in TOTAL_WORDS):
            return None
        has_no_more_commas = text.count(",") == len(lines) * (len(self.header) - 1)
        is_plain = has_no_more_commas and not any(mark in text for mark in _NEED_CARE)
        try:
            counts = self._counts_in(block.rows, lines if is_plain else None)
        except OddsError:
            return None
        alike = counts[counts.sum(axis=1) == sum(self._labels_as_counts)]
        if (np.sort(alike) == self._labels_as_counts).all(axis=1).any():
            return None
        if counts.max() > MAX_CARDS or first_misfit(counts) is not None:
            return None
        return Shoes(block.rows, counts, lines if is_plain else None)

    def _counts_in(self, rows: list[list[str]], plain_lines: list[str] | None) -> Array:
        """Read the counts by numpy if all are plain digits, which is three times as fast."""
        columns = self.count_columns
        if plain_lines:
            with suppress(ValueError, Warning), warnings.catch_warnings(action="error"):
                return np.loadtxt(plain_lines, np.int64, None, ",", usecols=columns, ndmin=2)
        cells = chain.from_iterable(map(itemgetter(*columns), rows))
        return np.fromiter(map(self._count_in, cells), np.int64).reshape(len(rows), -1)

    def _row_by_row(self, block: Rows) -> Shoes:
        width = len(self.header)
        rows: list[list[str]] = []
        counts: list[list[int]] = []
        for line, row in zip(block.lines, block.rows, strict=True):
            with located(f"line {line}"):
                if isinstance(row, BrokenRow):
                    raise InputError(row.reason)
                if not self._is_named_with_hash(row) and self._asides.take(line, row):
                    continue
                if "".join(row[width:]).strip():
                    raise InputError(
                        f"it has {len(row)} cells under {width} headings. Remove the extra ones."
                    )
                cells = [*row, *[""] * width][:width]
                if any(map(is_total, cells)):
                    self._check_totals(cells, self._sums + np.sum(counts, axis=0, dtype=np.int64))
                else:
                    counts.append([self._count(cells, at) for at in self.count_columns])
                    check_size(sum(counts[-1]))
                    if sorted(counts[-1]) == self._labels_as_counts:
                        self._refuse_a_header(cells)
                    rows.append(cells)
        return Shoes(rows, np.array(counts, np.int64).reshape(-1, len(self.count_columns)))

    def _is_named_with_hash(self, row: list[str]) -> bool:
        """Whether a row that starts like a comment is a whole shoe, such as table "#A"."""
        if not is_comment(row) or len(row) != len(self.header) or row[0].strip() == self.header[0]:
            return False
        return all(row[at].strip().isdecimal() for at in self.count_columns)

    def _refuse_a_header(self, cells: list[str]) -> None:
        """Refuse a row that is a second header, with labels 0 to 9 that read as counts.

        A shoe may hold those very counts by chance, but hardly in the order of labels.
        """
        written = [self._count(cells, at) for at in sorted(self.count_columns)]
        in_order = {(b - a) % 10 for a, b in pairwise(written)} in ({1}, {9})
        same_cells = sorted(filled_cells(cells)) == sorted(self._asides.headings)
        if in_order or (self.other_columns and same_cells):
            raise InputError(
                "it repeats the header in another order. Give each table its own file."
            )

    def _count(self, cells: list[str], column: int) -> int:
        try:
            return self._count_in(cells[column])
        except OddsError as error:
            raise error.at(f"column {quoted(self.header[column])}") from None

    def _check_totals(self, cells: list[str], sums: Array) -> None:
        for column, added in zip(self.count_columns, sums.tolist(), strict=True):
            cell = cells[column].strip()
            if cell and not is_total(cell) and re.sub(r"[.,]0{1,2}$|\D", "", cell) != str(added):
                raise InputError(
                    f"the total row says {quoted(cell)} under {quoted(self.header[column])}, and"
                    f" the counts add up to {added}. Correct them, or take the row out."
                )


class BatchOptions(RuleOptions, BetOption, TermOptions, CoupOptions):
    first = "file"
    file: Option[Source, Source] = Option(
        "Table of shoes",
        "FILE",
        "A row per shoe, under a header that names the 10 values, the 13 ranks or the 52 cards.",
        required=True,
        positional=True,
    )
    sheet: Option[str, str | None] = Option("Sheet", "NAME", ShoeOptions.sheet.help)


class PricedTable(Result):
    """A table of shoes with their edges. It is priced as it is read, so it is written once."""

    is_stream = True

    def __init__(self, table: ShoeTable, pricer: Pricer) -> None:
        self.table, self.pricer = table, pricer

    def document(self, style: Style) -> Document:
        added = [f"{key}_house_edge" for key in self.pricer.nets]
        if taken := set(added) & set(self.table.header):
            problem = "it already has a column {}. Rename that, or use {bets:KEY=NAME}."
            raise InputError.phrased(problem, quoted(min(taken)))
        columns = [*self.table.header, *added]
        numeric = set(self.table.count_columns)
        rows: Iterator[list[Figure]] = (
            [*(Numeral(c) if at in numeric else c for at, c in enumerate(row)), *map(share, edges)]
            for shoes, payoffs in _priced(self.table, self.pricer)
            for row, *edges in zip(shoes.rows, *map(Payoffs.exact_edges, payoffs), strict=True)
        )
        # A repeated heading, such as an empty one, must not cost a column.
        keys = [
            f"{name} ({at + 1})" if name in columns[:at] else name
            for at, name in enumerate(columns)
        ]
        data = {"rows": (dict(zip(keys, row, strict=True)) for row in rows)}

        def whole_table() -> Iterator[Block]:  # its widths depend on every row
            yield Table(columns, list(rows))

        made = document_on(self.pricer.assumptions, data, whole_table(), [], leave_out=["shoe"])
        return made._replace(verbatim={"csv": _csv(self.table, self.pricer, columns, style)})


@taking(BatchOptions)
@contextmanager
def _priced_table(options: BatchOptions) -> Iterator[PricedTable]:
    with open_bytes(options.file) as stream:
        with located(shown_name(options.file)):
            table = ShoeTable(stream, options.sheet)
        pricer = Pricer(assume(options, shoe=any_shoe(table.detail)), table.detail)
        with located(shown_name(options.file)):
            yield PricedTable(table, pricer)


def _priced(table: ShoeTable, pricer: Pricer) -> Iterator[tuple[Shoes, list[Payoffs]]]:
    unplaced = dict.fromkeys(pricer.nets, 0)
    for shoes in table:
        payoffs = pricer.payoffs(shoes.counts)
        for key, each in payoffs.items():
            unplaced[key] += int(np.sum(sum(each.weights.values()) == 0))
        yield shoes, [*payoffs.values()]
    for key, rows in unplaced.items():
        if rows:
            warn(f"{key} can be placed on no coup of {rows:,} of the shoes; their edges are empty.")


def _csv(table: ShoeTable, pricer: Pricer, columns: list[str], style: Style) -> Iterator[str]:
    """Write the table as CSV. Unless the style says otherwise, an edge is the nearest double."""
    yield csv_text([list(map(as_literal, columns))])
    for shoes, payoffs in _priced(table, pricer):
        if style.exact or style.digits_are_given:
            edges = [list(map(style.text, each.exact_edges())) for each in payoffs]
        else:
            edges = [_in_full(each.nearest_edges()) for each in payoffs]
        if shoes.plain_lines:
            yield "\n".join(map(",".join, zip(shoes.plain_lines, *edges, strict=True))) + "\n"
            continue
        for row in shoes.rows:
            for place in table.other_columns:
                row[place] = as_literal(row[place])
        yield csv_text([*row, *more] for row, *more in zip(shoes.rows, *edges, strict=True))


def _in_full(edges: Array) -> list[str]:
    """Write doubles as `repr` does, and NaN as "". Writing them as JSON is ten times as fast."""
    import orjson  # here, since the site loads this module and has no use for it

    texts = orjson.dumps(edges.tolist()).decode()[1:-1].replace("null", "").split(",")
    for place in np.flatnonzero((abs(edges) < 1e-4) | (abs(edges) >= 1e16)):  # with an exponent
        texts[place] = repr(float(edges[place]))
    return texts


QUESTION = Question(
    "batch",
    _priced_table,
    help="Keeps every column, and adds each bet's house edge; as CSV, by default.",
    examples={"What is a bet's edge on each shoe of a table?": "shoes.csv --bet dragon-7"},
    default_format="csv",
    served=False,
)
