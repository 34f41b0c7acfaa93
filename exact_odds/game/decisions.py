"""A tableau's decisions as arrays, to look up by both two-card totals."""

from functools import lru_cache
from itertools import product

import numpy as np

from exact_odds.game.cards import VALUES
from exact_odds.game.tableau import Tableau
from exact_odds.numeric import Array

STOOD = 10  # in place of the value of Player's third card


class Rules:
    def __init__(self, tableau: Tableau) -> None:
        openings = list(product(VALUES, VALUES))
        self.ends = np.reshape([tableau.ends_coup(*each) for each in openings], (10, 10))
        self.player = np.reshape([tableau.player_draws(*each) for each in openings], (10, 10))
        banker = [tableau.banker_draws(*each, t) for each in openings for t in (*VALUES, None)]
        self.banker = np.reshape(banker, (10, 10, STOOD + 1))  # also by Player's third value

    def third_cards(self) -> tuple[Array, Array]:
        """Whether Player draws, and whether Banker does; also by the next card's value."""
        player = np.broadcast_to(self.player[..., None], (10, 10, 10))
        return player, np.where(player, self.banker[..., :STOOD], self.banker[..., STOOD:])


rules_of = lru_cache(maxsize=8)(Rules)
