"""Reads each hand into one integer in base KINDS, with a digit for each card and 0 for none."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np

from exact_odds.errors import InputError
from exact_odds.game.cards import ANY_TEN, DECK, FACES, RANKS, SUITS, Card
from exact_odds.game.decisions import STOOD, rules_of
from exact_odds.game.tableau import Tableau
from exact_odds.logs.cells import is_blank
from exact_odds.numeric import Array
from exact_odds.reading.cards import read_card, read_cards
from exact_odds.reading.records import cell_text, parse_json
from exact_odds.wording import counted, quoted

LOGGED_CARDS = [Card(rank, suit) for rank in (*RANKS, ANY_TEN) for suit in (*SUITS, None)]
KINDS = len(LOGGED_CARDS) + 1
NO_HAND = 0
HAND_BITS = 24
POSITIONS = ("P1", "P2", "P3", "B1", "B2", "B3")

# Marks above the digits, for spellings whose meaning only the whole log can settle.
_X_LAST, _X_EARLY, _ELEVEN = (1 << bit for bit in range(20, 23))
# These two are indexed by a card's digit. The first entry is for no card.
_VALUES = np.array([0, *(card.value for card in LOGGED_CARDS)], np.int8)
_TEXTS = ["", *map(str, LOGGED_CARDS)]
_DIGITS = {card: digit for digit, card in enumerate(LOGGED_CARDS, 1)}
_PLAIN_DIGITS = {str(card): _DIGITS[card] for card in DECK}
_UNUSUAL = re.compile(r"[xX.{]|1[123]|0[1-9]")
_NUMBERED = re.compile(r"(?<!\d)(?:1[123]|0[1-9])(?!\d)")
_DOT_BY_SUIT = re.compile(r"(?<=[^\d\s])\.|\.(?=[^\d\s])")
_CARDS_TO_JUDGE = 100  # a fair deal lacks a rank in so many about once in 3,000


def _respelled(cell: str) -> str:
    """Respell cards for `read_cards`: JSON as text, 11 to 13 as J, Q and K, and no dots."""
    if re.match(r'\s*\[?\s*\{\s*"', cell):
        cell = cell_text(parse_json(cell))
    return _NUMBERED.sub(lambda found: RANKS[int(found[0]) - 1], _DOT_BY_SUIT.sub("", cell))


def cards_in(cell: str) -> tuple[Card, ...]:
    return () if is_blank(cell) else read_cards(_respelled(cell))


@cache
def _plain_openings() -> dict[str, int]:
    cards = _PLAIN_DIGITS.items()
    return {f"{one} {other}": _packed(a, b) for one, a in cards for other, b in cards}


def read_hand(cells: str | tuple[str, ...], size: int | None = None) -> int:
    """Read a hand from one cell, from a cell and its third card's, or from a cell for each card."""
    if isinstance(cells, str) and not size:
        # A long log has 140,000 different hands, mostly written as we write them.
        first_two, _, third = cells.rpartition(" ")
        if (opening := _plain_openings().get(first_two)) and third in _PLAIN_DIGITS:
            return opening + KINDS**2 * _PLAIN_DIGITS[third]
    text = cells if isinstance(cells, str) else " ".join(cells)
    if not _UNUSUAL.search(text):
        return _hand_number(_cards(cells), size)
    cards = _cards(_respelled(cells) if isinstance(cells, str) else tuple(map(_respelled, cells)))
    words = re.findall(r"[^\W_]+", text.lower())
    last = words[-1:] == ["x"] and len(cards) == 3
    marks = _X_LAST * last + _X_EARLY * (words.count("x") > last)
    return _hand_number(cards, size) + marks + _ELEVEN * ("11" in _NUMBERED.findall(text))


def _cards(cells: str | tuple[str, ...]) -> tuple[Card, ...]:
    if isinstance(cells, str):
        if ")" in cells and (note := re.fullmatch(r"[^(]+(\(\s*\d+\s*\))\s*", cells)):
            fix = "Give totals their own column."
            raise InputError(f"{note[1]} could be a card or the total. {fix}")
        return () if is_blank(cells) else read_cards(cells)
    if all(map(is_blank, cells)):
        return ()
    *opening, third = cells
    if any(map(is_blank, opening)):
        raise InputError("one of the first two cards is missing. Log both, or no cards at all.")
    cards = tuple(map(read_card, opening)) if opening[1:] else read_cards(opening[0])
    if not is_blank(third) and not third.strip().startswith("-1"):
        drawn = read_card(third)
        cards += () if cards[2:] == (drawn,) else (drawn,)
    return cards


def _hand_number(cards: tuple[Card, ...], size: int | None) -> int:
    if not cards:
        return NO_HAND
    if len(cards) not in ((size,) if size else (2, 3)):
        due = counted(size, "card") if size else "two or three cards"
        raise InputError(f"a hand has {due}, and this one has {len(cards)}.")
    return _packed(*map(_DIGITS.__getitem__, cards))


def _packed(first: int, second: int = 0, third: int = 0) -> int:
    return first + KINDS * (second + KINDS * third)


