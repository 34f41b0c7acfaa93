"""The probability of any event."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Unpack

from exact_odds.bets.expression import negation
from exact_odds.document.assumed import document_on
from exact_odds.document.blocks import Document, Fact, Facts
from exact_odds.document.figures import Figure, Share, Style, numeral
from exact_odds.document.result import Result
from exact_odds.options import CONDITION, COUP, GAME
from exact_odds.pricing.assumptions import Assumptions, CoupOptions, assume
from exact_odds.pricing.events import read_event
from exact_odds.pricing.odds import odds_of, shown_ways, ways_of
from exact_odds.questions import Question
from exact_odds.reading.shoes import ShoeSource

TOPIC = "Look up the odds"


@dataclass(frozen=True)
class Event(Result):
    assumptions: Assumptions
    condition: str
    total_ways: int | None
    ways: int | None
    probability: Fraction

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
        stated = [Fact("condition", "Condition", self.condition)]
        return document_on(self.assumptions, data, [Facts(facts)], [data], more=stated)


def chance(
    shoe: ShoeSource | None = None, *, condition: str, **options: Unpack[CoupOptions]
) -> Event:
    """The probability that a coup meets `condition`, or that the catalog bet so named wins.

    >>> chance(condition="player.pair").probability
    Fraction(31, 415)
    """
    assumptions = assume(shoe, options, CoupOptions)
    event = read_event(condition, assumptions, "condition")
    # Negated, since the engine is quickest where the highest value is the commonest.
    ways = ways_of([negation(event.expression)], assumptions)
    total = sum(ways.values())
    odds = odds_of(ways.get((0,), 0), total, assumptions.shoe)
    total_ways = shown_ways(total, assumptions.shoe)
    return Event(assumptions, event.text, total_ways, odds.ways, odds.probability)


QUESTION = Question(
    "chance",
    chance,
    [CONDITION, *GAME, *COUP],
    examples=[
        '"banker.wins and banker.total == 6"',
    ],
)
