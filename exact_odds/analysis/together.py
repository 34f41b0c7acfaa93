"""Several bets on the same coup."""

from collections import Counter
from fractions import Fraction
from typing import Unpack

from exact_odds.analysis.edges import counted
from exact_odds.assumptions import Assumptions, Options, assume
from exact_odds.bets.bet import NOT_OFFERED
from exact_odds.errors import located
from exact_odds.inputs.shoes import ShoeSource

Nets = tuple[Fraction, ...]


def joint(shoe: ShoeSource | None = None, **options: Unpack[Options]) -> dict[Nets, Fraction]:
    """The probability of each tuple of nets, with one net for each bet and per unit staked.

    A bet that is not offered nets 0.

    >>> for nets, chance in joint("5=4 9=2", bets=["player", "tie"]).items():
    ...     print(*nets, chance)
    -1 -1 1/5
    0 8 7/15
    1 -1 1/3
    """
    weights = joint_nets(assume(shoe, options))
    total = sum(weight for _, weight in weights)
    return {nets: Fraction(weight, total) for nets, weight in weights}


def joint_nets(assumptions: Assumptions) -> list[tuple[Nets, int]]:
    """Each tuple of nets, in ascending order, with an integer weight."""
    bets = assumptions.bets.values()
    by_line = [
        {NOT_OFFERED: Fraction(0)} | dict(enumerate(assumptions.terms_for(key).payouts(bet)))
        for key, bet in assumptions.bets.items()
    ]
    with located("cannot count these bets together"):
        found = counted([bet.selector for bet in bets], assumptions)
    # Fractions are slow to hash and to sort, so each net goes by its rank until the end.
    nets = sorted({net for own in by_line for net in own.values()})
    rank_of = {net: rank for rank, net in enumerate(nets)}
    ranks = [{line: rank_of[net] for line, net in own.items()} for own in by_line]
    weights: Counter[tuple[int, ...]] = Counter()
    for lines, ways in found.items():
        weights[tuple(own[line] for own, line in zip(ranks, lines, strict=True))] += ways
    return [(tuple(nets[rank] for rank in key), weights[key]) for key in sorted(weights)]
