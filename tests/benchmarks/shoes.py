"""Many shoes, against the C baseline and other packages."""

import subprocess
from collections import Counter
from pathlib import Path
from statistics import median
from time import process_time

import numpy as np

import exact_odds
from exact_odds.batch import outcome_ways
from tests.benchmarks import rivals
from tests.benchmarks.measure import PROGRAM, compare

TAGS = "4=-1 5=-1 6=-1 7=-1 8=2 9=2"


def depleted(shoes):
    """Eight decks, dealt to a depth anywhere from none to 402 cards."""
    random, full = np.random.default_rng(1), [128] + [32] * 9
    depths = Counter(random.integers(14, 417, shoes).tolist())
    parts = [random.multivariate_hypergeometric(full, left, size) for left, size in depths.items()]
    return random.permutation(np.vstack(parts))


def timed(function, *arguments):
    start = process_time()
    result = function(*arguments)
    return result, process_time() - start


def in_c(folder, rows):
    """The baseline's ways, and the seconds that it spent pricing, without its set-up."""
    program = folder / "term_table"
    if not program.exists():
        source = Path(__file__).with_name("term_table.c")
        subprocess.run(["cc", "-O3", "-march=native", "-o", program, source], check=True)
    text = "\n".join(" ".join(map(str, row)) for row in rows.tolist())
    done = subprocess.run(program, input=text, capture_output=True, text=True, check=True)
    return np.array(done.stdout.split(), np.int64).reshape(-1, 3), float(done.stderr)


def kernel(folder):
    """CPU time a shoe on 100,000 depleted shoes, with every answer checked"""
    rows = depleted(100_000)
    ways, first = timed(outcome_ways, rows)
    rounds = []
    for _ in range(7):
        expected, theirs = in_c(folder, rows)
        assert np.array_equal(ways, expected)
        rounds.append((theirs, median(timed(outcome_ways, rows)[1] for _ in range(3))))
    theirs, ours = (median(each) / len(rows) for each in zip(*rounds, strict=True))
    times = {
        "C baseline": theirs,
        "outcome_ways": ours,
        "outcome_ways, first call": first / len(rows),
    }
    for name, rival in (
        ("pybaccarat", rivals.pybaccarat_in(folder)),
        ("icepool", rivals.with_icepool),
    ):
        answers, seconds = zip(*(timed(rival, row) for row in rows[:5].tolist()), strict=True)
        assert list(answers) == ways[:5].tolist(), name
        times[f"{name}, the first 5 shoes"] = median(seconds)
    for name, seconds in times.items():
        print(f"  {name:44}{seconds * 1e6:12.2f} µs{theirs / seconds:12.4g}x C's speed")


def counter(folder):
    """the time to one standard error of the Dragon 7 count, against a plain simulator in C"""
    source, program = Path(__file__).with_name("counter.c"), folder / "counter"
    subprocess.run(["cc", "-O3", "-march=native", "-o", program, source, "-lm"], check=True)
    ours = [PROGRAM, "simulate", "--bet", "dragon-7", "--tags", TAGS, "--trigger", 4, "--seed", 1]
    error = ["--digits", 9, "--value", "bets.dragon-7.units_per_shoe.standard_error"]
    commands = {
        "C, 1,000,000 shoes": [program, 1_000_000],
        "simulate, 200,000 shoes": [*ours, *error, "--shoes", 200_000],
    }
    theirs, own = (
        c.seconds * float(c.output.split()[-1]) ** 2 for c in compare(commands, 3).values()
    )
    print(f"  simulate is {theirs / own:.1f} times as fast")


def coverage(_):
    """how often, over 200 seeds, two standard errors cover the figure of a run 500 times as long"""
    play = {"bets": "dragon-7", "tags": TAGS, "trigger": 4, "bankroll": 500, "risk": "5%"}
    truth = exact_odds.simulate(**play, shoes=500_000, seed=10**6).bets["dragon-7"]
    runs = [exact_odds.simulate(**play, shoes=1_000, seed=n).bets["dragon-7"] for n in range(200)]
    for name, right in vars(truth).items():
        if hasattr(right, "estimate"):
            figures = (getattr(run, name) for run in runs)
            covered = sum(abs(f.estimate - right.estimate) < 2 * f.standard_error for f in figures)
            print(f"  {name:44}{covered:5}")
