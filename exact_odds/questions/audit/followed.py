"""The other tableau, if there is one, that a faulty log follows throughout."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import ceil

import numpy as np

from exact_odds.engine.arrays import Array
from exact_odds.engine.rules import STOOD
from exact_odds.game.cards import VALUES
from exact_odds.game.tableau import Cell, Tableau, chart
from exact_odds.logs.coups import LoggedCoups
from exact_odds.logs.entries import FEWEST_TO_DOUBT
from exact_odds.questions.audit.rates import STANDARD_ERRORS
from exact_odds.questions.edges import analysis_of
from exact_odds.questions.edges.result import Analysis
from exact_odds.questions.tableau import differences, situations
from exact_odds.questions.tableau.result import Difference

_SHAPE = (len(VALUES), len(VALUES), STOOD + 1, 2)


@dataclass(frozen=True)
class Followed:
    """Cells that the log never reached keep the audited tableau's rule."""

    tableau: Tableau
    differences: tuple[Difference, ...]
    unseen: tuple[str, ...]
    analysis: Analysis
    coups_to_show_in_rates: int | None
    power: Fraction = Fraction(1, 2)  # the chance that so many coups would show it


def plays_in(coups: LoggedCoups, rows: Array) -> list[list[int]]:
    """The distinct ones: both two-card totals, Player's third value, and whether Banker drew."""
    player, banker = coups.player, coups.banker
    plays = (player.initial[rows], banker.initial[rows], player.third[rows], banker.drew[rows])
    distinct = np.flatnonzero(np.bincount(np.ravel_multi_index(plays, _SHAPE)))
    return list(np.transpose(np.unravel_index(distinct, _SHAPE)).tolist())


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
    """The tableau, and then its variants that end coups otherwise, nearest first."""
    for naturals in dict.fromkeys(map(frozenset, (tableau.naturals, (8, 9), (), (9,), (8,)))):
        for tie_ends in (tableau.two_card_tie_ends_coup, not tableau.two_card_tie_ends_coup):
            yield tableau._replace(naturals=naturals, two_card_tie_ends_coup=tie_ends)


def _decisions(candidate: Tableau, seen: list[list[int]]) -> dict[Cell, bool] | None:
    """Whether the log draws in each cell that it reaches; None if it ever goes both ways."""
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
    """How long a log must be for some rate to shift by its whole tolerance: an even chance."""
    needed: list[Fraction] = []
    for name, odds in audited.outcomes.items():
        if shift := other.outcomes[name].probability - odds.probability:
            needed.append(STANDARD_ERRORS**2 * odds.probability * (1 - odds.probability) / shift**2)
    return ceil(min(needed)) if needed else None
