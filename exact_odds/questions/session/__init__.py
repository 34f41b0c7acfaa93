"""Money over many coups: luck, ruin, systems and rebates."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any, Unpack

from exact_odds.bets.bet import pays_amounts
from exact_odds.catalog import system_names
from exact_odds.catalog.betting_systems import SystemSource, load_system
from exact_odds.errors import InputError, LimitError, blaming, warn
from exact_odds.logs import LogSource
from exact_odds.logs.options import LOG, READING, ReadingOptions, reading_taken_from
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
from exact_odds.pricing.deals import REBATE, ROLLING
from exact_odds.pricing.wagers import WagerOptions, assume_wagers, coup_nets, fees
from exact_odds.questions import Question
from exact_odds.questions.session.figures import Asked, figures_of
from exact_odds.questions.session.replay import ReplayAlone, played_back, recorded_coups
from exact_odds.questions.session.result import Session, plan_stated
from exact_odds.questions.session.sides import sides_of
from exact_odds.reading.numbers import Number, read_amount, read_number
from exact_odds.reading.rebates import Rebates
from exact_odds.reading.shoes import ShoeSource
from exact_odds.sessions.bankroll import bankroll_for
from exact_odds.sessions.methods import ending_of
from exact_odds.sessions.play import Play, Progress
from exact_odds.wording import Phrase, named

TOPIC = "Plan or judge a session"

MAX_COUPS = 1_000_000_000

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


_SIDE: Option[Any] = Option(
    "side",
    "Side",
    "RULE",
    'Moves the main wager: follow, opposite, avant-dernier, or patterns such as "PPP=banker'
    ' BBB=player".',
    types=("string", "object"),
)
_REPLAY = LOG.but(
    keyword="replay",
    flag="--replay",
    label="Replay",
    help="Play the plan on this log's coups.",
    positional=False,
    required=False,
)
_PLAN: OptionList = [
    WAGERS,
    _COUPS,
    BANKROLL,
    RISK,
    _GOAL,
    _SYSTEM,
    _SIDE,
    _TABLE_LIMIT,
    _RESULT,
    REBATE,
    ROLLING,
]


class SessionOptions(WagerOptions, ReadingOptions, total=False):
    pass


def session(
    shoe: ShoeSource | None = None,
    *,
    coups: int | str | None = None,
    bankroll: Number | None = None,
    risk: Number | None = None,
    goal: Number | None = None,
    system: SystemSource | None = None,
    side: str | Mapping[str, str] | None = None,
    table_limit: Number | None = None,
    result: Number | None = None,
    rebate: Rebates | None = None,
    rolling: Number | None = None,
    replay: LogSource | None = None,
    exact: bool = False,
    progress: Progress | None = None,
    **options: Unpack[SessionOptions],
) -> Session | ReplayAlone:
    """The distribution of the net after `coups`, or at ruin or `goal`; with none, of one coup.

    Each coup is dealt afresh from the shoe. `exact` insists on fractions.

    >>> found = session(wagers={"banker": 1}, bankroll=10, goal=10).session
    >>> f"{found.goal.decimal:.4%}", found.goal.error_bound < 1e-15
    ('41.5944%', True)
    """
    most, limit = _COUPS.optional(coups), _TABLE_LIMIT.optional(table_limit)
    money, target = BANKROLL.optional(bankroll), _GOAL.optional(goal)
    asked = Asked(
        RISK.optional(risk),
        _RESULT.optional(result),
        REBATE.optional(rebate) or (),
        ROLLING.optional(rolling),
    )
    with blaming("system"):
        ladder = load_system("flat" if system is None else system)
    reading = reading_taken_from(others := dict(options))
    _check_replay(replay, reading, {"coups": coups, "result": result})
    assumptions = assume_wagers(shoe, others, either_side=side is not None)
    by_side, sides = ({"": assumptions}, None) if side is None else sides_of(side, assumptions)
    coup = coup_nets(assumptions)
    recorded = None if replay is None else recorded_coups(replay, reading, by_side)
    play = Play(
        sides.payoffs()[0] if sides else coup.payoff,
        sum(assumptions.wagers.values(), Fraction(0)),
        fees(assumptions),
        ladder,
        limit,
        len(recorded.winners) if recorded else most,
        money,
        target,
        sides,
    )
    play = _checked(play, assumptions, finds_bankroll=asked.risk is not None)
    if asked.risk is not None:
        play = replace(play, bankroll=bankroll_for(play, asked.risk, progress))
    with blaming("replay"):
        replayed = recorded and played_back(play, recorded)
    how_read = recorded and recorded.log.how_read
    asked = asked._replace(result=replayed.net) if replayed else asked
    try:
        ending = ending_of(play, exact=exact, progress=progress, or_looser=True)
        figures = figures_of(ending, play, list(by_side.values()), asked)
    except LimitError:
        if not (replayed and how_read):
            raise
        if exact or asked.tiers or asked.rolling:
            raise LimitError.phrased(
                "this plan can end in too many ways to work out its averages. For the replay"
                " alone, drop any {rebate}, {rolling} and {exact}."
            ) from None
        return ReplayAlone(assumptions, replayed, plan_stated(assumptions, play, asked), how_read)
    if limit is not None and limit < play.wagered:  # then no coup is played at the wagers as given
        scaled = {key: amount * limit / play.wagered for key, amount in assumptions.wagers.items()}
        coup = coup_nets(assumptions._replace(wagers=scaled))
    return Session(assumptions, play, *asked, coup, figures, replayed, how_read)


def _check_replay(replay: object, reading: Mapping[str, Any], from_log: Mapping[str, Any]) -> None:
    if replay is None and reading:
        raise InputError.phrased(
            "{} says how to read a log. Add {replay}, or drop it.", named(min(reading))
        )
    for keyword, given in from_log.items():
        if replay is not None and given is not None:
            raise InputError.phrased("{replay} sets {} from the log. Drop one.", named(keyword))


def _checked(play: Play, assumptions: Assumptions, *, finds_bankroll: bool) -> Play:
    if finds_bankroll and play.bankroll is not None:
        raise InputError.phrased(
            "{risk} finds the bankroll, so it takes the place of {bankroll}. Keep one."
        )
    if play.coups is None:
        if play.sides and not play.least_drift:
            raise InputError.phrased(
                "the sides do not both lose, or both win, so {side} needs {coups}. Add that."
            )
        if play.goal is None and finds_bankroll and play.least_drift <= 0:
            raise InputError.phrased("{risk} needs an end to the play. Add {coups} or {goal}.")
        if play.goal is not None and play.bankroll is None and not finds_bankroll:
            raise InputError.phrased(
                "{goal} alone may never be reached. Add {bankroll} or {coups}."
            )
        if play.goal is None and play.bankroll is not None and not play.least_drift:
            raise InputError.phrased(
                "these wagers are fair, so a bankroll alone is lost in the end, but lasts for"
                " ever on average. Add {coups} or {goal}."
            )
        if play.goal is None and play.bankroll is None and not finds_bankroll:
            if play.sides:
                raise InputError.phrased("{side} goes by earlier coups. Add {coups}.")
            if not play.system.is_flat and play.system.stake(play.system.start, None) == 1:
                warn(
                    Phrase(
                        "{system} has no effect on one coup. Add {coups}, or {bankroll} and {goal}."
                    )
                )
            play = replace(play, coups=1)
    capped = play.first_multiple < play.system.stake(play.system.start, None)
    if capped:
        warn(Phrase("the wagers are over {table_limit}, so they are scaled down to it."))
    if assumptions.terms.chip and (capped or not play.system.is_flat):
        raise InputError.phrased(
            "{chip} needs stakes that never change. Drop it, or {system} and {table_limit}."
        )
    for key, bet in assumptions.bets.items():
        if pays_amounts(bet) and (capped or not play.system.is_flat):
            raise InputError.phrased(
                "{} pays fixed amounts, so it needs a stake that never changes. Drop it, or"
                " {system} and {table_limit}.",
                key,
            )
        if bet.fee and bet.offered and not play.system.is_flat:
            raise InputError.phrased(
                "{} charges its fee on some coups only, which a system cannot follow. Drop"
                " {system}.",
                key,
            )
    return play


QUESTION = Question(
    "session",
    session,
    [*_PLAN, _REPLAY, *GAME, *PAYOUTS, *CHIPS, *COUP, *READING, EXACT],
    examples=[
        "--wager banker=10000 --coups 600 --result 400000",
        "--wager banker=25 --coups 200 --risk 5%",
        "--system martingale --bankroll 255 --goal 50",
        "--side follow --system paroli --replay my-shoes.csv",
    ],
    progress="Working",
)
