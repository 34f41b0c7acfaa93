"""Holds a distribution as blocks of doubles, so that a huge payout's wide gaps take no room."""

from collections.abc import Iterable
from operator import itemgetter

import numpy as np

from exact_odds.errors import LimitError
from exact_odds.numeric import Array

Block = tuple[int, Array]  # its first place, and the chance of each place from there
Piece = tuple[int, Array, float]  # a block, to be multiplied by a chance

MAX_WORK = 30_000_000_000  # cells multiplied and added: about half a minute
MAX_CELLS = 5_000_000  # held at once
LOOSEST = 0.001  # no answer is given if a chance has a wider bound
WORK_PER_PIECE = 4_000  # what Python itself spends on one, in cells
WIDEST_GAP = 2_000  # narrower ones are cheaper to fill with zeros
_STRETCH = 32_000  # cells


class TooLargeError(LimitError):
    """One method cannot solve a session within its limits. The caller may try another."""


def cells_in(blocks: Iterable[Block]) -> int:
    return sum(len(chances) for _, chances in blocks)


def added(pieces: list[Piece]) -> list[Block]:
    """Add up the pieces, and give the sum as blocks in ascending order."""
    runs: list[list[Piece]] = []
    ends: list[int] = []
    for piece in sorted(pieces, key=itemgetter(0)):
        end = piece[0] + len(piece[1])
        if ends and piece[0] <= ends[-1] + WIDEST_GAP:
            runs[-1].append(piece)
            ends[-1] = max(ends[-1], end)
        else:
            runs.append([piece])
            ends.append(end)
    blocks, room = [], MAX_CELLS
    for run, end in zip(runs, ends, strict=True):
        first = run[0][0]
        if (room := room - (end - first)) < 0:
            raise TooLargeError
        blocks.append((first, _sum_of(run, end)))
    return blocks


def _sum_of(pieces: list[Piece], end: int) -> Array:
    """Add up pieces, in order of place, that reach to `end`. Each stretch stays in the cache."""
    (first, leading, leading_factor), *others = pieces
    total, scaled = np.empty(end - first), np.empty(min(end - first, _STRETCH))
    for low in range(first, end, _STRETCH):
        stretch, part = total[low - first :][:_STRETCH], leading[low - first :][:_STRETCH]
        np.multiply(part, leading_factor, out=stretch[: len(part)])
        stretch[len(part) :] = 0
        for start, chances, factor in others:
            if start < low + _STRETCH and low < start + len(chances):
                part = chances[max(low - start, 0) : low + _STRETCH - start]
                into = stretch[max(start - low, 0) :][: len(part)]
                into += np.multiply(part, factor, out=scaled[: len(part)])
    return total


def trimmed(blocks: list[Block], least: float) -> tuple[list[Block], float]:
    """Cut chances below `least` off both ends of each block. Also return the total chance cut."""
    kept, dropped = [], 0.0
    for start, chances in blocks:
        first = _count_under(least, chances)
        last = len(chances) - _count_under(least, chances[first:][::-1])
        dropped += chances[:first].sum() + chances[last:].sum()
        if first < last:
            kept.append((start + first, chances[first:last]))
    return kept, dropped


def _count_under(least: float, chances: Array) -> int:
    """Count the chances before the first that is `least` or more."""
    step = _STRETCH // 8  # the answer is seldom far in
    for low in range(0, len(chances), step):
        if (large := chances[low : low + step] >= least).any():
            return low + int(large.argmax())
    return len(chances)


def flattened(blocks: list[Block]) -> tuple[Array, Array]:
    """Turn blocks into two arrays: the places whose chance is not 0, and those chances."""
    wide = any(abs(start) >= 2**61 for start, _ in blocks)
    kind = object if wide else np.int64
    places = [np.flatnonzero(chances).astype(kind) + start for start, chances in blocks]
    return np.concatenate(places), np.concatenate([chances[chances > 0] for _, chances in blocks])
