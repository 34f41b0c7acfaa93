"""Tests whether a deal is fair. Together the tests suspect at most one fair log in 1,000."""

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
from exact_odds.questions.audit import shuffle
from exact_odds.questions.audit.shuffle import Cards, Evidence, not_run, seen, strangest_count
from exact_odds.questions.scores import scores_of

_LAGS = (1, 2, 3)
_FEWEST_STAKES = 12  # with fewer, even losing all is no evidence
_CHECKPOINTS = 500
# Each share of wins that a cheat might deal again, with its weight. Negative means extra wins.
_SHARES_DEALT_AGAIN = {0.5: 0.82, 0.15: 0.08, 0.95: 0.05, -0.3: 0.05}
FALSE_ALARMS = Fraction(1, 1_000)


def _plural(coups: LoggedCoups, outcome: int) -> str:
    return [*(f"{title} wins" for title in coups.titles[:2]), "ties"][outcome]


def outcomes(coups: LoggedCoups, rows: Array, analysis: Analysis) -> Evidence:
    hits = np.bincount(coups.dealt_outcome[rows], minlength=len(OUTCOMES))
    chances = [float(analysis.outcomes[name].probability) for name in coups.game.outcomes]
    (place,), p_value, count = strangest_count(hits, hits.sum(), chances, "coups")
    hint = "" if hits[-1] or p_value > 0.01 else " If the log leaves ties out, that is why."
    what = _plural(coups, place)
    return Evidence(p_value, f"{what[0].upper()}{what[1:]}: {count}.{hint}")


def totals(coups: LoggedCoups, rows: Array, analysis: Analysis) -> Evidence:
    if not (rows := rows & coups.has_totals).any():
        return not_run("the log has no totals")
    if (coups.dealt_outcome != coups.outcome)[rows].any():
        reason = "some totals are at odds with their winners, with no cards to say which is right"
        return not_run(reason)
    scores = scores_of(analysis.assumptions).scores
    both = np.array([[float(odds.probability) for odds in row] for row in scores])
    chances = np.array([both.sum(axis=1), both.sum(axis=0)])
    hits = np.array([np.bincount(coups.hands[h].total[rows], minlength=len(VALUES)) for h in HANDS])
    (hand, total), p_value, count = strangest_count(hits, rows.sum(), chances, "coups")
    return Evidence(p_value, f"{coups.titles[hand]} ends on {total} in {count}.")


def dependence(coups: LoggedCoups, rows: Array) -> Evidence:
    """Test whether a coup's outcome depends on any of the three before it.

    It compares with the log's own rates, so that a wrong rate is not reported twice.
    """
    ends, size = coups.dealt_outcome[rows], len(OUTCOMES)
    if len(ends) <= max(_LAGS):
        return not_run("the log is too short")
    pairs = (np.bincount(ends[:-lag] * size + ends[lag:], minlength=size**2) for lag in _LAGS)
    hits = np.array(list(pairs)).reshape(len(_LAGS), size, size)
    trials, chances = hits.sum(axis=2, keepdims=True), np.bincount(ends, minlength=size) / len(ends)
    (lag, earlier, later), p_value, count = strangest_count(hits, trials, chances, "coups")
    when = "Next" if _LAGS[lag] == 1 else f"{_LAGS[lag]} coups"
    finding = f"{when} after {_plural(coups, earlier)}, {_plural(coups, later)} come in {count}."
    if earlier == later and p_value < 0.01 and not coups.has_cards.any():
        finding += " If several rows are of one coup, say which column has its id."
    return Evidence(p_value, finding)


def stakes(book: Book, dealt: Array, analysis: Analysis) -> Evidence:
    """Test whether bets win as often as they should, however much is staked on them.

    The suspicion is that a share of the wins on some kind of big bet is dealt again. Its likelihood
    ratio is a martingale under any staking rule that does not see the cards, because "big" is
    judged from the stakes so far. So is a weighted mean of such ratios. By Ville's inequality, that
    ever reaches 1/p with a chance of at most p.
    """
    amounts, won, chances = _biggest_bets(book, dealt, analysis)
    if len(amounts) < _FEWEST_STAKES:
        return not_run("the log has too few stakes" if book.wagers else "the log has no stakes")
    # The rows may run newest first. The bound holds for the true order, and so for the lesser.
    readings = (_peak_log_ratio(amounts[::step], won[::step], chances[::step]) for step in (1, -1))
    log_ratio, finding = min(readings)
    return Evidence(min(1.0, exp(-max(log_ratio, 0))), finding)


def _kinds_of_big(amounts: Array) -> list[tuple[str, float, Array]]:
    """List the ways to call a bet big: a name, a weight, and which of these stakes qualify."""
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


