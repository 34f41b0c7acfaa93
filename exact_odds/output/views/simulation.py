"""Simulated figures, each with its standard error."""

from dataclasses import asdict
from typing import Any

from exact_odds.output.document import Block, Document, Table
from exact_odds.output.figures import Figure, Style, in_full, share
from exact_odds.output.views.assumed import document, labelled_text
from exact_odds.simulation import Simulation
from exact_odds.simulation.estimates import LEAST_SHOES, Estimate

_SIMULATED = {  # key: its label, and whether it is a share
    "bet_frequency": ("Coups bet on", True),
    "average_expectation": ("Average expectation of a bet", True),
    "units_per_100_coups": ("Units won per 100 coups", False),
    "units_per_shoe": ("Units won per shoe", False),
}


def _estimate_data(estimate: Estimate, is_share: bool) -> dict[str, Figure]:
    return {key: share(part) if is_share else part for key, part in asdict(estimate).items()}


def simulation_document(result: Simulation, style: Style) -> Document:
    coups = _estimate_data(result.coups_per_shoe, is_share=False)
    bets = {
        key: {
            name: _estimate_data(getattr(each, name), kind)
            for name, (_, kind) in _SIMULATED.items()
        }
        for key, each in result.bets.items()
    }
    blocks: list[Block] = [
        "These figures are simulated, not exact. A shoe is one observation.",
        Table(("All bets", "Estimate", "Standard error"), [["Coups per shoe", *coups.values()]]),
    ]
    for key, figures in bets.items():
        rows = [[_SIMULATED[name][0], *figure.values()] for name, figure in figures.items()]
        blocks.append(Table((key, "Estimate", "Standard error"), rows))
        if not (held := result.bets[key].shoes_bet_on):
            blocks.append(f"The {key} bet was never placed, so there is no standard error.")
        elif held < LEAST_SHOES:
            blocks.append(
                f"Only {held} of the shoes held a bet, and a standard error needs {LEAST_SHOES}:"
                " these estimates may be far off. Deal more shoes."
            )
    more: list[tuple[str, str, Any]] = [
        ("Play", "perfect: bet when the exact expectation is positive", "perfect")
    ]
    if result.tags and result.trigger is not None:
        why = ", where the bet breaks even (see count)" * result.trigger_is_break_even
        more = [
            ("Tags", labelled_text(result.tags), result.tags),
            ("Trigger", f"true count of {in_full(result.trigger)} or more{why}", result.trigger),
        ]
    more += [
        ("Cut card", f"{result.cut_card} cards from the end", result.cut_card),
        ("Shoes", f"{result.shoes:,}", result.shoes),
        ("Seed", str(result.seed), result.seed),
    ]
    records = (
        {"bet": key, "simulated_figure": name, **figure}
        for key, figures in bets.items()
        for name, figure in {"coups_per_shoe": coups, **figures}.items()
    )
    data = {"simulated": True, "seed": result.seed, "coups_per_shoe": coups, "bets": bets}
    return document(result.assumptions, data, blocks, records, more=more)
