"""What counting wins over whole shoes.

Shoes are dealt as a casino deals them, and each coup is scored by its exact expectation.
"""

import secrets
from collections.abc import Callable
from contextlib import closing
from fractions import Fraction
from typing import Unpack

import numpy as np

from exact_odds.engine.kernel import MOST_CARDS_IN_INT64
from exact_odds.errors import InputError, LimitError, about, located
from exact_odds.game.cards import DECK
from exact_odds.game.shoe import DRAW_SIZE
from exact_odds.options import (
    BETS,
    DIGITS,
    FORMAT,
    GAME,
    MONEY,
    OUTPUT_FILE,
    TAGS,
    VALUE,
    Option,
    whole,
)
from exact_odds.pricing.assumptions import Assumptions, BetOptions, assume
from exact_odds.questions import Question
from exact_odds.questions.count import counting_of
from exact_odds.questions.simulate.dealing import burn_for
from exact_odds.questions.simulate.estimates import COUPS, GAIN, PLACED, SHOES, SHOES_BET_ON, ratio
from exact_odds.questions.simulate.result import BetSimulation, Simulation
from exact_odds.questions.simulate.scoring import Job
from exact_odds.questions.simulate.workers import MAX_JOBS, played
from exact_odds.reading.labelled import Labelled
from exact_odds.reading.numbers import Number, read_number
from exact_odds.reading.shoes import ShoeSource
from exact_odds.reading.tags import read_tags
from exact_odds.wording import Phrase

TOPIC = "See what skill is worth"

MAX_SHOES = 1_000_000_000
MAX_SUIT_STEPS = 2_000_000_000_000  # about half an hour on one core
SHALLOWEST_CUT = 2 * DRAW_SIZE - 1  # a coup begun on the last card before it, and one more

_TAGS = TAGS.but(help=f"{TAGS.help} Without them, play is perfect.")
_TRIGGER = Option(
    "trigger",
    "Trigger",
    "T",
    "Bet from this true count up; by default, where the bet breaks even.",
    read_number,
)
_CUT_CARD = Option(
    "cut_card", "Cut card", "N", "Cards behind the cut card; 14 by default.", whole()
)
_SHOES = Option(
    "shoes", "Shoes", "N", "How many shoes to deal; 10000 by default.", whole(1, MAX_SHOES)
)
_SEED = Option(
    "seed", "Seed", "N", "Repeats a run; by default a new one, which is printed.", whole(0)
)
_JOBS = Option(
    "jobs", "Jobs", "N", "Local processes; 1 by default.", whole(1, MAX_JOBS), local=True
)
_SCHEDULER: Option[str] = Option(
    "scheduler",
    "Scheduler",
    "ADDRESS",
    "A running Dask cluster, in place of local processes.",
    local=True,
)


def simulate(
    shoe: ShoeSource | None = None,
    *,
    tags: Labelled | None = None,
    trigger: Number | None = None,
    cut_card: int | str = 14,
    shoes: int | str = 10_000,
    seed: int | str | None = None,
    jobs: int | str | None = None,
    scheduler: str | None = None,
    progress: Callable[[int, int], None] | None = None,
    **options: Unpack[BetOptions],
) -> Simulation:
    """Estimate what a bettor wins who stakes one unit whenever the true count reaches `trigger`.

    Left out, `trigger` is where the bet breaks even, three quarters of the way into the shoe.
    With no `tags`, the bettor stakes whenever the exact expectation is positive. A seed gives the
    same answer on any `jobs` local processes or Dask `scheduler`. `progress` is called with the
    shoes done and the shoes in all.

    >>> found = simulate(bets="dragon-7", shoes=100, seed=1).coups_per_shoe
    >>> round(found.estimate), found.standard_error < 1
    (81, True)
    """
    assumptions = assume(shoe, options, BetOptions)
    if multiplied := [key for key, bet in assumptions.bets.items() if bet.multipliers]:
        raise LimitError(
            f"{multiplied[0]} has random multipliers, which take too long to price before every"
            " coup. Use count or removal."
        )
    if tags is None and trigger is not None:
        raise InputError(
            Phrase(
                "{trigger} needs {tags}: the bettor stakes when their true count reaches it. Give"
                " both, or neither for perfect play."
            )
        )
    if jobs is not None and scheduler is not None:
        raise InputError(Phrase("{jobs} and {scheduler} each choose the workers. Keep one."))
    true_count, total = _TRIGGER.optional(trigger), _SHOES.read(shoes)
    seed = secrets.randbits(32) if seed is None else _SEED.read(seed)
    jobs = _JOBS.optional(jobs) or 1
    read = None if tags is None else read_tags(tags, assumptions.shoe)
    cut = _checked_cut(cut_card, assumptions)
    breaks_even = tags is not None and trigger is None
    if tags is not None and breaks_even:
        true_count = _break_even(assumptions, tags)
    job = Job(assumptions, read, true_count, cut, total, seed)
    _check_cost(job)
    sums = np.zeros((len(assumptions.bets), 5, 5))
    with closing(played(job, jobs, scheduler)) as chunks:  # closing stops the workers
        for chunk in chunks:
            for part in chunk:
                sums += part
            if progress:
                progress(int(sums[0, SHOES, SHOES]), total)
    bets = {
        key: BetSimulation(
            ratio(moments, PLACED, COUPS),
            ratio(moments, GAIN, PLACED),
            ratio(moments, GAIN, COUPS, scale=100),
            ratio(moments, GAIN, SHOES),
            int(moments[SHOES, SHOES_BET_ON]),
        )
        for key, moments in zip(assumptions.bets, sums, strict=True)
    }
    labelled, coups = read.labelled if read else None, ratio(sums[0], COUPS, SHOES)
    return Simulation(assumptions, labelled, true_count, cut, total, seed, coups, bets, breaks_even)


