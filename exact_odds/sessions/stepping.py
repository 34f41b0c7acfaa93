"""Any session, a coup at a time in doubles: a distribution for each rung of the system."""

from fractions import Fraction
from itertools import count
from math import log, sqrt

import numpy as np

from exact_odds.enclosed import Enclosed
from exact_odds.engine.arrays import Array
from exact_odds.sessions.blocks import (
    MAX_CELLS,
    MAX_WORK,
    WORK_PER_PIECE,
    Block,
    Piece,
    added,
    cells_in,
    flattened,
    too_large,
    trimmed,
)
from exact_odds.sessions.ending import ZERO, Ending, Slack
from exact_odds.sessions.play import Play, Progress
from exact_odds.sessions.unending import Bounds, bounds_of

_COUPS_BETWEEN_TRIMS = 8
_WORK_BEFORE_JUDGING = MAX_WORK // 100  # enough to see how the cost grows, and how fast play ends


def by_stepping(play: Play, progress: Progress | None = None, most_work: int = MAX_WORK) -> Ending:
    return _played_out(_Run(play), progress, most_work)


def lowest_net(play: Play, progress: Progress | None, most_work: int) -> Ending:
    """The distribution of the lowest net on the way, for flat play with no bankroll or goal.

    That gives the chance of ruin for every bankroll at once.
    """
    return _played_out(_NeverAhead(play), progress, most_work)


def _played_out(run: "_Run", progress: Progress | None, most_work: int) -> Ending:
    play = run.play
    known = _bounds(play, play.largest_multiple) if play.largest_multiple else None
    # With no bound on the stakes, even the rarest path could weigh on a mean.
    least = 0.0
    if known:
        spread = (known.reach / play.swing) ** 2
        least = float(Fraction(1, 10**14) / max(known.multiples * play.swing, spread) / known.coups)
    for coup in count():
        run.stop_those_who_must()
        if coup == play.coups or not run.playing:
            break
        run.deal()
        if coup % _COUPS_BETWEEN_TRIMS == 0:
            run.tidy(least)
            expected = run.work + run.work_to_come(least)
            if run.work > min(_WORK_BEFORE_JUDGING, most_work) and expected > most_work:
                raise too_large()
            if progress:
                progress(run.work, expected)
    return run.ending(known or _bounds(play, run.largest))


def _bounds(play: Play, multiple: Fraction) -> Bounds:
    if play.coups is None:
        return bounds_of(play, play.goal or Fraction(0))
    multiples = play.coups * max(multiple, Fraction(1))
    return Bounds(multiples * play.swing, Fraction(play.coups), multiples)


