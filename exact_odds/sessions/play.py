"""A session's rules, on a lattice: every net that can occur is a whole number of one unit."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import ceil, gcd
from typing import NamedTuple

from exact_odds.bets.payoff import Payoff
from exact_odds.errors import LimitError
from exact_odds.sessions.systems import FLAT, GROWTHS, System
from exact_odds.wording import Phrase

Progress = Callable[[int, int], None]  # is told the work done, and the work in all

MAX_MULTIPLE = 10**100
_LARGE_MULTIPLE = 10**9


class Step(NamedTuple):
    """One result of a coup."""

    shift: int  # of the net, in units
    rung: int  # where the system goes
    weight: int  # out of the payoff's total


@dataclass(frozen=True)
class Play:
    """`payoff` is one coup's net on the base wagers, which come to `wagered`, after `fee`."""

    payoff: Payoff
    wagered: Fraction
    fee: Fraction = Fraction(0)
    system: System = FLAT
    table_limit: Fraction | None = None
    coups: int | None = None
    bankroll: Fraction | None = None
    goal: Fraction | None = None

    @cached_property
    def _cap(self) -> Fraction | None:
        return None if self.table_limit is None else self.table_limit / self.wagered

    @cached_property
    def _ladder(self) -> list[int]:
        return list(self.system.stakes)

    def multiple(self, rung: int) -> Fraction:
        """Of the base wagers, on this rung."""
        ladder, cap = self._ladder, self._cap
        while rung >= len(ladder):
            if cap is not None and min(ladder[-2:]) >= cap:
                return cap  # a ladder that goes on never falls
            ladder.append(self.system.next_stake(*ladder[-2:]))
            if ladder[-1] > MAX_MULTIPLE:
                raise LimitError(
                    Phrase(
                        "this system's stakes would pass 10^100 times the wagers, which is the"
                        " limit. Add {table_limit} or {bankroll}, or play fewer coups."
                    )
                )
        return Fraction(ladder[rung]) if cap is None else min(Fraction(ladder[rung]), cap)

    @cached_property
    def unit(self) -> Fraction:
        nets = self.payoff.weights
        common = Fraction(gcd(*(int(net * self.payoff.scale) for net in nets)), self.payoff.scale)
        return (common or Fraction(1)) / self.stake_parts

    @cached_property
    def stake_parts(self) -> int:
        """Every multiple is a whole number of these parts of 1."""
        capped = self._cap is not None and (
            self.system.beyond in GROWTHS or max(self.system.stakes) > self._cap
        )
        return self._cap.denominator if self._cap and capped else 1

    @cached_property
    def _steps(self) -> dict[int, list[Step]]:
        return {}

    def steps(self, rung: int) -> list[Step]:
        if rung not in self._steps:
            scale = self.multiple(rung) / self.unit
            self._steps[rung] = [
                Step(int(net * scale), self._next_rung(rung, net + self.fee), weight)
                for net, weight in self.payoff.weights.items()
            ]
        return self._steps[rung]

    def _next_rung(self, rung: int, net: Fraction) -> int:
        system = self.system
        moved = 0 if system.is_flat else system.next_rung(rung, (net > 0) - (net < 0))
        # Where no move leads down a rung at a time, all rungs past the table limit are alike.
        never_down = all((move or 0) >= 0 for move in (system.on_win, system.on_loss))
        past = moved > rung >= len(system.stakes) and self.multiple(rung) == self._cap
        return rung if never_down and past else moved

    def floor(self, rung: int) -> int | None:
        """The least net, in units, that still covers a coup on this rung."""
        if self.bankroll is None:
            return None
        return ceil((self.multiple(rung) * (self.wagered + self.fee) - self.bankroll) / self.unit)

    @cached_property
    def ceiling(self) -> int | None:
        """The least net, in units, that meets the goal."""
        return None if self.goal is None else ceil(self.goal / self.unit)

    @cached_property
    def largest_multiple(self) -> Fraction | None:
        """No stake can be a greater multiple; None if no modest bound is known."""
        bounds = [] if self._cap is None else [self._cap]
        if self.bankroll is not None and self.goal is not None:
            bounds.append((self.bankroll + self.goal) / self.wagered)
        if self.system.beyond not in GROWTHS or self.system.is_flat:
            bounds.append(Fraction(max(self.system.stakes)))
        elif self.coups is not None and self.coups < 10**6:
            climb = max(0, self.system.on_win or 0, self.system.on_loss or 0)
            most = Fraction(max(self.system.stakes))
            for rung in range(climb * self.coups + 1):
                if (most := max(most, self.multiple(rung))) > _LARGE_MULTIPLE:
                    break
            else:
                bounds.append(most)
        return min(bounds, default=None)

    @property
    def first_outlay(self) -> Fraction:
        """The wagers and fees of the first coup."""
        return self.multiple(0) * (self.wagered + self.fee)

    def is_above_reach(self, net: Fraction) -> bool:
        """True only if no session can end at this net or more."""
        best, most = max(Fraction(0), *self.payoff.weights), self.largest_multiple
        if not best or not most:
            return not best and net > 0
        past_goal = self.goal is not None and net >= self.goal + most * best
        return past_goal or (self.coups is not None and net > self.coups * most * best)

    def is_below_reach(self, net: Fraction) -> bool:
        """True only if no session can end at this net or less."""
        worst, most = min(Fraction(0), *self.payoff.weights), self.largest_multiple
        # A line may lose more than the stake, and so more than the bankroll.
        if self.bankroll is not None and -worst <= self.wagered + self.fee and net < -self.bankroll:
            return True
        return bool(self.coups and most and net < self.coups * most * worst)

    @property
    def swing(self) -> Fraction:
        """No coup moves the net, or stakes, more than this on the base wagers."""
        return max(self.wagered, *map(abs, self.payoff.weights))
