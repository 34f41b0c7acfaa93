"""A bet as a form: each field's own error, the bet's figures, and a search for its paytable."""

import re
import warnings
from collections.abc import Iterator
from typing import Any

from exact_odds.analysis.edges import Analysis, analyze
from exact_odds.analysis.solving import Paytables, solve
from exact_odds.catalog import load_bet
from exact_odds.errors import OddsError
from exact_odds.inputs.bets import read_weights
from exact_odds.output.definitions import as_toml, bet_fields
from exact_odds.output.document import Table
from exact_odds.output.figures import Chance, Figure, Fine, Root
from exact_odds.output.writers import document_of
from exact_odds.web.calls import Request, bet_file, call
from exact_odds.web.screens import (
    STYLE,
    Screen,
    blocks_of,
    citation,
    paytable_screen,
    tiles,
    without_column,
)

_SOUND_LINE = {"when": "tie", "pays": 1}
_SOUND_MULTIPLIERS = {"cards": {"1": 1}, "times": {"2": 1}}
_PLACE = re.compile(r'^the bet(?:, line (\d+)(?: \(".*?"\))?|, offered)?: (?:\w+: )*')
_REWORDED = {
    "'' is not a payout": "it has no payout",
    'pays = "lose", or loses = "1/2"': "lose, or fill in “Loses only”",
    "^'(cards|times)' is missing.*": "both lists are needed. Fill this in, or clear the other.",
}


def _probes(fields: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    """For each field: its path, and a bet in which nothing else can be wrong."""
    multiplied = _SOUND_LINE | {"multiplied_by": "player"}
    for key, value in fields.items():
        if key == "multipliers":
            for part in _SOUND_MULTIPLIERS:
                own = _SOUND_MULTIPLIERS | {part: value.get(part)}
                yield f"{key}.{part}", {key: own, "line": [multiplied]}
        elif key != "line":
            yield key, {key: value, "line": [_SOUND_LINE]}
    for place, line in enumerate(fields["line"]):
        needed = ["when", *([] if line.keys() & {"loses", "jackpot"} else ["pays"])]
        for key, value in (dict.fromkeys(needed, "") | line).items():
            probe = _SOUND_LINE | {key: value} | ({"pays": None} if key == "loses" else {})
            table = {"multipliers": _SOUND_MULTIPLIERS} if key == "multiplied_by" else {}
            yield f"line.{place}.{key}", {"line": [probe], **table}


def _in_the_form(message: str) -> str:
    for in_a_file, in_the_form in _REWORDED.items():
        message = re.sub(in_a_file, in_the_form, message)
    return message


def _errors(fields: dict[str, Any]) -> dict[str, str]:
    try:
        load_bet(fields)
    except OddsError as error:
        whole = str(error)
    else:
        return {}
    errors = {}
    for path, probe in _probes(fields):
        try:
            load_bet(probe)
        except OddsError as error:
            errors[path] = _in_the_form(_PLACE.sub("", str(error)))
    # Otherwise it lies between fields, as when two lines have one name.
    number, reason = (place := _PLACE.match(whole)) and place[1], _PLACE.sub("", whole)
    field = ".name" * reason.startswith("the name")
    return errors or {f"line.{int(number) - 1}{field}" if number else "": reason}


def priced(request: Request) -> Screen:
    fields = request.pop("bet")
    errors = {}
    for part, typed in fields.get("multipliers", {}).items():
        try:
            fields["multipliers"][part] = read_weights(typed) if isinstance(typed, str) else typed
        except OddsError as error:
            errors[f"multipliers.{part}"] = str(error)
    if fields.get("multipliers") == {}:  # both fields were cleared
        del fields["multipliers"]
    if errors := errors or _errors(fields):
        return {"errors": errors}
    text = as_toml(bet_fields(load_bet(fields)))
    request["bets"] = file = bet_file(text)
    with warnings.catch_warnings(record=True, action="always") as caught:
        analysis: Analysis = call(analyze, request)
    (odds,) = analysis.bets.values()
    said = (re.search(r", line (\d+) .*: (no coup.*)", str(each.message)) for each in caught)
    figures: list[tuple[str, Figure]] = [
        ("House edge", Fine(odds.house_edge)),
        ("Hit frequency", Chance(odds.hit_frequency)),
        ("Volatility (std. dev.)", Root(odds.variance)),
    ]
    lines: list[list[Figure]] = [
        [line.name, Chance(line.probability), Fine(line.contribution)] for line in odds.lines
    ]
    return paytable_screen(analysis, request) | {
        "errors": {},
        "notes": {f"line.{int(note[1]) - 1}": note[2] for note in said if note},
        "tiles": tiles(figures),
        "lines": blocks_of([Table(("Line", "Probability", "Contribution"), lines)])[0],
        "favors": odds.house_edge < 0,
        "file": {"name": file.name, "text": text},
    }


def search(request: Request) -> Screen:
    request = request | {"bets": bet_file(request["bets"]), "unknown": "paytable"}
    result: Paytables = call(solve, request)
    document = document_of(result, STYLE)
    table = next(block for block in document.blocks if isinstance(block, Table))
    return {
        "table": blocks_of([without_column(table, "Hit frequency")])[0],  # no payout moves it
        "choices": [bet_fields(paytable.bet)["line"] for paytable in result.paytables],
        **citation(document.assumptions, "solve", request),
    }
