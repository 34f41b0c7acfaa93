from typing import Any

from exact_odds.analysis.formula import formula
from exact_odds.cli.options import (
    BETS,
    COUP,
    FORMAT,
    GAME,
    OUTPUT_FILE,
    ROUNDING,
    VALUE,
    option,
    pop_shoe,
    takes,
)
from exact_odds.cli.printer import Printer
from exact_odds.output.views.formula import formula_document

_IN = option("--in", "SYMBOLS", "Any of decks (the default), commission, tie-pays.", key="symbols")


@takes([_IN], GAME, BETS, ROUNDING, COUP, [FORMAT, VALUE, OUTPUT_FILE])
def command(symbols: str | None, **options: Any) -> None:
    """Each bet's house edge in closed form, with its limit for infinite decks.

    \b
      baccarat-odds formula --in decks,commission,tie-pays
    """
    printer = Printer(options)
    result = formula(pop_shoe(options), symbols="decks" if symbols is None else symbols, **options)
    in_letters = printer.format in ("latex", "markdown")
    printer.show(formula_document(result, printer.style, in_letters=in_letters))
