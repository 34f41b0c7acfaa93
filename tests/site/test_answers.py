"""WebAssembly has 32-bit sizes, so its answers are held to the native ones."""

import json
import os
import re
import subprocess

import pytest

from exact_odds import bet_names
from exact_odds.catalog import game_names
from exact_odds.fronts.api import answer
from exact_odds.fronts.calls import served_names
from tests.fronts.test_server import SAME
from tests.helpers import ROOT
from tests.site.hosting import SITE

pytestmark = pytest.mark.skipif(os.environ.get("PAGE") != "site", reason="needs PAGE=site")

TAGS = "4=-1 5=-1 6=-1 7=-1 8=2 9=2"
CASES = [
    *((name, request) for name, request, _ in SAME),
    *(("paytable", {"decks": decks, "bets": "all"}) for decks in (8, 1, "inf")),
    *(("paytable", {"decks": decks, "bets": "suits-and-ranks"}) for decks in (6, 20, 1000)),
    *(("paytable", {"game": game, "bets": "all"}) for game in game_names()[1:]),
    ("edges", {"bets": bet_names(), "player": "Kh 5d", "banker": "2c"}),
    ("edges", {"decks": 6, "tableau": "7-up", "bets": ["7-up-player", "super-7s"]}),
    ("edges", {"bets": "dragon-dragon", "meter_seed": 10_000, "contribution": "20%"}),
    ("chance", {"condition": "banker.wins", "after": "banker.wins"}),
    ("removal", {"bets": ["perfect-pair", "lucky-match"]}),
    ("count", {"bets": "dragon-7", "tags": TAGS, "dealt": 312}),
    (
        "simulate",
        {
            "bets": "dragon-7",
            "tags": TAGS,
            "wagers": "banker=1",
            "risk": "5%",
            "shoes": 1100,
            "seed": 1,
        },
    ),
    ("session", {"wagers": "banker=10000", "coups": 600, "result": 400_000}),
    ("session", {"wagers": ["banker=12.37", "tie=1.13"], "coups": 300}),
    ("session", {"system": "labouchere", "bankroll": 30, "coups": 20, "side": "follow"}),
    ("session", {"bankroll": 10, "goal": 10}),
    (
        "promotion",
        {"wager": "banker=100000", "rebate": ["5%@100000", "10%@300000"], "min_coups": 9},
    ),
    ("luck", {"log": (ROOT / "tests/data/verdicts/patron.csv").read_text()}),
    ("audit", {"log": (ROOT / "tests/data/verdicts/patron.csv").read_text()}),
    (
        "luck",
        {
            "log": [{"bet": "banker", "stake": 1 + 1237 * n, "coups": 99} for n in range(60)],
            "result": 0,
        },
    ),
    ("simulate", {"game": "dragon-tiger", "bets": "dragon-big", "shoes": 200, "seed": 1}),
    (
        "simulate",
        {"bets": ["dragon-7", "panda-8"], "level": 2, "spread": "4=1 9=3", "wagers": "banker=1"}
        | {"burn": 1, "last_coup": 65, "pace": 60, "shoes": 300, "seed": 1},
    ),
    ("chance", {"condition": "tie", "coups": 80}),
    ("report", {"bets": "lucky-6"}),
    ("proof", {"bets": "lucky-6", "pays": "B"}),
]


def alike(ours, theirs):
    """Doubles may differ in their last digits, and so may bounds. Nothing else may."""
    if isinstance(ours, dict):
        return ours.keys() == theirs.keys() and all(
            key == "error_bound" or alike(each, theirs[key]) for key, each in ours.items()
        )
    if isinstance(ours, list):
        return len(ours) == len(theirs) and all(map(alike, ours, theirs))
    return theirs == (pytest.approx(ours, rel=1e-7, abs=1e-10) if isinstance(ours, float) else ours)


def test_every_question_gives_the_native_answer():
    assert {name for name, _ in CASES} == {*served_names()}
    node = ["node", ROOT / "tests" / "site" / "answers.js", SITE]
    found = json.loads(subprocess.check_output(node, input=json.dumps(CASES).encode()))
    wrong = []
    for (name, request), (status, text) in zip(CASES, found, strict=True):
        native = answer(name, json.dumps(request).encode()).body.decode()
        if name in ("proof", "report"):  # a report's charts are placed by doubles
            native, text = (
                json.dumps(re.sub("<svg.*?</svg>", "", each)) for each in (native, text)
            )
        if status != 200 or not alike(json.loads(native), json.loads(text)):
            wrong.append((name, str(request)[:80], text[:200]))
    assert wrong == []
