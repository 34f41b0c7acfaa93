"""A log once it is read, and what the user says about its layout."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from exact_odds.engine.arrays import Array
from exact_odds.errors import InputError, OddsWarning, Problem, Suggested
from exact_odds.game.coup import HANDS
from exact_odds.game.game import PUNTO_BANCO, Game
from exact_odds.game.tableau import Tableau
from exact_odds.questions.audit.logs.headings import matches
from exact_odds.wording import Phrase, Text, listed, quoted

_MOST_LISTED = 40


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


class Layout(NamedTuple):
    """A reading of a file, as options give it."""

    choices: Mapping[str, str]  # headings, by role
    bets: Mapping[str, str]  # each known bet's key, by its compact names
    tableau: Tableau
    rows: str | None = None
    pattern: str | None = None
    order: tuple[str, ...] | None = None
    winners: Mapping[str, str] = {}  # outcomes, by the log's code in lowercase
    suits: str | None = None  # in the order that cards are numbered
    skip: tuple[str, ...] = ()
    no_header: bool = False
    game: Game = PUNTO_BANCO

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
        return self.winners or ({"t": "tie"} | initials if is_other else {})

    def skips(self, name: str) -> set[str]:
        """The user's names that set this aside. That of a JSON key covers what is under it."""
        own = f"{name.strip().casefold()}."
        return {each for each in self.skip if own.startswith(f"{each.strip().casefold()}.")}


class Leftover(NamedTuple):
    """Some rows, or a sheet, table or JSON path, that the reading did not take in."""

    kind: str
    name: str
    is_game_data: bool


@dataclass
class Log:
    """`fields` has an entry per row for "line", each hand, and the other roles that the log has."""

    format: str = "rows"
    part: str | None = None  # the sheet, table or JSON path
    header: tuple[str, ...] = ()
    header_line: int = 0
    columns: dict[str, str] = field(default_factory=dict)  # heading, by role
    unused: dict[str, dict[int, str]] = field(default_factory=dict)  # the first cells, by row
    leftovers: dict[Leftover, int] = field(default_factory=dict)  # with the first line, if any
    fields: dict[str, Array] = field(default_factory=dict)
    deposits: list[tuple[int, int, int]] = field(default_factory=list)  # line, seat and amount
    seats: dict[str, None] = field(default_factory=dict)  # the first few, as they are written
    bet_names: list[str] = field(default_factory=list)  # what the "bet" field numbers
    no_card: str | None = None  # the spelling, if one that could be a ten means no card
    unreadable: list[tuple[int, str]] = field(default_factory=list)
    passed_over: dict[str, list[int]] = field(default_factory=dict)  # lines, by what they are
    warnings: list[OddsWarning] = field(default_factory=list)  # given once the reading stands

    def pass_over(self, what: str, line: int, is_game_data: bool = False) -> None:
        self.passed_over.setdefault(what, []).append(line)
        if is_game_data:
            self.leftovers.setdefault(Leftover("rows", what, True), line)

    def refusal(self, cause: Text, fix: Text, suggested: Suggested = ()) -> InputError:
        """What is `suggested` is only a guess, until the audit has tried it."""
        names = [quoted(name) for name in self.header if name]
        more = [f"{len(names) - _MOST_LISTED} more"] if len(names) > _MOST_LISTED else []
        columns = listed(names[:_MOST_LISTED] + more) or "unnamed"
        text = Phrase("{} Read as {}, its columns are {}. {}", cause, self.format, columns, fix)
        return InputError(Problem(text, suggested=suggested))


def refuse_unreadable_rows(log: Log) -> None:
    """For a question whose answer would be wrong without them."""
    if log.unreadable:
        line, reason = log.unreadable[0]
        raise InputError(f"line {line} cannot be read: {reason} Mend it, or take it out.")


def role_in(game: Game, role: str) -> str:
    hand, mark, part = role.partition("_")
    return game.hands[HANDS.index(hand)] + mark + part if hand in HANDS else role
