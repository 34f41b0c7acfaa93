"""A table of shoes with its edges added, written as it is read."""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import chain

from exact_odds.assumptions import Assumptions
from exact_odds.batch.pricing import Pricer
from exact_odds.batch.shoe_tables import Shoes, ShoeTable
from exact_odds.errors import InputError, quoted, warn
from exact_odds.output.as_csv import as_literal, csv_text
from exact_odds.output.document import Document, Table
from exact_odds.output.figures import Figure, Numeral, Style, share
from exact_odds.output.views.assumed import document

# Whatever could start a formula, or needs quotes. Most blocks have none and are simply joined.
_NEEDS_CARE = re.compile(r'[=+\-@\t\r\n",]')


def _columns(table: ShoeTable, pricer: Pricer) -> list[str]:
    added = [f"{key}_house_edge" for key in pricer.nets]
    if taken := set(added) & set(table.header):
        raise InputError(
            f"it already has a column {quoted(min(taken))}. Rename that, or use --bet KEY=NAME."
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


def batch_csv(table: ShoeTable, pricer: Pricer, style: Style | None) -> Iterator[str]:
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


def batch_document(
    table: ShoeTable, pricer: Pricer, assumptions: Assumptions, *, as_data: bool
) -> Document:
    """Data is streamed. A table for people is held whole, since its widths depend on every row."""
    columns = _columns(table, pricer)
    numeric = set(table.count_columns)
    rows: Iterator[list[Figure]] = (
        [
            *(Numeral(cell) if at in numeric else cell for at, cell in enumerate(row)),
            *map(share, each),
        ]
        for shoes, edges in _priced(table, pricer, exact=True)
        for row, *each in zip(shoes.rows, *edges, strict=True)
    )
    if as_data:
        # A repeated heading, such as an empty one, must not cost a column.
        keys = [
            f"{name} ({at + 1})" if name in columns[:at] else name
            for at, name in enumerate(columns)
        ]
        data = {"rows": (dict(zip(keys, row, strict=True)) for row in rows)}
        return document(assumptions, data, [], [], leave_out=["Shoe"])
    return document(assumptions, {}, [Table(columns, list(rows))], [], leave_out=["Shoe"])
