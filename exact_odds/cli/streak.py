from typing import Any

import click

from exact_odds.analysis.streak import streak
from exact_odds.cli.options import COUP, GAME, OUTPUT, option, pop_shoe, takes
from exact_odds.cli.printer import Printer

_OWN = [
    click.Argument(["condition"]),
    option("--length", "K", "A run has at least this many coups.", required=True),
    option("--coups", "N", "How many coups are dealt.", required=True),
    option("--ignore", "CONDITION", "Coups that neither extend nor break a run, usually tie."),
]


@takes(_OWN, GAME, COUP, OUTPUT)
def command(**options: Any) -> None:
    """The chance of a run of coups that meet CONDITION.

    \b
      baccarat-odds streak banker.wins --length 8 --coups 80 --ignore tie
    """
    printer = Printer(options)
    printer.show(streak(pop_shoe(options), exact=printer.style.exact, **options))
