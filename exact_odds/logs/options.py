"""The options that say how to read a log, for every question that takes one."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any, TypedDict

from exact_odds.bets.bet import Bet
from exact_odds.catalog import of_another_game
from exact_odds.errors import InputError, NoEffectWarning, about, warn
from exact_odds.game.shoe import Shoe
from exact_odds.logs.cells import read_codes
from exact_odds.logs.hands import read_numbering, read_order
from exact_odds.logs.headings import Columns, read_choices
from exact_odds.logs.layout import Layout, with_usual_hands
from exact_odds.logs.wagers import known_bets
from exact_odds.options import CHIP, LIST, STAKE, TEXT, Option, OptionList, one_of, switch
from exact_odds.pricing.assumptions import (
    Assumptions,
    BetOptions,
    assume,
    chosen_game,
    options_without_effect,
    read_terms,
)
from exact_odds.pricing.chosen_bets import read_bets
from exact_odds.pricing.meters import refuse_a_mean_meter
from exact_odds.reading.inline import Inline
from exact_odds.reading.shoes import ShoeSource
from exact_odds.wording import Phrase, named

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
_SELECT: Option[str] = Option(
    "select",
    "Select",
    "EXPRESSION",
    "For JSON: a JMESPath expression that picks and reshapes the coups.",
    types=TEXT,
)
_ORDER = Option(
    "order",
    "Order",
    "oldest-first|newest-first",
    "For a log whose order cannot be told.",
    one_of(("oldest-first", "newest-first")),
    types=TEXT,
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
    'The first number, the order of ranks and that of suits: "0 2-A cdhs". Suits alone mean 1 A-K.',
    read_numbering,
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
    *(_COLUMNS, _ROWS, _SELECT, _PATTERN, _ORDER),
    *(_CARD_ORDER, _WINNERS, _CARD_NUMBERS, _SKIP, _NO_HEADER),
]


class ReadingOptions(TypedDict, total=False):
    columns: Columns | None
    rows: str | None
    select: str | None
    pattern: str | None
    order: str | None
    card_order: str | Iterable[str] | None
    winners: str | Mapping[Any, str] | None
    card_numbers: str | None
    skip: str | Sequence[str] | None
    no_header: bool


class LogOptions(BetOptions, ReadingOptions, total=False):
    pass


def reading_taken_from(options: dict[str, Any]) -> dict[str, Any]:
    """Those of the options that are about reading, and were given. They are taken out."""
    taken = {option.keyword: options.pop(option.keyword, None) for option in READING}
    return {key: value for key, value in taken.items() if value not in (None, False)}


def layout_of(reading: Mapping[str, Any], assumptions: Assumptions) -> Layout:
    skip = reading.get("skip", ())
    game, usual = assumptions.game, partial(with_usual_hands, game=assumptions.game)
    if not game.draws and "card_order" in reading:
        raise InputError.phrased("{card_order} is for punto banco. Give each hand its own column.")
    with about("winners"):
        codes = read_codes(reading["winners"], usual) if "winners" in reading else {}
    return Layout(
        game=game,
        tableau=assumptions.tableau,
        bets=known_bets(assumptions),
        columns=read_choices(reading.get("columns"), usual),
        winners=codes,
        skip=tuple(map(str, skip if isinstance(skip, list | tuple) else [skip])),
        rows=reading.get("rows"),
        select=reading.get("select"),
        pattern=reading.get("pattern"),
        order=_ORDER.optional(reading.get("order")),
        card_order=_CARD_ORDER.optional(reading.get("card_order")),
        card_numbers=_CARD_NUMBERS.optional(reading.get("card_numbers")),
        no_header="no_header" in reading,
    )


def assume_for_a_log(shoe: ShoeSource | None, options: dict[str, Any]) -> Assumptions:
    """The main bets are always known, and a chip needs no stake, since the log has its own."""
    chosen, game = options.get("bets"), chosen_game(options)
    bets = {} if chosen is None else read_bets(chosen, Shoe.from_decks(1), game)
    refuse_a_mean_meter(options)
    for key in (key for key, bet in bets.items() if bet.game != game):
        raise of_another_game(key, bets[key].game, game)
    if multiplied := [key for key, bet in bets.items() if bet.multipliers]:
        raise InputError.phrased(
            "{bets}: {} has random multipliers, and an audit cannot know which cards were"
            " struck. Leave the bet out, and its amounts with {columns:payout=}.",
            multiplied[0],
        )
    stake = STAKE.optional(options.pop("stake", None))
    if options.get("rounding") is not None and options.get("chip") is None:
        raise InputError.phrased(
            "{rounding} needs {chip}, the smallest amount that the table pays."
        )
    options["stake"] = CHIP.optional(options.get("chip"))
    # Which payouts matter is known only once the log's own bets are.
    stand_ins = {"game": game, "bets": game.outcomes, "jackpot": None, "seats": None}
    assumptions = assume(shoe, options | stand_ins, BetOptions)
    terms = read_terms(options, game)._replace(stake=stake)
    return assumptions._replace(bets={**assumptions.bets, **bets}, terms=terms)


def warn_of_idle_terms(
    options: Mapping[str, Any], bets: Mapping[str, Bet], has_stakes: bool
) -> None:
    """Of the options that reach none of the bets which the answer is about."""
    given = [keyword for keyword, value in options.items() if value is not None]
    idle = options_without_effect(given, [*bets.values()])
    for keyword in [*idle, *({"chip", "rounding"}.intersection(given) if not has_stakes else ())]:
        warn(Phrase("{} has no effect on the bets in this log.", named(keyword)), NoEffectWarning)
