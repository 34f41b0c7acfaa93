"""Weighs each line of a bet, and works out from that its edge and other statistics."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from itertools import chain, compress, product
from math import gcd, prod, sqrt
from typing import TYPE_CHECKING, NamedTuple

from exact_odds.bets.bet import (
    NOT_OFFERED,
    Bet,
    Hit,
    Multiple,
    Multipliers,
    check_products,
    multiples,
)
from exact_odds.bets.condition import Condition, parse_condition
from exact_odds.bets.expression import (
    FALSE,
    Expression,
    all_of,
    any_of,
    apply,
    lookup,
    require_detail,
)
from exact_odds.bets.settlement import Payoff, Terms
from exact_odds.catalog import bet_names, is_like_a_name, load_bet, one_key
from exact_odds.engine import joint, marginals, without_each_card
from exact_odds.engine.totals import Values, Ways
from exact_odds.errors import InputError, OddsError, about, located
from exact_odds.game.game import FIRST, HANDS, SHOE, Game, Position
from exact_odds.game.shoe import Shoe
from exact_odds.game.tableau import Tableau
from exact_odds.pricing.assumptions import Assumptions, check_playable
from exact_odds.reading.bets import key_in
from exact_odds.wording import Phrase, listed_phrases, named, quoted

if TYPE_CHECKING:
    from exact_odds.engine.repeats import Repeats

Weights = dict[tuple[Values, tuple[Hit, ...]], int]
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
    """A bet's figures, per unit staked and per bet placed. The last line is the losing rest.

    Each line has a name, a payout and a weight. Every figure is worked out from those when asked.
    """

    names: Sequence[str]
    payouts: Sequence[Fraction]
    weights: Sequence[int]
    withheld: int = 0  # the weight of the coups on which the bet is not offered
    ways: Sequence[int | None] = ()  # only for showing
    fee: Fraction = Fraction(0)
    multiplied: Payoff | None = field(default=None, compare=False)  # before the fee

    def __repr__(self) -> str:
        return f"<BetOdds: house edge {float(self.house_edge):.4%}, {len(self.names)} lines>"

    @cached_property
    def lines(self) -> tuple[LineOdds, ...]:
        ways = self.ways or [None] * len(self.names)
        chances = [Fraction(weight, sum(self.weights)) for weight in self.weights]
        return tuple(
            LineOdds(name, self.payouts[at], ways[at], chances[at], self.fee)
            for at, name in enumerate(self.names)
        )

    @property
    def offer_frequency(self) -> Fraction:
        return Fraction(sum(self.weights), sum(self.weights) + self.withheld)

    @cached_property
    def before_fee(self) -> Payoff:
        common = gcd(*self.weights)  # which keeps the fractions of many coups short
        weights = (weight // common for weight in self.weights)
        return self.multiplied or Payoff(zip(self.payouts, weights, strict=True))

    @cached_property
    def payoff(self) -> Payoff:
        return self.before_fee.map(lambda net: net - self.fee) if self.fee else self.before_fee

    @property
    def house_edge(self) -> Fraction:
        """The house's expected win; negative if the bet favors the bettor."""
        lost, scale = 0, 1  # in whole numbers, since each sum of fractions would be reduced
        for pays, weight in zip(self.payouts, self.weights, strict=True):
            top, bottom = pays.as_integer_ratio()
            lost, scale = lost * bottom - top * weight * scale, scale * bottom
        edge = Fraction(lost, scale * sum(self.weights))
        return edge + self.fee if self.fee else edge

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
        return self.before_fee.chance(lambda net: net.numerator > 0)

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
    """Work out a bet's odds from the ways of each line, and of NOT_OFFERED."""
    bet, terms = assumptions.bets[key], assumptions.terms_for(key)
    by_line = [ways.get(line, 0) for line in range(len(bet.lines) + 1)]
    if not ways:
        raise no_such_coup(assumptions)
    if not any(by_line):
        raise InputError(f"{key} is never offered: no coup here meets its 'offered'. Loosen it.")
    are_as_shown = assumptions.game.draws and not assumptions.shoe.infinite
    shown = by_line if are_as_shown else list(map(assumptions.shown_ways, by_line))
    if bet.multipliers:
        hits = hits_of(key, assumptions, assumptions.shoe)
        return replace(odds_from(hits, bet, terms), ways=shown)
    withheld = ways.get(NOT_OFFERED, 0)
    return BetOdds(bet.line_names, terms.payouts(bet), by_line, withheld, shown, bet.fee)


def odds_from(hits: Mapping[Hit, int], bet: Bet, terms: Terms) -> BetOdds:
    """Work out a bet's odds from the weight of each hit. A multiplied line pays its average."""
    payouts = terms.payouts(bet)
    wins: list[list[tuple[Fraction, int]]] = [[] for _ in payouts]
    for (line, multiple), weight in hits.items():
        if line != NOT_OFFERED:
            win = payouts[line] if multiple == 1 else terms.pays(bet.lines[line], multiple)
            wins[line].append((win, weight))
    weights = [sum(weight for _, weight in of_line) for of_line in wins]
    odds = BetOdds(bet.line_names, payouts, weights, hits.get((NOT_OFFERED, 1), 0), fee=bet.fee)
    if not bet.multipliers:
        return odds
    means = [Payoff(own).mean if own else pays for own, pays in zip(wins, payouts, strict=True)]
    return replace(odds, payouts=means, multiplied=Payoff(chain(*wins)))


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
        try:
            return parse_condition(text, game)
        except OddsError:
            if not is_like_a_name(name, game):
                raise
    name = one_key(name, game)
    bet = load_bet(name, game=game)
    terms = Terms(jackpot=Fraction(10**9))  # so that any share of it is a win
    check_playable(name, bet, tableau, terms, game)
    wins = [False, *(net > 0 for net in terms.payouts(bet))]
    return Condition(f"the {name} bet wins", lookup(wins, apply("sub", bet.selector, NOT_OFFERED)))


