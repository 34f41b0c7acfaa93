"""Times library calls in one version of the package. Each is asked as a line of JSON."""

import json
import resource
import sys
import warnings
from random import Random
from statistics import median
from time import process_time

import numpy as np

import exact_odds
from exact_odds import analyze, batch

RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]
DECK = [rank + suit for rank in RANKS for suit in "cdhs"]


def timed(function, *arguments, **keywords):
    start = process_time()
    result = function(*arguments, **keywords)
    return process_time() - start, result


def ask(call, keywords):
    if "against" in keywords:  # the library takes both tableaux by name
        keywords = keywords | {"tableau": "standard"}
    seconds, result = timed(getattr(exact_odds, call), **keywords)
    more, answer = timed(result.to_dict) if result else (0, None)
    return seconds + more, answer


def new_shoe(random):
    return {card: random.randint(2, 8) for card in DECK}


def single_shoes(bets, seed):
    """The median time of a call on a new shoe, reading every house edge."""
    random = Random(seed)

    def edges(shoe):
        return [bet.house_edge for bet in analyze(shoe, bets=bets).bets.values()]

    times, answers = zip(*(timed(edges, new_shoe(random)) for _ in range(50)), strict=True)
    return median(times), [list(map(str, each)) for each in answers]


def many_shoes(bets, seed):
    """The time for each of many shoes."""
    rows = np.random.default_rng(seed).binomial(8, 0.6, (2_000, len(DECK)))
    seconds, edges = timed(batch.house_edges, rows, bets=bets)
    return seconds / len(rows), [column.tolist() for column in edges.values()]


def memory(bets, shoes):
    """The peak memory, in megabytes, after so many more shoes, some of them in mid-coup."""
    random = Random(shoes)
    for done in range(shoes):
        cards = random.sample(DECK, done % 5) if done % 10 == 2 else []
        analyze(new_shoe(random), bets=bets, player=cards[::2] or None, banker=cards[1::2] or None)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (2**20 if sys.platform == "darwin" else 2**10), None


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for line in sys.stdin:
        name, *arguments = json.loads(line)
        try:
            reply = globals()[name](*arguments)
        except (exact_odds.OddsError, AttributeError, TypeError):  # a release may lack the question
            reply = None
        print(json.dumps(reply), flush=True)
