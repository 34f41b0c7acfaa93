"""Chooses how to work a session out, and finds the bankroll for a risk."""

from dataclasses import replace
from fractions import Fraction
from math import ceil, isqrt, log10

from exact_odds.errors import InputError, LimitError
from exact_odds.sessions import unending
from exact_odds.sessions.blocks import MAX_WORK
from exact_odds.sessions.doubling import summed
from exact_odds.sessions.ending import Ending
from exact_odds.sessions.listing import listed
from exact_odds.sessions.play import Play, Progress
from exact_odds.sessions.stepping import stepped

ALWAYS_EXACT_COUPS = 20
MAX_EXACT_WORK = 40_000_000  # multiplications of long integers: about 20 seconds
_CHEAP_WORK = 200_000
_SHORT_COUPS = 50  # a fraction grows by about 14 digits a coup
_SMALLEST_GAIN = Fraction(1, 10**7)  # in the risk, from doubling the bankroll


def in_fractions(play: Play, most_work: int = MAX_EXACT_WORK) -> Ending | None:
    if play.bankroll is not None and (play.floor(0) or 0) > 0:
        return listed(play, 0, most_work)  # not even the first coup is covered
    if play.coups is None:
        return unending.solved(play, most_work, or_enclosed=False)
    return listed(play, play.coups, most_work)


def ending_of(
    play: Play, *, exact: bool = False, progress: Progress | None = None, most_work: int = MAX_WORK
) -> Ending:
    if play.coups is None and not any(play.payoff.weights):
        raise InputError("these wagers always push, so play would never end. Give --coups.")
    play = _without_idle_barriers(play)
    if exact:
        if found := in_fractions(play):
            return found
        raise _too_long(play)
    if (play.floor(0) or 0) > 0 and (found := in_fractions(play)):
        return found
    if play.coups is None:
        if found := unending.solved(play, _CHEAP_WORK, or_enclosed=True):
            return found
        if play.goal is None:
            raise LimitError(
                "play with a bankroll alone can climb too high here to be followed, over the limit"
                " of its states. Add --goal or --coups."
            )
    elif play.coups <= _SHORT_COUPS:
        always = play.coups <= ALWAYS_EXACT_COUPS and play.system.is_flat
        if found := listed(play, play.coups, MAX_EXACT_WORK if always else _CHEAP_WORK):
            return found
    if play.coups and play.system.is_flat and play.bankroll is None and play.goal is None:
        multiple = play.multiple(0)
        payoff = play.payoff.map(lambda net: net * multiple)
        found = summed(payoff, play.coups, progress=progress, most_work=most_work)
        return replace(found, multiples=found.coups * multiple)
    return stepped(play, progress, most_work)


def _without_idle_barriers(play: Play) -> Play:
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


def _too_long(play: Play) -> LimitError:
    if play.coups is None and play.goal is None:
        return LimitError("--exact: with no goal there are endless states. Add --goal, or drop it.")
    span = ((play.bankroll or 0) + (play.goal or 0)) / play.unit
    digits = ceil((play.coups or span) * Fraction(log10(play.payoff.total)))
    return LimitError(
        f"--exact: each net would need a fraction of about {digits:,} digits, and working them out"
        f" is over the limit of {MAX_EXACT_WORK:,} steps. Drop it: the bounds are proved."
    )


def bankroll_for(play: Play, risk: Fraction, progress: Progress | None = None) -> Fraction:
    """The least multiple of the wagers whose chance of ruin is at most `risk`."""
    risks: dict[int, Fraction] = {}

    def is_enough(multiple: int) -> bool:
        trial = replace(play, bankroll=multiple * play.wagered)
        ruin = ending_of(trial, most_work=MAX_WORK // 5).ruin
        if ruin.low <= risk < ruin.high and (exact := in_fractions(trial, _CHEAP_WORK)):
            ruin = exact.ruin
        risks[multiple] = ruin.high
        if progress:
            progress(len(risks), max(len(risks), 2 * max(risks).bit_length()))
        return ruin.high <= risk

    def none_within_reach() -> InputError:
        most = max(risks)
        return InputError(
            f"--risk: no bankroll within reach has so low a risk. The lowest is"
            f" {float(risks[most]):.4%}, with {most:,} times the wagers. Ask for a higher risk or"
            " a smaller goal."
        )

    spread = isqrt(int((play.coups or 0) * play.payoff.variance / play.wagered**2))
    low, high = 0, max(spread, 1) if play.system.is_flat else 1
    while True:
        try:
            if is_enough(high):
                break
        except LimitError:
            if not risks:
                raise
            raise none_within_reach() from None
        # A losing game may never reach its goal, however much is lost on the way.
        if (
            play.coups is None
            and low
            and 0 < risks[low] - risks[high] < _SMALLEST_GAIN * risks[high]
        ):
            raise none_within_reach()
        low, high = high, 2 * high
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if is_enough(middle) else (middle, high)
    return high * play.wagered
