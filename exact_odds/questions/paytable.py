"""Shows each line of a bet with its odds, followed by the bet's statistics."""

from exact_odds.bets.bet import Bet, pays_amounts
from exact_odds.bets.settlement import Terms
from exact_odds.document import Block, Document, Facts, Heading, Table, data_of
from exact_odds.document.analysis import (
    Analysis,
    analysis_data,
    bet_title,
    favor_notes,
    in_money,
    line_data,
    net_win,
    statistics,
    statistics_facts,
)
from exact_odds.document.assumed import document_on
from exact_odds.document.figures import Against, Chance, Figure, Fine, Numeral, Style, numeral
from exact_odds.document.payouts import line_payouts, payout_notes
from exact_odds.pricing.odds import BetOdds, LineOdds
from exact_odds.questions import Question
from exact_odds.questions.edges import analyze


def _lines_table(bet: Bet, odds: BetOdds, terms: Terms, style: Style, with_ways: bool) -> Table:
    def row(line: LineOdds, pays: Numeral) -> dict[str, Figure]:
        against = None if line.odds_against is None else style.text(Against(line.odds_against))
        return {
            "Line": line.name,
            "Pays": pays,
            "In all, to 1": net_win(bet, line) if pays_amounts(bet) else None,
            "Ways": numeral(line.ways) if with_ways else None,
            "Probability": Chance(line.probability),
            "Contribution": Fine(line.contribution),
            "Chance": style.one_in(line.probability),
            "True odds against": against and Numeral(f"{against} to 1"),
        }

    rows = list(map(row, odds.lines, line_payouts(bet, odds, terms, style)))
    return Table(list(rows[0]), [list(cells.values()) for cells in rows]).without_empty_columns()


def bet_blocks(
    key: str, analysis: Analysis, style: Style, *, with_ways: bool = True
) -> list[Block]:
    bet, terms = analysis.assumptions.bets[key], analysis.assumptions.terms_for(key)
    odds = analysis.bets[key]
    blocks: list[Block] = [bet.rule] if bet.rule else []
    if bet.offered:
        blocks.append(f"Offered only when {bet.offered.text}. Figures are per bet placed.")
    money = [("Expected net on the stake", net) for net in in_money(analysis, odds).values()]
    return [
        *blocks,
        *payout_notes(bet, terms),
        _lines_table(bet, odds, terms, style, with_ways),
        Facts(statistics_facts(odds) + money),
        *favor_notes({key: odds}, style),
    ]


def paytable_document(analysis: Analysis, style: Style) -> Document:
    blocks: list[Block] = []
    for key, bet in analysis.assumptions.bets.items():
        blocks += [Heading(bet_title(key, bet)), *bet_blocks(key, analysis, style)]
    records = (
        {"bet": key, **line_data(line), **data_of(statistics(odds)), **in_money(analysis, odds)}
        for key, odds in analysis.bets.items()
        for line in odds.lines
    )
    return document_on(analysis.assumptions, analysis_data(analysis), blocks, records)


QUESTION = Question(
    "paytable",
    analyze,
    help="Each line has its ways, its odds and its contribution to the edge.",
    examples={"How does Lucky 6 pay?": "--bet lucky-6"},
    view=paytable_document,
)
