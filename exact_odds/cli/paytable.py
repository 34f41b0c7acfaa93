from typing import Any

from exact_odds.analysis.edges import analyze
from exact_odds.cli.options import BETS, COUP, GAME, OUTPUT, ROUNDING, pop_shoe, takes
from exact_odds.cli.printer import Printer
from exact_odds.output.views.edges import paytable_document


@takes(GAME, BETS, ROUNDING, COUP, OUTPUT)
def command(**options: Any) -> None:
    """Each line of a bet, with its ways, odds and contribution; then the bet's statistics.

    \b
      baccarat-odds paytable --bet lucky-6
    """
    printer = Printer(options)
    printer.show(paytable_document(analyze(pop_shoe(options), **options), printer.style))
