"""The odds of some bets on one coup, and the views of them that several questions share."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

from exact_odds.bets.bet import LOSE, Bet, Line
from exact_odds.bets.expression import Expression
from exact_odds.bets.settlement import Terms
from exact_odds.catalog import catalog_tableau, load_bet
from exact_odds.document import (
    Block,
    Document,
    Fact,
    Result,
    Table,
    Tiles,
    data_of,
    shown,
    table_of,
)
from exact_odds.document.assumed import document_on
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
    payout_text,
    percent_in_full,
    share,
)
from exact_odds.engine import Coups, joint, marginals
from exact_odds.errors import LimitError, Problem, warn
from exact_odds.game.game import OUTCOMES, label_of
from exact_odds.game.shoe import Shoe
from exact_odds.game.tableau import Tableau
from exact_odds.pricing.assumptions import Assumptions
from exact_odds.pricing.odds import BetOdds, LineOdds, Odds, no_such_coup, odds_by_line, odds_of
from exact_odds.wording import quoted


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
        blocks = [*edges_blocks(self, style), outcomes_table(self)]
        return document_on(self.assumptions, analysis_data(self), blocks, records)


def odds_data(odds: Odds | LineOdds) -> dict[str, Figure]:
    return {"ways": numeral(odds.ways), "probability": Share(odds.probability)}


def statistics(odds: BetOdds) -> list[Fact]:
    """List a bet's statistics, so that no rare event or slight edge reads as 0."""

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


def headline(odds: BetOdds) -> Tiles:
    edge, hits, spread = Fine(odds.house_edge), Chance(odds.hit_frequency), Root(odds.variance)
    return Tiles(
        [("House edge", edge), ("Hit frequency", hits), ("Volatility (std. dev.)", spread)]
    )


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
    """The bet's name, followed by its key if the two differ by more than punctuation."""
    same = [*filter(str.isalnum, bet.name.lower())] == [*filter(str.isalnum, key.lower())]
    return bet.name if same else f"{bet.name} ({key})"


def fixed_payout(line: Line, terms: Terms) -> Fraction:
    """What the line pays to 1 with no jackpot, envy or multiplier."""
    has_amounts = line.jackpot or line.envy
    return terms.pays(line._replace(jackpot=Fraction(0), envy=Fraction(0)) if has_amounts else line)


def posted_payout(line: Line, terms: Terms) -> str:
    fixed = fixed_payout(line, terms)
    text = payout_text(fixed, line.for_one)
    if not line.jackpot:
        return text
    besides = "" if fixed == LOSE else f" + {text if fixed else 'the stake'}"
    return f"{percent_in_full(line.jackpot)} of the jackpot{besides}"


def bet_pays(key: str, analysis: Analysis, *, as_typed: bool = True) -> Numeral:
    """Sum up what the bet pays in a few words. With `as_typed`, a "for 1" payout is repeated."""
    bet, odds = analysis.assumptions.bets[key], analysis.bets[key]
    terms = analysis.assumptions.terms_for(key)
    winning = [
        (line if as_typed else line._replace(for_one=False), pays)
        for line, pays, weight in zip(bet.lines, odds.payouts, odds.weights, strict=False)
        if pays > 0 and (weight or not odds.hit_frequency)
    ]
    if not winning:
        return Numeral("nothing")
    lines = [line for line, _ in winning]
    if any(line.jackpot for line in lines):
        top, _ = max(winning, key=lambda pair: pair[1])
        text = f"up to {posted_payout(top, terms)}" if lines[1:] else posted_payout(top, terms)
    else:
        text = _fixed_summary(lines, terms)
    if any(line.multiplied_by for line in lines):
        text += ", multiplied"
    return Numeral(f"{text}, with envy" if bet.has_envy else text)


