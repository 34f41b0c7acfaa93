"""Replays a log of dealt coups against the tableau and the paytables, and tests the deal."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Unpack

import numpy as np

from exact_odds.analysis.edges import Analysis, analysis_of
from exact_odds.assumptions import (
    Assumptions,
    BetOptions,
    assume,
    read_bets,
    read_option,
    read_terms,
)
from exact_odds.auditing import scoring
from exact_odds.auditing.coups import LoggedCoups
from exact_odds.auditing.coverage import Reading, coverage, reading_of
from exact_odds.auditing.doubts import check_reading
from exact_odds.auditing.drawing import Drawing
from exact_odds.auditing.fairness import Fairness, fairness_of
from exact_odds.auditing.findings import Cause, Fault, Faults, Finding
from exact_odds.auditing.followed import Followed, followed
from exact_odds.auditing.rates import Rate, flat_rtps, logged_rtps, outcome_rates
from exact_odds.auditing.reading import LogSource, log_name, read_log
from exact_odds.auditing.reading.hands import read_order
from exact_odds.auditing.reading.headings import Columns, read_choices
from exact_odds.auditing.reading.log import Layout, Log
from exact_odds.auditing.reading.rows import NO_RESULT
from exact_odds.auditing.settlement import Settlement
from exact_odds.auditing.wagers import Book, known_bets
from exact_odds.bets.bet import detail_needed, has_envy, has_jackpot, pays_amounts
from exact_odds.errors import InputError, located, warn
from exact_odds.game.coup import OUTCOMES
from exact_odds.game.shoe import Shoe
from exact_odds.inputs.numbers import read_amount
from exact_odds.inputs.shoes import ShoeSource
from exact_odds.result import Result


@dataclass(frozen=True)
class Audit(Result):
    """`replayed` counts the `coups` that had cards. `passed` is what the exit status says."""

    assumptions: Assumptions
    reading: Reading
    coups: int
    faults: Sequence[Fault]
    causes: tuple[Cause, ...]
    analysis: Analysis  # of the game as it should be
    follows: Followed | None
    outcomes: Mapping[str, Rate]
    rtp: Mapping[str, Rate]
    replayed: int
    fairness: Fairness
    checked: Sequence[str]
    not_checked: Sequence[str]
    strict: bool

    @property
    def passed(self) -> bool:
        whole = self.replayed == self.coups and NO_RESULT not in self.reading.passed_over
        return not self.faults and (not self.strict or (whole and not self.fairness.suspect))


def audit(
    log: LogSource,
    *,
    shoe: ShoeSource | None = None,
    columns: Columns | None = None,
    rows: str | None = None,
    pattern: str | None = None,
    card_order: str | Iterable[str] | None = None,
    strict: bool = False,
    **options: Unpack[BetOptions],
) -> Audit:
    """Every fault in a log, grouped by cause; tests of its deal; and its rates.

    `log` is a file, or an iterable of mappings. `columns` maps roles to headings that are not
    recognized.

    >>> audit([{"player": "K 5 6", "banker": "2 4"}]).faults[0].kind
    'banker-stood-on-6'
    """
    assumptions, choices = _assume(shoe, dict(options)), read_choices(columns)
    order = read_option("card_order", card_order, read_order)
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
    )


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
            f"--bet: {multiplied[0]} has random multipliers, and an audit cannot know which cards"
            " were struck. Leave the bet out, and its amounts with --column payout=."
        )
    stake = read_option("stake", options.pop("stake", None), read_amount)
    if options.get("rounding") is not None and options.get("chip") is None:
        raise InputError("--rounding needs --chip, the smallest amount that the table pays.")
    options["stake"] = read_option("chip", options.get("chip"), read_amount)
    stand_ins = {"bets": {name: name for name in OUTCOMES}, "jackpot": None, "seats": None}
    assumptions = assume(shoe, options | stand_ins, BetOptions)
    terms = read_terms(options)._replace(stake=stake)
    return replace(assumptions, bets={**assumptions.bets, **bets}, terms=terms)


def _warn_of_idle_options(assumptions: Assumptions, options: Mapping[str, object]) -> None:
    for option, reaches in (("jackpot", has_jackpot), ("seats", has_envy)):
        if options.get(option) is not None and not any(map(reaches, assumptions.bets.values())):
            warn(f"--{option} has no effect on the bets in this log.")


def _priceable(assumptions: Assumptions) -> Assumptions:
    """A bet that pays fixed amounts has a return of its own for each stake."""
    known = assumptions.shoe.detail
    bets = {
        key: bet
        for key, bet in assumptions.bets.items()
        if not (known.lacks(detail_needed(bet)) or pays_amounts(bet))
    }
    return replace(assumptions, bets=bets)


def _refuse_zero_for_no_card(log: Log, coups: LoggedCoups, drawing: Drawing) -> None:
    hands, ended = coups.hands.values(), drawing.ended & coups.has_cards
    always_three = all(hand.drew[coups.has_cards].all() for hand in hands)
    if always_three and ended.sum() > 2 and not any(hand.values[2, ended].any() for hand in hands):
        raise log.refusal(
            "every hand has a third card, and after each natural it is worth 0, so one spelling"
            " seems to mean both a ten-value card and no card.",
            "Leave the third card out when a hand stands.",
        )
