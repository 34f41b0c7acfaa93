"""The payout or commission that gives a target edge. The edge is linear in either."""

from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil, floor
from typing import Any, Unpack

from exact_odds.analysis.edges import bet_odds, line_ways
from exact_odds.assumptions import Assumptions, Options, assume, flag
from exact_odds.bets.bet import Bet
from exact_odds.errors import InputError, located, quoted, suggestion
from exact_odds.inputs.numbers import Number, read_rate, text_of
from exact_odds.inputs.shoes import ShoeSource
from exact_odds.result import Result

_DEFAULT_BETS = {"tie-pays": ["tie"], "commission": ["banker"], "pays": []}


@dataclass(frozen=True)
class Practical:
    value: Fraction
    house_edge: Fraction


@dataclass(frozen=True)
class Solution(Result):
    """A payout is to 1, before any commission; a commission is a share."""

    assumptions: Assumptions
    unknown: str
    line: str | None
    edge: Fraction
    solution: Fraction
    practical: tuple[Practical, ...]


def solve(
    shoe: ShoeSource | None = None,
    *,
    unknown: str,
    edge: Number,
    line: str | None = None,
    **options: Unpack[Options],
) -> Solution:
    """The "tie-pays", "commission" or "pays" of one `line` that gives a bet this house edge.

    >>> solve(Shoe.from_decks(6), unknown="commission", edge=0).solution
    Fraction(2360082141, 87477376570)
    """
    unknown = text_of(unknown).replace("_", "-").replace(" ", "-")
    _check_options(unknown, line, dict(options))
    with located("--edge"):
        target = read_rate(edge)
    assumptions = assume(shoe, options, default_bets=_DEFAULT_BETS[unknown])
    if len(assumptions.bets) > 1:
        raise InputError("solve takes one bet. Give one --bet.")
    ((key, bet),) = assumptions.bets.items()
    place = _find_line(bet, line) if unknown == "pays" else None
    bet_odds(key, assumptions)  # refuses a bet that is never placed
    ways = line_ways(key, assumptions, assumptions.shoe)

    def edge_at(value: Fraction) -> Fraction:
        terms, changed = assumptions.terms, list(bet.lines)
        if place is None:
            setting: dict[str, Any] = {unknown.replace("-", "_"): value}
            terms = terms._replace(**setting)
        else:
            changed[place] = changed[place]._replace(pays=value)
        return -terms.payoff(replace(bet, lines=tuple(changed)), ways).mean

    name = None if place is None else bet.lines[place].name
    what = {"tie-pays": "the Tie payout", "commission": "the commission"}.get(unknown)
    what = what or f"the payout of {quoted(name)}"
    at_zero, at_one = edge_at(Fraction(0)), edge_at(Fraction(1))
    if at_zero == at_one:
        raise InputError(
            f"no solution: the edge of {key} is {_percent(at_zero)} whatever {what}, since no coup"
            " here is paid by it. Solve for something else."
        )
    value = (target - at_zero) / (at_one - at_zero)
    most = 1 if unknown == "commission" else None
    if value < 0 or (most and value > most):
        cause, bound = ("negative", at_zero) if value < 0 else ("over 100%", at_one)
        raise InputError(
            f"no solution: {what} would have to be {cause}. Choose an edge of"
            f" {'at most' if target > bound else 'at least'} {_percent(bound)}."
        )
    nearby = (each for each in _round_values(value, unknown) if 0 <= each <= (most or each))
    practical = tuple(Practical(each, edge_at(each)) for each in nearby)
    return Solution(assumptions, unknown, name, target, value, practical)


def _percent(share: Fraction) -> str:
    return f"about {float(share):.4%}"


def _check_options(unknown: str, line: str | None, options: dict[str, object]) -> None:
    if unknown not in _DEFAULT_BETS:
        raise InputError(
            f"--for: cannot solve for {quoted(unknown)}. {suggestion(unknown, _DEFAULT_BETS)}"
        )
    if options.get(unknown.replace("-", "_")) is not None:
        raise InputError(f"{flag(unknown)} is what --for solves for. Drop it.")
    if options.get("chip") is not None:
        raise InputError("with rounding to chips the edge moves in steps. Drop --stake and --chip.")
    if line is not None and unknown != "pays":
        raise InputError("--line goes with --for pays. Drop it, or solve for that.")
    if unknown == "pays" and options.get("bets") is None:
        raise InputError("--for pays needs the bet whose line it is. Add --bet.")


def _find_line(bet: Bet, name: str | None) -> int:
    names = [line.name for line in bet.lines]
    choices = f"Its lines are: {', '.join(map(quoted, names[:12]))}."
    if name is None:
        if len(names) > 1:
            raise InputError(f"--for pays needs --line, since the bet has several. {choices}")
        return 0
    if text_of(name) not in (known := list(map(text_of, names))):
        raise InputError(f"--line: the bet has no line {quoted(name)}. {choices}")
    return known.index(text_of(name))


def _round_values(value: Fraction, unknown: str) -> list[Fraction]:
    """The values that a table could post, next below and next above, at two grains."""
    if unknown == "commission":
        steps = [Fraction(1, 100), Fraction(1, 400)]
    elif value < 2:
        steps = [Fraction(1, 2), Fraction(1, 20)]
    else:
        steps = [Fraction(1), Fraction(1, 2) if value < 20 else Fraction(5)]
    below = {(ceil(value / step) - 1) * step for step in steps}
    return sorted(below | {(floor(value / step) + 1) * step for step in steps})
