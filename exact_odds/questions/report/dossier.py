"""The parts of a bet's section that take more calculation than its paytable does."""

from fractions import Fraction
from statistics import NormalDist
from typing import NamedTuple

from exact_odds.document import Chart, Heading, Table, bars
from exact_odds.document.analysis import Analysis
from exact_odds.document.assumed import tags_as_typed
from exact_odds.document.figures import Figure, Fine, fine, in_full, percent_in_full, rounded_up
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
from exact_odds.questions.report.parts import Code, Part
from exact_odds.questions.simulate import USUAL_CUT, cut_cards, tallied
from exact_odds.questions.simulate.counters import counter_for
from exact_odds.questions.simulate.estimates import Purse
from exact_odds.questions.simulate.result import figures_table, play_charts, simulation_of
from exact_odds.questions.simulate.scoring import Job
from exact_odds.questions.simulate.summary import in_words
from exact_odds.reading.shoes import read_tags
from exact_odds.sessions.bands import band_of

_SHOES, _SEED = 10_000, 1
DECKS_COMPARED = (1, 2, 4, 6, 8, "inf")
SAMPLE_SIZES = (1_000, 10_000, 100_000, 1_000_000, 10_000_000)


class Dossier(NamedTuple):
    """What a report is written from."""

    analysis: Analysis
    confidence: Fraction
    options: Options

    @property
    def z(self) -> float:
        """The two-sided z of the confidence level."""
        return NormalDist().inv_cdf(float((1 + self.confidence) / 2))


def examples_of(key: str, assumptions: Assumptions) -> list[Coup | None]:
    """Find a coup for each of the bet's lines, or None where no coup reaches it."""
    bet, shoe = assumptions.bets[key], assumptions.shoe
    with located(f"cannot find example coups for {key}"):
        by_line = example_coups(bet.selector, shoe, assumptions.coups, assumptions.game)
    shown = shoe.detail._replace(suits=detail_for(key, assumptions).suits)
    coups = (by_line.get(place) for place in range(len(bet.lines) + 1))
    return [Coup(*(tuple(map(shown.blur, hand)) for hand in c)) if c else None for c in coups]


class Band(NamedTuple):
    """The range in which the RTP observed over this many `bets` should fall.

    Both ends are accurate to within `error`.
    """

    bets: int
    low: Fraction
    high: Fraction
    error: Fraction


def bands(odds: BetOdds, confidence: Fraction) -> list[Band]:
    """Find the RTP band for each sample size, except those too large for this confidence."""
    computed = []
    for bets in SAMPLE_SIZES:
        if ends := band_of(odds.payoff, bets, (1 - confidence) / 2):
            low, high = (odds.rtp_of(end.value / bets) for end in ends)
            error = max(end.bound for end in ends) / bets / (1 + odds.fee)
            computed.append(Band(bets, low, high, error))
    return computed


def band_parts(odds: BetOdds, confidence: Fraction) -> list[Part]:
    level = percent_in_full(confidence)
    rows: list[list[Figure]] = []
    for bets, low, high, error in bands(odds, confidence):
        within = f", within {rounded_up(100 * error):f}%" if error else ""
        rows.append([bets, Fine(low), Fine(odds.rtp), Fine(high), f"true distribution{within}"])
    note = (
        f"With {level} confidence, the RTP observed over n independent coups bet lies in this band."
        " It runs between percentiles of the true distribution, not of a normal curve, which"
        " misleads where an award is rare."
    )
    if left_out := SAMPLE_SIZES[len(rows) :]:
        note += (
            f" From {left_out[0]:,} coups up it is left out: at so high a confidence, the rounding"
            " in its calculation could hide the tails."
        )
    table = Table(("Coups", "Low", "Exact RTP", "High", "Method"), rows)
    return [Heading("Observed RTP"), note, Chart("band", table, f"The {level} band")]


def sensitivity_parts(key: str, assumptions: Assumptions, odds: BetOdds) -> list[Part]:
    headings = ["Infinite" if decks == "inf" else str(decks) for decks in DECKS_COMPARED]
    edges = [fine(_edge_on(decks, key, assumptions)) for decks in DECKS_COMPARED]
    parts: list[Part] = [
        Heading("House edge by number of fresh decks"),
        Table(["Decks", *headings], [["House edge", *edges]]),
        Heading("Effects of removal"),
    ]
    if not can_lose_a_card(assumptions):
        return [*parts, "These need a finite shoe of more than six cards."]
    effects = effects_of(key, assumptions, odds.house_edge)
    rows = [(label, fine(effect)) for label, effect in _suits_merged(effects).items()]
    title = "Change in the bettor's expectation when one card is removed"
    return [*parts, bars(Table(("Value" if "0" in effects else "Card", "Effect"), rows), title)]


