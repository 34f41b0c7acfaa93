from typing import Any

import click

from exact_odds.analysis.events import chance
from exact_odds.cli.options import COUP, GAME, OUTPUT, pop_shoe, takes
from exact_odds.cli.printer import Printer


@takes([click.Argument(["condition"])], GAME, COUP, OUTPUT)
def command(**options: Any) -> None:
    """The probability that a coup meets CONDITION.

    \b
      baccarat-odds chance "banker.wins and banker.total == 6"
    """
    printer = Printer(options)
    printer.show(chance(pop_shoe(options), **options))
