"""Solves any session one coup at a time, in doubles, with a distribution of nets for each rung."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import count
from math import isqrt, log, sqrt

import numpy as np

from exact_odds.enclosed import Enclosed
from exact_odds.numeric import Array
from exact_odds.sessions.blocks import (
    LOOSEST,
    MAX_CELLS,
    MAX_WORK,
    WORK_PER_PIECE,
    Block,
    Piece,
    TooLargeError,
    added,
    cells_in,
    flattened,
    trimmed,
)
from exact_odds.sessions.ending import Bounds, Distribution, Ending, Slack, Totals
from exact_odds.sessions.play import Play, Progress
from exact_odds.sessions.systems import Ladder
from exact_odds.sessions.unending import bounds_of

_MOST_EXACT_STEPS = 300_000
_COUPS_BETWEEN_TRIMS = 8
_WIDE_RUNG = 40_000  # cells
_HARMLESS = 9e-9  # the share of the expected coups that states dropped from wide rungs may play
ENDLESS_COUPS = 1_000  # how many coups ahead to plan for, where there is no limit
_WORK_BEFORE_JUDGING = MAX_WORK // 100  # enough to see how the cost grows, and how fast play ends


@dataclass
class Tallies(Totals):
    """A session's running totals in doubles, together with what bounds their errors."""

    dropped: float = 0.0  # the total chance of the states that were dropped
    dropped_wins: float = 0.0  # in units: what the dropped states had won, or more
    farthest: int = 0  # in units: no dropped state was farther from 0
    largest: Fraction = Fraction(0)  # the largest multiple that was staked
    operations: int = 0  # the longest chain of operations on doubles

    def enclosed(self, play: Play, final: Distribution) -> Ending:
        slack = Slack.of_doubles(self.operations + len(final[1]) + 5, self.dropped)
        most = play.largest_multiple or (None if self.dropped else self.largest)
        ending = self.ending(play, final, slack, self._bounds(play, most, slack))
        if most is None and not play.has_barriers:
            return _with_moments(ending, play)
        return replace(ending, reach_is_of_losses=most is None)

    def _bounds(self, play: Play, most: Fraction | None, slack: Slack) -> Bounds:
        """Bound the final net, the coups and the stakes that the dropped states would have had."""
        if play.coups is None or most is not None:
            bounds = _bounds_for(play, most or Fraction(0))
        else:
            bounds = Bounds(play.bankroll or Fraction(0), Fraction(play.coups), Fraction(10**200))
        if play.coups and most is not None and self.dropped:
            spread = isqrt(int(play.coups * max(side.variance for side in play.payoffs))) + 1
            drift = play.coups * max(abs(side.mean) for side in play.payoffs)
            reach = self.farthest * play.unit + most * (spread + drift)
            bounds = bounds._replace(reach=min(bounds.reach, reach))
        if play.spends_its_bankroll:  # Wald: each multiple staked costs its edge
            wins = 2 * Fraction(self.dropped_wins) * play.unit / slack.missing
            affordable = ((play.bankroll or 0) + wins) / -play.least_drift
            bounds = bounds._replace(multiples=min(bounds.multiples, affordable))
        return bounds


def _bounds_for(play: Play, multiple: Fraction) -> Bounds:
    if play.coups is None:
        return bounds_of(play, play.goal or Fraction(0))
    multiples = play.coups * max(multiple, Fraction(1))
    return Bounds(multiples * play.swing, Fraction(play.coups), multiples)


def may_drop_states(play: Play) -> bool:
    """Whether unlikely states may be dropped, which needs a bound on what they would stake."""
    is_short = (play.coups or 0) ** 2 * len(play.nets) < _MOST_EXACT_STEPS
    has_exact_moments = is_short and isinstance(play.system, Ladder) and not play.has_barriers
    return bool(play.largest_multiple or play.spends_its_bankroll or has_exact_moments)


