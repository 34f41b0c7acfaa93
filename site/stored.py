"""Asks the library the questions that most visits start with, and stores its worded answers.

stored.js picks rows out of these files. It works out no figure.
"""

import json
from concurrent.futures import Executor
from pathlib import Path
from typing import Any

from exact_odds.catalog import every_bet, game_names, load_game
from exact_odds.fronts.api import answer

MAIN_GAME = "punto-banco"
DECKS = ("1", "2", "4", "6", "8")


def file_name(game: str, decks: str) -> str:
    """Name the file for a game and a number of decks, which is empty if it was left out."""
    return f"{game}_{decks}.json"


def shoes() -> list[tuple[str, str]]:
    usual = [(game, decks) for game in game_names() for decks in ("", str(load_game(game).decks))]
    return sorted({*usual, *((MAIN_GAME, decks) for decks in DECKS)})


def _asked(route: str, **request: object) -> Any:
    """Return a screen, or None if the library refuses or warns, which only it may then do."""
    reply = answer(route, json.dumps(request).encode())
    screen = json.loads(reply.body)
    return screen if reply.status == 200 and not screen["warnings"] else None


def answers_on(game: str, decks: str) -> dict[str, Any]:
    rules = {"decks": decks or None, "game": None if game == MAIN_GAME else game}
    rules = {keyword: value for keyword, value in rules.items() if value}
    catalog, bets = every_bet(load_game(game)), {}
    for key in catalog:
        if alone := _asked("page/embed", **rules, bets=[key]):
            table, *notes = alone["blocks"]
            facts = [label for label, _ in alone["assumptions"]["rows"]]
            bets[key] = {"row": table["rows"][0], "notes": notes, "facts": facts}
    table = _asked("page/embed", **rules)["blocks"][0]
    return {
        "game": game,
        "decks": decks,
        "table": table,
        "bets": bets,
        "usual": [row["key"] for row in _asked("page/live", **rules)["bets"]],
        "live": _asked("page/live", **rules, also=[*bets]),
    }


def write_answers(release: Path, workers: Executor) -> None:
    for name in ("catalog", "questions"):
        (release / f"{name}.json").write_text(json.dumps(_asked(f"page/{name}")))
    (release / "stored").mkdir()
    for answers in workers.map(answers_on, *zip(*shoes(), strict=True)):
        name = file_name(answers["game"], answers["decks"])
        (release / "stored" / name).write_text(json.dumps(answers, separators=(",", ":")))
