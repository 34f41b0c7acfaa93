"""Simulated figures, each with its standard error."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from fractions import Fraction

from exact_odds.document.assumed import document_on, tags_fact
from exact_odds.document.blocks import Block, Document, Fact, Table
from exact_odds.document.figures import Figure, Style, in_full, share
from exact_odds.document.result import Result
from exact_odds.pricing.assumptions import Assumptions
from exact_odds.questions.simulate.estimates import (
    LEAST_SHOES,
    Estimate,
)

_SIMULATED = {  # key: its label, and whether it is a share
    "bet_frequency": ("Coups bet on", True),
    "average_expectation": ("Average expectation of a bet", True),
    "units_per_100_coups": ("Units won per 100 coups", False),
    "units_per_shoe": ("Units won per shoe", False),
}


@dataclass(frozen=True)
class BetSimulation:
    bet_frequency: Estimate
    average_expectation: Estimate
    units_per_100_coups: Estimate
    units_per_shoe: Estimate
    shoes_bet_on: int


@dataclass(frozen=True)
class Simulation(Result):
    assumptions: Assumptions
    tags: Mapping[str, int] | None
    trigger: Fraction | None
    cut_card: int
    shoes: int
    seed: int
    coups_per_shoe: Estimate
    bets: Mapping[str, BetSimulation]
    trigger_is_break_even: bool = False

    def document(self, style: Style) -> Document:
        coups = _estimate_data(self.coups_per_shoe, is_share=False)
        bets = {
            key: {
                name: _estimate_data(getattr(each, name), kind)
                for name, (_, kind) in _SIMULATED.items()
            }
            for key, each in self.bets.items()
        }
        blocks: list[Block] = [
            "These figures are simulated, not exact. A shoe is one observation.",
            Table(
                ("All bets", "Estimate", "Standard error"), [["Coups per shoe", *coups.values()]]
            ),
        ]
        for key, figures in bets.items():
            rows = [[_SIMULATED[name][0], *figure.values()] for name, figure in figures.items()]
            blocks.append(Table((key, "Estimate", "Standard error"), rows))
            if not (held := self.bets[key].shoes_bet_on):
                blocks.append(f"The {key} bet was never placed, so there is no standard error.")
            elif held < LEAST_SHOES:
                blocks.append(
                    f"Only {held} of the shoes held a bet, and a standard error needs"
                    f" {LEAST_SHOES}: these estimates may be far off. Deal more shoes."
                )
        more = [
            *_play_facts(self),
            Fact("cut_card", "Cut card", self.cut_card, f"{self.cut_card} cards from the end"),
            Fact("shoes", "Shoes", self.shoes, f"{self.shoes:,}"),
            Fact("seed", "Seed", self.seed, str(self.seed)),
        ]
        records = (
            {"bet": key, "simulated_figure": name, **figure}
            for key, figures in bets.items()
            for name, figure in {"coups_per_shoe": coups, **figures}.items()
        )
        data = {"simulated": True, "seed": self.seed, "coups_per_shoe": coups, "bets": bets}
        return document_on(self.assumptions, data, blocks, records, more=more)


def _estimate_data(estimate: Estimate, is_share: bool) -> dict[str, Figure]:
    return {key: share(part) if is_share else part for key, part in asdict(estimate).items()}


def _play_facts(result: Simulation) -> list[Fact]:
    if not result.tags or result.trigger is None:
        text = "perfect: bet when the exact expectation is positive"
        return [Fact("play", "Play", "perfect", text)]
    why = ", where the bet breaks even (see count)" if result.trigger_is_break_even else ""
    text = f"true count of {in_full(result.trigger)} or more{why}"
    return [tags_fact(result.tags), Fact("trigger", "Trigger", result.trigger, text)]
