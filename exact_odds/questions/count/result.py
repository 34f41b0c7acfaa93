"""What each running count is worth."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import groupby

from exact_odds.document.assumed import document_on, tags_fact
from exact_odds.document.blocks import Block, Document, Fact, Heading, Table
from exact_odds.document.figures import Figure, Share, Style, share
from exact_odds.document.result import Result
from exact_odds.pricing.assumptions import Assumptions

_RAREST_SHOWN = Fraction(1, 10_000)


@dataclass(frozen=True)
class CountOdds:
    """One running count. `expectation` is per bet placed; None if the bet is never offered."""

    running: int
    true: Fraction
    probability: Fraction
    expectation: Fraction | None
    offer_frequency: Fraction


@dataclass(frozen=True)
class BetCounts:
    counts: tuple[CountOdds, ...]

    @cached_property
    def favorable(self) -> tuple[CountOdds, ...]:
        """The likeliest unbroken run of counts at which the bet favors the bettor."""
        runs = groupby(self.counts, lambda count: (count.expectation or 0) > 0)
        positive = [tuple(run) for is_positive, run in runs if is_positive]
        return max(positive, key=lambda run: sum(c.probability for c in run), default=())

    @property
    def break_even(self) -> Fraction | None:
        """The true count at which the bet turns favorable as the count rises; None if it does not.

        At one depth only some true counts can occur, so this is interpolated between the two
        either side of 0. Unlike them, it hardly moves with the depth.
        """
        place = self.counts.index(self.favorable[0]) if self.favorable else 0
        below, above = self.counts[place - 1], self.counts[place]
        if not place or below.expectation is None or above.expectation is None:
            return None
        share = below.expectation / (below.expectation - above.expectation)
        return below.true + share * (above.true - below.true)

    @property
    def bet_frequency(self) -> Fraction:
        """How often a bettor who bets at the favorable counts has a bet down."""
        return sum((c.probability * c.offer_frequency for c in self.favorable), Fraction())

    @property
    def units_per_100_coups(self) -> Fraction:
        gains = (c.probability * c.offer_frequency * (c.expectation or 0) for c in self.favorable)
        return 100 * sum(gains, Fraction())


@dataclass(frozen=True)
class Counting(Result):
    assumptions: Assumptions
    tags: Mapping[str, int]
    dealt: int
    bets: Mapping[str, BetCounts]

    def document(self, style: Style) -> Document:
        data = {
            key: {
                "favorable_from": each.favorable[0].true if each.favorable else None,
                "favorable_to": each.favorable[-1].true if each.favorable else None,
                "break_even_true_count": each.break_even,
                "bet_frequency": Share(each.bet_frequency),
                "units_per_100_coups": each.units_per_100_coups,
                "counts": [
                    _count_data(count) | {"offer_frequency": Share(count.offer_frequency)}
                    for count in each.counts
                ],
            }
            for key, each in self.bets.items()
        }
        unseen = (self.assumptions.shoe.size or 0) - self.dealt
        return document_on(
            self.assumptions,
            {"bets": data},
            [block for key, each in self.bets.items() for block in _count_blocks(key, each, style)],
            (
                {"bet": key, **_count_data(c)}
                for key, each in self.bets.items()
                for c in each.counts
            ),
            more=[
                tags_fact(self.tags),
                Fact("dealt", "Dealt", self.dealt, f"{self.dealt} seen, leaving {unseen} unseen"),
            ],
        )


def _count_data(count: CountOdds) -> dict[str, Figure]:
    return {
        "running": count.running,
        "true": count.true,
        "probability": Share(count.probability),
        "expectation": share(count.expectation),
    }


def _count_blocks(key: str, result: BetCounts, style: Style) -> list[Block]:
    shown = [count for count in result.counts if count.probability >= _RAREST_SHOWN]
    rows = [list(_count_data(count).values()) for count in shown]
    blocks: list[Block] = [Heading(key)]
    if favorable := result.favorable:
        first, last = favorable[0], favorable[-1]
        span = f"from a true count of {style.text(first.true)} (running {first.running})"
        if last is not result.counts[-1]:
            span += f" to {style.text(last.true)} (running {last.running})"
        blocks.append(
            f"The bet favors the bettor {span}. Betting there means a bet on"
            f" {style.text(Share(result.bet_frequency))} of coups at this depth, and wins"
            f" {style.text(result.units_per_100_coups)} units per 100 coups."
        )
        if others := sum((c.expectation or 0) > 0 for c in result.counts) - len(favorable):
            blocks.append(f"Favorable counts outside that range: {others}. They are not included.")
        if result.break_even is not None:
            blocks.append(
                f"It breaks even at a true count of {style.text(result.break_even)}, interpolated"
                " between the counts that can occur here. That is the trigger for"
                f" {style.tool('simulate')}."
            )
    else:
        blocks.append("The bet favors the bettor at no count at this depth.")
    blocks.append(Table(("Running count", "True count", "Probability", "Expectation"), rows))
    if hidden := len(result.counts) - len(shown):
        blocks.append(
            f"{hidden} counts rarer than 1 in 10,000 are left out; CSV and JSON have all."
        )
    return blocks
