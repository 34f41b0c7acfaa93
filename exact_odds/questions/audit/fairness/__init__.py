"""Tests of the deal. Together they raise a false alarm on at most one fair log in 1,000."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from exact_odds.engine.arrays import Array
from exact_odds.logs.wagers import Book
from exact_odds.questions.audit.fairness import results
from exact_odds.questions.audit.fairness.cards import Cards
from exact_odds.questions.audit.fairness.evidence import Evidence, NotRun
from exact_odds.questions.audit.fairness.pairs import neighbors, replacement
from exact_odds.questions.audit.fairness.repeats import repeats
from exact_odds.questions.audit.fairness.stakes import stakes
from exact_odds.questions.edges.result import Analysis

FALSE_ALARMS = Fraction(1, 1_000)
# Each test's percent of them. A shoe that deals more than it holds needs none: no fair one can.
# Stakes get most, since a log has many cards and few big bets.
_SHARES = {
    "ranks": 6,
    "suits": 2,
    "cards": 2,
    "ranks-by-position": 3,
    "suits-by-position": 1,
    "copies": 0,
    "repeats": 1,
    "outcomes": 6,
    "totals": 2,
    "dependence": 3,
    "stakes": 70,
    "neighbors": 2,
    "replacement": 2,
}


@dataclass(frozen=True)
class DealTest:
    """Suspect if `p_value` is at most `threshold`. It is None where there is nothing to weigh."""

    name: str
    p_value: float | None
    suspect: bool
    message: str
    run: bool
    threshold: float


@dataclass(frozen=True)
class Fairness:
    suspect: bool
    tests: tuple[DealTest, ...]
    false_alarm_rate: Fraction = FALSE_ALARMS


def fairness_of(book: Book, sound: Array, analysis: Analysis) -> Fairness:
    """`sound` has the rows whose cards are their own."""
    coups, rows = book.coups, book.coups.is_new
    dealt = np.flatnonzero(rows).astype(np.int32)
    cards = Cards(coups, rows & sound, book.assumptions)
    likeliest = float(max(odds.probability for odds in analysis.outcomes.values()))
    found = {
        "ranks": cards.frequencies("rank"),
        "suits": cards.frequencies("suit"),
        "cards": cards.frequencies("card"),
        "ranks-by-position": cards.frequencies("rank", by_position=True),
        "suits-by-position": cards.frequencies("suit", by_position=True),
        "copies": cards.copies(book.fields),
        "repeats": repeats(coups, dealt, cards, likeliest, _threshold("repeats")),
        "outcomes": results.outcomes(coups, rows, analysis),
        "totals": results.totals(coups, rows, analysis),
        "dependence": results.dependence(coups, dealt),
        "stakes": stakes(book, dealt, analysis),
        "neighbors": neighbors(cards),
        "replacement": replacement(cards),
    }
    tests = tuple(_judged(*each) for each in found.items())
    return Fairness(any(test.suspect for test in tests), tests)


def _threshold(name: str) -> float:
    return float(FALSE_ALARMS * _SHARES[name] / sum(_SHARES.values()))


def _judged(name: str, found: Evidence | NotRun) -> DealTest:
    threshold = _threshold(name)
    if isinstance(found, NotRun):
        return DealTest(name, None, False, f"Not run: {found.reason}.", False, threshold)
    suspect = found.p_value is not None and found.p_value <= threshold
    return DealTest(name, found.p_value, suspect, found.finding, True, threshold)
