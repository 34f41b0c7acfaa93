"""The `simulate` command, which estimates what counting cards wins over whole shoes.

Shoes are dealt as a casino deals them, and each coup is scored by its exact expectation.
"""

import secrets
from collections.abc import Callable
from contextlib import closing
from fractions import Fraction
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from exact_odds.bets.bet import has_jackpot
from exact_odds.document.figures import amount_text
from exact_odds.engine.kernel import MOST_CARDS_IN_INT64
from exact_odds.errors import InputError, LimitError, about
from exact_odds.game.cards import DECK
from exact_odds.game.shoe import DRAW_SIZE
from exact_odds.options import Amount, Option, Whole, Words, taking, whole
from exact_odds.options.shared import (
    BetOptions,
    DigitsOption,
    ShoeOptions,
    StakeOption,
    TagOption,
    WagerOption,
    WritingOptions,
)
from exact_odds.pricing.assumptions import (
    Assumptions,
    assume_coups,
    check_stake_for_chips,
    chosen_bets,
    with_bets,
)
from exact_odds.pricing.paytables import repriced_for_money
from exact_odds.pricing.wagers import fees, read_wagers, with_meter_fed_by_wagers
from exact_odds.questions import Question
from exact_odds.questions.simulate.dealing import burn_for, counter_for
from exact_odds.questions.simulate.estimates import Purse
from exact_odds.questions.simulate.result import Simulation, simulation_of
from exact_odds.questions.simulate.scoring import Job, Tally
from exact_odds.questions.simulate.workers import MAX_JOBS, played
from exact_odds.reading.bets import key_in
from exact_odds.reading.numbers import read_amount, read_number, read_share
from exact_odds.reading.shoes import read_tags
from exact_odds.sessions.play import Progress
from exact_odds.wording import named

USUAL_CUT = 14
SHALLOWER_CUTS = (26, 52, 78, 104)
MAX_START = 1_000_000
MAX_SHOES = 1_000_000_000
MAX_SUIT_STEPS = 2_000_000_000_000  # about half an hour on one core


class SimulationOptions(TagOption, WagerOption, BetOptions):
    tags = TagOption.tags.but(help=f"{TagOption.tags.help} Without them, play is perfect.")
    trigger: Amount = Option(
        "Trigger",
        "T",
        "Bet from this true count up; by default, where the bet breaks even.",
        read_number,
    )
    running_trigger: Amount = Option(
        "Running trigger",
        "R",
        "In place of a true count: bet from this running count up.",
        read_number,
    )
    start: Whole = Option(
        "Starting count",
        "N",
        "What the running count starts at; 0 by default.",
        whole(-MAX_START, MAX_START),
    )
    cut_card: Option[int | str, int] = Option(
        "Cut card", "N", "Cards behind the cut card; 14 by default.", whole(), default=USUAL_CUT
    )
    wagers = WagerOption.wagers.but(
        help="A bet that must be made on every coup, as tables demand.", confused_with=()
    )
    bankroll: Amount = Option(
        "Bankroll",
        "AMOUNT",
        "Also give the chance of ever being ruined with this much.",
        read_amount,
    )
    risk: Amount = Option(
        "Risk of ruin",
        "RATE",
        "Also give the bankroll for this chance of ever being ruined.",
        read_share,
    )
    shoes: Option[int | str, int] = Option(
        "Shoes",
        "N",
        "How many shoes to deal; 10000 by default.",
        whole(1, MAX_SHOES),
        default=10_000,
    )
    seed: Whole = Option(
        "Seed", "N", "Repeats a run; by default a new one, which is printed.", whole(0)
    )
    jobs: Whole = Option(
        "Jobs", "N", "Local processes; 1 by default.", whole(1, MAX_JOBS), local=True
    )
    scheduler: Words = Option(
        "Scheduler", "ADDRESS", "A running Dask cluster, in place of local processes.", local=True
    )
    decks = ShoeOptions.decks.but(help="Fresh decks, 8 by default.")
    stake = StakeOption.stake.but(help="The bet's size in money; 1 by default.")
    progress: Option[Progress, Progress | None] = Option()


