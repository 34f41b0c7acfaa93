"""Many shoes, against the C baseline and other packages."""

import subprocess
from collections import Counter
from pathlib import Path
from statistics import median
from time import process_time

import numpy as np

import exact_odds
from exact_odds.batch import outcome_ways
from exact_odds.engine import kernel as kernel_module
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
    _where_the_time_goes(rows)


def _where_the_time_goes(rows):
    spent, original = Counter(), kernel_module._Pass.__call__

    def clocked(operation):
        return lambda *operands: spent.update({operation.__name__: timed(operation, *operands)[1]})

    def profiled(one_pass, counts):
        steps = one_pass.steps
        one_pass.steps = [(clocked(operation), *operands) for operation, *operands in steps]
        result = original(one_pass, counts)
        one_pass.steps = steps
        return result

    kernel_module._Pass.__call__ = profiled
    outcome_ways(rows)
    kernel_module._Pass.__call__ = original
    print(
        "  kernel steps:", ", ".join(f"{n} {s / spent.total():.0%}" for n, s in spent.most_common())
    )


def batch(folder):
    """the batch command on the three main bets"""
    commands = {}
    for size in (100_000, 1_000_000):
        table = np.column_stack([np.arange(size), depleted(size)])
        file = folder / f"{size}-shoes.csv"
        np.savetxt(file, table, "%d", ",", header="id,0,1,2,3,4,5,6,7,8,9", comments="")
        commands[f"{size:,} rows"] = [PROGRAM, "batch", file, "--output", folder / "edges.csv"]
    compare(commands, rounds=3)


def simulate(folder):
    """the simulate command on one core, and a coup's cost against the C baseline's for a shoe"""
    rows = depleted(100_000)
    plays = {
        "dragon-7, tags": (["--bet", "dragon-7", "--tags", TAGS, "--trigger", 4], 100_000),
        "dragon-7, tags, ten times the shoes": (
            ["--bet", "dragon-7", "--tags", TAGS, "--trigger", 4],
            1_000_000,
        ),
        "dragon-7, perfect play": (["--bet", "dragon-7"], 100_000),
        "banker, perfect play": (["--bet", "banker"], 100_000),
        "player-dragon-bonus, perfect play": (["--bet", "player-dragon-bonus"], 100_000),
    }
    shared = [PROGRAM, "simulate", "--seed", 1, "--value", "coups_per_shoe.estimate", "--shoes"]
    costs = compare(
        {name: [*shared, shoes, *play] for name, (play, shoes) in plays.items()}, rounds=1
    )
    baseline = median(in_c(folder, rows)[1] for _ in range(3)) / len(rows)
    for name, (_, shoes) in plays.items():
        coup = costs[name].seconds / (shoes * float(costs[name].output))
        print(f"  {name:44}{coup * 1e6:9.2f} µs a coup{coup / baseline:7.2f}x C's shoe")


def table(_):
    """the ten Egalite bets together, against one of them"""
    line = [PROGRAM, "simulate", "--shoes", 20_000, "--seed", 1, "--bet"]
    for play in ([], ["--level", 2]):
        compare({f"{bet} {play}": [*line, bet, *play] for bet in ("tie-7", "egalite")}, rounds=3)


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
