"""The figures of a math report that the paytables do not already hold."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from math import sqrt
from statistics import NormalDist
from typing import NamedTuple

from exact_odds.analysis.edges import Analysis, BetOdds, LineOdds, analysis_of, bet_odds
from exact_odds.analysis.events import Scores, scores_of
from exact_odds.analysis.removal import can_lose_a_card, detail_for, effects_of
from exact_odds.assumptions import Assumptions
from exact_odds.engine.examples import example_coups
from exact_odds.errors import InputError, located
from exact_odds.game.coup import Coup
from exact_odds.game.shoe import Shoe

DECKS_COMPARED = (1, 2, 4, 6, 8, "inf")
SAMPLE_SIZES = (1_000, 10_000, 100_000, 1_000_000, 10_000_000)
FEWEST_HITS = 10  # the usual rule of thumb for a normal approximation


class Band(NamedTuple):
    """Where the RTP observed over so many bets should fall, by a normal approximation."""

    bets: int
    low: float
    high: float
    rarest_hits: Fraction  # expected, of the rarest award

    @property
    def reliable(self) -> bool:
        return self.rarest_hits >= FEWEST_HITS


class BetDossier(NamedTuple):
    examples: list[Coup | None]  # by line
    volatility_index: float
    bands: list[Band]
    edges_by_decks: dict[str, Fraction | None]
    effects: dict[str, Fraction | None] | None


class Dossier(NamedTuple):
    analysis: Analysis
    scores: Scores
    confidence: Fraction
    bets: Mapping[str, BetDossier]


def z_score(confidence: Fraction) -> float:
    """The two-sided z: this share of a normal distribution lies within z of its mean."""
    return NormalDist().inv_cdf(float((1 + confidence) / 2))


def awards(odds: BetOdds) -> list[LineOdds]:
    return [line for line in odds.lines if line.pays > 0 and line.probability]


def rarest_award(odds: BetOdds) -> LineOdds | None:
    return min(awards(odds), key=lambda line: line.probability, default=None)


def band(odds: BetOdds, bets: int, confidence: Fraction) -> Band:
    reach = z_score(confidence) * odds.standard_deviation / sqrt(bets)
    rarest = rarest_award(odds)
    hits = bets * (rarest.probability if rarest else Fraction(1))
    return Band(bets, odds.rtp - reach, odds.rtp + reach, hits)


def dossier_of(assumptions: Assumptions, confidence: Fraction) -> Dossier:
    analysis = analysis_of(assumptions)
    bets = {
        key: BetDossier(
            examples=_examples(key, assumptions),
            volatility_index=z_score(confidence) * odds.standard_deviation,
            bands=[band(odds, size, confidence) for size in SAMPLE_SIZES],
            edges_by_decks={str(n): _edge_on(n, key, assumptions) for n in DECKS_COMPARED},
            effects=effects_of(key, assumptions, odds.house_edge)
            if can_lose_a_card(assumptions)
            else None,
        )
        for key, odds in analysis.bets.items()
    }
    return Dossier(analysis, scores_of(assumptions), confidence, bets)


def _edge_on(decks: int | str, key: str, assumptions: Assumptions) -> Fraction | None:
    try:
        return bet_odds(key, replace(assumptions, shoe=Shoe.from_decks(decks))).house_edge
    except InputError:  # the bet cannot be placed on so few cards
        return None


def _examples(key: str, assumptions: Assumptions) -> list[Coup | None]:
    bet, shoe = assumptions.bets[key], assumptions.shoe
    with located(f"cannot find example coups for {key}"):
        found = example_coups(bet.selector, shoe, assumptions.coups)
    shown = shoe.detail._replace(suits=detail_for(key, assumptions).suits)
    coups = (found.get(place) for place in range(len(bet.lines) + 1))
    return [Coup(*(tuple(map(shown.blur, hand)) for hand in c)) if c else None for c in coups]
