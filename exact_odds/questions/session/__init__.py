"""Money over many coups: luck, ruin, systems and rebates."""

from dataclasses import replace
from fractions import Fraction
from typing import Any, Unpack

from exact_odds.bets.bet import pays_amounts
from exact_odds.catalog import system_names
from exact_odds.catalog.betting_systems import SystemSource, load_system
from exact_odds.enclosed import Enclosed
from exact_odds.errors import InputError, LimitError, blaming, warn
from exact_odds.options import (
    ANY,
    BANKROLL,
    CHIPS,
    COUP,
    COUPS,
    EXACT,
    GAME,
    PAYOUTS,
    RISK,
    WAGERS,
    Option,
    OptionList,
    sent_as_file,
    whole,
)
from exact_odds.pricing.assumptions import Assumptions
from exact_odds.pricing.wagers import CoupNets, WagerOptions, assume_wagers, coup_nets, fees
from exact_odds.questions import Question
from exact_odds.questions.session.result import Session, SessionFigures
from exact_odds.reading.numbers import Number, read_amount, read_number, read_share
from exact_odds.reading.shoes import ShoeSource
from exact_odds.sessions.bankroll import bankroll_for
from exact_odds.sessions.ending import ZERO, Ending
from exact_odds.sessions.histogram import histogram
from exact_odds.sessions.methods import ending_of, in_fractions, ways_to_shrink
from exact_odds.sessions.play import Play, Progress
from exact_odds.wording import Phrase

TOPIC = "Plan or judge a session"

MAX_COUPS = 1_000_000_000
PERCENTILES = (1, 5, 50, 95, 99)

_COUPS = COUPS.but(
    label="Coups, at most",
    help="Play at most this many. Left out: until ruin or goal, or else one.",
    reader=whole(1, MAX_COUPS),
)
_GOAL = Option("goal", "Leave when ahead by", "AMOUNT", "Stop once this far ahead.", read_amount)
_SYSTEM: Option[Any] = Option(
    "system",
    "Betting system",
    "NAME|FILE",
    f"{', '.join(system_names())}, or a file.",
    types=ANY,
    sent=sent_as_file("system.toml"),
)
_TABLE_LIMIT = Option(
    "table_limit", "Table limit", "AMOUNT", "The most staked on a coup.", read_amount
)
_RESULT = Option("result", "Result", "NET", "Also say how unusual this result is.", read_number)
_REBATE = Option(
    "rebate", "Rebate", "RATE", "The share of a final loss that the house returns.", read_share
)
_PLAN: OptionList = [
    WAGERS,
    _COUPS,
    BANKROLL,
    RISK,
    _GOAL,
    _SYSTEM,
    _TABLE_LIMIT,
    _RESULT,
    _REBATE,
]


def session(
    shoe: ShoeSource | None = None,
    *,
    coups: int | str | None = None,
    bankroll: Number | None = None,
    risk: Number | None = None,
    goal: Number | None = None,
    system: SystemSource | None = None,
    table_limit: Number | None = None,
    result: Number | None = None,
    rebate: Number | None = None,
    exact: bool = False,
    progress: Progress | None = None,
    **options: Unpack[WagerOptions],
) -> Session:
    """The distribution of the net after `coups`, or at ruin or `goal`; with none, of one coup.

    Each coup is dealt afresh from the shoe. `exact` insists on fractions.

    >>> found = session(wagers={"banker": 1}, bankroll=10, goal=10).session
    >>> f"{found.goal.decimal:.4%}", found.goal.error_bound < 1e-15
    ('41.5944%', True)
    """
    most, limit = _COUPS.optional(coups), _TABLE_LIMIT.optional(table_limit)
    money, target = BANKROLL.optional(bankroll), _GOAL.optional(goal)
    tolerated, share = RISK.optional(risk), _REBATE.optional(rebate)
    observed = _RESULT.optional(result)
    with blaming("system"):
        ladder = load_system("flat" if system is None else system)
    assumptions = assume_wagers(shoe, options)
    coup = coup_nets(assumptions)
    wagered = sum(assumptions.wagers.values(), Fraction(0))
    play = Play(coup.payoff, wagered, fees(assumptions), ladder, limit, most, money, target)
    play = _checked(play, assumptions, finds_bankroll=tolerated is not None)
    if tolerated is not None:
        play = replace(play, bankroll=bankroll_for(play, tolerated, progress))
    ending = ending_of(play, exact=exact, progress=progress)
    # A tie, as in a fair game, is one that only fractions settle.
    if None in _percentiles(ending).values():
        ending = in_fractions(play) or ending
    figures = _figures(ending, play, coup, observed, share)
    figures = replace(figures, bankroll_needed=None if tolerated is None else play.bankroll)
    for name, figure in vars(figures).items():
        if isinstance(figure, Enclosed) and name != "variance" and not figure.is_tight:
            raise LimitError(
                Phrase(
                    "the error bound of {} is over the limit of 1e-8. Try {}.",
                    name,
                    ways_to_shrink(play),
                )
            )
    if limit is not None and limit < wagered:  # then no coup is played at the wagers as given
        scaled = {key: amount * limit / wagered for key, amount in assumptions.wagers.items()}
        coup = coup_nets(assumptions._replace(wagers=scaled))
    return Session(assumptions, play, tolerated, observed, share, coup, figures)


