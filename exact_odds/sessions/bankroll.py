"""Searches for the smallest bankroll that keeps the chance of ruin within a given risk."""

from dataclasses import replace
from fractions import Fraction
from math import isqrt

from exact_odds.enclosed import Enclosed
from exact_odds.errors import InputError, LimitError
from exact_odds.sessions.blocks import MAX_WORK
from exact_odds.sessions.ending import ZERO, Ending
from exact_odds.sessions.methods import CHEAP_WORK, ending_of, in_fractions, ways_to_shrink
from exact_odds.sessions.play import Play, Progress
from exact_odds.sessions.stepping import lowest_net
from exact_odds.wording import Phrase

_SMALLEST_GAIN = Fraction(1, 10**7)  # in the risk, from doubling the bankroll
_WORK_FOR_A_TIE = 20 * CHEAP_WORK  # as when a fair game's risk is just 50%


def bankroll_for(play: Play, risk: Fraction, progress: Progress | None = None) -> Fraction:
    """Find the least bankroll, in whole wagers, whose chance of ruin is at most `risk`."""
    if play.coups is None and risk < 1 and play.nets[-1] <= 0 > play.least_drift:
        raise InputError.phrased(
            "{risk}: these wagers never win, so the risk is 100% with any bankroll. Add {coups}."
        )
    if play.coups is None and play.goal is None and not risk and play.nets[0] < 0:
        raise InputError.phrased(
            "{risk}: in endless play no bankroll is wholly safe. Ask for more than 0%."
        )
    search = _Search(play.without_idle_barriers(), risk, progress)
    try:
        return search.least_multiple() * play.wagered
    except LimitError:
        raise search.over_the_limit(play) from None


class _Search:
    def __init__(self, play: Play, risk: Fraction, progress: Progress | None) -> None:
        self.play, self.risk, self.progress = play, risk, progress
        self.risks: dict[int, Fraction] = {}  # by the multiple of the wagers
        self.lowest: Ending | None = None  # the distribution of the lowest net on the way

    def least_multiple(self) -> int:
        play = self.play
        if play.is_steady and play.coups and play.goal is None:
            self.lowest = lowest_net(play, self.progress, MAX_WORK // 2)
        spread = isqrt(int((play.coups or 0) * play.payoff.variance / play.wagered**2))
        low, high = 0, max(spread, 1) if play.system.is_flat else 1
        while not self._is_enough(high):
            # A losing game may never reach its goal, however much is lost on the way.
            if play.coups is None and play.least_drift < 0 and low:
                gain = self.risks[low] - self.risks[high]
                if 0 < gain < _SMALLEST_GAIN * self.risks[high]:
                    raise InputError.phrased(
                        "{risk}: these wagers may never reach the goal, and more money no"
                        " longer lowers the risk. The lowest is {}. Ask for a higher {risk} or"
                        " a smaller {goal}.",
                        self._best(),
                    )
            low, high = high, 2 * high
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (low, middle) if self._is_enough(middle) else (middle, high)
        return high

    def _is_enough(self, multiple: int) -> bool:
        ruin = self._ruin(replace(self.play, bankroll=multiple * self.play.wagered))
        # For a risk of 0, only a bankroll that cannot be lost will do, and its figure is exact.
        if 0 < self.risk < 1 and self._is_in_doubt(ruin):
            raise InputError.phrased(
                "{risk}: the chance of ruin cannot be computed finely enough to tell whether it is"
                " above or below this rate. Ask for a higher rate."
            )
        self.risks[multiple] = ruin.high
        if self.progress and not self.lowest:
            tried = len(self.risks)
            self.progress(tried, max(tried, 2 * max(self.risks).bit_length()))
        return min(ruin.high, Fraction(1)) <= self.risk

    def _is_in_doubt(self, ruin: Enclosed) -> bool:
        return ruin.low <= self.risk < ruin.high

    def _ruin(self, trial: Play) -> Enclosed:
        if trial.without_idle_barriers().bankroll is None:
            return ZERO
        if self.lowest:
            ruin = self.lowest.chance(high=(trial.floor(0) or 0) * trial.unit, ends="[)")
        else:
            ruin = ending_of(trial, is_a_trial=True).ruin
        work = _WORK_FOR_A_TIE if self.risk else CHEAP_WORK
        exact = in_fractions(trial, work) if self._is_in_doubt(ruin) else None
        return exact.ruin if exact else ruin

    def _best(self) -> str:
        multiple = max(self.risks)
        percent = float(100 * self.risks[multiple])
        shown = f"{percent:.4f}%" if percent >= 0.0001 else "under 0.0001%"
        return f"{shown}, with {multiple:,} times the wagers"

    def over_the_limit(self, play: Play) -> LimitError:
        fix = Phrase("Try {}.", ways_to_shrink(play))
        if self.risks and min(self.risks.values()) > self.risk:
            hope = "A larger bankroll may still do; the lowest risk within reach is {}."
            fix = Phrase(hope + " Try a higher {risk}, {}.", self._best(), ways_to_shrink(play))
        return LimitError.phrased("{risk}: finding this bankroll would take too long. {}", fix)
