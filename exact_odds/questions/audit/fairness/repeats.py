"""A test for runs of coups that come twice, as when shuffles repeat."""

from math import ceil, exp, log

import numpy as np

from exact_odds.bets.facts import THIRDS
from exact_odds.engine.arrays import Array
from exact_odds.game.shoe import count_of
from exact_odds.logs.coups import LoggedCoups
from exact_odds.logs.order import mixed
from exact_odds.questions.audit.fairness.cards import Cards
from exact_odds.questions.audit.fairness.evidence import Evidence, NotRun


def repeats(
    coups: LoggedCoups, rows: Array, cards: Cards, likeliest: float, level: float
) -> Evidence | NotRun:
    """`likeliest` is the chance of the likeliest outcome, and `level` the false alarms allowed.

    A given run comes again at a given place with a chance of at most the likeliest coup's, to the
    power of its length. That, times the pairs of places, bounds the chance of any repeat.
    """
    symbols = coups.dealt_outcome[rows]
    if cards.any and 2 * cards.rows.sum() > len(rows):
        rows, symbols = cards.rows, np.zeros(int(cards.rows.sum()), np.uint64)
        for digits in cards.digits.values():
            symbols = mixed(symbols, digits)
        likeliest = _likeliest_card(cards) ** len(cards.digits.keys() - THIRDS)
    size = len(symbols)
    if size < 2 or likeliest >= 1:
        return NotRun("the log is too short or too uniform")
    log_pairs = log(size * (size - 1) / 2)
    length = max(1, ceil((log(level) - log_pairs) / log(likeliest)))
    if size <= length:
        return NotRun(f"it takes a run of {length} coups, and the log is no longer")
    digests = _digests(symbols, length)
    quiet = f"No run of {length} coups comes twice."
    ordered = np.sort(digests)
    if not len(twice := ordered[1:][ordered[1:] == ordered[:-1]]):
        return Evidence(None, quiet)
    again = twice[np.searchsorted(twice, digests).clip(max=len(twice) - 1)] == digests
    first, second = np.flatnonzero(digests == digests[again.argmax()])[:2]
    run = int(np.append(symbols[first : first + size - second] == symbols[second:], False).argmin())
    lines = coups.lines[rows]
    return Evidence(
        exp(log_pairs + run * log(likeliest)),
        f"The {run:,} coups from line {lines[first]} come again from line {lines[second]}. In all,"
        f" {len(twice):,} of the log's {size:,} coups start a run of {length} that came before.",
    )


def _likeliest_card(cards: Cards) -> float:
    """In the shoe or in the log, whichever is more: an uneven deal is no repeat."""
    held = cards.counts.sum(axis=0)[1:]
    shoe = cards.assumptions.shoe
    most = max(count_of(shoe, kind) for kind in cards.detail.labels().values())
    return max(float(held.max() / held.sum()), most / sum(shoe.counts))


def _digests(symbols: Array, length: int) -> Array:
    """Of each run of this length, by doubling. Two runs that overlap cover a longer one."""
    digests, covered = mixed(np.zeros(len(symbols), np.uint64), symbols), 1
    while covered < length:
        step = min(covered, length - covered)
        digests = mixed(mixed(digests[:-step], np.zeros(1)), digests[step:])
        covered += step
    return digests
