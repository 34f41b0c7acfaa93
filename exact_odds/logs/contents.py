"""Judges what a column holds from its cells, and guesses the options that would read it."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice, permutations, product, zip_longest
from math import nan
from statistics import median_low
from typing import NamedTuple

import numpy as np

from exact_odds.errors import OddsError, Suggested
from exact_odds.game.game import HANDS
from exact_odds.game.tableau import Tableau
from exact_odds.logs.cells import (
    UNIT,
    both_hands,
    cards_in,
    is_blank,
    read_both,
    read_hand,
    read_money,
)
from exact_odds.logs.coups import Hand, keeps_to
from exact_odds.logs.headings import could_be, meaning_of, winner_named
from exact_odds.logs.table import Column, spread
from exact_odds.numeric import Array
from exact_odds.reading.blocks import SAMPLE_ROWS

FEWEST_IN_A_RUN = 5
_LONGEST_PHRASE = 80
_DATE_OR_SCORE = re.compile(r"\s*\d+(\s*[-/:]\s*\d+)+\s*")
_NUMBERED_HAND = re.compile(r"\W*[0-5]?\d([ ,;|]+-?[0-5]?\d){1,5}\W*")
_ORDERS = ("P1 B1 P2 B2 P3 B3", "P1 P2 P3 B1 B2 B3", "B1 B2 B3 P1 P2 P3", "P1 P2 B1 B2 P3 B3")
_MOST_COLUMNS = 60
_LEAST_FIT = 0.85
_RESULTS = {"wins": 1, "w": 1, "push": 0, "p": 0, "tie": 0, "t": 0, "loses": -1, "l": -1}


class Held(NamedTuple):
    """The kind of game data that a column holds, and a guess at the options that would read it."""

    what: str
    guess: Suggested = ()


def result_in(cell: str) -> int | None:
    """Return 1, 0 or -1 if the cell says that a bet won, pushed or lost, and otherwise None."""
    return _RESULTS.get(meaning_of(cell))


def number_in(cell: str) -> float:
    with suppress(ValueError):
        return float(cell)
    with suppress(OddsError):
        return nan if is_blank(cell) else read_money(cell, ".") / UNIT
    return nan


def numbers_in(column: Column) -> Array:
    numbers = column.all_as(float)
    return column.each(number_in, float) if numbers is None else numbers


def card_count(cell: str) -> int:
    try:
        return len(cards_in(cell[:200]))
    except OddsError:
        return 0


def is_amount(cell: str) -> bool:
    try:
        return not is_blank(cell) and read_money(cell, ".") is not None
    except OddsError:
        return False


def is_hand(cell: str) -> bool:
    if _DATE_OR_SCORE.fullmatch(cell) or re.fullmatch(r"-?\d+,\d{2,3}", cell):
        return False
    return card_count(cell) > 1 or bool(_NUMBERED_HAND.fullmatch(cell))


def is_side(cell: str) -> bool:
    return len(cell) <= _LONGEST_PHRASE and "{" not in cell and bool(winner_named(cell))


def is_sequence(cell: str) -> bool:
    letters = re.sub(r"[\W_]", "", cell.upper())
    return len(letters) >= FEWEST_IN_A_RUN and {"B", "P", "T"} >= set(letters) != {"T"}


def content_of(column: Column) -> str | None:
    """Name what most of a column's cells are: "sequences", "sides", "cards", "numbers" or None."""
    for kind, test in {"sequences": is_sequence, "sides": is_side, "cards": is_hand}.items():
        if column.share(test) >= 0.5:
            return kind
    not_integers = (cell for cell in column.tally if not cell.strip().isdecimal())
    single = [cell for cell in not_integers if card_count(cell) == 1]
    are_cards = len(single) > 3 or any(cell.strip()[1:] for cell in single)
    if are_cards and column.share(card_count) >= 0.5 > np.mean([*map(is_amount, single)]):
        return "cards"
    return "numbers" if column.share(is_amount) >= 0.5 else None


def is_tally(sides: Iterable[object]) -> bool:
    """Tell whether these winners look like a summary, with equally many rows for each outcome."""
    counts = Counter(side for side in sides if side is not None)
    return set(counts.values()) == {1} or (len(counts) == 3 and len(set(counts.values())) == 1)