class _Run:
    def __init__(self, play: Play) -> None:
        self.play = play
        self.playing: dict[int, list[Block]] = {0: [(0, np.ones(1))]}
        self.stopped: list[Piece] = []
        self.ruin = self.goal = self.coups = self.multiples = self.dropped = 0.0
        self.largest = Fraction(0)
        self.still_in: list[float] = []  # the chance of playing each coup
        self.operations = self.work = self.last_work = self.widest = 0
        self._rungs: dict[int, tuple[int | None, float]] = {}

    def _rung(self, rung: int) -> tuple[int | None, float]:
        if rung not in self._rungs:
            self._rungs[rung] = self.play.floor(rung), float(self.play.multiple(rung))
            self.largest = max(self.largest, self.play.multiple(rung))
        return self._rungs[rung]

    def stop_those_who_must(self) -> None:
        ceiling, playing = self.play.ceiling, {}
        for rung, blocks in self.playing.items():
            floor, going_on = self._rung(rung)[0], []
            for start, chances in blocks:
                if ceiling is not None and (cut := max(ceiling - start, 0)) < len(chances):
                    self.goal += self._stop(start + cut, chances[cut:])
                    chances = chances[:cut]
                if floor is not None and (cut := min(floor - start, len(chances))) > 0:
                    self.ruin += self._stop(start, chances[:cut])
                    start, chances = start + cut, chances[cut:]
                if len(chances):
                    going_on.append((start, chances))
            if going_on:
                playing[rung] = going_on
        self.playing = playing

    def _stop(self, start: int, chances: Array) -> float:
        self.stopped.append((start, chances.copy(), 1.0))
        self.operations += 1
        self.work += WORK_PER_PIECE + len(chances)
        return float(chances.sum())

    def deal(self) -> None:
        pieces: dict[int, list[Piece]] = {}
        total, work, still_in, multiples = self.play.payoff.total, 0, 0.0, 0.0
        for rung, blocks in self.playing.items():
            steps = self.play.steps(rung)
            for start, chances in blocks:
                chance = float(chances.sum())
                still_in += chance
                multiples += chance * self._rung(rung)[1]
                work += (len(steps) + 1) * (len(chances) + WORK_PER_PIECE)
                for shift, next_rung, weight in steps:
                    pieces.setdefault(next_rung, []).append(
                        (start + shift, chances, weight / total)
                    )
        self.playing, cells = {}, 0
        for rung, own in pieces.items():
            self.playing[rung] = added(own)
            if (cells := cells + cells_in(self.playing[rung])) > MAX_CELLS:
                raise too_large()
        self.still_in.append(still_in)
        self.coups += still_in
        self.multiples += multiples
        self.operations += max(map(len, pieces.values())) + 3
        self.widest = max(self.widest, cells)
        self.work += work
        self.last_work = work

    def tidy(self, least: float) -> None:
        for rung, blocks in self.playing.items() if least else ():
            self.playing[rung], dropped = trimmed(blocks, least)
            self.dropped += dropped
        if len(self.stopped) > 1_000 or sum(len(each) for _, each, _ in self.stopped) > MAX_CELLS:
            self.stopped = [(start, chances, 1.0) for start, chances in added(self.stopped)]

    def work_to_come(self, least: float) -> int:
        """An estimate, from how fast players are leaving and how the distribution widens."""
        done = len(self.still_in)
        coups = float(self.play.coups - done) if self.play.coups else float(MAX_WORK)
        earlier, now = self.still_in[done // 2], self.still_in[-1]
        if least and 0 < now < earlier:
            coups = min(coups, max(log(now / least), 0) / log(earlier / now) * done / 2)
        hemmed_in = self.play.bankroll is not None and self.play.goal is not None
        widening = 1 if hemmed_in else max(1, 2 / 3 * sqrt((done + coups) / done))
        fixed = min(self.last_work, WORK_PER_PIECE * len(self.playing) * len(self.play.steps(0)))
        return int(coups * (fixed + (self.last_work - fixed) * widening))

    def ending(self, bounds: Bounds) -> Ending:
        left = [(at, each, 1.0) for blocks in self.playing.values() for at, each in blocks]
        places, weights = flattened(added(self.stopped + left))
        depth = self.operations + len(left) + max(self.widest, len(weights)) + 5
        slack = Slack.of_doubles(depth, self.dropped)
        play = self.play
        coups = slack.enclose(self.coups, bounds.coups)
        if play.bankroll is None and play.goal is None:
            coups = Enclosed(play.coups or 0)
        return Ending(
            places,
            weights,
            play.unit,
            slack,
            bounds.reach,
            coups,
            multiples=slack.enclose(self.multiples, bounds.multiples),
            ruin=ZERO if play.bankroll is None else slack.enclose(self.ruin),
            goal=ZERO if play.goal is None else slack.enclose(self.goal),
        )


class _NeverAhead(_Run):
    """Lindley's recursion: a net that is cut back to 0 whenever it is ahead ends as the lowest net
    of the same coups in reverse order, and that order is just as likely.
    """

    def stop_those_who_must(self) -> None:
        pieces: list[Piece] = []
        for start, chances in self.playing[0]:
            cut = max(-start, 0)
            if cut:
                pieces.append((start, chances[:cut], 1.0))
            if len(ahead := chances[cut:]):
                pieces.append((0, ahead.sum(keepdims=True), 1.0))
                self.operations += len(ahead) + 1
        self.playing[0] = added(pieces)
