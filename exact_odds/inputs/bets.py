"""Bet files."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from math import lcm
from typing import Any, TypeVar

from exact_odds.bets.bet import LOSE, REMAINDER, Bet, Line
from exact_odds.bets.condition import parse_cards, parse_condition
from exact_odds.bets.multipliers import Multiple, Multipliers
from exact_odds.errors import InputError, LimitError, located, quoted
from exact_odds.game.cards import DECK
from exact_odds.inputs.numbers import (
    read_amount,
    read_integer,
    read_number,
    read_payout,
    read_rate,
    read_share,
    text_of,
)
from exact_odds.inputs.toml_files import (
    SHARED_KEYS,
    Fields,
    check_keys,
    fields_of,
    flag_field,
    required,
    text_field,
)

MAX_LINES = 500
MAX_MULTIPLIERS = 12
MAX_MULTIPLIER = 1_000_000  # so that a variance fits a double

_NAMED_PAYOUTS = {"push": Fraction(0), "lose": LOSE, "tie_pays": None, "tie-pays": None}
_BET_KEYS = (*SHARED_KEYS, "offered", "tableau", "fee", "multipliers")
_LINE_KEYS = ("name", "when", "pays", "commission", "loses", "jackpot", "envy", "multiplied_by")

Value = TypeVar("Value")


def parse_bet(written: str | Mapping[str, Any], place: str, default_name: str) -> Bet:
    """The bet in a file's text, or in a mapping like it. `place` names the file in errors."""
    with located(place):
        fields = fields_of(written)
        check_keys(fields, (*_BET_KEYS, "line"))
        entries = _line_entries(fields)
        name = text_field(fields, "name") or default_name
        rule, source, tableau = (text_field(fields, key) for key in ("rule", "source", "tableau"))
        fee = _optional(fields, "fee", _read_fee) or Fraction(0)
        multipliers = _optional(fields, "multipliers", _multipliers)
    with located(f"{place}, offered"):
        offered = parse_condition(fields["offered"]) if "offered" in fields else None
    lines: list[Line] = []
    taken = {REMAINDER.casefold()}
    for number, entry in enumerate(entries, 1):
        title = entry.get("name")
        shown = f' ("{quoted(title)[1:-1]}")' if isinstance(title, str) else ""
        with located(f"{place}, line {number}{shown}"):
            line = _line(entry, default_name="Win" if len(entries) == 1 else f"Line {number}")
            if line.name.casefold() in taken:
                raise InputError(f"the name {quoted(line.name)} is taken. Give this line its own.")
            if line.multiplied_by and not multipliers:
                raise InputError(
                    "multiplied_by needs the bet's [multipliers]. Add cards and times."
                )
            taken.add(line.name.casefold())
            lines.append(line)
    if multipliers and not any(line.multiplied_by for line in lines):
        raise InputError(
            f'{place}: no line uses [multipliers]. Add multiplied_by = "player" to one.'
        )
    return Bet(name, tuple(lines), offered, rule, source, fee, multipliers, tableau)


def _optional(fields: Fields, key: str, read: Callable[[Any], Value]) -> Value | None:
    if key not in fields:
        return None
    with located(key):
        return read(fields[key])


def _line_entries(fields: Fields) -> list[Fields]:
    entries = fields.get("line")
    if not (isinstance(entries, list) and entries and all(isinstance(e, dict) for e in entries)):
        raise InputError("the bet has no lines. Start each with [[line]], then 'when' and 'pays'.")
    if len(entries) > MAX_LINES:
        raise LimitError(f"a bet may have {MAX_LINES} lines, not {len(entries):,}. Merge some.")
    return entries


def _line(entry: Fields, default_name: str) -> Line:
    if misplaced := entry.keys() & {*_BET_KEYS} - {"name"}:
        raise InputError(
            f"'{min(misplaced)}' belongs to the bet. Move it above the first [[line]]."
        )
    check_keys(entry, _LINE_KEYS)
    line = Line(
        name=text_field(entry, "name") or default_name,
        when=parse_condition(required(entry, "when", 'when = "banker.wins"')),
        pays=_pays(entry),
        commission=flag_field(entry, "commission"),
        jackpot=_optional(entry, "jackpot", _read_part) or Fraction(0),
        envy=_optional(entry, "envy", read_amount) or Fraction(0),
        multiplied_by=_optional(entry, "multiplied_by", parse_cards),
        for_one="for" in text_of(entry.get("pays")),
    )
    if line.multiplied_by and line.pays is not None and line.pays <= 0:
        raise InputError("multiplied_by multiplies a win, and this line pays none. Take it out.")
    return line


def _pays(entry: Fields) -> Fraction | None:
    if (lost := _optional(entry, "loses", _read_part)) is not None:
        if other := entry.keys() & {"pays", "jackpot"}:
            raise InputError(f"'loses' takes the place of '{min(other)}'. Keep one.")
        return -lost
    if "jackpot" in entry and "pays" not in entry:
        return LOSE  # the stake is not returned
    pays = required(entry, "pays", 'pays = "8 to 1"')
    if (word := text_of(pays)).startswith("-"):
        raise InputError('a payout cannot be negative. Write pays = "lose", or loses = "1/2".')
    return _NAMED_PAYOUTS[word] if word in _NAMED_PAYOUTS else read_payout(pays)


def _read_part(value: object) -> Fraction:
    if not (share := read_share(value)):
        raise InputError("a share of 0 does nothing. Give more, or take it out.")
    return share


def _read_fee(value: object) -> Fraction:
    if (rate := read_rate(value)) < 0:
        raise InputError(f"{quoted(value)} is negative. Use 0% or more.")
    return rate


def _multipliers(table: object) -> Multipliers:
    if not isinstance(table, dict):
        raise InputError("it is not a table. Write [multipliers], then cards and times.")
    check_keys(table, ("cards", "times"))
    cards = _weighted(table, "cards", lambda text: read_integer(text, 0, len(DECK)))
    times = _weighted(table, "times", _read_multiplier)
    if len(times) > MAX_MULTIPLIERS:
        raise LimitError(f"times: the limit is {MAX_MULTIPLIERS} multipliers. Merge some.")
    return Multipliers(tuple(sorted(cards.items())), tuple(sorted(times.items())))


def _read_multiplier(text: str) -> Multiple:
    if (times := read_number(text, point_is_certain=True)) < 1:
        raise InputError(f"{quoted(text)} would shrink a win. Use 1 or more.")
    if times > MAX_MULTIPLIER:
        raise LimitError(f"{quoted(text)} is over the limit of {MAX_MULTIPLIER:,}. Use less.")
    return int(times) if times.denominator == 1 else times


def _weighted(fields: Fields, key: str, read: Callable[[str], Value]) -> dict[Value, int]:
    """Choices with their weights, which are scaled to whole numbers."""
    entries = required(fields, key, f"{key} = {{ 2 = 50, 3 = 25 }}")
    with located(key):
        if not isinstance(entries, dict) or any(isinstance(w, dict) for w in entries.values()):
            raise InputError('write each choice = its weight, as in { 2 = 50, "2.5" = 25 }.')
        weights = {read(choice): read_number(weight) for choice, weight in entries.items()}
        if len(weights) < len(entries):
            raise InputError("a choice stands twice. Give each once.")
        if not any(weights.values()) or min(weights.values()) < 0:
            raise InputError("weights cannot be negative, or all 0. Give some above 0.")
    scale = lcm(*(weight.denominator for weight in weights.values()))
    return {choice: int(weight * scale) for choice, weight in weights.items() if weight}
