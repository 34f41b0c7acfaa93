"""What cells hold, whatever their heading says."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import zip_longest

import numpy as np

from exact_odds.errors import OddsError
from exact_odds.logs.cells import is_blank, read_money
from exact_odds.logs.hands import cards_in
from exact_odds.logs.sides import winner_named
from exact_odds.logs.table import Column
from exact_odds.reading.blocks import SAMPLE_ROWS

FEWEST_IN_A_SEQUENCE = 5
_LONGEST_PHRASE = 80
_DATE_OR_SCORE = re.compile(r"\s*\d+(\s*[-/:]\s*\d+)+\s*")
_NUMBERED_HAND = re.compile(r"\W*[0-5]?\d([ ,;|]+-?[0-5]?\d){1,5}\W*")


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
    return len(letters) >= FEWEST_IN_A_SEQUENCE and {"B", "P", "T"} >= set(letters) != {"T"}


def content_of(column: Column) -> str | None:
    """What most of its cells are: "sequences", "sides", "cards", "numbers" or none of those."""
    for kind, test in {"sequences": is_sequence, "sides": is_side, "cards": is_hand}.items():
        if column.share(test) >= 0.5:
            return kind
    single = [
        cell for cell in column.tally if card_count(cell) == 1 and not cell.strip().isdecimal()
    ]
    are_cards = len(single) > 3 or any(cell.strip()[1:] for cell in single)
    if are_cards and column.share(card_count) >= 0.5 > np.mean([*map(is_amount, single)]):
        return "cards"
    return "numbers" if column.share(is_amount) >= 0.5 else None


def is_tally(sides: Iterable[object]) -> bool:
    """Whether each outcome has one row, or one in each group."""
    counts = Counter(side for side in sides if side is not None)
    return set(counts.values()) == {1} or (len(counts) == 3 and len(set(counts.values())) == 1)


def holds_coups(rows: list[list[str]]) -> bool:
    """Whether some column of a table holds cards, winners or bets."""
    filled = ([each for each in row if each.strip()] for row in rows)
    lines = [" ".join(cells[0][:1_000].splitlines()) for cells in filled if len(cells) == 1]
    if 2 * len(lines) > len(rows):  # as when a spreadsheet opens a file without splitting it
        if sum(holds_a_coup([line]) for line in lines) > 1:
            return True
        split = (list(csv.reader(lines, delimiter=mark)) for mark in ";,|\t")
        if any(holds_coups(each) for each in split if min(map(len, each[len(each) // 2 :])) > 1):
            return True
    for cells in zip_longest(*rows[:SAMPLE_ROWS], fillvalue=""):
        kind = content_of(Column.of(cells))
        if kind in ("cards", "sequences") or (
            kind == "sides" and not is_tally(map(winner_named, cells))
        ):
            return True
    return False


def holds_a_coup(row: Sequence[str]) -> bool:
    """Whether a row, or a line of text, shows the cards of a coup or a run of winners."""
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
    """Whether two shapes could be of rows of one table. T is a ten, and also a tie."""
    pairs = [{a, b} for a, b in zip(one, other, strict=False) if a and b]
    values = sum(pair == {"value"} or pair == {"side"} for pair in pairs)
    return values > 0 and values > 3 * sum("text" in pair and len(pair) > 1 for pair in pairs)
