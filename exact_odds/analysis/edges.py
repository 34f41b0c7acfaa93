"""The odds of the outcomes, and each bet's edge and statistics."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, lru_cache
from math import sqrt

from exact_odds.assumptions import Assumptions, Bets, Removed, assume
from exact_odds.bets.bet import NOT_OFFERED, Bet, Hit, line_names
from exact_odds.bets.expression import Expression
from exact_odds.bets.facts import OUTCOME
from exact_odds.bets.payoff import Payoff
from exact_odds.bets.settlement import Terms
from exact_odds.catalog import TableauSource
from exact_odds.engine.joint import Coups, joint, marginals
from exact_odds.engine.totals import Ways
from exact_odds.errors import InputError, LimitError, listed, quoted, warn
from exact_odds.game.coup import HANDS, OUTCOMES
from exact_odds.game.shoe import Shoe
from exact_odds.game.tableau import Tableau
from exact_odds.hits import Weights, hits_of, hits_together
from exact_odds.inputs.cards import Cards
from exact_odds.inputs.numbers import Number
from exact_odds.inputs.shoes import ShoeSource
from exact_odds.result import Result

_OUTCOME = "the  outcomes"  # no bet's key has two spaces running


@dataclass(frozen=True)
class Odds:
    """How likely an event is. The infinite shoe has no ways."""

    ways: int | None
    probability: Fraction


@dataclass(frozen=True)
class LineOdds:
    """A line of a paytable. `pays` is the win to 1, after commission and rounding and before `fee`.

    Where multipliers apply, it is the average win.
    """

    name: str
    pays: Fraction
    ways: int | None
    probability: Fraction
    fee: Fraction = Fraction(0)

    @property
    def contribution(self) -> Fraction:
        return self.probability * (self.pays - self.fee)

    @property
    def odds_against(self) -> Fraction | None:
        """The true odds, to 1; None if the line never matches."""
        return 1 / self.probability - 1 if self.probability else None


@dataclass(frozen=True)
class BetOdds:
    """A bet's figures, per unit staked and per bet placed. The last line is the losing rest."""

    lines: tuple[LineOdds, ...]
    offer_frequency: Fraction
    fee: Fraction = Fraction(0)
    multiplied: Payoff | None = field(default=None, compare=False, repr=False)  # before the fee

    @cached_property
    def before_fee(self) -> Payoff:
        chances = ((line.pays, line.probability) for line in self.lines)
        return self.multiplied or Payoff.from_chances(chances)

    @cached_property
    def payoff(self) -> Payoff:
        return self.before_fee.map(lambda net: net - self.fee) if self.fee else self.before_fee

    @cached_property
    def house_edge(self) -> Fraction:
        """The house's expected win; negative if the bet favors the bettor."""
        return -self.payoff.mean

    @property
    def house_edge_resolved(self) -> Fraction | None:
        """The house's expected win on coups that do not push; None if all do."""
        resolved = 1 - self.push_frequency
        return self.house_edge / resolved if resolved else None

    @property
    def rtp(self) -> Fraction:
        return self.rtp_of(-self.house_edge)

    def rtp_of(self, net: Fraction) -> Fraction:
        """What comes back per unit paid, fee included, at this net per unit staked."""
        return 1 + net / (1 + self.fee)

    @property
    def hit_frequency(self) -> Fraction:
        return self.before_fee.chance(lambda net: net > 0)

    @property
    def push_frequency(self) -> Fraction:
        return self.before_fee.chance(lambda net: net == 0)

    @property
    def variance(self) -> Fraction:
        """The variance of the net win, pushes included."""
        return self.payoff.variance

    @property
    def standard_deviation(self) -> float:
        return sqrt(self.variance)


@dataclass(frozen=True)
class Analysis(Result):
    """The odds of one coup. `outcomes` has "player", "banker" and "tie"; `bets` has each key."""

    assumptions: Assumptions
    total_ways: int | None
    outcomes: Mapping[str, Odds]
    bets: Mapping[str, BetOdds]


def analyze(
    shoe: ShoeSource | None = None,
    *,
    sheet: str | None = None,
    remove: Removed | None = None,
    tableau: TableauSource | None = None,
    bets: Bets | None = None,
    tie_pays: Number | None = None,
    commission: Number | None = None,
    stake: Number | None = None,
    chip: Number | None = None,
    rounding: str | None = None,
    given: str | None = None,
    player: Cards | None = None,
    banker: Cards | None = None,
    jackpot: Number | None = None,
    seats: int | str | None = None,
) -> Analysis:
    """The exact odds of one coup, and of each bet on it.

    The defaults are eight decks, the standard tableau, the Player, Banker and Tie bets, Tie at
    8 to 1 and 5% commission. Each option reads what the command-line option of its name reads.

    >>> analyze(Shoe.from_decks(6), tie_pays=8).bets["banker"].house_edge
    Fraction(460294100, 43594702723)
    """
    options = dict(locals())
    return analysis_of(assume(options.pop("shoe"), options, in_money=True))


