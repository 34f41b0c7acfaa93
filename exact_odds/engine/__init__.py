"""The engine answers one question: in how many ways do some expressions take each tuple of values?

Ways are ordered six-card draws; for the infinite shoe, they are with replacement from one deck.
Values that no draw gives are left out. Start with `walk`, which is the whole method in its plainest
form. `plans` chooses among the faster and more general forms of the same count.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVar

from exact_odds.bets.expression import TRUE, Expression, all_of, require_detail, require_known
from exact_odds.bets.facts import starts_with, thirds_drawn
from exact_odds.engine.plans import Plan, plan_for
from exact_odds.engine.totals import Values as Values, Ways, reads_only_totals
from exact_odds.errors import OddsError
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
    counted = _plan(expressions, coups).ways(shoe, coups.showing)
    return _with_the_rest(counted, expressions, all_ways(shoe, coups))


def _with_the_rest(counted: Ways, expressions: Sequence[Expression], total: int) -> Ways:
    """Fill in, by subtraction, the draws on which every expression has its highest value."""
    rest = tuple(expression.high for expression in expressions)  # most draws: every bet loses
    counted.pop(rest, None)
    counted[rest] = total - sum(counted.values())
    return {values: ways for values, ways in counted.items() if ways}


def _plan(expressions: Iterable[Expression], coups: Coups) -> Plan:
    given = coups.given
    if coups.showing.player[2:] or coups.showing.banker[2:]:
        given = all_of(given, thirds_drawn(coups.showing))
    return plan_for(tuple(expressions), coups.tableau, given)


@lru_cache(maxsize=4)
def all_ways(shoe: Shoe, coups: Coups) -> int:
    """Count the draws from this shoe that give any of these coups."""
    if coups == Coups(coups.tableau):
        return draws(shoe)
    return sum(_plan((), coups).ways(shoe, coups.showing).values())


def bundles(expressions: Mapping[Name, Expression]) -> list[list[Name]]:
    """Group the names for counting: all that read only totals together, and the others alone."""
    on_totals = [name for name, each in expressions.items() if reads_only_totals(each)]
    others = [[name] for name, each in expressions.items() if not reads_only_totals(each)]
    return [on_totals, *others] if on_totals else others


def marginals(
    expressions: Mapping[Name, Expression], shoe: Shoe, coups: Coups
) -> dict[Name, dict[int, int]]:
    """Count the ways of each value of each named expression, regardless of the others."""
    by_name: dict[Name, dict[int, int]] = {}
    total = all_ways(shoe, coups)
    for names in bundles(expressions):
        try:
            plan = _plan([expressions[name] for name in names], coups)
            require_known(plan.detail, shoe.detail)
            counted = plan.marginals(shoe, coups.showing, total)
        except OddsError as error:
            raise error.at(f"cannot price {names[-1] or 'the outcomes'}") from None
        by_name.update(zip(names, counted, strict=True))
    return by_name


def without_each_card(
    expressions: Sequence[Expression], shoe: Shoe, coups: Coups, places: Sequence[int]
) -> list[Ways]:
    """For each of these places in DECK, give what `joint` would with one such card removed."""
    plan = plan_for(tuple(expressions), coups.tableau, coups.condition)
    return [
        _with_the_rest(counted, expressions, all_ways(shoe.less_one(place), coups))
        for place, counted in zip(places, plan.without_each_card(shoe, places), strict=True)
    ]
