"""A hand as one integer: a number in base KINDS, with a digit per card and 0 for none."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from exact_odds.engine.arrays import Array
from exact_odds.errors import InputError
from exact_odds.game.cards import ANY_TEN, DECK, FACES, RANKS, SUITS, Card, total_of
from exact_odds.game.tableau import Tableau
from exact_odds.questions.audit.logs.cells import is_blank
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
_DIGITS = {card: digit for digit, card in enumerate(LOGGED_CARDS, 1)}
# A long log has 140,000 different hands, mostly written as we write them.
_PLAIN_DIGITS = {str(card): _DIGITS[card] for card in DECK}
_PLAIN_HAND = re.compile(r"(?:[2-9AJQK]|10)[cdhs](?: (?:[2-9AJQK]|10)[cdhs]){1,2}")
_UNUSUAL = re.compile(r"[xX.{]|1[123]|0[1-9]")
_NUMBERED = re.compile(r"(?<!\d)(?:1[123]|0[1-9])(?!\d)")
_DOT_BY_SUIT = re.compile(r"(?<=[^\d\s])\.|\.(?=[^\d\s])")
_ABSENT: dict[int, list[list[str]]] = {4: [["P3", "B3"]], 5: [["B3"], ["P3"]], 6: [[]]}
_CARDS_TO_JUDGE = 100  # a fair deal lacks a rank in so many about once in 3,000


def _usual(cell: str) -> str:
    """With 11 to 13 as J, Q and K, and with no dot between a suit and its rank."""
    if re.match(r'\s*\[?\s*\{\s*"', cell):
        cell = cell_text(parse_json(cell))
    return _NUMBERED.sub(lambda found: RANKS[int(found[0]) - 1], _DOT_BY_SUIT.sub("", cell))


def cards_in(cell: str) -> tuple[Card, ...]:
    return () if is_blank(cell) else read_cards(_usual(cell))


def read_hand(cells: str | tuple[str, ...], size: int | None = None) -> int:
    """A hand from one cell; from one and a cell for the third card; or from a cell per card."""
    if isinstance(cells, str) and not size and _PLAIN_HAND.fullmatch(cells):
        return _packed(*map(_PLAIN_DIGITS.__getitem__, cells.split()))
    text = cells if isinstance(cells, str) else " ".join(cells)
    if not _UNUSUAL.search(text):
        return _number(_cards(cells), size)
    cards = _cards(_usual(cells) if isinstance(cells, str) else tuple(map(_usual, cells)))
    words = re.findall(r"[^\W_]+", text.lower())
    last = words[-1:] == ["x"] and len(cards) == 3
    marks = _X_LAST * last + _X_EARLY * (words.count("x") > last)
    return _number(cards, size) + marks + _ELEVEN * ("11" in _NUMBERED.findall(text))


def _cards(cells: str | tuple[str, ...]) -> tuple[Card, ...]:
    if isinstance(cells, str):
        if ")" in cells and (note := re.fullmatch(r"[^(]+(\(\s*\d+\s*\))\s*", cells)):
            raise InputError(
                f"{note[1]} could be a card or the total. Give totals their own column."
            )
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


def _number(cards: tuple[Card, ...], size: int | None) -> int:
    if not cards:
        return NO_HAND
    if len(cards) not in ((size,) if size else (2, 3)):
        due = counted(size, "card") if size else "two or three cards"
        raise InputError(f"a hand has {due}, and this one has {len(cards)}.")
    return _packed(*map(_DIGITS.__getitem__, cards))


def _packed(first: int, second: int = 0, third: int = 0) -> int:
    return first + KINDS * (second + KINDS * third)


def cards_of(hand: int) -> list[Card]:
    digits = (hand % _X_LAST // KINDS**at % KINDS for at in range(3))
    return [LOGGED_CARDS[digit - 1] for digit in digits if digit]


def read_suit_order(text: object) -> str:
    if sorted(order := re.sub(r"\W", "", str(text).lower())) != sorted("cdhs"):
        raise InputError(f"{quoted(text)} does not name each suit once. Write it like cdhs.")
    return order


def numbered(read: Callable[[Any], int], suits: str, cells: str | tuple[str, ...]) -> int:
    """Reads cards that are numbered from 1 to 52. With 0 or -1 there is no card."""

    def card(found: re.Match[str]) -> str:
        if (number := int(found[1])) > len(DECK):
            raise InputError(f"{number} is no card. They are numbered from 1 to 52.")
        suit, rank = divmod(number - 1, len(RANKS))
        return RANKS[rank] + suits[suit] if number > 0 else ""

    def spelled(cell: str) -> str:
        return re.sub(r"((?:(?<!\d)-)?\d{1,9})(?:\.0\b)?", card, cell)

    return read(spelled(cells) if isinstance(cells, str) else tuple(map(spelled, cells)))


def read_order(text: object) -> tuple[str, ...]:
    words = " ".join(map(str, text)) if isinstance(text, list | tuple) else str(text)
    order = tuple(re.findall(r"[A-Z]\d?|\d", words.upper()))
    if sorted(order) != sorted(POSITIONS):
        raise InputError(f"{quoted(text)} does not name each card once. Write 'P1 B1 P2 B2 P3 B3'.")
    return order


def read_both(cell: str, order: Sequence[str], tableau: Tableau) -> int:
    """Both hands from one cell. Banker's number stands HAND_BITS above Player's."""
    if is_blank(cell):
        return NO_HAND
    cards = [part.strip(" '\"") for part in re.split("[,;|]", cell.strip("[] "))]
    if len(cards) != len(order):
        cards = [part for part in re.split(r"""[\s,;|/'"\[\]]+""", cell) if part]
    if not 4 <= len(cards) <= len(order):
        raise InputError(f"a coup has four to six cards, and {quoted(cell)} has {len(cards)}.")
    absent = _ABSENT[len(cards)]
    placings = []
    for undealt in absent:
        by_name = dict(zip([name for name in order if name not in undealt], cards, strict=True))
        player, banker = (tuple(by_name.get(hand + n, "") for n in "123") for hand in "PB")
        if len(absent) == 1 or _player_drew_rightly(player, banker, tableau):
            placings.append(read_hand(player) + (read_hand(banker) << HAND_BITS))
    if len(placings) != 1:
        raise InputError(f"either hand could have the third card of {quoted(cell)}. Leave a gap.")
    return placings[0]


def _player_drew_rightly(player: Sequence[str], banker: Sequence[str], tableau: Tableau) -> bool:
    totals = (total_of(cards_in(" ".join(hand[:2]))) for hand in (player, banker))
    return tableau.player_draws(*totals) == bool(player[2])


def settle_spellings(hands: Sequence[Array]) -> str | None:
    """Take the marks off, in place. Returns the spelling that turned out to mean no card."""
    marks = int(np.bitwise_or.reduce([np.bitwise_or.reduce(each) for each in hands]))
    x_last = [each & _X_LAST > 0 for each in hands]
    held = np.zeros((3, KINDS), np.int64)  # by place in the hand
    for each in hands:
        each &= _X_LAST - 1
        held += [np.bincount(each // KINDS**at % KINDS, minlength=KINDS) for at in range(3)]

    def count(*ranks: str, places: slice = slice(None)) -> int:
        return int(held[places, [d for card, d in _DIGITS.items() if card.rank in ranks]].sum())

    early_zeros = count(ANY_TEN, places=slice(2))
    misnumbered = not count("A") or (early_zeros and not count("K"))
    if marks & _ELEVEN and count(*RANKS) > _CARDS_TO_JUDGE and misnumbered:
        raise InputError("its ranks do not run from 1 to 13, so 11 may be no jack. Write J.")
    tens = count("10", *FACES, ANY_TEN) - sum(int(each.sum()) for each in x_last)
    if marks & _X_LAST and not marks & _X_EARLY and tens:
        for each, no_card in zip(hands, x_last, strict=True):
            each[no_card] %= KINDS**2
        return "x"
    all_have_three = held[2, 0] == held[0, 0]
    late_zeros = count(ANY_TEN) and not early_zeros
    if all_have_three and len(hands[0]) > 1 and late_zeros and count("10", *FACES):
        for each in hands:
            each[each // KINDS**2 == _DIGITS[Card(ANY_TEN)]] %= KINDS**2
        return "0"
    return None
