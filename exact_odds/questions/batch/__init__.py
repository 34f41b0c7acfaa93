"""Edges for a table of shoes."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from itertools import chain
from typing import Any

from exact_odds.document.as_csv import as_literal, csv_text
from exact_odds.document.assumed import document_on
from exact_odds.document.blocks import Block, Document, Table
from exact_odds.document.figures import Figure, Numeral, Style, share
from exact_odds.document.result import Result
from exact_odds.errors import InputError, located, warn
from exact_odds.options import BETS, COUP, DIGITS as DIGITS, GAME_RULES, MONEY, SHEET, Option
from exact_odds.pricing.many_shoes import Pricer
from exact_odds.pricing.shoe_arrays import assume_for
from exact_odds.questions import Question
from exact_odds.questions.batch.shoe_tables import Shoes, ShoeTable
from exact_odds.reading.files import Source, open_bytes, shown_name
from exact_odds.wording import Phrase as Phrase, quoted

TOPIC = "Look up the odds"

# Whatever could start a formula, or needs quotes. Most blocks have none and are simply joined.
_NEEDS_CARE = re.compile(r'[=+\-@\t\r\n",]')

_FILE: Option[str] = Option(
    "file",
    "Table of shoes",
    "FILE",
    "A row per shoe, under a header that names the 10 values, the 13 ranks or the 52 cards.",
    required=True,
    positional=True,
)


class PricedTable(Result):
    """It can be written once, since rows are priced as they are read."""

    def __init__(self, table: ShoeTable, pricer: Pricer) -> None:
        self.table, self.pricer = table, pricer

    def document(self, style: Style) -> Document:
        columns = _columns(self.table, self.pricer)
        numeric = set(self.table.count_columns)
        rows: Iterator[list[Figure]] = (
            [*(Numeral(c) if at in numeric else c for at, c in enumerate(row)), *map(share, each)]
            for shoes, edges in _priced(self.table, self.pricer, exact=True)
            for row, *each in zip(shoes.rows, *edges, strict=True)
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
        is_styled = style.exact or style.digits_are_given
        return made._replace(
            verbatim={"csv": _csv(self.table, self.pricer, style if is_styled else None)}
        )


@contextmanager
def _priced_table(file: Source, sheet: str | None = None, **options: Any) -> Iterator[PricedTable]:
    with open_bytes(file) as stream:
        with located(shown_name(file)):
            table = ShoeTable(stream, sheet)
        pricer = Pricer(assume_for(table.detail, options), table.detail)
        with located(shown_name(file)):
            yield PricedTable(table, pricer)


def _columns(table: ShoeTable, pricer: Pricer) -> list[str]:
    added = [f"{key}_house_edge" for key in pricer.nets]
    if taken := set(added) & set(table.header):
        raise InputError.phrased(
            "it already has a column {}. Rename that, or use {bets:KEY=NAME}.", quoted(min(taken))
        )
    return [*table.header, *added]


def _priced(
    table: ShoeTable, pricer: Pricer, *, exact: bool
) -> Iterator[tuple[Shoes, list[list[Fraction | None] | list[float | None]]]]:
    unplaced = dict.fromkeys(pricer.nets, 0)
    for shoes in table:
        payoffs = pricer.payoffs(shoes.counts).values()
        edges = [each.exact_edges() if exact else each.nearest_edges() for each in payoffs]
        for key, column in zip(pricer.nets, edges, strict=True):
            unplaced[key] += column.count(None)
        yield shoes, edges
    for key, rows in unplaced.items():
        if rows:
            warn(f"{key} can be placed on no coup of {rows:,} of the shoes; their edges are empty.")


def _csv(table: ShoeTable, pricer: Pricer, style: Style | None) -> Iterator[str]:
    """With no style, an edge is the double nearest to the exact share."""
    yield csv_text([list(map(as_literal, _columns(table, pricer)))])
    for shoes, edges in _priced(table, pricer, exact=style is not None):
        shown = (map(style.text if style else _in_full, column) for column in edges)
        added = zip(shoes.rows, zip(*shown, strict=True), strict=True)
        if _NEEDS_CARE.search("".join(chain.from_iterable(shoes.rows))):
            for row in shoes.rows:
                for place in table.other_columns:
                    row[place] = as_literal(row[place])
            yield csv_text([*row, *more] for row, more in added)
        else:
            yield "".join([f"{','.join(row)},{','.join(more)}\n" for row, more in added])


def _in_full(edge: object) -> str:
    return "" if edge is None else repr(edge)


QUESTION = Question(
    "batch",
    _priced_table,
    [_FILE, SHEET, *GAME_RULES, *BETS, *MONEY, *COUP],
    help="Keeps every column, and adds each bet's house edge; as CSV, by default.",
    examples=["shoes.csv --bet dragon-7"],
    default_format="csv",
    served=False,
)