def _break_even(assumptions: Assumptions, tags: Labelled) -> Fraction:
    """To two decimals, so that it can be typed again."""
    if len(assumptions.bets) > 1:
        raise InputError(
            Phrase("each bet breaks even at its own count. Give one {bets}, or a {trigger}.")
        )
    with located(Phrase("with no {trigger}, the break-even count is needed")):
        size = sum(assumptions.shoe.counts)
        counting = counting_of(assumptions, tags, min(size * 3 // 4, size - DRAW_SIZE))
    ((key, counts),) = counting.bets.items()
    if counts.break_even is None:
        cause = "turns favorable at no rising count of these tags"
        chance = sum(c.probability for c in counts.counts if (c.expectation or 0) > 0)
        if chance < Fraction(1, 10**9):
            cause = "has no trigger: with these tags no count favors the bettor"
            cause += " as often as once in a billion coups" if chance else ""
        raise InputError(
            Phrase(
                "{} {}, {} cards in. Give a {trigger}, or other tags.", key, cause, counting.dealt
            )
        )
    return round(counts.break_even, 2)


def _checked_cut(cut_card: int | str, assumptions: Assumptions) -> int:
    shoe = assumptions.shoe
    if shoe.size is None or shoe.size > MOST_CARDS_IN_INT64:
        raise LimitError(
            f"simulate deals shoes of up to {MOST_CARDS_IN_INT64:,} cards. Use fewer decks."
        )
    burn = max(burn_for(card) for card, held in zip(DECK, shoe.counts, strict=True) if held)
    deepest = shoe.size - burn - 1
    if deepest < SHALLOWEST_CUT:
        raise InputError(
            f"{shoe.size} cards are too few to burn {burn + 1} and still finish the last coup."
            f" Use at least {SHALLOWEST_CUT + burn + 1}."
        )
    with about("cut_card"):
        cut = _CUT_CARD.reader(cut_card)
        if cut < SHALLOWEST_CUT:
            raise InputError(
                f"{cut} is too deep: the last coup could run out of cards."
                f" Use {SHALLOWEST_CUT} or more."
            )
        if cut > deepest:
            raise InputError(f"{cut} could fall among the burned cards. Use {deepest} or less.")
    return cut


def _check_cost(job: Job) -> None:
    """Some bets on the ranks and suits of six cards are thousands of times slower than others."""
    per_coup = job.pricer().batch.steps(job.assumptions.shoe)
    per_shoe = per_coup * sum(job.assumptions.shoe.counts) // 5
    if per_shoe * job.shoes > MAX_SUIT_STEPS:
        raise LimitError(
            Phrase(
                "these bets on suits take {:,} steps a shoe here, and the limit is {:,} in all. Use"
                " {shoes:{}} or fewer.",
                per_shoe,
                MAX_SUIT_STEPS,
                MAX_SUIT_STEPS // per_shoe,
            )
        )


QUESTION = Question(
    "simulate",
    simulate,
    [_TAGS, _TRIGGER, _CUT_CARD, _SHOES, _SEED, _JOBS, _SCHEDULER, *GAME, *BETS, *MONEY],
    help="Deals whole shoes, and estimates what a count, or perfect play, wins.",
    examples=['--bet dragon-7 --trigger 4 --tags "4=-1 5=-1 6=-1 7=-1 8=2 9=2"'],
    shown_with=[FORMAT, DIGITS, VALUE, OUTPUT_FILE],
    progress="Dealing",
)
