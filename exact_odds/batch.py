"""Many shoes at once.

`counts` has a row per shoe, and a column per value (0 to 9), per rank (A to K), or per card (the
four suits of each rank in turn: clubs, diamonds, hearts, spades). A frame with named columns is
read by those names instead.
"""

import numpy as np
from numpy.typing import ArrayLike

from exact_odds.bets.condition import vocabulary_of
from exact_odds.bets.expression import require_detail
from exact_odds.catalog import BetSource
from exact_odds.engine import Coups
from exact_odds.engine.batches import Batch, sizes_of
from exact_odds.game.game import Game
from exact_odds.game.shoe import DRAW_SIZE
from exact_odds.numeric import Array
from exact_odds.options import Option, taking
from exact_odds.options.shared import BetOption, CoupOptions, ExactOption, RuleOptions, TermOptions
from exact_odds.pricing.assumptions import (
    assume,
    assume_coups,
    chosen_tableau,
    read_bets,
    with_bets,
)
from exact_odds.pricing.many_shoes import Pricer, any_shoe, checked_counts

__all__ = ["house_edges", "line_ways", "outcome_ways"]

_SHOES_AT_ONCE = 8_192


class _OutcomeOptions(RuleOptions):
    first = "counts"
    counts: Option[ArrayLike, ArrayLike] = Option(required=True)


class _LineOptions(_OutcomeOptions, CoupOptions):
    bet: Option[BetSource, BetSource] = Option(required=True)


class _EdgeOptions(_OutcomeOptions, BetOption, TermOptions, CoupOptions, ExactOption):
    pass


@taking(_OutcomeOptions)
def outcome_ways(options: _OutcomeOptions) -> Array:
    """For each shoe, the ways that each hand wins (Player, then Banker), and that they tie.

    They are int64 if no shoe has over 1,450 cards, and otherwise Python integers.

    >>> outcome_ways([[96] + [24] * 9]).tolist()
    [[392220492728832, 403095751234560, 83552962932288]]
    """
    rows, detail = checked_counts(options.counts)
    game, outcome = options.game, vocabulary_of(options.game).outcome
    require_detail(outcome, detail)
    coups = Coups(chosen_tableau(options))
    (ways,) = Batch({"outcomes": outcome}, coups, detail).ways(rows).values()
    never = np.zeros_like(next(iter(ways.values())))
    return _of_cards_used([ways.get(at, never) for at in range(len(game.outcomes))], rows, game)


def _of_cards_used(columns: list[Array], rows: Array, game: Game) -> Array:
    """Turn ways to draw six cards into ways to draw only as many as the game uses."""
    ways = np.column_stack(columns)
    for unused in range(game.most_cards, DRAW_SIZE):
        ways //= sizes_of(rows)[:, None].astype(ways.dtype) - unused
    return ways


@taking(_LineOptions)
def line_ways(options: _LineOptions) -> Array:
    """For each shoe, the ways of each line of `bet`, ending with the losing remainder.

    >>> line_ways([[128] + [32] * 9], bet="dragon-7").tolist()
    [[112633011329024, 4885765264174336]]
    """
    rows, detail = checked_counts(options.counts)
    bets = read_bets({"the bet": options.bet}, options.game, detail)
    assumptions = with_bets(assume_coups(options, any_shoe(detail)), bets, options)
    (ways,) = Pricer(assumptions, detail).line_ways(rows).values()
    return _of_cards_used(ways, rows, assumptions.game)


@taking(_EdgeOptions)
def house_edges(options: _EdgeOptions) -> dict[str, Array]:
    """Each bet's house edge on each shoe: the nearest double, or a Fraction if `exact`.

    It is NaN, or None, on a shoe where the bet cannot be placed.

    >>> house_edges([[96] + [24] * 9], bets="banker", exact=True)["banker"][0]
    Fraction(460294100, 43594702723)
    """
    rows, detail = checked_counts(options.counts)
    pricer = Pricer(assume(options, shoe=any_shoe(detail)), detail)
    kind = object if options.exact else float
    edges: dict[str, Array] = {key: np.empty(len(rows), kind) for key in pricer.nets}
    for start in range(0, len(rows), _SHOES_AT_ONCE):
        some = slice(start, start + _SHOES_AT_ONCE)
        for key, payoffs in pricer.payoffs(rows[some]).items():
            edges[key][some] = payoffs.exact_edges() if options.exact else payoffs.nearest_edges()
    return edges
