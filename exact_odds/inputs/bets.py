"""Bet files."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from exact_odds.bets.bet import LOSE, REMAINDER, Bet, Line
from exact_odds.bets.condition import parse_condition
from exact_odds.errors import InputError, LimitError, located, quoted
from exact_odds.inputs.numbers import read_payout, text_of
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

_NAMED_PAYOUTS = {"push": Fraction(0), "lose": LOSE, "tie_pays": None, "tie-pays": None}


def parse_bet(written: str | Mapping[str, Any], place: str, default_name: str) -> Bet:
    """The bet in a file's text, or in a mapping like it. `place` names the file in errors."""
    with located(place):
        fields = fields_of(written)
        check_keys(fields, (*SHARED_KEYS, "offered", "line"))
        entries = _line_entries(fields)
        name = text_field(fields, "name") or default_name
        rule, source = text_field(fields, "rule"), text_field(fields, "source")
    with located(f"{place}, offered"):
        offered = parse_condition(fields["offered"]) if "offered" in fields else None
    lines: list[Line] = []
    for number, entry in enumerate(entries, 1):
        title = entry.get("name")
        shown = f' ("{quoted(title)[1:-1]}")' if isinstance(title, str) else ""
        with located(f"{place}, line {number}{shown}"):
            line = _line(entry, default_name="Win" if len(entries) == 1 else f"Line {number}")
            if line.name.casefold() in (
                n.casefold() for n in (REMAINDER, *(e.name for e in lines))
            ):
                raise InputError(f"the name {quoted(line.name)} is taken. Give this line its own.")
            lines.append(line)
    return Bet(name, tuple(lines), offered, rule, source)


def _line_entries(fields: Fields) -> list[Fields]:
    entries = fields.get("line")
    if not (isinstance(entries, list) and entries and all(isinstance(e, dict) for e in entries)):
        raise InputError("the bet has no lines. Start each with [[line]], then 'when' and 'pays'.")
    if len(entries) > MAX_LINES:
        raise LimitError(f"a bet may have {MAX_LINES} lines, not {len(entries):,}. Merge some.")
    return entries


def _line(entry: Fields, default_name: str) -> Line:
    if misplaced := entry.keys() & {"offered", *SHARED_KEYS} - {"name"}:
        raise InputError(
            f"'{min(misplaced)}' belongs to the bet. Move it above the first [[line]]."
        )
    check_keys(entry, ("name", "when", "pays", "commission"))
    when = parse_condition(required(entry, "when", 'when = "banker.wins"'))
    pays = required(entry, "pays", 'pays = "8 to 1"')
    if (word := text_of(pays)) == "-1":
        raise InputError('a payout cannot be negative. For a line that loses, write pays = "lose".')
    return Line(
        name=text_field(entry, "name") or default_name,
        when=when,
        pays=_NAMED_PAYOUTS[word] if word in _NAMED_PAYOUTS else read_payout(pays),
        commission=flag_field(entry, "commission"),
    )
