"""Runs of coups that meet a condition."""

from collections import deque
from collections.abc import Callable, Sequence
from decimal import MIN_EMIN, Decimal, localcontext
from fractions import Fraction
from math import log10
from typing import TypeVar

from exact_odds.enclosed import Enclosed
from exact_odds.errors import LimitError

MAX_COUPS = 1_000_000
MAX_EXACT_COUPS = 400
_SHORT_COUPS = 100
# An error made on one coup grows at most as the square of the coups after it, and a figure is at
# most the number of coups. So with 60 digits, a million coups err by far less than this.
_DIGITS, _BOUND = 60, Fraction(1, 10**35)

Real = TypeVar("Real", Fraction, Decimal)


def runs(
    extends: Sequence[Fraction], ignored: Fraction, length: int, coups: int, *, exact: bool = False
) -> tuple[Enclosed, Enclosed]:
    """The chance of a run of `length` or more, and the expected number of such runs.

    Each coup `extends` a run of one kind, is `ignored`, or breaks every run.
    """
    if length > coups or not any(extends):
        return Enclosed(0), Enclosed(0)
    if exact and coups > MAX_EXACT_COUPS:
        digits = round(coups * log10(max(each.denominator for each in extends)))
        raise LimitError.phrased(
            "{exact}: the fractions would have about {:,} digits, and the limit for them is {}"
            " coups. Drop it: the bounds are proved.",
            digits,
            MAX_EXACT_COUPS,
        )
    if exact or coups <= _SHORT_COUPS:
        chance, expected = _runs(extends, ignored, length, coups, Fraction)
        return Enclosed(chance), Enclosed(expected)
    with localcontext(prec=_DIGITS, Emin=MIN_EMIN):
        found = _runs(
            extends, ignored, length, coups, lambda x: Decimal(x.numerator) / x.denominator
        )
        chance, expected = (Fraction(round(each, 45)) for each in found)
    return Enclosed(min(chance, Fraction(1)), _BOUND), Enclosed(expected, _BOUND)


def _runs(
    extends: Sequence[Fraction],
    ignored: Fraction,
    length: int,
    coups: int,
    real: Callable[[Fraction], Real],
) -> tuple[Real, Real]:
    """Averages, over how many coups are not ignored, the answers for so many with none ignored."""
    zero, one = real(Fraction(0)), real(Fraction(1))
    hits = [real(each / (1 - ignored)) for each in extends if each]
    rests = [hit ** (length - 1) for hit in hits]  # of a run, after its first coup
    whole = sum((hit * rest for hit, rest in zip(hits, rests, strict=True)), zero)
    fresh = sum((hit * rest * (one - hit) for hit, rest in zip(hits, rests, strict=True)), zero)
    odds = real((1 - ignored) / ignored) if ignored else zero
    weight = real(ignored) ** coups  # the binomial chance that just so many coups count
    # By kind, with no run as yet: the chance that one began at each recent coup, and is under way.
    began = [deque([zero] * length, maxlen=length) for _ in hits]
    under_way = [zero] * len(hits)
    so_far = chance = expected = zero
    for counted in range(1, coups + 1):
        if ignored:
            weight = weight * odds * (coups - counted + 1) / counted
        else:
            weight = one if counted == coups else zero
        none_yet = one - so_far
        for kind, hit in enumerate(hits):
            began[kind].append(hit * (none_yet - under_way[kind]))
            completed = began[kind][0] * rests[kind]
            under_way[kind], so_far = hit * none_yet - completed, so_far + completed
        if counted >= length:
            chance += weight * so_far
            expected += weight * (whole + fresh * (counted - length))
    return chance, expected
