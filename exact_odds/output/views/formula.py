"""Closed forms."""

from typing import Any

import sympy

from exact_odds.analysis.formula import Formulas
from exact_odds.errors import listed
from exact_odds.output.document import Block, Document, Equation
from exact_odds.output.figures import Figure, Numeral, Style
from exact_odds.output.views.assumed import document, labelled_text, removed_counts

_SYMBOLS = {  # its letter in LaTeX, its meaning, and the assumption that it replaces
    "decks": ("d", "the number of decks", "Shoe"),
    "commission": ("c", "the commission as a share", "Commission"),
    "tie_pays": ("t", "what Tie pays to 1", "Tie pays"),
}


def _latex(expression: Any) -> str:
    letters = {sympy.Symbol(name): letter for name, (letter, *_) in _SYMBOLS.items()}
    return str(sympy.latex(expression, symbol_names=letters))


def formula_document(result: Formulas, style: Style, *, in_letters: bool = False) -> Document:
    meanings = (
        f"{_SYMBOLS[name][0] if in_letters else name} is {_SYMBOLS[name][1]}"
        for name in result.symbols
    )
    blocks: list[Block] = [f"Edges are shares of the stake; {listed(meanings)}."]
    bets: dict[str, dict[str, Figure]] = {}
    for key, bet in result.bets.items():
        fraction = tuple(map(_latex, sympy.fraction(bet.house_edge)))
        edge = Equation(
            f"House edge of {key}", str(bet.house_edge), _latex(bet.house_edge), fraction
        )
        bets[key] = {"house_edge": Numeral(edge.text), "limit": None, "latex": edge.latex}
        blocks.append(edge)
        if bet.limit is not None:
            bets[key]["limit"] = Numeral(bet.limit)
            blocks.append(Equation("With infinite decks", str(bet.limit), _latex(bet.limit)))
    leave_out = [_SYMBOLS[name][2] for name in result.symbols]
    more: list[tuple[str, str, Any]] = [("Symbols", ", ".join(result.symbols), result.symbols)]
    if "decks" in result.symbols and result.assumptions.removed:
        removed = removed_counts(result.assumptions)
        leave_out.append("Removed")
        more.append(("Removed", labelled_text(removed), removed))
    # To a spreadsheet a formula with a leading minus is one of its own, so CSV gets plain text.
    records: list[dict[str, Figure]] = [
        {"bet": key, **{name: str(text or "") for name, text in bet.items()}}
        for key, bet in bets.items()
    ]
    return document(
        result.assumptions, {"bets": bets}, blocks, records, leave_out=leave_out, more=more
    )
