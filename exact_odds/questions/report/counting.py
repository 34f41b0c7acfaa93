"""The report's one simulated section: what a counter wins on a bet."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from exact_odds.bets.bet import detail_needed
from exact_odds.document.assumed import tags_as_typed
from exact_odds.document.blocks import Heading
from exact_odds.document.figures import in_full
from exact_odds.errors import InputError, LimitError
from exact_odds.pricing.assumptions import Assumptions
from exact_odds.questions.removal import bet_removal, can_lose_a_card, simulate_command
from exact_odds.questions.report.parts import Chart, Code, Part
from exact_odds.questions.simulate import USUAL_CUT, cut_cards, purses_for, tallied
from exact_odds.questions.simulate.counter import counter_for
from exact_odds.questions.simulate.result import (
    Simulation,
    comparison,
    figures_table,
    in_words,
    simulation_of,
)
from exact_odds.questions.simulate.scoring import Job
from exact_odds.reading.tags import read_tags

_SHOES, _SEED = 10_000, 1
_TRIGGERS_SHOWN = 12


class Counted(NamedTuple):
    simulation: Simulation | None  # only if the usual tags are seen to win
    command: str  # for that, or else for perfect play
    why_not: str = ""


def count_on(key: str, assumptions: Assumptions, options: Mapping[str, Any]) -> Counted | None:
    """None for a bet or a shoe that cannot be dealt."""
    alone = assumptions._replace(bets={key: (bet := assumptions.bets[key])})
    if not can_lose_a_card(alone) or not (perfect := simulate_command(key, alone, options, None)):
        return None
    if detail_needed(bet).suits:
        return Counted(None, perfect, "A count on suits is not simulated here")
    if not (tags := bet_removal(key, alone, None).usual_tags):
        return Counted(None, perfect, "Every card has the same effect, so no tags follow this bet")
    command = simulate_command(key, alone, options, tags, shoes=_SHOES, seed=_SEED)
    no_win = Counted(None, perfect, "The best tags up to level 2 were not seen to win")
    try:
        cuts = cut_cards(USUAL_CUT, alone)
        counter = counter_for(alone, read_tags(tags.tags, alone.shoe), None, None)
    except (InputError, LimitError):  # the shoe cannot be dealt, or no count marks a turn
        return None
    if counter.trigger is None:
        return no_win
    job = Job(alone, None, counter, cuts, _SHOES, _SEED)
    found = simulation_of(job, tallied(job), purses_for(alone), breaks_even=True)
    won = found.bets[key].net_per_shoe
    is_seen_to_win = won.standard_error and (won.estimate or 0) > 2 * won.standard_error
    return Counted(found, command) if command and is_seen_to_win else no_win


def counting_blocks(key: str, found: Counted | None) -> list[Part]:
    if not found:
        return []
    if not found.simulation:
        return [
            Heading("Counting"),
            f"{found.why_not}. That does not make it safe: perfect play, which goes by all the"
            " unseen cards, may still beat it. This command tells:",
            Code(found.command),
        ]
    run, bet = found.simulation, found.simulation.bets[key]
    assert run.tags and run.trigger is not None
    tags = tags_as_typed(run.tags)
    triggers = dict(list(bet.by_trigger.items())[:_TRIGGERS_SHOWN])
    return [
        Heading("Counting (simulated)"),
        f"This section alone is simulated: {run.shoes:,} shoes, from seed {run.seed}. The tags are"
        f" {tags}, the bet is placed from a true count of {in_full(run.trigger)}, and the cut card"
        f" stands {run.cut_card} cards from the end.",
        " ".join(in_words(run, key)),
        figures_table("Figure", bet),
        Chart(
            "bars",
            comparison("Trigger", triggers, bet.best_trigger),
            "Desirability index, by trigger",
            "Index",
        ),
        Chart(
            "bars",
            comparison("Cut card", bet.by_cut_card),
            "Net a shoe, by cards behind the cut card",
            "Net a shoe",
        ),
        Code(found.command),
    ]