class _OutputOptions(WritingOptions, DigitsOption):
    """The options for output. They omit `exact`, since a simulated figure has no fraction."""


@taking(SimulationOptions)
def simulate(options: SimulationOptions) -> Simulation:
    """Estimate the win and the risk of betting whenever the true count reaches `trigger`.

    Left out, `trigger` is where the bet breaks even, three quarters of the way into the shoe.
    With no `tags`, the bettor stakes whenever the exact expectation is positive. A seed gives the
    same answer on any `jobs` local processes or Dask `scheduler`. `progress` is called with the
    shoes done and the shoes in all.

    >>> found = simulate(bets="dragon-7", shoes=100, seed=1).coups_per_shoe
    >>> round(found.estimate), found.standard_error < 1
    (81, True)
    """
    if "jobs" in options and "scheduler" in options:
        raise InputError.phrased("{jobs} and {scheduler} each choose the workers. Keep one.")
    run = run_of(options)
    return run.result(tallied(run.job, options.jobs or 1, options.scheduler, options.progress))


class Run(NamedTuple):
    job: Job
    result: Callable[[Tally], Simulation]


def run_of(options: SimulationOptions) -> Run:
    """Plan what `simulate` would deal, without dealing it, so that the page can do so in parts."""
    trigger, start = _trigger(options)
    assumptions, wagered = _assumed(options)
    purses = purses_for(assumptions, wagered, options.bankroll, options.risk)
    tags = None if options.tags is None else read_tags(options.tags, assumptions.shoe)
    cuts = cut_cards(options.cut_card, assumptions)
    counter = counter_for(assumptions, tags, trigger, start) if tags else None
    seed = secrets.randbits(32) if options.seed is None else options.seed
    _check_cost(job := Job(assumptions, wagered, counter, cuts, options.shoes, seed))
    return Run(job, partial(simulation_of, job, purses=purses, breaks_even=trigger is None))


def tallied(
    job: Job, jobs: int = 1, scheduler: str | None = None, progress: Progress | None = None
) -> Tally:
    with closing(played(job, jobs, scheduler)) as chunks:  # closing stops the workers
        for tally in accumulate(chunks, Tally.plus):
            if progress:
                progress(int(tally.shoes_by_coups.sum()), job.shoes)
    return tally


def _trigger(options: SimulationOptions) -> tuple[Fraction | None, int | None]:
    """Return the count to bet from, and the starting count, which is None for a true count."""
    true, running = options.trigger, options.running_trigger
    if true is not None and running is not None:
        raise InputError.phrased("{trigger} and {running_trigger} each say when to bet. Keep one.")
    if "start" in options and running is None:
        raise InputError.phrased("{start} goes with {running_trigger}. Add that, or drop it.")
    if options.tags is None and (true, running) != (None, None):
        raise InputError.phrased(
            "{} needs {tags}: the bettor stakes when their count reaches it. Give both, or"
            " neither for perfect play.",
            named("trigger" if running is None else "running_trigger"),
        )
    return (true, None) if running is None else (running, options.start or 0)


def _assumed(options: SimulationOptions) -> tuple[Assumptions, Assumptions | None]:
    """Return the assumptions of the counted bets, and those of the wagers if there are any."""
    check_stake_for_chips(options)
    assumptions = assume_coups(options)
    bets, amounts = read_wagers(options, assumptions, default=())
    counted = chosen_bets(options, assumptions, beside=bets)
    if bets and key_in("".join(options.pays)) != "all":  # that is for the counted bets alone
        bets = repriced_for_money(bets, options, beside=counted)
    assumptions = with_bets(assumptions, counted, options, beside=bets)
    for key, bet in [*assumptions.bets.items(), *bets.items()]:
        if bet.multipliers:
            raise LimitError(
                f"{key} has random multipliers, which take too long to price before every coup."
                " Use count or removal."
            )
    if not bets:
        return assumptions, None
    wagered = assumptions._replace(bets=bets, wagers=amounts)
    if not any(map(has_jackpot, assumptions.bets.values())):
        wagered = with_meter_fed_by_wagers(wagered)
    return assumptions._replace(terms=wagered.terms), wagered


