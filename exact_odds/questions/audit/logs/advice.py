"""Options that would read a log whose headings are no help, found by trying them on its rows."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import permutations
from operator import itemgetter

from exact_odds.errors import OddsError, Suggested
from exact_odds.game.cards import total_of
from exact_odds.game.coup import HANDS
from exact_odds.game.tableau import Tableau
from exact_odds.questions.audit.logs.cells import is_blank
from exact_odds.questions.audit.logs.columns import card_count, filled_cells
from exact_odds.questions.audit.logs.hands import cards_in
from exact_odds.questions.audit.logs.sides import winner_named
from exact_odds.reading.blocks import SAMPLE_ROWS, Rows
from exact_odds.wording import Phrase

Hands = Callable[[list[str]], Sequence[str]]  # a row's cells for Player and for Banker

_ORDERS = ("P1 B1 P2 B2 P3 B3", "P1 P2 P3 B1 B2 B3", "B1 B2 B3 P1 P2 P3", "P1 P2 B1 B2 P3 B3")
_MOST_COLUMNS = 60
NAME_THEM = Phrase(
    "Name them with {columns:player=HEADING} and so on (or a column's number), or use {pattern}."
)


def card_columns(block: Rows) -> dict[int, int]:
    """The columns that hold cards, with the fewest that most of their cells have."""
    found = {}
    for place in range(min(len(block.header), _MOST_COLUMNS)):
        counts = sorted(map(card_count, filled_cells(block, place)))
        if counts and counts[len(counts) // 4]:
            found[place] = counts[len(counts) // 4]
    return found


def fitting_options(block: Rows, tableau: Tableau) -> Suggested:
    """Those under which most rows keep to the tableau, if nearly all do."""
    rows = [row for row in block.rows if len(row) == len(block.header)][:SAMPLE_ROWS]
    fits = {
        options: sum(_keeps_to(tableau, *hands(row)) for row in rows)
        for options, hands in _candidates(block)
    }
    best = max(fits, key=fits.__getitem__, default=None)
    return best if best and fits[best] >= 0.85 * len(rows) else ()


def advice(block: Rows, tableau: Tableau) -> Suggested:
    options = fitting_options(block, tableau)
    for place, heading in enumerate(block.header[:_MOST_COLUMNS]):
        cells = filled_cells(block, place)
        if cells and all(map(winner_named, cells)) and len(set(map(winner_named, cells))) > 1:
            return (*options, _column("winner", heading))
    return options


def _column(role: str, heading: str) -> tuple[str, str]:
    return "columns", f"{role}={heading}"


def _candidates(block: Rows) -> Iterator[tuple[Suggested, Hands]]:
    header, sizes = block.header, card_columns(block)
    for pair in permutations([place for place, size in sizes.items() if size in (2, 3)][:6], 2):
        options = (_column(hand, header[at]) for hand, at in zip(HANDS, pair, strict=True))
        yield tuple(options), itemgetter(*pair)
    for place, size in sizes.items():
        for order in _ORDERS:
            names = order.split()
            if size >= 4:
                yield (
                    (_column("cards", header[place]), ("card_order", order)),
                    partial(_in_one_cell, place, names),
                )
            elif all(sizes.get(place + at) == 1 for at in range(len(names))):
                roles = (f"{HANDS[name[0] == 'B']}_{name[1]}" for name in names)
                yield (
                    tuple(map(_column, roles, header[place:])),
                    partial(_in_a_row, place, names),
                )


def _in_one_cell(place: int, order: list[str], row: list[str]) -> list[str]:
    cell = row[place].strip("[] ")
    return _in_a_row(
        0, order, re.split("[,;|]", cell) if re.search("[,;|]", cell) else cell.split()
    )


def _in_a_row(start: int, order: list[str], row: list[str]) -> list[str]:
    cells = dict(zip(order, row[start:], strict=False))
    hands = [[cells.get(hand + n, "") for n in "123"] for hand in "PB"]
    return [" ".join(own[:2] if is_blank(own[2]) or own[2] == "x" else own) for own in hands]


def _keeps_to(tableau: Tableau, *cells: str) -> bool:
    try:
        player, banker = map(cards_in, cells)
    except OddsError:
        return False
    opening = total_of(player[:2]), total_of(banker[:2])
    third = player[2].value if player[2:] else None
    due = 2 + tableau.player_draws(*opening), 2 + tableau.banker_draws(*opening, third)
    return (len(player), len(banker)) == due
