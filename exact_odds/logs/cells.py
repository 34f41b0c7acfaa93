"""Reads each cell of a log into one integer: a total, a winner, an amount or a hand.

A hand is a number in base KINDS, with a digit for each card and 0 for none.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from itertools import islice
from typing import Any

import numpy as np

from exact_odds.errors import InputError
from exact_odds.game.cards import ANY_TEN, DECK, FACES, RANKS, SUITS, Card
from exact_odds.game.game import OUTCOMES, Game
from exact_odds.logs.headings import side_named
from exact_odds.numeric import Array
from exact_odds.reading.cards import read_card, read_cards
from exact_odds.reading.numbers import read_integer, read_number
from exact_odds.reading.records import cell_text, parse_json
from exact_odds.wording import counted, listed, quoted

BLANK = -1  # an empty cell
NO_AMOUNT = -(2**62)  # an empty cell, in a column whose values may be negative
UNIT = 10**8  # amounts are multiplied by this and rounded, which also absorbs errors of floats
MAX_AMOUNT = 10**10
UNREADABLE = NO_AMOUNT - 1

TRUTHS = dict.fromkeys(("true", "yes", "y", "1", "1.0"), True)
TRUTHS |= dict.fromkeys(("false", "no", "n", "0", "0.0"), False)
_NOTHING = {"", "-", "--", "\u2013", "\u2014", "none", "null", "nan", "n/a", "na", "[]"}
_NOTHING |= {"<na>", "nat"}  # as pandas writes it
_PLAIN_AMOUNT = re.compile(r"(-?\d{1,10})(?:\.(\d{1,2}|\d{4,8}))?", re.ASCII)
_SHOWS_DECIMALS = {  # three digits after a mark show nothing, unless it repeats, or after $, £ or ¥
    ".": re.compile(r"\.(\d\d?|\d{4,})[^\d\n]*$|[$£¥]-?\d+,\d{3}|,\d{3},\d{3}", re.M),
    ",": re.compile(r",(\d\d?|\d{4,})[^\d\n]*$|\.\d{3}\.\d{3}", re.M),
}
_CURRENCY = re.compile(r"[A-Z]{0,2}\$|[€£¥₹₱₩\s']|^[A-Z]{2,3}(?![A-Za-z])|(?<![A-Za-z])[A-Z]{3}$")

LOGGED_CARDS = [Card(rank, suit) for rank in (*RANKS, ANY_TEN) for suit in (*SUITS, None)]
KINDS = len(LOGGED_CARDS) + 1
NO_HAND = 0
HAND_BITS = 24
POSITIONS = ("P1", "P2", "P3", "B1", "B2", "B3")

# Marks above the digits, for spellings whose meaning only the whole log can settle.
_X_LAST, _X_EARLY, _ELEVEN = (1 << bit for bit in range(20, 23))
UNMARKED = _X_LAST - 1  # a mask that takes them off
_DIGITS = {card: digit for digit, card in enumerate(LOGGED_CARDS, 1)}
_PLAIN_DIGITS = {str(card): _DIGITS[card] for card in DECK}
_UNUSUAL = re.compile(r"[xX.{]|1[123]|0[1-9]")
_NUMBERED = re.compile(r"(?<!\d)(?:1[123]|0[1-9])(?!\d)")
_DOT_BY_SUIT = re.compile(r"(?<=[^\d\s])\.|\.(?=[^\d\s])")
_CARDS_TO_JUDGE = 100  # a fair deal lacks a rank in so many about once in 3,000


def is_blank(cell: str) -> bool:
    return cell.strip().lower() in _NOTHING


def read_total(cell: str) -> int:
    return BLANK if is_blank(cell) else read_integer(cell, 0, 99)


def read_winner(cell: str, winner_in: Callable[[str], str | None], game: Game) -> int:
    """Return the index in OUTCOMES of the winner that a cell names, or BLANK."""
    if side := winner_in(cell):
        return OUTCOMES.index(side)
    if is_blank(cell):
        return BLANK
    names = listed(map(str.title, game.outcomes), "or")
    raise InputError(f"{quoted(cell)} is not a winner in {game.name}. Write {names}.")


def read_flags(cells: tuple[str, ...]) -> int:
    """Return the winner's index in OUTCOMES, from true-or-false cells for each hand and a tie."""
    if all(map(is_blank, cells)):
        return BLANK
    flags = [not is_blank(cell) and TRUTHS.get(cell.strip().lower()) for cell in cells]
    flags += [] if flags[2:] else [not any(flags)]
    if None in flags or flags.count(True) != 1:
        raise InputError("exactly one of the winner's flags must be true. Correct the row.")
    return flags.index(True)


def read_codes(written: object, usual: Callable[[str], str] = str) -> dict[str, str]:
    """Read which outcome each code means, from a mapping or text like "0=player 1=banker"."""
    pairs = (
        written.items()
        if isinstance(written, Mapping)
        else re.findall(r"[\s,;]*(.+?)\s*=\s*([^\s,;]*)|(.+)", str(written).strip())
    )
    codes: dict[str, str] = {}
    for code, meaning, *_ in pairs or [("", "")]:
        side = side_named(usual(str(meaning)))
        if not side or codes.setdefault(str(code).lower(), side) != side:
            fix = 'Write "0=player 1=banker 2=tie".'
            raise InputError(f"{quoted(written)} does not give each code one side. {fix}")
    return codes


def decimal_mark(cells: Iterable[str]) -> str | None:
    """Return "." or ",", whichever these amounts show to be their decimal mark, or else None."""
    marks, cells = set(), iter(cells)
    while text := "\n".join(islice(cells, 10_000)):
        marks |= {mark for mark, shown in _SHOWS_DECIMALS.items() if shown.search(text)}
    return marks.pop() if len(marks) == 1 else None


def tolerance(stakes: Array) -> Array:
    """Return how far off, in UNITs, an amount on each stake may be, since programs use floats.

    That is 0.00001, or that share of a stake under 1, but never less than 0.00000001.
    """
    return np.asarray(stakes.clip(100_000, UNIT).astype(np.int32) // 100_000, np.int16)


def read_money(cell: str, mark: str | None = None) -> int:
    """Read an amount, in UNITs. The decimal `mark` says whether 1,000 or 1.000 is a thousand."""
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


def as_floats(amounts: Array) -> Array:
    """Convert amounts in UNITs to ordinary floats, with NaN for a blank cell."""
    return np.where(amounts == NO_AMOUNT, np.nan, amounts / UNIT)


def score_in(cell: str) -> list[int]:
    """Return the two totals in a cell like "Banker wins 7 to 5", or else an empty list."""
    digits = re.findall(r"\d+", cell[:200])
    return list(map(int, digits)) if list(map(len, digits)) == [1, 1] else []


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


def both_hands(numbers: Array) -> tuple[Array, Array]:
    """Split numbers that `read_both` gave into Player's hands and Banker's hands."""
    return numbers % (1 << HAND_BITS), numbers >> HAND_BITS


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
        hand &= UNMARKED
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
