"""A log once it is read, and what the user says about its layout."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from exact_odds.engine.arrays import Array
from exact_odds.errors import InputError, Problem, Suggested
from exact_odds.game.tableau import Tableau
from exact_odds.wording import Phrase, Text, listed, quoted


class Layout(NamedTuple):
    choices: Mapping[str, str]  # headings, by role
    bets: Mapping[str, str]  # each known bet's key, by its compact names
    tableau: Tableau
    rows: str | None = None
    pattern: str | None = None
    order: tuple[str, ...] | None = None


@dataclass
class Log:
    """`fields` has an entry per row for "line", each hand, and the other roles that the log has."""

    format: str = "rows"
    part: str | None = None  # the sheet, table or JSON path
    unread: list[str] = field(default_factory=list)  # other parts that matter, each in a phrase
    header: tuple[str, ...] = ()
    header_line: int = 0
    columns: dict[str, str] = field(default_factory=dict)  # heading, by role
    unused: list[str] = field(default_factory=list)
    fields: dict[str, Array] = field(default_factory=dict)
    bet_names: list[str] = field(default_factory=list)  # what the "bet" field numbers
    no_card: str | None = None  # the spelling, if one that could be a ten means no card
    unreadable: list[tuple[int, str]] = field(default_factory=list)
    passed_over: dict[str, list[int]] = field(default_factory=dict)  # lines, by what they are

    def pass_over(self, what: str, line: int) -> None:
        self.passed_over.setdefault(what, []).append(line)

    def refusal(self, cause: str, fix: Text, suggested: Suggested = ()) -> InputError:
        columns = listed(quoted(name) for name in self.header if name) or "unnamed"
        text = Phrase("{} Read as {}, its columns are {}. {}", cause, self.format, columns, fix)
        if suggested:
            text = Phrase("{} This fits the first rows:", text)
        return InputError(Problem(text, suggested=suggested))