def analysis_of(assumptions: Assumptions) -> Analysis:
    shoe = assumptions.shoe
    selectors = {key: bet.selector for key, bet in assumptions.bets.items()}
    found = marginals({_OUTCOME: OUTCOME, **selectors}, shoe, assumptions.coups)
    if not (total := sum(found[_OUTCOME].values())):
        raise no_such_coup(assumptions)
    outcomes = {
        name: odds_of(found[_OUTCOME].get(place, 0), total, shoe)
        for place, name in enumerate(OUTCOMES)
    }
    bets = {key: _bet_odds(key, assumptions, found[key]) for key in assumptions.bets}
    for key, bet in assumptions.bets.items():
        _warn_of_unreachable_lines(key, bet, found[key], assumptions.tableau)
    return Analysis(assumptions, shown_ways(total, shoe), outcomes, bets)


def counted(expressions: Sequence[Expression], assumptions: Assumptions) -> Ways:
    """The ways of each tuple of values on the assumed coups, of which there must be some."""
    if not (ways := joint(expressions, assumptions.shoe, assumptions.coups)):
        raise no_such_coup(assumptions)
    return ways


def counted_hits(
    keys: Sequence[str], assumptions: Assumptions, known: Sequence[Expression] = ()
) -> Weights:
    """The same for the hits of some bets, beside the values of `known`."""
    bets = [assumptions.bets[key] for key in keys]
    if not (weights := hits_together(bets, assumptions, assumptions.shoe, known)):
        raise no_such_coup(assumptions)
    return weights


def no_such_coup(assumptions: Assumptions) -> InputError:
    parts = [f"--{hand}" for hand, cards in zip(HANDS, assumptions.start, strict=True) if cards]
    if assumptions.given:
        parts.insert(0, f"--given {quoted(assumptions.given.text)}")
    return InputError(
        f"{listed(parts)} cannot occur: no coup from this shoe, under this tableau, fits."
        " Loosen the condition."
    )


def shown_ways(ways: int, shoe: Shoe) -> int | None:
    return None if shoe.infinite else ways


def odds_of(ways: int, total: int, shoe: Shoe) -> Odds:
    return Odds(shown_ways(ways, shoe), Fraction(ways, total))


def bet_odds(key: str, assumptions: Assumptions) -> BetOdds:
    selector = assumptions.bets[key].selector
    (ways,) = marginals({key: selector}, assumptions.shoe, assumptions.coups).values()
    return _bet_odds(key, assumptions, ways)


def _bet_odds(key: str, assumptions: Assumptions, ways: Mapping[int, int]) -> BetOdds:
    bet, shoe = assumptions.bets[key], assumptions.shoe
    if not ways:
        raise no_such_coup(assumptions)
    if ways.keys() == {NOT_OFFERED}:
        raise InputError(f"{key} is never offered: no coup here meets its 'offered'. Loosen it.")
    hits: dict[Hit, int] = {(line, 1): each for line, each in ways.items()}
    if bet.multipliers:
        hits = hits_of(key, assumptions, shoe)
    return odds_from(hits, bet, assumptions.terms_for(key), None if shoe.infinite else ways)


def odds_from(
    hits: Mapping[Hit, int], bet: Bet, terms: Terms, ways: Mapping[int, int] | None = None
) -> BetOdds:
    """The bet's figures from the weight of each hit. `ways`, by line, are only passed on."""
    payouts, multiplied = terms.payouts(bet), None
    weights = [0] * (len(payouts) + 1)  # the last is that of NOT_OFFERED
    for (line, _), weight in hits.items():
        weights[line] += weight
    if bet.multipliers:
        wins: dict[int, list[tuple[Fraction, int]]] = {}
        for (line, multiple), weight in hits.items():
            if line != NOT_OFFERED:
                win = payouts[line] if multiple == 1 else terms.pays(bet.lines[line], multiple)
                wins.setdefault(line, []).append((win, weight))
        multiplied = Payoff(each for own in wins.values() for each in own)
        for line, own in wins.items():
            payouts[line] = Payoff(own).mean
    placed = sum(weights[:NOT_OFFERED])
    lines = (
        LineOdds(
            name,
            payouts[at],
            ways.get(at, 0) if ways else None,
            Fraction(weights[at], placed),
            bet.fee,
        )
        for at, name in enumerate(line_names(bet))
    )
    return BetOdds(tuple(lines), Fraction(placed, sum(weights)), bet.fee, multiplied)


@lru_cache(maxsize=256)
def _reachable(selector: Expression, tableau: Tableau) -> set[int]:
    try:
        return {line for (line,) in joint([selector], Shoe.from_decks("inf"), Coups(tableau))}
    except LimitError:  # affordable only on the given shoe, so its word must do
        return set()


def _warn_of_unreachable_lines(
    key: str, bet: Bet, matched: Container[int], tableau: Tableau
) -> None:
    """A line that this shoe or these conditions rule out is no mistake; one that all do, is."""
    printed = tableau.player_first_card
    when = f" with the printed {printed} as Player's first card" if printed else ""
    for place, line in enumerate(bet.lines):
        if place not in matched and place not in _reachable(bet.selector, tableau):
            warn(
                f"{key}, line {place + 1} ({quoted(line.name)}): no coup can reach this"
                f" line{when}. Its condition never holds, or an earlier line always matches first."
            )
