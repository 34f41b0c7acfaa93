from typing import Any

import click

from exact_odds.analysis.events import chance
from exact_odds.cli.options import COUP, GAME, OUTPUT, pop_shoe, takes
from exact_odds.cli.printer import Printer
from exact_odds.output.views.events import chance_document


@takes([click.Argument(["condition"])], GAME, COUP, OUTPUT)
def command(**options: Any) -> None:
    """The probability that a coup meets CONDITION.

    \b
      baccarat-odds chance "banker.wins and banker.total == 6"
    """
    printer = Printer(options)
    printer.show(chance_document(chance(pop_shoe(options), **options), printer.style))
