"""Whole commands, each against its yardstick."""

import sys

from tests.benchmarks import many_coups, rivals
from tests.benchmarks.measure import PROGRAM, compare, python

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


def vary(_):
    """a hundred rows of --vary on the main bets, against one run"""
    hundred = " ".join(map(str, range(1, 101)))
    commands = {"the main command": PLAIN}
    for name in ("decks", "tie-pays"):
        commands[f"100 values of {name}"] = [PROGRAM, "--vary", f"{name}={hundred}"]
    compare(commands, rounds=15)


def sessions(_):
    """100 on Banker with 25 on Dragon 7 over many coups, against the main command and rivals"""
    line = [PROGRAM, "session", "--wager", "banker=100", "--value", "session.ahead", "--wager"]
    commands = {"the main command": PLAIN}
    for coups in (100, 1_000):
        commands[f"{coups:,} coups"] = [*line, "dragon-7=25", "--coups", coups]
    ours = compare(commands, rounds=5)
    others = {
        "icepool, 100 coups": [sys.executable, many_coups.__file__, "with_icepool", 100],
        "Monte Carlo, 1,000 coups, to 0.00005": [
            sys.executable,
            many_coups.__file__,
            "sampled",
            1_000,
        ],
    }
    _, exact, sampled = compare({"the main command": PLAIN, **others}, rounds=1).values()
    assert exact.output == ours["100 coups"].output
    print(f"  ahead after 1,000: {ours['1,000 coups'].output.strip()}; sampled, {sampled.output}")
