from typing import Any

from exact_odds.analysis.comparison import compare_tableaux
from exact_odds.analysis.edges import analyze
from exact_odds.cli.options import BETS, GAME, OUTPUT, ROUNDING, option, pop_shoe, takes
from exact_odds.cli.printer import Printer
from exact_odds.output.views.tableau import tableau_document


@takes(
    [option("--against", "NAME|FILE", "A tableau to compare with.")], GAME, BETS, ROUNDING, OUTPUT
)
def command(**options: Any) -> None:
    """The drawing chart and its edges, or where two charts differ and what that is worth.

    \b
      baccarat-odds tableau --against french-literal
    """
    printer, shoe = Printer(options), pop_shoe(options)
    if (against := options.pop("against")) is None:
        printer.show(tableau_document(analyze(shoe, **options), printer.style))
    else:
        printer.show(compare_tableaux(shoe, against=against, **options))