def _with_moments(ending: Ending, play: Play) -> Ending:
    """Add the exact stakes and variance to the ending of a play with no bankroll or goal.

    The rung then does not depend on the net, so the moments can be carried for each rung.
    """
    total, coups, work = play.payoff.total, play.coups or 0, 0
    by_rung: dict[int, list[int]] = {0: [1, 0, 0]}  # sums of 1, the net and its square
    staked = [0, 0]  # on each side, out of total ** coups in the end
    for _ in range(coups):
        moved: dict[int, list[int]] = defaultdict(lambda: [0, 0, 0])
        for rung, (ways, nets, squares) in by_rung.items():
            staked[play.is_on_second_side(rung)] += ways * int(play.multiple(rung))
            for shift, next_rung, weight in play.steps(rung):
                into = moved[next_rung]
                into[0] += weight * ways
                into[1] += weight * (nets + shift * ways)
                into[2] += weight * (squares + shift * (2 * nets + shift * ways))
                work += 1
        if work > _MOST_EXACT_STEPS:
            raise TooLargeError
        by_rung, staked = moved, [part * total for part in staked]
    _, all_nets, all_squares = map(sum, zip(*by_rung.values(), strict=True))
    mean, square = Fraction(all_nets, total**coups), Fraction(all_squares, total**coups)
    return replace(
        ending,
        multiples=Enclosed(Fraction(sum(staked), total**coups)),
        on_second_side=Enclosed(Fraction(staked[1], total**coups)),
        known_variance=Enclosed((square - mean**2) * play.unit**2),
        reach=(isqrt(int(square / ending.slack.missing)) + 1) * play.unit,
    )


def by_stepping(play: Play, progress: Progress | None = None, most_work: int = MAX_WORK) -> Ending:
    """Solve a session to a tight bound, or refuse early if that would take over `most_work`."""
    return _played_out(_Run(play), progress, most_work)


def lowest_net(play: Play, progress: Progress | None, most_work: int) -> Ending:
    """The distribution of the lowest net on the way, for flat play with no bankroll or goal.

    That gives the chance of ruin for every bankroll at once.
    """
    return _played_out(_NeverAhead(play), progress, most_work)


def by_trimming(
    play: Play, progress: Progress | None, work: int, negligible: float = 1e-18
) -> Ending:
    """Solve a session in about so much `work`, dropping as many unlikely nets as that needs."""
    run, least, last_dropped = _Run(play), negligible, 0.0
    run.most_cells = 6 * MAX_CELLS  # room for the trimming to catch up with a jump
    for coup in run.coups():
        left, dropped = (play.coups or coup + ENDLESS_COUPS) - coup, run.tallies.dropped
        is_ahead = run.last_work * left < work - run.work and run.cells < 3 * MAX_CELLS
        # Most of the work is on nets so unlikely that even a tight bound has room for them.
        is_wide = run.cells > _WIDE_RUNG * len(run.playing)
        room = _HARMLESS * run.tallies.coups / (coup + left) - dropped
        has_room = is_wide and 3 * last_dropped * left < room
        least = least * 3 if has_room or not is_ahead else max(least / 1.5, negligible)
        run.tidy(least)
        last_dropped = run.tallies.dropped - dropped
        if run.tallies.dropped > LOOSEST or run.work > 2 * work:
            raise TooLargeError
        if progress:
            progress(coup, coup + left)
    return run.ending()


def _played_out(run: "_Run", progress: Progress | None, most_work: int) -> Ending:
    play = run.play
    # With no bound on the stakes, even the rarest path could weigh on a mean.
    least = 0.0
    if play.largest_multiple:
        known = _bounds_for(play, play.largest_multiple)
        spread = (known.reach / play.swing) ** 2
        least = float(Fraction(1, 10**14) / max(known.multiples * play.swing, spread) / known.coups)
    for coup in run.coups():
        if coup % _COUPS_BETWEEN_TRIMS == 0:
            run.tidy(least)
            expected = run.work + run.work_to_come(least)
            if run.work > min(_WORK_BEFORE_JUDGING, most_work) and expected > most_work:
                raise TooLargeError
            if progress:
                progress(run.work, expected)
    return run.ending()


