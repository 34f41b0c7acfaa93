"""What an option is, and the options that many questions share."""

from collections.abc import Callable, Collection, Sequence
from copy import copy
from fractions import Fraction
from functools import partial
from typing import Any, Generic, TypeVar

from exact_odds.bets.settlement import ROUNDINGS
from exact_odds.catalog import sent_bet
from exact_odds.errors import InputError, about
from exact_odds.reading.cards import read_removed
from exact_odds.reading.inline import Inline, is_content
from exact_odds.reading.numbers import (
    read_amount,
    read_commission,
    read_integer,
    read_number,
    read_payout,
    read_share,
    text_of,
)
from exact_odds.reading.shoes import read_decks
from exact_odds.wording import as_flag, quoted, suggestion

Value = TypeVar("Value")

MAX_SEATS = 1_000_000
MAX_DECIMALS = 100
FORMATS = ("text", "json", "csv", "markdown", "latex")

# The JSON types that a request may give.
TEXT = ("string",)
NUMBER = ("string", "number")
SWITCH = ("boolean",)
LIST = ("string", "number", "array")
ANY = ("string", "number", "array", "object")


def _as_given(value: Any) -> Any:
    return value


class Option(Generic[Value]):
    """One input of a question, for every front.

    `keyword` is its name in the library and over HTTP, `label` on the page, and `flag` on the
    command line, where `metavar` stands for its value. A `local` one names a file to write, a
    process or a host, so neither a request nor a citation may use it. `sent` turns what a request
    gives into what the library takes. Someone who types a flag `confused_with` it gets the `hint`.
    """

    def __init__(
        self,
        keyword: str,
        label: str,
        metavar: str,
        help: str,
        reader: Callable[[Any], Value] = _as_given,
        *,
        types: tuple[str, ...] = NUMBER,
        flag: str = "",
        required: bool = False,
        repeatable: bool = False,
        positional: bool = False,
        local: bool = False,
        sent: Callable[[Any], Any] = _as_given,
        confused_with: Sequence[str] = (),
        hint: str = "",
    ) -> None:
        self.keyword, self.label, self.metavar, self.help = keyword, label, metavar, help
        self.reader, self.types, self.flag = reader, types, flag or as_flag(keyword, "")
        self.required, self.repeatable, self.positional = required, repeatable, positional
        self.local, self.sent, self.confused_with, self.hint = local, sent, confused_with, hint

    def read(self, value: object) -> Value:
        with about(self.keyword):
            return self.reader(value)

    def optional(self, value: object) -> Value | None:
        return None if value is None else self.read(value)

    def but(self, **changes: Any) -> "Option[Value]":
        """The same option, with another question's help or need of it."""
        changed = copy(self)
        vars(changed).update(changes)
        return changed


OptionList = Sequence[Option[Any]]


def switch(keyword: str, label: str, help: str) -> Option[bool]:
    return Option(keyword, label, "", help, bool, types=SWITCH)


def whole(least: int | None = None, most: int | None = None) -> Callable[[object], int]:
    return partial(read_integer, least=least, most=most)


def one_of(choices: Collection[str]) -> Callable[[object], str]:
    def read(value: object) -> str:
        word = text_of(value).replace("_", "-").replace(" ", "-")
        if word not in choices:
            raise InputError(f"there is no {quoted(value)}. {suggestion(word, choices)}")
        return word

    return read


def sent_as_file(name: str) -> Callable[[Any], Any]:
    """In a request, text of several lines is a file's content."""
    return lambda value: Inline.of(name, value) if is_content(value) else value


def _sent_bets(value: Any) -> Any:
    if isinstance(value, dict) and "line" not in value:
        return {key: sent_bet(each) for key, each in value.items()}
    return list(map(sent_bet, value)) if isinstance(value, list) else sent_bet(value)


def _sent_wagers(value: Any) -> Any:
    if not isinstance(value, list):
        return value
    return [[sent_bet(w[0]), *w[1:]] if isinstance(w, list) and w else w for w in value]


def _read_meter(value: object) -> Fraction:
    if (meter := read_number(value)) < 0:
        raise InputError(f"{quoted(value)} is negative. Give 0 or more.")
    return meter


DECKS = Option(
    "decks", "Decks", "N", "Fresh decks, 8 by default; inf draws with replacement.", read_decks
)
SHOE: Option[Any] = Option(
    "shoe",
    "Shoe",
    "SPEC|FILE",
    'Any shoe, as labelled counts: "0=96 1=24 ... 9=24".',
    types=ANY,
    sent=sent_as_file("shoe.csv"),
)
SHEET: Option[str] = Option("sheet", "Sheet", "NAME", "Which sheet of a workbook to read.")
REMOVE = Option(
    "remove",
    "Other cards out",
    "CARDS",
    'Cards already out: "K 5 9h" or "5=12 K=3".',
    read_removed,
    types=ANY,
    repeatable=True,
    confused_with=("--seen", "--dealt", "--out", "--used", "--burn", "--discard", "--played"),
    hint="For cards that are already out, use --remove.",
)
TABLEAU: Option[Any] = Option(
    "tableau",
    "Drawing rules",
    "NAME|FILE",
    "standard (the default), 7-up, baccarat-gold, italian-literal, french-literal, or a file.",
    types=ANY,
    sent=sent_as_file("tableau.toml"),
)
GAME_NAME: Option[Any] = Option(
    "game",
    "Game",
    "NAME|FILE",
    "punto-banco (the default), dragon-tiger, top-card, three-card, three-card-genting, or a file.",
    types=ANY,
    sent=sent_as_file("game.toml"),
)
CARDS: OptionList = [DECKS, SHOE, SHEET, REMOVE]
GAME_RULES: OptionList = [TABLEAU, GAME_NAME]
GAME: OptionList = [*CARDS, *GAME_RULES]

