"""Whether bets win as often as they should, however much is staked on them.

A suspicion is that a share of the wins on some kind of big bet is dealt again. Its likelihood ratio
is a martingale under any staking rule that does not see the cards, because "big" is judged from
the stakes so far. So is a weighted mean of such ratios. By Ville's inequality, that ever reaches
1/p with a chance of at most p.
"""

from math import exp, log

import numpy as np

from exact_odds.bets.bet import is_shown_by_every_coup
from exact_odds.engine.arrays import Array
from exact_odds.logs.settlement import money
from exact_odds.logs.wagers import Book
from exact_odds.questions.audit.fairness.evidence import Evidence, NotRun, seen
from exact_odds.questions.edges.result import Analysis

_FEWEST_STAKES = 12  # with fewer, even losing all is no evidence
_CHECKPOINTS = 500
# By the share of wins dealt again: its weight. A negative share is too many wins.
_SHARES_DEALT_AGAIN = {0.5: 0.82, 0.15: 0.08, 0.95: 0.05, -0.3: 0.05}


def stakes(book: Book, dealt: Array, analysis: Analysis) -> Evidence | NotRun:
    """`dealt` has each coup's first row, in order."""
    amounts, won, chances = _biggest_bets(book, dealt, analysis)
    if len(amounts) < _FEWEST_STAKES:
        return NotRun("the log has too few stakes" if book.wagers else "the log has no stakes")
    # The rows may run newest first. The bound holds for the true order, and so for the lesser.
    readings = (_evidence(amounts[::step], won[::step], chances[::step]) for step in (1, -1))
    log_ratio, finding = min(readings)
    return Evidence(min(1.0, exp(-max(log_ratio, 0))), finding)


def _kinds_of_big(amounts: Array) -> list[tuple[str, float, Array]]:
    """Each with its weight, and its coups. Where stakes have two levels, most of them agree."""
    above_usual = np.log2(amounts)
    usual = np.cumsum(above_usual)
    usual /= np.arange(1, len(usual) + 1, dtype=np.int32)
    above_usual -= usual
    return [
        ("All bets", 0.08, np.ones(len(amounts), bool)),
        ("Bets over the usual stake", 0.08, above_usual > 1e-6),
        ("Bets of twice the usual stake or more", 0.3, above_usual >= 1),
        ("Bets of five times the usual stake or more", 0.27, above_usual >= np.log2(5)),
        ("Bets as big as any so far", 0.27, amounts >= np.maximum.accumulate(amounts)),
    ]


def _evidence(amounts: Array, won: Array, chances: Array) -> tuple[float, str]:
    """The logarithm of the highest mean ratio, and the counts of the kind that gave most to it."""
    starts = np.arange(0, len(amounts), -(-len(amounts) // _CHECKPOINTS))
    kinds, paths = _kinds_of_big(amounts), []
    for share, its_weight in _SHARES_DEALT_AGAIN.items():
        steps = np.log(1 + share * (chances - won))
        for _, weight, big in kinds:
            paths.append(
                log(weight * its_weight)
                + np.cumsum(np.add.reduceat(steps * big, starts, dtype=float))
            )
    mean = np.logaddexp.reduce(paths)
    by_kind = np.reshape(np.array(paths)[:, mean.argmax()], (-1, len(kinds))).max(axis=0)
    is_telling = mean.max() > 1
    name, _, big = kinds[
        int(np.argmax(np.where([each.any() for *_, each in kinds], by_kind, -np.inf)))
        if is_telling
        else 0
    ]
    count = seen(int(won[big].sum()), int(big.sum()), float(chances[big].mean()), "coups")
    return float(
        mean.max()
    ), f"{name}, typically {money(int(np.median(amounts[big])))}, win {count}."


def _biggest_bets(book: Book, dealt: Array, analysis: Analysis) -> tuple[Array, Array, Array]:
    """For each coup with a bet, of its biggest one: its stake, if it won, and its chance to."""
    size = len(book.checked)
    most, won, chances = np.zeros(size), np.zeros(size, bool), np.zeros(size, np.float32)
    for key, rows, amounts, lines in book.wagers:
        bet, odds = book.assumptions.bets[key], analysis.bets.get(key)
        # A bet that is offered in mid-coup is placed on more than its paytable knows.
        if (
            not odds
            or bet.offered
            or not odds.hit_frequency
            or not is_shown_by_every_coup(bet, book.coups.tableau)
        ):
            continue
        coup_rows = book.coups.first_row[rows]
        staked = np.bincount(coup_rows, amounts, size)[coup_rows]
        bigger = staked > most[coup_rows]
        chosen = coup_rows[bigger]
        most[chosen] = staked[bigger]
        won[chosen] = np.array([line.pays > 0 for line in odds.lines])[lines[bigger]]
        chances[chosen] = float(odds.hit_frequency)
    placed = dealt[((most > 0) & (book.coups.dealt_outcome == book.coups.outcome))[dealt]]
    return most[placed], won[placed], chances[placed]
