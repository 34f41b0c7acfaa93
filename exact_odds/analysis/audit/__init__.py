"""Replays a log of dealt coups against the tableau and the paytables."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Unpack

import numpy as np

from exact_odds.analysis.audit import scoring
from exact_odds.analysis.audit.coups import Coups
from exact_odds.analysis.audit.drawing import Drawing
from exact_odds.analysis.audit.findings import Cause, Fault, Faults, Finding
from exact_odds.analysis.audit.followed import Followed, followed
from exact_odds.analysis.audit.rates import Rate, flat_rtps, logged_rtps, outcome_rates
from exact_odds.analysis.audit.settlement import Settlement
from exact_odds.analysis.audit.wagers import Book, known_bets
from exact_odds.analysis.edges import Analysis, analysis_of
from exact_odds.assumptions import Assumptions, BetOptions, assume, read_bets
from exact_odds.bets.bet import detail_needed
from exact_odds.errors import InputError, located
from exact_odds.game.coup import HANDS, OUTCOMES
from exact_odds.game.shoe import Shoe
from exact_odds.inputs.log_cells import BLANK
from exact_odds.inputs.log_columns import Columns, read_choices
from exact_odds.inputs.logs import Log, LogSource, log_name, read_log
from exact_odds.inputs.numbers import read_amount
from exact_odds.inputs.shoes import ShoeSource
from exact_odds.result import Result


@dataclass(frozen=True)
class Reading:
    """How the log was read."""

    header_line: int | None
    columns: Mapping[str, str]  # heading, by role
    unused_columns: tuple[str, ...]
    passed_over: Mapping[str, Sequence[int]]  # lines that are no coups, by what they are
    blank_cells: Mapping[str, int]  # totals and winners that were left empty, by role
    settlement_checked: bool


@dataclass(frozen=True)
class Audit(Result):
    assumptions: Assumptions
    reading: Reading
    coups: int
    faults: Sequence[Fault]
    causes: tuple[Cause, ...]
    analysis: Analysis  # of the game as it should be
    follows: Followed | None
    outcomes: Mapping[str, Rate]
    rtp: Mapping[str, Rate]


def audit(
    log: LogSource,
    *,
    shoe: ShoeSource | None = None,
    columns: Columns | None = None,
    **options: Unpack[BetOptions],
) -> Audit:
    """Every fault in a log, grouped by cause, and its rates beside the exact ones.

    `log` is a file, or an iterable of mappings. `columns` maps roles to headings that are not
    recognized.

    >>> audit([{"player": "K 5 6", "banker": "2 4"}]).faults[0].kind
    'banker-stood-on-6'
    """
    assumptions, choices = _assume(shoe, dict(options)), read_choices(columns)
    read = read_log(log, choices, known_bets(assumptions))
    with located(log_name(log)):
        coups = Coups(read)
        drawing = Drawing(coups, assumptions.tableau)
        _refuse_zero_for_no_card(read, coups, drawing)
    # A stale card spoils the rest of its row, which would only repeat the fault.
    settlement = Settlement(Book(read, coups, assumptions, ~drawing.stale))
    about_cards = [*drawing.findings(), *scoring.findings(read, coups, ~drawing.stale)]
    # A JSON record with several bets has a row for each, but its cards are at fault only once.
    found = [
        *(f._replace(rows=f.rows[coups.starts_line[f.rows]]) for f in about_cards),
        *settlement.findings,
    ]
    unreadable = Finding(
        "unreadable-row", np.arange(len(read.unreadable)), lambda at: read.unreadable[at][1]
    )
    faults = Faults(
        [
            *((finding, read.fields["line"][finding.rows]) for finding in found),
            (unreadable, np.array([line for line, _ in read.unreadable], np.int64)),
        ]
    )
    analysis = analysis_of(_priceable(settlement.book.assumptions))
    return Audit(
        assumptions=settlement.book.assumptions,
        reading=_reading(read, settlement),
        coups=int(coups.is_new.sum()),
        faults=faults,
        causes=faults.causes(),
        analysis=analysis,
        follows=followed(coups, ~drawing.stale, analysis),
        outcomes=outcome_rates(coups, analysis),
        rtp=logged_rtps(settlement, analysis)
        if settlement.book.is_logged
        else flat_rtps(coups, analysis),
    )


def _assume(shoe: ShoeSource | None, options: dict[str, Any]) -> Assumptions:
    """The main bets are always known, and a chip needs no stake, since the log has its own."""
    chosen = options.get("bets")
    bets = {} if chosen is None else read_bets(chosen, Shoe.from_decks(1))
    stake = options.pop("stake", None)
    if options.get("rounding") is not None and options.get("chip") is None:
        raise InputError("--rounding needs --chip, the smallest amount that the table pays.")
    stand_ins = {"bets": {name: name for name in OUTCOMES}, "stake": options.get("chip")}
    assumptions = assume(shoe, options | stand_ins, BetOptions)
    with located("--stake"):
        terms = assumptions.terms._replace(stake=None if stake is None else read_amount(stake))
    return replace(assumptions, bets={**assumptions.bets, **bets}, terms=terms)


def _priceable(assumptions: Assumptions) -> Assumptions:
    known = assumptions.shoe.detail
    bets = {
        key: bet for key, bet in assumptions.bets.items() if not known.lacks(detail_needed(bet))
    }
    return replace(assumptions, bets=bets)


def _refuse_zero_for_no_card(log: Log, coups: Coups, drawing: Drawing) -> None:
    hands = coups.hands.values()
    if all(f"{hand}_3" in log.columns for hand in HANDS) and all(hand.drew.all() for hand in hands):
        ended = drawing.ended
        if ended.sum() > 2 and not any(hand.values[2, ended].any() for hand in hands):
            raise InputError(
                "every hand has a third card, and after each natural it is worth 0, so 0 seems to"
                " mean both a ten-value card and no card. Leave the cell empty when a hand stands."
            )


def _reading(log: Log, settlement: Settlement) -> Reading:
    columns = {
        settlement.payout_is if role == "payout" and settlement.payout_is else role: heading
        for role, heading in reversed(log.columns.items())
    }
    optional = (role for role in ("player_total", "banker_total", "winner") if role in log.fields)
    blanks = {role: int((log.fields[role] == BLANK).sum()) for role in optional}
    return Reading(
        header_line=log.header_line or None,
        columns=dict(reversed(columns.items())),
        unused_columns=tuple(log.unused),
        passed_over=log.passed_over,
        blank_cells={role: count for role, count in blanks.items() if count},
        settlement_checked=settlement.book.is_logged,
    )
