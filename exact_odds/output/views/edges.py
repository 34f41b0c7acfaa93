"""The main command's summary, and paytables."""

from collections.abc import Mapping
from typing import Any

from exact_odds.analysis.edges import Analysis, BetOdds, LineOdds, Odds
from exact_odds.bets.bet import Bet
from exact_odds.output.document import Block, Document, Facts, Heading, Table
from exact_odds.output.figures import (
    Figure,
    Numeral,
    Root,
    Share,
    Style,
    in_full,
    numeral,
    payout_text,
    share,
)
from exact_odds.output.views.assumed import document

OUTCOME_LABELS = {"player": "Player wins", "banker": "Banker wins", "tie": "Tie"}
STATISTIC_LABELS = {
    "house_edge": "House edge",
    "house_edge_resolved": "House edge without pushes",
    "rtp": "Return to player (RTP)",
    "hit_frequency": "Hit frequency",
    "push_frequency": "Push frequency",
    "offer_frequency": "Offer frequency",
    "variance": "Variance",
    "standard_deviation": "Standard deviation",
}


def odds_data(odds: Odds | LineOdds) -> dict[str, Figure]:
    return {"ways": numeral(odds.ways), "probability": Share(odds.probability)}


def statistics(odds: BetOdds) -> dict[str, Figure]:
    return {
        "house_edge": Share(odds.house_edge),
        "house_edge_resolved": share(odds.house_edge_resolved),
        "rtp": Share(odds.rtp),
        "hit_frequency": Share(odds.hit_frequency),
        "push_frequency": Share(odds.push_frequency),
        "offer_frequency": Share(odds.offer_frequency),
        "variance": odds.variance,
        "standard_deviation": Root(odds.variance),
    }


def _in_money(analysis: Analysis, odds: BetOdds) -> dict[str, Figure]:
    stake = analysis.assumptions.terms.stake
    return {"expected_net": -odds.house_edge * stake} if stake else {}


def _line_data(line: LineOdds) -> dict[str, Figure]:
    return {
        "name": line.name,
        "pays": line.pays,
        **odds_data(line),
        "one_in": 1 / line.probability if line.probability else None,
        "odds_against": line.odds_against,
        "contribution": Share(line.contribution),
    }


def analysis_data(analysis: Analysis) -> dict[str, Any]:
    return {
        "total_ways": numeral(analysis.total_ways),
        "outcomes": {name: odds_data(odds) for name, odds in analysis.outcomes.items()},
        "bets": {
            key: {
                **statistics(odds),
                **_in_money(analysis, odds),
                "lines": list(map(_line_data, odds.lines)),
            }
            for key, odds in analysis.bets.items()
        },
    }


def bet_title(key: str, bet: Bet) -> str:
    """The bet's name, with its key if that says something else."""
    same = [*filter(str.isalnum, bet.name.lower())] == [*filter(str.isalnum, key.lower())]
    return bet.name if same else f"{bet.name} ({key})"


def pays_summary(odds: BetOdds) -> Numeral:
    reached = (
        [line for line in odds.lines if line.probability] if odds.hit_frequency else odds.lines
    )
    wins = sorted({line.pays for line in reached if line.pays > 0})
    if len(wins) > 2:
        return Numeral(f"up to {payout_text(wins[-1])}")
    return Numeral(f"{' or '.join(map(in_full, wins))} to 1" if wins else "nothing")


def favor_notes(bets: Mapping[str, BetOdds], style: Style) -> list[str]:
    return [
        f"The {key} bet favors the bettor, by {style.text(Share(-odds.house_edge))} of the stake."
        if odds.house_edge
        else f"The {key} bet is fair: it favors neither side."
        for key, odds in bets.items()
        if odds.house_edge <= 0
    ]


def without_empty_columns(table: Table) -> Table:
    kept = [at for at in range(len(table.columns)) if any(r[at] is not None for r in table.rows)]
    return Table([table.columns[at] for at in kept], [[r[at] for at in kept] for r in table.rows])


