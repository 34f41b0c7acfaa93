"""Shows a tableau's drawing chart, or compares it with another tableau."""

from dataclasses import asdict, astuple, dataclass

from exact_odds.catalog import TableauSource, load_tableau
from exact_odds.document import Block, Document, Fact, Result, Table
from exact_odds.document.analysis import (
    Analysis,
    analysis_data,
    analysis_of,
    edges_blocks,
    favor_notes,
)
from exact_odds.document.assumed import document_on, meter_text
from exact_odds.document.definitions import tableau_data
from exact_odds.document.figures import Figure, Share, Style
from exact_odds.errors import InputError
from exact_odds.game.cards import VALUES
from exact_odds.game.tableau import Cell, Tableau, chart
from exact_odds.options import KeywordError, Option, taking
from exact_odds.options.shared import BetOptions
from exact_odds.pricing.assumptions import Assumptions, assume, with_mean_meter
from exact_odds.questions import Question
from exact_odds.wording import listed

CHART_LEGEND = (
    "Banker draws (D) or stands (-), by Banker's two-card total (down) and the value of Player's"
    " third card (across)."
)


@dataclass(frozen=True)
class Difference:
    """A situation in which two tableaux differ, and what each does in it, in words."""

    situation: str
    tableau: str
    against: str


@dataclass(frozen=True)
class Comparison(Result):
    differences: tuple[Difference, ...]
    tableau: Analysis
    against: Analysis

    def document(self, style: Style) -> Document:
        ours, theirs = self.tableau, self.against
        names = [side.assumptions.tableau.name for side in (ours, theirs)]
        differences = list(map(astuple, self.differences))
        edge_rows: list[list[Figure]] = []
        for key, odds in ours.bets.items():
            one, other = odds.house_edge, theirs.bets[key].house_edge
            edge_rows.append([key, Share(one), Share(other), Share(other - one)])
        table = Table(("Situation", *names), differences)
        blocks: list[Block] = [table if differences else "The charts are the same."]
        blocks.append(Table(("House edge", *names, "Change"), edge_rows))
        for name, side in zip(names, (ours, theirs), strict=True):
            blocks += [f"Under {name}, t{note[1:]}" for note in favor_notes(side.bets, style)]
        data = {
            "tableau": tableau_data(ours.assumptions.tableau),
            "differences": list(map(asdict, self.differences)),
            **analysis_data(ours),
            "against": analysis_data(theirs),
            "change": {row[0]: row[-1] for row in edge_rows},
        }
        columns = ("item", "under_tableau", "under_against", "change")
        rows = [[*row, None] for row in differences]
        rows += [[f"{key} house edge", *edges] for key, *edges in edge_rows]
        stated = [Fact("against", "Against", tableau_data(theirs.assumptions.tableau), names[1])]
        if (terms := theirs.assumptions.terms) != ours.assumptions.terms:
            stated.append(Fact("against_jackpot", "Its jackpot", terms.jackpot, meter_text(terms)))
        records = (dict(zip(columns, row, strict=True)) for row in rows)
        return document_on(ours.assumptions, data, blocks, records, more=stated)


def opening_rules(tableau: Tableau) -> str:
    """Describe the rules that apply before Banker's chart: naturals, ties and Player's draw."""
    naturals = listed(sorted(tableau.naturals), "or")
    natural = f"A two-card {naturals} in either hand is a natural and ends the coup."
    sentences = [natural if naturals else "No total is a natural."]
    if tableau.printed:
        sentences.insert(0, f"Player's first card is a {tableau.printed} printed on the table.")
    if tableau.two_card_tie_ends_coup:
        sentences.append("Equal two-card totals end the coup.")
    drawing = listed(sorted(tableau.player_draws_on), "or")
    sentences.append(f"Player draws on {drawing}." if drawing else "Player never draws.")
    return " ".join(sentences)


def chart_table(tableau: Tableau) -> Table:
    cells = chart(tableau)
    rows = [
        [str(total), *("D" if cells[Cell("banker", total, at)] else "-" for at in (None, *VALUES))]
        for total in VALUES
        if total not in tableau.naturals
    ]
    return Table(("Banker", "Player stood", *map(str, VALUES)), rows)


