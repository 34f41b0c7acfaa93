"""The figures of a math report that the paytables do not already hold."""

from collections.abc import Mapping
from fractions import Fraction
from statistics import NormalDist
from typing import Any, NamedTuple

from exact_odds.engine.examples import example_coups
from exact_odds.errors import InputError, located
from exact_odds.game.coup import Coup
from exact_odds.game.shoe import Shoe
from exact_odds.pricing.assumptions import Assumptions
from exact_odds.pricing.meters import with_mean_meter
from exact_odds.pricing.odds import BetOdds, bet_odds
from exact_odds.questions.edges import analysis_of
from exact_odds.questions.edges.result import Analysis
from exact_odds.questions.removal import can_lose_a_card, detail_for, effects_of
from exact_odds.questions.report.counting import Counted, count_on
from exact_odds.questions.scores import Scores, scores_of
from exact_odds.sessions.bands import band_of

DECKS_COMPARED = (1, 2, 4, 6, 8, "inf")
SAMPLE_SIZES = (1_000, 10_000, 100_000, 1_000_000, 10_000_000)


class Band(NamedTuple):
    """Where the RTP observed over so many bets should fall. Each end is true to within `error`."""

    bets: int
    low: Fraction
    high: Fraction
    error: Fraction


class BetDossier(NamedTuple):
    examples: list[Coup | None]  # by line
    volatility_index: float
    bands: list[Band]
    edges_by_decks: dict[str, Fraction | None]
    effects: dict[str, Fraction | None] | None
    counted: Counted


class Dossier(NamedTuple):
    analysis: Analysis
    scores: Scores
    confidence: Fraction
    bets: Mapping[str, BetDossier]


def z_score(confidence: Fraction) -> float:
    """The two-sided z: this share of a normal distribution lies within z of its mean."""
    return NormalDist().inv_cdf(float((1 + confidence) / 2))


def bands(odds: BetOdds, confidence: Fraction) -> list[Band]:
    """A band for each sample size, but for those too large for so high a confidence."""
    found = []
    for bets in SAMPLE_SIZES:
        if ends := band_of(odds.payoff, bets, (1 - confidence) / 2):
            low, high = (odds.rtp_of(end.value / bets) for end in ends)
            error = max(end.bound for end in ends) / bets / (1 + odds.fee)
            found.append(Band(bets, low, high, error))
    return found


def dossier_of(
    assumptions: Assumptions, confidence: Fraction, options: Mapping[str, Any] = {}
) -> Dossier:
    analysis = analysis_of(assumptions)
    bets = {
        key: BetDossier(
            examples=_examples(key, assumptions),
            volatility_index=z_score(confidence) * odds.standard_deviation,
            bands=bands(odds, confidence),
            edges_by_decks={str(n): _edge_on(n, key, assumptions) for n in DECKS_COMPARED},
            effects=effects_of(key, assumptions, odds.house_edge)
            if can_lose_a_card(assumptions)
            else None,
            counted=count_on(key, assumptions, options),
        )
        for key, odds in analysis.bets.items()
    }
    return Dossier(analysis, scores_of(assumptions), confidence, bets)


def _edge_on(decks: int | str, key: str, assumptions: Assumptions) -> Fraction | None:
    try:
        shoe, alone = Shoe.from_decks(decks), {key: assumptions.bets[key]}
        terms = with_mean_meter(assumptions.terms, alone, shoe, assumptions.tableau)
        return bet_odds(key, assumptions._replace(shoe=shoe, terms=terms)).house_edge
    except InputError:  # the bet cannot be placed on so few cards
        return None


def _examples(key: str, assumptions: Assumptions) -> list[Coup | None]:
    bet, shoe = assumptions.bets[key], assumptions.shoe
    with located(f"cannot find example coups for {key}"):
        found = example_coups(bet.selector, shoe, assumptions.coups, assumptions.game)
    shown = shoe.detail._replace(suits=detail_for(key, assumptions).suits)
    coups = (found.get(place) for place in range(len(bet.lines) + 1))
    return [Coup(*(tuple(map(shown.blur, hand)) for hand in c)) if c else None for c in coups]
