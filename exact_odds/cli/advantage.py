from typing import Any

from exact_odds.analysis.advantage import advantage
from exact_odds.cli.options import BETS, COUP, GAME, OUTPUT, ROUNDING, pop_shoe, repeatable, takes
from exact_odds.cli.printer import Printer

_KNOWING = repeatable(
    "--knowing", "EXPRESSION", "What the bettor knows: card1.value, 'card1.value >= 6'.", "knowing"
)


@takes([_KNOWING], GAME, BETS, ROUNDING, COUP, OUTPUT)
def command(**options: Any) -> None:
    """Rank the bets for a bettor who knows something of the next cards, and may sit out.

    \b
      baccarat-odds advantage --knowing "card1.value >= 6"
      baccarat-odds advantage --remove "5=20 6=22 7=20" --bet all
    """
    printer = Printer(options)
    printer.show(advantage(pop_shoe(options), **options))