def _peak_log_ratio(amounts: Array, won: Array, chances: Array) -> tuple[float, str]:
    """Return the logarithm of the highest mean likelihood ratio, and a sentence about it.

    The sentence counts the wins of the kind of big bet that added most to that ratio.
    """
    starts = np.arange(0, len(amounts), -(-len(amounts) // _CHECKPOINTS))
    kinds, paths = _kinds_of_big(amounts), []
    for share, its_weight in _SHARES_DEALT_AGAIN.items():
        steps = np.log(1 + share * (chances - won))
        for _, weight, big in kinds:
            log_ratios = np.cumsum(np.add.reduceat(steps * big, starts, dtype=float))
            paths.append(log(weight * its_weight) + log_ratios)
    mean = np.logaddexp.reduce(paths)
    by_kind = np.reshape(np.array(paths)[:, mean.argmax()], (-1, len(kinds))).max(axis=0)
    by_kind[[not big.any() for _, _, big in kinds]] = -np.inf
    is_telling = mean.max() > 1
    name, _, big = kinds[by_kind.argmax() if is_telling else 0]
    count = seen(int(won[big].sum()), int(big.sum()), float(chances[big].mean()), "coups")
    typical = money(int(np.median(amounts[big])))
    return float(mean.max()), f"{name}, typically {typical}, win {count}."


def _biggest_bets(book: Book, dealt: Array, analysis: Analysis) -> tuple[Array, Array, Array]:
    """Return the stake of each coup's biggest bet, whether it won, and its chance to win."""
    size = len(book.checked)
    most, won, chances = np.zeros(size), np.zeros(size, bool), np.zeros(size, np.float32)
    for key, rows, amounts, lines in book.wagers:
        bet, odds = book.assumptions.bets[key], analysis.bets.get(key)
        if not odds or not odds.hit_frequency:
            continue
        # A bet that is offered in mid-coup is placed on more than its paytable knows.
        if bet.offered or not is_shown_by_every_coup(bet, book.coups.tableau):
            continue
        coup_rows = book.coups.first_row[rows]
        staked = np.bincount(coup_rows, amounts)[coup_rows]
        bigger = staked > most[coup_rows]
        chosen = coup_rows[bigger]
        most[chosen] = staked[bigger]
        won[chosen] = np.array([line.pays > 0 for line in odds.lines])[lines[bigger]]
        chances[chosen] = float(odds.hit_frequency)
    placed = dealt[((most > 0) & (book.coups.dealt_outcome == book.coups.outcome))[dealt]]
    return most[placed], won[placed], chances[placed]


@dataclass(frozen=True)
class DealTest:
    """The result of one test of the deal. It is suspect if `p_value` is at most `threshold`.

    `p_value` is None if the test was not run, or found nothing to weigh.
    """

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
    """Run every test of the deal. `sound` marks the rows with no card left from an earlier one."""
    coups, rows = book.coups, book.coups.is_new
    dealt = np.flatnonzero(rows).astype(np.int32)
    cards = Cards(coups, rows & sound)
    likeliest = float(max(odds.probability for odds in analysis.outcomes.values()))
    # The numbers are each test's percent of the false alarms. Stakes get most, since a log has
    # many cards and few big bets. Copies need none: no fair shoe deals more than it holds.
    tests = (
        _judged("ranks", 6, cards.frequencies("rank")),
        _judged("suits", 2, cards.frequencies("suit")),
        _judged("cards", 2, cards.frequencies("card")),
        _judged("ranks-by-position", 3, cards.frequencies("rank", by_position=True)),
        _judged("suits-by-position", 1, cards.frequencies("suit", by_position=True)),
        _judged("copies", 0, cards.copies(book.fields)),
        _judged("repeats", 1, shuffle.repeats(cards, dealt, likeliest, _threshold(1))),
        _judged("outcomes", 6, outcomes(coups, rows, analysis)),
        _judged("totals", 2, totals(coups, rows, analysis)),
        _judged("dependence", 3, dependence(coups, dealt)),
        _judged("stakes", 70, stakes(book, dealt, analysis)),
        _judged("neighbors", 2, shuffle.neighbors(cards)),
        _judged("replacement", 2, shuffle.replacement(cards)),
    )
    return Fairness(any(test.suspect for test in tests), tests)


def _threshold(percent: int) -> float:
    return float(FALSE_ALARMS * percent / 100)


def _judged(name: str, percent: int, evidence: Evidence) -> DealTest:
    (p_value, finding, run), threshold = evidence, _threshold(percent)
    suspect = p_value is not None and p_value <= threshold
    return DealTest(name, p_value, suspect, finding, run, threshold)
