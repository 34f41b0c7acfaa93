from typing import Any

from exact_odds.cli.options import BETS, GAME, OUTPUT, ROUNDING, TAGS_HELP, option, pop_shoe, takes
from exact_odds.cli.printer import Printer
from exact_odds.cli.progress import progress_bar
from exact_odds.errors import InputError
from exact_odds.simulation import simulate

_OWN = [
    option("--tags", "TAGS", f"{TAGS_HELP} Without them, play is perfect."),
    option("--trigger", "T", "Bet from this true count up; by default, where the bet breaks even."),
    option("--cut-card", "N", "Cards behind the cut card; 14 by default."),
    option("--shoes", "N", "How many shoes to deal; 10000 by default."),
    option("--seed", "N", "Repeats a run; by default a new one, which is printed."),
    option("--jobs", "N", "Local processes; 1 by default."),
    option("--scheduler", "ADDRESS", "A running Dask cluster, in place of --jobs."),
]


@takes(_OWN, GAME, BETS, ROUNDING, OUTPUT)
def command(**options: Any) -> None:
    """Deal whole shoes, and estimate what a count, or perfect play, wins.

    \b
      baccarat-odds simulate --bet dragon-7 --trigger 4 --seed 1 \\
        --tags "4=-1 5=-1 6=-1 7=-1 8=2 9=2"
    """
    printer, shoe = Printer(options), pop_shoe(options)
    if printer.style.exact:
        raise InputError("--exact: simulated figures have no fractions. Drop it, or use count.")
    given = {name: value for name, value in options.items() if value is not None}
    with progress_bar("Dealing") as progress:
        result = simulate(shoe, progress=progress, **given)
    printer.show(result)
