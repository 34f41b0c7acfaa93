"""Defines and reads betting systems, which choose each stake from the earlier wins and losses."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any

from exact_odds.catalog import catalog_text, load_rules
from exact_odds.errors import InputError, LimitError, located
from exact_odds.reading.files import Source
from exact_odds.reading.numbers import read_integer, text_of
from exact_odds.reading.toml_files import (
    SHARED_KEYS,
    Fields,
    check_keys,
    fields_of,
    required,
    text_field,
)
from exact_odds.wording import listed, quoted

RESTART = "restart"
ENDINGS = (RESTART, "stay")  # what may happen past the top of a ladder
GROWTHS = ("multiply", "add", "sum")  # or how it goes on, from its last two stakes
LARGE_STAKE = 10**9

Move = int | None  # rungs up, or down if negative; None restarts
State = Any  # hashable, and each system's own
MAX_RUNGS = 1_000
MAX_STAKE = 10**9
_LADDER_KEYS = ["stakes", "beyond", "on_win", "on_loss"]
_OTHER_KINDS = ("line", "series_wins")
SystemSource = Source | Mapping[str, Any]


@dataclass(frozen=True)
class System:
    """A betting system: a starting state, the stake in each state, and the state after a result.

    Stakes are whole multiples of the wagers. `cap` is the table limit, as such a multiple.
    """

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
        """An upper bound on the stake within so many coups; None if no modest one is known."""
        return None

    def definition(self) -> dict[str, Any]:
        """The keys and values that define the system, as its file would have them."""
        kept = {key: value for key, value in asdict(self).items() if key not in ("rule", "source")}
        return {key: RESTART if value is None else value for key, value in kept.items()}


@dataclass(frozen=True)
class Ladder(System):
    """A system that moves up and down a list of stakes. Its state is a place in that list."""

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
    """A system that stakes the sum of the two ends of a line of numbers, which is its state.

    A win strikes those ends out, and a loss adds the stake to the line.
    """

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
    """Oscar's Grind. Its state is what the series has yet to win, and the current stake."""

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


def parse_system(written: str | Mapping[str, Any], default_name: str) -> System:
    fields = fields_of(written)
    keys = next(([key] for key in _OTHER_KINDS if key in fields), _LADDER_KEYS)
    check_keys(fields, (*SHARED_KEYS, *keys))
    name = text_field(fields, "name") or default_name
    about = {key: text_field(fields, key) for key in ("rule", "source")}
    if "line" in fields:
        return Labouchere(name, _multiples(fields["line"], "the line's numbers"), **about)
    if "series_wins" in fields:
        with located("series_wins"):
            return Grind(name, read_integer(fields["series_wins"], 1, MAX_RUNGS), **about)
    stakes = _multiples(required(fields, "stakes", "stakes = [1, 2, 4]"), "stakes")
    beyond = text_of(fields.get("beyond", RESTART))
    if beyond not in ENDINGS + GROWTHS:
        choices = listed(map(repr, ENDINGS + GROWTHS), "or")
        raise InputError(f"beyond is {quoted(beyond)}. Use {choices}.")
    if beyond in GROWTHS and not (stakes[1:] and stakes[-2] <= stakes[-1]):
        raise InputError(f"{beyond!r} goes on from the last two stakes. Give two that do not fall.")
    if beyond == "multiply" and stakes[-1] % stakes[-2]:
        raise InputError("'multiply' needs a whole ratio of the last two stakes, as in [1, 2].")
    return Ladder(name, stakes, beyond, _move(fields, "on_win"), _move(fields, "on_loss"), **about)


def _multiples(numbers: Any, what: str) -> tuple[int, ...]:
    is_a_list = isinstance(numbers, list) and numbers
    if not (is_a_list and all(type(n) is int and n > 0 for n in numbers)):
        raise InputError(f"{what} must be whole multiples of the wagers, like [1, 2, 4].")
    if len(numbers) > MAX_RUNGS or max(numbers) > MAX_STAKE:
        raise LimitError(f"the limit is {MAX_RUNGS:,} stakes of up to {MAX_STAKE:,}. Use fewer.")
    return tuple(numbers)


def _move(fields: Fields, key: str) -> Move:
    move = required(fields, key, f'{key} = 1, or {key} = "restart"')
    if type(move) is int and abs(move) <= 100:
        return move
    if text_of(move) != RESTART:
        raise InputError(
            f'{key} is {quoted(move)}. Write the rungs to move, -100 to 100, or "restart".'
        )
    return None


def _catalog_system(name: str) -> System:
    name = name.replace("'", "").replace("è", "e")
    return parse_system(catalog_text("systems", name, "system"), name)


def load_system(source: SystemSource) -> System:
    return load_rules(source, "system", parse_system, _catalog_system)
