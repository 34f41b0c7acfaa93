"""Chooses how to work a session out."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from math import ceil, isqrt, log10
from operator import neg

from exact_odds.enclosed import Enclosed
from exact_odds.errors import InputError, LimitError
from exact_odds.sessions import unending
from exact_odds.sessions.blocks import LOOSEST, MAX_WORK, TooLargeError, too_large
from exact_odds.sessions.doubling import by_doubling
from exact_odds.sessions.ending import ZERO, Ending
from exact_odds.sessions.listing import by_listing
from exact_odds.sessions.play import Play, Progress
from exact_odds.sessions.scattered import by_scattering
from exact_odds.sessions.stepping import by_stepping, by_trimming
from exact_odds.sessions.systems import Ladder
from exact_odds.sessions.tallies import may_drop_states, spends_its_bankroll
from exact_odds.wording import Phrase, Text, listed_phrases

ALWAYS_EXACT_COUPS = 20
MAX_EXACT_WORK = 40_000_000  # multiplications of long integers: about 20 seconds
CHEAP_WORK = 200_000
_MANY_UNITS = 200  # in one coup's swing; Banker alone has 20
_FINE_UNITS = 10
_LONG_COUPS = 20_000
_SHORT_COUPS = 50  # a fraction grows by about 14 digits a coup


def in_fractions(play: Play, most_work: int = MAX_EXACT_WORK) -> Ending | None:
    if play.bankroll is not None and (play.floor(0) or 0) > 0:
        return by_listing(play, 0, most_work)  # not even the first coup is covered
    if play.coups is None:
        return unending.solved(play, most_work, or_enclosed=False)
    return by_listing(play, play.coups, most_work)


def ways_to_shrink(play: Play) -> Phrase:
    """What to change in a session that is too large, to follow "Try"."""
    ways: list[Text] = [Phrase("fewer {coups}") if play.coups else Phrase("a limit on {coups}")]
    if play.goal is not None:
        ways.append(Phrase("a smaller {goal}"))
    elif play.bankroll is not None:
        ways.append(Phrase("a {goal}"))
    is_unbounded = play.system.largest_stake(None) is None
    if is_unbounded and play.bankroll is None:
        ways.append(Phrase("a {bankroll}"))
    if not isinstance(play.system, Ladder):  # a table limit leaves its states as many
        ways += [Phrase("a smaller {bankroll}")] if play.bankroll else []
    elif is_unbounded:
        ways.append(
            Phrase("a {table_limit}")
            if play.table_limit is None
            else Phrase("a lower {table_limit}")
        )
    if play.swing > _MANY_UNITS * play.unit:
        ways.append("rounder amounts (100 with 0.50 costs far less than with 0.37)")
    return listed_phrases(ways, "or")


def ending_of(
    play: Play,
    *,
    exact: bool = False,
    progress: Progress | None = None,
    most_work: int = MAX_WORK,
    or_looser: bool = False,
) -> Ending:
    """Where a tight bound is out of reach, `or_looser` takes the best one that is not."""
    if play.coups is None and not any(play.nets):
        raise InputError.phrased("these wagers always push, so play would never end. Give {coups}.")
    play = without_idle_barriers(play)
    if exact:
        if found := in_fractions(play):
            return found
        raise _too_long(play)
    tries = [partial(_tightly, play, progress, most_work)]
    if or_looser and play.coups and may_drop_states(play) and isinstance(play.system, Ladder):
        trimming = partial(by_trimming, play, progress, MAX_WORK * 2 // 3)
        looser = [trimming, partial(by_scattering, play, progress)]
        is_dense = play.bankroll is not None and play.wagered < _MANY_UNITS * play.unit
        tries += looser if is_dense else looser[::-1]
        tries.append(partial(_outlasted, play, LOOSEST / 2))
    for method in tries:
        with suppress(TooLargeError):
            return method()
    raise LimitError.phrased("{} Try {}.", too_large().problem.text, ways_to_shrink(play))


def _tightly(play: Play, progress: Progress | None, most_work: int) -> Ending:
    if (play.floor(0) or 0) > 0 and (found := in_fractions(play)):
        return found
    if play.coups is None:
        if play.goal is None and play.least_drift > 0:
            return _winning_for_ever(play)
        if found := unending.solved(play, CHEAP_WORK, or_enclosed=True):
            return found
        if play.goal is None:
            raise _climbs_too_high(play)
    elif play.coups <= _SHORT_COUPS:
        always = play.coups <= ALWAYS_EXACT_COUPS and play.system.is_flat
        if found := by_listing(play, play.coups, MAX_EXACT_WORK if always else CHEAP_WORK):
            return found
    if play.coups and play.is_steady and play.bankroll is None and play.goal is None:
        multiple = play.multiple(0)
        payoff = play.payoff.map(lambda net: net * multiple)
        found = by_doubling(payoff, play.coups, progress=progress, most_work=most_work)
        return replace(found, multiples=found.coups * multiple)
    if not isinstance(play.system, Ladder):
        return _on_many_rungs(play, progress, most_work)
    with suppress(TooLargeError):
        return _outlasted(play, 1e-15)
    return by_stepping(play, progress, most_work)


def _on_many_rungs(play: Play, progress: Progress | None, most_work: int) -> Ending:
    """Each rung holds few nets, unless a commission has had many coups to spread them."""
    if not may_drop_states(play):
        if (play.coups or 0) > ALWAYS_EXACT_COUPS:
            raise too_large()
        return by_scattering(play, progress)
    is_spread = _FINE_UNITS * play.unit <= play.wagered < _MANY_UNITS * play.unit
    if not (is_spread and (play.coups or 0) > _SHORT_COUPS):
        with suppress(TooLargeError):
            return by_scattering(play, progress)
    return by_trimming(play, progress, most_work * 2 // 3, negligible=1e-13)


def _outlasted(play: Play, most: float) -> Ending:
    """So many coups that the money is gone long before: as if there were no limit on them."""
    if not (play.is_steady and spends_its_bankroll(play) and (play.coups or 0) > _LONG_COUPS):
        raise too_large()
    chance, more = unending.chance_of_lasting(play, coups := play.coups or 0)
    endless = replace(play, coups=None)
    if chance > most or not (found := unending.solved(endless, 0, or_enclosed=True)):
        raise too_large()
    doubt, unplayed = Enclosed(0, Fraction(chance)), Enclosed(0, Fraction(more))
    slack = replace(found.slack, missing=found.slack.missing + 2 * doubt.bound)
    farthest = coups * play.swing * play.first_multiple
    return replace(
        found,
        slack=slack,
        reach=found.reach + isqrt(int(farthest**2 * doubt.bound / slack.missing)) + 1,
        coups=found.coups + unplayed,
        multiples=found.multiples + unplayed * play.first_multiple,
        ruin=found.ruin + doubt,
        goal=found.goal + doubt if play.goal else found.goal,
    )


def _winning_for_ever(play: Play) -> Ending:
    """A goal so high that ruin all but never follows it stands for never being ruined."""
    if not (most := play.largest_multiple):
        raise _climbs_too_high(play)
    depth = max(unending.height_out_of_reach(each.map(neg)) for each in play.payoffs)
    goal = (ceil(depth) + play.wagered + play.fee) * most
    if not (found := unending.solved(replace(play, goal=goal), 0, or_enclosed=True)):
        raise _climbs_too_high(play)
    doubt = Fraction(2 * unending.CHANCE_OF_SOARING) if depth else 0
    return replace(
        found,
        slack=replace(found.slack, missing=found.slack.missing + doubt),
        ruin=found.ruin + Enclosed(0, doubt),
        goal=ZERO,
        for_ever_from=goal,
    )


def without_idle_barriers(play: Play) -> Play:
    """A bankroll that cannot be lost in so many coups, or a goal that cannot be met, is none."""
    if play.coups is None or not (most := play.largest_multiple):
        return play
    nets = [Fraction(0), *play.nets]
    worst, best = most * play.coups * min(nets), most * play.coups * max(nets)
    safe = play.bankroll is not None and play.bankroll + worst >= most * (play.wagered + play.fee)
    remote = play.goal is not None and play.goal > best
    return replace(
        play, bankroll=None if safe else play.bankroll, goal=None if remote else play.goal
    )


def _climbs_too_high(play: Play) -> LimitError:
    cause = (
        "a lucky bettor can reach more nets than the limit allows"
        if play.largest_multiple
        else "this system's stakes have no limit, and so neither has a lucky bettor's climb"
    )
    return LimitError.phrased(
        "with a bankroll alone, {}.{} Add {coups} (the most to play) or {goal} (the win at"
        " which to stop).",
        cause,
        " The money runs out in the end." if play.least_drift < 0 else "",
    )


def _too_long(play: Play) -> LimitError:
    if play.coups is None and play.goal is None:
        return LimitError.phrased(
            "{exact}: with no goal there are endless states. Add {goal}, or drop it."
        )
    span = ((play.bankroll or 0) + (play.goal or 0)) / play.unit
    digits = ceil((play.coups or span) * Fraction(log10(play.payoff.total)))
    return LimitError.phrased(
        "{exact}: each net would need a fraction of about {:,} digits, and working them out is"
        " over the limit of {:,} steps. Drop it: the bounds are proved.",
        digits,
        MAX_EXACT_WORK,
    )
