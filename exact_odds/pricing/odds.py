"""A bet's edge and statistics, and the chance of an event, from their ways."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import compress
from math import sqrt
from typing import NamedTuple

from exact_odds.bets.bet import NOT_OFFERED, Bet, Hit, line_names
from exact_odds.bets.condition import Condition, parse_condition
from exact_odds.bets.expression import Expression, apply, lookup, require_detail
from exact_odds.bets.settlement import Payoff, Terms
from exact_odds.catalog import bet_names, load_bet
from exact_odds.engine import joint, marginals
from exact_odds.engine.totals import Ways
from exact_odds.errors import InputError, about
from exact_odds.game.game import HANDS, Game
from exact_odds.game.tableau import Tableau
from exact_odds.pricing.assumptions import Assumptions, check_playable
from exact_odds.pricing.line_weights import Weights, hits_of, hits_together
from exact_odds.reading.bets import key_in
from exact_odds.wording import Phrase, listed_phrases, named, quoted

FEWEST_HITS = 10  # the usual rule of thumb for a normal approximation
EVENT_HELP = 'An event, such as "banker.wins", or a catalog bet, for its wins.'


class Odds(NamedTuple):
    """How likely an event is. The infinite shoe has no ways."""

    ways: int | None
    probability: Fraction


class LineOdds(NamedTuple):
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


@dataclass(frozen=True, repr=False)
class BetOdds:
    """A bet's figures, per unit staked and per bet placed. The last line is the losing rest."""

    lines: tuple[LineOdds, ...]
    offer_frequency: Fraction
    fee: Fraction = Fraction(0)
    multiplied: Payoff | None = field(default=None, compare=False, repr=False)  # before the fee

    def __repr__(self) -> str:
        return f"<BetOdds: house edge {float(self.house_edge):.4%}, {len(self.lines)} lines>"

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
        """Convert a net per unit staked to what comes back per unit paid, fee included."""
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


def ways_of(expressions: Sequence[Expression], assumptions: Assumptions) -> Ways:
    """Count the ways of each tuple of the expressions' values. Refuse if no coup can occur."""
    if not (ways := joint(expressions, assumptions.shoe, assumptions.coups)):
        raise no_such_coup(assumptions)
    return ways


def counted_hits(
    keys: Sequence[str], assumptions: Assumptions, known: Sequence[Expression] = ()
) -> Weights:
    """Weigh each combination of these bets' hits and the values of `known`, as `ways_of` does."""
    bets = [assumptions.bets[key] for key in keys]
    if not (weights := hits_together(bets, assumptions, assumptions.shoe, known)):
        raise no_such_coup(assumptions)
    return weights


def no_such_coup(assumptions: Assumptions) -> InputError:
    parts = [named(hand) for hand in compress(HANDS, assumptions.start)]
    if assumptions.given:
        parts.insert(0, Phrase("{given} {}", quoted(assumptions.given.text)))
    return InputError.phrased(
        "{} cannot occur: no coup from this shoe, under this tableau, fits. Loosen the condition.",
        listed_phrases(parts),
    )


def odds_of(ways: int, total: int, assumptions: Assumptions) -> Odds:
    return Odds(assumptions.shown_ways(ways), Fraction(ways, total))


def bet_odds(key: str, assumptions: Assumptions) -> BetOdds:
    selector = assumptions.bets[key].selector
    (ways,) = marginals({key: selector}, assumptions.shoe, assumptions.coups).values()
    return odds_by_line(key, assumptions, ways)


def odds_by_line(key: str, assumptions: Assumptions, ways: Mapping[int, int]) -> BetOdds:
    bet, shoe = assumptions.bets[key], assumptions.shoe
    if not ways:
        raise no_such_coup(assumptions)
    if ways.keys() == {NOT_OFFERED}:
        raise InputError(f"{key} is never offered: no coup here meets its 'offered'. Loosen it.")
    hits: dict[Hit, int] = {(line, 1): each for line, each in ways.items()}
    if bet.multipliers:
        hits = hits_of(key, assumptions, shoe)
    if not assumptions.game.draws:
        ways = {line: assumptions.shown_ways(each) or 0 for line, each in ways.items()}
    return odds_from(hits, bet, assumptions.terms_for(key), None if shoe.infinite else ways)


def odds_from(
    hits: Mapping[Hit, int], bet: Bet, terms: Terms, ways: Mapping[int, int] | None = None
) -> BetOdds:
    """Work out a bet's odds from the weight of each hit. `ways`, by line, are only for showing."""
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


def top_award(odds: BetOdds) -> tuple[Fraction, Fraction] | None:
    """The greatest win to 1, multipliers included, and its probability."""
    top = max(odds.before_fee.weights)
    return (top, odds.before_fee.chance(lambda win: win == top)) if top > 0 else None


def rarest_award(odds: BetOdds) -> LineOdds | None:
    awards = (line for line in odds.lines if line.pays > 0 and line.probability)
    return min(awards, key=lambda line: line.probability, default=None)


def stake_lost(odds: BetOdds) -> Fraction:
    """The share of a bet's stake that is lost on average, which is what earns rolling."""
    return odds.before_fee.map(lambda net: max(-net, Fraction(0))).mean


def read_event(text: str, assumptions: Assumptions, keyword: str) -> Condition:
    """Read a condition, or else a catalog bet's name, which stands for the coups that it wins."""
    with about(keyword):
        event = _event(text, assumptions.tableau, assumptions.game)
        require_detail(event.expression, assumptions.shoe.detail)
    return event


def _event(text: str, tableau: Tableau, game: Game) -> Condition:
    name = key_in(str(text))
    # As a fact, "tie" means the same as the bet.
    if name == "tie" or name not in bet_names(all=True, game=game):
        return parse_condition(text, game)
    bet = load_bet(name, game=game)
    terms = Terms(jackpot=Fraction(10**9))  # so that any share of it is a win
    check_playable(name, bet, tableau, terms, game)
    wins = [False, *(net > 0 for net in terms.payouts(bet))]
    return Condition(f"the {name} bet wins", lookup(wins, apply("sub", bet.selector, NOT_OFFERED)))
