"""One event after another, on two coups from one shoe.

Cards are exchangeable, so each coup may as well take six. The second is priced on the shoe that
each set of six leaves.
"""

from math import comb, prod

import numpy as np

from exact_odds.bets.expression import Expression, negation
from exact_odds.bets.traversal import detail_read
from exact_odds.engine import multisets
from exact_odds.engine.batches import Batch
from exact_odds.engine.joint import Coups
from exact_odds.errors import InputError, LimitError
from exact_odds.game.cards import finest
from exact_odds.game.shoe import DRAW_SIZE, count_of
from exact_odds.pricing.assumptions import Assumptions


def ways_after(earlier: Expression, event: Expression, assumptions: Assumptions) -> tuple[int, int]:
    """Draws of twelve cards in which both happen; and in which the earlier one does."""
    shoe, coups = assumptions.shoe, assumptions.coups
    if sum(shoe.counts) < 2 * DRAW_SIZE:
        raise InputError(f"two coups need {2 * DRAW_SIZE} cards. Use a larger shoe.")
    if (detail := finest(map(detail_read, (earlier, event, coups.condition)))).suits:
        raise _too_costly()
    first = Batch({"the earlier coup": negation(earlier)}, Coups(coups.tableau), detail)
    second = Batch({"the coup": negation(event)}, coups, detail)
    if not (first.is_quick and second.is_quick):
        raise _too_costly()
    counts = [count_of(shoe, card) for card in detail.labels().values()]
    members = multisets.members(len(counts), DRAW_SIZE)
    sixes = (members[:, :, None] == np.arange(len(counts))).sum(axis=1)
    sixes = sixes[(sixes <= counts).all(axis=1)]
    (orders,) = first.ways(sixes).values()
    (later,) = second.ways(counts - sixes).values()
    never = np.zeros(len(sixes), int)
    choices = np.array([prod(map(comb, counts, six)) for six in sixes.tolist()], object)
    weights = choices * orders.get(0, never).astype(object)
    both, either = (
        each.astype(object) for each in (later.get(0, never), sum(later.values(), never))
    )
    return int(weights @ both), int(weights @ either)


def _too_costly() -> LimitError:
    return LimitError(
        "two coups are too costly to count for this. Go by values or ranks, not suits."
    )
