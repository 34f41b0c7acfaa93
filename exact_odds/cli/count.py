from typing import Any

from exact_odds.analysis.counting import count
from exact_odds.cli.options import BETS, GAME, OUTPUT, ROUNDING, TAGS_HELP, option, pop_shoe, takes
from exact_odds.cli.printer import Printer

_OWN = [
    option("--tags", "TAGS", TAGS_HELP, required=True),
    option("--dealt", "N", "How many cards have been seen.", required=True),
]


@takes(_OWN, GAME, BETS, ROUNDING, OUTPUT)
def command(**options: Any) -> None:
    """The exact chance of each running count, N cards into the shoe, and the expectation there.

    \b
      baccarat-odds count --bet dragon-7 --dealt 312 \\
        --tags "4=-1 5=-1 6=-1 7=-1 8=2 9=2"
    """
    printer = Printer(options)
    printer.show(count(pop_shoe(options), **options))
