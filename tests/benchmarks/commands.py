"""Whole commands, each against its yardstick."""

import json
import sys
from random import Random

from exact_odds import bet_names, load_bet
from exact_odds.bets.bet import detail_needed
from tests import logs, naive
from tests.benchmarks import many_coups, rivals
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


def vary(_):
    """a hundred rows of --vary on the main bets, against one run"""
    hundred = " ".join(map(str, range(1, 101)))
    commands = {"the main command": PLAIN}
    for name in ("decks", "tie-pays"):
        commands[f"100 values of {name}"] = [PROGRAM, "--vary", f"{name}={hundred}"]
    compare(commands, rounds=15)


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


def _with_ids_and_balance(coups):
    cents = 10**10
    for number, (row, _) in enumerate(logs.generate(coups)):
        cents += round(100 * float(row["profit"]))
        yield {"shoe": number // 80, "coup": number, **row, "balance": f"{cents / 100:.2f}"}


def audit(folder):
    """auditing a log with cards, totals, winners and bets, against reading it with csv"""
    small, large = (
        logs.write_csv(folder / f"{coups}.csv", (row for row, _ in logs.generate(coups)))
        for coups in (100_000, 1_000_000)
    )
    fuller = logs.write_csv(folder / "fuller.csv", _with_ids_and_balance(1_000_000))
    commands = {
        "csv.reader, 1,000,000 rows": python(
            f"import csv\nfor _ in csv.reader(open({large!r})): pass"
        ),
        "the same, with ids and a balance, by csv": python(
            f"import csv\nfor _ in csv.reader(open({fuller!r})): pass"
        ),
        "audit, 100,000 coups": [PROGRAM, "audit", small],
        "audit, 1,000,000 coups": [PROGRAM, "audit", large],
        "the same, with ids and a balance": [PROGRAM, "audit", fuller],
    }
    assert (
        "No faults in 1,000,000 coups"
        in compare(commands, rounds=3)["audit, 1,000,000 coups"].output
    )


def sessions(_):
    """100 on Banker with 25 on Dragon 7 over many coups, against the main command and rivals"""
    line = [PROGRAM, "session", "--wager", "banker=100", "--value", "session.ahead", "--wager"]
    commands = {"the main command": PLAIN}
    for coups in (100, 1_000, 10_000):
        commands[f"{coups:,} coups"] = [*line, "dragon-7=25", "--coups", coups]
    commands["100 coups, with 0.37 for the 25"] = [*line, "dragon-7=0.37", "--coups", 100]
    commands["1,000 coups, bankroll 5,000"] = [*commands["1,000 coups"], "--bankroll", 5_000]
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


def choices(_):
    """known cards and chemin de fer, against the main command"""
    groups = [word for n in range(1, 5) for word in ("--knowing", f"card{n}.value >= 6")]
    commands = {"the main command": PLAIN, "four known groups": [PROGRAM, "advantage", *groups]}
    for sees in ("totals", "banker-cards", "both-cards"):
        commands[f"chemin, {sees}"] = [PROGRAM, "chemin", "--decks", 6, "--sees", sees]
    small = ["--shoe", "0=2 1=1 2=1 3=1 4=1 5=2 6=1 7=1 8=1 9=1", "--sees", "both-cards"]
    compare(commands | {"chemin, both-cards, 12 cards": [PROGRAM, "chemin", *small]}, rounds=7)


SIDE_BET = "--wager banker=25 --wager dragon-7=5 --bankroll 500 --coups 200 --system"
EVENINGS = [
    *(
        f"{SIDE_BET} {name}"
        for name in ("flat", "martingale", "dalembert", "fibonacci", "paroli", "1-3-2-6")
    ),
    "--wager banker=25 --wager dragon-dragon=1 --jackpot 51234 --coups 200 --bankroll 1000",
    "--wager banker=12.37 --wager tie=1.13 --coups 300",
    "--wager banker=10 --system martingale --coups 80",
    "--coups 1000000 --bankroll 10",
]


def evenings(_):
    """sessions with many states, and the error bound of ending ahead"""
    for line in EVENINGS:
        cost = once([PROGRAM, "session", *line.split(), "--format", "json"])
        bound = json.loads(cost.output)["session"]["ahead"]["error_bound"]
        print(f"  {line[-60:]:60}{cost.seconds:7.1f} s{cost.megabytes:6.0f} MB{bound:8.0e}")


def luck(folder):
    """logs with 200 different stakes"""
    commands, random = {}, Random(1)
    stakes = [random.randrange(100, 100_000, 5) for _ in range(200)]
    for coups in (10_000, 100_000):
        rows = (
            row | {"stake": random.choice(stakes), "shoe": n // 60}
            for n, (row, _) in enumerate(logs.generate(coups))
        )
        logs.write_csv(
            file := folder / f"{coups}.csv",
            [{k: v for k, v in row.items() if k != "profit"} for row in rows],
        )
        commands[f"{coups:,} coups"] = [PROGRAM, "luck", file, "--format", "json"]
    for cost in compare(commands, rounds=1).values():
        print(f"  bound: {json.loads(cost.output)['at_least']['error_bound']:.0e}")
