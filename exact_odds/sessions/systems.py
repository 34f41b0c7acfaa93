"""Betting systems: a ladder of stakes, and how each result moves the bettor on it."""

from dataclasses import dataclass

RESTART = "restart"
ENDINGS = (RESTART, "stay")  # what may happen past the top of a ladder
GROWTHS = ("multiply", "add", "sum")  # or how it goes on, from its last two stakes

Move = int | None  # rungs up, or down if negative; None restarts


@dataclass(frozen=True)
class System:
    name: str
    stakes: tuple[int, ...]  # multiples of the wagers
    beyond: str
    on_win: Move
    on_loss: Move
    rule: str | None = None
    source: str | None = None

    @property
    def is_flat(self) -> bool:
        return set(self.stakes) == {1} and self.beyond != "sum"

    def next_stake(self, before: int, last: int) -> int:
        if self.beyond == "multiply":
            return last * (last // before)
        return last + (last - before if self.beyond == "add" else before)

    def next_rung(self, rung: int, result: int) -> int:
        """After a win (1), a push (0) or a loss (-1)."""
        move = {1: self.on_win, 0: 0, -1: self.on_loss}[result]
        if move is None:
            return 0
        moved, top = max(rung + move, 0), len(self.stakes) - 1
        if moved <= top or self.beyond in GROWTHS:
            return moved
        return 0 if self.beyond == RESTART else top


FLAT = System("Flat", (1,), "stay", 0, 0)
