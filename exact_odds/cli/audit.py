from typing import Any

import click

from exact_odds.auditing import audit
from exact_odds.auditing.view import audit_document
from exact_odds.cli.options import BETS, GAME, OUTPUT, ROUNDING, option, pop_shoe, repeatable, takes
from exact_odds.cli.printer import Printer
from exact_odds.errors import warn
from exact_odds.inputs.guard import claim
from exact_odds.output.definitions import as_toml, tableau_data
from exact_odds.output.files import whole_file

_OWN = [
    click.Argument(["log"]),
    repeatable("--column", "ROLE=HEADING", "Names a column, as in player=Punto.", "columns"),
    option("--rows", "NAME", "The sheet, table or JSON path that holds the coups."),
    option("--card-order", "ORDER", "For --column cards=HEADING: 'P1 B1 P2 B2 P3 B3'."),
    option("--pattern", "REGEX", "For free text. Its named groups are roles."),
    click.Option(["--strict"], is_flag=True, help="Also fail on a suspect deal or missing cards."),
    option("--save-tableau", "FILE", "Write the other tableau that the log follows, if any."),
]


@takes(_OWN, GAME, BETS, ROUNDING, OUTPUT)
def command(log: str, save_tableau: str | None, **options: Any) -> int:
    """Replay a log against the tableau and the paytables, and test its deal; exit 1 on any fault.

    LOG is CSV, TSV, text, JSON, JSON Lines, xlsx, SQLite or Parquet, and may be packed with gzip or
    xz. The roles for --column are player, player_1, player_2, player_3 and player_total; the same
    for banker; cards, winner, coup, shoe, table, seat, bet, stake, commission, profit, returned,
    winnings, balance and balance_before.

    \b
      baccarat-odds audit coups.csv --decks 6 --strict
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
    return int(not result.passed)
