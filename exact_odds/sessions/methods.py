"""Chooses the method that solves a session, and solves a short one exactly, in integers."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from math import ceil, isqrt, log10
from operator import neg

from exact_odds.enclosed import Enclosed
from exact_odds.errors import InputError, LimitError
from exact_odds.sessions.blocks import LOOSEST, MAX_WORK, TooLargeError
from exact_odds.sessions.doubling import by_doubling
from exact_odds.sessions.ending import ZERO, Bounds, Ending, Slack, Totals, exact_arrays
from exact_odds.sessions.play import Play, Progress
from exact_odds.sessions.scattered import by_scattering
from exact_odds.sessions.stepping import by_stepping, by_trimming, may_drop_states
from exact_odds.sessions.systems import Ladder
from exact_odds.sessions.unending import (
    CHANCE_OF_REACHING_CEILING,
    by_visits,
    chance_of_lasting,
    height_out_of_reach,
)
from exact_odds.wording import Phrase, Text, listed_phrases

ALWAYS_EXACT_COUPS = 20
MAX_EXACT_WORK = 40_000_000  # multiplications of long integers: about 20 seconds
CHEAP_WORK = 200_000
Choice = tuple[object, Callable[[], Ending | None]]  # whether a method suits a play; the method
_MANY_UNITS = 200  # in one coup's swing; Banker alone has 20
_FINE_UNITS = 10
_LONG_COUPS = 20_000
_SHORT_COUPS = 50  # a fraction grows by about 14 digits a coup
_BITS_PER_UNIT_OF_WORK = 2_000
_WORK_PER_RUNG, _FEW_RUNGS = 100, 1_000  # Labouchere may have a new rung for every path


def in_fractions(play: Play, most_work: int = MAX_EXACT_WORK) -> Ending | None:
    """Solve a session exactly; None if that cannot be done within `most_work`."""
    if (play.floor(0) or 0) > 0:
        return by_listing(play, 0, most_work)  # not even the first coup is covered
    if play.coups is None:
        return by_visits(play, most_work, or_enclosed=False)
    return by_listing(play, play.coups, most_work)


def ways_to_shrink(play: Play) -> Phrase:
    """List the changes that would make a session small enough, as words to follow "Try"."""
    ways: list[Text] = [Phrase("fewer {coups}" if play.coups else "a limit on {coups}")]
    if play.goal is not None:
        ways.append(Phrase("a smaller {goal}"))
    elif play.bankroll is not None:
        ways.append(Phrase("a {goal}"))
    is_unbounded = play.system.largest_stake(None) is None
    if is_unbounded and play.bankroll is None:
        ways.append(Phrase("a {bankroll}"))
    if not isinstance(play.system, Ladder):  # a table limit would not make its states fewer
        ways += [Phrase("a smaller {bankroll}")] if play.bankroll else []
    elif is_unbounded:
        ways.append(Phrase("a lower {table_limit}" if play.table_limit else "a {table_limit}"))
    if play.swing > _MANY_UNITS * play.unit:
        ways.append("rounder amounts (100 with 0.50 costs far less than with 0.37)")
    return listed_phrases(ways, "or")


def ending_of(
    play: Play, *, exact: bool = False, progress: Progress | None = None, is_a_trial: bool = False
) -> Ending:
    """Solve a session by the first method that works, or raise LimitError if none does.

    `exact` insists on fractions. Otherwise the bound is wider where a tight one costs too much,
    except in a trial of one bankroll among many, which also gets only a fifth of the work.
    """
    if play.coups is None and not any(play.nets):
        raise InputError.phrased("these wagers always push, so play would never end. Give {coups}.")
    play = play.without_idle_barriers()
    if exact:
        if ending := in_fractions(play):
            return ending
        raise _too_long_for_fractions(play)
    most_work = MAX_WORK // 5 if is_a_trial else MAX_WORK
    looser = [] if is_a_trial else _loose_methods(play, progress)
    for suits, method in [*_tight_methods(play, progress, most_work), *looser]:
        with suppress(TooLargeError):  # some find out only on the way
            if suits and (ending := method()):
                return ending
    cause = f"this session is too large to compute to within {LOOSEST:.1%}."
    raise LimitError.phrased("{} Try {}.", cause, ways_to_shrink(play))


def _tight_methods(play: Play, progress: Progress | None, most_work: int) -> list[Choice]:
    """List the methods whose bounds are tight, the cheapest first."""
    coups, is_ladder = play.coups or 0, isinstance(play.system, Ladder)
    has_no_end = not coups and play.goal is None
    is_a_sum = coups and play.is_steady and not play.has_barriers
    is_always_exact = coups <= ALWAYS_EXACT_COUPS and play.system.is_flat
    # On a system of many rungs each holds few nets, unless a commission has long spread them.
    is_spread = coups > _SHORT_COUPS and _FINE_UNITS <= play.wagered / play.unit < _MANY_UNITS
    scatters = not is_spread if may_drop_states(play) else coups <= ALWAYS_EXACT_COUPS
    listing_work = MAX_EXACT_WORK if is_always_exact else CHEAP_WORK
    trimming = partial(by_trimming, play, progress, most_work * 2 // 3, negligible=1e-13)
    return [
        ((play.floor(0) or 0) > 0, partial(in_fractions, play)),
        (has_no_end, partial(_with_a_bankroll_alone, play)),
        (not coups, partial(by_visits, play, CHEAP_WORK)),
        (0 < coups <= _SHORT_COUPS, partial(by_listing, play, coups, listing_work)),
        (is_a_sum, partial(by_doubling, play, progress, most_work)),
        (_outlasts_its_bankroll(play), partial(_solve_as_unlimited, play, 1e-15)),
        (is_ladder and not is_a_sum, partial(by_stepping, play, progress, most_work)),
        (not is_ladder and scatters, partial(by_scattering, play, progress)),
        (not is_ladder and may_drop_states(play), trimming),
    ]


def _loose_methods(play: Play, progress: Progress | None) -> list[Choice]:
    """List the methods that drop unlikely states, and so have wider bounds."""
    if not (play.coups and may_drop_states(play) and isinstance(play.system, Ladder)):
        return []
    is_dense = play.bankroll is not None and play.wagered < _MANY_UNITS * play.unit
    trimming = partial(by_trimming, play, progress, MAX_WORK * 2 // 3)
    return [
        (is_dense, trimming),
        (True, partial(by_scattering, play, progress)),
        (not is_dense, trimming),
        (_outlasts_its_bankroll(play), partial(_solve_as_unlimited, play, LOOSEST / 2)),
    ]


def _with_a_bankroll_alone(play: Play) -> Ending:
    ending = _winning_for_ever(play) if play.least_drift > 0 else by_visits(play, CHEAP_WORK)
    if ending:
        return ending
    cause = (
        "a lucky bettor can win too many different amounts to compute"
        if play.largest_multiple
        else "this system's stakes and a lucky bettor's winnings can grow without limit"
    )
    raise LimitError.phrased(
        "with a bankroll alone, {}.{} Add {coups} (the most to play) or {goal} (the win at"
        " which to stop).",
        cause,
        " The money runs out in the end." if play.least_drift < 0 else "",
    )


def _outlasts_its_bankroll(play: Play) -> bool:
    return play.is_steady and play.spends_its_bankroll and (play.coups or 0) > _LONG_COUPS


def _solve_as_unlimited(play: Play, most_chance: float) -> Ending | None:
    """Ignore the limit on coups, if play lasts that long with at most `most_chance`."""
    chance, more_coups = chance_of_lasting(play, coups := play.coups or 0)
    endless = replace(play, coups=None)
    if chance > most_chance or not (ending := by_visits(endless, 0)):
        return None
    doubt, unplayed = Enclosed(0, Fraction(chance)), Enclosed(0, Fraction(more_coups))
    slack = replace(ending.slack, missing=ending.slack.missing + 2 * doubt.bound)
    farthest = coups * play.swing * play.first_multiple
    return replace(
        ending,
        slack=slack,
        reach=ending.reach + isqrt(int(farthest**2 * doubt.bound / slack.missing)) + 1,
        coups=ending.coups + unplayed,
        multiples=ending.multiples + unplayed * play.first_multiple,
        ruin=ending.ruin + doubt,
        goal=ending.goal + doubt if play.goal else ending.goal,
    )


def _winning_for_ever(play: Play) -> Ending | None:
    """Solve endless play of a winning game, using a goal from which ruin is all but impossible."""
    if not (most := play.largest_multiple):
        return None
    depth = max(height_out_of_reach(payoff.map(neg)) for payoff in play.payoffs)
    goal = (ceil(depth) + play.wagered + play.fee) * most
    if not (ending := by_visits(replace(play, goal=goal), 0)):
        return None
    doubt = Fraction(2 * CHANCE_OF_REACHING_CEILING) if depth else 0
    return replace(
        ending,
        slack=replace(ending.slack, missing=ending.slack.missing + doubt),
        ruin=ending.ruin + Enclosed(0, doubt),
        goal=ZERO,
        for_ever_from=goal,
    )


def _too_long_for_fractions(play: Play) -> LimitError:
    if play.coups is None and play.goal is None:
        return LimitError.phrased("{exact} needs an end to the play. Add {goal}, or drop {exact}.")
    span = ((play.bankroll or 0) + (play.goal or 0)) / play.unit
    digits = ceil((play.coups or span) * Fraction(log10(play.payoff.total)))
    return LimitError.phrased(
        "{exact}: each net would need a fraction of about {:,} digits, and working them out is"
        " over the limit of {:,} steps. Drop it: the bounds are proved.",
        digits,
        MAX_EXACT_WORK,
    )


def by_listing(play: Play, coups: int, most_work: int) -> Ending | None:
    """Solve a session exactly, coup by coup; None if that would take more than `most_work`."""
    total = play.payoff.total
    playing: dict[int, Counter[int]] = {0: Counter({0: 1})}
    stopped: list[Counter[int]] = []  # after each coup
    totals, work, before = Totals(), 0, 1
    for coup in range(coups + 1):
        # Weights are out of total ** coup, so the sums so far are scaled up as they go.
        totals = Totals(*(part * total for part in vars(totals).values()))
        stopped.append(Counter())
        for rung, weights in playing.items():
            floor = play.floor(rung)
            for net, weight in list(weights.items()):
                if play.ceiling is not None and net >= play.ceiling:
                    totals.goal += weight
                elif floor is not None and net < floor:
                    totals.ruin += weight
                elif coup < coups:
                    continue
                stopped[-1][net] += weights.pop(net)
        cost = sum(map(len, playing.values())) * len(play.payoff.weights)
        cost += _WORK_PER_RUNG * max(len(playing) - _FEW_RUNGS, 0)
        cost *= 1 + coup * total.bit_length() // _BITS_PER_UNIT_OF_WORK
        # Costs grow at least as they just did, unless play is hemmed in.
        growth, left, before = max(cost - before, 0), coups - coup, cost
        work += cost
        if work + left * cost + growth * min(left, 4 * coup) * left // 2 > most_work:
            return None
        moved: dict[int, Counter[int]] = {}
        for rung, weights in playing.items():
            totals.add_coup(play, rung, weights.total())
            for shift, next_rung, ways in play.steps(rung) if weights else ():
                into = moved.setdefault(next_rung, Counter())
                for net, weight in weights.items():
                    into[net + shift] = into.get(net + shift, 0) + weight * ways
        if not (playing := moved):
            break
    final: Counter[int] = Counter()
    scale = 1
    for weights in reversed(stopped):
        final.update({net: weight * scale for net, weight in weights.items()})
        scale *= total
    return totals.ending(play, exact_arrays(final), Slack(scale // total), Bounds())
