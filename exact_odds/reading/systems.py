"""Betting system files."""

from collections.abc import Mapping
from typing import Any

from exact_odds.errors import InputError, LimitError
from exact_odds.reading.numbers import text_of
from exact_odds.reading.toml_files import (
    SHARED_KEYS,
    Fields,
    check_keys,
    fields_of,
    required,
    text_field,
)
from exact_odds.sessions.systems import ENDINGS, GROWTHS, RESTART, Move, System
from exact_odds.wording import listed, quoted

MAX_RUNGS = 1_000
MAX_STAKE = 10**9


def parse_system(written: str | Mapping[str, Any], default_name: str) -> System:
    fields = fields_of(written)
    check_keys(fields, (*SHARED_KEYS, "stakes", "beyond", "on_win", "on_loss"))
    stakes = required(fields, "stakes", "stakes = [1, 2, 4]")
    if not (isinstance(stakes, list) and stakes and all(type(s) is int and s > 0 for s in stakes)):
        raise InputError("stakes are whole multiples of the wagers. Write them like [1, 2, 4].")
    if len(stakes) > MAX_RUNGS or max(stakes) > MAX_STAKE:
        raise LimitError(f"the limit is {MAX_RUNGS:,} stakes of up to {MAX_STAKE:,}. Use fewer.")
    beyond = text_of(fields.get("beyond", RESTART))
    if beyond not in ENDINGS + GROWTHS:
        choices = listed(map(repr, ENDINGS + GROWTHS), "or")
        raise InputError(f"beyond is {quoted(beyond)}. Use {choices}.")
    if beyond in GROWTHS and not (stakes[1:] and stakes[-2] <= stakes[-1]):
        raise InputError(f"{beyond!r} goes on from the last two stakes. Give two that do not fall.")
    if beyond == "multiply" and stakes[-1] % stakes[-2]:
        raise InputError("'multiply' needs a whole ratio of the last two stakes, as in [1, 2].")
    return System(
        name=text_field(fields, "name") or default_name,
        stakes=tuple(stakes),
        beyond=beyond,
        on_win=_move(fields, "on_win"),
        on_loss=_move(fields, "on_loss"),
        rule=text_field(fields, "rule"),
        source=text_field(fields, "source"),
    )


def _move(fields: Fields, key: str) -> Move:
    move = required(fields, key, f'{key} = 1, or {key} = "restart"')
    if type(move) is int and abs(move) <= 100:
        return move
    if text_of(move) != RESTART:
        raise InputError(
            f'{key} is {quoted(move)}. Write the rungs to move, -100 to 100, or "restart".'
        )
    return None
