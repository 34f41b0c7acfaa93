"""The options that commands share. Values stay text here: the library reads them."""

from collections.abc import Callable, Sequence
from typing import Any

import click

from exact_odds.errors import InputError, quoted
from exact_odds.inputs.shoes import ShoeSource, chosen_shoe
from exact_odds.version import __version__


def _only_one(_: click.Context, parameter: click.Parameter, values: Sequence[str]) -> str | None:
    """Left to itself, click would keep the last value and ignore the others."""
    if len(distinct := list(dict.fromkeys(values))) > 1:
        raise InputError(
            f"{parameter.opts[0]} is given as both {quoted(distinct[0])} and"
            f" {quoted(distinct[1])}. Keep one."
        )
    return values[0] if values else None


def option(
    name: str, metavar: str, help: str, *, key: str = "", required: bool = False
) -> click.Option:
    names = [name, key] if key else [name]
    return click.Option(
        names, metavar=metavar, help=help, multiple=True, callback=_only_one, required=required
    )


def repeatable(name: str, metavar: str, help: str, key: str) -> click.Option:
    return click.Option(
        [name, key],
        metavar=metavar,
        help=f"{help} Repeatable.",
        multiple=True,
        callback=lambda _context, _parameter, values: values or None,
    )


TABLEAU = option(
    "--tableau",
    "NAME|FILE",
    "standard (the default), 7-up, baccarat-gold, italian-literal, french-literal, or a file.",
)
DECKS = option("--decks", "N", "Fresh decks, 8 by default; 'inf' draws with replacement.")
SHOE = option("--shoe", "SPEC|FILE", "Any shoe, as labelled counts: '0=96 1=24 ... 9=24'.")
SHEET = option("--sheet", "NAME", "Which sheet of a workbook to read.")
CARDS = [
    DECKS,
    SHOE,
    SHEET,
    repeatable("--remove", "CARDS", "Cards already out: 'K 5 9h' or '5=12 K=3'.", "remove"),
]
GAME = [*CARDS, TABLEAU]
PAYOUTS = [
    option("--tie-pays", "PAYOUT", "What Tie pays, 8 to 1 by default: 9, 17/2, '9 for 1'."),
    option("--commission", "RATE", "Taken off Banker's wins; 5% by default."),
    option("--jackpot", "AMOUNT", "The meter, for a bet that pays a share of it."),
    option("--seats", "N", "Bettors on a bet that pays envy, you included; 1 by default."),
]
BET = repeatable("--bet", "NAME|FILE", "A catalog bet, a file, KEY=FILE, or 'all'.", "bets")
BETS = [BET, *PAYOUTS]
CHIPS = [
    option("--chip", "C", "The smallest chip: each win is a multiple of it."),
    option("--rounding", "down|up|nearest", "How wins are rounded; down by default."),
]
STAKE = option("--stake", "S", "The stake: shows each expectation in money, and goes with --chip.")
ROUNDING = [STAKE, *CHIPS]
COUP = [
    option("--given", "CONDITION", "Only the coups that meet it: 'player.initial == 5'."),
    option("--player", "CARDS", "The start of Player's hand in this coup."),
    option("--banker", "CARDS", "The start of Banker's hand in this coup."),
]
TAGS_HELP = "Count tags, labelled like a shoe: '4=-1 5=-1 8=2'."
DIGITS = option("--digits", "N", "Decimals shown; 4 by default.")
EXACT = click.Option(["--exact"], is_flag=True, help="Fractions in place of decimals.")
FORMAT = option("--format", "FORMAT", "text, json, csv, markdown or latex.", key="format_name")
OUTPUT_FILE = option("--output", "FILE", "Write here, whole or not at all.")
VALUE = option("--value", "PATH", "One figure, by its path in the JSON: banker.house_edge.")
OUTPUT = [FORMAT, DIGITS, EXACT, VALUE, OUTPUT_FILE]


def _printing(names: list[str], help: str, text: Callable[[click.Context], str]) -> click.Option:
    """Click's own --help and --version search the disk for translations on every run."""

    def show(context: click.Context, _: click.Parameter, asked: bool) -> None:
        if asked:
            click.echo(text(context))
            context.exit()

    return click.Option(
        names, help=help, is_flag=True, is_eager=True, expose_value=False, callback=show
    )


_ABOUT = [
    _printing(
        ["--version"], "Show the version and exit.", lambda _: f"baccarat-odds {__version__}"
    ),
    _printing(["-h", "--help"], "Show this message and exit.", click.Context.get_help),
]


def takes(*groups: Sequence[click.Parameter], **settings: Any) -> Callable[[Any], click.Command]:
    """Make a function a command with these parameters."""
    parameters = [parameter for group in (*groups, _ABOUT) for parameter in group]
    return click.command(params=parameters, add_help_option=False, **settings)


def pop_shoe(options: dict[str, Any]) -> ShoeSource | None:
    """The shoe of --decks or --shoe; None if neither is given."""
    return chosen_shoe(options.pop("decks"), options.pop("shoe"))