def purses_for(
    assumptions: Assumptions,
    wagers: Assumptions | None = None,
    bankroll: Fraction | None = None,
    risk: Fraction | None = None,
) -> dict[str, Purse]:
    """Make a `Purse` for each bet, and refuse a bankroll that does not cover one coup."""
    if risk == 0:
        raise InputError.phrased(
            "{risk}: in endless play no bankroll is wholly safe. Ask for more than 0%."
        )
    wagered = sum(wagers.wagers.values()) + fees(wagers) if wagers else 0
    outlays = {
        key: wagered + (assumptions.terms.stake or 1) * (1 + bet.fee)
        for key, bet in assumptions.bets.items()
    }
    if bankroll is not None and bankroll < max(outlays.values()):
        raise InputError.phrased(
            "{bankroll}: {} does not cover one coup, which takes {}. Raise it, or lower {stake}.",
            amount_text(bankroll),
            amount_text(max(outlays.values())),
        )
    return {key: Purse(outlay, bankroll, risk) for key, outlay in outlays.items()}


def cut_cards(cut: int, assumptions: Assumptions) -> tuple[int, ...]:
    """Check the cut card. Return it, and then the usual shallower ones that the shoe allows."""
    shoe = assumptions.shoe
    if shoe.size is None or shoe.size > MOST_CARDS_IN_INT64:
        raise LimitError(
            f"simulate deals shoes of up to {MOST_CARDS_IN_INT64:,} cards. Use fewer decks."
        )
    burn = max(burn_for(card) for card, held in zip(DECK, shoe.counts, strict=True) if held)
    # Leave cards to finish a coup begun just before the cut card, and to deal and price one more.
    stride = assumptions.game.burn + assumptions.game.most_cards
    least = max(2 * stride, stride + DRAW_SIZE) - 1
    deepest = shoe.size - burn - 1
    if deepest < least:
        raise InputError(
            f"{shoe.size} cards are too few to burn {burn + 1} and still finish the last coup."
            f" Use at least {least + burn + 1}."
        )
    with about("cut_card"):
        if cut < least:
            raise InputError(
                f"{cut} is too deep: the last coup could run out of cards. Use {least} or more."
            )
        if cut > deepest:
            raise InputError(f"{cut} could fall among the burned cards. Use {deepest} or less.")
    return cut, *(each for each in SHALLOWER_CUTS if cut < each <= deepest)


def _check_cost(job: Job) -> None:
    """Refuse a job that would take too long, as bets on the suits of six cards can."""
    for key in job.assumptions.bets:
        job.nets(key)  # which refuses wagers that are too slow, before any worker starts
    per_coup = job.pricer().batch.steps(job.assumptions.shoe)
    per_shoe = per_coup * sum(job.assumptions.shoe.counts) // 5
    if per_shoe * job.shoes > MAX_SUIT_STEPS:
        raise LimitError.phrased(
            "these bets on suits are too slow for so many shoes: one shoe takes {:,} steps,"
            " and the limit is {:,} in all. Use {shoes:{}} or fewer.",
            per_shoe,
            MAX_SUIT_STEPS,
            MAX_SUIT_STEPS // per_shoe,
        )


QUESTION = Question(
    "simulate",
    simulate,
    help="Deals whole shoes, and estimates what a count, or perfect play, wins and risks.",
    examples=[
        '--bet dragon-7 --trigger 4 --tags "4=-1 5=-1 6=-1 7=-1 8=2 9=2"',
        "--bet dragon-7 --stake 25 --wager banker=25 --risk 5%",
    ],
    shown_with=_OutputOptions,
    progress="Dealing",
)
