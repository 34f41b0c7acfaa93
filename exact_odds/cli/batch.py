from typing import Any

import click

from exact_odds.batch.counts import assume_for
from exact_odds.batch.pricing import Pricer
from exact_odds.batch.shoe_tables import ShoeTable
from exact_odds.cli.options import BETS, COUP, OUTPUT, ROUNDING, SHEET, TABLEAU, takes
from exact_odds.cli.printer import Printer
from exact_odds.errors import located
from exact_odds.inputs.files import open_bytes, shown_name
from exact_odds.output.views.batch import batch_csv, batch_document


@takes([click.Argument(["file"]), SHEET, TABLEAU], BETS, ROUNDING, COUP, OUTPUT)
def command(file: str, **options: Any) -> None:
    """Add each bet's house edge to a table of shoes; CSV by default.

    FILE has a row per shoe, under a header that names the 10 values, the 13 ranks or the 52 cards.
    Its other columns are kept.
    """
    printer = Printer(options, default_format="csv")
    with open_bytes(file) as stream:
        with located(shown_name(file)):
            table = ShoeTable(stream, options.pop("sheet"))
        assumptions = assume_for(table.detail, options)
        pricer = Pricer(assumptions, table.detail)
        with located(shown_name(file)):
            if printer.format == "csv" and printer.value is None:
                styled = printer.style.exact or printer.digits is not None
                pieces = batch_csv(table, pricer, printer.style if styled else None)
                printer.send(pieces, may_fail=True)
            else:
                as_data = printer.format == "json" or printer.value is not None
                printer.show(
                    batch_document(table, pricer, assumptions, as_data=as_data), may_fail=True
                )
