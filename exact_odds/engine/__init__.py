"""The engine answers one question: in how many ways do some expressions take each tuple of values?

Ways are ordered six-card draws; for the infinite shoe, they are with replacement from one deck.
Values that no draw gives are left out. Start with `walk`, which is the whole method in its plainest
form. `plans` chooses among the faster and more general forms of the same count.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVar

from exact_odds.bets.expression import TRUE, Expression, all_of, require_detail
from exact_odds.bets.facts import starts_with, thirds_drawn
from exact_odds.engine.plans import plan_for
from exact_odds.engine.totals import Values, Ways, reads_only_totals
from exact_odds.errors import located
from exact_odds.game.game import NO_CARDS, Coup
from exact_odds.game.shoe import Shoe, draws
from exact_odds.game.tableau import Tableau

Name = TypeVar("Name")


class Coups(NamedTuple):
    """Which coups to count: those dealt by `tableau` that meet `given` and start with `showing`."""

    tableau: Tableau
    given: Expression = TRUE
    showing: Coup = NO_CARDS

    @property
    def condition(self) -> Expression:
        return all_of(self.given, starts_with(self.showing))


def joint(expressions: Sequence[Expression], shoe: Shoe, coups: Coups) -> Ways:
    """Count the ways of each tuple of values that the expressions can take together."""
    for expression in expressions:
        require_detail(expression, shoe.detail)
    counted = _without_the_rest(tuple(expressions), shoe, coups)
    return _with_the_rest(counted, expressions, all_ways(shoe, coups))


def _with_the_rest(counted: Ways, expressions: Sequence[Expression], total: int) -> Ways:
    """Fill in, by subtraction, the draws on which every expression has its highest value."""
    rest = tuple(expression.high for expression in expressions)  # most draws: every bet loses
    counted.pop(rest, None)
    counted[rest] = total - sum(counted.values())
    return {values: ways for values, ways in counted.items() if ways}


def _without_the_rest(expressions: tuple[Expression, ...], shoe: Shoe, coups: Coups) -> Ways:
    given = coups.given
    if any(hand[2:] for hand in coups.showing):
        given = all_of(given, thirds_drawn(coups.showing))
    return plan_for(expressions, coups.tableau, given).ways(shoe, coups.showing)


@lru_cache(maxsize=4)
def all_ways(shoe: Shoe, coups: Coups) -> int:
    """Count the draws from this shoe that give any of these coups."""
    if coups == Coups(coups.tableau):
        return draws(shoe)
    return sum(_without_the_rest((), shoe, coups).values())


def bundles(expressions: Mapping[Name, Expression]) -> list[list[Name]]:
    """Group the names for counting: all that read only totals together, and the others alone."""
    on_totals = [name for name, each in expressions.items() if reads_only_totals(each)]
    others = [[name] for name, each in expressions.items() if not reads_only_totals(each)]
    return [on_totals, *others] if on_totals else others


def marginals(
    expressions: Mapping[Name, Expression], shoe: Shoe, coups: Coups
) -> dict[Name, dict[int, int]]:
    """Count the ways of each value of each named expression, regardless of the others."""
    by_name: dict[Name, dict[int, int]] = {name: {} for name in expressions}
    for names in bundles(expressions):
        with located(f"cannot price {names[-1] or 'the outcomes'}"):
            together = joint([expressions[name] for name in names], shoe, coups)
        ways, total = list(together.values()), sum(together.values())
        for name, places in zip(names, _places_by_value(tuple(together)), strict=False):
            *others, (commonest, _) = places
            by_name[name] = {value: sum(map(ways.__getitem__, at)) for value, at in others}
            by_name[name][commonest] = total - sum(by_name[name].values())
    return by_name


@lru_cache(maxsize=64)
def _places_by_value(outcomes: tuple[Values, ...]) -> list[list[tuple[int, list[int]]]]:
    """For each expression, pair each value with its places in `outcomes`, the commonest last."""
    by_expression = []
    for values in zip(*outcomes, strict=True):
        places: dict[int, list[int]] = {}
        for place, value in enumerate(values):
            places.setdefault(value, []).append(place)
        by_expression.append(sorted(places.items(), key=lambda item: len(item[1])))
    return by_expression


def without_each_card(
    expressions: Sequence[Expression], shoe: Shoe, coups: Coups, places: Sequence[int]
) -> list[Ways]:
    """For each of these places in DECK, give what `joint` would with one such card removed."""
    plan = plan_for(tuple(expressions), coups.tableau, coups.condition)
    return [
        _with_the_rest(counted, expressions, all_ways(shoe.less_one(place), coups))
        for place, counted in zip(places, plan.without_each_card(shoe, places), strict=True)
    ]
