from typing import Any

import click

from exact_odds.catalog import bet_names, bet_text, key_of, load_bet
from exact_odds.cli.options import FORMAT, OUTPUT_FILE, VALUE, takes
from exact_odds.cli.printer import Printer
from exact_odds.output.views.catalog import catalog_document


@takes([click.Argument(["name"], required=False), FORMAT, VALUE, OUTPUT_FILE])
def command(name: str | None, **options: Any) -> None:
    """The catalog of bets. With a NAME, that bet's file, ready to copy and edit.

    \b
      baccarat-odds bets lucky-6 --output my-bet.toml
    """
    printer = Printer(options)
    if name is not None and printer.format == "text" and printer.value is None:
        printer.send([bet_text(name)])
    else:
        names = bet_names(all=True) if name is None else [name]
        printer.show(catalog_document({key_of(each): load_bet(each) for each in names}))
