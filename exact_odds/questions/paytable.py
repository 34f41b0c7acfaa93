"""Each line of a bet, and its statistics."""

from fractions import Fraction

from exact_odds.bets.bet import Bet, pays_amounts
from exact_odds.bets.settlement import Terms
from exact_odds.document.assumed import document_on
from exact_odds.document.blocks import Block, Document, Facts, Heading, Table, data_of, shown
from exact_odds.document.figures import (
    Against,
    Chance,
    Figure,
    Fine,
    InFull,
    Numeral,
    Style,
    numeral,
)
from exact_odds.document.payouts import line_payouts, payout_notes
from exact_odds.options import BETS, COUP, GAME, MONEY
from exact_odds.pricing.odds import BetOdds, LineOdds
from exact_odds.questions import Question
from exact_odds.questions.edges import analyze
from exact_odds.questions.edges.result import (
    Analysis,
    analysis_data,
    bet_title,
    favor_notes,
    in_money,
    line_data,
    statistics,
    without_empty_columns,
)

TOPIC = "Look up the odds"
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


def net_win(bet: Bet, line: LineOdds) -> Fraction:
    """What the line pays to 1 in all. An average is rounded, since its fraction is long."""
    is_average = any(each.multiplied_by for each in bet.lines if each.name == line.name)
    return line.pays if is_average else InFull(line.pays)


def _lines_table(bet: Bet, odds: BetOdds, terms: Terms, style: Style, with_ways: bool) -> Table:
    def row(line: LineOdds, pays: Numeral) -> list[Figure]:
        against = line.odds_against
        return [
            line.name,
            pays,
            net_win(bet, line) if pays_amounts(bet) else None,
            numeral(line.ways) if with_ways else None,
            Chance(line.probability),
            Fine(line.contribution),
            style.one_in(line.probability),
            None if against is None else Numeral(f"{style.text(Against(against))} to 1"),
        ]

    rows = list(map(row, odds.lines, line_payouts(bet, odds, terms, style)))
    return without_empty_columns(Table(_LINE_COLUMNS, rows))


def statistics_facts(odds: BetOdds) -> list[tuple[str, Figure]]:
    idle = "offer_frequency" if odds.offer_frequency == 1 else None
    facts = shown(fact for fact in statistics(odds) if fact.key != idle)
    return [*facts.pairs, ("Exact house edge", Numeral(odds.house_edge))]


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
    [*GAME, *BETS, *MONEY, *COUP],
    help="Each line has its ways, its odds and its contribution to the edge.",
    examples=[
        "--bet lucky-6",
    ],
    view=paytable_document,
)
