"""Money over many coups: luck, ruin, systems and rebates."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction

from exact_odds.catalog import load_bet, system_names
from exact_odds.errors import InputError, LimitError, about, blaming, warn
from exact_odds.logs.files import LogSource
from exact_odds.logs.options import ReadingOptions, sent_log
from exact_odds.options import Amount, Option, Whole, taking
from exact_odds.options.shared import (
    ExactOption,
    RebateOptions,
    WagerOption,
    WagerOptions,
    coups_option,
)
from exact_odds.pricing.assumptions import Assumptions
from exact_odds.pricing.odds import counted_hits
from exact_odds.pricing.wagers import assume_wagers, coup_nets, fees, net_of
from exact_odds.questions import Question
from exact_odds.questions.session.figures import Asked, figures_of
from exact_odds.questions.session.replay import ReplayAlone, played_back, recorded_coups
from exact_odds.questions.session.result import Session, plan_stated
from exact_odds.reading.numbers import read_amount, read_number, read_share
from exact_odds.sessions.bankroll import bankroll_for
from exact_odds.sessions.methods import ending_of
from exact_odds.sessions.play import Play, Progress
from exact_odds.sessions.sides import SideResult, Sides, initials, read_patterns
from exact_odds.sessions.systems import FLAT, System, SystemSource, load_system
from exact_odds.wording import Phrase, listed, named

MAX_COUPS = 1_000_000_000


class SessionOptions(RebateOptions, WagerOptions, ReadingOptions, ExactOption):
    wagers = WagerOption.wagers.but()  # so that it is listed first
    coups: Whole = coups_option(
        "Play at most this many. Left out: until ruin or goal, or else one.",
        MAX_COUPS,
        label="Coups, at most",
    )
    bankroll: Amount = Option(
        "Bankroll", "AMOUNT", "Ruin is being unable to cover the next coup.", read_amount
    )
    risk: Amount = Option(
        "Risk of ruin",
        "RATE",
        "In place of a bankroll: find the one with at most this risk of ruin.",
        read_share,
    )
    goal: Amount = Option("Leave when ahead by", "AMOUNT", "Stop once this far ahead.", read_amount)
    hours: Amount = Option(
        "Hours", "H", "In place of the coups: this long, at a pace.", read_amount
    )
    pace: Amount = Option("Pace", "N", "Coups an hour, for the hours.", read_amount)
    system: Option[SystemSource, System | None] = Option(
        "Betting system",
        "NAME|FILE",
        f"{', '.join(system_names())}, or a file.",
        load_system,
        file_name="system.toml",
    )
    side: Option[str | Mapping[str, str], object] = Option(
        "Side",
        "RULE",
        'Moves the main wager: follow, opposite, avant-dernier, or patterns such as "PPP=banker'
        ' BBB=player".',
    )
    table_limit: Amount = Option("Table limit", "AMOUNT", "The most staked on a coup.", read_amount)
    result: Amount = Option("Result", "NET", "Also say how unusual this result is.", read_number)
    replay: Option[LogSource, LogSource | None] = Option(
        "Replay", "LOG", "Play the plan on this log's coups.", sent=sent_log
    )
    progress: Option[Progress, Progress | None] = Option()


@taking(SessionOptions)
def session(options: SessionOptions) -> Session | ReplayAlone:
    """The distribution of the net after `coups`, or at ruin or `goal`; with none, of one coup.

    Each coup is dealt afresh from the shoe. `exact` insists on fractions.

    >>> figures = session(wagers={"banker": 1}, bankroll=10, goal=10).session
    >>> f"{figures.goal.decimal:.4%}", figures.goal.error_bound < 1e-15
    ('41.5944%', True)
    """
    _check_replay(options)
    coups = _coups_asked(options)
    asked = Asked(options.risk, options.result, options.rebate, options.rolling)
    side, limit, exact = options.side, options.table_limit, options.exact
    assumptions = assume_wagers(options, either_side=side is not None)
    by_side, sides = ({"": assumptions}, None) if side is None else _sides_of(side, assumptions)
    coup = coup_nets(assumptions)
    recorded = None if options.replay is None else recorded_coups(options.replay, options, by_side)
    play = Play(
        sides.payoffs()[0] if sides else coup.payoff,
        sum(assumptions.wagers.values(), Fraction(0)),
        fees(assumptions),
        options.system or FLAT,
        limit,
        len(recorded.winners) if recorded else coups,
        options.bankroll,
        options.goal,
        sides,
    )
    if asked.risk is not None and play.bankroll is not None:
        raise InputError.phrased(
            "{risk} finds the bankroll, so it takes the place of {bankroll}. Keep one."
        )
    if play.coups is None:
        play = _with_an_end(play, finds_bankroll=asked.risk is not None)
    _check_stakes(play, assumptions)
    if asked.risk is not None:
        play = replace(play, bankroll=bankroll_for(play, asked.risk, options.progress))
    with blaming("replay"):
        replayed = recorded and played_back(play, recorded)
    how_read = recorded and recorded.log.how_read
    asked = asked._replace(result=replayed.net) if replayed else asked
    try:
        ending = ending_of(play, exact=exact, progress=options.progress)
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
    return Session(assumptions, play, asked, coup, figures, replayed, how_read)


def _coups_asked(options: SessionOptions) -> int | None:
    if options.hours is None and options.pace is None:
        return options.coups
    if options.coups:
        raise InputError.phrased("{hours} and {pace} take the place of {coups}. Drop them, or it.")
    if options.hours is None or options.pace is None:
        raise InputError.phrased(
            "{hours} and {pace} go together, as in {hours:4} {pace:60}. Give both."
        )
    if not 1 <= (coups := int(options.hours * options.pace + Fraction(1, 2))) <= MAX_COUPS:
        raise InputError.phrased(
            "{hours} at that {pace} make {:,} coups. Give 1 to {:,}.", coups, MAX_COUPS
        )
    return coups


def _check_replay(options: SessionOptions) -> None:
    for keyword in ReadingOptions.declared():
        if getattr(options, keyword) and "replay" not in options:
            raise InputError.phrased(
                "{} says how to read a log. Add {replay}, or drop it.", named(keyword)
            )
    for keyword in ("coups", "hours", "result"):
        if keyword in options and "replay" in options:
            raise InputError.phrased("{replay} sets {} from the log. Drop one.", named(keyword))


def _with_an_end(play: Play, *, finds_bankroll: bool) -> Play:
    """Check that play with no limit on coups can end. If nothing stops it, play one coup."""
    has_bankroll = play.bankroll is not None or finds_bankroll
    if play.sides and not play.least_drift:
        raise InputError.phrased(
            "{side} needs {coups}, unless both bets favor the house or both favor the bettor."
        )
    if play.goal is not None and not has_bankroll:
        raise InputError.phrased("{goal} alone may never be reached. Add {bankroll} or {coups}.")
    if play.goal is not None:
        return play
    if finds_bankroll and play.least_drift <= 0:
        raise InputError.phrased("{risk} needs an end to the play. Add {coups} or {goal}.")
    if has_bankroll and not play.least_drift:
        raise InputError.phrased(
            "these wagers are fair, so a bankroll alone is lost in the end, but lasts for"
            " ever on average. Add {coups} or {goal}."
        )
    if has_bankroll:
        return play
    if play.sides:
        raise InputError.phrased("{side} goes by earlier coups. Add {coups}.")
    if not play.system.is_flat and play.system.stake(play.system.start, None) == 1:
        warn(Phrase("{system} has no effect on one coup. Add {coups}, or {bankroll} and {goal}."))
    return replace(play, coups=1)


def _check_stakes(play: Play, assumptions: Assumptions) -> None:
    capped = play.first_multiple < play.system.stake(play.system.start, None)
    if play.system.is_flat and not capped:
        return
    fix = Phrase("Drop it, or " + ("wager within {table_limit}." if capped else "{system}."))
    if assumptions.terms.chip or assumptions.terms.max_win:
        option = named("chip" if assumptions.terms.chip else "max_win")
        raise InputError.phrased(
            "{} needs stakes that never change from the wagers. {}", option, fix
        )
    for key, bet in assumptions.bets.items():
        if bet.pays_amounts:
            cause = f"{key} pays fixed amounts, so it needs a stake that never changes."
            raise InputError.phrased("{} {}", cause, fix)
        if bet.fee and bet.offered and not play.system.is_flat:
            cause = f"{key} charges its fee on some coups only, which a system cannot follow."
            raise InputError.phrased("{} Drop {system}.", cause)
    if capped:
        warn(Phrase("the wagers are over {table_limit}, so they are scaled down to it."))


def _sides_of(written: object, assumptions: Assumptions) -> tuple[dict[str, Assumptions], Sides]:
    game = assumptions.game
    with about("side"):
        patterns = read_patterns(written, game.hands)
        main_bets = {hand: load_bet(hand, game=game) for hand in game.hands}
        main = [hand for hand, bet in main_bets.items() if assumptions.bets.get(hand) == bet]
        if len(main) != 1:
            hands = listed(game.hands, "or")
            raise InputError(
                f"it moves one wager on {hands}, at the usual payouts. Give exactly one."
            )
    by_side = {}
    for hand in sorted(set(patterns.values())):
        keys = {hand if key == main[0] else key: key for key in assumptions.bets}
        bets = {new: assumptions.bets[old] for new, old in keys.items()} | {hand: main_bets[hand]}
        wagers = {new: assumptions.wagers[old] for new, old in keys.items()}
        by_side[hand] = assumptions._replace(bets=bets, wagers=wagers)
    sides = Sides(patterns, {hand: _results(assumed) for hand, assumed in by_side.items()})
    winners = {result.winner for results in sides.results.values() for result in results}
    if not winners >= set("".join(patterns)):
        raise InputError.phrased("{side} waits for a hand that never wins here. Use another rule.")
    return by_side, sides


def _results(assumptions: Assumptions) -> list[SideResult]:
    hit_ways = counted_hits([*assumptions.bets], assumptions, [assumptions.vocabulary.outcome])
    weights: Counter[tuple[Fraction, str]] = Counter()
    for ((outcome,), hits), ways in hit_ways.items():
        weights[net_of(assumptions, hits), initials(assumptions.game)[outcome]] += ways
    return [SideResult(net, winner, weight) for (net, winner), weight in sorted(weights.items())]


QUESTION = Question(
    "session",
    session,
    examples={
        "How likely is a big win on Banker?": "--wager banker=10000 --coups 600 --result 400000",
        "How large a bankroll do I need?": "--wager banker=25 --coups 200 --risk 5%",
        "Does Martingale work?": "--system martingale --bankroll 255 --goal 50",
        "How would a system have done on my shoes?": (
            "--side follow --system paroli --replay my-shoes.csv"
        ),
    },
    progress="Working",
)
