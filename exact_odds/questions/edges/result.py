"""The odds of one coup, as data and as the main command's summary."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from exact_odds.bets.bet import Bet
from exact_odds.catalog import catalog_tableau, load_bet
from exact_odds.document.assumed import document_on
from exact_odds.document.blocks import Block, Document, Fact, Table, data_of
from exact_odds.document.figures import (
    Chance,
    Figure,
    Fine,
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
from exact_odds.document.payouts import pays_summary
from exact_odds.document.result import Result
from exact_odds.game.coup import OUTCOMES
from exact_odds.game.game import label_of
from exact_odds.pricing.assumptions import Assumptions
from exact_odds.pricing.odds import BetOdds, LineOdds, Odds


@dataclass(frozen=True, repr=False)
class Analysis(Result):
    """The odds of one coup. `outcomes` has each hand and "tie"; `bets` has each key."""

    assumptions: Assumptions
    total_ways: int | None
    outcomes: Mapping[str, Odds]
    bets: Mapping[str, BetOdds]

    def document(self, style: Style) -> Document:
        records = (
            {"bet": key, "pays": bet_pays(key, self, as_typed=False)}
            | data_of(statistics(odds))
            | in_money(self, odds)
            | {"exact_house_edge": Numeral(odds.house_edge)}
            for key, odds in self.bets.items()
        )
        blocks = [*edges_blocks(self, style), _with_plain_zeros(outcomes_table(self))]
        return document_on(self.assumptions, analysis_data(self), blocks, records)


def odds_data(odds: Odds | LineOdds) -> dict[str, Figure]:
    return {"ways": numeral(odds.ways), "probability": Share(odds.probability)}


def statistics(odds: BetOdds) -> list[Fact]:
    """For a reader, a rare event or a slight edge must not look like none: hence the kinds."""

    def part(key: str, label: str, kind: type[Fine]) -> Fact:
        value = getattr(odds, key)
        return Fact(key, label, share(value), "always pushes" if value is None else kind(value))

    return [
        part("house_edge", "House edge", Fine),
        part("house_edge_resolved", "House edge without pushes", Fine),
        part("rtp", "Return to player (RTP)", Fine),
        part("hit_frequency", "Hit frequency", Chance),
        part("push_frequency", "Push frequency", Chance),
        part("offer_frequency", "Offer frequency", Chance),
        Fact("variance", "Variance", odds.variance),
        Fact("standard_deviation", "Standard deviation", Root(odds.variance)),
    ]


def in_money(analysis: Analysis, odds: BetOdds) -> dict[str, Figure]:
    stake = analysis.assumptions.terms.stake
    return {"expected_net": -odds.house_edge * stake} if stake else {}


def line_data(line: LineOdds) -> dict[str, Figure]:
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
                **data_of(statistics(odds)),
                **in_money(analysis, odds),
                "lines": list(map(line_data, odds.lines)),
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
    return table.only(kept)


def outcomes_table(analysis: Analysis) -> Table:
    rows: list[list[Figure]] = [
        [label_of(name), numeral(odds.ways), Chance(odds.probability)]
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


def _own_bets_note(analysis: Analysis, style: Style) -> list[str]:
    """At the usual payouts 7 Up seems to be a gift, which no casino deals."""
    assumed = analysis.assumptions
    if not assumed.tableau.printed or assumed.tableau != catalog_tableau("7-up"):
        return []
    usual = [key for key in OUTCOMES if assumed.bets.get(key) == load_bet(key)]
    own = " ".join(style.naming("bets", f"7-up-{key}") for key in usual)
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
    blocks += fee_notes(bets) + favor_notes(bets, style) + _own_bets_note(analysis, style)
    blocks += [
        f"The {key} bet is offered on {style.text(Chance(odds.offer_frequency))} of these coups;"
        " its figures are per bet placed."
        for key, odds in bets.items()
        if odds.offer_frequency != 1
    ]
    if stake := analysis.assumptions.terms.stake:
        nets = [[key, *in_money(analysis, odds).values()] for key, odds in bets.items()]
        blocks.append(Table(("Bet", f"Expected net on {in_full(stake)}"), nets))
    if not style.exact:
        exact = [[key, Numeral(odds.house_edge)] for key, odds in bets.items()]
        blocks.append(Table(("Bet", "Exact house edge"), exact))
    return blocks
