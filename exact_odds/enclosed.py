"""A figure over many coups: a fraction where that is cheap, and else within a proved bound."""

from decimal import Decimal
from fractions import Fraction
from math import inf, nextafter


class Enclosed:
    """A figure whose true value is within `error_bound` of `decimal`. `exact` is it, if known."""

    def __init__(self, value: Fraction | int, bound: Fraction | int = 0) -> None:
        self.value, self.bound = Fraction(value), Fraction(bound)
        self.low, self.high = self.value - self.bound, self.value + self.bound

    @property
    def exact(self) -> Fraction | None:
        return None if self.bound else self.value

    @property
    def decimal(self) -> float:
        return float(self.value)

    @property
    def error_bound(self) -> float:
        """How far the true value can be from `decimal`, rounding included; 0 if it is exact."""
        if not self.bound:
            return 0.0
        return nextafter(float(self.bound + abs(self.value - Fraction(self.decimal))), inf)

    @property
    def is_tight(self) -> bool:
        """Whether the bound is under 1e-8 of the figure or of 1, whichever is more."""
        return self.error_bound < 1e-8 * max(abs(self.decimal), 1)

    def __float__(self) -> float:
        return self.decimal

    def __repr__(self) -> str:
        return (
            f"<{self.decimal} within {self.error_bound:.0e}>" if self.bound else f"<{self.decimal}>"
        )

    def __add__(self, other: "Enclosed") -> "Enclosed":
        return Enclosed(self.value + other.value, self.bound + other.bound)

    def __mul__(self, factor: Fraction | int) -> "Enclosed":
        return Enclosed(self.value * factor, self.bound * abs(Fraction(factor)))

    def over(self, divisor: "Enclosed") -> "Enclosed | None":
        """Divide by a positive figure. The answer is None if that figure could be 0."""
        if divisor.low <= 0:
            return None
        quotient = self.value / divisor.value
        return Enclosed(quotient, (self.bound + abs(quotient) * divisor.bound) / divisor.low)


def as_decimal(fraction: Fraction) -> Decimal:
    """Round a fraction to the digits of the current decimal context."""
    return Decimal(fraction.numerator) / fraction.denominator
