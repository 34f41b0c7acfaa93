"""From a line's nominal payout to what the bettor is handed."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from exact_odds.bets.bet import LOSE, NOT_OFFERED, Bet, Hit, Line
from exact_odds.bets.multipliers import Multiple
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
    jackpot: Fraction | None = None
    seats: int = 1
    meter_seed: Fraction | None = None  # then `jackpot` is the meter's long-run mean
    contribution: Fraction | None = None

    def nominal(self, line: Line) -> Fraction:
        """What the line pays to 1, before commission and rounding."""
        return self.tie_pays if line.pays is None else line.pays

    def pays(self, line: Line, multiple: Multiple = 1) -> Fraction:
        """The bettor's win per unit staked when `line` matches, before any fee."""
        win = self.nominal(line)
        if (line.commission or multiple != 1) and win > 0:
            win *= (
                multiple - self.commission * line.commission
            )  # on the win before it is multiplied
        if line.jackpot or line.envy:
            amount = line.jackpot * (self.jackpot or 0) + line.envy * (self.seats - 1)
            win += amount / (self.stake or 1)
        if self.stake and self.chip and win > 0:
            chips = ROUNDINGS[self.rounding](*(win * self.stake / self.chip).as_integer_ratio())
            return Fraction(chips * self.chip / self.stake)
        return win

    def payouts(self, bet: Bet) -> list[Fraction]:
        """What each line pays, ending with the losing remainder."""
        return [*map(self.pays, bet.lines), LOSE]

    def net(self, bet: Bet, line: int, multiple: Multiple = 1) -> Fraction:
        """Per unit staked, after the fee. A bet that is not offered nets 0."""
        if line == NOT_OFFERED:
            return Fraction(0)
        pays = self.pays(bet.lines[line], multiple) if line < len(bet.lines) else LOSE
        return pays - bet.fee if bet.fee else pays

    def nets(self, bet: Bet) -> list[Fraction]:
        """The net of each line when nothing multiplies it, ending with the losing remainder."""
        return [self.net(bet, line) for line in range(len(bet.lines) + 1)]

    def payoff(self, bet: Bet, weights: Mapping[Hit, int], *, per_coup: bool = False) -> Payoff:
        """Per bet placed; or per coup, offered or not."""
        kept = (item for item in weights.items() if per_coup or item[0][0] != NOT_OFFERED)
        return Payoff((self.net(bet, *hit), weight) for hit, weight in kept)
