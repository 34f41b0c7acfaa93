"""Finds a bet's house edge as a formula in the decks, the commission or the Tie payout.

The ways of any line are a polynomial of degree six at most in the number of decks, so the
enumerator's counts on seven shoes determine it exactly.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise, product
from math import lcm, prod
from typing import Any

import sympy

from exact_odds.bets.bet import NOT_OFFERED, Hit
from exact_odds.document import Block, Document, Equation, Fact, Result
from exact_odds.document.assumed import document_on, labelled_text, removed_counts
from exact_odds.document.figures import Figure, Numeral, Style
from exact_odds.errors import InputError, LimitError, warn
from exact_odds.game.shoe import DRAW_SIZE, Shoe, without
from exact_odds.options import Option, as_list, taking
from exact_odds.options.shared import OddsOptions, WritingOptions
from exact_odds.pricing.assumptions import Assumptions, assume
from exact_odds.pricing.odds import bet_odds, hits_of
from exact_odds.questions import Question
from exact_odds.reading.files import refuse_sheet
from exact_odds.wording import Phrase, listed, named, quoted, suggestion

SYMBOLS = ("decks", "commission", "tie_pays")
MAX_DIGITS = 4_000  # sympy prints no integer much longer

_RING, _DECKS, *_TERMS = sympy.ring(",".join(SYMBOLS), sympy.QQ)

Weights = dict[Hit, int]
_MEANINGS = {  # its letter in LaTeX, its meaning, and the assumption that it replaces
    "decks": ("d", "the number of decks", "shoe"),
    "commission": ("c", "the commission as a share", "commission"),
    "tie_pays": ("t", "what Tie pays to 1", "tie_pays"),
}


@dataclass(frozen=True)
class BetFormula:
    """A bet's house edge, and its limit for infinite decks, as sympy expressions.

    `limit` is None unless `decks` is one of the symbols.
    """

    house_edge: Any
    limit: Any


@dataclass(frozen=True)
class Formulas(Result):
    assumptions: Assumptions
    symbols: tuple[str, ...]
    bets: Mapping[str, BetFormula]

    def document(self, style: Style) -> Document:
        meanings = (
            f"{_MEANINGS[name][0] if style.typeset else name} is {_MEANINGS[name][1]}"
            for name in self.symbols
        )
        blocks: list[Block] = [f"Edges are shares of the stake; {listed(meanings)}."]
        bets: dict[str, dict[str, Figure]] = {}
        for key, bet in self.bets.items():
            text, latex = str(bet.house_edge), _latex(bet.house_edge)
            fraction = tuple(map(_latex, sympy.fraction(bet.house_edge)))
            bets[key] = {"house_edge": Numeral(text), "limit": None, "latex": latex}
            blocks.append(Equation(f"House edge of {key}", text, latex, fraction))
            if bet.limit is not None:
                bets[key]["limit"] = Numeral(bet.limit)
                blocks.append(Equation("With infinite decks", str(bet.limit), _latex(bet.limit)))
        leave_out = [_MEANINGS[name][2] for name in self.symbols]
        more = [Fact("symbols", "Symbols", self.symbols, ", ".join(self.symbols))]
        if "decks" in self.symbols and self.assumptions.removed:
            removed = removed_counts(self.assumptions)
            leave_out.append("removed")
            more.append(Fact("removed", "Removed", removed, labelled_text(removed)))
        # To a spreadsheet a formula with a leading minus is one of its own, so CSV gets plain text.
        records: list[dict[str, Figure]] = [
            {"bet": key, **{name: str(text or "") for name, text in bet.items()}}
            for key, bet in bets.items()
        ]
        data = {"bets": bets}
        return document_on(self.assumptions, data, blocks, records, leave_out=leave_out, more=more)


def _read_symbols(symbols: str | Iterable[str]) -> tuple[str, ...]:
    text = ",".join(map(str, as_list(symbols)))
    names = text.lower().replace("-", "_").replace(",", " ").split() or [""]
    for name in names:
        if name not in SYMBOLS:
            raise InputError(f"there is no symbol {quoted(name)}. {suggestion(name, SYMBOLS)}")
    return tuple(name for name in SYMBOLS if name in names)


class FormulaOptions(OddsOptions):
    symbols: Option[str | Iterable[str], tuple[str, ...]] = Option(
        "Symbols",
        "SYMBOLS",
        "Any of decks (the default), commission, tie-pays.",
        _read_symbols,
        default=("decks",),
        flag="--in",
    )


@taking(FormulaOptions)
def formula(options: FormulaOptions) -> Formulas:
    """Find each bet's house edge as a reduced rational function of `symbols`.

    These are any of decks, commission (a share) and tie_pays; the others keep their values.

    >>> formula(bets="player-pair").bets["player-pair"].house_edge
    (4*decks + 11)/(52*decks - 1)
    """
    chosen = options.symbols
    for name in chosen:
        if name in options or (name == "decks" and "shoe" in options):
            fixed = Phrase("{decks} or {shoe}") if name == "decks" else named(name)
            raise InputError.phrased(
                "{} is a symbol of {symbols}, so {} cannot fix it. Drop one.", name, fixed
            )
    if "decks" in chosen and "meter_seed" in options:
        raise InputError.phrased("the mean meter changes with the decks. Give {jackpot} instead.")
    shoe = None
    if "decks" in chosen:  # the options are checked against decks enough for any coup
        refuse_sheet(options.sheet)
        shoe = Shoe.from_decks(DRAW_SIZE + sum(options.remove.values()))
    assumptions = assume(options, shoe=shoe)
    if assumptions.terms.chip and chosen != ("decks",):
        raise InputError.phrased(
            "rounding to chips has no closed form in a payout. Drop {stake} and {chip}."
        )
    if assumptions.terms.max_win and chosen != ("decks",):
        raise InputError.phrased("a capped win has no closed form in a payout. Drop {max_win}.")
    bets = {key: _formula_of(key, assumptions, chosen) for key in assumptions.bets}
    used = {str(symbol) for bet in bets.values() for symbol in bet.house_edge.free_symbols}
    if unused := [name for name in chosen if name not in used]:
        warn(f"no edge here depends on {listed(unused, 'or')}.")
    return Formulas(assumptions, chosen, bets)


def _polynomial_through(first: int, values: Sequence[int]) -> Any:
    """Fit the polynomial in decks that has these values at `first` decks, one more, and so on."""
    polynomial, binomial = _RING(0), _RING(1)  # Newton's form, from forward differences
    for order in range(len(values)):
        polynomial += values[0] * binomial
        binomial = binomial * (_DECKS - first - order) / (order + 1)
        values = [after - before for before, after in pairwise(values)]
    return polynomial


def _weights(key: str, assumptions: Assumptions, in_decks: bool) -> tuple[int, list[Weights]]:
    """Return the first number of decks, and each hit's weight on each shoe to fit from there up.

    Coups on which the bet is not offered are left out. Without `in_decks` there is just one shoe.
    """
    first, shoes = 1 + sum(assumptions.removed.values()), [assumptions.shoe]
    if in_decks:
        fresh = (Shoe.from_decks(first + more) for more in range(DRAW_SIZE + 1))
        shoes = [without(shoe, assumptions.removed) for shoe in fresh]
    by_shoe = (hits_of(key, assumptions, shoe).items() for shoe in shoes)
    return first, [{hit: n for hit, n in hits if hit[0] != NOT_OFFERED} for hits in by_shoe]


def _total_loss(
    key: str, assumptions: Assumptions, first: int, weights: list[Weights], symbols: Sequence[str]
) -> Any:
    """Find the bettor's loss, summed over the weights, as a polynomial in the symbols.

    A payout is linear in the commission and the Tie payout, so its values at 0 and 1 determine it.
    """
    bet, lost = assumptions.bets[key], _RING(0)
    hits = {hit for on_shoe in weights for hit in on_shoe}
    unknowns = {name: s for name, s in zip(SYMBOLS[1:], _TERMS, strict=True) if name in symbols}
    for corner in product((0, 1), repeat=len(unknowns)):
        share = prod(s if at else 1 - s for s, at in zip(unknowns.values(), corner, strict=True))
        values: dict[str, Any] = dict(zip(unknowns, map(Fraction, corner), strict=True))
        terms = assumptions.terms._replace(**values)
        nets = {hit: terms.net(bet, *hit) for hit in hits}
        scale = lcm(*(net.denominator for net in nets.values()))
        whole = {hit: int(net * scale) for hit, net in nets.items()}
        won = [sum(whole[hit] * n for hit, n in on_shoe.items()) for on_shoe in weights]
        lost -= share * _polynomial_through(first, won) / scale
    return lost


def _formula_of(key: str, assumptions: Assumptions, symbols: Sequence[str]) -> BetFormula:
    odds = bet_odds(key, assumptions)  # also refuses a bet that can never be placed
    in_decks = "decks" in symbols
    if odds.payoff.scale > 10**MAX_DIGITS:
        raise LimitError(
            f"{key}: its payouts' common denominator has over {MAX_DIGITS:,} digits, the limit for"
            " a formula. Use rounder payouts."
        )
    first, weights = _weights(key, assumptions, in_decks)
    placed = _polynomial_through(first, [sum(on_shoe.values()) for on_shoe in weights])
    top, bottom = _total_loss(key, assumptions, first, weights, symbols).cancel(placed)
    if not in_decks:
        return BetFormula(_tidy(top, bottom), None)
    highest = bottom.degree(_DECKS)
    leading = (
        _RING({(0, *m[1:]): c for m, c in p.items() if m[0] == highest}) for p in (top, bottom)
    )
    return BetFormula(_tidy(top, bottom), _tidy(*leading))


def _tidy(top: Any, bottom: Any) -> Any:
    """Write a quotient with whole coefficients, `bottom` factored and `top` grouped by symbol."""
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


def _latex(expression: Any) -> str:
    letters = {sympy.Symbol(name): letter for name, (letter, *_) in _MEANINGS.items()}
    return str(sympy.latex(expression, symbol_names=letters))


QUESTION = Question(
    "formula",
    formula,
    help="Each bet's house edge as a formula, with its limit for infinite decks.",
    examples={"What is the edge, as a formula?": "--in decks,commission,tie-pays"},
    shown_with=WritingOptions,
)
