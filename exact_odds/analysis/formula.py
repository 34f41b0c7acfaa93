"""Edges in closed form.

The ways of any line are a polynomial of degree six at most in the number of decks, so the
enumerator's counts on seven shoes determine it exactly.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise, product
from math import lcm, prod
from typing import Any, Unpack

import sympy

from exact_odds.analysis.edges import bet_odds
from exact_odds.assumptions import Assumptions, Options, assume, flag
from exact_odds.bets.bet import NOT_OFFERED, Hit
from exact_odds.errors import InputError, LimitError, listed, quoted, suggestion, warn
from exact_odds.game.shoe import DRAW_SIZE, Shoe, without
from exact_odds.hits import hits_of
from exact_odds.inputs.shoes import ShoeSource
from exact_odds.result import Result

SYMBOLS = ("decks", "commission", "tie_pays")
MAX_DIGITS = 4_000  # sympy prints no integer much longer
_STAND_IN_DECKS = 1_000  # enough for the options to be checked against

_RING, _DECKS, *_TERMS = sympy.ring(",".join(SYMBOLS), sympy.QQ)

Weights = dict[Hit, int]


@dataclass(frozen=True)
class BetFormula:
    """Sympy expressions. `limit` is for infinite decks; None if `decks` is not a symbol."""

    house_edge: Any
    limit: Any


@dataclass(frozen=True)
class Formulas(Result):
    assumptions: Assumptions
    symbols: tuple[str, ...]
    bets: Mapping[str, BetFormula]


def formula(
    shoe: ShoeSource | None = None,
    *,
    symbols: str | Iterable[str] = "decks",
    **options: Unpack[Options],
) -> Formulas:
    """Each bet's house edge as a reduced rational function of `symbols`.

    They are any of decks, commission (a share) and tie_pays; the others keep their values.

    >>> formula(bets="player-pair").bets["player-pair"].house_edge
    (4*decks + 11)/(52*decks - 1)
    """
    chosen = _read_symbols(symbols)
    for name in chosen:
        if (shoe if name == "decks" else options.get(name)) is not None:
            fixed = "--decks or --shoe" if name == "decks" else flag(name)
            raise InputError(f"{name} is a symbol of --in, so {fixed} cannot fix it. Drop one.")
    assumptions = assume(Shoe.from_decks(_STAND_IN_DECKS) if "decks" in chosen else shoe, options)
    if assumptions.terms.chip and chosen != ("decks",):
        raise InputError(
            "rounding to chips has no closed form in a payout. Drop --stake and --chip."
        )
    bets = {key: _bet(key, assumptions, chosen) for key in assumptions.bets}
    used = {str(symbol) for bet in bets.values() for symbol in bet.house_edge.free_symbols}
    if unused := [name for name in chosen if name not in used]:
        warn(f"no edge here depends on {listed(unused, 'or')}.")
    return Formulas(assumptions, chosen, bets)


def _read_symbols(symbols: str | Iterable[str]) -> tuple[str, ...]:
    text = symbols if isinstance(symbols, str) else ",".join(map(str, symbols))
    names = text.lower().replace("-", "_").replace(",", " ").split() or [""]
    for name in names:
        if name not in SYMBOLS:
            raise InputError(
                f"--in: there is no symbol {quoted(name)}. {suggestion(name, SYMBOLS)}"
            )
    return tuple(name for name in SYMBOLS if name in names)


def _through(first: int, values: Sequence[int]) -> Any:
    """The polynomial with these values at `first` decks, one more, and so on (Newton's form)."""
    polynomial, binomial = _RING(0), _RING(1)
    for order in range(len(values)):
        polynomial += values[0] * binomial
        binomial = binomial * (_DECKS - first - order) / (order + 1)
        values = [after - before for before, after in pairwise(values)]
    return polynomial


def _weights(key: str, assumptions: Assumptions, in_decks: bool) -> tuple[int, list[Weights]]:
    """The fewest decks, and from there on the weight of each hit on which the bet is offered."""
    first, shoes = 1 + sum(assumptions.removed.values()), [assumptions.shoe]
    if in_decks:
        fresh = (Shoe.from_decks(first + more) for more in range(DRAW_SIZE + 1))
        shoes = [without(shoe, assumptions.removed) for shoe in fresh]
    found = (hits_of(key, assumptions, shoe).items() for shoe in shoes)
    return first, [{hit: n for hit, n in own if hit[0] != NOT_OFFERED} for own in found]


def _lost(
    key: str, assumptions: Assumptions, first: int, weights: list[Weights], symbols: Sequence[str]
) -> Any:
    """A payout is linear in the commission and in the Tie payout, so 0 and 1 determine it."""
    bet, lost = assumptions.bets[key], _RING(0)
    hits = {hit for own in weights for hit in own}
    unknowns = {name: s for name, s in zip(SYMBOLS[1:], _TERMS, strict=True) if name in symbols}
    for corner in product((0, 1), repeat=len(unknowns)):
        share = prod(s if at else 1 - s for s, at in zip(unknowns.values(), corner, strict=True))
        values: dict[str, Any] = dict(zip(unknowns, map(Fraction, corner), strict=True))
        terms = assumptions.terms._replace(**values)
        nets = {hit: terms.net(bet, *hit) for hit in hits}
        scale = lcm(*(net.denominator for net in nets.values()))
        whole = {hit: int(net * scale) for hit, net in nets.items()}
        won = [sum(whole[hit] * n for hit, n in own.items()) for own in weights]
        lost -= share * _through(first, won) / scale
    return lost


def _bet(key: str, assumptions: Assumptions, symbols: Sequence[str]) -> BetFormula:
    odds = bet_odds(key, assumptions)  # also refuses a bet that can never be placed
    in_decks = "decks" in symbols
    if odds.payoff.scale > 10**MAX_DIGITS:
        raise LimitError(
            f"{key}: its payouts' common denominator has over {MAX_DIGITS:,} digits, the limit for"
            " a formula. Use rounder payouts."
        )
    first, weights = _weights(key, assumptions, in_decks)
    placed = _through(first, [sum(own.values()) for own in weights])
    top, bottom = _lost(key, assumptions, first, weights, symbols).cancel(placed)
    if not in_decks:
        return BetFormula(_tidy(top, bottom), None)
    highest = bottom.degree(_DECKS)
    leading = (
        _RING({(0, *m[1:]): c for m, c in p.items() if m[0] == highest}) for p in (top, bottom)
    )
    return BetFormula(_tidy(top, bottom), _tidy(*leading))


def _tidy(top: Any, bottom: Any) -> Any:
    """Whole coefficients, a factored denominator, and the numerator grouped by payout symbol."""
    if not top:
        return sympy.S.Zero
    content, top = top.primitive()
    scale, factors = bottom.factor_list()
    groups: dict[tuple[int, ...], Any] = {}
    for powers, coefficient in top.items():
        groups[powers[1:]] = groups.get(powers[1:], 0) + coefficient * _DECKS ** powers[0]
    numerator = sympy.Add(
        *(_RING({(0, *powers): 1}).as_expr() * part.as_expr() for powers, part in groups.items())
    )
    below = [factor.as_expr() ** -power for factor, power in factors]
    number = sympy.QQ.to_sympy(content / scale)
    if not below and numerator.is_Add and number != 1:  # Mul would hand `number` to each term
        return sympy.Mul(number, numerator, evaluate=False)
    return sympy.Mul(number, numerator, *below)
