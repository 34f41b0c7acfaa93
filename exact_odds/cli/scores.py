from typing import Any

from exact_odds.analysis.events import scores
from exact_odds.cli.options import COUP, GAME, OUTPUT, pop_shoe, takes
from exact_odds.cli.printer import Printer


@takes(GAME, COUP, OUTPUT)
def command(**options: Any) -> None:
    """The probability of each final Player total against each final Banker total."""
    printer = Printer(options)
    printer.show(scores(pop_shoe(options), **options))
