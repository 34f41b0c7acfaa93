"""Lays out the section of a math report that covers one bet."""

from fractions import Fraction
from statistics import NormalDist

from exact_odds.bets.bet import Bet, has_jackpot, pays_amounts, with_paytable
from exact_odds.bets.settlement import Terms
from exact_odds.bets.wording import condition_in_words
from exact_odds.document import Chart, Facts, Heading, Table, bars
from exact_odds.document.analysis import Analysis, headline, net_win, statistics_facts
from exact_odds.document.assumed import tags_as_typed
from exact_odds.document.figures import (
    Against,
    Figure,
    Fine,
    Numeral,
    Share,
    Style,
    amount_text,
    exact_text,
    fine,
    in_full,
    numeral,
    payout_text,
    percent_in_full,
    rounded_up,
)
from exact_odds.document.payouts import line_payouts, payout_notes
from exact_odds.game.cards import SUITS, total_of
from exact_odds.game.game import Coup, Game
from exact_odds.pricing.assumptions import Assumptions, meter_of
from exact_odds.pricing.odds import BetOdds, bet_odds, top_award
from exact_odds.questions.report.dossier import SAMPLE_SIZES, Band, BetDossier, Counted, Dossier
from exact_odds.questions.report.parts import ODDS_AGAINST, PAYS, VOLATILITY, Code, Live, Part
from exact_odds.questions.simulate.result import figures_table, play_charts
from exact_odds.questions.simulate.summary import in_words

_PAYTABLE_COLUMNS = ("Line", "Ways", "Probability", "Chance", ODDS_AGAINST, PAYS, "Contribution")
_RARE = Fraction(1, 100_000_000)
_SYMBOLS = dict(zip(SUITS, "♣♦♥♠", strict=True))


def _coup_text(coup: Coup | None, game: Game) -> str:
    if coup is None:
        return "None: no coup reaches this line"
    return "\n".join(
        f"{hand.title()} {' '.join(c.rank + _SYMBOLS.get(c.suit or '', '') for c in cards)}"
        + (f" = {total_of(cards)}" if cards[1:] else "")
        for hand, cards in zip(game.hands, coup, strict=True)
    )


def _rules(bet: Bet, odds: BetOdds, extras: BetDossier, terms: Terms, style: Style) -> list[Part]:
    payouts = line_payouts(bet, odds, terms, style)
    conditions = [condition_in_words(line.when, bet.game) for line in bet.lines]
    conditions.append("No line above matches")
    names = [line.name for line in odds.lines]
    examples = [_coup_text(coup, bet.game) for coup in extras.examples]
    rows = list(zip(names, conditions, payouts, examples, strict=True))
    notes = [bet.rule] if bet.rule else []
    if bet.offered:
        when = condition_in_words(bet.offered, bet.game)
        notes.append(f"Offered only on these coups, with figures per bet placed: {when}.")
    notes += ["The first line that matches pays; payouts are net of any commission and rounding."]
    return [
        " ".join(notes),
        *payout_notes(bet, terms),
        Table(("Line", "When", "Pays", "Example coup"), rows),
        *([f"Source of the paytable: {bet.source}"] if bet.source else []),
    ]


def _paytable(bet: Bet, odds: BetOdds, style: Style) -> list[Part]:
    rows: list[list[Figure]] = [
        [
            line.name,
            numeral(line.ways),
            Fine(line.probability),
            style.one_in(line.probability),
            None if line.odds_against is None else Against(line.odds_against),
            net_win(bet, line),
            Fine(line.contribution),
        ]
        for line in odds.lines
    ]
    ways = sum(line.ways or 0 for line in odds.lines)
    total = numeral(ways or None), Share(Fraction(1)), None, None, None, Fine(-odds.house_edge)
    table = Table(_PAYTABLE_COLUMNS, [*rows, ["Total", *total]]).without_empty_columns()
    title = "Contribution to the bettor's expectation: probability times payout"
    blocks: list[Part] = [Heading("Paytable")]
    if bet.multipliers:
        blocks.append("A multiplied line's payout is its average.")
    if pays_amounts(bet):
        blocks.append("Payouts here are net wins per unit staked, with any jackpot and envy.")
    if bet.fee:
        title = title.replace("payout", "(payout less fee)")
        blocks.append(Live("fee", Facts([("Fee", Fine(bet.fee))])))
    return [*blocks, Live("paytable", bars(table, title, column=-1))]


