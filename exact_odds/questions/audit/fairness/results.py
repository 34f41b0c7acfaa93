"""Tests of how coups end: how often each way, after what, and with how much at stake."""

import numpy as np

from exact_odds.engine.arrays import Array
from exact_odds.game.cards import VALUES
from exact_odds.game.coup import HANDS, OUTCOMES
from exact_odds.questions.audit.coups import LoggedCoups
from exact_odds.questions.audit.fairness.evidence import (
    Evidence,
    NotRun,
    at_least,
    at_most,
    seen,
    strangest_count,
)
from exact_odds.questions.audit.rates import is_fair_sample
from exact_odds.questions.audit.settlement import money
from exact_odds.questions.audit.wagers import Book
from exact_odds.questions.edges.result import Analysis
from exact_odds.questions.scores import scores_of

_PLURALS = ("Player wins", "Banker wins", "ties")
_LAGS = (1, 2, 3)
_TOP_SHARES = (1, 1 / 2, 1 / 4, 1 / 10, 1 / 25, 1 / 60, 1 / 200)  # of the coups, by stake
_FOR_TOO_FEW_WINS = 0.9  # of the false alarms allowed; a rigged game is what is feared
_FOR_THE_JUMP = 0.6
_FEWEST_STAKES = 12  # with fewer, even losing all is no evidence


def outcomes(coups: LoggedCoups, rows: Array, analysis: Analysis) -> Evidence:
    hits = np.bincount(coups.outcome[rows], minlength=len(OUTCOMES))
    chances = [float(analysis.outcomes[name].probability) for name in OUTCOMES]
    place, p_value = strangest_count(hits, hits.sum(), chances)
    count = seen(hits[place], hits.sum(), chances[place], "coups")
    hint = "" if hits[-1] else " If the log leaves ties out, that is why."
    strangest = f"{_PLURALS[place][0].upper()}{_PLURALS[place][1:]}: {count}.{hint}"
    return Evidence(p_value, strangest, "No outcome is too common or too rare.")


def totals(coups: LoggedCoups, rows: Array, analysis: Analysis) -> Evidence | NotRun:
    if not (rows := rows & coups.has_totals).any():
        return NotRun("the log has no totals")
    scores = scores_of(analysis.assumptions).scores
    both = np.array([[float(odds.probability) for odds in row] for row in scores])
    chances = np.array([both.sum(axis=1), both.sum(axis=0)])
    hits = np.array([np.bincount(coups.hands[h].total[rows], minlength=len(VALUES)) for h in HANDS])
    cell, p_value = strangest_count(hits, rows.sum(), chances)
    hand, total = divmod(cell, len(VALUES))
    count = seen(hits[hand, total], rows.sum(), chances[hand, total], "coups")
    strangest = f"{HANDS[hand].title()} ends on {total} in {count}."
    return Evidence(p_value, strangest, "No final total is too common or too rare.")


def dependence(coups: LoggedCoups, rows: Array) -> Evidence | NotRun:
    """Against the log's own rates, so that a wrong rate is not reported twice."""
    ends, size = coups.outcome[rows], len(OUTCOMES)
    if len(ends) <= max(_LAGS):
        return NotRun("the log is too short")
    pairs = (np.bincount(ends[:-lag] * size + ends[lag:], minlength=size**2) for lag in _LAGS)
    hits = np.array(list(pairs)).reshape(len(_LAGS), size, size)
    trials, chances = hits.sum(axis=2, keepdims=True), np.bincount(ends, minlength=size) / len(ends)
    cell, p_value = strangest_count(hits, trials, chances)
    lag, earlier, later = map(int, np.unravel_index(cell, hits.shape))
    when = "Next" if _LAGS[lag] == 1 else f"{_LAGS[lag]} coups"
    count = seen(hits[lag, earlier, later], trials[lag, earlier, 0], chances[later], "coups")
    hint = " If several rows are of one coup, say which column has its id."
    return Evidence(
        p_value,
        f"{when} after {_PLURALS[earlier]}, {_PLURALS[later]} come in {count}."
        + (hint if earlier == later and not coups.has_cards.any() else ""),
        f"No result hangs on any of the {len(_LAGS)} before it.",
    )


def stakes(book: Book, analysis: Analysis) -> Evidence | NotRun:
    """Whether the bet with the most money on it wins as often as it should, however much that is.

    The chances differ from bet to bet. A binomial at their mean has the wider tails (Hoeffding).
    """
    most, won, chances = _biggest_bets(book, analysis)
    if len(most) < _FEWEST_STAKES:
        return NotRun("the log has too few stakes" if book.wagers else "the log has no stakes")
    floors, shares = _floors(np.sort(most))
    tops = [most >= floor for floor in floors]
    trials, hits = np.array([(top.sum(), won[top].sum()) for top in tops]).T
    means = np.array([chances[top].mean() for top in tops])
    tails = np.minimum(
        at_most(hits, trials, means) / _FOR_TOO_FEW_WINS,
        at_least(hits, trials, means) / (1 - _FOR_TOO_FEW_WINS),
    )
    at = int((tails / shares).argmin())
    count = seen(hits[at], trials[at], means[at], "coups that do not push")
    return Evidence(
        min(1.0, float(tails[at] / shares[at])),
        f"The biggest bet, where it is {money(int(floors[at]))} or more, wins {count}.",
        "Big bets win as often as they should.",
    )


def _floors(ordered: Array) -> tuple[Array, Array]:
    """The stakes from which a bet may count as big, and each one's share of the false alarms.

    The likeliest is the one above the widest jump in the stakes.
    """
    places = [int(len(ordered) * (1 - share)) for share in _TOP_SHARES]
    last = ordered[-_FEWEST_STAKES]
    steps = np.unique(ordered[ordered <= last])
    jump = steps[-1 - int((steps[1:] / steps[:-1])[::-1].argmax())] if len(steps) > 1 else last
    floors = np.unique([jump, *(each for each in ordered[places] if each <= last)])
    return floors, (1 - _FOR_THE_JUMP) / len(floors) + _FOR_THE_JUMP * (floors == jump)


def _biggest_bets(book: Book, analysis: Analysis) -> tuple[Array, Array, Array]:
    """For each coup whose biggest bet does not push: its stake, if it won, and its chance to."""
    size = len(book.checked)
    most, sign, chances = np.zeros(size), np.zeros(size, np.int8), np.zeros(size, np.float32)
    for key, rows, amounts, lines in book.wagers:
        bet, odds = book.assumptions.bets[key], analysis.bets.get(key)
        # A bet that is offered in mid-coup is placed on more than its paytable knows.
        if (
            not odds
            or bet.offered
            or odds.push_frequency == 1
            or not is_fair_sample(bet, book.coups)
        ):
            continue
        coup_rows = book.coups.first_row[rows]
        staked = np.bincount(coup_rows, amounts, size)[coup_rows]
        bigger = staked > most[coup_rows]
        chosen = coup_rows[bigger]
        most[chosen] = staked[bigger]
        sign[chosen] = np.sign([float(line.pays) for line in odds.lines])[lines[bigger]]
        chances[chosen] = float(odds.hit_frequency / (1 - odds.push_frequency))
    resolved = sign != 0
    return most[resolved], sign[resolved] > 0, chances[resolved]
