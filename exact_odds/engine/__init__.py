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
    """The coups to count: those of a tableau that meet `given` and start with `showing`."""

    tableau: Tableau
    given: Expression = TRUE
    showing: Coup = NO_CARDS

    @property
    def condition(self) -> Expression:
        return all_of(self.given, starts_with(self.showing))


def joint(expressions: Sequence[Expression], shoe: Shoe, coups: Coups) -> Ways:
    """The ways of each tuple of values, with one value for each expression."""
    for expression in expressions:
        require_detail(expression, shoe.detail)
    found = _without_the_rest(tuple(expressions), shoe, coups)
    # Most draws give a bet's last line, which loses, so that one comes by subtraction.
    rest = tuple(expression.high for expression in expressions)
    found.pop(rest, None)
    found[rest] = all_ways(shoe, coups) - sum(found.values())
    return {values: ways for values, ways in found.items() if ways}


def _without_the_rest(expressions: tuple[Expression, ...], shoe: Shoe, coups: Coups) -> Ways:
    given = coups.given
    if any(hand[2:] for hand in coups.showing):
        given = all_of(given, thirds_drawn(coups.showing))
    return plan_for(expressions, coups.tableau, given).ways(shoe, coups.showing)


@lru_cache(maxsize=4)
def all_ways(shoe: Shoe, coups: Coups) -> int:
    """How many draws give one of these coups."""
    if coups == Coups(coups.tableau):
        return draws(shoe)
    return sum(_without_the_rest((), shoe, coups).values())


def bundles(expressions: Mapping[Name, Expression]) -> list[list[Name]]:
    """The names, in groups that are no dearer to count together than one of them alone."""
    on_totals = [name for name, each in expressions.items() if reads_only_totals(each)]
    others = [[name] for name, each in expressions.items() if not reads_only_totals(each)]
    return [on_totals, *others] if on_totals else others


def marginals(
    expressions: Mapping[Name, Expression], shoe: Shoe, coups: Coups
) -> dict[Name, dict[int, int]]:
    """For each named expression alone, the ways of each value."""
    found: dict[Name, dict[int, int]] = {name: {} for name in expressions}
    for names in bundles(expressions):
        with located(f"cannot price {names[-1] or 'the outcomes'}"):
            together = joint([expressions[name] for name in names], shoe, coups)
        ways, total = list(together.values()), sum(together.values())
        for name, (*others, (commonest, _)) in zip(names, _places(tuple(together)), strict=False):
            own = found[name] = {value: sum(map(ways.__getitem__, at)) for value, at in others}
            own[commonest] = total - sum(own.values())
    return found


@lru_cache(maxsize=64)
def _places(outcomes: tuple[Values, ...]) -> list[list[tuple[int, list[int]]]]:
    """For each expression, each value with the outcomes that have it; the commonest last."""
    found = []
    for values in zip(*outcomes, strict=True):
        places: dict[int, list[int]] = {}
        for place, value in enumerate(values):
            places.setdefault(value, []).append(place)
        found.append(sorted(places.items(), key=lambda item: len(item[1])))
    return found


def without_each_card(
    expressions: Sequence[Expression], shoe: Shoe, coups: Coups, places: Sequence[int]
) -> list[Ways]:
    """What `joint` gives when the shoe lacks one card, from each of these places in DECK."""
    shortcut = plan_for(tuple(expressions), coups.tableau, coups.condition).without_each_card
    rest = tuple(expression.high for expression in expressions)
    results = []
    for place, found in zip(places, shortcut(shoe, places), strict=True):
        found.pop(rest, None)
        found[rest] = all_ways(shoe.less_one(place), coups) - sum(found.values())
        results.append({values: ways for values, ways in found.items() if ways})
    return results