def _edge_on(decks: int | str, key: str, assumptions: Assumptions) -> Fraction | None:
    try:
        shoe, alone = Shoe.from_decks(decks), {key: assumptions.bets[key]}
        terms = with_mean_meter(assumptions.terms, alone, shoe, assumptions.tableau)
        return bet_odds(key, assumptions._replace(shoe=shoe, terms=terms)).house_edge
    except InputError:  # the bet cannot be placed on so few cards
        return None


def _suits_merged(effects: dict[str, Fraction | None]) -> dict[str, Fraction | None]:
    """Join the four suits of a rank into one row, wherever their effects of removal are equal."""
    by_rank: dict[str, dict[str, Fraction | None]] = {}
    for label, effect in effects.items():
        by_rank.setdefault(label.rstrip("cdhs"), {})[label] = effect
    merged: dict[str, Fraction | None] = {}
    for rank, suits in by_rank.items():
        first, *others = suits.values()
        merged |= {f"{rank}, any suit": first} if set(others) == {first} else suits
    return merged


def counting_parts(key: str, assumptions: Assumptions, options: Options) -> list[Part]:
    """Simulate the bet's usual counting tags, and show the result only if they clearly win."""
    bet = assumptions.bets[key]
    alone = assumptions._replace(bets={key: bet})
    if alone.shoe.infinite:
        return _not_counted("An infinite shoe never changes, so there is nothing to count")
    if bet.multipliers:
        return _not_counted(
            "No count is simulated, since random multipliers take too long to price before every"
            " coup. That does not make the bet safe: the count command tells what tags win at one"
            " depth of the shoe"
        )
    if not (perfect := simulate_command(key, alone, options, None)):
        return _not_counted("No count is simulated, since this report is of some coups only")
    try:
        cuts = cut_cards(USUAL_CUT, alone, alone.game.burn)
    except OddsError:
        return _not_counted(
            "No count is simulated, since this shoe is too small or too large to deal"
        )
    if bet.detail_needed.suits:
        return _not_counted("A count on suits is not simulated here", perfect)
    if not (tags := bet_removal(key, alone, None).usual_tags):
        return _not_counted("Every card has the same effect, so no tags follow this bet", perfect)
    no_win = _not_counted("The best tags up to level 2 were not seen to win", perfect)
    try:
        counter = counter_for(alone, read_tags(tags.tags, alone.shoe))
    except OddsError:
        return _not_counted("No count was found at which the best tags up to level 2 win", perfect)
    if counter.trigger is None:
        return no_win
    job = Job(alone, None, {key: counter}, cuts, _SHOES, _SEED, alone.game.burn)
    run = simulation_of(job, tallied(job), Purse())
    won = run.bets[key].net_per_shoe
    if not won.standard_error or (won.estimate or 0) <= 2 * won.standard_error:
        return no_win
    assert run.tags and run.trigger is not None
    return [
        Heading("Counting (simulated)"),
        f"This section alone is simulated: {run.shoes:,} shoes, from seed {run.seed}. The tags are"
        f" {tags_as_typed(run.tags)}, the bet is placed from a true count of"
        f" {in_full(run.trigger)}, and the cut card stands {run.cut_card} cards from the end.",
        " ".join(in_words(run, key)),
        figures_table("Figure", run.bets[key]),
        *play_charts(run.bets[key]),
        Code(simulate_command(key, alone, options, tags, shoes=_SHOES, seed=_SEED)),
        "That is what one count wins. Perfect play, which goes by all the unseen cards, wins more."
        " This command tells how much:",
        Code(perfect),
    ]


def _not_counted(reason: str, perfect: str = "") -> list[Part]:
    """Say why no count is shown, and give the command that simulates `perfect` play, if any."""
    if not perfect:
        return [Heading("Counting"), f"{reason}."]
    return [
        Heading("Counting"),
        f"{reason}. That does not make it safe: perfect play, which goes by all the unseen cards,"
        " may still beat it. This command tells:",
        Code(perfect),
    ]
