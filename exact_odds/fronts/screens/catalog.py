"""Lists what the page's menus and forms offer: games, bets, tableaux, systems and questions."""

import re
import shlex
from collections.abc import Iterable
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
from exact_odds.questions import COMMANDS_BY_TOPIC, QUESTION_NAMES, SUMMARIES, Question
from exact_odds.reading.numbers import read_amount
from exact_odds.sessions.systems import load_system
from exact_odds.version import __version__

TABLE_RULES = ("game", "decks", "tableau", "tie_pays", "commission", "jackpot", "max_win")
_MENUS = {"against": tableau_names(), "system": system_names()}
# What the command line's help says of files and exit codes, which the page has not.
_OF_FILES = re.compile(r", or a file(?=\.)| a file, KEY=FILE,|It exits with 1 on any fault\. ")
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
    about = {key: getattr(option, key) for key in ("keyword", "label", "required", "repeatable")}
    about["help"] = _OF_FILES.sub("", option.help)
    if option.keyword in LOG_KEYWORDS:
        return about | {"kind": "file"}
    if choices := _MENUS.get(option.keyword) or getattr(option.reader, "choices", None):
        return about | {"kind": "menu", "choices": [*choices]}
    if option.metavar.startswith("CONDITION"):
        return about | {"kind": "condition"}
    is_amount = option.metavar in ("AMOUNT", "NET", "N") or option.reader is read_amount
    return about | {"kind": "switch" if option.is_switch else "amount" if is_amount else "text"}


def _form_options(question: Question) -> list[Option[Any, Any]]:
    shown = [option for option in question.all_options if option.keyword == "digits"]
    options = dict.fromkeys([*question.options, *shown])
    return [option for option in options if not option.local and option.keyword != "sheet"]


def form_values(question: Question, words: Iterable[str]) -> dict[str, str]:
    """Turn the words of a command into what its form would hold, by keyword."""
    by_flag = {option.flag: option for option in question.all_options}
    in_the_form = {option.keyword for option in _form_options(question)}
    values: dict[str, list[str]] = {}
    for word in (rest := iter(words)):
        option = by_flag.get(word, question.options[0])
        value = "true" if option.is_switch else next(rest) if word in by_flag else word
        if option.keyword in in_the_form:
            values.setdefault(option.keyword, []).append(value)
    return {keyword: ";".join(texts) for keyword, texts in values.items()}


def questions(_: Request) -> Screen:
    """Describe a form for each served question, and list those of its examples that are ready."""
    forms = {}
    for question in filter(None, map(served, QUESTION_NAMES)):
        examples = {title: shlex.split(line) for title, line in question.examples.items()}
        filled = {title: form_values(question, words) for title, words in examples.items()}
        forms[question.name] = {
            "topic": question.topic,
            "summary": SUMMARIES[question.name],
            "help": _OF_FILES.sub("", question.help),
            "fields": list(map(_field, _form_options(question))),
            # One that needs a file, or would change the table's rules, cannot be asked by a click.
            "ready": {
                title: values
                for title, values in filled.items()
                if values.keys().isdisjoint([*TABLE_RULES, *LOG_KEYWORDS])
                and not any(word.endswith(".toml") for word in examples[title])
            },
        }
    return {"topics": [*COMMANDS_BY_TOPIC], "questions": forms}
