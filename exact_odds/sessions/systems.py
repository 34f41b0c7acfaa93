"""Betting systems: a state, the stake that it asks for, and the state after each result."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any

RESTART = "restart"
ENDINGS = (RESTART, "stay")  # what may happen past the top of a ladder
GROWTHS = ("multiply", "add", "sum")  # or how it goes on, from its last two stakes
LARGE_STAKE = 10**9

Move = int | None  # rungs up, or down if negative; None restarts
State = Any  # hashable, and each system's own


@dataclass(frozen=True)
class System:
    """Stakes are whole multiples of the wagers. Past `cap`, the table limit, all are alike."""

    name: str
    rule: str | None = field(default=None, kw_only=True)
    source: str | None = field(default=None, kw_only=True)

    @property
    def is_flat(self) -> bool:
        return False

    @property
    def start(self) -> State:
        raise NotImplementedError

    def stake(self, state: State, cap: Fraction | None) -> int:
        raise NotImplementedError

    def after(self, state: State, won: bool, cap: Fraction | None) -> State:
        raise NotImplementedError

    def largest_stake(self, coups: int | None) -> int | None:
        """Within so many coups; None if no modest bound is known."""
        return None

    def definition(self) -> dict[str, Any]:
        """As its file has it."""
        kept = {key: each for key, each in vars(self).items() if key not in ("rule", "source")}
        return {
            key: RESTART if each is None else each for key, each in kept.items() if key[0] != "_"
        }


@dataclass(frozen=True)
class Ladder(System):
    """The state is a rung."""

    stakes: tuple[int, ...]
    beyond: str
    on_win: Move
    on_loss: Move

    @property
    def is_flat(self) -> bool:
        return set(self.stakes) == {1} and self.beyond != "sum"

    @property
    def start(self) -> int:
        return 0

    @cached_property
    def _rungs(self) -> list[int]:
        return list(self.stakes)

    def stake(self, state: int, cap: Fraction | None) -> int:
        rungs = self._rungs
        while state >= len(rungs):
            before, last = rungs[-2:]
            if cap is not None and min(before, last) >= cap:
                return last  # a ladder that goes on never falls
            step = last - before if self.beyond == "add" else before
            rungs.append(last * (last // before) if self.beyond == "multiply" else last + step)
        return rungs[state]

    def after(self, state: int, won: bool, cap: Fraction | None) -> int:
        if (move := self.on_win if won else self.on_loss) is None or self.is_flat:
            return 0
        moved, top = max(state + move, 0), len(self.stakes) - 1
        if moved > top and self.beyond not in GROWTHS:
            return 0 if self.beyond == RESTART else top
        # Where no move leads down a rung at a time, all rungs past the table limit are alike.
        never_down = min(self.on_win or 0, self.on_loss or 0) >= 0
        is_past = state > top and cap is not None and self.stake(state, cap) >= cap
        return state if never_down and is_past else moved

    def largest_stake(self, coups: int | None) -> int | None:
        most = max(self.stakes)
        if self.beyond not in GROWTHS or self.is_flat:
            return most
        if coups is None or coups >= 10**6:
            return None
        for rung in range(max(0, self.on_win or 0, self.on_loss or 0) * coups + 1):
            if (most := max(most, self.stake(rung, None))) > LARGE_STAKE:
                return None
        return most


@dataclass(frozen=True)
class Labouchere(System):
    """The state is the line. Its ends are staked: a win strikes them out, and a loss adds them."""

    line: tuple[int, ...]

    @property
    def start(self) -> tuple[int, ...]:
        return self.line

    def stake(self, state: tuple[int, ...], cap: Fraction | None) -> int:
        return state[0] + state[-1] if state[1:] else state[0]

    def after(self, state: tuple[int, ...], won: bool, cap: Fraction | None) -> tuple[int, ...]:
        return (state[1:-1] or self.line) if won else (*state, self.stake(state, cap))


@dataclass(frozen=True)
class Grind(System):
    """The state is what the series has yet to win, and the stake."""

    series_wins: int

    @property
    def start(self) -> tuple[int, int]:
        return self.series_wins, 1

    def stake(self, state: tuple[int, int], cap: Fraction | None) -> int:
        return state[1]

    def after(self, state: tuple[int, int], won: bool, cap: Fraction | None) -> tuple[int, int]:
        needed, stake = state
        if not won:
            return needed + stake, stake
        return (needed - stake, min(stake + 1, needed - stake)) if needed > stake else self.start

    def largest_stake(self, coups: int | None) -> int | None:
        return coups and coups + 1


FLAT = Ladder("Flat", (1,), "stay", 0, 0)
