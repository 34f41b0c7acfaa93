"""Which amount a column holds, by how its cells go with the stakes."""

from collections.abc import Mapping, Sequence

import numpy as np

# What the main bets come to on a unit stake, without the sign.
_NETS, _RETURNS = (0, 0.95, 1, 8), (0, 1, 1.95, 2, 9)
CLOSE = 0.7  # the share of rows on which a column must fit a role to be taken for it


def varies_like_money(cells: Mapping[int, float]) -> bool:
    """Unlike a flag, a small count, an id or a time."""
    values = list(cells.values())
    return values != sorted(values) and any(
        value < 0 or value > 13 or value % 1 for value in values
    )


def role_by(stakes: Mapping[int, float], cells: Mapping[int, float]) -> str | None:
    """The role of a column whose cells, or whose steps, are what these stakes would be paid."""

    def fits(
        amounts: Mapping[int, float], multiples: Sequence[float], shifts: Sequence[int] = (0,)
    ) -> bool:
        due = {
            row: [stakes.get(row - by, 0) * each for by in shifts for each in multiples]
            for row in amounts
        }
        close = [
            amount
            for row, amount in amounts.items()
            if np.isclose(abs(amount), due[row], atol=0.01).any()
        ]
        return len(close) >= CLOSE * len(amounts) and sum(map(bool, close)) > len(amounts) / 5

    if min(cells.values()) < 0 and fits(cells, _NETS):
        return "profit"
    if min(cells.values()) == 0 and fits(cells, _RETURNS) and not fits(cells, _NETS):
        return "returned"
    if min(cells.values()) == 0 and fits(cells, _NETS):
        return "payout"
    steps = {row: value - cells[row - 1] for row, value in cells.items() if row - 1 in cells}
    is_a_stake = min(cells.values()) > 0 and len(set(cells.values())) < 4
    return "balance" if not is_a_stake and fits(steps, _NETS, (0, 1)) else None
