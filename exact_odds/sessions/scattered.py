"""Solves a session whose states lie far apart, as with odd cents or Labouchere's many lines.

Each state is held singly, as one integer for its rung and net. Only the likeliest are kept.
"""

from itertools import count

import numpy as np

from exact_odds.numeric import Array
from exact_odds.sessions.blocks import LOOSEST, TooLargeError
from exact_odds.sessions.ending import Ending
from exact_odds.sessions.play import Play, Progress
from exact_odds.sessions.stepping import ENDLESS_COUPS, Tallies

_NET_BITS = 42
_FARTHEST = 2 ** (_NET_BITS - 2)
_MOST_RUNGS = 400_000
_MOST_MOVES_PER_COUP, _MOST_MOVES = 2_000_000, 120_000_000  # 8 seconds or so
_MOVES_IN_OVERHEAD = 2_000  # what each coup costs besides its moves
_NEGLIGIBLE = 1e-22


class _Rungs:
    """The moves, chances and stakes of each rung, in arrays that fill as play reaches them."""

    def __init__(self, play: Play) -> None:
        self.play, self.filled = play, 0
        self.width = max(map(len, play.results.values()))
        most = _MOST_RUNGS * self.width if self.width < 4 else 4 * _MOST_RUNGS
        self.moves = np.zeros((most, self.width), np.int64)  # what each result adds to a state
        self.chances = np.zeros((most, self.width))
        self.floors, self.is_filled = np.full(most, -_FARTHEST * 2), np.zeros(most, bool)
        self.multiples = np.zeros((most, 2))  # in all, and on the second side

    def fill(self, rungs: Array, tallies: Tallies) -> None:
        play, total = self.play, self.play.payoff.total
        for rung in np.unique(rungs[~self.is_filled[rungs]]).tolist():
            steps, multiple = play.fresh_steps(rung), play.multiple(rung)
            if max(step.rung for step in steps) >= len(self.floors):
                raise TooLargeError
            if (floor := play.floor(rung)) is not None:
                self.floors[rung] = max(-2 * _FARTHEST, min(floor, 2 * _FARTHEST))
            self.is_filled[rung], self.filled = True, self.filled + 1
            # A shift that is cut short still leads so far that the state is dropped.
            self.moves[rung, : len(steps)] = [
                (to - rung << _NET_BITS) + max(-_FARTHEST, min(shift, _FARTHEST))
                for shift, to, _ in steps
            ]
            self.chances[rung, : len(steps)] = [step.weight / total for step in steps]
            staked = float(multiple)
            self.multiples[rung] = staked, staked if play.is_on_second_side(rung) else 0
            tallies.largest = max(tallies.largest, multiple)
            tallies.farthest = max(tallies.farthest, *(abs(step.shift) for step in steps))


def by_scattering(play: Play, progress: Progress | None) -> Ending:
    rungs, tallies, moves = _Rungs(play), Tallies(), 0
    states, chances = np.array([2 * _FARTHEST]), np.ones(1)
    stopped = [(states[:0], chances[:0])]
    ceiling = min(play.ceiling or _FARTHEST, _FARTHEST)
    for coup in count():
        left = play.coups - coup if play.coups else ENDLESS_COUPS
        room = min((_MOST_MOVES - moves) // max(left, 1), _MOST_MOVES_PER_COUP) // rungs.width
        new_rungs = (_MOST_RUNGS - rungs.filled) // max(min(left, 50), 1)
        states, chances = _likeliest(states, chances, rungs, room, new_rungs, tallies)
        on, nets = _rungs_and_nets(states)
        rungs.fill(on, tallies)
        has_won = nets >= ceiling
        is_ruined = (nets < rungs.floors[on]) & ~has_won
        tallies.goal += chances[has_won].sum()
        tallies.ruin += chances[is_ruined].sum()
        ends = has_won | is_ruined | (not left)
        stopped.append((nets[ends], chances[ends]))
        if len(stopped) > 16:
            stopped = [_joined(stopped, tallies)]
        if ends.all():
            break
        states, chances, on = states[~ends], chances[~ends], on[~ends]
        in_all, on_second = np.einsum("s,sk->k", chances, rungs.multiples[on])
        tallies.coups, tallies.multiples = tallies.coups + chances.sum(), tallies.multiples + in_all
        tallies.on_second_side += on_second
        moved = (rungs.moves[on].T + states).ravel(), (rungs.chances[on].T * chances).ravel()
        states, chances = _merged(*moved, tallies)
        moves += len(moved[0]) + _MOVES_IN_OVERHEAD
        if progress:
            progress(coup, coup + left)
    tallies.operations += _MOST_MOVES_PER_COUP + coup  # the longest sum, and the sum of those
    tallies.farthest *= 2  # a dropped net, and a shift that was cut short
    return tallies.enclosed(play, _joined(stopped, tallies))


def _rungs_and_nets(states: Array) -> tuple[Array, Array]:
    return states >> _NET_BITS, (states & 2**_NET_BITS - 1) - 2 * _FARTHEST


def _joined(parts: list[tuple[Array, Array]], tallies: Tallies) -> tuple[Array, Array]:
    keys, chances = map(np.concatenate, zip(*parts, strict=True))
    return _merged(keys, chances, tallies)


def _merged(keys: Array, chances: Array, tallies: Tallies) -> tuple[Array, Array]:
    """Sort the keys, and add up the chances of those that are equal."""
    if not len(keys):
        return keys, chances
    order = np.argsort(keys, kind="stable")  # which is quick on runs that are already sorted
    keys = keys[order]
    starts = np.flatnonzero(np.append(True, keys[1:] != keys[:-1]))
    tallies.operations += int(np.diff(starts, append=len(keys)).max()) + 3
    return keys[starts], np.add.reduceat(chances[order], starts)


def _likeliest(
    states: Array, chances: Array, rungs: _Rungs, room: int, new_rungs: int, tallies: Tallies
) -> tuple[Array, Array]:
    """Keep the likeliest states: at most `room` in all, and `new_rungs` on rungs not yet seen."""

    def cut_off(some: Array, most: int) -> float:
        return float(np.partition(some, -most - 1)[-most - 1]) if len(some) > most else _NEGLIGIBLE

    on, nets = _rungs_and_nets(states)
    is_new = ~rungs.is_filled[on]
    least = np.where(is_new, cut_off(chances[is_new], max(new_rungs, 0)), 0)
    least = np.maximum(least, cut_off(chances, max(room, 0)))
    kept = (chances > least) & (abs(nets) < _FARTHEST // 2)
    if not kept.all():
        lost, wins = chances[~kept], nets[~kept]
        tallies.dropped += lost.sum()
        most_won = np.where(wins < _FARTHEST // 2, wins.clip(0), wins + float(tallies.farthest))
        tallies.dropped_wins += (lost * most_won).sum()
        tallies.farthest = max(tallies.farthest, int(abs(wins).max()))
    if tallies.dropped > LOOSEST:
        raise TooLargeError
    return states[kept], chances[kept]
