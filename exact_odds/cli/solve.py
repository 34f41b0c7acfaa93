from typing import Any

from exact_odds.analysis.solving import Paytables, solve
from exact_odds.assumptions import read_option
from exact_odds.cli.options import BETS, COUP, GAME, OUTPUT, option, pop_shoe, repeatable, takes
from exact_odds.cli.printer import Printer
from exact_odds.errors import InputError
from exact_odds.inputs.guard import claim
from exact_odds.inputs.numbers import read_integer, text_of
from exact_odds.output.definitions import as_toml, bet_fields
from exact_odds.output.files import whole_file

_UNKNOWNS = "tie-pays, commission, jackpot, pays (of one --line) or paytable."
_OWN = [
    option("--for", "WHAT", _UNKNOWNS, key="unknown", required=True),
    option("--edge", "RATE", "The house edge to reach: 5%, 1/20, 0 or -1%.", required=True),
    repeatable("--line", "NAME", "A line whose payout moves; by default all that win.", "line"),
    option("--within", "RATE", "How near a paytable must come to the edge; 0.5% by default."),
    option("--save-bet", "FILE", "Write a paytable that is found as a bet file."),
    option("--choose", "N", "Which paytable to save; the first by default."),
    option("--stake", "S", "The stake that a jackpot is won on; 1 by default."),
]


@takes(_OWN, GAME, BETS, COUP, OUTPUT)
def command(save_bet: str | None, choose: str | None, **options: Any) -> None:
    """The payout, commission or jackpot that gives an edge, or whole paytables in round numbers.

    \b
      baccarat-odds solve --for tie-pays --edge 0
      baccarat-odds solve --bet lucky-6 --for pays --line "Three cards" --edge 5%
      baccarat-odds solve --bet lucky-6 --for paytable --edge 5% --save-bet mine.toml
      baccarat-odds solve --bet dragon-dragon --for jackpot --edge 0
    """
    printer = Printer(options)
    if choose is not None and save_bet is None:
        raise InputError("--choose says which paytable to save. Add --save-bet FILE.")
    if save_bet is not None and text_of(options["unknown"]) != "paytable":
        raise InputError("--save-bet goes with --for paytable. Drop it, or solve for that.")
    claim("--save-bet", save_bet)
    result = solve(pop_shoe(options), **options)
    if save_bet and isinstance(result, Paytables):
        found = result.paytables
        number = read_option("choose", choose, lambda n: read_integer(n, 1, len(found))) or 1
        with whole_file(save_bet) as stream:
            stream.write(as_toml(bet_fields(found[number - 1].bet)).encode())
    printer.show(result)