def tableau_document(analysis: Analysis, style: Style) -> Document:
    tableau = analysis.assumptions.tableau
    blocks: list[Block] = [tableau.rule] if tableau.rule else []
    blocks += [opening_rules(tableau), CHART_LEGEND, chart_table(tableau)]
    whole_coup: dict[str, Figure] = {
        **({"player_first_card": tableau.player_first_card} if tableau.printed else {}),
        "naturals": " ".join(map(str, sorted(tableau.naturals))),
        "two_card_tie_ends_coup": str(tableau.two_card_tie_ends_coup).lower(),
    }
    records = []
    for (hand, total, third), draws in chart(tableau).items():
        cell: dict[str, Figure] = {"hand": hand, "total": total, "player_third": third}
        records.append({**cell, "action": "draws" if draws else "stands", **whole_coup})
    data = {"tableau": tableau_data(tableau), **analysis_data(analysis)}
    return document_on(analysis.assumptions, data, blocks + edges_blocks(analysis, style), records)


class TableauOptions(BetOptions):
    against: Option[TableauSource, Tableau | None] = Option(
        "Against", "NAME|FILE", "A tableau to compare with.", load_tableau, file_name="against.toml"
    )


@taking(TableauOptions)
def compare_tableaux(options: TableauOptions) -> Comparison:
    """Price the same bets on the same shoe under `tableau` and `against`, and compare the two.

    >>> compare_tableaux(against="italian-literal").differences[0].situation
    'Equal two-card totals'
    """
    if options.against is None:
        raise KeywordError.phrased("{against} is missing. Name the tableau to compare with.")
    return _compared(_assumed(options), options.against)


def _assumed(options: TableauOptions) -> Assumptions:
    if not options.game.draws:
        raise InputError.phrased("in {} no hand draws. Leave out {game}.", options.game.name)
    return assume(options, in_money=options.against is None)


def _compared(ours: Assumptions, other: Tableau) -> Comparison:
    terms = with_mean_meter(ours.terms, ours.bets, ours.full_shoe, other)
    theirs = ours._replace(tableau=other, terms=terms)
    return Comparison(differences(ours.tableau, other), analysis_of(ours), analysis_of(theirs))


def differences(one: Tableau, other: Tableau) -> tuple[Difference, ...]:
    changes = []
    if one.printed != other.printed:
        firsts = (f"a printed {t.printed}" if t.printed else "from the shoe" for t in (one, other))
        changes.append(Difference("Player's first card", *firsts))
    if one.naturals != other.naturals:
        naturals = (listed(sorted(tableau.naturals)) or "none" for tableau in (one, other))
        changes.append(Difference("Naturals", *naturals))
    if one.two_card_tie_ends_coup != other.two_card_tie_ends_coup:
        ends = ("coup ends" if t.two_card_tie_ends_coup else "play goes on" for t in (one, other))
        changes.append(Difference("Equal two-card totals", *ends))
    ours, theirs = chart(one), chart(other)
    rows: dict[tuple[str, int, bool], list[Cell]] = {}
    for cell, draws in ours.items():
        if theirs.get(cell, draws) != draws:
            rows.setdefault((cell.hand, cell.total, draws), []).append(cell)
    for (*_, draws), cells in rows.items():
        actions = ("draws", "stands") if draws else ("stands", "draws")
        changes += [Difference(situation, *actions) for situation in situations(cells)]
    return tuple(changes)


def situations(cells: list[Cell]) -> list[str]:
    """Describe cells of a chart, joining those of one Banker total: "Banker 6 against 6 or 7"."""
    thirds: dict[str, list[int]] = {}
    for hand, total, against in cells:
        name = f"{hand.title()} {total}"
        if against is not None:
            thirds.setdefault(f"{name} against", []).append(against)
        else:
            thirds[f"{name} when Player stood" if hand == "banker" else name] = []
    return [f"{name} {listed(values, 'or')}".strip() for name, values in thirds.items()]


@taking(TableauOptions)
def _chart_or_comparison(options: TableauOptions) -> Result:
    ours = _assumed(options)
    return analysis_of(ours) if options.against is None else _compared(ours, options.against)


def _view(result: Result, style: Style) -> Document:
    if isinstance(result, Analysis):
        return tableau_document(result, style)
    return result.document(style)


QUESTION = Question(
    "tableau",
    _chart_or_comparison,
    help="Against another, it shows where the two differ and what that is worth.",
    examples={"How do the French drawing rules differ?": "--against french-literal"},
    view=_view,
)
