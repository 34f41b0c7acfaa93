from typing import Any

from exact_odds.analysis.session import session
from exact_odds.cli.options import (
    CHIPS,
    COUP,
    GAME,
    OUTPUT,
    PAYOUTS,
    option,
    pop_shoe,
    repeatable,
    takes,
)
from exact_odds.cli.printer import Printer
from exact_odds.cli.progress import progress_bar

_OWN = [
    repeatable("--wager", "BET=AMOUNT", "An amount on a bet; banker=1 by default.", "wagers"),
    option("--coups", "N", "Play at most this many. Left out: until ruin or goal, or else one."),
    option("--bankroll", "AMOUNT", "Ruin is being unable to cover the next coup."),
    option(
        "--risk", "RATE", "In place of --bankroll: find the one with at most this risk of ruin."
    ),
    option("--goal", "AMOUNT", "Stop once this far ahead."),
    option("--system", "NAME|FILE", "flat, martingale, paroli, dalembert, fibonacci or 1-3-2-6."),
    option("--table-limit", "AMOUNT", "The most staked on a coup."),
    option("--result", "NET", "Also say how unusual this result is."),
    option("--rebate", "RATE", "The share of a final loss that the house returns."),
]


@takes(_OWN, GAME, PAYOUTS, CHIPS, COUP, OUTPUT)
def command(**options: Any) -> None:
    """What wagers come to over many coups: the chance of being ahead, ruin, and rebates.

    \b
      baccarat-odds session --wager banker=10000 --coups 600 --result 400000
      baccarat-odds session --wager banker=25 --coups 200 --risk 5%
      baccarat-odds session --system martingale --bankroll 255 --goal 50
    """
    printer, shoe = Printer(options), pop_shoe(options)
    with progress_bar("Working") as progress:
        result = session(shoe, exact=printer.style.exact, progress=progress, **options)
    printer.show(result)