def hits_of(key: str, assumptions: Assumptions, shoe: Shoe) -> dict[Hit, int]:
    with located(f"cannot price {key}"):
        weights = hits_together([assumptions.bets[key]], assumptions, shoe)
    return {hit: weight for (_, (hit,)), weight in weights.items()}


def hits_without_each_card(
    key: str, assumptions: Assumptions, places: Sequence[int]
) -> list[dict[Hit, int]]:
    """Weigh a bet's hits once for each of these places in DECK, with one such card removed."""
    bet, shoe, coups = assumptions.bets[key], assumptions.shoe, assumptions.coups
    if not bet.multipliers:
        with located(f"cannot price {key}"):
            by_card = without_each_card([bet.selector], shoe, coups, places)
        return [{(line, 1): n for (line,), n in ways.items()} for ways in by_card]
    from exact_odds.engine.repeats import classes_for

    # Two cards of one class are interchangeable, if the shoe holds as many of each.
    classes = classes_for([bet.selector, *_marks([bet], assumptions).values()], coups)
    kinds = [(classes.of_card[place], shoe.counts[place]) for place in places]
    examples = dict(zip(kinds, places, strict=True))
    with located(f"cannot remove each card for {key}"):
        check_products(len(examples) * len(hits_of(key, assumptions, shoe)))
    hits = {kind: hits_of(key, assumptions, shoe.less_one(at)) for kind, at in examples.items()}
    return [hits[kind] for kind in kinds]


def hits_together(
    bets: Sequence[Bet], assumptions: Assumptions, shoe: Shoe, known: Sequence[Expression] = ()
) -> Weights:
    """Weigh each combination of the values of `known` and the bets' hits, on one coup.

    Bets with the same multipliers are at one table, and so share the cards that are struck.
    """
    expressions, size = [*known, *(bet.selector for bet in bets)], len(known)
    if not (marks := _marks(bets, assumptions)):
        ways = joint(expressions, shoe, assumptions.coups)
        return {(key[:size], tuple((line, 1) for line in key[size:])): n for key, n in ways.items()}
    from exact_odds.engine.repeats import with_repeats  # which loads numpy

    cases, products = with_repeats(expressions, marks, shoe, assumptions.coups), 0
    struck: dict[Repeats, list[tuple[list[Multiple], int]]] = {}
    for cards, often in Counter(cards for _, cards in cases).items():
        struck[cards] = _multiples(bets, cards)
        check_products(products := products + often * len(struck[cards]))
    weights: Counter[tuple[Values, tuple[Hit, ...]]] = Counter()
    for (values, cards), count in cases.items():
        for by_bet, weight in struck[cards]:
            weights[values[:size], tuple(zip(values[size:], by_bet, strict=True))] += count * weight
    return weights


def _marks(bets: Sequence[Bet], assumptions: Assumptions) -> dict[Position, Expression]:
    """Build, for each card that can multiply a win, a bit mask of the bets that it counts for."""
    marks: dict[Position, Expression] = {}
    for bit, bet in enumerate(bets):
        counts: dict[Position, Expression] = {}
        for place, line in enumerate(bet.lines):
            for position, when in line.multiplied_by.cards if line.multiplied_by else ():
                matched = all_of(apply("eq", bet.selector, place), when)
                counts[position] = any_of(counts.get(position, FALSE), matched)
        for position, when in counts.items():
            marks[position] = apply("add", marks.get(position, FALSE), apply("mul", when, 2**bit))
    if len({position.hand == SHOE for position in marks}) > 1:
        raise InputError("multiplied_by names both hands and card1 to card6. Use one or the other.")
    if assumptions.tableau.printed:  # it has no suit, so it is none of the 52
        marks.pop(FIRST, None)
    return marks


def _multiples(bets: Sequence[Bet], cards: "Repeats") -> list[tuple[list[Multiple], int]]:
    """Weigh each combination of the bets' multiples, given the marks of the cards dealt."""
    tables: dict[Multipliers, list[int]] = {}
    for bit, bet in enumerate(bets):
        if bet.multipliers:
            tables.setdefault(bet.multipliers, []).append(bit)
    by_table = []
    for table, bits in tables.items():
        uses = (tuple(sum(mark >> bit & 1 for mark in card) for bit in bits) for card in cards)
        by_table.append(multiples(table, tuple(sorted(filter(any, uses))), len(bits)).items())
    check_products(prod(map(len, by_table)))
    combinations = []
    for choice in product(*by_table):
        by_bit: dict[int, Multiple] = dict.fromkeys(range(len(bets)), 1)
        for bits, (products, _) in zip(tables.values(), choice, strict=True):
            by_bit |= zip(bits, products, strict=True)
        combinations.append((list(by_bit.values()), prod(weight for _, weight in choice)))
    return combinations
