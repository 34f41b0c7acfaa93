from typing import Any

from exact_odds.analysis.chemin import chemin
from exact_odds.cli.options import CARDS, OUTPUT, option, pop_shoe, takes
from exact_odds.cli.printer import Printer

_OWN = [
    option("--rules", "parlor|modern", "Banker chooses always (the default), or in two cases."),
    option("--sees", "WHAT", "totals (the default), banker-cards or both-cards."),
]


@takes(_OWN, CARDS, OUTPUT)
def command(**options: Any) -> None:
    """Solve chemin de fer: its value, both sides' best strategies, and the proof.

    \b
      baccarat-odds chemin --decks inf
      baccarat-odds chemin --decks 6 --sees both-cards
    """
    printer = Printer(options)
    printer.show(chemin(pop_shoe(options), **options))
