"""Chooses how to work a session out."""

from dataclasses import replace
from fractions import Fraction
from math import ceil, log10

from exact_odds.errors import InputError, LimitError
from exact_odds.sessions import unending
from exact_odds.sessions.blocks import MAX_WORK, TooLargeError
from exact_odds.sessions.doubling import by_doubling
from exact_odds.sessions.ending import Ending
from exact_odds.sessions.listing import by_listing
from exact_odds.sessions.play import Play, Progress
from exact_odds.sessions.stepping import by_stepping
from exact_odds.sessions.systems import GROWTHS
from exact_odds.wording import Phrase, Text, listed_phrases

ALWAYS_EXACT_COUPS = 20
MAX_EXACT_WORK = 40_000_000  # multiplications of long integers: about 20 seconds
CHEAP_WORK = 200_000
_MANY_UNITS = 200  # in one coup's swing; Banker alone has 20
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
    if play.system.beyond in GROWTHS and not play.system.is_flat:
        if play.bankroll is None:
            ways.append(Phrase("a {bankroll}"))
        ways.append(
            Phrase("a {table_limit}")
            if play.table_limit is None
            else Phrase("a lower {table_limit}")
        )
    if play.swing > _MANY_UNITS * play.unit:
        ways.append("rounder amounts (100 with 0.50 costs far less than with 0.37)")
    return listed_phrases(ways, "or")


def ending_of(
    play: Play, *, exact: bool = False, progress: Progress | None = None, most_work: int = MAX_WORK
) -> Ending:
    try:
        return _by_best_method(play, exact, progress, most_work)
    except TooLargeError as error:
        raise LimitError(Phrase("{} Try {}.", error.problem.text, ways_to_shrink(play))) from None


def _by_best_method(play: Play, exact: bool, progress: Progress | None, most_work: int) -> Ending:
    if play.coups is None and not any(play.payoff.weights):
        raise InputError(Phrase("these wagers always push, so play would never end. Give {coups}."))
    play = without_idle_barriers(play)
    if exact:
        if found := in_fractions(play):
            return found
        raise _too_long(play)
    if (play.floor(0) or 0) > 0 and (found := in_fractions(play)):
        return found
    if play.coups is None:
        if found := unending.solved(play, CHEAP_WORK, or_enclosed=True):
            return found
        if play.goal is None:
            raise _climbs_too_high(play)
    elif play.coups <= _SHORT_COUPS:
        always = play.coups <= ALWAYS_EXACT_COUPS and play.system.is_flat
        if found := by_listing(play, play.coups, MAX_EXACT_WORK if always else CHEAP_WORK):
            return found
    if play.coups and play.system.is_flat and play.bankroll is None and play.goal is None:
        multiple = play.multiple(0)
        payoff = play.payoff.map(lambda net: net * multiple)
        found = by_doubling(payoff, play.coups, progress=progress, most_work=most_work)
        return replace(found, multiples=found.coups * multiple)
    return by_stepping(play, progress, most_work)


def without_idle_barriers(play: Play) -> Play:
    """A bankroll that cannot be lost in so many coups, or a goal that cannot be met, is none."""
    if play.coups is None or not (most := play.largest_multiple):
        return play
    nets = [Fraction(0), *play.payoff.weights]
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
    return LimitError(
        Phrase(
            "with a bankroll alone, {}. The money runs out in the end. For the other figures, add"
            " {coups} (the most to play) or {goal} (the win at which to stop).",
            cause,
        )
    )


def _too_long(play: Play) -> LimitError:
    if play.coups is None and play.goal is None:
        return LimitError(
            Phrase("{exact}: with no goal there are endless states. Add {goal}, or drop it.")
        )
    span = ((play.bankroll or 0) + (play.goal or 0)) / play.unit
    digits = ceil((play.coups or span) * Fraction(log10(play.payoff.total)))
    return LimitError(
        Phrase(
            "{exact}: each net would need a fraction of about {:,} digits, and working them out is"
            " over the limit of {:,} steps. Drop it: the bounds are proved.",
            digits,
            MAX_EXACT_WORK,
        )
    )