def holds_coups(rows: list[list[str]]) -> bool:
    """Tell whether some column of these rows holds cards, winners or the sides that were bet."""
    filled = ([cell for cell in row if cell.strip()] for row in rows)
    lines = [" ".join(cells[0][:1_000].splitlines()) for cells in filled if len(cells) == 1]
    if 2 * len(lines) > len(rows):  # as when a spreadsheet opens a file without splitting it
        if sum(holds_a_coup([line]) for line in lines) > 1:
            return True
        for mark in ";,|\t":
            split = list(csv.reader(lines, delimiter=mark))
            if min(map(len, split[len(split) // 2 :])) > 1 and holds_coups(split):
                return True
    for cells in zip_longest(*rows[:SAMPLE_ROWS], fillvalue=""):
        kind = content_of(Column.of(cells))
        has_winners = kind == "sides" and not is_tally(map(winner_named, cells))
        if has_winners or kind in ("cards", "sequences"):
            return True
    return False


def holds_a_coup(row: Sequence[str]) -> bool:
    """Tell whether a row, or a line of text, shows the cards of a coup or a run of winners."""
    words = re.findall(r"[^\s,;|:=()#]+", " ".join(row)[:500])
    named = [word for word in words if word[1:] and not is_amount(word) and card_count(word)]
    return len(named) > 3 or sum(map(is_hand, row[:100])) > 1 or any(map(is_sequence, row[:100]))


def shape_of(row: list[str]) -> list[str]:
    def kind(place: int, cell: str) -> str:
        if cell[:1].isalpha() and cell[1:] in (str(place), str(place + 1)):
            return "text"  # C3 is likelier the third column's name than a card
        if is_amount(cell) or card_count(cell) or cell.strip()[:1].isdigit():
            return "value"
        return "side" if is_side(cell) else "text"

    return ["" if is_blank(cell) else kind(at, cell) for at, cell in enumerate(row[:100])]


def are_alike(one: list[str], other: list[str]) -> bool:
    """Tell whether two rows, as `shape_of` describes them, could belong to the same table."""
    pairs = [{a, b} for a, b in zip(one, other, strict=False) if a and b]
    # A value above a side counts neither way, since T is a ten and also a tie.
    values = sum(pair == {"value"} or pair == {"side"} for pair in pairs)
    return values > 0 and values > 3 * sum("text" in pair and len(pair) > 1 for pair in pairs)


def naming(role: str, heading: str) -> tuple[str, str]:
    return "columns", f"{role}={heading}"


def guess_coups(columns: Mapping[str, Column], size: int, tableau: Tableau) -> Suggested:
    if cards := guess_cards(columns, size, tableau):
        return cards
    for role, kind in (("winner", "sides"), ("winners", "sequences")):
        names = [name for name, column in columns.items() if content_of(column) == kind]
        if len(names) == 1 and not could_be(names[0], "bet"):
            return (naming(role, names[0]),)
    return ()


def guess_cards(columns: Mapping[str, Column], size: int, tableau: Tableau) -> Suggested:
    """Suggest options that read cards, if just one way makes most rows follow the tableau."""
    rows = spread(size, 200)
    names = islice(columns, _MOST_COLUMNS)
    some = {name: Column.of(columns[name].only(rows).cells()) for name in names}
    kept: dict[Suggested, Array] = {}
    for options, player, banker in _candidates(some):
        hands = Hand(player.clip(min=0)), Hand(banker.clip(min=0))
        keeps = keeps_to(tableau, *hands) & (player > 0) & (banker > 0)
        kept[options] = keeps | kept.get(options, False)
    fits = {options: keeps.mean() for options, keeps in kept.items()}
    best = [options for options, fit in fits.items() if fit == max(fits.values()) >= _LEAST_FIT]
    return best[0] if len(best) == 1 else ()


def _candidates(columns: Mapping[str, Column]) -> Iterator[tuple[Suggested, Array, Array]]:
    """Yield each set of options that could read the cards, with the two hands that it gives."""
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
        elif len(six) == 6:
            by_place = dict(zip(places, six, strict=True))
            if any(sizes[by_place[place]] != 1 for place in ("P1", "P2", "B1", "B2")):
                continue
            cells = ([columns[by_place[hand + n]] for n in "123"] for hand in "PB")
            player, banker = (Column.joined(hand).read(_without_x) for hand in cells)
            roles = (f"{HANDS[place[0] == 'B']}_{place[1]}" for place in places)
            yield tuple(map(naming, roles, six)), player, banker


def _without_x(cells: str | tuple[str, ...]) -> int:
    """Read a hand, taking a last card of "x" to mean that no card was drawn."""
    if isinstance(cells, str):
        return read_hand(cells.removesuffix("x"))
    return read_hand((*cells[:2], cells[2].replace("x", "")))


def _both_without_x(cell: str, order: list[str], fifth: str) -> int:
    return read_both(cell.replace("x", ""), order, fifth)