class Hand:
    """The cards, values and totals of one hand, such as Player's, as arrays over all the rows."""

    def __init__(self, numbers: Array) -> None:
        numbers = numbers % _X_LAST
        self.cards = np.array([(numbers // KINDS**at % KINDS).astype(np.int8) for at in range(3)])
        self.values = _VALUES[self.cards]
        self.drew = self.cards[2] > 0
        self.third = np.where(self.drew, self.values[2], np.int8(STOOD))
        self.initial = (self.values[0] + self.values[1]) % 10
        self.total = (self.initial + self.values[2]) % 10

    def text(self, row: int) -> str:
        return " ".join(_TEXTS[card] for card in self.cards[:, row].tolist()).strip()


def both_hands(numbers: Array) -> tuple[Array, Array]:
    """Split numbers that `read_both` gave into Player's hands and Banker's hands."""
    return numbers % (1 << HAND_BITS), numbers >> HAND_BITS


def keeps_to(tableau: Tableau, player: Hand, banker: Hand) -> Array:
    """Tell for each row whether both hands drew or stood as the tableau says."""
    rules, opening = rules_of(tableau), (player.initial, banker.initial)
    banker_draws = rules.banker[(*opening, player.third)]
    return np.asarray((player.drew == rules.player[opening]) & (banker.drew == banker_draws))


def read_numbering(text: object) -> dict[int, str]:
    """Read how a deck is numbered, such as "0 2-A cdhs", into the card for each number."""
    parts = re.fullmatch(r"([01])?\W*(?:(a\W*k)|(2\W*a))?([\Wcdhs]*)", str(text).strip().lower())
    if not parts or sorted(suits := re.findall(r"\w", parts[4])) != sorted("cdhs"):
        raise InputError(
            f"{quoted(text)} does not name each suit once. Write it like cdhs, or with the first"
            " number and the order of ranks, as '0 2-A cdhs' or '1 A-K cdhs'."
        )
    ranks = [*RANKS[1:], RANKS[0]] if parts[3] else RANKS
    return dict(enumerate((rank + suit for suit in suits for rank in ranks), int(parts[1] or 1)))


def numbered(read: Callable[[Any], int], deck: Mapping[int, str], cells: Any) -> int:
    """Replace card numbers by cards of `deck`, then `read` them. Too low a number is no card."""

    def card(match: re.Match[str]) -> str:
        if (number := int(match[1])) > max(deck):
            raise InputError(f"{number} is not a card. Cards run from {min(deck)} to {max(deck)}.")
        return deck.get(number, "")

    def spelled(cell: str) -> str:
        return re.sub(r"((?:(?<!\d)-)?\d{1,9})(?:\.0\b)?", card, cell)

    return read(spelled(cells) if isinstance(cells, str) else tuple(map(spelled, cells)))


def read_order(text: object) -> tuple[str, ...]:
    words = " ".join(map(str, text)) if isinstance(text, list | tuple) else str(text)
    order = tuple(re.findall(r"[A-Z]\d?|\d", words.upper()))
    if sorted(order) != sorted(POSITIONS):
        raise InputError(f"{quoted(text)} does not name each card once. Write 'P1 B1 P2 B2 P3 B3'.")
    return order


def read_both(cell: str, order: Sequence[str], fifth: str) -> int:
    """Read both hands from one cell into one number, with Banker's shifted up by HAND_BITS.

    Where there are five cards and no gap, `fifth` says which third card was dealt: P3 or B3.
    """
    if is_blank(cell):
        return NO_HAND
    cards = [part.strip(" '\"") for part in re.split("[,;|]", cell.strip("[] "))]
    if len(cards) != len(order):
        cards = [part for part in re.split(r"""[\s,;|/'"\[\]]+""", cell) if part]
    if not 4 <= len(cards) <= len(order):
        raise InputError(f"a coup has four to six cards, and {quoted(cell)} has {len(cards)}.")
    thirds = {4: [], 5: [fifth], 6: ["P3", "B3"]}[len(cards)]
    dealt = [name for name in order if name[1] != "3" or name in thirds]
    by_name = dict(zip(dealt, cards, strict=True))
    player, banker = (tuple(by_name.get(hand + n, "") for n in "123") for hand in "PB")
    return read_hand(player) + (read_hand(banker) << HAND_BITS)


def settle_spellings(hands: Sequence[Array]) -> str | None:
    """Decide from the whole log whether "x" or "0" means no card, and return the one that does.

    This changes the hands in place: it drops such cards, and the marks that `read_hand` added.
    """
    marks = int(np.bitwise_or.reduce([np.bitwise_or.reduce(hand) for hand in hands]))
    x_last = [hand & _X_LAST > 0 for hand in hands]
    counts = np.zeros((3, KINDS), np.int64)  # of each digit, by place in the hand
    for hand in hands:
        hand &= _X_LAST - 1
        counts += [np.bincount(hand // KINDS**at % KINDS, minlength=KINDS) for at in range(3)]

    def count(*ranks: str, places: slice = slice(None)) -> int:
        return int(counts[places, [d for card, d in _DIGITS.items() if card.rank in ranks]].sum())

    early_zeros = count(ANY_TEN, places=slice(2))
    misnumbered = not count("A") or (early_zeros and not count("K"))
    if marks & _ELEVEN and count(*RANKS) > _CARDS_TO_JUDGE and misnumbered:
        raise InputError("its ranks do not run from 1 to 13, so 11 may not be a jack. Write J.")
    tens = count("10", *FACES, ANY_TEN) - sum(int(rows.sum()) for rows in x_last)
    if marks & _X_LAST and not marks & _X_EARLY and tens:
        for hand, no_card in zip(hands, x_last, strict=True):
            hand[no_card] %= KINDS**2
        return "x"
    all_have_three = counts[2, 0] == counts[0, 0]
    late_zeros = count(ANY_TEN) and not early_zeros
    if all_have_three and len(hands[0]) > 1 and late_zeros and count("10", *FACES):
        for hand in hands:
            hand[hand // KINDS**2 == _DIGITS[Card(ANY_TEN)]] %= KINDS**2
        return "0"
    return None
