"""The cells of a hand log, each read into one integer."""

import re
from collections.abc import Sequence

from exact_odds.errors import InputError, quoted
from exact_odds.game.cards import ANY_TEN, RANKS, SUITS, Card
from exact_odds.game.coup import OUTCOMES
from exact_odds.inputs.cards import read_card, read_cards
from exact_odds.inputs.numbers import read_integer, read_number
from exact_odds.inputs.tables import words_of

BLANK = -1  # an empty cell
NO_AMOUNT = -(2**62)  # the same, where a value may be negative
UNIT = 10**8  # amounts are whole numbers of this part of 1, which also absorbs a program's floats
MAX_AMOUNT = 10**10

# A hand is a number in base KINDS, with a digit per card and 0 for none.
LOGGED_CARDS = [Card(rank, suit) for rank in (*RANKS, ANY_TEN) for suit in (*SUITS, None)]
KINDS = len(LOGGED_CARDS) + 1
_DIGITS = {card: digit for digit, card in enumerate(LOGGED_CARDS, 1)}

_NOTHING = {"", "-", "--", "\u2013", "\u2014", "none", "null", "nan", "n/a", "na"}
_SIDES = {
    **dict.fromkeys(("player", "p", "punto"), "player"),
    **dict.fromkeys(("banker", "b", "banco", "bank", "dealer"), "banker"),
    **dict.fromkeys(("tie", "t", "draw", "tied", "egalite", "égalité"), "tie"),
}
_FILLER = {"win", "wins", "won", "winner", "hand", "bet", "game", "natural", "result", "outcome"}
_PLAIN_AMOUNT = re.compile(r"(-?\d{1,10})(?:\.(\d{1,2}))?", re.ASCII)
_CURRENCY = re.compile(r"[$€£¥₹₱₩\s']|^[A-Z]{2,3}(?![A-Za-z])|(?<![A-Za-z])[A-Z]{3}$")


def is_blank(cell: str) -> bool:
    return cell.strip().lower() in _NOTHING


def _hand_number(cards: tuple[Card, ...]) -> int:
    if not 2 <= len(cards) <= 3:
        raise InputError(f"a hand has two or three cards, and this one has {len(cards)}.")
    first, second, *third = map(_DIGITS.__getitem__, cards)
    return first + KINDS * (second + KINDS * sum(third))


def read_hand(cells: str | tuple[str, ...]) -> int:
    """A hand from one cell; from one and a cell for the third card; or from a cell per card."""
    if isinstance(cells, str):
        if ")" in cells and (note := re.fullmatch(r"[^(]+(\(\s*\d+\s*\))\s*", cells)):
            raise InputError(
                f"{note[1]} could be a card or the total. Give totals their own column."
            )
        return _hand_number(() if is_blank(cells) else read_cards(cells))
    *opening, third = cells
    cards = tuple(map(read_card, opening)) if opening[1:] else read_cards(opening[0])
    if not is_blank(third) and not third.strip().startswith("-1"):
        drawn = read_card(third)
        cards += () if cards[2:] == (drawn,) else (drawn,)
    return _hand_number(cards)


def read_total(cell: str) -> int:
    return BLANK if is_blank(cell) else read_integer(cell, 0, 99)


def side_named(cell: str) -> str | None:
    words = "".join(
        word for word in words_of(cell.rstrip(". ").rpartition(".")[2]) if word not in _FILLER
    )
    return _SIDES.get(words) or _SIDES.get(re.sub("wins?$", "", words))


def read_winner(cell: str) -> int:
    """The winner's place in OUTCOMES."""
    if is_blank(cell):
        return BLANK
    side = "tie" if cell.strip().lower() == "push" else side_named(cell)
    if side is None:
        raise InputError(f"{quoted(cell)} is no winner. Write Player, Banker or Tie, or P, B or T.")
    return OUTCOMES.index(side)


def decimal_mark(cells: Sequence[str]) -> str | None:
    """The mark that these amounts show to be the decimal one, if they show just one."""
    found = (re.search(r"([.,])(\d{1,2}|\d{4,})\D*$", cell) for cell in cells)
    marks = {match[1] for match in found if match}
    if any(re.search(r"[$£¥]-?\d+,\d{3}", cell) for cell in cells):  # these never take a comma
        marks.add(".")
    return marks.pop() if len(marks) == 1 else None


def read_money(cell: str, mark: str | None = None) -> int:
    """An amount in UNITs. `mark` settles whether 1,000 or 1.000 is a thousand."""
    if plain := _PLAIN_AMOUNT.fullmatch(cell):
        return int(plain[1] + (plain[2] or "").ljust(8, "0"))
    if is_blank(cell):
        return NO_AMOUNT
    text = re.sub(r"^\((.*)\)$|^(.*\d)-$", r"-\1\2", _CURRENCY.sub("", cell.strip()))
    if mark:
        text = re.sub(rf"(?<=\d)[{'.,'.replace(mark, '')}](?=\d{{3}}(?!\d))", "", text)
    amount = read_number(text or cell, point_is_certain=bool(mark))
    if abs(amount) > MAX_AMOUNT:
        raise InputError(f"{quoted(cell)} is over the limit of {MAX_AMOUNT:,}. Use larger units.")
    return round(amount * UNIT)


def read_stake(cell: str, mark: str | None) -> int:
    stake = read_money(cell, mark)
    if NO_AMOUNT < stake < 0:
        raise InputError(f"the stake {quoted(cell)} is negative. Log what was put down.")
    return max(stake, BLANK)