def _fixed_summary(lines: Sequence[Line], terms: Terms) -> str:
    wins = sorted({pays for line in lines if (pays := fixed_payout(line, terms)) > 0})
    shown = wins[-1:] if len(wins) > 2 else wins
    text = f"{' or '.join(map(in_full, shown))} to 1" if wins else "nothing"
    if any(line.for_one and fixed_payout(line, terms) in shown for line in lines):
        text += f" ({' or '.join(in_full(pays + 1) for pays in shown)} for 1)"
    return f"up to {text}" if len(wins) > 2 else text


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


def outcomes_table(analysis: Analysis) -> Table:
    rows: list[dict[str, Figure]] = [
        {"Outcome": label_of(name), "Ways": numeral(ways), "Probability": Chance(probability)}
        for name, (ways, probability) in analysis.outcomes.items()
    ]
    return table_of(rows)


def _own_bets_note(analysis: Analysis, style: Style) -> list[str]:
    """Point to 7 Up's own bets, since at the usual payouts that game would favor the bettor."""
    assumed = analysis.assumptions
    if not assumed.tableau.printed or assumed.tableau != catalog_tableau("7-up"):
        return []
    usual = [key for key in OUTCOMES if assumed.bets.get(key) == load_bet(key)]
    own = " ".join(style.naming("bets", f"7-up-{key}") for key in usual)
    return [f"7 Up's tables have their own payouts. For those, use {own}."] if usual else []


def edges_blocks(analysis: Analysis, style: Style) -> list[Block]:
    bets = analysis.bets
    rows: list[list[Figure]] = []
    for key, odds in bets.items():
        edges = Fine(odds.house_edge), fine(odds.house_edge_resolved)
        rows.append([key, bet_pays(key, analysis), Chance(odds.hit_frequency), *edges])
    blocks: list[Block] = [Table(("Bet", "Pays", "Wins", "House edge", "Without pushes"), rows)]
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


def analysis_of(assumptions: Assumptions) -> Analysis:
    shoe, outcome_names = assumptions.shoe, assumptions.game.outcomes
    # The outcome has no key. It is counted with the bets, since most of them read only totals.
    selectors = {key: bet.selector for key, bet in assumptions.bets.items()}
    wanted: dict[str | None, Expression] = {None: assumptions.vocabulary.outcome}
    ways = marginals(wanted | selectors, shoe, assumptions.coups)
    if not (total := sum(ways[None].values())):
        raise no_such_coup(assumptions)
    outcomes = {
        name: odds_of(ways[None].get(place, 0), total, assumptions)
        for place, name in enumerate(outcome_names)
    }
    bets = {key: odds_by_line(key, assumptions, ways[key]) for key in assumptions.bets}
    for key, bet in assumptions.bets.items():
        if not bet.is_from_the_catalog:  # which keeps every published line
            _warn_of_unreachable_lines(key, bet, ways[key], assumptions.tableau)
    return Analysis(assumptions, assumptions.shown_ways(total), outcomes, bets)


@lru_cache(maxsize=256)
def _reachable(selector: Expression, tableau: Tableau) -> set[int]:
    try:
        return {line for (line,) in joint([selector], Shoe.from_decks("inf"), Coups(tableau))}
    except LimitError:  # affordable only on the given shoe, so its word must do
        return set()


def _warn_of_unreachable_lines(
    key: str, bet: Bet, matched: Container[int], tableau: Tableau
) -> None:
    """Warn of each line that no coup from any shoe can match, which is a mistake in the bet."""
    printed = tableau.player_first_card
    when = f" with the printed {printed} as Player's first card" if printed else ""
    for place, line in enumerate(bet.lines):
        if place not in matched and place not in _reachable(bet.selector, tableau):
            where = f"{key}, line {place + 1} ({quoted(line.name)})"
            text = (
                f"no coup can reach this line{when}. Its condition never holds, or an earlier line"
                " always matches first."
            )
            warn(Problem(text, (where,), "bets", ("line", place)))


def statistics_facts(odds: BetOdds) -> list[tuple[str, Figure]]:
    idle = "offer_frequency" if odds.offer_frequency == 1 else None
    facts = shown(fact for fact in statistics(odds) if fact.key != idle)
    return [*facts.pairs, ("Exact house edge", Numeral(odds.house_edge))]
