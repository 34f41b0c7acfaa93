"""The main command's summary, and paytables."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from exact_odds.analysis.edges import Analysis, BetOdds, LineOdds, Odds
from exact_odds.bets.bet import Bet, pays_amounts
from exact_odds.bets.settlement import Terms
from exact_odds.catalog import catalog_tableau, load_bet
from exact_odds.output.document import Block, Document, Facts, Heading, Table
from exact_odds.output.figures import (
    Against,
    Chance,
    Figure,
    Fine,
    InFull,
    Numeral,
    Root,
    Share,
    Style,
    fine,
    in_full,
    numeral,
    percent_in_full,
    share,
)
from exact_odds.output.views.assumed import document
from exact_odds.output.views.payouts import line_payouts, payout_notes, pays_summary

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
_LINE_COLUMNS = (
    "Line",
    "Pays",
    "In all, to 1",
    "Ways",
    "Probability",
    "Contribution",
    "Chance",
    "True odds against",
)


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


def shown_statistics(odds: BetOdds) -> dict[str, Figure]:
    """For a reader, to whom a rare event or a slight edge must not look like none."""
    return {
        key: (Chance if key.endswith("frequency") else Fine)(figure.value)
        if isinstance(figure, Share)
        else figure
        for key, figure in statistics(odds).items()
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


def bet_pays(key: str, analysis: Analysis, *, as_typed: bool = True) -> Numeral:
    bet, terms = analysis.assumptions.bets[key], analysis.assumptions.terms_for(key)
    return pays_summary(bet, analysis.bets[key], terms, as_typed=as_typed)


def fee_notes(bets: Mapping[str, BetOdds]) -> list[str]:
    return [
        f"The {key} bet costs a fee of {percent_in_full(odds.fee)} of the stake, which its edge"
        " includes."
        for key, odds in bets.items()
        if odds.fee
    ]


def favor_notes(bets: Mapping[str, BetOdds], style: Style) -> list[str]:
    return [
        f"The {key} bet favors the bettor, by {style.text(Fine(-odds.house_edge))} of the stake."
        if odds.house_edge
        else f"The {key} bet is fair: it favors neither side."
        for key, odds in bets.items()
        if odds.house_edge <= 0
    ]


def without_empty_columns(table: Table) -> Table:
    kept = [at for at in range(len(table.columns)) if any(r[at] is not None for r in table.rows)]
    return Table([table.columns[at] for at in kept], [[r[at] for at in kept] for r in table.rows])


def outcomes_table(analysis: Analysis) -> Table:
    rows: list[list[Figure]] = [
        [OUTCOME_LABELS[name], numeral(odds.ways), Chance(odds.probability)]
        for name, odds in analysis.outcomes.items()
    ]
    return without_empty_columns(Table(("Outcome", "Ways", "Probability"), rows))


def _with_plain_zeros(table: Table) -> Table:
    """The main command's text is as released, where an exact zero is a percentage."""
    rows = [
        [Share(cell.value) if isinstance(cell, Fine) and cell.value == 0 else cell for cell in row]
        for row in table.rows
    ]
    return Table(table.columns, rows)


def _own_bets_note(analysis: Analysis) -> list[str]:
    """At the usual payouts 7 Up seems to be a gift, which no casino deals."""
    assumed = analysis.assumptions
    if not assumed.tableau.printed or assumed.tableau != catalog_tableau("7-up"):
        return []
    usual = [key for key in OUTCOME_LABELS if assumed.bets.get(key) == load_bet(key)]
    own = " ".join(f"--bet 7-up-{key}" for key in usual)
    return [f"7 Up's tables have their own payouts. For those, use {own}."] if usual else []


def edges_blocks(analysis: Analysis, style: Style) -> list[Block]:
    bets = analysis.bets
    rows: list[list[Figure]] = [
        [
            key,
            bet_pays(key, analysis),
            Chance(odds.hit_frequency),
            *map(fine, (odds.house_edge, odds.house_edge_resolved)),
        ]
        for key, odds in bets.items()
    ]
    table = Table(("Bet", "Pays", "Wins", "House edge", "Without pushes"), rows)
    blocks: list[Block] = [_with_plain_zeros(table)]
    blocks += fee_notes(bets) + favor_notes(bets, style) + _own_bets_note(analysis)
    blocks += [
        f"The {key} bet is offered on {style.text(Chance(odds.offer_frequency))} of these coups;"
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
        {"bet": key, "pays": bet_pays(key, analysis, as_typed=False)}
        | statistics(odds)
        | _in_money(analysis, odds)
        | {"exact_house_edge": Numeral(odds.house_edge)}
        for key, odds in analysis.bets.items()
    )
    blocks = [*edges_blocks(analysis, style), _with_plain_zeros(outcomes_table(analysis))]
    return document(analysis.assumptions, analysis_data(analysis), blocks, records)


def net_win(bet: Bet, line: LineOdds) -> Fraction:
    """What the line pays to 1 in all. An average is rounded, since its fraction is long."""
    is_average = any(each.multiplied_by for each in bet.lines if each.name == line.name)
    return line.pays if is_average else InFull(line.pays)


def lines_table(bet: Bet, odds: BetOdds, terms: Terms, style: Style) -> Table:
    def row(line: LineOdds, pays: Numeral) -> list[Figure]:
        against = line.odds_against
        return [
            line.name,
            pays,
            net_win(bet, line) if pays_amounts(bet) else None,
            numeral(line.ways),
            Chance(line.probability),
            Fine(line.contribution),
            style.one_in(line.probability),
            None if against is None else Numeral(f"{style.text(Against(against))} to 1"),
        ]

    rows = list(map(row, odds.lines, line_payouts(bet, odds, terms, style)))
    return without_empty_columns(Table(_LINE_COLUMNS, rows))


def statistics_facts(odds: BetOdds) -> list[tuple[str, Figure]]:
    figures = shown_statistics(odds)
    if odds.offer_frequency == 1:
        del figures["offer_frequency"]
    facts = [
        (STATISTIC_LABELS[key], "always pushes" if v is None else v) for key, v in figures.items()
    ]
    return [*facts, ("Exact house edge", Numeral(odds.house_edge))]


def paytable_document(analysis: Analysis, style: Style) -> Document:
    blocks: list[Block] = []
    for key, odds in analysis.bets.items():
        bet, terms = analysis.assumptions.bets[key], analysis.assumptions.terms_for(key)
        blocks.append(Heading(bet_title(key, bet)))
        blocks += [bet.rule] if bet.rule else []
        if bet.offered:
            blocks.append(f"Offered only when {bet.offered.text}. Figures are per bet placed.")
        blocks += payout_notes(bet, terms)
        money = [("Expected net on the stake", net) for net in _in_money(analysis, odds).values()]
        blocks += [lines_table(bet, odds, terms, style), Facts(statistics_facts(odds) + money)]
        blocks += favor_notes({key: odds}, style)
    records = (
        {"bet": key, **_line_data(line), **statistics(odds), **_in_money(analysis, odds)}
        for key, odds in analysis.bets.items()
        for line in odds.lines
    )
    return document(analysis.assumptions, analysis_data(analysis), blocks, records)
