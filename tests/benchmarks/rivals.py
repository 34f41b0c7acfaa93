"""Other ways to get the Player, Banker and tie ways of ten counts by value.

As a script, `rivals.py NAME` prints them for six decks.
"""

import sys
from math import perm

AGAINST = [range(10)] * 3 + [(0, 1, 2, 3, 4, 5, 6, 7, 9), range(2, 8), range(4, 8), (6, 7), ()]
# pybaccarat 0.18 imports a Windows-only module, in its setup.py too; its odds do not use it.
WITHOUT_WINDOWS = """
import getpass, subprocess, sys, types
sys.modules.setdefault("msvcrt", types.SimpleNamespace(getch=None))
"""


def winner(player, banker, fifth, sixth):
    player, banker = player % 10, banker % 10
    if player < 6 and banker < 8:
        player, banker = player + fifth, banker + sixth * (fifth in AGAINST[banker])
    elif player < 8 and banker < 6:
        banker += fifth
    return 2 if player % 10 == banker % 10 else int(player % 10 < banker % 10)


def six_loops(counts):
    ways = [0, 0, 0]

    def draw(so_far):
        for value in range(10):
            counts[value] -= 1
            yield value, so_far * (counts[value] + 1)
            counts[value] += 1

    for a, one in draw(1):
        for b, two in draw(one):
            for c, three in draw(two):
                for d, four in draw(three):
                    for e, five in draw(four):
                        for f, six in draw(five):
                            ways[winner(a + c, b + d, e, f)] += six
    return ways


def with_icepool(counts):
    import icepool

    @icepool.multiset_function
    def totals(hands):
        return hands[0].sum(), hands[1].sum(), hands[2].sum(), hands[3].sum()

    die = totals(icepool.Deck(dict(enumerate(counts))).deal((2, 2, 1, 1))).map(winner, star=True)
    return [int(die.probability(outcome) * perm(sum(counts), 6)) for outcome in range(3)]


def pybaccarat_in(folder):
    """Installs pybaccarat in a scratch folder, and returns it as a function of the counts."""
    import os
    import subprocess

    (folder / "sitecustomize.py").write_text(WITHOUT_WINDOWS)
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-build-isolation"]
    environment = os.environ | {"PYTHONPATH": str(folder)}
    subprocess.run(
        [*pip, "--target", folder / "rival", "pybaccarat==0.18"],
        env=environment,
        check=True,
        capture_output=True,
    )
    sys.path.append(str(folder / "rival"))
    from pybaccarat.compute_baccarat_odds import ComputeBaccaratOdds

    odds = ComputeBaccaratOdds()

    def with_pybaccarat(counts):
        odds.recompute([*counts[1:], *((counts[0] + rank) // 4 for rank in range(4))])
        return [odds.count_player, odds.count_banker, odds.count_tie]

    return with_pybaccarat


if __name__ == "__main__":
    print(*globals()[sys.argv[1]]([96] + [24] * 9))
