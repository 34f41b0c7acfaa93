"""Declares the options that say how to read a log, for every question that takes one."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from exact_odds.bets.bet import Bet
from exact_odds.catalog import bet_names, load_bet, of_another_game, other_names
from exact_odds.errors import InputError, NoEffectWarning, about, warn
from exact_odds.logs.cells import read_codes, read_numbering, read_order
from exact_odds.logs.files import LogSource
from exact_odds.logs.headings import Columns, compact, read_choices
from exact_odds.logs.layout import Layout, with_usual_hands
from exact_odds.options import OneOf, Option, Options, Switch, Words, as_list, switch
from exact_odds.options.shared import BetOption, RuleOptions, ShoeOptions, TermOptions
from exact_odds.pricing.assumptions import (
    Assumptions,
    assume_coups,
    options_without_effect,
    read_bets,
)
from exact_odds.pricing.paytables import repriced_for_money
from exact_odds.reading.bets import key_in
from exact_odds.reading.files import Inline
from exact_odds.wording import Phrase, named

LOG_HELP = (
    "CSV, TSV, text, JSON, JSON Lines, xlsx, SQLite or Parquet, which may be packed with gzip or"
    " xz."
)


def sent_log(log: Any) -> Any:
    """Take text in an HTTP request or from the page as the log's contents, never as a path."""
    return Inline.of("the log", log) if isinstance(log, str) else log


class ReadingOptions(Options):
    columns: Option[Columns, Columns | None] = Option(
        "Columns",
        "ROLE=HEADING",
        "Names a column, as in player=Punto.",
        flag="--column",
        repeatable=True,
    )
    rows: Words = Option(
        "Sheet, table or JSON path", "NAME", "The sheet, table or JSON path that holds the coups."
    )
    select: Words = Option(
        "Select", "EXPRESSION", "For JSON: a JMESPath expression that picks and reshapes the coups."
    )
    pattern: Words = Option("Pattern", "REGEX", "For free text. Its named groups are roles.")
    order: Words = Option(
        "Order",
        "oldest-first|newest-first",
        "For a log whose order cannot be told.",
        OneOf(("oldest-first", "newest-first")),
    )
    card_order: Option[str | Iterable[str], tuple[str, ...] | None] = Option(
        "Card order", "ORDER", 'For a column of all the cards: "P1 B1 P2 B2 P3 B3".', read_order
    )
    winners: Option[str | Mapping[Any, str], object] = Option(
        "Codes for winners",
        "CODES",
        'What the log\'s codes or words mean: "0=player 1=banker 2=tie".',
    )
    card_numbers: Option[str, Mapping[int, str] | None] = Option(
        "Numbered cards",
        "SUITS",
        'The first number, the ranks and the suits: "0 2-A cdhs". Suits alone mean 1 A-K.',
        read_numbering,
    )
    skip: Option[str | int | Sequence[str], Sequence[str]] = Option(
        "Set aside",
        "NAME",
        "Sets a column, sheet, table or JSON path aside.",
        lambda names: tuple(map(str, as_list(names))),
        default=(),
        repeatable=True,
    )
    no_header: Switch = switch("No header", "The first row is a coup.")


class LogOptions(ReadingOptions, ShoeOptions, RuleOptions, BetOption, TermOptions):
    """The options of a question about a log whose own rows say what was bet."""

    first = "log"
    log: Option[LogSource, LogSource] = Option(
        "Log", "LOG", LOG_HELP, required=True, positional=True, sent=sent_log
    )


def _known_bets(assumptions: Assumptions) -> dict[str, str]:
    """Map each name that a log may use for a bet, in lowercase without spaces, to the bet's key."""
    game, bets = assumptions.game, assumptions.bets
    names = [] if game.draws else [(hand[0], hand) for hand in game.hands]
    names += other_names(game).items()
    names += [(key, key) for key in bet_names(all=True, game=game)]
    names += [(bet.name, key) for key, bet in bets.items()]
    names += [(key, key) for key in bets]
    return {compact(name): key for name, key in names}


def layout_of(options: ReadingOptions, assumptions: Assumptions) -> Layout:
    game, usual = assumptions.game, partial(with_usual_hands, game=assumptions.game)
    if not game.draws and options.card_order:
        raise InputError.phrased("{card_order} is for punto banco. Give each hand its own column.")
    with about("winners"):
        codes = read_codes(options.winners, usual) if "winners" in options else {}
    values = {keyword: getattr(options, keyword) for keyword in ReadingOptions.declared()}
    bets = _known_bets(assumptions)
    values |= {"columns": read_choices(options.columns, usual, bets), "winners": codes}
    return Layout(game, assumptions.tableau, bets, **values)


def assume_for_a_log(options: LogOptions) -> Assumptions:
    """Read a log's shoe, rules and bets: the main ones, those chosen, and any that `pays` names."""
    assumptions, game = assume_coups(options), options.game
    bets = {} if options.bets is None else read_bets(options.bets, game)
    for key, bet in bets.items():
        if bet.game != game:
            raise of_another_game(key, bet.game, game)
    # A log may name any catalog bet, so a paytable may be for one that was not chosen.
    keys = (key_in(entry.partition(":")[0]) for entry in options.pays if ":" in entry)
    catalog = {key: key for key in bet_names(all=True, game=game)} | other_names(game)
    named = {catalog[key]: load_bet(key, game=game) for key in keys if key in catalog}
    main_bets = read_bets(game.outcomes, game)
    if "all" in map(key_in, options.pays):
        raise InputError.phrased(
            "{pays}: a log was paid by one paytable. Name it, as in 'lucky-6: B'."
        )
    priced = repriced_for_money((named | bets) or main_bets, options)
    return assumptions._replace(bets=main_bets | priced)


def warn_of_idle_terms(options: Options, bets: Mapping[str, Bet], has_stakes: bool) -> None:
    """Warn of each option, such as the commission, that affects none of these bets."""
    idle = options_without_effect(options, [*bets.values()])
    idle += [keyword for keyword in ("chip", "rounding") if keyword in options and not has_stakes]
    for keyword in idle:
        warn(Phrase("{} has no effect on the bets in this log.", named(keyword)), NoEffectWarning)
