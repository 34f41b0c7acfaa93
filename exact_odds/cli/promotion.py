from typing import Any

from exact_odds.analysis.promotion import promotion
from exact_odds.cli.options import (
    CHIPS,
    COUP,
    GAME,
    OUTPUT,
    PAYOUTS,
    option,
    pop_shoe,
    takes,
)
from exact_odds.cli.printer import Printer

_OWN = [
    option("--wager", "BET=AMOUNT", "The bet played, and its amount; banker=1 by default."),
    option("--rolling", "RATE", "Cash back on the purchase of dead chips."),
    option("--rebate", "RATE", "The share of a final loss that is returned: finds when to leave."),
]


@takes(_OWN, GAME, PAYOUTS, CHIPS, COUP, OUTPUT)
def command(**options: Any) -> None:
    """What free bets, match play, dead chips and a loss rebate are worth.

    \b
      baccarat-odds promotion --wager banker=1000 --rolling 1.25% --rebate 20%
    """
    printer = Printer(options)
    printer.show(promotion(pop_shoe(options), exact=printer.style.exact, **options))
