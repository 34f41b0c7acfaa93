"""Several bets on the same coup."""

from collections import Counter
from fractions import Fraction
from typing import Unpack

from exact_odds.errors import InputError, located
from exact_odds.pricing.assumptions import Assumptions, Options, assume
from exact_odds.pricing.odds import counted_hits
from exact_odds.reading.shoes import ShoeSource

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
    assumptions, asked = assume(shoe, options), options.get("bets")
    if isinstance(asked, list | tuple) and len(assumptions.bets) < len(asked):
        raise InputError.phrased(
            "{bets}: a bet stands twice. Name each once, or give it a key, as KEY=NAME."
        )
    weights = joint_nets(assumptions)
    total = sum(weight for _, weight in weights)
    return {nets: Fraction(weight, total) for nets, weight in weights}


def joint_nets(assumptions: Assumptions) -> list[tuple[Nets, int]]:
    """Each tuple of nets, in ascending order, with an integer weight."""
    with located("cannot count these bets together"):
        found = {hits: n for (_, hits), n in counted_hits([*assumptions.bets], assumptions).items()}
    by_hit = [
        {hit: assumptions.terms_for(key).net(bet, *hit) for hit in set(hits)}
        for (key, bet), hits in zip(assumptions.bets.items(), zip(*found, strict=True), strict=True)
    ]
    # Fractions are slow to hash and to sort, so each net goes by its rank until the end.
    nets = sorted({net for own in by_hit for net in own.values()})
    rank_of = {net: rank for rank, net in enumerate(nets)}
    ranks = [{hit: rank_of[net] for hit, net in own.items()} for own in by_hit]
    weights: Counter[tuple[int, ...]] = Counter()
    for hits, ways in found.items():
        weights[tuple(own[hit] for own, hit in zip(ranks, hits, strict=True))] += ways
    return [(tuple(nets[rank] for rank in key), weights[key]) for key in sorted(weights)]