def outcomes_table(analysis: Analysis) -> Table:
    rows = [
        [OUTCOME_LABELS[name], *odds_data(odds).values()]
        for name, odds in analysis.outcomes.items()
    ]
    return without_empty_columns(Table(("Outcome", "Ways", "Probability"), rows))


def edges_blocks(analysis: Analysis, style: Style) -> list[Block]:
    bets = analysis.bets
    rows: list[list[Figure]] = [
        [
            key,
            pays_summary(odds),
            *map(share, (odds.hit_frequency, odds.house_edge, odds.house_edge_resolved)),
        ]
        for key, odds in bets.items()
    ]
    blocks: list[Block] = [Table(("Bet", "Pays", "Wins", "House edge", "Without pushes"), rows)]
    blocks += favor_notes(bets, style)
    blocks += [
        f"The {key} bet is offered on {style.text(Share(odds.offer_frequency))} of these coups;"
        " its figures are per bet placed."
        for key, odds in bets.items()
        if odds.offer_frequency != 1
    ]
    if stake := analysis.assumptions.terms.stake:
        nets = [[key, *_in_money(analysis, odds).values()] for key, odds in bets.items()]
        blocks.append(Table(("Bet", f"Expected net on {in_full(stake)}"), nets))
    if not style.exact:
        exact = [[key, Numeral(odds.house_edge)] for key, odds in bets.items()]
        blocks.append(Table(("Bet", "Exact house edge"), exact))
    return blocks


def edges_document(analysis: Analysis, style: Style) -> Document:
    records = (
        {"bet": key, "pays": pays_summary(odds), **statistics(odds), **_in_money(analysis, odds)}
        | {"exact_house_edge": Numeral(odds.house_edge)}
        for key, odds in analysis.bets.items()
    )
    blocks = [*edges_blocks(analysis, style), outcomes_table(analysis)]
    return document(analysis.assumptions, analysis_data(analysis), blocks, records)


def lines_table(odds: BetOdds, style: Style) -> Table:
    def row(line: LineOdds) -> list[Figure]:
        against = line.odds_against
        chance = (None, None) if against is None else (style.text(against + 1), style.text(against))
        return [
            line.name,
            payout_text(line.pays),
            *odds_data(line).values(),
            Share(line.contribution),
            Numeral(f"1 in {chance[0]}" if chance[0] else "never"),
            Numeral(f"{chance[1]} to 1") if chance[1] else None,
        ]

    columns = ("Line", "Pays", "Ways", "Probability", "Contribution", "Chance", "True odds against")
    return without_empty_columns(Table(columns, list(map(row, odds.lines))))


def statistics_facts(odds: BetOdds) -> list[tuple[str, Figure]]:
    figures = statistics(odds)
    if odds.offer_frequency == 1:
        del figures["offer_frequency"]
    facts = [
        (STATISTIC_LABELS[key], "always pushes" if v is None else v) for key, v in figures.items()
    ]
    return [*facts, ("Exact house edge", Numeral(odds.house_edge))]


def paytable_document(analysis: Analysis, style: Style) -> Document:
    blocks: list[Block] = []
    for key, odds in analysis.bets.items():
        bet = analysis.assumptions.bets[key]
        blocks.append(Heading(bet_title(key, bet)))
        blocks += [bet.rule] if bet.rule else []
        if bet.offered:
            blocks.append(f"Offered only when {bet.offered.text}. Figures are per bet placed.")
        money = [("Expected net on the stake", net) for net in _in_money(analysis, odds).values()]
        blocks += [lines_table(odds, style), Facts(statistics_facts(odds) + money)]
        blocks += favor_notes({key: odds}, style)
    records = (
        {"bet": key, **_line_data(line), **statistics(odds), **_in_money(analysis, odds)}
        for key, odds in analysis.bets.items()
        for line in odds.lines
    )
    return document(analysis.assumptions, analysis_data(analysis), blocks, records)