class _Run:
    """A session under way: the chances of the nets still in play, and of those that stopped."""

    def __init__(self, play: Play) -> None:
        self.play = play
        self.playing: dict[int, list[Block]] = {0: [(0, np.ones(1))]}
        self.stopped: list[Piece] = []
        self.tallies, self.most_cells = Tallies(), MAX_CELLS
        self.still_in: list[float] = []  # the chance of playing each coup
        self.work = self.last_work = self.widest = self.cells = 0
        self.reached: set[int] = set()  # every rung that play has been on

    def coups(self) -> Iterator[int]:
        """Play the session to its end, and yield the coup's number after each one."""
        for coup in count():
            self.reached.update(self.playing)
            self.stop_those_who_must()
            if coup == self.play.coups or not self.playing:
                return
            self.deal()
            yield coup

    def stop_those_who_must(self) -> None:
        ceiling, playing = self.play.ceiling, {}
        for rung, blocks in self.playing.items():
            floor, going_on = self.play.floor(rung), []
            for start, chances in blocks:
                if ceiling is not None and (cut := max(ceiling - start, 0)) < len(chances):
                    self.tallies.goal += self._stop(start + cut, chances[cut:])
                    chances = chances[:cut]
                if floor is not None and (cut := min(floor - start, len(chances))) > 0:
                    self.tallies.ruin += self._stop(start, chances[:cut])
                    start, chances = start + cut, chances[cut:]
                if len(chances):
                    going_on.append((start, chances))
            if going_on:
                playing[rung] = going_on
        self.playing = playing

    def _stop(self, start: int, chances: Array) -> float:
        self.stopped.append((start, chances.copy(), 1.0))
        self.tallies.operations += 1
        self.work += WORK_PER_PIECE + len(chances)
        return float(chances.sum())

    def deal(self) -> None:
        pieces: dict[int, list[Piece]] = defaultdict(list)
        total, work, still_in, multiples, second = self.play.payoff.total, 0, 0.0, 0.0, 0.0
        for rung, blocks in self.playing.items():
            steps, is_second = self.play.steps(rung), self.play.is_on_second_side(rung)
            multiple = float(self.play.multiple(rung))
            for start, chances in blocks:
                chance = float(chances.sum())
                still_in += chance
                multiples += chance * multiple
                second += chance * multiple if is_second else 0
                work += (len(steps) + 1) * (len(chances) + WORK_PER_PIECE)
                for shift, next_rung, weight in steps:
                    pieces[next_rung].append((start + shift, chances, weight / total))
        self.playing, cells = {}, 0
        for rung, arriving in pieces.items():
            self.playing[rung] = added(arriving)
            if (cells := cells + cells_in(self.playing[rung])) > self.most_cells:
                raise TooLargeError
        self.still_in.append(still_in)
        self.tallies.coups += still_in
        self.tallies.multiples += multiples
        self.tallies.on_second_side += second
        self.tallies.operations += max(map(len, pieces.values())) + 3
        self.widest, self.cells = max(self.widest, cells), cells
        self.work += work
        self.last_work = work

    def tidy(self, least: float) -> None:
        for rung, blocks in self.playing.items() if least else ():
            self.playing[rung], dropped = trimmed(blocks, least)
            if dropped:
                low, high = blocks[0][0], blocks[-1][0] + len(blocks[-1][1])
                self.tallies.dropped += dropped
                self.tallies.dropped_wins += dropped * max(high, 0)
                self.tallies.farthest = max(self.tallies.farthest, -low, high)
        if len(self.stopped) > 1_000 or cells_in(piece[:2] for piece in self.stopped) > MAX_CELLS:
            self.stopped = [(start, chances, 1.0) for start, chances in added(self.stopped)]

    def work_to_come(self, least: float) -> int:
        """Estimate the work left, from how fast sessions end and how the distribution widens."""
        done = len(self.still_in)
        coups = float(self.play.coups - done) if self.play.coups else float(MAX_WORK)
        earlier, now = self.still_in[done // 2], self.still_in[-1]
        if least and 0 < now < earlier:
            coups = min(coups, max(log(now / least), 0) / log(earlier / now) * done / 2)
        hemmed_in = self.play.bankroll is not None and self.play.goal is not None
        widening = 1 if hemmed_in else max(1, 2 / 3 * sqrt((done + coups) / done))
        fixed = min(self.last_work, WORK_PER_PIECE * len(self.playing) * len(self.play.steps(0)))
        return int(coups * (fixed + (self.last_work - fixed) * widening))

    def ending(self) -> Ending:
        left = [(at, chances, 1.0) for blocks in self.playing.values() for at, chances in blocks]
        self.tallies.largest = max(map(self.play.multiple, self.reached))
        self.tallies.operations += len(left) + self.widest
        return self.tallies.enclosed(self.play, flattened(added(self.stopped + left)))


class _NeverAhead(_Run):
    """A run whose final net is distributed as the lowest net on the way (Lindley's recursion).

    A net that is cut back to 0 whenever it is ahead ends as the lowest net of the same coups in
    reverse order, and that order is just as likely.
    """

    def stop_those_who_must(self) -> None:
        pieces: list[Piece] = []
        for start, chances in self.playing[0]:
            cut = max(-start, 0)
            if cut:
                pieces.append((start, chances[:cut], 1.0))
            if len(ahead := chances[cut:]):
                pieces.append((0, ahead.sum(keepdims=True), 1.0))
                self.tallies.operations += len(ahead) + 1
        self.playing[0] = added(pieces)
