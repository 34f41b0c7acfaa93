from typing import Any

from exact_odds.analysis.edges import analyze
from exact_odds.cli.dispatch import PURPOSES
from exact_odds.cli.options import BETS, COUP, GAME, OUTPUT, ROUNDING, pop_shoe, takes
from exact_odds.cli.printer import Printer

_LISTING = "Commands, each with its own -h:" + "".join(
    f"\n\n\b\n{purpose}" + "".join(f"\n  {name:11}{summary}" for name, summary in group.items())
    for purpose, group in PURPOSES.items()
)


@takes(GAME, BETS, ROUNDING, COUP, OUTPUT, epilog=_LISTING, options_metavar="[COMMAND] [OPTIONS]")
def command(**options: Any) -> None:
    """Exact baccarat odds. With no command: the house edge of Player, Banker and Tie, or of each
    --bet.

    \b
      baccarat-odds --decks 6 --tie-pays 8
      baccarat-odds --remove "5=12 K=3" --bet dragon-7
    """
    printer = Printer(options)
    printer.show(analyze(pop_shoe(options), **options))
