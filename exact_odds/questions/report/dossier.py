"""Works out the figures of a math report that the paytables do not already hold."""

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from exact_odds.bets.bet import detail_needed
from exact_odds.document.analysis import Analysis, analysis_of
from exact_odds.engine.examples import example_coups
from exact_odds.errors import InputError, OddsError, located
from exact_odds.game.game import Coup
from exact_odds.game.shoe import Shoe
from exact_odds.options import Options
from exact_odds.pricing.assumptions import Assumptions, with_mean_meter
from exact_odds.pricing.odds import BetOdds, bet_odds
from exact_odds.questions.removal import (
    bet_removal,
    can_lose_a_card,
    detail_for,
    effects_of,
    simulate_command,
)
from exact_odds.questions.scores import Scores, scores_of
from exact_odds.questions.simulate import USUAL_CUT, cut_cards, tallied
from exact_odds.questions.simulate.counters import counter_for
from exact_odds.questions.simulate.estimates import Purse
from exact_odds.questions.simulate.result import Simulation, simulation_of
from exact_odds.questions.simulate.scoring import Job
from exact_odds.reading.shoes import read_tags
from exact_odds.sessions.bands import band_of

_SHOES, _SEED = 10_000, 1
DECKS_COMPARED = (1, 2, 4, 6, 8, "inf")
SAMPLE_SIZES = (1_000, 10_000, 100_000, 1_000_000, 10_000_000)


class Counted(NamedTuple):
    """A simulation in which a count beats a bet, or else the reason why the report has none.

    `command` repeats that simulation, and `perfect_command` simulates perfect play.
    """

    why_not: str = ""
    perfect_command: str | None = None
    simulation: Simulation | None = None
    command: str = ""


def count_on(key: str, assumptions: Assumptions, options: Options) -> Counted:
    """Simulate the bet's usual counting tags, and keep the result only if they clearly win."""
    alone = assumptions._replace(bets={key: (bet := assumptions.bets[key])})
    if alone.shoe.infinite:
        return Counted("An infinite shoe never changes, so there is nothing to count")
    if bet.multipliers:
        return Counted(
            "No count is simulated, since random multipliers take too long to price before every"
            " coup. That does not make the bet safe: the count command tells what tags win at one"
            " depth of the shoe"
        )
    if not (perfect := simulate_command(key, alone, options, None)):
        return Counted("No count is simulated, since this report is of some coups only")
    try:
        cuts = cut_cards(USUAL_CUT, alone, alone.game.burn)
    except OddsError:
        return Counted("No count is simulated, since this shoe is too small or too large to deal")
    if detail_needed(bet).suits:
        return Counted("A count on suits is not simulated here", perfect)
    if not (tags := bet_removal(key, alone, None).usual_tags):
        return Counted("Every card has the same effect, so no tags follow this bet", perfect)
    no_win = Counted("The best tags up to level 2 were not seen to win", perfect)
    try:
        counter = counter_for(alone, read_tags(tags.tags, alone.shoe))
    except OddsError:
        return Counted("No count was found at which the best tags up to level 2 win", perfect)
    if counter.trigger is None:
        return no_win
    job = Job(alone, None, {key: counter}, cuts, _SHOES, _SEED, alone.game.burn)
    simulation = simulation_of(job, tallied(job), Purse())
    won = simulation.bets[key].net_per_shoe
    is_seen_to_win = won.standard_error and (won.estimate or 0) > 2 * won.standard_error
    command = simulate_command(key, alone, options, tags, shoes=_SHOES, seed=_SEED)
    return Counted("", perfect, simulation, command) if command and is_seen_to_win else no_win


class Band(NamedTuple):
    """The range in which the RTP observed over this many `bets` should fall.

    Both ends are accurate to within `error`.
    """

    bets: int
    low: Fraction
    high: Fraction
    error: Fraction


class BetDossier(NamedTuple):
    examples: list[Coup | None]  # by line
    bands: list[Band]
    edges_by_decks: dict[str, Fraction | None]
    effects: dict[str, Fraction | None] | None
    counted: Counted


class Dossier(NamedTuple):
    analysis: Analysis
    scores: Scores
    confidence: Fraction
    bets: Mapping[str, BetDossier]


def bands(odds: BetOdds, confidence: Fraction) -> list[Band]:
    """Find the RTP band for each sample size, except those too large for this confidence."""
    computed = []
    for bets in SAMPLE_SIZES:
        if ends := band_of(odds.payoff, bets, (1 - confidence) / 2):
            low, high = (odds.rtp_of(end.value / bets) for end in ends)
            error = max(end.bound for end in ends) / bets / (1 + odds.fee)
            computed.append(Band(bets, low, high, error))
    return computed


def dossier_of(assumptions: Assumptions, confidence: Fraction, options: Options) -> Dossier:
    analysis = analysis_of(assumptions)
    bets, can_remove = {}, can_lose_a_card(assumptions)
    for key, odds in analysis.bets.items():
        bets[key] = BetDossier(
            examples=_examples(key, assumptions),
            bands=bands(odds, confidence),
            edges_by_decks={str(n): _edge_on(n, key, assumptions) for n in DECKS_COMPARED},
            effects=effects_of(key, assumptions, odds.house_edge) if can_remove else None,
            counted=count_on(key, assumptions, options),
        )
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
        by_line = example_coups(bet.selector, shoe, assumptions.coups, assumptions.game)
    shown = shoe.detail._replace(suits=detail_for(key, assumptions).suits)
    coups = (by_line.get(place) for place in range(len(bet.lines) + 1))
    return [Coup(*(tuple(map(shown.blur, hand)) for hand in c)) if c else None for c in coups]
