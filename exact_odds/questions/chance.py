"""Finds the probability of any event, on one coup or on the coup after another event."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import MIN_EMIN, localcontext
from fractions import Fraction
from itertools import accumulate
from math import comb, prod
from typing import Annotated, Any

import numpy as np

from exact_odds.bets.expression import Expression, detail_read, negation
from exact_odds.document import Block, Document, Fact, Facts, Result, figures_data, table_of_records
from exact_odds.document.assumed import AFRESH, document_on
from exact_odds.document.figures import Figure, Fine, Share, Style, numeral
from exact_odds.enclosed import Enclosed, as_decimal
from exact_odds.engine import Coups, marginals
from exact_odds.engine.batches import Batch
from exact_odds.engine.classes import multisets_of
from exact_odds.errors import InputError, LimitError, about
from exact_odds.game.cards import finest
from exact_odds.game.shoe import DRAW_SIZE, count_of, draws
from exact_odds.options import Option, Whole, Words, taking
from exact_odds.options.shared import EventOptions, coups_option
from exact_odds.pricing.assumptions import Assumptions, assume_coups
from exact_odds.pricing.odds import EVENT_HELP, odds_of, read_event, ways_of
from exact_odds.questions import Question
from exact_odds.wording import counted

MAX_COUPS = 5_000
_MOST_COUPS_IN_FRACTIONS = 100
_DIGITS = 40
_WORTH_A_ROW = Fraction(1, 10_000)
_TOO_COSTLY = "two coups are too costly to count for this. Go by values or ranks, not suits."


def ways_after(earlier: Expression, event: Expression, assumptions: Assumptions) -> tuple[int, int]:
    """Count the twelve-card draws in which both events happen, and those in which `earlier` does.

    The order of unseen cards does not matter, so each coup may as well take six. The second coup is
    priced on the shoe that each set of six leaves.
    """
    shoe, coups = assumptions.shoe, assumptions.coups
    if sum(shoe.counts) < 2 * DRAW_SIZE:
        raise InputError(f"two coups need {2 * DRAW_SIZE} cards. Use a larger shoe.")
    if (detail := finest(map(detail_read, (earlier, event, coups.condition)))).suits:
        raise LimitError(_TOO_COSTLY)
    # Both events are negated, for speed, so the value 0 means that they happen.
    first = Batch({"the earlier coup": negation(earlier)}, Coups(coups.tableau), detail)
    second = Batch({"the coup": negation(event)}, coups, detail)
    if not (first.is_quick and second.is_quick):
        raise LimitError(_TOO_COSTLY)
    counts = [count_of(shoe, card) for card in detail.labels().values()]
    # Each row of `sixes` is a set of six cards that the shoe can deal, as a count of each card.
    members = multisets_of(len(counts), DRAW_SIZE)
    sixes = (members[:, :, None] == np.arange(len(counts))).sum(axis=1)
    sixes = sixes[(sixes <= counts).all(axis=1)]
    (orders,) = first.ways(sixes).values()
    (later,) = second.ways(counts - sixes).values()
    zeros = np.zeros(len(sixes), int)
    # A set's weight is the ways to choose its cards, times its orders in which `earlier` happens.
    choices = np.array([prod(map(comb, counts, six)) for six in sixes.tolist()], object)
    weights = choices * orders.get(0, zeros).astype(object)
    met, possible = later.get(0, zeros), sum(later.values(), zeros)
    return int(weights @ met.astype(object)), int(weights @ possible.astype(object))


class ChanceOptions(EventOptions):
    condition: Option[str, str] = Option(
        "Condition", "CONDITION", EVENT_HELP, required=True, positional=True
    )
    after: Words = Option("After", "CONDITION", "What the coup before was, from the same shoe.")
    coups: Whole = coups_option("Also say how often it happens in this many coups.", MAX_COUPS)


@dataclass(frozen=True)
class Times:
    """The chance that an event happens just `count` times, and at least so often."""

    count: Annotated[int, "Times"]
    probability: Annotated[Enclosed, "Probability", Share]
    at_least: Annotated[Enclosed, "At least", Share]


def times_in(coups: int, probability: Fraction) -> list[Times]:
    """Work out the binomial distribution: in fractions if that is quick, and else in decimals."""
    is_exact = coups <= _MOST_COUPS_IN_FRACTIONS or probability in (0, 1)
    with localcontext(prec=_DIGITS, Emin=MIN_EMIN):
        hit: Any = probability if is_exact else as_decimal(probability)
        miss: Any = 1 - probability if is_exact else as_decimal(1 - probability)
        choices = accumulate(range(coups), lambda ways, n: ways * (coups - n) // (n + 1), initial=1)
        chances: list[Any] = [ways * hit**n * miss ** (coups - n) for n, ways in enumerate(choices)]
        tails = list(accumulate(reversed(chances)))[::-1]
    # Each rounding is within a unit of the last digit, and a figure takes under 3 a coup.
    slack = 0 if is_exact else Fraction(10 * coups, 10 ** (_DIGITS - 1))
    enclosed = [Enclosed(value, value * slack) for value in map(Fraction, [*chances, *tails[1:]])]
    at_least = [Enclosed(1), *enclosed[coups + 1 :]]
    return list(map(Times, range(coups + 1), enclosed, at_least))


@dataclass(frozen=True)
class Event(Result):
    assumptions: Assumptions
    condition: str
    total_ways: int | None
    ways: int | None
    probability: Fraction
    after: str | None = None
    on_any_coup: Fraction | None = None  # the probability if the coup before is unknown
    times: Sequence[Times] = ()  # by count, if a number of coups was given

    def document(self, style: Style) -> Document:
        probability = self.probability
        data: dict[str, Figure] = {
            "total_ways": numeral(self.total_ways),
            "ways": numeral(self.ways),
            "probability": Share(probability),
        }
        facts: list[tuple[str, Figure]] = [
            ("Probability", Share(probability)),
            ("Exactly", str(probability)),
            ("Chance", f"1 in {style.text(1 / probability)}" if probability else "never"),
        ]
        if self.total_ways:
            facts.append(("Ways", f"{self.ways} of {self.total_ways}"))
        if self.on_any_coup is not None:
            data["on_any_coup"] = Share(self.on_any_coup)
            change = Fine(probability - self.on_any_coup)
            facts[1:1] = [("On any coup", Share(self.on_any_coup)), ("Difference", change)]
        stated = [Fact("condition", "Condition", self.condition)]
        stated.append(Fact("after", "After", self.after))
        if not self.times:
            return document_on(self.assumptions, data, [Facts(facts)], [data], more=stated)
        coups, rows = len(self.times) - 1, list(map(figures_data, self.times))
        likely = [times for times in self.times if times.probability.high >= _WORTH_A_ROW]
        usual = style.text(coups * probability)
        words = f"In {counted(coups, 'coup')} it happens {usual} times on average."
        if len(likely) < len(rows):
            words += " Counts rarer than 1 in 10,000 are only in the JSON and the CSV."
        blocks: list[Block] = [Facts(facts), words, table_of_records(likely)]
        stated += [Fact("coups", "Coups", coups), AFRESH]
        return document_on(self.assumptions, {**data, "times": rows}, blocks, rows, more=stated)


@taking(ChanceOptions)
def chance(options: ChanceOptions) -> Event:
    """Find the probability that a coup meets `condition`, or that a catalog bet so named wins.

    With `after`, the coup before it, from the same shoe, is known to have met that condition.

    >>> chance(condition="player.pair").probability
    Fraction(31, 415)
    """
    assumptions = assume_coups(options)
    event = read_event(options.condition, assumptions, "condition")
    # The engine is quickest if the highest value is the commonest. So 0 means that it happens.
    ways = ways_of([negation(event.expression)], assumptions)
    happens, total = ways.get((0,), 0), sum(ways.values())
    odds = odds_of(happens, total, assumptions)
    if options.after is None:
        times = times_in(options.coups, odds.probability) if options.coups else []
        return Event(assumptions, event.text, assumptions.shown_ways(total), *odds, times=times)
    if options.coups:
        raise InputError.phrased(
            "{coups} are each dealt afresh, so they take no {after}. Keep one."
        )
    earlier, shoe = read_event(options.after, assumptions, "after"), assumptions.shoe
    with about("after"):
        if shoe.infinite:  # then the two coups are independent
            (met,) = marginals({"": earlier.expression}, shoe, Coups(assumptions.tableau)).values()
            earlier_ways = met.get(True, 0)
            both, total = happens * earlier_ways, total * earlier_ways
        else:
            both, total = ways_after(earlier.expression, event.expression, assumptions)
        if not total:
            raise InputError("no such coup can come first from this shoe. Loosen the condition.")
    used = 2 * assumptions.game.most_cards  # the ways shown are of only so many cards
    unused = draws(shoe, 2 * DRAW_SIZE - used, after=used)
    all_ways, met_ways = (None, None) if shoe.infinite else (total // unused, both // unused)
    probability, on_any = Fraction(both, total), odds.probability
    return Event(assumptions, event.text, all_ways, met_ways, probability, earlier.text, on_any)


QUESTION = Question(
    "chance",
    chance,
    examples={
        "How often does Banker win with a 6?": '"banker.wins and banker.total == 6"',
        "Does Banker follow Banker?": "banker.wins --after banker.wins",
        "How many ties in a shoe?": "tie --coups 80",
    },
)
