"""The distribution of a net win. All arithmetic of money happens here."""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import cached_property
from math import lcm


class Payoff:
    """Each net with an integer weight, such as its ways. Division comes once, at the end.

    >>> toss = Payoff([(Fraction(1), 1), (Fraction(-1), 1)])
    >>> (toss + toss).chance(lambda net: net == 0), (toss + toss).variance
    (Fraction(1, 2), Fraction(2, 1))
    """

    def __init__(self, weighted: Iterable[tuple[Fraction, int]]) -> None:
        self.weights: dict[Fraction, int] = {}
        for net, weight in weighted:
            if weight:
                self.weights[net] = self.weights.get(net, 0) + weight
        self.total = sum(self.weights.values())

    @classmethod
    def from_chances(cls, chances: Iterable[tuple[Fraction, Fraction]]) -> "Payoff":
        pairs = list(chances)
        scale = lcm(*(chance.denominator for _, chance in pairs))
        return cls((net, chance.numerator * (scale // chance.denominator)) for net, chance in pairs)

    def __iter__(self) -> Iterator[tuple[Fraction, Fraction]]:
        """Each net with its probability, from the worst to the best."""
        for net in sorted(self.weights):
            yield net, Fraction(self.weights[net], self.total)

    def __add__(self, other: "Payoff") -> "Payoff":
        """The sum of two independent nets."""
        return Payoff(
            (net + more, weight * again)
            for net, weight in self.weights.items()
            for more, again in other.weights.items()
        )

    def map(self, change: Callable[[Fraction], Fraction]) -> "Payoff":
        return Payoff((change(net), weight) for net, weight in self.weights.items())

    def chance(self, event: Callable[[Fraction], bool]) -> Fraction:
        return Fraction(sum(w for net, w in self.weights.items() if event(net)), self.total)

    @cached_property
    def scale(self) -> int:
        """The least number whose multiples make every net whole."""
        return lcm(*(net.denominator for net in self.weights))

    def _moment(self, power: int) -> Fraction:
        whole = sum(
            (net.numerator * (self.scale // net.denominator)) ** power * weight
            for net, weight in self.weights.items()
        )
        return Fraction(whole, self.total * self.scale**power)

    @cached_property
    def mean(self) -> Fraction:
        return self._moment(1)

    @cached_property
    def variance(self) -> Fraction:
        return self._moment(2) - self.mean**2
