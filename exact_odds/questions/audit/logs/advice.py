"""Guesses at the cards or the winners of a log whose headings are no help."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, permutations, product
from statistics import median_low

from exact_odds.errors import OddsError, Suggested
from exact_odds.game.cards import total_of
from exact_odds.game.coup import HANDS
from exact_odds.game.tableau import Tableau
from exact_odds.questions.audit.logs.contents import card_count, content_of
from exact_odds.questions.audit.logs.hands import (
    HAND_BITS,
    POSITIONS,
    cards_in,
    cards_of,
    read_both,
)
from exact_odds.questions.audit.logs.headings import matches
from exact_odds.reading.blocks import SAMPLE_ROWS, Rows
from exact_odds.wording import Phrase

NAME_THEM = Phrase(
    "Name them with {columns:player=HEADING} and so on (or a column's number). For codes there are"
    " {winners} and {card_numbers}, and for free text {pattern}."
)
_ORDERS = ("P1 B1 P2 B2 P3 B3", "P1 P2 P3 B1 B2 B3", "B1 B2 B3 P1 P2 P3", "P1 P2 B1 B2 P3 B3")
_MOST_COLUMNS = 60
_FIT = 0.85

Samples = Mapping[str, Sequence[str]]  # the first cells, by heading


def column(role: str, heading: str) -> tuple[str, str]:
    return "columns", f"{role}={heading}"


def card_options(columns: Samples, tableau: Tableau) -> Suggested:
    """The one reading under which nearly all rows keep to the tableau."""
    fits = {}
    for options, order, rows in _candidates(dict(islice(columns.items(), _MOST_COLUMNS))):
        fits[options] = sum(_keeps_to(tableau, order, row) for row in rows) / len(rows)
    best = [options for options, fit in fits.items() if fit == max(fits.values()) >= _FIT]
    return best[0] if len(best) == 1 else ()


def guess(block: Rows, tableau: Tableau) -> Suggested:
    rows = [row for row in block.rows if len(row) == len(block.header)][:SAMPLE_ROWS]
    columns = dict(zip(block.header, zip(*rows, strict=True), strict=False))
    if cards := card_options(columns, tableau):
        return cards  # the account of the log will then find the rest
    for role, kind in (("winner", "sides"), ("winners", "sequences")):
        found = [name for name in columns if content_of(columns[name]) == kind]
        if len(found) == 1 and "bet" not in dict(matches(found[0])).values():
            return (column(role, found[0]),)
    return ()


def _candidates(columns: Samples) -> Iterator[tuple[Suggested, Sequence[str], list[list[str]]]]:
    """Options; the position of each card in a row; and the rows, with a cell for each card."""
    sizes = {name: median_low(map(card_count, cells)) for name, cells in columns.items() if cells}
    names = list(sizes)
    for pair in permutations([name for name in names if sizes[name] in (2, 3)][:6], 2):
        hands = zip(*(map(_three_cells, columns[name]) for name in pair), strict=False)
        yield tuple(map(column, HANDS, pair)), POSITIONS, [one + other for one, other in hands]
    for (at, name), order in product(enumerate(names), _ORDERS):
        places, six = order.split(), names[at : at + 6]
        if sizes[name] >= 4:
            yield (
                (column("cards", name), ("card_order", order)),
                places,
                [[cell] for cell in columns[name]],
            )
        elif six[5:] and all(
            sizes[each] == 1 or place[1] == "3" for each, place in zip(six, places, strict=True)
        ):
            roles = (f"{HANDS[place[0] == 'B']}_{place[1]}" for place in places)
            yield (
                tuple(map(column, roles, six)),
                places,
                [*map(list, zip(*map(columns.__getitem__, six), strict=False))],
            )


def _three_cells(hand: str) -> list[str]:
    return [*map(str, cards_in(hand) if card_count(hand) else ()), "", "", ""][:3]


def _keeps_to(tableau: Tableau, order: Sequence[str], cells: list[str]) -> bool:
    try:
        both = read_both(",".join(cells).replace("x", ""), order, tableau)
    except OddsError:
        return False
    player, banker = cards_of(both % (1 << HAND_BITS)), cards_of(both >> HAND_BITS)
    opening = total_of(player[:2]), total_of(banker[:2])
    third = player[2].value if player[2:] else None
    due = 2 + tableau.player_draws(*opening), 2 + tableau.banker_draws(*opening, third)
    return (len(player), len(banker)) == due
