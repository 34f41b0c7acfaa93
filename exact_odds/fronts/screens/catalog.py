"""Lists what the page's menus and forms offer: games, bets, tableaux, systems and questions."""

from typing import Any

from exact_odds.catalog import (
    every_bet,
    game_names,
    load_game,
    load_tableau,
    system_names,
    tableau_names,
)
from exact_odds.document.definitions import bet_fields
from exact_odds.document.figures import payout_text, percent_in_full
from exact_odds.fronts.calls import LOG_KEYWORDS, Request, served
from exact_odds.fronts.screens import Screen
from exact_odds.options import Option
from exact_odds.questions import COMMANDS_BY_TOPIC, QUESTION_NAMES, SUMMARIES
from exact_odds.reading.numbers import read_amount
from exact_odds.sessions.systems import load_system
from exact_odds.version import __version__

_OTHER_MAIN_BETS = ("banker-ez", "banker-super-6", "7-up-banker", "7-up-player")


def _game(name: str) -> Screen:
    game = load_game(name)
    bets = every_bet(game)
    winner = game.hands[0]
    multiplied = {
        "name": "A multiplied example",
        "fee": "20%",
        "multipliers": {"cards": "1=1 2=1 3=1", "times": "2=50 3=25 8=5"},
        "line": [
            {"name": "Win", "when": f"{winner}.wins", "pays": "1 to 1", "multiplied_by": winner},
            {"name": "Tie", "when": "tie", "pays": "push"},
        ],
    }
    return {
        "name": game.name,
        "hands": game.hands,
        "draws": game.draws,
        "usual": {
            "decks": str(game.decks),
            "tie_pays": payout_text(game.tie_pays),
            "commission": percent_in_full(game.commission),
        },
        "bets": {key: {"name": bet.name, "fields": bet_fields(bet)} for key, bet in bets.items()},
        "main_bets": [key for key in (*game.hands[::-1], *_OTHER_MAIN_BETS) if key in bets],
        "examples": {"multiplied": {"name": multiplied["name"], "fields": multiplied}},
    }


def catalog(_: Request) -> Screen:
    systems = {name: load_system(name) for name in system_names()}
    return {
        "version": __version__,
        "games": {name: _game(name) for name in game_names()},
        "tableaux": {name: load_tableau(name).rule for name in tableau_names()},
        "systems": {name: [system.name, system.rule] for name, system in systems.items()},
    }


def _field(option: Option[Any, Any]) -> Screen:
    keys = ("keyword", "label", "help", "required", "repeatable")
    about = {key: getattr(option, key) for key in keys}
    if option.keyword in LOG_KEYWORDS:
        return about | {"kind": "file"}
    is_amount = option.metavar in ("AMOUNT", "NET", "N") or option.reader is read_amount
    return about | {"kind": "switch" if option.is_switch else "amount" if is_amount else "text"}


def questions(_: Request) -> Screen:
    """Describe a form for each served question, with a field for each of its options."""
    forms = {}
    for question in filter(None, map(served, QUESTION_NAMES)):
        forms[question.name] = {
            "topic": question.topic,
            "summary": SUMMARIES[question.name],
            "help": question.help,
            "fields": [_field(option) for option in question.options if not option.local],
        }
    return {"topics": [*COMMANDS_BY_TOPIC], "questions": forms}
