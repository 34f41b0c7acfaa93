"""Many shoes at once.

`counts` has a row per shoe, and a column per value (0 to 9), per rank (A to K), or per card (the
four suits of each rank in turn: clubs, diamonds, hearts, spades).
"""

from typing import Unpack

import numpy as np
from numpy.typing import ArrayLike

from exact_odds.bets.facts import OUTCOME
from exact_odds.catalog import BetSource, TableauSource, load_tableau
from exact_odds.engine.arrays import Array
from exact_odds.engine.batches import Batch
from exact_odds.engine.joint import Coups
from exact_odds.game.coup import OUTCOMES
from exact_odds.pricing.assumptions import CoupOptions, Options
from exact_odds.pricing.many_shoes import Pricer
from exact_odds.pricing.shoe_arrays import assume_for, checked_counts

__all__ = ["house_edges", "line_ways", "outcome_ways"]

_SHOES_AT_ONCE = 8_192


def outcome_ways(counts: ArrayLike, *, tableau: TableauSource = "standard") -> Array:
    """For each shoe, the ways that Player wins, Banker wins, and the coup ties.

    They are int64 if no shoe has over 1,450 cards, and otherwise Python integers.

    >>> outcome_ways([[96] + [24] * 9]).tolist()
    [[392220492728832, 403095751234560, 83552962932288]]
    """
    rows, detail = checked_counts(counts)
    (ways,) = Batch({"outcomes": OUTCOME}, Coups(load_tableau(tableau)), detail).ways(rows).values()
    never = np.zeros_like(next(iter(ways.values())))
    return np.column_stack([ways.get(place, never) for place in range(len(OUTCOMES))])


def line_ways(counts: ArrayLike, *, bet: BetSource, **options: Unpack[CoupOptions]) -> Array:
    """For each shoe, the ways of each line of `bet`, ending with the losing remainder.

    >>> line_ways([[128] + [32] * 9], bet="dragon-7").tolist()
    [[112633011329024, 4885765264174336]]
    """
    rows, detail = checked_counts(counts)
    assumptions = assume_for(detail, {**options, "bets": {"the bet": bet}})
    (ways,) = Pricer(assumptions, detail).line_ways(rows).values()
    return np.column_stack(ways)


def house_edges(
    counts: ArrayLike, *, exact: bool = False, **options: Unpack[Options]
) -> dict[str, Array]:
    """Each bet's house edge on each shoe: the nearest double, or a Fraction if `exact`.

    It is NaN, or None, on a shoe where the bet cannot be placed.

    >>> house_edges([[96] + [24] * 9], bets="banker", exact=True)["banker"][0]
    Fraction(460294100, 43594702723)
    """
    rows, detail = checked_counts(counts)
    pricer = Pricer(assume_for(detail, options), detail)
    found: dict[str, Array] = {
        k: np.empty(len(rows), object if exact else float) for k in pricer.nets
    }
    for start in range(0, len(rows), _SHOES_AT_ONCE):
        some = slice(start, start + _SHOES_AT_ONCE)
        for key, payoffs in pricer.payoffs(rows[some]).items():
            found[key][some] = payoffs.exact_edges() if exact else payoffs.nearest_edges()
    return found
