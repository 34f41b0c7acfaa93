"""What each running count is worth."""

from fractions import Fraction

from exact_odds.analysis.counting import BetCounts, Counting, CountOdds
from exact_odds.output.document import Block, Document, Heading, Table
from exact_odds.output.figures import Figure, Share, Style, share
from exact_odds.output.views.assumed import document, labelled_text

_RAREST_SHOWN = Fraction(1, 10_000)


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
                " between the counts that can occur here. That is the trigger to hand to simulate."
            )
    else:
        blocks.append("The bet favors the bettor at no count at this depth.")
    blocks.append(Table(("Running count", "True count", "Probability", "Expectation"), rows))
    if hidden := len(result.counts) - len(shown):
        blocks.append(
            f"{hidden} counts rarer than 1 in 10,000 are left out; CSV and JSON have all."
        )
    return blocks


def count_document(result: Counting, style: Style) -> Document:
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
        for key, each in result.bets.items()
    }
    unseen = (result.assumptions.shoe.size or 0) - result.dealt
    return document(
        result.assumptions,
        {"bets": data},
        [block for key, each in result.bets.items() for block in _count_blocks(key, each, style)],
        ({"bet": key, **_count_data(c)} for key, each in result.bets.items() for c in each.counts),
        more=[
            ("Tags", labelled_text(result.tags), result.tags),
            ("Dealt", f"{result.dealt} seen, leaving {unseen} unseen", result.dealt),
        ],
    )
