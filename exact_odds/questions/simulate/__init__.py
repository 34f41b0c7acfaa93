"""The `simulate` command, which estimates what counting cards wins over whole shoes.

Shoes are dealt as a casino deals them, and each coup is scored by its exact expectation.
"""

import secrets
from contextlib import closing
from fractions import Fraction
from itertools import accumulate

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
    WagerOption,
    WritingOptions,
)
from exact_odds.pricing.assumptions import (
    Assumptions,
    assume_coups,
    check_stake_for_chips,
    chosen_bets,
    is_capped,
    warn_of_an_idle_cap,
    with_bets,
)
from exact_odds.pricing.paytables import repriced_for_money
from exact_odds.pricing.wagers import read_wagers, with_meter_fed_by_wagers
from exact_odds.questions import Question
from exact_odds.questions.simulate.counters import CountOptions, counters_for
from exact_odds.questions.simulate.dealing import burn_for
from exact_odds.questions.simulate.estimates import Purse
from exact_odds.questions.simulate.result import Simulation, simulation_of
from exact_odds.questions.simulate.scoring import Job, Tally
from exact_odds.questions.simulate.workers import MAX_JOBS, played
from exact_odds.reading.bets import key_in
from exact_odds.reading.numbers import read_amount, read_share
from exact_odds.reading.rules import MAX_BURN
from exact_odds.sessions.play import Progress

USUAL_CUT = 14
SHALLOWER_CUTS = (26, 52, 78, 104)
MAX_SHOES = 1_000_000_000
MAX_SUIT_STEPS = 2_000_000_000_000  # about half an hour on one core


class SimulationOptions(CountOptions, WagerOption, BetOptions):
    cut_card: Option[int | str, int] = Option(
        "Cut card", "N", "Cards behind the cut card; 14 by default.", whole(0), default=USUAL_CUT
    )
    burn: Whole = Option(
        "Burn",
        "N",
        f"Cards burned unseen before each coup, up to {MAX_BURN}, in place of the game's own.",
        whole(0, MAX_BURN),
    )
    last_coup: Whole = Option(
        "Last coup", "N", "The counted bets are closed after this coup of each shoe.", whole(1)
    )
    pace: Amount = Option("Pace", "N", "Coups an hour: also give the win per hour.", read_amount)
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
    job = job_of(options)
    tally = tallied(job, options.jobs or 1, options.scheduler, options.progress)
    return simulation_of(job, tally, purse_of(options))


def job_of(options: SimulationOptions) -> Job:
    """Plan what `simulate` would deal, without dealing it, so that the page can do so in parts."""
    assumptions, wagered = _assumed(options)
    burn = assumptions.game.burn if options.burn is None else options.burn
    cuts = cut_cards(options.cut_card, assumptions, burn)
    counters = counters_for(options, assumptions)
    assumptions = assumptions._replace(bets={key: assumptions.bets[key] for key in counters})
    seed = secrets.randbits(32) if options.seed is None else options.seed
    job = Job(assumptions, wagered, counters, cuts, options.shoes, seed, burn, options.last_coup)
    capped = [is_capped(key, assumptions, max(job.spread_of(key))) for key in counters]
    capped += [is_capped(key, wagered) for key in wagered.bets] if wagered else []
    warn_of_an_idle_cap(assumptions, capped)
    _check_cost(job)
    _check_purse(job, options.bankroll, options.risk)
    return job


def purse_of(options: SimulationOptions) -> Purse:
    return Purse(options.bankroll, options.risk, options.pace)


def tallied(
    job: Job, jobs: int = 1, scheduler: str | None = None, progress: Progress | None = None
) -> Tally:
    with closing(played(job, jobs, scheduler)) as chunks:  # closing stops the workers
        for tally in accumulate(chunks, Tally.plus):
            if progress:
                progress(int(tally.shoes_by_coups.sum()), job.shoes)
    return tally


