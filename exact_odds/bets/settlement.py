"""From a line's nominal payout to what the bettor is handed."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from exact_odds.bets.bet import LOSE, Bet, Line
from exact_odds.bets.payoff import Payoff

# Each rounds top / bottom, for integers and for arrays of them alike.
ROUNDINGS: dict[str, Callable[[Any, int], Any]] = {
    "down": lambda top, bottom: top // bottom,
    "up": lambda top, bottom: -(-top // bottom),
    "nearest": lambda top, bottom: (2 * top + bottom) // (2 * bottom),
}


class Terms(NamedTuple):
    """The house's terms. Wins are rounded only if there is a stake and a chip."""

    tie_pays: Fraction = Fraction(8)
    commission: Fraction = Fraction(1, 20)
    stake: Fraction | None = None
    chip: Fraction | None = None
    rounding: str = "down"

    def nominal(self, line: Line) -> Fraction:
        """What the line pays to 1, before commission and rounding."""
        return self.tie_pays if line.pays is None else line.pays

    def net(self, line: Line) -> Fraction:
        """The bettor's net win per unit staked when `line` matches."""
        win = self.nominal(line)
        if not (line.commission or self.chip) or win <= 0:
            return win
        if line.commission:
            win *= 1 - self.commission
        if self.stake and self.chip:
            chips: int = ROUNDINGS[self.rounding](
                *(win * self.stake / self.chip).as_integer_ratio()
            )
            return chips * self.chip / self.stake
        return win

    def payouts(self, bet: Bet) -> list[Fraction]:
        """The net win of each line, ending with the losing remainder."""
        return [*map(self.net, bet.lines), LOSE]

    def payoff(self, bet: Bet, ways: Mapping[int, int]) -> Payoff:
        """The net of a bet that is placed, given the ways of each line."""
        return Payoff((net, ways.get(line, 0)) for line, net in enumerate(self.payouts(bet)))
