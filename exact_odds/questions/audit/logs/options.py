"""The options that say how to read a log, for every question that takes one."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any, TypedDict

from exact_odds.errors import InputError, about
from exact_odds.options import LIST, TEXT, Option, OptionList, switch
from exact_odds.pricing.assumptions import Assumptions
from exact_odds.questions.audit.logs.cells import read_codes
from exact_odds.questions.audit.logs.hands import read_order, read_suit_order
from exact_odds.questions.audit.logs.headings import Columns, read_choices
from exact_odds.questions.audit.logs.log import Layout, with_usual_hands
from exact_odds.questions.audit.wagers import known_bets
from exact_odds.reading.inline import Inline
from exact_odds.wording import Phrase

LOG: Option[Any] = Option(
    "log",
    "Log",
    "LOG",
    "CSV, TSV, text, JSON, JSON Lines, xlsx, SQLite or Parquet, which may be packed with gzip or"
    " xz.",
    types=("string", "array"),
    required=True,
    positional=True,
    sent=lambda log: Inline.of("the log", log) if isinstance(log, str) else log,
)
_COLUMNS: Option[Any] = Option(
    "columns",
    "Columns",
    "ROLE=HEADING",
    "Names a column, as in player=Punto.",
    types=("string", "array", "object"),
    flag="--column",
    repeatable=True,
)
_ROWS: Option[str] = Option(
    "rows",
    "Sheet, table or JSON path",
    "NAME",
    "The sheet, table or JSON path that holds the coups.",
    types=TEXT,
)
_CARD_ORDER = Option(
    "card_order",
    "Card order",
    "ORDER",
    'For a column of all the cards: "P1 B1 P2 B2 P3 B3".',
    read_order,
    types=LIST,
)
_PATTERN: Option[str] = Option(
    "pattern", "Pattern", "REGEX", "For free text. Its named groups are roles.", types=TEXT
)
_WINNERS = Option(
    "winners",
    "Codes for winners",
    "CODES",
    'What the log\'s codes or words mean: "0=player 1=banker 2=tie".',
    read_codes,
    types=("string", "object"),
)
_CARD_NUMBERS = Option(
    "card_numbers",
    "Numbered cards",
    "SUITS",
    "Cards are 1 to 52: ace to king within each suit, in an order such as cdhs.",
    read_suit_order,
    types=TEXT,
)
_SKIP: Option[Any] = Option(
    "skip",
    "Set aside",
    "NAME",
    "Sets a column, sheet, table or JSON path aside.",
    types=LIST,
    repeatable=True,
)
_NO_HEADER = switch("no_header", "No header", "The first row is a coup.")
READING: OptionList = [
    _COLUMNS,
    _ROWS,
    _CARD_ORDER,
    _PATTERN,
    _WINNERS,
    _CARD_NUMBERS,
    _SKIP,
    _NO_HEADER,
]


class ReadingOptions(TypedDict, total=False):
    columns: Columns | None
    rows: str | None
    pattern: str | None
    card_order: str | Iterable[str] | None
    winners: str | Mapping[Any, str] | None
    card_numbers: str | None
    skip: str | Sequence[str] | None
    no_header: bool


def reading_taken_from(options: dict[str, Any]) -> dict[str, Any]:
    """Those of the options that are about reading, and were given. They are taken out."""
    taken = {option.keyword: options.pop(option.keyword, None) for option in READING}
    return {key: value for key, value in taken.items() if value not in (None, False)}


def layout_of(reading: Mapping[str, Any], assumptions: Assumptions) -> Layout:
    skip = reading.get("skip", ())
    game, usual = assumptions.game, partial(with_usual_hands, game=assumptions.game)
    if not game.draws and "card_order" in reading:
        raise InputError(Phrase("{card_order} is for punto banco. Give each hand its own column."))
    with about("winners"):
        codes = read_codes(reading["winners"], usual) if "winners" in reading else {}
    return Layout(
        game=game,
        choices=read_choices(reading.get("columns"), usual),
        bets=known_bets(assumptions),
        tableau=assumptions.tableau,
        rows=reading.get("rows"),
        pattern=reading.get("pattern"),
        order=_CARD_ORDER.optional(reading.get("card_order")),
        winners=codes,
        suits=_CARD_NUMBERS.optional(reading.get("card_numbers")),
        skip=tuple(map(str, skip if isinstance(skip, list | tuple) else [skip])),
        no_header="no_header" in reading,
    )
