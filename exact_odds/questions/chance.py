"""The probability of any event."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Unpack

from exact_odds.bets.expression import negation
from exact_odds.document.assumed import document_on
from exact_odds.document.blocks import Document, Fact, Facts
from exact_odds.document.figures import Figure, Fine, Share, Style, numeral
from exact_odds.document.result import Result
from exact_odds.engine.joint import Coups, marginals
from exact_odds.errors import InputError, about
from exact_odds.game.shoe import DRAW_SIZE, draws
from exact_odds.options import CONDITION, COUP, GAME, TEXT, Option
from exact_odds.pricing.assumptions import Assumptions, CoupOptions, assume
from exact_odds.pricing.events import read_event
from exact_odds.pricing.odds import odds_of, ways_of
from exact_odds.pricing.two_coups import ways_after
from exact_odds.questions import Question
from exact_odds.reading.shoes import ShoeSource

TOPIC = "Look up the odds"

_AFTER: Option[str] = Option(
    "after", "After", "CONDITION", "What the coup before was, from the same shoe.", types=TEXT
)


@dataclass(frozen=True)
class Event(Result):
    assumptions: Assumptions
    condition: str
    total_ways: int | None
    ways: int | None
    probability: Fraction
    after: str | None = None
    on_any_coup: Fraction | None = None  # the probability, where nothing is known of the last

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
        stated = [
            Fact("condition", "Condition", self.condition),
            Fact("after", "After", self.after),
        ]
        return document_on(self.assumptions, data, [Facts(facts)], [data], more=stated)


def chance(
    shoe: ShoeSource | None = None,
    *,
    condition: str,
    after: str | None = None,
    **options: Unpack[CoupOptions],
) -> Event:
    """The probability that a coup meets `condition`, or that the catalog bet so named wins.

    With `after`, the coup before it, from the same shoe, is known to have met that condition.

    >>> chance(condition="player.pair").probability
    Fraction(31, 415)
    """
    assumptions = assume(shoe, options, CoupOptions)
    event = read_event(condition, assumptions, "condition")
    # Negated, since the engine is quickest where the highest value is the commonest.
    ways = ways_of([negation(event.expression)], assumptions)
    total = sum(ways.values())
    odds = odds_of(ways.get((0,), 0), total, assumptions)
    total_ways = assumptions.shown_ways(total)
    if after is None:
        return Event(assumptions, event.text, total_ways, odds.ways, odds.probability)
    earlier = read_event(after, assumptions, "after")
    with about("after"):
        if assumptions.shoe.infinite:  # which no coup changes
            (met,) = marginals(
                {"": earlier.expression}, assumptions.shoe, Coups(assumptions.tableau)
            ).values()
            both, total = (each * met.get(1, 0) for each in (ways.get((0,), 0), total))
        else:
            both, total = ways_after(earlier.expression, event.expression, assumptions)
        if not total:
            raise InputError("no such coup can come first from this shoe. Loosen the condition.")
    used = 2 * assumptions.game.most_cards
    unused = draws(assumptions.shoe, 2 * DRAW_SIZE - used, after=used)
    shown = (None if assumptions.shoe.infinite else each // unused for each in (total, both))
    return Event(
        assumptions,
        event.text,
        next(shown),
        next(shown),
        Fraction(both, total),
        earlier.text,
        odds.probability,
    )


QUESTION = Question(
    "chance",
    chance,
    [CONDITION, _AFTER, *GAME, *COUP],
    examples=[
        '"banker.wins and banker.total == 6"',
        "banker.wins --after banker.wins",
    ],
)
