"""Replays a log of dealt coups, and tests the shuffle."""

from dataclasses import replace

import numpy as np

from exact_odds.document.analysis import analysis_of
from exact_odds.document.definitions import tableau_data
from exact_odds.document.files import whole_file
from exact_odds.errors import warn
from exact_odds.logs import read_log
from exact_odds.logs.findings import Faults
from exact_odds.logs.headings import ROLES
from exact_odds.logs.log import Log
from exact_odds.logs.options import LogOptions, assume_for_a_log, warn_of_idle_terms
from exact_odds.options import Option, Switch, switch, taking
from exact_odds.options.shared import ChipOptions
from exact_odds.pricing.assumptions import Assumptions
from exact_odds.questions import Question
from exact_odds.questions.audit.fairness import fairness_of
from exact_odds.questions.audit.rates import bettors_net, flat_rtps, logged_rtps, outcome_rates
from exact_odds.questions.audit.replaying import (
    Drawing,
    Followed,
    coverage_of,
    followed,
    scoring_findings,
)
from exact_odds.questions.audit.result import Audit, checks_made
from exact_odds.reading.files import Source, shown_name
from exact_odds.reading.toml_files import as_toml
from exact_odds.wording import Phrase, listed


class AuditOptions(LogOptions):
    strict: Switch = switch("Strict", "Also fail on a suspect deal or missing cards.")
    save_tableau: Option[Source, Source | None] = Option(
        "Save the tableau as",
        "FILE",
        "Write the other tableau that the log follows, if any.",
        local=True,
    )
    chip = ChipOptions.chip.but(label="Wins are rounded to")


@taking(AuditOptions)
def audit(options: AuditOptions) -> Audit:
    """Find every fault in a log and its cause, test the deal, and compare the log's rates.

    `log` is a file, a frame or an iterable of mappings. `columns` maps roles to headings that are
    not recognized.

    >>> audit([{"player": "K 5 6", "banker": "2 4"}]).faults[0].kind
    'banker-stood-on-6'
    """
    log = read_log(options.log, options, assume_for_a_log(options))
    result, book = _audit_of(log), log.book
    if book.missing and (book.amounts or not {"bet", "stake"} <= {*book.missing}):
        problem = f"settlement is not checked: the log has no {listed(book.missing, 'or')} column"
        warn(Phrase("{}. Name one with {columns:ROLE=HEADING}.", problem))
    keys = [*result.analysis.bets, *(wagers.key for wagers in book.wagers)]
    used = {key: log.assumptions.bets[key] for key in keys}
    warn_of_idle_terms(options, used, has_stakes=bool(book.wagers))
    saved = None if options.save_tableau is None else _saved(result.follows, options.save_tableau)
    return replace(result, strict=options.strict, saved_tableau=saved)


def _audit_of(log: Log) -> Audit:
    coups, settlement = log.coups, log.settlement
    sound, about_cards = np.ones(len(coups.lines), bool), []
    if coups.game.draws:
        drawing = Drawing(coups)
        # A stale card spoils its row, which would only repeat the fault.
        sound, about_cards = ~drawing.stale, list(drawing.findings())
    about_cards += scoring_findings(log, sound)
    # A JSON record with several bets has a row for each, but its cards are at fault only once.
    findings = [finding.only(coups.starts_record) for finding in about_cards]
    findings += [finding.only(sound) for finding in log.findings]
    faults = Faults(findings, coups.lines, log.unreadable)
    analysis = analysis_of(_priceable(log.assumptions))
    checked, not_checked = checks_made(log)
    has_amounts = bool(settlement.roles_checked)
    return Audit(
        assumptions=log.assumptions,
        how_read=log.how_read,
        coups=int(coups.is_new.sum()),
        replayed=int((coups.is_new & coups.has_cards).sum()),
        coverage=coverage_of(coups, sound & coups.has_cards),
        faults=faults,
        causes=faults.causes(),
        analysis=analysis,
        follows=followed(coups, sound & coups.has_cards, analysis) if coups.game.draws else None,
        outcomes=outcome_rates(coups, analysis),
        rtp=logged_rtps(settlement, analysis) if has_amounts else flat_rtps(coups, analysis),
        net=bettors_net(settlement, analysis),
        fairness=fairness_of(log.book, sound, analysis),
        checked=checked,
        not_checked=not_checked,
    )


def _priceable(assumptions: Assumptions) -> Assumptions:
    """Keep only the bets that have one exact RTP on this shoe.

    The others need ranks or suits that it lacks, or pay fixed amounts, so that the stake matters.
    """
    known = assumptions.shoe.detail
    bets = {
        key: bet
        for key, bet in assumptions.bets.items()
        if not (known.lacks(bet.detail_needed) or bet.pays_amounts)
    }
    return assumptions._replace(bets=bets)


def _saved(follows: Followed | None, path: Source) -> str | None:
    if not follows:
        warn(Phrase("{save_tableau} wrote nothing: the log follows no other tableau throughout."))
        return None
    with whole_file(path) as stream:
        stream.write(as_toml(tableau_data(follows.tableau)).encode())
    return shown_name(path)


QUESTION = Question(
    "audit",
    audit,
    help=f"It exits with 1 on any fault. The roles that a column can have are {listed(ROLES)}.",
    examples={"Did this game follow the rules?": "coups.csv --decks 6 --strict"},
)
