from typing import Any

from exact_odds.cli.options import BETS, COUP, DIGITS, GAME, ROUNDING, option, pop_shoe, takes
from exact_odds.output.report import report

_OWN = [
    option("--output", "FILE", "The report: an .html or .xlsx file.", required=True),
    option("--confidence", "RATE", "For the volatility index and RTP bands; 95% by default."),
]


@takes(_OWN, GAME, BETS, ROUNDING, COUP, [DIGITS])
def command(output: str, **options: Any) -> None:
    """Write the math report that a test lab or regulator asks for.

    \b
      baccarat-odds report --bet banker --bet lucky-6 --output report.html
    """
    report(pop_shoe(options), output=output, **options)
