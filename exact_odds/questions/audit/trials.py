"""One reading of a log, audited; and other readings, tried before they are taken or suggested."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from exact_odds.bets.bet import detail_needed, pays_amounts
from exact_odds.engine.arrays import Array
from exact_odds.errors import InputError, NoEffectWarning, Suggested
from exact_odds.pricing.assumptions import Assumptions
from exact_odds.questions.audit import scoring
from exact_odds.questions.audit.account import Unread, account
from exact_odds.questions.audit.coups import CoupsWithoutDraws, LoggedCoups
from exact_odds.questions.audit.coverage import checks_made, coverage_of, reading_of
from exact_odds.questions.audit.doubts import check_reading
from exact_odds.questions.audit.drawing import Drawing
from exact_odds.questions.audit.fairness import fairness_of
from exact_odds.questions.audit.findings import Faults, Finding
from exact_odds.questions.audit.followed import Followed, followed
from exact_odds.questions.audit.logs.cells import read_codes
from exact_odds.questions.audit.logs.hands import read_order
from exact_odds.questions.audit.logs.headings import read_choices
from exact_odds.questions.audit.logs.log import Layout, Log
from exact_odds.questions.audit.rates import bettors_net, flat_rtps, logged_rtps, outcome_rates
from exact_odds.questions.audit.result import Audit
from exact_odds.questions.audit.settlement import Settlement
from exact_odds.questions.audit.wagers import Book
from exact_odds.questions.edges import analysis_of
from exact_odds.questions.edges.result import Analysis
from exact_odds.wording import Phrase

_MOST_ROUNDS = 3  # the cards show the winner's column, and those the amounts


class Replayed(NamedTuple):
    """A log whose reading stands."""

    settlement: Settlement
    sound: Array  # the rows that no stale card spoils
    faults: Faults
    unread: list[Unread]
    analysis: Analysis
    follows: Followed | None


def replayed(
    read: Callable[[Layout], Log], layout: Layout, assumptions: Assumptions, *, can_reread: bool
) -> Replayed:
    """Columns that the headings missed are taken in, if they hold no fault. Else it is advice."""
    faults_seen: list[int] = []
    try:
        return _tried(read(layout), layout, assumptions, faults_seen)
    except InputError as error:
        refusal = error.but(suggested=())
        guess, had_coups = error.problem.suggested, bool(faults_seen)
    options: Suggested = ()
    for _ in range(_MOST_ROUNDS if can_reread else 0):
        if not set(guess) - set(options):
            break
        options = tuple(dict.fromkeys(options + guess))
        try:
            tried = _with(layout, options)
            result = _tried(read(tried), tried, assumptions, [])
        except InputError as error:
            guess = error.problem.suggested
            continue
        if not all(isinstance(w, NoEffectWarning) for w in result.settlement.book.log.warnings):
            break  # even that reading is in doubt
        only_confirms = (
            had_coups and faults_seen == [len(result.faults)] and tried.winners == layout.winners
        )
        if only_confirms and not (tried.choices.keys() - layout.choices.keys()) & {
            "cards",
            "player",
            "player_1",
        }:
            return result
        raise refusal.but(
            text=Phrase("{} This fits the first rows:", refusal.problem.text), suggested=options
        )
    raise refusal


def _with(layout: Layout, options: Suggested) -> Layout:
    others = dict(options)
    return layout._replace(
        choices=read_choices([value for key, value in options if key == "columns"])
        | {**layout.choices},
        order=read_order(others["card_order"]) if "card_order" in others else layout.order,
        winners=read_codes(others["winners"]) if "winners" in others else layout.winners,
    )


def _tried(log: Log, layout: Layout, assumptions: Assumptions, faults_seen: list[int]) -> Replayed:
    """`faults_seen` gains the number of faults, even if the log is then refused."""
    coups = (LoggedCoups if assumptions.game.draws else CoupsWithoutDraws)(log, assumptions)
    sound, about_cards = np.ones(len(coups.lines), bool), []
    if assumptions.game.draws:
        drawing = Drawing(coups)
        _refuse_zero_for_no_card(log, coups, drawing)
        # A stale card spoils its row, which would only repeat the fault.
        sound, about_cards = ~drawing.stale, list(drawing.findings())
    about_cards += scoring.findings(log, coups, sound)
    book = Book(log, coups, assumptions, sound)
    settlement = Settlement(book, insists_on_balance="balance" in layout.choices)
    # A JSON record with several bets has a row for each, but its cards are at fault only once.
    found = [f._replace(rows=f.rows[coups.starts_record[f.rows]]) for f in about_cards]
    found += settlement.findings
    faults = _faults(log, found)
    faults_seen.append(len(faults))
    unread = account(settlement, layout)
    analysis = analysis_of(_priceable(book.assumptions))
    follows = followed(coups, sound & coups.has_cards, analysis) if coups.game.draws else None
    is_explained = follows is not None or any(each.kind == "no-third-cards" for each in found)
    check_reading(settlement, found, layout, explained=is_explained)
    return Replayed(settlement, sound, faults, unread, analysis, follows)


def audit_of(replay: Replayed) -> Audit:
    settlement, sound, faults, unread, analysis, follows = replay
    book = settlement.book
    log, coups = book.log, book.coups
    checked, not_checked = checks_made(settlement)
    return Audit(
        assumptions=book.assumptions,
        reading=reading_of(settlement),
        unread=unread,
        coups=int(coups.is_new.sum()),
        replayed=int((coups.is_new & coups.has_cards).sum()),
        coverage=coverage_of(coups, sound & coups.has_cards),
        faults=faults,
        causes=faults.causes(),
        analysis=analysis,
        follows=follows,
        outcomes=outcome_rates(coups, analysis),
        rtp=logged_rtps(settlement, analysis)
        if settlement.roles_checked
        else flat_rtps(coups, analysis),
        net=bettors_net(settlement, analysis),
        fairness=fairness_of(book, sound, analysis),
        checked=checked,
        not_checked=not_checked,
        warnings=log.warnings,
    )


def _faults(log: Log, found: Sequence[Finding]) -> Faults:
    lines, reasons = zip(*log.unreadable, strict=True) if log.unreadable else ((), ())
    unreadable = Finding("unreadable-row", np.arange(len(lines)), reasons.__getitem__)
    located_findings = [(finding, log.fields["line"][finding.rows]) for finding in found]
    return Faults([*located_findings, (unreadable, np.array(lines, np.int64))])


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
