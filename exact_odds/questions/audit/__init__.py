"""Replays a log of dealt coups, and tests the shuffle."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Unpack

import numpy as np

from exact_odds.bets.bet import detail_needed, has_envy, has_jackpot, pays_amounts
from exact_odds.document.definitions import as_toml, tableau_data
from exact_odds.document.files import whole_file
from exact_odds.errors import InputError, NoEffectWarning, located, warn
from exact_odds.game.coup import OUTCOMES
from exact_odds.game.shoe import Shoe
from exact_odds.options import (
    BETS,
    CHIP,
    GAME,
    LIST,
    ROUNDING,
    STAKE,
    TEXT,
    Option,
    OptionList,
    switch,
)
from exact_odds.pricing.assumptions import Assumptions, BetOptions, assume, read_bets, read_terms
from exact_odds.questions import Question
from exact_odds.questions.audit import scoring
from exact_odds.questions.audit.coups import LoggedCoups
from exact_odds.questions.audit.coverage import coverage, reading_of
from exact_odds.questions.audit.doubts import check_reading
from exact_odds.questions.audit.drawing import Drawing
from exact_odds.questions.audit.fairness import fairness_of
from exact_odds.questions.audit.findings import Faults, Finding
from exact_odds.questions.audit.followed import Followed, followed
from exact_odds.questions.audit.logs import LogSource, log_name, read_log
from exact_odds.questions.audit.logs.hands import read_order
from exact_odds.questions.audit.logs.headings import ROLES, Columns, read_choices
from exact_odds.questions.audit.logs.log import Layout, Log
from exact_odds.questions.audit.rates import flat_rtps, logged_rtps, outcome_rates
from exact_odds.questions.audit.result import Audit
from exact_odds.questions.audit.settlement import Settlement
from exact_odds.questions.audit.wagers import Book, known_bets
from exact_odds.questions.edges import analysis_of
from exact_odds.reading.files import Source, shown_name
from exact_odds.reading.guard import claim, guarded
from exact_odds.reading.inline import Inline
from exact_odds.reading.shoes import ShoeSource
from exact_odds.wording import Phrase, listed, named

TOPIC = "Check a game or a document"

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
_STRICT = switch("strict", "Strict", "Also fail on a suspect deal or missing cards.")
_SAVE_TABLEAU: Option[str] = Option(
    "save_tableau",
    "Save the tableau as",
    "FILE",
    "Write the other tableau that the log follows, if any.",
    local=True,
)
_CHIP = CHIP.but(label="Wins are rounded down to")
_READING: OptionList = [_COLUMNS, _ROWS, _CARD_ORDER, _PATTERN]


def audit(
    log: LogSource,
    *,
    shoe: ShoeSource | None = None,
    columns: Columns | None = None,
    rows: str | None = None,
    pattern: str | None = None,
    card_order: str | Iterable[str] | None = None,
    strict: bool = False,
    save_tableau: Source | None = None,
    **options: Unpack[BetOptions],
) -> Audit:
    """Every fault in a log, grouped by cause; tests of its deal; and its rates.

    `log` is a file, or an iterable of mappings. `columns` maps roles to headings that are not
    recognized.

    >>> audit([{"player": "K 5 6", "banker": "2 4"}]).faults[0].kind
    'banker-stood-on-6'
    """
    with guarded():
        claim("save_tableau", save_tableau)
        assumptions, choices = _assume(shoe, dict(options)), read_choices(columns)
        order = _CARD_ORDER.optional(card_order)
        layout = Layout(choices, known_bets(assumptions), assumptions.tableau, rows, pattern, order)
        read = read_log(log, layout)
    with located(log_name(log)):
        coups = LoggedCoups(read, assumptions.tableau)
        drawing = Drawing(coups)
        _refuse_zero_for_no_card(read, coups, drawing)
        sound = ~drawing.stale  # a stale card spoils its row, which would only repeat the fault
        about_cards = [*drawing.findings(), *scoring.findings(read, coups, sound)]
        book = Book(read, coups, assumptions, sound)
        settlement = Settlement(book)
        # A JSON record with several bets has a row for each, but its cards are at fault only once.
        found = [f._replace(rows=f.rows[coups.starts_record[f.rows]]) for f in about_cards]
        found += settlement.findings
        analysis = analysis_of(_priceable(book.assumptions))
        follows = followed(coups, sound & coups.has_cards, analysis)
        check_reading(settlement, found, layout, explained=follows is not None)
    _warn_of_idle_options(book.assumptions, options)
    faults, (checked, not_checked) = _faults(read, found), coverage(settlement, choices)
    return Audit(
        assumptions=book.assumptions,
        reading=reading_of(settlement),
        coups=int(coups.is_new.sum()),
        faults=faults,
        causes=faults.causes(),
        analysis=analysis,
        follows=follows,
        outcomes=outcome_rates(coups, analysis),
        rtp=logged_rtps(settlement, analysis)
        if settlement.roles_checked
        else flat_rtps(coups, analysis),
        replayed=int((coups.is_new & coups.has_cards).sum()),
        fairness=fairness_of(book, sound, analysis),
        checked=checked,
        not_checked=not_checked,
        strict=bool(strict),
        saved_tableau=None if save_tableau is None else _saved(follows, save_tableau),
    )


def _saved(follows: Followed | None, path: Source) -> str | None:
    if not follows:
        warn(Phrase("{save_tableau} wrote nothing: the log follows no other tableau throughout."))
        return None
    with whole_file(path) as stream:
        stream.write(as_toml(tableau_data(follows.tableau)).encode())
    return shown_name(path)


def _faults(log: Log, found: Sequence[Finding]) -> Faults:
    lines, reasons = zip(*log.unreadable, strict=True) if log.unreadable else ((), ())
    unreadable = Finding("unreadable-row", np.arange(len(lines)), reasons.__getitem__)
    located_findings = [(finding, log.fields["line"][finding.rows]) for finding in found]
    return Faults([*located_findings, (unreadable, np.array(lines, np.int64))])


def _assume(shoe: ShoeSource | None, options: dict[str, Any]) -> Assumptions:
    """The main bets are always known, and a chip needs no stake, since the log has its own."""
    chosen = options.get("bets")
    bets = {} if chosen is None else read_bets(chosen, Shoe.from_decks(1))
    if multiplied := [key for key, bet in bets.items() if bet.multipliers]:
        raise InputError(
            Phrase(
                "{bets}: {} has random multipliers, and an audit cannot know which cards were"
                " struck. Leave the bet out, and its amounts with {columns:payout=}.",
                multiplied[0],
            )
        )
    stake = STAKE.optional(options.pop("stake", None))
    if options.get("rounding") is not None and options.get("chip") is None:
        raise InputError(
            Phrase("{rounding} needs {chip}, the smallest amount that the table pays.")
        )
    options["stake"] = CHIP.optional(options.get("chip"))
    stand_ins = {"bets": {name: name for name in OUTCOMES}, "jackpot": None, "seats": None}
    assumptions = assume(shoe, options | stand_ins, BetOptions)
    terms = read_terms(options)._replace(stake=stake)
    return assumptions._replace(bets={**assumptions.bets, **bets}, terms=terms)


def _warn_of_idle_options(assumptions: Assumptions, options: Mapping[str, object]) -> None:
    for option, reaches in (("jackpot", has_jackpot), ("seats", has_envy)):
        if options.get(option) is not None and not any(map(reaches, assumptions.bets.values())):
            warn(
                Phrase("{} has no effect on the bets in this log.", named(option)), NoEffectWarning
            )


def _priceable(assumptions: Assumptions) -> Assumptions:
    """A bet that pays fixed amounts has a return of its own for each stake."""
    known = assumptions.shoe.detail
    bets = {
        key: bet
        for key, bet in assumptions.bets.items()
        if not (known.lacks(detail_needed(bet)) or pays_amounts(bet))
    }
    return assumptions._replace(bets=bets)


def _refuse_zero_for_no_card(log: Log, coups: LoggedCoups, drawing: Drawing) -> None:
    hands, ended = coups.hands.values(), drawing.ended & coups.has_cards
    always_three = all(hand.drew[coups.has_cards].all() for hand in hands)
    if always_three and ended.sum() > 2 and not any(hand.values[2, ended].any() for hand in hands):
        raise log.refusal(
            "every hand has a third card, and after each natural it is worth 0, so one spelling"
            " seems to mean both a ten-value card and no card.",
            "Leave the third card out when a hand stands.",
        )


QUESTION = Question(
    "audit",
    audit,
    [LOG, *_READING, _STRICT, _SAVE_TABLEAU, *GAME, *BETS, STAKE, _CHIP, ROUNDING],
    help=f"It exits with 1 on any fault. The roles that a column can have are {listed(ROLES)}.",
    examples=["coups.csv --decks 6 --strict"],
)
