"""The rules of a session, with money counted in whole numbers of one common unit."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from math import ceil, gcd, lcm
from typing import NamedTuple

from exact_odds.bets.settlement import Payoff
from exact_odds.errors import LimitError
from exact_odds.sessions.sides import SideResult, Sides
from exact_odds.sessions.systems import FLAT, State, System

Progress = Callable[[int, int], None]  # is told the work done, and the work in all
PlanState = tuple[State, str]  # the system's state, and the initials of the last winners

MAX_MULTIPLE = 10**100


def common_unit(nets: Collection[Fraction]) -> Fraction:
    """The largest amount of which every net is a whole multiple; 1 if they are all 0."""
    numerator = gcd(*(net.numerator for net in nets))
    return Fraction(numerator or 1, lcm(*(net.denominator for net in nets)))


class Step(NamedTuple):
    """One way in which a coup can turn out, as a change of the net and of the rung."""

    shift: int  # of the net, in units
    rung: int  # where the plan goes
    weight: int  # out of the payoff's total


class _Stake(NamedTuple):
    multiple: Fraction
    parts: int  # the multiple, times `stake_parts`
    floor: int | None


@dataclass
class Play:
    """A session to be solved: the wagers, the betting plan, and when play stops.

    `wagered` is the total of the base wagers, and `payoff` is their net on one coup, after `fee`.
    With `sides`, it is the net on the first side. A rung is a number for a state of the plan: the
    system's state together with the last winners. Play starts on rung 0.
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
        # These fill as play reaches new rungs.
        self._states: list[PlanState] = [(self.system.start, "")]  # by rung
        self._rungs = {self._states[0]: 0}
        self._steps: dict[int, list[Step]] = {}  # by rung
        self._stakes: dict[int, _Stake] = {}  # by the multiple that the system asks for

    @property
    def is_steady(self) -> bool:
        """Whether every coup has the same wagers."""
        return self.system.is_flat and not self.sides

    @property
    def has_barriers(self) -> bool:
        """Whether a bankroll or a goal can stop play early."""
        return self.bankroll is not None or self.goal is not None

    @cached_property
    def payoffs(self) -> list[Payoff]:
        return self.sides.payoffs() if self.sides else [self.payoff]

    @cached_property
    def nets(self) -> list[Fraction]:
        """Every net that one coup can have on the base wagers, in ascending order."""
        return sorted({net for payoff in self.payoffs for net in payoff.weights})

    @cached_property
    def least_drift(self) -> Fraction:
        """One coup's mean net on the side where that is nearest 0; 0 if the signs differ."""
        means = [payoff.mean for payoff in self.payoffs]
        return min(means, key=abs) if min(means) * max(means) > 0 else Fraction(0)

    @cached_property
    def _cap(self) -> Fraction | None:
        return None if self.table_limit is None else self.table_limit / self.wagered

    def side(self, rung: int) -> str | None:
        """The hand that the rule backs on this rung: None to sit out, "" if there is no rule."""
        return self.sides.backed(self._states[rung][1]) if self.sides else ""

    def is_on_second_side(self, rung: int) -> bool:
        return bool(self.sides and self.side(rung) in [*self.sides.results][1:])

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
        if self.side(rung) is None:
            return self._priced(0)
        return self._priced(self.system.stake(self._states[rung][0], self._cap))

    def multiple(self, rung: int) -> Fraction:
        """How many times the base wagers are staked on this rung."""
        return self._stake(rung).multiple

    def floor(self, rung: int) -> int | None:
        """The least net, in units, that can pay for a coup on this rung; None with no bankroll."""
        return self._stake(rung).floor

    @property
    def first_multiple(self) -> Fraction:
        return self._priced(self.system.stake(self.system.start, self._cap)).multiple

    @cached_property
    def unit(self) -> Fraction:
        return common_unit(self.nets) / self.stake_parts

    @cached_property
    def stake_parts(self) -> int:
        """The common denominator of all multiples. Only a table limit makes it more than 1."""
        most = self.system.largest_stake(None)
        return self._cap.denominator if self._cap and (most is None or most > self._cap) else 1

    @cached_property
    def results(self) -> dict[str, list[tuple[int, int, str, int]]]:
        """Each side's results: the shift per part of a multiple, sign, winner and weight."""
        alone = {"": [SideResult(net, "", weight) for net, weight in self.payoff.weights.items()]}
        return {
            side: [
                (int(net / self.unit / self.stake_parts), self.sign(net), winner, weight)
                for net, winner, weight in results
            ]
            for side, results in (self.sides.results if self.sides else alone).items()
        }

    def sign(self, net: Fraction) -> int:
        """Whether the base wagers won (1), pushed (0) or lost (-1), fees aside."""
        return (net + self.fee > 0) - (net + self.fee < 0)

    def steps(self, rung: int) -> list[Step]:
        if rung not in self._steps:
            self._steps[rung] = self.fresh_steps(rung)
        return self._steps[rung]

    def fresh_steps(self, rung: int) -> list[Step]:
        """List the ways in which a coup on this rung can turn out, as `steps` does, uncached."""
        parts = self._stake(rung).parts
        side = self.side(rung) or next(iter(self.results))  # to sit out, any side's winners do
        return [
            Step(shift * parts, self.next_rung(rung, sign, winner), weight)
            for shift, sign, winner, weight in self.results[side]
        ]

    def next_rung(self, rung: int, sign: int, winner: str) -> int:
        state, history = self._states[rung]
        if sign and self.side(rung) is not None:
            state = self.system.after(state, sign > 0, self._cap)
        reached = state, self.sides.after(history, winner) if self.sides else ""
        if (number := self._rungs.setdefault(reached, len(self._states))) == len(self._states):
            self._states.append(reached)
        return number

    @cached_property
    def ceiling(self) -> int | None:
        """The least net, in units, that meets the goal; None if there is no goal."""
        return None if self.goal is None else ceil(self.goal / self.unit)

    @cached_property
    def largest_multiple(self) -> Fraction | None:
        """An upper bound on the multiple of the wagers staked; None if no modest one is known."""
        bounds = [self._cap, self.system.largest_stake(self.coups)]
        if self.bankroll is not None and self.goal is not None:
            bounds.append((self.bankroll + self.goal) / self.wagered)
        return min(map(Fraction, filter(None, bounds)), default=None)

    @property
    def first_outlay(self) -> Fraction:
        """The money needed to place the first bet: its wagers and its fees."""
        return self.first_multiple * (self.wagered + self.fee)

    @property
    def loses_only_stakes(self) -> bool:
        """Whether no coup loses more than its wagers and fees. Some paytables can lose more."""
        return -self.nets[0] <= self.wagered + self.fee

    @property
    def spends_its_bankroll(self) -> bool:
        """Whether there is a bankroll, the wagers lose on average, and no debt can arise."""
        return self.bankroll is not None and self.least_drift < 0 and self.loses_only_stakes

    def without_idle_barriers(self) -> "Play":
        """Drop a bankroll that cannot be lost, or a goal that cannot be met, in so many coups."""
        if self.coups is None or not (most := self.largest_multiple):
            return self
        nets = [Fraction(0), *self.nets]
        worst, best = most * self.coups * min(nets), most * self.coups * max(nets)
        safe = most * (self.wagered + self.fee) - worst
        bankroll = None if self.bankroll is None or self.bankroll >= safe else self.bankroll
        goal = None if self.goal is None or self.goal > best else self.goal
        return replace(self, bankroll=bankroll, goal=goal)

    def cannot_end_between(self, low: Fraction, high: Fraction | None) -> bool:
        """Whether this range is surely missed because play stops only at ruin or the goal."""
        if self.coups is not None or self.bankroll is None or not self.largest_multiple:
            return False
        ruined_below = self.largest_multiple * (self.wagered + self.fee) - self.bankroll
        if self.goal is None:
            return low >= ruined_below and self.least_drift < 0
        return low >= ruined_below and high is not None and high < self.goal

    def is_above_reach(self, net: Fraction) -> bool:
        """Whether it is certain that no session ends at this net or more."""
        best, most = max(Fraction(0), self.nets[-1]), self.largest_multiple
        if not best or not most:
            return not best and net > 0
        past_goal = self.goal is not None and net >= self.goal + most * best
        past_coups = self.coups is not None and net > self.coups * most * best
        return past_goal or past_coups or self.cannot_end_between(net, None)

    def is_below_reach(self, net: Fraction) -> bool:
        """Whether it is certain that no session ends at this net or less."""
        worst, most = min(Fraction(0), self.nets[0]), self.largest_multiple
        if self.bankroll is not None and self.loses_only_stakes and net < -self.bankroll:
            return True
        return bool(self.coups and most and net < self.coups * most * worst)

    @property
    def swing(self) -> Fraction:
        """The most money that one coup on the base wagers can stake, win or lose."""
        return max(self.wagered, *map(abs, self.nets))
