"""Shows each line of a bet with its odds, followed by the bet's statistics."""

from collections.abc import Sequence
from fractions import Fraction

from exact_odds.bets.bet import LOSE, Bet, Line, Multiple
from exact_odds.bets.settlement import Terms
from exact_odds.document import Block, Document, Facts, Heading, Table, data_of, table_of
from exact_odds.document.analysis import (
    Analysis,
    analysis_data,
    bet_title,
    favor_notes,
    in_money,
    line_data,
    posted_payout,
    statistics,
    statistics_facts,
)
from exact_odds.document.assumed import document_on, meter_text
from exact_odds.document.figures import (
    Against,
    Chance,
    Figure,
    Fine,
    InFull,
    Numeral,
    Style,
    amount_text,
    in_full,
    numeral,
    payout_text,
    percent_in_full,
)
from exact_odds.pricing.odds import BetOdds, LineOdds
from exact_odds.questions import Question
from exact_odds.questions.edges import analyze
from exact_odds.wording import listed


def net_win(bet: Bet, line: LineOdds) -> Fraction:
    """What the line pays to 1. It is shown in full, unless it is an average over multipliers."""
    is_average = any(other.multiplied_by for other in bet.lines if other.name == line.name)
    return line.pays if is_average else InFull(line.pays)


def line_payouts(bet: Bet, odds: BetOdds, terms: Terms, style: Style) -> list[Numeral]:
    """Word each line's payout, ending with the losing remainder's."""

    def payout(line: Line, priced: LineOdds) -> Numeral:
        text = posted_payout(line, terms)
        if line.multiplied_by:
            text += ", multiplied"
            text += f": {style.text(priced.pays)} on average" if priced.probability else ""
        return Numeral(f"{text}; envy {amount_text(line.envy)}" if line.envy else text)

    return [*map(payout, bet.lines, odds.lines), payout_text(LOSE)]


def _weighted(table: Sequence[tuple[Multiple, int]]) -> str:
    """List the choices in words, with their weights as the bet's file gives them."""
    choices = listed([in_full(Fraction(each)) for each, _ in table], "or")
    weights = [f"{weight:,}" for _, weight in table]
    if len(set(weights)) == 1:
        return f"{choices} (equally likely)" if table[1:] else choices
    return f"{choices} (weighted {' : '.join(weights)})"


def _multiplier_note(bet: Bet) -> str:
    assert bet.multipliers
    names_by_cards: dict[str, list[str]] = {}
    for line in bet.lines:
        if line.multiplied_by:
            names_by_cards.setdefault(line.multiplied_by.text, []).append(line.name)
    counted = "; ".join(f"{cards} for {listed(names)}" for cards, names in names_by_cards.items())
    note = (
        f"Before the deal, {_weighted(bet.multipliers.cards)} of the 52 cards are struck at random,"
        f" each with its own multiplier of {_weighted(bet.multipliers.times)}. A win is multiplied"
        f" once for each struck card, repeats included, among these: {counted}."
    )
    if bet.takes_commission:
        note += " Commission is reckoned on the win before it is multiplied."
    return note


def payout_notes(bet: Bet, terms: Terms) -> list[str]:
    """Write a paragraph each on the bet's fee, multipliers, jackpot and envy, where it has them."""
    notes = []
    stake = amount_text(terms.stake or Fraction(1))
    if bet.fee:
        notes.append(
            f"A fee of {percent_in_full(bet.fee)} of the stake is paid on every bet and never"
            " returned. Payouts are before the fee; contributions and the house edge are after"
            " it, per unit staked. The RTP is per unit paid, fee included."
        )
    if bet.multipliers:
        notes.append(_multiplier_note(bet))
    if bet.has_jackpot:
        notes.append(
            f"The jackpot stands at {meter_text(terms)} and is won on a"
            f" stake of {stake}. A line that pays only a share of it does not return the stake."
        )
    if bet.has_envy:
        included = "With one seat, the figures include none."
        if terms.seats > 1:
            included = (
                f"With {terms.seats:,} seats, the figures add what a stake of {stake} gets from"
                f" the other {terms.seats - 1:,}."
            )
        notes.append(f"Envy is an amount paid to each other bettor on the bet. {included}")
    return notes


def _lines_table(bet: Bet, odds: BetOdds, terms: Terms, style: Style, with_ways: bool) -> Table:
    def row(line: LineOdds, pays: Numeral) -> dict[str, Figure]:
        against = None if line.odds_against is None else style.text(Against(line.odds_against))
        return {
            "Line": line.name,
            "Pays": pays,
            "In all, to 1": net_win(bet, line) if bet.pays_amounts else None,
            "Ways": numeral(line.ways) if with_ways else None,
            "Probability": Chance(line.probability),
            "Contribution": Fine(line.contribution),
            "Chance": style.one_in(line.probability),
            "True odds against": against and Numeral(f"{against} to 1"),
        }

    return table_of(list(map(row, odds.lines, line_payouts(bet, odds, terms, style))))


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
