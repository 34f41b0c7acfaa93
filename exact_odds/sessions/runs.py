"""Runs of coups that meet a condition."""

from collections import deque
from collections.abc import Callable
from decimal import MIN_EMIN, Decimal, localcontext
from fractions import Fraction
from math import log10
from typing import TypeVar

from exact_odds.enclosed import Enclosed
from exact_odds.errors import LimitError
from exact_odds.wording import Phrase

MAX_COUPS = 1_000_000
MAX_EXACT_COUPS = 400
_SHORT_COUPS = 100
# An error made on one coup grows at most linearly with the coups after it, and a figure is at most
# the number of coups. So with 60 digits, a million coups err by far less than this.
_DIGITS, _BOUND = 60, Fraction(1, 10**35)

Real = TypeVar("Real", Fraction, Decimal)


def runs(
    extends: Fraction, ignored: Fraction, length: int, coups: int, *, exact: bool = False
) -> tuple[Enclosed, Enclosed]:
    """The chance of a run of `length` or more, and the expected number of such runs.

    Each coup `extends` a run, is `ignored`, or breaks it.
    """
    if length > coups or not extends:
        return Enclosed(0), Enclosed(0)
    if exact and coups > MAX_EXACT_COUPS:
        digits = round(coups * log10(extends.denominator))
        raise LimitError(
            Phrase(
                "{exact}: the fractions would have about {:,} digits, and the limit for them is {}"
                " coups. Drop it: the bounds are proved.",
                digits,
                MAX_EXACT_COUPS,
            )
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
    extends: Fraction,
    ignored: Fraction,
    length: int,
    coups: int,
    real: Callable[[Fraction], Real],
) -> tuple[Real, Real]:
    """Averages, over how many coups are not ignored, the answers for so many with none ignored."""
    zero, one = real(Fraction(0)), real(Fraction(1))
    hit = extends / (1 - ignored)
    whole_run = real(hit) ** length
    fresh_run = whole_run * real(1 - hit)  # a break, and then a run
    odds = real((1 - ignored) / ignored) if ignored else zero
    weight = real(ignored) ** coups  # the binomial chance that just so many coups count
    recent = deque([zero] * (length + 1), maxlen=length + 1)  # the chance of a run in so many
    chance = expected = zero
    for counted in range(1, coups + 1):
        weight = (
            weight * odds * (coups - counted + 1) / counted if ignored else one * (counted == coups)
        )
        if counted >= length:
            # The first run ends here if it is fresh, and none came before its break.
            recent.append(
                recent[-1] + fresh_run * (one - recent[0]) if counted > length else whole_run
            )
            chance += weight * recent[-1]
            expected += weight * (whole_run + fresh_run * (counted - length))
    return chance, expected
