"""Finds what an audit could check, which drawing rules a log reached, and which it follows."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import ceil

import numpy as np

from exact_odds.document.analysis import Analysis, analysis_of
from exact_odds.game.cards import VALUES
from exact_odds.game.decisions import STOOD
from exact_odds.game.tableau import Cell, Tableau, cells_reached, chart, choices_by_totals
from exact_odds.logs.cells import BLANK
from exact_odds.logs.coups import LoggedCoups
from exact_odds.logs.entries import FEWEST_TO_DOUBT, NO_RESULT
from exact_odds.logs.log import Log
from exact_odds.numeric import Array
from exact_odds.questions.audit.rates import STANDARD_ERRORS
from exact_odds.questions.tableau import Difference, differences, situations
from exact_odds.wording import listed

_SHAPE_OF_PLAYS = (len(VALUES), len(VALUES), STOOD + 1, 2)


@dataclass(frozen=True)
class Followed:
    """Another tableau that the log obeys, how it differs, and the odds under it.

    Cells of the chart that the log never reached (`unseen`) keep the audited tableau's rule.
    """

    tableau: Tableau
    differences: tuple[Difference, ...]
    unseen: tuple[str, ...]
    analysis: Analysis
    coups_to_show_in_rates: int | None
    power: Fraction = Fraction(1, 2)  # the chance that so many coups would show it


def plays_in(coups: LoggedCoups, rows: Array) -> list[list[int]]:
    """List the distinct plays in these rows of the log.

    A play is both two-card totals, Player's third value or STOOD, and whether Banker drew.
    """
    player, banker = coups.player, coups.banker
    plays = (player.initial[rows], banker.initial[rows], player.third[rows], banker.drew[rows])
    distinct = np.flatnonzero(np.bincount(np.ravel_multi_index(plays, _SHAPE_OF_PLAYS)))
    return list(np.transpose(np.unravel_index(distinct, _SHAPE_OF_PLAYS)).tolist())


def followed(coups: LoggedCoups, rows: Array, audited: Analysis) -> Followed | None:
    if not (coups.player.drew | coups.banker.drew).any() and rows.sum() >= FEWEST_TO_DOUBT:
        return None  # the third cards were not logged
    tableau, seen = audited.assumptions.tableau, plays_in(coups, rows)
    for candidate in _ways_to_end_a_coup(tableau):
        if (decisions := _decisions(candidate, seen)) is not None:
            other = _with_decisions(candidate, decisions)
            if not (changes := differences(tableau, other)):
                return None
            unseen = situations([cell for cell in chart(other) if cell not in decisions])
            priced = analysis_of(audited.assumptions._replace(tableau=other))
            return Followed(other, changes, tuple(unseen), priced, _coups_to_show(audited, priced))
    return None


def _ways_to_end_a_coup(tableau: Tableau) -> Iterator[Tableau]:
    """Yield the tableau, then its variants with other naturals or tie rules, nearest first."""
    for naturals in dict.fromkeys(map(frozenset, (tableau.naturals, (8, 9), (), (9,), (8,)))):
        for tie_ends in (tableau.two_card_tie_ends_coup, not tableau.two_card_tie_ends_coup):
            yield tableau._replace(naturals=naturals, two_card_tie_ends_coup=tie_ends)


def _decisions(candidate: Tableau, seen: list[list[int]]) -> dict[Cell, bool] | None:
    """Find whether the log draws in each cell that it reaches.

    Return None if it goes both ways in a cell, or draws after `candidate` ends the coup.
    """
    decisions: dict[Cell, bool] = {}
    for player, banker, third, banker_drew in seen:
        if candidate.ends_coup(player, banker):
            if third != STOOD or banker_drew:
                return None
            continue
        made = {
            Cell("player", player): third != STOOD,
            Cell("banker", banker, None if third == STOOD else third): bool(banker_drew),
        }
        if any(decisions.setdefault(cell, draws) != draws for cell, draws in made.items()):
            return None
    return decisions


def _with_decisions(candidate: Tableau, decisions: dict[Cell, bool]) -> Tableau:
    draws = {cell for cell, drawn in (chart(candidate) | decisions).items() if drawn}
    return Tableau(
        name="as-logged",
        player_first_card=candidate.player_first_card,
        naturals=candidate.naturals,
        two_card_tie_ends_coup=candidate.two_card_tie_ends_coup,
        player_draws_on=frozenset(total for total in VALUES if Cell("player", total) in draws),
        banker_draws_on=frozenset(total for total in VALUES if Cell("banker", total) in draws),
        banker_draws_against=tuple(
            frozenset(third for third in VALUES if Cell("banker", total, third) in draws)
            for total in VALUES
        ),
    )


def _coups_to_show(audited: Analysis, other: Analysis) -> int | None:
    """Count the coups needed for an even chance that outcome rates tell two games apart."""
    needed: list[Fraction] = []
    for name, odds in audited.outcomes.items():
        if shift := other.outcomes[name].probability - odds.probability:
            needed.append(STANDARD_ERRORS**2 * odds.probability * (1 - odds.probability) / shift**2)
    return ceil(min(needed)) if needed else None


def checks_made(log: Log) -> tuple[list[str], list[str]]:
    """List what the audit checked in this log, and what it could not check, with reasons."""
    book, coups, roles = log.book, log.coups, log.settlement.roles_checked
    cardless = int((coups.is_new & ~coups.has_cards).sum())
    has_cards, has_winners = bool(coups.has_cards.any()), "winner" in log.fields
    has_totals = any(role.endswith("_total") for role in log.fields)
    done = {
        "the drawing rules": has_cards and coups.game.draws,
        "totals": has_cards and has_totals,
        "winners": has_winners and bool(coups.has_totals.any()),
        "settlement": bool(roles),
        "the balance": "balance" in roles,
    }
    missed, rules = [], "the drawing rules" if coups.game.draws else "the ranking"
    if not has_cards:
        missed.append(f"{rules}, since the log has no cards")
    elif cardless:
        missed.append(f"{rules} on {cardless:,} coups that have no cards")
    if not has_winners:
        missed.append("winners, since no column names them")
    elif not done["winners"]:
        missed.append("winners, since no column holds a hand's cards or total")
    elif blank := int(((log.fields["winner"] == BLANK) & coups.is_new).sum()):
        missed.append(f"winners on {blank:,} coups that name none")
    if book.missing:
        missed.append(f"settlement, since there is no {listed(book.missing, 'or')} column")
    elif roles == ["winnings"]:
        missed.append("what losses and pushes cost, since the amounts show only wins")
    if "balance" in log.fields and not done["the balance"]:
        reason = "it does not follow the bets" if book.is_logged else "the bets are not all logged"
        missed.append(f"the balance, since {reason}")
    if empty := log.how_read.reading.passed_over.get(NO_RESULT):
        missed.append(f"{len(empty):,} of the rows, which have no cards and no result")
    return [name for name, is_done in done.items() if is_done], missed


@dataclass(frozen=True)
class Coverage:
    """How many cells of the drawing chart came up. A wrong rule cannot show in the others."""

    cells: int
    seen: int
    unseen: tuple[str, ...]


def coverage_of(coups: LoggedCoups, rows: Array) -> Coverage:
    if not coups.game.draws:
        return Coverage(0, 0, ())
    tableau = coups.tableau
    choices = choices_by_totals(tableau)
    allowed = ((*totals, third) for totals in choices for third, _ in choices[totals])
    possible = cells_reached(tableau, allowed)
    played = (
        (player, banker, None if third == STOOD else third)
        for player, banker, third, _ in plays_in(coups, rows)
    )
    seen = cells_reached(tableau, played) & possible
    unseen = (situations([cell])[0] for cell in chart(tableau) if cell in possible - seen)
    return Coverage(len(possible), len(seen), tuple(unseen))
