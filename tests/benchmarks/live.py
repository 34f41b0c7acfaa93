"""Warm calls on a new shoe each time. As a script, it prints one package's times as JSON."""

import json
import resource
import sys
from random import Random
from statistics import median
from time import process_time

import numpy as np

from exact_odds import analyze, batch, removal

RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]
DECK = [rank + suit for rank in RANKS for suit in "cdhs"]
WIDE_BET = """
[[line]]
when = "same_suit(player) and of_a_kind(3) > 0 and player.wins"
pays = 100
[[line]]
when = "same_suit(banker) and of_a_kind(2) > 0"
pays = 10
"""
random = Random(1)


def shoe():
    return {card: random.randint(2, 8) for card in DECK}


def rows(shoes, full):
    return np.random.default_rng(random.randrange(2**32)).binomial(full, 0.97, (shoes, len(full)))


def seconds(call, make, *, warm=2, budget=1.0):
    """The median of as many calls as fit the budget, each on a new argument."""
    times = []
    while len(times) < warm + 1 or sum(times[warm:]) < budget:
        argument, start = make(), process_time()
        call(argument)
        times.append(process_time() - start)
    return median(times[warm:])


def measure(bet_file, bets, few):
    def showing(cards):
        return analyze(shoe(), bets=bets, player=cards[::2], banker=cards[1::2] or None)

    found = {"analyze, all bets": seconds(lambda s: analyze(s, bets=bets), shoe)}
    for size in (1, 2, 3, 4):
        for name, cards in (("cards", DECK), ("ranks", RANKS)):
            sample = lambda cards=cards, size=size: random.sample(cards, size)  # noqa: E731
            found[f"with {size} {name} showing"] = seconds(showing, sample)
    shoes = 10 if few else 2_000
    edges = seconds(
        lambda r: batch.house_edges(r, bets=bets), lambda: rows(shoes, [8] * 52), warm=1
    )
    found["house_edges, all bets, a shoe"] = edges / shoes
    found["removal, six ranks and suits"] = seconds(
        lambda s: removal(s, bets=bet_file), shoe, warm=not few
    )
    for decks, shoes in ((8, 50_000), (20, 50_000), (1_000, 2_000)):
        full = [16 * decks] + [4 * decks] * 9
        spent = seconds(batch.outcome_ways, lambda n=shoes, full=full: rows(n, full))
        found[f"outcome_ways, {decks:,} decks, a shoe"] = spent / shoes
    return found


def megabytes():
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (2**20 if sys.platform == "darwin" else 2**10)


def memory(bets):
    for done in range(1, 100_001):
        cards = random.sample(DECK, done % 5) if done % 10 == 2 else []
        analyze(shoe(), bets=bets, player=cards[::2] or None, banker=cards[1::2] or None)
        if done in (1_000, 10_000, 100_000):
            print(f"  {f'peak memory after {done:,} shoes':44}{megabytes():9.0f} MB")


if __name__ == "__main__":
    file, names, which = sys.argv[1:]
    if which == "memory":
        memory(names.split())
    else:
        print(json.dumps(measure(file, names.split(), few=which == "release")))