def _top_award(bet: Bet, odds: BetOdds, style: Style) -> list[tuple[str, Figure]]:
    if not (award := top_award(odds)):
        return []
    top, chance = award
    lines = zip(bet.lines, odds.lines, strict=False)
    for_one = any(line.for_one for line, priced in lines if priced.pays == top)
    pays = payout_text(round(top, 2) if pays_amounts(bet) else top, for_one)
    return [(f"Odds of the top award, {pays}", style.one_in(chance))]


def _statistics(bet: Bet, odds: BetOdds, confidence: Fraction, style: Style) -> list[Part]:
    z = NormalDist().inv_cdf(float((1 + confidence) / 2))  # two-sided
    index_label = f"{VOLATILITY} at {percent_in_full(confidence)} (z = {z:.4f})"
    volatility = (index_label, z * odds.standard_deviation)
    facts = [*statistics_facts(odds)[:-1], volatility, *_top_award(bet, odds, style)]
    return [Heading("Statistics"), Live("statistics", Facts(facts), odds, z)]


def _rare_awards(odds: BetOdds, style: Style) -> list[Part]:
    awards = {line.name: line.probability for line in odds.lines if line.pays > 0}
    if (top := top_award(odds)) and top[1] not in awards.values():  # it is a multiplied one
        awards["The top award"] = top[1]
    return [
        f"{name} is rarer than 1 in 100 million: its chance is {style.one_in(chance)}. Check"
        " whether your regulator allows so rare an award."
        for name, chance in awards.items()
        if 0 < chance < _RARE
    ]


def _paytables(key: str, assumptions: Assumptions, style: Style) -> list[Part]:
    """Set the bet's payouts beside those of its other paytables."""
    bet = assumptions.bets[key]
    others = {
        table.name: with_paytable(bet, table)
        for table in bet.paytables
        if table.name != bet.paytable
    }
    if not others:
        return []
    columns: list[list[Figure]] = [
        [*bet.line_names, "House edge", "Hit frequency", "Standard deviation"]
    ]
    for version in (bet, *others.values()):
        alone = assumptions._replace(bets={key: version})
        odds = bet_odds(key, alone)
        columns.append(
            [
                *line_payouts(version, odds, alone.terms, style),
                *(figure for _, figure in headline(odds).pairs),
            ]
        )
    sources = [
        f"Source of {name}: {other.source}"
        for name, other in others.items()
        if other.source not in (None, bet.source)
    ]
    return [
        Heading("Other paytables"),
        Table(("Line", "As above", *others), list(zip(*columns, strict=True))),
        *sources,
    ]


def _bands(odds: BetOdds, extras: BetDossier, confidence: Fraction) -> list[Part]:
    level = percent_in_full(confidence)
    rows: list[list[Figure]] = [
        [band.bets, *map(Fine, (band.low, odds.rtp, band.high)), _band_method(band)]
        for band in extras.bands
    ]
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


def _band_method(band: Band) -> str:
    if not band.error:
        return "true distribution"
    return f"true distribution, within {rounded_up(100 * band.error):f}%"


def _sensitivity(extras: BetDossier) -> list[Part]:
    decks = [name.replace("inf", "Infinite") for name in extras.edges_by_decks]
    blocks: list[Part] = [
        Heading("House edge by number of fresh decks"),
        Table(["Decks", *decks], [["House edge", *map(fine, extras.edges_by_decks.values())]]),
        Heading("Effects of removal"),
    ]
    if extras.effects is None:
        return [*blocks, "These need a finite shoe of more than six cards."]
    rows = [(label, fine(effect)) for label, effect in _suits_merged(extras.effects).items()]
    title = "Change in the bettor's expectation when one card is removed"
    card = "Value" if "0" in extras.effects else "Card"
    return [*blocks, bars(Table((card, "Effect"), rows), title)]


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


