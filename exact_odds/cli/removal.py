from typing import Any

from exact_odds.analysis.removal import removal
from exact_odds.cli.options import (
    BETS,
    COUP,
    GAME,
    OUTPUT,
    ROUNDING,
    TAGS_HELP,
    option,
    pop_shoe,
    takes,
)
from exact_odds.cli.printer import Printer


@takes([option("--tags", "TAGS", TAGS_HELP)], GAME, BETS, ROUNDING, COUP, OUTPUT)
def command(**options: Any) -> None:
    """What removing one card does to each bet, the count tags that follow, and how yours compare.

    \b
      baccarat-odds removal --bet dragon-7
    """
    printer = Printer(options)
    printer.show(removal(pop_shoe(options), **options))
