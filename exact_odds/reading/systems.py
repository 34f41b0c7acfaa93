"""Betting system files."""

from collections.abc import Mapping
from typing import Any

from exact_odds.errors import InputError, LimitError, located
from exact_odds.reading.numbers import read_integer, text_of
from exact_odds.reading.toml_files import (
    SHARED_KEYS,
    Fields,
    check_keys,
    fields_of,
    required,
    text_field,
)
from exact_odds.sessions.systems import (
    ENDINGS,
    GROWTHS,
    RESTART,
    Grind,
    Labouchere,
    Ladder,
    Move,
    System,
)
from exact_odds.wording import listed, quoted

MAX_RUNGS = 1_000
MAX_STAKE = 10**9
_LADDER_KEYS = ["stakes", "beyond", "on_win", "on_loss"]
_OTHER_KINDS = ("line", "series_wins")


def parse_system(written: str | Mapping[str, Any], default_name: str) -> System:
    fields = fields_of(written)
    own = next(([key] for key in _OTHER_KINDS if key in fields), _LADDER_KEYS)
    check_keys(fields, (*SHARED_KEYS, *own))
    name = text_field(fields, "name") or default_name
    about = {key: text_field(fields, key) for key in ("rule", "source")}
    if "line" in fields:
        return Labouchere(name, _multiples(fields["line"], "the line's numbers"), **about)
    if "series_wins" in fields:
        with located("series_wins"):
            return Grind(name, read_integer(fields["series_wins"], 1, MAX_RUNGS), **about)
    stakes = _multiples(required(fields, "stakes", "stakes = [1, 2, 4]"), "stakes")
    beyond = text_of(fields.get("beyond", RESTART))
    if beyond not in ENDINGS + GROWTHS:
        choices = listed(map(repr, ENDINGS + GROWTHS), "or")
        raise InputError(f"beyond is {quoted(beyond)}. Use {choices}.")
    if beyond in GROWTHS and not (stakes[1:] and stakes[-2] <= stakes[-1]):
        raise InputError(f"{beyond!r} goes on from the last two stakes. Give two that do not fall.")
    if beyond == "multiply" and stakes[-1] % stakes[-2]:
        raise InputError("'multiply' needs a whole ratio of the last two stakes, as in [1, 2].")
    return Ladder(name, stakes, beyond, _move(fields, "on_win"), _move(fields, "on_loss"), **about)


def _multiples(numbers: object, what: str) -> tuple[int, ...]:
    if not (
        isinstance(numbers, list) and numbers and all(type(n) is int and n > 0 for n in numbers)
    ):
        raise InputError(f"{what} are whole multiples of the wagers. Write them like [1, 2, 4].")
    if len(numbers) > MAX_RUNGS or max(numbers) > MAX_STAKE:
        raise LimitError(f"the limit is {MAX_RUNGS:,} stakes of up to {MAX_STAKE:,}. Use fewer.")
    return tuple(numbers)


def _move(fields: Fields, key: str) -> Move:
    move = required(fields, key, f'{key} = 1, or {key} = "restart"')
    if type(move) is int and abs(move) <= 100:
        return move
    if text_of(move) != RESTART:
        raise InputError(
            f'{key} is {quoted(move)}. Write the rungs to move, -100 to 100, or "restart".'
        )
    return None
