"""Whole commands, each against its yardstick."""

import sys
from random import Random

from exact_odds import bet_names, load_bet
from exact_odds.bets.bet import detail_needed
from tests import logs, naive
from tests.benchmarks import rivals
from tests.benchmarks.measure import PROGRAM, compare, once, python

PLAIN = [PROGRAM, "--decks", "6", "--tie-pays", "8"]


def plain(_):
    """the main command, against importing click"""
    commands = {
        "import click": python("import click"),
        "--decks 6 --tie-pays 8": PLAIN,
        **{f"--decks {decks}": [PROGRAM, "--decks", decks] for decks in (8, 1000)},
    }
    ours = compare(commands, rounds=41)["--decks 6 --tie-pays 8"].output
    others = {
        name: [sys.executable, rivals.__file__, name] for name in ("six_loops", "with_icepool")
    }
    theirs = compare({"--decks 6 --tie-pays 8": PLAIN, **others}, rounds=3)
    for name in others:
        assert all(ways in ours.split() for ways in theirs[name].output.split()), name


def bets(_):
    """the slowest catalog bets on a lopsided 52-count shoe, against the main command"""
    random = Random(1)
    shoe = [PROGRAM, "--shoe", " ".join(f"{card}={random.randint(1, 14)}" for card in naive.DECK)]
    seconds = {n: min(once([*shoe, "--bet", n]).seconds for _ in range(3)) for n in bet_names()}
    slowest = sorted(seconds, key=seconds.get, reverse=True)
    by_value = [name for name in slowest if not any(detail_needed(load_bet(name)))]
    chosen = {f"--bet {n}": [*shoe, "--bet", n] for n in (*by_value[:2], *slowest[:3], "all")}
    compare({"the main command": PLAIN, **chosen}, rounds=9)


def design(folder):
    """formulas and three-bet reports, against importing sympy"""
    commands = {
        "import sympy": python("import sympy"),
        "formula": [PROGRAM, "formula", "--in", "decks,commission,tie-pays"],
    }
    hardest = ["--bet", "lucky-match", "--bet", "contrast-bonus", "--bet", "lucky-nines"]
    for name, chosen in (("main bets", []), ("the three costliest bets", hardest)):
        for kind in ("html", "xlsx"):
            commands[f"report, {name}, {kind}"] = [
                PROGRAM,
                "report",
                *chosen,
                "--output",
                folder / f"r.{kind}",
            ]
    compare(commands, rounds=5)


def audit(folder):
    """auditing a log with cards, totals, winners and bets, against reading it with csv"""
    small, large = (
        logs.write_csv(folder / f"{coups}.csv", (row for row, _ in logs.generate(coups)))
        for coups in (100_000, 1_000_000)
    )
    commands = {
        "csv.reader, 1,000,000 rows": python(
            f"import csv\nfor _ in csv.reader(open({large!r})): pass"
        ),
        "audit, 100,000 coups": [PROGRAM, "audit", small],
        "audit, 1,000,000 coups": [PROGRAM, "audit", large],
    }
    assert (
        "No faults in 1,000,000 coups"
        in compare(commands, rounds=3)["audit, 1,000,000 coups"].output
    )
