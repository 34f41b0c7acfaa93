"""Many shoes at once.

`counts` has a row per shoe, and a column per value (0 to 9), per rank (A to K), or per card (the
four suits of each rank in turn: clubs, diamonds, hearts, spades).
"""

from fractions import Fraction
from typing import Unpack

import numpy as np
from numpy.typing import ArrayLike

from exact_odds.assumptions import BetSource, CoupOptions, Options
from exact_odds.batch.counts import assume_for, checked_counts
from exact_odds.batch.pricing import BetPricer, pricer
from exact_odds.bets.bet import FIRST_LINE, selector
from exact_odds.bets.facts import OUTCOME
from exact_odds.catalog import load_tableau
from exact_odds.engine.grid import Array
from exact_odds.game.tableau import Tableau
from exact_odds.inputs.files import Source

__all__ = ["house_edges", "line_ways", "outcome_ways"]


def outcome_ways(counts: ArrayLike, *, tableau: Tableau | Source = "standard") -> Array:
    """For each shoe, the ways that Player wins, Banker wins, and the coup ties.

    They are int64 if no shoe has over 1,450 cards, and otherwise Python integers.
    """
    rows, detail = checked_counts(counts)
    return pricer(OUTCOME, ((1,), (2,), (3,)), load_tableau(tableau), detail).ways(rows)


def line_ways(counts: ArrayLike, *, bet: BetSource, **options: Unpack[CoupOptions]) -> Array:
    """For each shoe, the ways of each line of `bet`, ending with the losing remainder."""
    rows, detail = checked_counts(counts)
    assumptions = assume_for(detail, {**options, "bets": {"the bet": bet}})
    (loaded,) = assumptions.bets.values()
    groups = tuple((FIRST_LINE + place,) for place in range(len(loaded.lines) + 1))
    return pricer(selector(loaded, assumptions.coups), groups, assumptions.tableau, detail).ways(
        rows
    )


def house_edges(
    counts: ArrayLike, *, exact: bool = False, **options: Unpack[Options]
) -> dict[str, Array]:
    """Each bet's house edge on each shoe: the nearest double, or a Fraction if `exact`.

    It is NaN, or None, on a shoe where the bet cannot be placed.
    """
    rows, detail = checked_counts(counts)
    assumptions = assume_for(detail, options)
    found: dict[str, list[Fraction | None] | list[float | None]] = {}
    for key in assumptions.bets:
        bet_pricer = BetPricer(key, assumptions, detail)
        found[key] = bet_pricer.exact_edges(rows) if exact else bet_pricer.nearest_edges(rows)
    return {key: np.array(edges, object if exact else float) for key, edges in found.items()}