def _assumed(options: SimulationOptions) -> tuple[Assumptions, Assumptions | None]:
    """Return the assumptions of the counted bets, and those of the wagers if there are any."""
    check_stake_for_chips(options)
    assumptions = assume_coups(options)
    bets, amounts = read_wagers(options, assumptions, default=())
    counted = chosen_bets(options, assumptions, beside=bets)
    if bets and key_in("".join(options.pays)) != "all":  # that is for the counted bets alone
        bets = repriced_for_money(bets, options, beside=counted)
    assumptions = with_bets(assumptions, counted, options, beside=bets, wins_vary=True)
    for key, bet in [*assumptions.bets.items(), *bets.items()]:
        if bet.multipliers:
            raise LimitError(
                f"{key} has random multipliers, which take too long to price before every coup."
                " Its effects of removal, and its edge at each count, can still be found."
            )
    if not bets:
        return assumptions, None
    wagered = assumptions._replace(bets=bets, wagers=amounts)
    if not any(bet.has_jackpot for bet in assumptions.bets.values()):
        wagered = with_meter_fed_by_wagers(wagered)
    return assumptions._replace(terms=wagered.terms), wagered


def _check_purse(job: Job, bankroll: Fraction | None, risk: Fraction | None) -> None:
    if risk == 0:
        raise InputError.phrased(
            "{risk}: in endless play no bankroll is wholly safe. Ask for more than 0%."
        )
    outlay = max(job.outlay([key]) for key in job.counters)
    if bankroll is not None and bankroll < outlay:
        raise InputError.phrased(
            "{bankroll}: {} does not cover one coup, which takes {}. Raise it, or lower {stake}.",
            amount_text(bankroll),
            amount_text(outlay),
        )


def cut_cards(cut: int, assumptions: Assumptions, burn: int) -> tuple[int, ...]:
    """Check the cut card. Return it, and then the usual shallower ones that the shoe allows."""
    shoe = assumptions.shoe
    if shoe.size is None or shoe.size > MOST_CARDS_IN_INT64:
        raise LimitError(
            f"simulate deals shoes of up to {MOST_CARDS_IN_INT64:,} cards. Use fewer decks."
        )
    opening_burn = max(burn_for(DECK[place]) for place in shoe.places_held)
    deepest, stride = shoe.size - opening_burn - 1, burn + assumptions.game.most_cards
    if deepest < (two_coups := max(2 * stride, stride + DRAW_SIZE) - 1):
        raise InputError(
            f"{shoe.size} cards are too few to burn {opening_burn + 1} and still finish the last"
            f" coup. Use at least {two_coups + opening_burn + 1}."
        )
    with about("cut_card"):
        # Pricing a coup takes six unseen cards, which burned ones otherwise make up.
        if not burn and stride < DRAW_SIZE and cut < two_coups:
            raise InputError(
                f"{cut} is too deep for this game with no burn: the last coup could have too few"
                f" unseen cards to be priced. Use {two_coups} or more."
            )
        if cut > deepest:
            raise InputError(f"{cut} could fall among the burned cards. Use {deepest} or less.")
    return cut, *(each for each in SHALLOWER_CUTS if cut < each <= deepest)


def _check_cost(job: Job) -> None:
    """Refuse a job that would take too long, as bets on the suits of six cards can."""
    for key in job.assumptions.bets:
        job.nets(key)  # which refuses wagers that are too slow, before any worker starts
    per_coup = job.pricer(job.counters).batch.steps(job.assumptions.shoe)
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
    examples={
        "What does a Dragon 7 counter win?": (
            '--bet dragon-7 --trigger 4 --tags "4=-1 5=-1 6=-1 7=-1 8=2 9=2"'
        ),
        "What does an EZ table lose to a counter in an hour?": (
            "--bet dragon-7 --bet panda-8 --level 2 --pace 60"
        ),
        "What bankroll does a counter need?": (
            "--bet dragon-7 --stake 25 --wager banker=25 --risk 5%"
        ),
    },
    shown_with=_OutputOptions,
    progress="Dealing",
)
