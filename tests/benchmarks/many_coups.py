"""Other ways to the chance of ending ahead: `many_coups.py NAME COUPS`."""

import sys

# 100 on Banker with 25 on Dragon 7, in the published ways for eight decks.
DRAGON = 112633011329024
WAYS = {1095: DRAGON, 70: 2292252566437888 - DRAGON, -25: 475627426473216, -125: 2230518282592256}


def with_icepool(coups):
    import icepool

    return float((coups @ icepool.Die(WAYS)).probability(">", 0))


def sampled(coups):
    """10^8 sessions give a standard error of 0.00005. Each is one multinomial draw."""
    import numpy as np

    random, chances = (
        np.random.default_rng(1),
        [ways / sum(WAYS.values()) for ways in WAYS.values()],
    )
    batches = (random.multinomial(coups, chances, 10**6) @ list(WAYS) > 0 for _ in range(100))
    return np.mean([ahead.mean() for ahead in batches])


if __name__ == "__main__":
    print(f"{globals()[sys.argv[1]](int(sys.argv[2])):.4%}")
