"""A session's rules, on a lattice: every net that can occur is a whole number of one unit."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import ceil, gcd, lcm
from typing import NamedTuple

from exact_odds.bets.settlement import Payoff
from exact_odds.errors import LimitError
from exact_odds.sessions.sides import SideResult, Sides
from exact_odds.sessions.systems import FLAT, State, System

Progress = Callable[[int, int], None]  # is told the work done, and the work in all

MAX_MULTIPLE = 10**100


class Step(NamedTuple):
    """One result of a coup."""

    shift: int  # of the net, in units
    rung: int  # where the plan goes
    weight: int  # out of the payoff's total


class _Stake(NamedTuple):
    multiple: Fraction
    parts: int
    floor: int | None


@dataclass(frozen=True)
class Play:
    """`payoff` is one coup's net on the base wagers, which come to `wagered`, after `fee`.

    With `sides`, it is that of the first of them. A rung numbers a state of the plan: that of the
    system, with the last decisions. Play starts on rung 0.
    """

    payoff: Payoff
    wagered: Fraction
    fee: Fraction = Fraction(0)
    system: System = FLAT
    table_limit: Fraction | None = None
    coups: int | None = None
    bankroll: Fraction | None = None
    goal: Fraction | None = None
    sides: Sides | None = None

    def __post_init__(self) -> None:
        self._rung((self.system.start, ""))

    @property
    def is_steady(self) -> bool:
        """Whether every coup has the same wagers."""
        return self.system.is_flat and not self.sides

    @cached_property
    def payoffs(self) -> list[Payoff]:
        return self.sides.payoffs() if self.sides else [self.payoff]

    @cached_property
    def nets(self) -> list[Fraction]:
        """That a coup can have on the base wagers, in ascending order."""
        return sorted({net for payoff in self.payoffs for net in payoff.weights})

    @cached_property
    def least_drift(self) -> Fraction:
        """The mean of a coup, on the side where it is nearest 0; 0 if the sides differ in sign."""
        means = [payoff.mean for payoff in self.payoffs]
        return min(means, key=abs) if min(means) * max(means) > 0 else Fraction(0)

    @cached_property
    def _cap(self) -> Fraction | None:
        return None if self.table_limit is None else self.table_limit / self.wagered

    @cached_property
    def _known(self) -> tuple[list[tuple[State, str]], dict[tuple[State, str], int]]:
        return [], {}

    def _rung(self, state: tuple[State, str]) -> int:
        states, rungs = self._known
        if (rung := rungs.setdefault(state, len(states))) == len(states):
            states.append(state)
        return rung

    def side(self, rung: int) -> str | None:
        """The hand that is backed, where a rule chooses; None to sit out."""
        return self.sides.rule.side(self._known[0][rung][1]) if self.sides else ""

    def is_on_second_side(self, rung: int) -> bool:
        return bool(self.sides and self.side(rung) in [*self.sides.results][1:])

    @cached_property
    def _stakes(self) -> dict[int, _Stake]:
        return {}

    def _priced(self, asked: int) -> _Stake:
        if asked not in self._stakes:
            multiple = Fraction(asked) if self._cap is None else min(Fraction(asked), self._cap)
            if multiple > MAX_MULTIPLE:
                raise LimitError.phrased(
                    "this system's stakes would pass 10^100 times the wagers, which is the"
                    " limit. Add {table_limit} or {bankroll}, or play fewer coups."
                )
            short = multiple * (self.wagered + self.fee) - (self.bankroll or 0)
            floor = None if self.bankroll is None else ceil(short / self.unit)
            self._stakes[asked] = _Stake(multiple, int(multiple * self.stake_parts), floor)
        return self._stakes[asked]

    def _stake(self, rung: int) -> _Stake:
        sits_out = self.side(rung) is None
        return self._priced(
            0 if sits_out else self.system.stake(self._known[0][rung][0], self._cap)
        )

    def multiple(self, rung: int) -> Fraction:
        """Of the base wagers, on this rung."""
        return self._stake(rung).multiple

    def floor(self, rung: int) -> int | None:
        """The least net, in units, that still covers a coup on this rung."""
        return self._stake(rung).floor

    @property
    def first_multiple(self) -> Fraction:
        return self._priced(self.system.stake(self.system.start, self._cap)).multiple

    @cached_property
    def unit(self) -> Fraction:
        scale = lcm(*(payoff.scale for payoff in self.payoffs))
        common = Fraction(gcd(*(int(net * scale) for net in self.nets)), scale)
        return (common or Fraction(1)) / self.stake_parts

    @cached_property
    def stake_parts(self) -> int:
        """Every multiple is a whole number of these parts of 1."""
        most = self.system.largest_stake(None)
        return self._cap.denominator if self._cap and (most is None or most > self._cap) else 1

    @cached_property
    def _results(self) -> dict[str | None, list[tuple[int, int, str, int]]]:
        """By side: each result's shift for a part, its sign, its winner and its weight."""
        alone = {"": [SideResult(net, "", weight) for net, weight in self.payoff.weights.items()]}
        found: dict[str | None, list[tuple[int, int, str, int]]] = {
            side: [
                (int(net / self.unit / self.stake_parts), self.sign(net), winner, weight)
                for net, winner, weight in results
            ]
            for side, results in (self.sides.results if self.sides else alone).items()
        }
        return found | {None: next(iter(found.values()))}

    def sign(self, net: Fraction) -> int:
        """Whether the base wagers won (1), pushed (0) or lost (-1), fees aside."""
        return (net + self.fee > 0) - (net + self.fee < 0)

    @cached_property
    def _steps(self) -> dict[int, list[Step]]:
        return {}

    def steps(self, rung: int) -> list[Step]:
        if rung not in self._steps:
            self._steps[rung] = self.fresh_steps(rung)
        return self._steps[rung]

    def fresh_steps(self, rung: int) -> list[Step]:
        """For a caller that keeps them itself."""
        parts = self._stake(rung).parts
        return [
            Step(shift * parts, self.next_rung(rung, sign, winner), weight)
            for shift, sign, winner, weight in self._results[self.side(rung)]
        ]

    def next_rung(self, rung: int, sign: int, winner: str) -> int:
        state, history = self._known[0][rung]
        if sign and self.side(rung) is not None:
            state = self.system.after(state, sign > 0, self._cap)
        return self._rung((state, self.sides.rule.after(history, winner) if self.sides else ""))

    @cached_property
    def ceiling(self) -> int | None:
        """The least net, in units, that meets the goal."""
        return None if self.goal is None else ceil(self.goal / self.unit)

    @cached_property
    def largest_multiple(self) -> Fraction | None:
        """No stake can be a greater multiple; None if no modest bound is known."""
        bounds = [self._cap, self.system.largest_stake(self.coups)]
        if self.bankroll is not None and self.goal is not None:
            bounds.append((self.bankroll + self.goal) / self.wagered)
        return min(map(Fraction, filter(None, bounds)), default=None)

    @property
    def first_outlay(self) -> Fraction:
        """The wagers and fees of the first bet."""
        return self.first_multiple * (self.wagered + self.fee)

    @property
    def loses_only_stakes(self) -> bool:
        """A line may lose more than the stake, and so more than the bankroll."""
        return -self.nets[0] <= self.wagered + self.fee

    def cannot_end_between(self, low: Fraction, high: Fraction | None) -> bool:
        """True only if no session can end at such a net: with no limit, all end in ruin or goal."""
        if self.coups is not None or self.bankroll is None or not self.largest_multiple:
            return False
        ruined_below = self.largest_multiple * (self.wagered + self.fee) - self.bankroll
        if self.goal is None:
            return low >= ruined_below and self.least_drift < 0
        return low >= ruined_below and high is not None and high < self.goal

    def is_above_reach(self, net: Fraction) -> bool:
        """True only if no session can end at this net or more."""
        best, most = max(Fraction(0), self.nets[-1]), self.largest_multiple
        if not best or not most:
            return not best and net > 0
        past_goal = self.goal is not None and net >= self.goal + most * best
        past_coups = self.coups is not None and net > self.coups * most * best
        return past_goal or past_coups or self.cannot_end_between(net, None)

    def is_below_reach(self, net: Fraction) -> bool:
        """True only if no session can end at this net or less."""
        worst, most = min(Fraction(0), self.nets[0]), self.largest_multiple
        if self.bankroll is not None and self.loses_only_stakes and net < -self.bankroll:
            return True
        return bool(self.coups and most and net < self.coups * most * worst)

    @property
    def swing(self) -> Fraction:
        """No coup moves the net, or stakes, more than this on the base wagers."""
        return max(self.wagered, *map(abs, self.nets))
