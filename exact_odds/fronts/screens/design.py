"""Makes the screens of "Design a bet": errors by field, the figures, and a paytable search."""

import warnings
from collections.abc import Iterable
from typing import Any

from exact_odds.catalog import load_bet, of_another_game, sent_bet
from exact_odds.document import Table
from exact_odds.document.analysis import Analysis, headline
from exact_odds.document.definitions import bet_fields
from exact_odds.document.figures import Chance, Fine
from exact_odds.errors import OddsError, our_warnings
from exact_odds.fronts.calls import Request
from exact_odds.fronts.screens import (
    STYLE,
    Screen,
    ask,
    block_of,
    citation,
    paytable_screen,
    problem_screen,
)
from exact_odds.game.game import Game
from exact_odds.options.shared import GameOption
from exact_odds.questions.solve import Paytables
from exact_odds.reading.bets import field_problems
from exact_odds.reading.files import Inline
from exact_odds.reading.toml_files import as_toml


def _game_of(request: Request) -> Game:
    return GameOption(game=request.get("game")).game


def _path(key: Iterable[str | int]) -> str:
    return ".".join(map(str, key))


def _errors(fields: dict[str, Any], game: Game) -> dict[str, str]:
    """Find a form's errors, by each field's path. If no field has one, check the whole bet."""
    problems = list(field_problems(fields, game))
    if not problems:
        try:
            load_bet(fields, game=game)
        except OddsError as error:
            problems = [error.problem]
    bare = (problem._replace(places=()) for problem in problems)
    return {_path(problem.key): problem_screen(problem, "paytable")["reason"] for problem in bare}


def file_of(fields: dict[str, Any], request: Request) -> Inline:
    file: Inline = sent_bet(as_toml(bet_fields(load_bet(fields, game=_game_of(request)))))
    return file


def opened(request: Request) -> Screen:
    """Read an uploaded bet file into the fields of the form."""
    game = _game_of(request)
    if (bet := load_bet(request["log"], game=game)).game != game:
        raise of_another_game(bet.name, bet.game, game)
    return {"fields": bet_fields(bet)}


def priced(request: Request) -> Screen:
    fields = request.pop("bet")
    if fields.get("multipliers") == {}:  # both fields were cleared
        del fields["multipliers"]
    if errors := _errors(fields, _game_of(request)):
        return {"errors": errors}
    request["bets"] = file = file_of(fields, request)
    with warnings.catch_warnings(record=True, action="always") as caught:
        analysis: Analysis = ask("paytable", request)
    (odds,) = analysis.bets.values()
    problems = (warning.problem for warning in our_warnings(caught))
    lines = [(line.name, Chance(line.probability), Fine(line.contribution)) for line in odds.lines]
    return paytable_screen(analysis, request) | {
        "errors": {},
        "notes": {_path(problem.key): str(problem.text) for problem in problems if problem.key},
        "tiles": block_of(headline(odds)),
        "lines": block_of(Table(("Line", "Probability", "Contribution"), lines)),
        "favors": odds.house_edge < 0,
        "file": {"name": file.name, "text": file.content.decode()},
    }


def search(request: Request) -> Screen:
    request = request | {"bets": sent_bet(request["bets"]), "unknown": "paytable"}
    result: Paytables = ask("solve", request)
    return {
        "table": block_of(result.table(without="hit_frequency")),  # no payout moves it
        "choices": [bet_fields(paytable.bet)["line"] for paytable in result.paytables],
        **citation(result.document(STYLE).assumptions, "solve", request),
    }
