"""The drawing rules. Everything that deals or counts a coup asks this module."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from exact_odds.game.cards import VALUES, Card


class Tableau(NamedTuple):
    """When each hand takes a third card. Make one with `load_tableau`."""

    name: str
    naturals: frozenset[int]
    two_card_tie_ends_coup: bool
    player_draws_on: frozenset[int]
    banker_draws_on: frozenset[int]  # when Player stood
    banker_draws_against: tuple[frozenset[int], ...]  # Player's third values, by Banker's total
    rule: str | None = None
    source: str | None = None
    player_first_card: str | None = None  # a rank

    @property
    def printed(self) -> Card | None:
        """Player's first card, if it is printed on the table. It has no suit, and no shoe."""
        return Card(self.player_first_card) if self.player_first_card else None

    def ends_coup(self, player: int, banker: int) -> bool:
        """Whether these two-card totals end the coup at once."""
        natural = player in self.naturals or banker in self.naturals
        return natural or (self.two_card_tie_ends_coup and player == banker)

    def player_draws(self, player: int, banker: int) -> bool:
        """Whether Player draws, given both two-card totals."""
        return player in self.player_draws_on and not self.ends_coup(player, banker)

    def banker_draws(self, player: int, banker: int, player_third: int | None) -> bool:
        """Whether Banker draws, given also Player's third value (None if Player stood)."""
        if self.ends_coup(player, banker):
            return False
        if player_third is None:
            return banker in self.banker_draws_on
        return player_third in self.banker_draws_against[banker]


class Cell(NamedTuple):
    """One decision in the drawing chart."""

    hand: str
    total: int
    against: int | None = None  # Player's third value; None if Player stood, or decides


def chart(tableau: Tableau) -> dict[Cell, bool]:
    """Whether the hand draws, for every cell of the chart. Naturals have no cells."""
    totals = [total for total in VALUES if total not in tableau.naturals]
    cells = {Cell("player", total): total in tableau.player_draws_on for total in totals}
    for total in totals:
        cells[Cell("banker", total)] = total in tableau.banker_draws_on
        for third in VALUES:
            cells[Cell("banker", total, third)] = third in tableau.banker_draws_against[total]
    return cells


@lru_cache(maxsize=8)
def choices_by_totals(tableau: Tableau) -> dict[tuple[int, int], list[tuple[int | None, bool]]]:
    """For both two-card totals, list Player's third values (or None), and if Banker draws."""
    return {
        (player, banker): [
            (third, tableau.banker_draws(player, banker, third))
            for third in (VALUES if tableau.player_draws(player, banker) else (None,))
        ]
        for player in VALUES
        for banker in VALUES
    }


def cells_reached(tableau: Tableau, plays: Iterable[tuple[int, int, int | None]]) -> set[Cell]:
    """Find the chart's cells that these coups use. Each is both totals and Player's third value."""
    return {
        cell
        for player, banker, third in plays
        if not tableau.ends_coup(player, banker)
        for cell in (Cell("player", player), Cell("banker", banker, third))
    }