BET: Option[Any] = Option(
    "bets",
    "Bets",
    "NAME|FILE",
    "A catalog bet, a file, KEY=FILE, or all.",
    types=ANY,
    flag="--bet",
    repeatable=True,
    sent=_sent_bets,
    confused_with=["--wager"],
    hint="Name the bet with --bet.",
)
WAGERS: Option[Any] = Option(
    "wagers",
    "Wagers",
    "BET=AMOUNT",
    "An amount on a bet; banker=1 by default.",
    types=ANY,
    flag="--wager",
    repeatable=True,
    sent=_sent_wagers,
    confused_with=("--bet", "--stake", "--amount"),
    hint="Give the bet and its amount together, as in --wager banker=100.",
)
TIE_PAYS = Option(
    "tie_pays",
    "Tie pays",
    "PAYOUT",
    'What Tie pays, 8 to 1 by default: 9, 17/2, "9 for 1".',
    read_payout,
)
COMMISSION = Option(
    "commission", "Commission", "RATE", "Taken off Banker's wins; 5% by default.", read_commission
)
JACKPOT = Option(
    "jackpot",
    "Jackpot meter",
    "AMOUNT",
    "The meter, for a bet that pays a share of it.",
    _read_meter,
)
SEATS = Option(
    "seats",
    "Seats",
    "N",
    "Bettors on a bet that pays envy, you included; 1 by default.",
    whole(1, MAX_SEATS),
)
METER_SEED = Option(
    "meter_seed",
    "Meter seed",
    "AMOUNT",
    "In place of a jackpot: what the meter starts again from.",
    _read_meter,
)
CONTRIBUTION = Option(
    "contribution",
    "Contribution",
    "RATE",
    "The share of each stake that feeds the meter.",
    read_share,
)
PAYOUTS: OptionList = [TIE_PAYS, COMMISSION, JACKPOT, METER_SEED, CONTRIBUTION, SEATS]
BETS: OptionList = [BET, *PAYOUTS]

STAKE = Option(
    "stake",
    "Stake",
    "S",
    "The stake: shows each expectation in money, and goes with a chip size.",
    read_amount,
)
CHIP = Option(
    "chip", "Smallest chip", "C", "The smallest chip: each win is a multiple of it.", read_amount
)
ROUNDING = Option(
    "rounding",
    "Rounding",
    "down|up|nearest",
    "How wins are rounded; down by default.",
    one_of(ROUNDINGS),
)
CHIPS: OptionList = [CHIP, ROUNDING]
MONEY: OptionList = [STAKE, *CHIPS]

GIVEN: Option[str] = Option(
    "given",
    "Given",
    "CONDITION",
    'Only the coups that meet it: "player.initial == 5".',
    types=TEXT,
)
COUP: OptionList = [
    GIVEN,
    Option(
        "player", "Player's cards", "CARDS", "The start of Player's hand in this coup.", types=LIST
    ),
    Option(
        "banker", "Banker's cards", "CARDS", "The start of Banker's hand in this coup.", types=LIST
    ),
]

CONDITION: Option[str] = Option(
    "condition",
    "Condition",
    "CONDITION",
    'An event, such as "banker.wins", or a catalog bet, for its wins.',
    types=TEXT,
    required=True,
    positional=True,
)
TAGS: Option[Any] = Option(
    "tags",
    "Tags",
    "TAGS",
    'Count tags: "4=-1 5=-1 8=2", or a row, "A-T: 0 0 0 -1 -1 -1 -1 2 2 0".',
    types=ANY,
)
COUPS: Option[int] = Option(
    "coups",
    "Coups",
    "N",
    "How many coups are dealt.",
    confused_with=("--hands", "--rounds", "--games"),
    hint="For the number of hands, use --coups.",
)

BANKROLL = Option(
    "bankroll", "Bankroll", "AMOUNT", "Ruin is being unable to cover the next coup.", read_amount
)
RISK = Option(
    "risk",
    "Risk of ruin",
    "RATE",
    "In place of a bankroll: find the one with at most this risk of ruin.",
    read_share,
)

FORMAT = Option(
    "format", "Format", "FORMAT", "text, json, csv, markdown or latex.", one_of(FORMATS)
)
DIGITS = Option("digits", "Decimals", "N", "Decimals shown; 4 by default.", whole(0, MAX_DECIMALS))
EXACT = switch("exact", "Exact fractions", "Fractions in place of decimals.")
VALUE: Option[str] = Option(
    "value", "Figure", "PATH", "One figure, by its dotted path in the JSON."
)
OUTPUT_FILE: Option[str] = Option(
    "output", "Output", "FILE", "Write here, whole or not at all.", local=True
)
OUTPUT: OptionList = [FORMAT, DIGITS, EXACT, VALUE, OUTPUT_FILE]
