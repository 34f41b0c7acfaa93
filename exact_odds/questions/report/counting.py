"""The report's one simulated section: what a counter wins on a bet."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from exact_odds.bets.bet import detail_needed
from exact_odds.document.assumed import tags_as_typed
from exact_odds.document.blocks import Heading
from exact_odds.document.figures import in_full
from exact_odds.errors import OddsError
from exact_odds.pricing.assumptions import Assumptions
from exact_odds.questions.removal import bet_removal, simulate_command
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
    """A count that was seen to win, or why none is shown; and the commands that tell more."""

    why_not: str = ""
    perfect_command: str | None = None
    simulation: Simulation | None = None
    command: str = ""


def count_on(key: str, assumptions: Assumptions, options: Mapping[str, Any]) -> Counted:
    alone = assumptions._replace(bets={key: (bet := assumptions.bets[key])})
    if alone.shoe.infinite:
        return Counted("An infinite shoe never changes, so there is nothing to count")
    if bet.multipliers:
        return Counted(
            "No count is simulated, since random multipliers take too long to price before every"
            " coup. That does not make the bet safe: the count command tells what tags win at one"
            " depth of the shoe"
        )
    if not (perfect := simulate_command(key, alone, options, None)):
        return Counted("No count is simulated, since this report is of some coups only")
    try:
        cuts = cut_cards(USUAL_CUT, alone)
    except OddsError:
        return Counted("No count is simulated, since this shoe is too small or too large to deal")
    if detail_needed(bet).suits:
        return Counted("A count on suits is not simulated here", perfect)
    if not (tags := bet_removal(key, alone, None).usual_tags):
        return Counted("Every card has the same effect, so no tags follow this bet", perfect)
    no_win = Counted("The best tags up to level 2 were not seen to win", perfect)
    try:
        counter = counter_for(alone, read_tags(tags.tags, alone.shoe), None, None)
    except OddsError:
        return Counted("No count was found at which the best tags up to level 2 win", perfect)
    if counter.trigger is None:
        return no_win
    job = Job(alone, None, counter, cuts, _SHOES, _SEED)
    found = simulation_of(job, tallied(job), purses_for(alone), breaks_even=True)
    won = found.bets[key].net_per_shoe
    is_seen_to_win = won.standard_error and (won.estimate or 0) > 2 * won.standard_error
    command = simulate_command(key, alone, options, tags, shoes=_SHOES, seed=_SEED)
    return Counted("", perfect, found, command) if command and is_seen_to_win else no_win


def counting_blocks(key: str, found: Counted) -> list[Part]:
    if not found.perfect_command:
        return [Heading("Counting"), f"{found.why_not}."]
    if not found.simulation:
        return [
            Heading("Counting"),
            f"{found.why_not}. That does not make it safe: perfect play, which goes by all the"
            " unseen cards, may still beat it. This command tells:",
            Code(found.perfect_command),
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
        "That is what one count wins. Perfect play, which goes by all the unseen cards, wins more."
        " This command tells how much:",
        Code(found.perfect_command),
    ]
