from typing import Any

from exact_odds.analysis.solving import solve
from exact_odds.cli.options import BETS, COUP, GAME, OUTPUT, option, pop_shoe, takes
from exact_odds.cli.printer import Printer

_OWN = [
    option(
        "--for", "WHAT", "tie-pays, commission, or pays (of --line).", key="unknown", required=True
    ),
    option("--edge", "RATE", "The house edge to reach: 5%, 1/20, 0 or -1%.", required=True),
    option("--line", "NAME", "The line of --bet whose payout is wanted."),
]


@takes(_OWN, GAME, BETS, COUP, OUTPUT)
def command(**options: Any) -> None:
    """The exact payout or commission that gives an edge, and the nearest practical values.

    \b
      baccarat-odds solve --for tie-pays --edge 0
      baccarat-odds solve --bet lucky-6 --for pays --line "Three cards" --edge 5%
    """
    printer = Printer(options)
    printer.show(solve(pop_shoe(options), **options))
