"""Which hand to back, by the last decisions."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from exact_odds.bets.payoff import Payoff


class SideRule(NamedTuple):
    """A hand for each pattern of winners' initials, oldest first. The longest match wins."""

    patterns: Mapping[str, str]

    def side(self, history: str) -> str | None:
        endings = (history[start:] for start in range(len(history)))
        return next((self.patterns[end] for end in endings if end in self.patterns), None)

    def after(self, history: str, winner: str) -> str:
        """Only as much is kept as could still be part of a pattern. A tie is ""."""
        history += winner
        while not any(pattern.startswith(history) for pattern in self.patterns):
            history = history[1:]
        return history


class Result(NamedTuple):
    net: Fraction
    winner: str
    weight: int


class Sides(NamedTuple):
    """By hand: one coup's results with the main wager on it. Their weights have one total."""

    rule: SideRule
    results: Mapping[str, Sequence[Result]]

    def payoffs(self) -> list[Payoff]:
        return [Payoff((net, weight) for net, _, weight in own) for own in self.results.values()]

    def longest_wait(self) -> Fraction:
        """No more coups are sat out on average, from any state, until the next bet."""
        results = next(iter(self.results.values()))
        total = sum(each.weight for each in results)

        def wait(pattern: str) -> Fraction:
            tries = Fraction(len(pattern))
            for letter in pattern:
                tries *= Fraction(total, sum(r.weight for r in results if r.winner == letter))
            return tries

        return min(map(wait, self.rule.patterns))
