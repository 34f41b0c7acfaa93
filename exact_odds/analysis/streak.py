"""Runs of coups that meet a condition."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Unpack

from exact_odds.analysis.edges import counted
from exact_odds.analysis.events import read_event
from exact_odds.assumptions import Assumptions, CoupOptions, assume
from exact_odds.bets.expression import FALSE, first_match
from exact_odds.enclosed import Enclosed
from exact_odds.errors import InputError, located, warn
from exact_odds.inputs.numbers import read_integer
from exact_odds.inputs.shoes import ShoeSource
from exact_odds.result import Result
from exact_odds.sessions.runs import MAX_COUPS, runs


@dataclass(frozen=True)
class Streak(Result):
    assumptions: Assumptions
    condition: str
    ignore: str | None
    length: int
    coups: int
    per_coup: Fraction  # the chance that one coup extends a run
    ignored: Fraction  # the chance that one coup meets `ignore`
    probability: Enclosed
    expected_runs: Enclosed


def streak(
    shoe: ShoeSource | None = None,
    *,
    condition: str,
    length: int | str,
    coups: int | str,
    ignore: str | None = None,
    exact: bool = False,
    **options: Unpack[CoupOptions],
) -> Streak:
    """The chance of a run of `length` or more coups that meet `condition`, within `coups`.

    A coup that meets `ignore` counts toward `coups`, but neither extends nor breaks a run.

    >>> found = streak(condition="banker.wins", length=8, coups=80, ignore="tie")
    >>> f"{found.probability.decimal:.4%}"
    '13.5059%'
    """
    with located("--length"):
        needed = read_integer(length, 1, MAX_COUPS)
    with located("--coups"):
        dealt = read_integer(coups, 1, MAX_COUPS)
    assumptions = assume(shoe, options, CoupOptions)
    event = read_event(condition, assumptions, "the condition")
    skipped = None if ignore is None else read_event(ignore, assumptions, "--ignore")
    kind = first_match([skipped.expression if skipped else FALSE, event.expression])
    ways = counted([kind], assumptions)
    ignored, extends = (Fraction(ways.get((at,), 0), sum(ways.values())) for at in (0, 1))
    if ignored == 1:
        raise InputError("--ignore holds on every coup, so there is nothing to count. Narrow it.")
    if (
        ignored
        and not extends
        and counted([first_match([event.expression])], assumptions).get((0,))
    ):
        warn("--ignore holds on every coup that meets the condition, so no run starts. Narrow it.")
    figures = runs(extends, ignored, needed, dealt, exact=exact)
    text = skipped.text if skipped else None
    return Streak(assumptions, event.text, text, needed, dealt, extends, ignored, *figures)
