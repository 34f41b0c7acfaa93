"""Tests of how coups end: how often each way, after what, and with how much at stake."""

import numpy as np

from exact_odds.engine.arrays import Array
from exact_odds.game.cards import VALUES
from exact_odds.game.coup import HANDS, OUTCOMES
from exact_odds.logs.coups import LoggedCoups
from exact_odds.questions.audit.fairness.evidence import (
    Evidence,
    NotRun,
    seen,
    strangest_count,
)
from exact_odds.questions.edges.result import Analysis
from exact_odds.questions.scores import scores_of

_LAGS = (1, 2, 3)


def _plural(coups: LoggedCoups, outcome: int) -> str:
    return [*(f"{title} wins" for title in coups.titles[:2]), "ties"][outcome]


def outcomes(coups: LoggedCoups, rows: Array, analysis: Analysis) -> Evidence:
    hits = np.bincount(coups.dealt_outcome[rows], minlength=len(OUTCOMES))
    chances = [float(analysis.outcomes[name].probability) for name in coups.game.outcomes]
    place, p_value = strangest_count(hits, hits.sum(), chances)
    count = seen(hits[place], hits.sum(), chances[place], "coups")
    hint = "" if hits[-1] or p_value > 0.01 else " If the log leaves ties out, that is why."
    strangest = f"{_plural(coups, place)[0].upper()}{_plural(coups, place)[1:]}: {count}.{hint}"
    return Evidence(p_value, strangest)


def totals(coups: LoggedCoups, rows: Array, analysis: Analysis) -> Evidence | NotRun:
    if not (rows := rows & coups.has_totals).any():
        return NotRun("the log has no totals")
    if (coups.dealt_outcome != coups.outcome)[rows].any():
        return NotRun(
            "some totals are at odds with their winners, with no cards to say which is right"
        )
    scores = scores_of(analysis.assumptions).scores
    both = np.array([[float(odds.probability) for odds in row] for row in scores])
    chances = np.array([both.sum(axis=1), both.sum(axis=0)])
    hits = np.array([np.bincount(coups.hands[h].total[rows], minlength=len(VALUES)) for h in HANDS])
    cell, p_value = strangest_count(hits, rows.sum(), chances)
    hand, total = divmod(cell, len(VALUES))
    count = seen(hits[hand, total], rows.sum(), chances[hand, total], "coups")
    strangest = f"{coups.titles[hand]} ends on {total} in {count}."
    return Evidence(p_value, strangest)


def dependence(coups: LoggedCoups, rows: Array) -> Evidence | NotRun:
    """Against the log's own rates, so that a wrong rate is not reported twice."""
    ends, size = coups.dealt_outcome[rows], len(OUTCOMES)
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
        f"{when} after {_plural(coups, earlier)}, {_plural(coups, later)} come in {count}."
        + (hint if earlier == later and p_value < 0.01 and not coups.has_cards.any() else ""),
    )
