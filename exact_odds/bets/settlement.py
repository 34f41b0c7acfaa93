"""From a line's nominal payout to what the bettor is handed, and the distribution of that net."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cached_property
from math import lcm
from typing import Any, NamedTuple

from exact_odds.bets.bet import LOSE, NOT_OFFERED, Bet, Hit, Line, Multiple

# Each rounds top / bottom, for integers and for arrays of them alike.
ROUNDINGS: dict[str, Callable[[Any, int], Any]] = {
    "down": lambda top, bottom: top // bottom,
    "up": lambda top, bottom: -(-top // bottom),
    "nearest": lambda top, bottom: (2 * top + bottom) // (2 * bottom),
}


class Payoff:
    """The distribution of a bet's net win: each net with a whole weight, such as its ways.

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

    def __iter__(self) -> Iterator[tuple[Fraction, Fraction]]:
        """Yield each net with its probability, from the worst to the best."""
        for net in sorted(self.weights):
            yield net, Fraction(self.weights[net], self.total)

    def __add__(self, other: "Payoff") -> "Payoff":
        """The distribution of the sum of two independent nets."""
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
        """The least common denominator of the nets."""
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


class Terms(NamedTuple):
    """The table's payouts and settling rules. Wins are rounded only with a stake and a chip."""

    tie_pays: Fraction = Fraction(8)
    commission: Fraction = Fraction(1, 20)
    stake: Fraction | None = None
    chip: Fraction | None = None
    rounding: str = "down"
    jackpot: Fraction | None = None
    seats: int = 1
    meter_seed: Fraction | None = None  # then `jackpot` is the meter's long-run mean
    contribution: Fraction | None = None
    max_win: Fraction | None = None  # an amount, for one bet on one coup

    def nominal(self, line: Line) -> Fraction:
        """What the line pays to 1, before commission and rounding."""
        return self.tie_pays if line.pays is None else line.pays

    def pays(self, line: Line, multiple: Multiple = 1) -> Fraction:
        """The bettor's win per unit staked when `line` matches, before any fee."""
        win = self.nominal(line)
        if (line.commission or multiple != 1) and win > 0:
            # Commission is taken on the win before it is multiplied.
            win *= multiple - self.commission * line.commission
        if line.jackpot or line.envy:
            amount = line.jackpot * (self.jackpot or 0) + line.envy * (self.seats - 1)
            win += amount / (self.stake or 1)
        if self.stake and self.chip and win > 0:
            chips = ROUNDINGS[self.rounding](*(win * self.stake / self.chip).as_integer_ratio())
            win = Fraction(chips * self.chip / self.stake)
        return min(win, self.max_win / (self.stake or 1)) if self.max_win else win

    def payouts(self, bet: Bet) -> tuple[Fraction, ...]:
        """What each line pays, ending with the losing remainder."""
        if bet.plain_payouts and not (self.chip or self.max_win):
            return bet.plain_payouts
        return (*map(self.pays, bet.lines), LOSE)

    def net(self, bet: Bet, line: int, multiple: Multiple = 1) -> Fraction:
        """The net per unit staked on this line, after the fee; 0 if the bet is not offered."""
        if line == NOT_OFFERED:
            return Fraction(0)
        pays = self.pays(bet.lines[line], multiple) if line < len(bet.lines) else LOSE
        return pays - bet.fee if bet.fee else pays

    def nets(self, bet: Bet) -> list[Fraction]:
        """The net of each line when nothing multiplies it, ending with the losing remainder."""
        return [self.net(bet, line) for line in range(len(bet.lines) + 1)]

    def payoff(self, bet: Bet, weights: Mapping[Hit, int], *, per_coup: bool = False) -> Payoff:
        """The distribution of the net for each bet placed, or with `per_coup` for each coup."""
        kept = (item for item in weights.items() if per_coup or item[0][0] != NOT_OFFERED)
        return Payoff((self.net(bet, *hit), weight) for hit, weight in kept)
