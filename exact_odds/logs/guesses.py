"""Guesses at the cards or the winners of a log whose headings are no help."""

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import islice, permutations, product
from statistics import median_low

from exact_odds.engine.arrays import Array
from exact_odds.errors import Suggested
from exact_odds.game.coup import HANDS
from exact_odds.game.tableau import Tableau
from exact_odds.logs.contents import card_count, content_of
from exact_odds.logs.hands import Hand, both_hands, keeps_to, read_both, read_hand
from exact_odds.logs.headings import matches
from exact_odds.logs.table import Column, spread

_ORDERS = ("P1 B1 P2 B2 P3 B3", "P1 P2 P3 B1 B2 B3", "B1 B2 B3 P1 P2 P3", "P1 P2 B1 B2 P3 B3")
_MOST_COLUMNS = 60
_FIT = 0.85


def naming(role: str, heading: str) -> tuple[str, str]:
    return "columns", f"{role}={heading}"


def guess_coups(columns: Mapping[str, Column], size: int, tableau: Tableau) -> Suggested:
    if cards := guess_cards(columns, size, tableau):
        return cards
    for role, kind in (("winner", "sides"), ("winners", "sequences")):
        found = [name for name, column in columns.items() if content_of(column) == kind]
        if len(found) == 1 and "bet" not in dict(matches(found[0])).values():
            return (naming(role, found[0]),)
    return ()


def guess_cards(columns: Mapping[str, Column], size: int, tableau: Tableau) -> Suggested:
    """The one reading under which nearly all rows keep to the tableau."""
    rows = spread(size, 200)
    some = {name: column.only(rows) for name, column in islice(columns.items(), _MOST_COLUMNS)}
    kept: dict[Suggested, Array] = {}
    for options, player, banker in _candidates({n: Column.of(c.cells()) for n, c in some.items()}):
        hands = Hand(player.clip(min=0)), Hand(banker.clip(min=0))
        keeps = keeps_to(tableau, *hands) & (player > 0) & (banker > 0)
        kept[options] = keeps | kept.get(options, False)
    fits = {options: keeps.mean() for options, keeps in kept.items()}
    best = [options for options, fit in fits.items() if fit == max(fits.values()) >= _FIT]
    return best[0] if len(best) == 1 else ()


def _candidates(columns: Mapping[str, Column]) -> Iterator[tuple[Suggested, Array, Array]]:
    """Options that could read the cards, each with the two hands that it gives."""
    names = list(columns)
    sizes = {name: median_low(column.each(card_count)) for name, column in columns.items()}
    for pair in permutations([name for name in names if sizes[name] in (2, 3)][:6], 2):
        player, banker = (columns[name].read(_without_x) for name in pair)
        yield tuple(map(naming, HANDS, pair)), player, banker
    for (at, name), order in product(enumerate(names), _ORDERS):
        places, six = order.split(), names[at : at + 6]
        if sizes[name] >= 4:
            for fifth in ("P3", "B3"):
                both = columns[name].read(partial(_both_without_x, order=places, fifth=fifth))
                yield (naming("cards", name), ("card_order", order)), *both_hands(both.clip(min=0))
        elif six[5:] and all(
            sizes[n] == 1 or p[1] == "3" for n, p in zip(six, places, strict=True)
        ):
            by_place = dict(zip(places, six, strict=True))
            cells = ([columns[by_place[hand + n]] for n in "123"] for hand in "PB")
            player, banker = (Column.joined(each).read(_without_x) for each in cells)
            roles = (f"{HANDS[place[0] == 'B']}_{place[1]}" for place in places)
            yield tuple(map(naming, roles, six)), player, banker


def _without_x(cells: str | tuple[str, ...]) -> int:
    """A hand, where a last card of x is taken for none."""
    if isinstance(cells, str):
        return read_hand(cells.removesuffix("x"))
    return read_hand((*cells[:2], cells[2].replace("x", "")))


def _both_without_x(cell: str, order: list[str], fifth: str) -> int:
    return read_both(cell.replace("x", ""), order, fifth)
