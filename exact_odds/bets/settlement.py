"""From a line's nominal payout to what the bettor is handed."""

from collections.abc import Callable
from fractions import Fraction
from math import ceil, floor
from typing import NamedTuple

from exact_odds.bets.bet import LOSE, Bet, Line

ROUNDINGS: dict[str, Callable[[Fraction], int]] = {
    "down": floor,
    "up": ceil,
    "nearest": lambda chips: floor(chips + Fraction(1, 2)),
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
        if win <= 0:
            return win
        if line.commission:
            win *= 1 - self.commission
        if self.stake and self.chip:
            return ROUNDINGS[self.rounding](win * self.stake / self.chip) * self.chip / self.stake
        return win

    def payouts(self, bet: Bet) -> list[Fraction]:
        """The net win of each line, ending with the losing remainder."""
        return [*map(self.net, bet.lines), LOSE]
