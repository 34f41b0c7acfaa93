"""Holds what the user has said about how a log is laid out."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from exact_odds.game.game import HANDS, Game
from exact_odds.game.tableau import Tableau
from exact_odds.logs.cells import is_blank
from exact_odds.logs.headings import AMOUNTS, matches, winner_named


def with_usual_hands(text: str, game: Game) -> str:
    """Replace the names or initials of another game's two hands by "Player" and "Banker"."""
    if game.hands == HANDS:
        return text
    usual = dict(zip(game.hands, map(str.title, HANDS), strict=True))
    initials = {hand[0]: stand_in for hand, stand_in in usual.items()}
    if len(initials) == 2 and (alone := initials.get(text.strip().lower())):
        return alone
    names = "|".join(sorted(usual, key=len, reverse=True))
    is_short = min(map(len, usual)) < 3  # then it could be part of a card, as a is of Ah
    pattern = f"(?i)(?<![a-z0-9])(?:{names})(?![a-z])" if is_short else f"(?i){names}"
    return re.sub(pattern, lambda found: usual[found[0].lower()], text)


def role_in(game: Game, role: str) -> str:
    hand, mark, part = role.partition("_")
    return game.hands[HANDS.index(hand)] + mark + part if hand in HANDS else role


class Layout(NamedTuple):
    """The game and its bets, and then each of the `ReadingOptions`, already parsed."""

    game: Game
    tableau: Tableau
    bets: Mapping[str, str]  # each known bet's key, by its compact names
    columns: Mapping[str, str]  # headings, by role; an empty one leaves the role out
    winners: Mapping[str, str]  # outcomes, by the log's code in lowercase
    skip: tuple[str, ...]
    rows: str | None
    select: str | None
    pattern: str | None
    order: str | None
    card_order: tuple[str, ...] | None
    card_numbers: Mapping[int, str] | None
    no_header: bool

    def roles_of(self, heading: str) -> list[tuple[int, str]]:
        """List a heading's (rank, role) pairs. Any game's two hands are player and banker here."""
        as_written = matches(heading, self.bets)
        if self.game.hands == HANDS:
            return as_written
        usual = with_usual_hands(heading, self.game)
        renamed = matches(usual) if usual != heading else []
        of_hands = [pair for pair in renamed if pair[1].startswith(HANDS)]
        return of_hands + [pair for pair in as_written if not pair[1].startswith(HANDS)]

    @property
    def codes(self) -> Mapping[str, str]:
        """The outcome of each letter in a run of winners: the user's codes, or hands' initials."""
        initials = {hand[0]: usual for hand, usual in zip(self.game.hands, HANDS, strict=True)}
        is_other = self.game.hands != HANDS and len(initials) == 2
        return self.winners or ({"t": "tie", "b": "?", "p": "?"} | initials if is_other else {})

    def skips(self, name: str) -> set[str]:
        """Return the entries of `skip` that set `name` aside. A JSON key covers all under it."""
        path = f"{name.strip().casefold()}."
        return {skip for skip in self.skip if path.startswith(f"{skip.strip().casefold()}.")}

    def leaves_out(self, role: str) -> bool:
        """Tell whether the user left a role out. One hand, or one kind of payout, means all."""
        family = next((roles for roles in (AMOUNTS, (*HANDS, "cards")) if role in roles), [role])
        return any(self.columns.get(member) == "" for member in family)

    def winner_in(self, cell: str) -> str | None:
        """Return the outcome that a cell names, by a code or in words, or None."""
        if (code := cell.strip().lower()) in self.winners or is_blank(cell):
            return self.winners.get(code)
        side = winner_named(usual := with_usual_hands(cell, self.game))
        is_of_another_game = side in HANDS and self.game.hands != HANDS and usual == cell
        return None if is_of_another_game else side
