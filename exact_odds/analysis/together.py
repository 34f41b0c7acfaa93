"""Several bets on the same coup."""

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
    total = sum(weights.values())
    return {nets: Fraction(weights[nets], total) for nets in sorted(weights)}


def joint_nets(assumptions: Assumptions) -> dict[Nets, int]:
    """An integer weight for each tuple of nets."""
    bets = assumptions.bets.values()
    by_line = [dict(enumerate(assumptions.terms.payouts(bet))) for bet in bets]
    for nets in by_line:
        nets[NOT_OFFERED] = Fraction(0)
    with located("cannot count these bets together"):
        found = counted([bet.selector for bet in bets], assumptions)
    weights: dict[Nets, int] = {}
    for lines, ways in found.items():
        own = tuple(nets[line] for nets, line in zip(by_line, lines, strict=True))
        weights[own] = weights.get(own, 0) + ways
    return weights
