"""The cells of a log, other than cards, each read into one integer."""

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
NO_AMOUNT = -(2**62)  # the same, where a value may be negative
UNIT = 10**8  # amounts are whole numbers of this part of 1, which also absorbs a program's floats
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
    """The winner's place in OUTCOMES."""
    if side := winner_in(cell):
        return OUTCOMES.index(side)
    if is_blank(cell):
        return BLANK
    names = listed(map(str.title, game.outcomes), "or")
    raise InputError(f"{quoted(cell)} is no winner in {game.name}. Write {names}.")


def read_flags(cells: tuple[str, ...]) -> int:
    """The winner, from a cell for each hand and perhaps one for a tie."""
    if all(map(is_blank, cells)):
        return BLANK
    flags = [not is_blank(cell) and TRUTHS.get(cell.strip().lower()) for cell in cells]
    flags += [] if flags[2:] else [not any(flags)]
    if None in flags or flags.count(True) != 1:
        raise InputError("exactly one of the winner's flags must be true. Correct the row.")
    return flags.index(True)


def read_codes(written: object, usual: Callable[[str], str] = str) -> dict[str, str]:
    """What each of a log's codes means, from "0=player 1=banker" or a mapping."""
    pairs = (
        written.items()
        if isinstance(written, Mapping)
        else re.findall(r"[\s,;]*(.+?)\s*=\s*([^\s,;]*)|(.+)", str(written).strip())
    )
    codes: dict[str, str] = {}
    for code, meaning, *_ in pairs or [("", "")]:
        side = side_named(usual(str(meaning)))
        if not side or codes.setdefault(str(code).lower(), side) != side:
            raise InputError(
                f'{quoted(written)} does not give each code one side. Write "0=player 1=banker'
                ' 2=tie".'
            )
    return codes


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark that these amounts show to be the decimal one, if they show just one."""
    marks, cells = set(), iter(cells)
    while text := "\n".join(islice(cells, 10_000)):
        marks |= {mark for mark, shown in _SHOWS_DECIMALS.items() if shown.search(text)}
    return marks.pop() if len(marks) == 1 else None


def tolerance(stakes: Array) -> Array:
    """In UNITs, how far off an amount may be, since programs compute in floats.

    That is 0.00001, or that share of a stake under 1, but never less than the eighth decimal.
    """
    return np.asarray(stakes.clip(100_000, UNIT).astype(np.int32) // 100_000, np.int16)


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


def score_in(cell: str) -> str:
    """The two totals in a cell such as "7-5" or "Banker wins 7 to 5", in order of size; or ""."""
    digits = re.findall(r"\d+", cell[:200])
    return "".join(sorted(digits)) if list(map(len, digits)) == [1, 1] else ""