def _exact_fractions(bet: Bet, odds: BetOdds) -> list[Part]:
    figures = {"House edge": odds.house_edge, "RTP": odds.rtp, "Variance": odds.variance}
    conditions = [*(Code(line.when.text) for line in bet.lines), ""]
    rows = [
        [line.name, when, Numeral(line.probability)]
        for line, when in zip(odds.lines, conditions, strict=True)
    ]
    offered = [("Offered when", Code(bet.offered.text))] if bet.offered else []
    return [
        Heading("Exact fractions"),
        Facts([*((label, exact_text(value)) for label, value in figures.items()), *offered]),
        Table(("Line", "Condition", "Probability"), rows),
    ]


def bet_parts(key: str, dossier: Dossier, style: Style) -> list[Part]:
    analysis, extras = dossier.analysis, dossier.bets[key]
    bet, odds = analysis.assumptions.bets[key], analysis.bets[key]
    return [
        headline(odds),
        *_rules(bet, odds, extras, analysis.assumptions.terms_for(key), style),
        *_paytable(bet, odds, style),
        *_statistics(bet, odds, dossier.confidence, style),
        *_rare_awards(odds, style),
        *_paytables(key, analysis.assumptions, style),
        *_meter(key, analysis, style),
        *_bands(odds, extras, dossier.confidence),
        *_sensitivity(extras),
        *_counting(key, extras.counted),
        *_exact_fractions(bet, odds),
    ]


def _meter(key: str, analysis: Analysis, style: Style) -> list[Part]:
    assumed, odds = analysis.assumptions, analysis.bets[key]
    bet, terms = assumed.bets[key], assumed.terms
    if terms.meter_seed is None or terms.jackpot is None or not has_jackpot(bet):
        return []
    lines = zip(bet.lines, odds.lines, strict=False)
    shares = [(line.jackpot, priced.probability) for line, priced in lines if line.jackpot]
    paid_out = sum(share * chance for share, chance in shares)
    rtp_per_unit = Fraction(paid_out) / (terms.stake or 1) / (1 + bet.fee)  # of the meter
    fixed = odds.rtp - rtp_per_unit * terms.jackpot
    meter = meter_of(key, bet, assumed.full_shoe, assumed.tableau)
    from_seeds = rtp_per_unit * meter.mean(terms.meter_seed, Fraction(0))
    hits = sum(chance for _, chance in shares)
    even = max((1 - fixed) / rtp_per_unit, Fraction(0)) if rtp_per_unit else None
    facts: list[tuple[str, Figure]] = [
        ("Return at the seed", Fine(fixed + rtp_per_unit * terms.meter_seed)),
        ("Return at the mean meter", Fine(odds.rtp)),
        ("Of that, from fixed payouts", Fine(fixed)),
        ("Of that, from seeds", Fine(from_seeds)),
        ("Of that, from contributions", Fine(odds.rtp - fixed - from_seeds)),
        ("Mean meter", Numeral(amount_text(round(terms.jackpot, 2)))),
        ("Break-even meter", "none" if even is None else Numeral(amount_text(round(even, 2)))),
        ("The meter pays", style.one_in(Fraction(hits))),
        ("The whole meter is won", style.one_in(meter.starts_again)),
    ]
    return [
        Heading("The meter"),
        "Each stake feeds the meter before its coup, a line takes its share out, and a line that"
        " takes it all starts it again from the seed. The mean is the long-run one.",
        Facts(facts),
    ]


def _counting(key: str, counted: Counted) -> list[Part]:
    if not counted.perfect_command:
        return [Heading("Counting"), f"{counted.why_not}."]
    if not counted.simulation:
        return [
            Heading("Counting"),
            f"{counted.why_not}. That does not make it safe: perfect play, which goes by all the"
            " unseen cards, may still beat it. This command tells:",
            Code(counted.perfect_command),
        ]
    run, bet = counted.simulation, counted.simulation.bets[key]
    assert run.tags and run.trigger is not None
    tags = tags_as_typed(run.tags)
    return [
        Heading("Counting (simulated)"),
        f"This section alone is simulated: {run.shoes:,} shoes, from seed {run.seed}. The tags are"
        f" {tags}, the bet is placed from a true count of {in_full(run.trigger)}, and the cut card"
        f" stands {run.cut_card} cards from the end.",
        " ".join(in_words(run, key)),
        figures_table("Figure", bet),
        *play_charts(bet),
        Code(counted.command),
        "That is what one count wins. Perfect play, which goes by all the unseen cards, wins more."
        " This command tells how much:",
        Code(counted.perfect_command),
    ]
