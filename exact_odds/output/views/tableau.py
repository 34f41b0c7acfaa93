"""Drawing charts, alone and against each other."""

from dataclasses import asdict

from exact_odds.analysis.comparison import Comparison
from exact_odds.analysis.edges import Analysis
from exact_odds.errors import listed
from exact_odds.game.cards import VALUES
from exact_odds.game.tableau import Cell, Tableau, chart
from exact_odds.output.definitions import tableau_data
from exact_odds.output.document import Block, Document, Table
from exact_odds.output.figures import Figure, Share, Style
from exact_odds.output.views.assumed import document
from exact_odds.output.views.edges import analysis_data, edges_blocks, favor_notes

CHART_LEGEND = (
    "Banker draws (D) or stands (-), by Banker's two-card total (down) and the value of Player's"
    " third card (across)."
)


def opening_rules(tableau: Tableau) -> str:
    """The rules that come before Banker's chart, in words."""
    naturals = listed(sorted(tableau.naturals), "or")
    sentences = [
        f"A two-card {naturals} in either hand is a natural and ends the coup."
        if naturals
        else "No total is a natural."
    ]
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
    records: list[dict[str, Figure]] = [
        {
            "hand": hand,
            "total": total,
            "player_third": third,
            "action": "draws" if draws else "stands",
            **whole_coup,
        }
        for (hand, total, third), draws in chart(tableau).items()
    ]
    data = {"tableau": tableau_data(tableau), **analysis_data(analysis)}
    return document(analysis.assumptions, data, blocks + edges_blocks(analysis, style), records)


def comparison_document(comparison: Comparison, style: Style) -> Document:
    ours, theirs = comparison.tableau, comparison.against
    names = [side.assumptions.tableau.name for side in (ours, theirs)]
    differences = [[*asdict(difference).values()] for difference in comparison.differences]
    edges = {key: (ours.bets[key].house_edge, theirs.bets[key].house_edge) for key in ours.bets}
    edge_rows: list[list[Figure]] = [
        [key, Share(one), Share(other), Share(other - one)] for key, (one, other) in edges.items()
    ]
    blocks: list[Block] = [
        Table(("Situation", *names), differences) if differences else "The charts are the same.",
        Table(("House edge", *names, "Change"), edge_rows),
    ]
    for name, side in zip(names, (ours, theirs), strict=True):
        blocks += [f"Under {name}, t{note[1:]}" for note in favor_notes(side.bets, style)]
    data = {
        "tableau": tableau_data(ours.assumptions.tableau),
        "differences": list(map(asdict, comparison.differences)),
        **analysis_data(ours),
        "against": analysis_data(theirs),
        "change": {row[0]: row[-1] for row in edge_rows},
    }
    columns = ("item", "under_tableau", "under_against", "change")
    rows = [[*row, None] for row in differences] + [[f"{k} house edge", *r] for k, *r in edge_rows]
    stated = [("Against", names[1], tableau_data(theirs.assumptions.tableau))]
    records = (dict(zip(columns, row, strict=True)) for row in rows)
    return document(ours.assumptions, data, blocks, records, more=stated)
