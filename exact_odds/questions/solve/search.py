"""Searches for whole paytables, in the round numbers that tables print, that come near an edge."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import sqrt
from typing import Any, NamedTuple

from exact_odds.bets.bet import Bet, Line
from exact_odds.errors import InputError, LimitError
from exact_odds.pricing.assumptions import Assumptions
from exact_odds.pricing.odds import BetOdds, bet_odds, hits_of, odds_from
from exact_odds.reading.numbers import text_of
from exact_odds.wording import quoted

_HALVES = [Fraction(1, 2), Fraction(3, 2), Fraction(5, 2)]
_UNDER_100 = [*range(1, 21), *range(25, 51, 5), 60, 70, 75, 80, 90]
_LEADING_DIGITS = (10, 12, 15, 20, 25, 30, 40, 50, 60, 75, 80)
_FROM_100 = [digits * 10**power for digits in _LEADING_DIGITS for power in range(1, 9)]
_ROUND = sorted(_HALVES + [Fraction(pays) for pays in _UNDER_100 + _FROM_100])
_MOST_PARTIAL = 15_000  # how many partial paytables the search keeps after each line
_MOST_STRETCH = 3  # as a multiple of the least stretch among the paytables found
MAX_MOVED = 20
_MOST_LISTED = 10


def round_payouts(line: Line) -> list[Fraction]:
    """List the round payouts, to 1, from the lowest. A line typed "for 1" is round in that form."""
    return [pays - 1 for pays in _ROUND if pays > 1] if line.for_one else _ROUND


@dataclass(frozen=True)
class Paytable:
    """A paytable that the search found, with its statistics.

    `pays` has the new payouts, to 1, by the line's name. `bet` is the whole bet with those payouts.
    """

    pays: Mapping[str, Fraction]
    house_edge: Fraction
    hit_frequency: Fraction
    variance: Fraction
    bet: Bet

    @property
    def standard_deviation(self) -> float:
        return sqrt(self.variance)


class Movable(NamedTuple):
    probability: Fraction
    worth: Fraction  # what the bettor's expectation gains for each 1 that it pays
    now: Fraction
    choices: Sequence[Fraction]


def _stretch(lines: Sequence[Movable], paytable: Paytable) -> Fraction:
    """How far a paytable departs from the present ratios of the payouts; 1 if it keeps them."""
    factors = [pays / line.now for line, pays in zip(lines, paytable.pays.values(), strict=True)]
    return max(factors) / min(factors)


def _candidates(
    lines: Sequence[Movable], wanted: Fraction, within: Fraction
) -> list[list[Fraction]]:
    """Find a few lists of payouts whose total worth is `wanted`, give or take `within`.

    A rarer line never pays less. The lists that best keep the shape of the present paytable come
    first. The search uses floats, so the caller must price its results exactly.
    """
    import numpy as np

    order = sorted(range(len(lines)), key=lambda at: -lines[at].probability)
    scale = max(float(wanted / sum(line.worth * line.now for line in lines)), 1e-9)
    slack = float(within) + 1e-12
    chosen, worth, cost = np.zeros((1, 0), np.intp), np.zeros(1), np.zeros(1)
    floor = highest = np.zeros(1)  # among the commoner lines, and among all so far
    for done, line in enumerate((lines[at] for at in order), 1):
        later = [lines[at] for at in order[done:]]
        if done > 1 and line.probability < lines[order[done - 2]].probability:
            floor = highest
        pays = np.array(list(map(float, line.choices)))
        total = worth[:, None] + float(line.worth) * pays
        rarer = [other for other in later if other.probability < line.probability]
        least = pays * float(sum(other.worth for other in rarer))
        greatest = float(sum(other.worth * other.choices[-1] for other in later))
        fits = (pays >= floor[:, None]) & (total + least <= float(wanted) + slack)
        rows, columns = np.nonzero(fits & (total + greatest >= float(wanted) - slack))
        worth = total[rows, columns]
        cost = cost[rows] + np.log(pays / (scale * float(line.now)))[columns] ** 2
        # What is left for the later lines to make up foretells how far they must move.
        usual = scale * float(sum(other.worth * other.now for other in later))
        needed = np.clip(usual, float(wanted) - slack - worth, float(wanted) + slack - worth)
        foreseen = np.log(np.maximum(needed / usual, 1e-9)) ** 2 if usual else 0
        kept = np.argsort(cost + foreseen, kind="stable")[
            : _MOST_PARTIAL if later else _MOST_LISTED
        ]
        rows, columns, worth, cost = rows[kept], columns[kept], worth[kept], cost[kept]
        chosen = np.column_stack([chosen[rows], columns])
        floor, highest = floor[rows], np.maximum(highest[rows], pays[columns])
    by_line = chosen[:, np.argsort(order)].tolist()
    return [[line.choices[at] for line, at in zip(lines, row, strict=True)] for row in by_line]


def pricer(assumptions: Assumptions) -> Callable[..., BetOdds]:
    """Make a function that prices the one bet with other payouts (by line), or other terms."""
    ((key, bet),) = assumptions.bets.items()
    bet_odds(key, assumptions)  # refuses a bet that is never placed
    hits = hits_of(key, assumptions, assumptions.shoe)

    def price(pays: Mapping[int, Fraction], **terms: Any) -> BetOdds:
        return odds_from(hits, _paying(bet, pays), assumptions.terms._replace(**terms))

    return price


def search(
    assumptions: Assumptions, names: list[str], target: Fraction, within: Fraction
) -> tuple[Paytable, ...]:
    """Find round payouts for the named lines, or all that win, whose edge is near `target`."""
    (bet,), price = assumptions.bets.values(), pricer(assumptions)
    lines = price({}).lines
    winning = [at for at, ln in enumerate(bet.lines) if ln.pays is None or ln.pays > 0]
    moved = sorted({find_line(bet, name) for name in names}) or winning
    if not (moved := [at for at in moved if lines[at].probability]):
        raise InputError.phrased(
            "no line that could be moved ever matches. Name another with {line}."
        )
    if len(moved) > MAX_MOVED:
        raise LimitError.phrased("a search moves up to {} lines. Name some with {line}.", MAX_MOVED)
    unpaid, even = (price(dict.fromkeys(moved, Fraction(pays))) for pays in (0, 1))
    unmoved = (line for at, line in enumerate(lines) if at not in moved)
    fixed = [line for line in unmoved if line.pays > 0 and line.probability]

    def movable(at: int) -> Movable:
        chance, line = lines[at].probability, bet.lines[at]
        least = max((ln.pays for ln in fixed if ln.probability > chance), default=0)
        most = min((ln.pays for ln in fixed if ln.probability < chance), default=None)
        choices = [pays for pays in round_payouts(line) if least <= pays <= (most or pays)]
        worth = even.lines[at].contribution - unpaid.lines[at].contribution
        now = lines[at].pays if line.pays is None else line.pays
        return Movable(chance, worth, max(now, Fraction(1, 2)), choices)

    movables, fits = list(map(movable, moved)), []
    if all(line.choices and line.worth for line in movables):
        for payouts in _candidates(movables, unpaid.house_edge - target, within):
            pays = dict(zip(moved, payouts, strict=True))
            if abs((odds := price(pays)).house_edge - target) <= within:
                named = {bet.lines[at].name: payout for at, payout in pays.items()}
                # It is no longer the published bet.
                changed = replace(
                    _paying(bet, pays), source=None, other_names=(), family=None, paytables=()
                )
                figures = odds.house_edge, odds.hit_frequency, odds.variance
                fits.append(Paytable(named, *figures, changed))
    if not fits:
        raise InputError.phrased(
            "found no paytable of round payouts, with rarer lines paying no less, that comes so"
            " near that edge. Widen {within}, let more lines change, or choose another {edge}."
        )
    # Where few fit, a badly shaped one would otherwise be listed, and could even come first.
    least = min(_stretch(movables, fit) for fit in fits)
    kept = [fit for fit in fits if _stretch(movables, fit) <= _MOST_STRETCH * least]
    return tuple(sorted(kept, key=lambda paytable: abs(paytable.house_edge - target)))


def _paying(bet: Bet, pays: Mapping[int, Fraction]) -> Bet:
    lines = (ln._replace(pays=pays[at]) if at in pays else ln for at, ln in enumerate(bet.lines))
    return replace(bet, lines=tuple(lines))


def find_line(bet: Bet, name: str | None) -> int:
    names = [line.name for line in bet.lines]
    choices = f"Its lines are: {', '.join(map(quoted, names[:12]))}."
    if name is None:
        if len(names) > 1:
            raise InputError.phrased(
                "{unknown} pays needs {line}, since the bet has several. {}", choices
            )
        return 0
    if text_of(name) not in (known := list(map(text_of, names))):
        raise InputError.phrased("{line}: the bet has no line {}. {}", quoted(name), choices)
    return known.index(text_of(name))
