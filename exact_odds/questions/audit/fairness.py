"""Tests of the deal. Together they raise a false alarm on at most one fair log in 1,000."""

from dataclasses import dataclass
from fractions import Fraction
from math import exp, log

import numpy as np

from exact_odds.bets.bet import is_shown_by_every_coup
from exact_odds.document.analysis import Analysis
from exact_odds.game.cards import VALUES
from exact_odds.game.game import HANDS, OUTCOMES
from exact_odds.logs.coups import LoggedCoups
from exact_odds.logs.settlement import money
from exact_odds.logs.wagers import Book
from exact_odds.numeric import Array
from exact_odds.questions.audit.shuffle import (
    Cards,
    Evidence,
    NotRun,
    neighbors,
    repeats,
    replacement,
    seen,
    strangest_count,
)
from exact_odds.questions.scores import scores_of

_LAGS = (1, 2, 3)
_FEWEST_STAKES = 12  # with fewer, even losing all is no evidence
_CHECKPOINTS = 500
# By the share of wins dealt again: its weight. A negative share is too many wins.
_SHARES_DEALT_AGAIN = {0.5: 0.82, 0.15: 0.08, 0.95: 0.05, -0.3: 0.05}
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


def stakes(book: Book, dealt: Array, analysis: Analysis) -> Evidence | NotRun:
    """Test whether bets win as often as they should, however much is staked on them.

    The suspicion is that a share of the wins on some kind of big bet is dealt again. Its likelihood
    ratio is a martingale under any staking rule that does not see the cards, because "big" is
    judged from the stakes so far. So is a weighted mean of such ratios. By Ville's inequality, that
    ever reaches 1/p with a chance of at most p.
    """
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
        "outcomes": outcomes(coups, rows, analysis),
        "totals": totals(coups, rows, analysis),
        "dependence": dependence(coups, dealt),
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
