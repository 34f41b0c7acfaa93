"""What a person says about how a log is laid out."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from exact_odds.game.game import HANDS, Game
from exact_odds.game.tableau import Tableau
from exact_odds.logs.cells import is_blank
from exact_odds.logs.headings import AMOUNTS, matches, winner_named


def with_usual_hands(text: str, game: Game) -> str:
    """With the game's own hands, in words or as a lone initial, as Player and Banker."""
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
    """The options on reading a log, once they are read themselves."""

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
        """Roles go by punto banco's hands, which stand for any game's first and second."""
        found = matches(heading, self.bets)
        if self.game.hands == HANDS:
            return found
        usual = with_usual_hands(heading, self.game)
        own = [each for each in matches(usual) if each[1].startswith(HANDS) and usual != heading]
        return own + [each for each in found if not each[1].startswith(HANDS)]

    @property
    def codes(self) -> Mapping[str, str]:
        """For a run of winners in one word. In another game they are its hands' initials."""
        initials = {hand[0]: usual for hand, usual in zip(self.game.hands, HANDS, strict=True)}
        is_other = self.game.hands != HANDS and len(initials) == 2
        return self.winners or ({"t": "tie", "b": "?", "p": "?"} | initials if is_other else {})

    def skips(self, name: str) -> set[str]:
        """The user's names that set this aside. That of a JSON key covers what is under it."""
        own = f"{name.strip().casefold()}."
        return {each for each in self.skip if own.startswith(f"{each.strip().casefold()}.")}

    def leaves_out(self, role: str) -> bool:
        """To leave out one kind of amount, or one hand, is to leave out all."""
        family = next((each for each in (AMOUNTS, (*HANDS, "cards")) if role in each), [role])
        return any(self.columns.get(each) == "" for each in family)

    def winner_in(self, cell: str) -> str | None:
        """The outcome that a cell names, by a code or in words."""
        if (code := cell.strip().lower()) in self.winners or is_blank(cell):
            return self.winners.get(code)
        side = winner_named(usual := with_usual_hands(cell, self.game))
        is_of_another_game = side in HANDS and self.game.hands != HANDS and usual == cell
        return None if is_of_another_game else side
