from typing import Any

import click

from exact_odds.analysis.audit import audit
from exact_odds.cli.options import BETS, GAME, OUTPUT, ROUNDING, option, pop_shoe, repeatable, takes
from exact_odds.cli.printer import Printer
from exact_odds.errors import warn
from exact_odds.inputs.guard import claim
from exact_odds.output.definitions import as_toml, tableau_data
from exact_odds.output.files import whole_file
from exact_odds.output.views.audit import audit_document

_OWN = [
    click.Argument(["log"]),
    repeatable("--column", "ROLE=HEADING", "Names a column, as in player=Punto.", "columns"),
    option("--save-tableau", "FILE", "Write the other tableau that the log follows, if any."),
]


@takes(_OWN, GAME, BETS, ROUNDING, OUTPUT)
def command(log: str, save_tableau: str | None, **options: Any) -> int:
    """Replay a log of dealt coups against the tableau and the paytables; exit 1 on any fault.

    LOG is CSV, TSV, JSON, JSON Lines or xlsx, with each hand's cards and, if it has them, totals,
    winners and bets. The roles for --column are player, player_1, player_2, player_3 and
    player_total; the same for banker; winner, coup, bet, stake, commission, profit, returned and
    winnings.
    """
    printer = Printer(options)
    claim("--save-tableau", save_tableau)
    result = audit(log, shoe=pop_shoe(options), **options)
    if save_tableau and result.follows:
        with whole_file(save_tableau) as stream:
            stream.write(as_toml(tableau_data(result.follows.tableau)).encode())
    elif save_tableau:
        warn("--save-tableau wrote nothing: the log follows no other tableau throughout.")
    printer.show(audit_document(result, printer.style, save_tableau))
    return int(bool(result.faults))
