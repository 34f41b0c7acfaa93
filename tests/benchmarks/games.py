"""Multiplied bets and paytable searches."""

from random import Random

from tests import naive
from tests.benchmarks.commands import PLAIN
from tests.benchmarks.measure import PROGRAM, compare, once
from tests.helpers import ROOT, write_bet


def twelve(path, multipliers):
    times = ", ".join(f"{each} = {20 - place}" for place, each in enumerate(multipliers))
    path.write_text(
        f"[multipliers]\ncards = {{ 8 = 1 }}\ntimes = {{ {times} }}\n"
        '[[line]]\nwhen = "tie"\npays = 5\nmultiplied_by = "player, banker"\n'
    )
    return [PROGRAM, "--bet", path]


def search(path, lines):
    scores = (f"player.total == {n % 10} and banker.total == {n // 10}" for n in range(lines))
    bet = write_bet(path, *((when, 3 + place) for place, when in enumerate(scores)))
    return [PROGRAM, "solve", "--for", "paytable", "--edge", "5%", "--bet", bet]


def games(folder):
    """multiplied bets and paytable searches, against the main command"""
    examples = (ROOT / "docs" / "examples" / "prosperity-tree").iterdir()
    slowest = max(examples, key=lambda path: once([PROGRAM, "--bet", path]).seconds)
    usual = twelve(folder / "usual.toml", (2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 25))
    counts = zip(naive.DECK, Random(1).sample(range(1, 53), 52), strict=True)
    # No two sets of primes have one product, so they are the worst case.
    primes = twelve(folder / "primes.toml", (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37))
    targets = {
        f"Prosperity Tree, {slowest.stem}": ([PROGRAM, "--bet", slowest], 20),
        "both hands, 12 multipliers": (usual, 20),
        "12 prime multipliers": (primes, 20),
        "a search over 5 lines": (search(folder / "five.toml", 5), 10),
    }
    larger = {
        "12 multipliers, 1,000 decks": [*usual, "--decks", 1000],
        "12 multipliers, 52 counts": [*usual, "--shoe", " ".join(f"{c}={n}" for c, n in counts)],
        "a search over 20 lines": search(folder / "twenty.toml", 20),
    }
    commands = {name: command for name, (command, _) in targets.items()}
    costs = compare({"the main command": PLAIN, **commands, **larger}, rounds=5)
    for name, (_, ratio) in targets.items():
        assert costs[name].seconds <= ratio * costs["the main command"].seconds, name
    assert max(cost.megabytes for cost in costs.values()) < 300
