"""Where two tableaux differ, and what that is worth."""

from dataclasses import dataclass, replace
from typing import Unpack

from exact_odds.analysis.edges import Analysis, analysis_of
from exact_odds.assumptions import BetOptions, assume
from exact_odds.catalog import TableauSource, load_tableau
from exact_odds.errors import listed
from exact_odds.game.tableau import Cell, Tableau, chart
from exact_odds.inputs.shoes import ShoeSource
from exact_odds.result import Result


@dataclass(frozen=True)
class Difference:
    """A situation, and what each of two tableaux does in it, in words."""

    situation: str
    tableau: str
    against: str


@dataclass(frozen=True)
class Comparison(Result):
    differences: tuple[Difference, ...]
    tableau: Analysis
    against: Analysis


def compare_tableaux(
    shoe: ShoeSource | None = None, *, against: TableauSource, **options: Unpack[BetOptions]
) -> Comparison:
    """The same bets on the same shoe, under `tableau` and under `against`.

    >>> compare_tableaux(against="italian-literal").differences[0].situation
    'Equal two-card totals'
    """
    ours = assume(shoe, options, BetOptions)
    theirs = replace(ours, tableau=load_tableau(against))
    found = differences(ours.tableau, theirs.tableau)
    return Comparison(found, analysis_of(ours), analysis_of(theirs))


def differences(one: Tableau, other: Tableau) -> tuple[Difference, ...]:
    found = []
    if one.printed != other.printed:
        firsts = (f"a printed {t.printed}" if t.printed else "from the shoe" for t in (one, other))
        found.append(Difference("Player's first card", *firsts))
    if one.naturals != other.naturals:
        naturals = (listed(sorted(tableau.naturals)) or "none" for tableau in (one, other))
        found.append(Difference("Naturals", *naturals))
    if one.two_card_tie_ends_coup != other.two_card_tie_ends_coup:
        ends = ("coup ends" if t.two_card_tie_ends_coup else "play goes on" for t in (one, other))
        found.append(Difference("Equal two-card totals", *ends))
    ours, theirs = chart(one), chart(other)
    rows: dict[tuple[str, int, bool], list[Cell]] = {}
    for cell, draws in ours.items():
        if theirs.get(cell, draws) != draws:
            rows.setdefault((cell.hand, cell.total, draws), []).append(cell)
    for (*_, draws), cells in rows.items():
        actions = ("draws", "stands") if draws else ("stands", "draws")
        found += [Difference(situation, *actions) for situation in situations(cells)]
    return tuple(found)


def situations(cells: list[Cell]) -> list[str]:
    """Cells in words, those of one Banker total together: "Banker 6 against 6 or 7"."""
    thirds: dict[str, list[int]] = {}
    for hand, total, against in cells:
        name = f"{hand.title()} {total}"
        if against is not None:
            thirds.setdefault(f"{name} against", []).append(against)
        else:
            thirds[f"{name} when Player stood" if hand == "banker" else name] = []
    return [f"{name} {listed(values, 'or')}".strip() for name, values in thirds.items()]