def _checked(play: Play, assumptions: Assumptions, *, finds_bankroll: bool) -> Play:
    if finds_bankroll and play.bankroll is not None:
        raise InputError(
            Phrase("{risk} finds the bankroll, so it takes the place of {bankroll}. Keep one.")
        )
    if play.coups is None:
        if play.goal is None and finds_bankroll:
            raise InputError(Phrase("{risk} needs an end to the play. Add {coups} or {goal}."))
        if play.goal is not None and play.bankroll is None and not finds_bankroll:
            raise InputError(
                Phrase("{goal} alone may never be reached. Add {bankroll} or {coups}.")
            )
        if play.goal is None and play.bankroll is not None and play.payoff.mean >= 0:
            raise InputError(
                Phrase(
                    "these wagers do not lose on average, so a bankroll alone may last for ever."
                    " Add {coups} or {goal}."
                )
            )
        if play.goal is None and play.bankroll is None:
            if not play.system.is_flat:
                warn(
                    Phrase(
                        "{system} has no effect on one coup. Add {coups}, or {bankroll} and {goal}."
                    )
                )
            play = replace(play, coups=1)
    capped = play.multiple(0) < play.system.stakes[0]
    if capped:
        warn(Phrase("the wagers are over {table_limit}, so they are scaled down to it."))
    if assumptions.terms.chip and (capped or not play.system.is_flat):
        raise InputError(
            Phrase("{chip} needs stakes that never change. Drop it, or {system} and {table_limit}.")
        )
    for key, bet in assumptions.bets.items():
        if pays_amounts(bet) and (capped or not play.system.is_flat):
            raise InputError(
                Phrase(
                    "{} pays fixed amounts, so it needs a stake that never changes. Drop it, or"
                    " {system} and {table_limit}.",
                    key,
                )
            )
        if bet.fee and bet.offered and not play.system.is_flat:
            raise InputError(
                Phrase(
                    "{} charges its fee on some coups only, which a system cannot follow. Drop"
                    " {system}.",
                    key,
                )
            )
    return play


def _percentiles(ending: Ending) -> dict[str, Fraction | None]:
    return {str(level): ending.percentile(Fraction(level, 100)) for level in PERCENTILES}


def _tails(ending: Ending, play: Play, result: Fraction) -> tuple[Enclosed, Enclosed]:
    """The chances of this net or more, and or less. A bound alone cannot say "impossible"."""
    if play.is_above_reach(result):
        return Enclosed(0), Enclosed(1)
    if play.is_below_reach(result):
        return Enclosed(1), Enclosed(0)
    return ending.chance(low=result), ending.chance(high=result)


def _figures(
    ending: Ending, play: Play, coup: CoupNets, result: Fraction | None, rebate: Fraction | None
) -> SessionFigures:
    # Wald's identity: whatever the system, each unit staked has the same expectation.
    expectation, zero = ending.multiples * coup.expectation, Fraction(0)
    if play.system.is_flat and play.bankroll is None and play.goal is None:
        variance = ending.coups * (coup.variance * play.multiple(0) ** 2)
    else:
        variance = ending.variance(expectation)
    at_least, at_most = (None, None) if result is None else _tails(ending, play, result)
    return SessionFigures(
        expectation=expectation,
        ahead=ending.chance(low=zero, ends="(]") if max(coup.nets) > 0 else ZERO,
        even=ZERO if ending.origin % ending.unit else ending.chance(zero, zero),
        behind=ending.chance(high=zero, ends="[)") if min(coup.nets) < 0 else ZERO,
        ruin=ending.ruin,
        goal=ending.goal,
        expected_coups=ending.coups,
        expected_staked=ending.multiples * coup.staked,
        at_least=at_least,
        at_most=at_most,
        rebate_cost=None if rebate is None else ending.expected_loss * rebate,
        break_even_rebate=None if rebate is None else (expectation * -1).over(ending.expected_loss),
        variance=variance,
        percentiles=_percentiles(ending),
        bankroll_needed=None,
        histogram=histogram(ending, play.goal),
    )


QUESTION = Question(
    "session",
    session,
    [*_PLAN, *GAME, *PAYOUTS, *CHIPS, *COUP, EXACT],
    examples=[
        "--wager banker=10000 --coups 600 --result 400000",
        "--wager banker=25 --coups 200 --risk 5%",
        "--system martingale --bankroll 255 --goal 50",
    ],
    progress="Working",
)
