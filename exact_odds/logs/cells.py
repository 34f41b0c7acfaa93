"""Reads each cell of a log, other than cards, into one integer."""

import re
from collections.abc import Callable, Iterable, Mapping
from itertools import islice

import numpy as np

from exact_odds.errors import InputError
from exact_odds.game.game import OUTCOMES, Game
from exact_odds.logs.headings import side_named
from exact_odds.numeric import Array
from exact_odds.reading.numbers import read_integer, read_number
from exact_odds.wording import listed, quoted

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
_SHOWS_DECIMALS = {  # three digits after a mark show nothing, but these signs never take a comma
    ".": re.compile(r"\.(\d\d?|\d{4,})[^\d\n]*$|[$£¥]-?\d+,\d{3}", re.M),
    ",": re.compile(r",(\d\d?|\d{4,})[^\d\n]*$", re.M),
}
_CURRENCY = re.compile(r"[$€£¥₹₱₩\s']|^[A-Z]{2,3}(?![A-Za-z])|(?<![A-Za-z])[A-Z]{3}$")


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
