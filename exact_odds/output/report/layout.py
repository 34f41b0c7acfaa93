"""What the report says, and in what order."""

from fractions import Fraction
from typing import NamedTuple

from exact_odds.analysis.dossier import (
    FEWEST_HITS,
    BetDossier,
    Dossier,
    awards,
    rarest_award,
    z_score,
)
from exact_odds.analysis.edges import BetOdds
from exact_odds.assumptions import Assumptions
from exact_odds.bets.bet import Bet
from exact_odds.bets.wording import in_words
from exact_odds.game.cards import SUITS, VALUES, total_of
from exact_odds.game.coup import HANDS, Coup
from exact_odds.game.shoe import count_of
from exact_odds.output.document import Facts, Heading, Table
from exact_odds.output.figures import (
    Figure,
    InFull,
    Numeral,
    Root,
    Share,
    Style,
    exact_text,
    numeral,
    payout_text,
    percent_in_full,
    share,
)
from exact_odds.output.views.assumed import assumed_facts
from exact_odds.output.views.edges import (
    bet_title,
    favor_notes,
    outcomes_table,
    pays_summary,
    statistics_facts,
    without_empty_columns,
)
from exact_odds.output.views.tableau import CHART_LEGEND, chart_table, opening_rules
from exact_odds.version import __version__

TITLE = "Baccarat math report"
_METHODS = {"exact": "true distribution", "normal": "normal curve", "poor": "normal curve (poor)"}
_SYMBOLS = dict(zip(SUITS, "♣♦♥♠", strict=True))


class Chart(NamedTuple):
    """A table with a picture of it: "bars" of one column, a "band", a "heat" map or a "grid"."""

    kind: str
    table: Table
    title: str = ""
    column: str = ""


class Code(str):
    """Text to be typed."""


Part = Heading | Facts | Table | Chart | str


class Section(NamedTuple):
    title: str
    blocks: list[Part]


def sections_of(dossier: Dossier, command: str, style: Style) -> list[Section]:
    bets = (_bet_section(key, dossier, style) for key in dossier.bets)
    return [_summary(dossier, command, style), _game(dossier), *bets]


def _summary(dossier: Dossier, command: str, style: Style) -> Section:
    analysis = dossier.analysis
    rows: list[list[Figure]] = [
        [
            bet_title(key, analysis.assumptions.bets[key]),
            pays_summary(odds),
            *map(share, (odds.rtp, odds.house_edge, odds.house_edge_resolved, odds.hit_frequency)),
            Root(odds.variance),
        ]
        for key, odds in analysis.bets.items()
    ]
    columns = (
        "Bet",
        "Pays",
        "RTP",
        "House edge",
        "Without pushes",
        "Hit frequency",
        "Standard deviation",
    )
    if analysis.total_ways is None:
        counted = "Cards are drawn with replacement, so there are probabilities but no ways."
    else:
        counted = (
            f"Ways are ordered six-card draws, {analysis.total_ways:,} in all; a shorter coup"
            " counts once for every way to fill its unused places."
        )
    return Section(
        "Summary",
        [
            Table(columns, rows),
            *favor_notes(analysis.bets, style),
            Heading("Assumptions"),
            Facts(assumed_facts(analysis.assumptions)),
            Heading("Method"),
            "Every draw from the shoe is counted in whole numbers; nothing is simulated. The"
            " figures are for one coup from the shoe as stated, with each bet priced alone."
            f" {counted}",
            "The house edge is the house's expected win per unit staked, and the return to player"
            " (RTP) is 1 less the edge. Decimals are rounded from exact fractions, which each bet's"
            " section gives.",
            Heading("Reproducing this report"),
            f"With baccarat-odds {__version__}, and any bet or tableau file that the line names:",
            Code(command),
        ],
    )


def _game(dossier: Dossier) -> Section:
    assumptions = dossier.analysis.assumptions
    tableau = assumptions.tableau
    scores: list[list[Figure]] = [
        [str(player), *(Share(odds.probability) for odds in row)]
        for player, row in enumerate(dossier.scores.scores)
    ]
    return Section(
        "The game",
        [
            "An ace is worth 1, two to nine their face value, and tens and faces 0. A hand's total"
            " is the sum of its values modulo 10. Cards go to Player, Banker, Player, Banker; after"
            " any third cards, the higher total wins.",
            Heading("The shoe"),
            _shoe_table(assumptions),
            Heading(f"Drawing chart: {tableau.name}"),
            " ".join(filter(None, (tableau.rule, opening_rules(tableau), CHART_LEGEND))),
            Chart("grid", chart_table(tableau)),
            Heading("Outcomes"),
            outcomes_table(dossier.analysis),
            Heading("Final totals"),
            "The probability of each Player total (down) against each Banker total (across).",
            Chart("heat", Table(["Player", *map(str, VALUES)], scores)),
        ],
    )


def _shoe_table(assumptions: Assumptions) -> Table:
    shoe = assumptions.shoe
    counts: dict[str, int] = {}
    for label, card in shoe.detail._replace(suits=False).labels().items():
        counts[label] = count_of(shoe, card)
    heading = "Rank" if shoe.detail.ranks else "Value"
    return Table(
        [heading, *counts], [["Cards in 52" if shoe.infinite else "Cards", *counts.values()]]
    )


def _coup_text(coup: Coup | None) -> str:
    if coup is None:
        return "None: no coup reaches this line"
    return "\n".join(
        f"{hand.title()} {' '.join(c.rank + _SYMBOLS.get(c.suit or '', '') for c in cards)}"
        f" = {total_of(cards)}"
        for hand, cards in zip(HANDS, coup, strict=True)
    )


def _rules(bet: Bet, odds: BetOdds, extras: BetDossier) -> list[Part]:
    conditions = [*(in_words(line.when) for line in bet.lines), "No line above matches"]
    rows: list[list[Figure]] = [
        [line.name, words, payout_text(line.pays), _coup_text(coup)]
        for line, words, coup in zip(odds.lines, conditions, extras.examples, strict=True)
    ]
    notes = [bet.rule] if bet.rule else []
    if bet.offered:
        notes.append(
            f"Offered only on these coups, with figures per bet placed: {in_words(bet.offered)}."
        )
    notes.append(
        "The first line that matches pays; payouts are net of any commission and rounding."
    )
    blocks: list[Part] = [" ".join(notes), Table(("Line", "When", "Pays", "Example coup"), rows)]
    return [*blocks, f"Source of the paytable: {bet.source}"] if bet.source else blocks


def _paytable(odds: BetOdds) -> list[Part]:
    rows: list[list[Figure]] = [
        [
            ln.name,
            numeral(ln.ways),
            Share(ln.probability),
            ln.odds_against,
            InFull(ln.pays),
            Share(ln.contribution),
        ]
        for ln in odds.lines
    ]
    ways = [line.ways for line in odds.lines if line.ways is not None]
    rows.append(
        [
            "Total",
            numeral(sum(ways) or None),
            Share(Fraction(1)),
            None,
            None,
            Share(-odds.house_edge),
        ]
    )
    columns = (
        "Line",
        "Ways",
        "Probability",
        "True odds against (to 1)",
        "Pays (to 1)",
        "Contribution",
    )
    title = "Contribution to the bettor's expectation: probability times payout"
    return [
        Heading("Paytable"),
        Chart("bars", without_empty_columns(Table(columns, rows)), title, "Contribution"),
    ]


def _statistics(
    odds: BetOdds, extras: BetDossier, confidence: Fraction, style: Style
) -> list[Part]:
    level = percent_in_full(confidence)
    facts = statistics_facts(odds)[:-1]
    facts.append(
        (f"Volatility index at {level} (z = {z_score(confidence):.4f})", extras.volatility_index)
    )
    if top := max((line.pays for line in awards(odds)), default=None):
        chance = sum(line.probability for line in odds.lines if line.pays == top)
        facts.append(
            (
                f"Odds of the top award ({payout_text(top)})",
                Numeral(f"1 in {style.text(1 / Fraction(chance))}"),
            )
        )
    rows: list[list[Figure]] = [
        [
            band.bets,
            Share(band.low),
            Share(odds.rtp),
            Share(band.high),
            _METHODS[band.method],
        ]
        for band in extras.bands
    ]
    note = (
        f"With {level} confidence, the RTP observed over n independent coups bet lies in"
        " this band. Where it can be worked out, the band runs between percentiles of the true"
        " distribution. Elsewhere it follows the normal curve: the exact RTP, give or take the"
        " volatility index (z times the standard deviation) divided by √n."
    )
    poor = [band.bets for band in extras.bands if band.method == "poor"]
    if poor and (rarest := rarest_award(odds)):
        note += (
            f" That is poor at {poor[-1]:,} coups or fewer, where the rare award “{rarest.name}”"
            f" is expected under {FEWEST_HITS} times: real results are skewed there."
        )
    table = Table(("Coups", "Low", "Exact RTP", "High", "Method"), rows)
    return [
        Heading("Statistics"),
        Facts(facts),
        Heading("Observed RTP"),
        note,
        Chart("band", table, f"The {level} band"),
    ]


def _sensitivity(extras: BetDossier) -> list[Part]:
    decks = [name.replace("inf", "Infinite") for name in extras.edges_by_decks]
    blocks: list[Part] = [
        Heading("House edge by number of fresh decks"),
        Table(["Decks", *decks], [["House edge", *map(share, extras.edges_by_decks.values())]]),
        Heading("Effects of removal"),
    ]
    if extras.effects is None:
        return [*blocks, "These need a finite shoe of more than six cards."]
    rows: list[list[Figure]] = [[label, share(e)] for label, e in _merged(extras.effects).items()]
    title = "Change in the bettor's expectation when one card is removed"
    card = "Value" if "0" in extras.effects else "Card"
    return [*blocks, Chart("bars", Table((card, "Effect"), rows), title, "Effect")]


def _merged(effects: dict[str, Fraction | None]) -> dict[str, Fraction | None]:
    """Effects by card, with the suits of a rank in one row wherever they agree."""
    by_rank: dict[str, dict[str, Fraction | None]] = {}
    for label, effect in effects.items():
        by_rank.setdefault(label.rstrip("cdhs"), {})[label] = effect
    merged: dict[str, Fraction | None] = {}
    for rank, suits in by_rank.items():
        first, *others = suits.values()
        merged |= {f"{rank}, any suit": first} if set(others) == {first} else suits
    return merged


def _exact(bet: Bet, odds: BetOdds) -> list[Part]:
    figures = {"House edge": odds.house_edge, "RTP": odds.rtp, "Variance": odds.variance}
    conditions = [*(Code(line.when.text) for line in bet.lines), ""]
    rows = [
        [ln.name, when, Numeral(ln.probability)]
        for ln, when in zip(odds.lines, conditions, strict=True)
    ]
    offered = [("Offered when", Code(bet.offered.text))] if bet.offered else []
    return [
        Heading("Exact fractions"),
        Facts([*((label, exact_text(value)) for label, value in figures.items()), *offered]),
        Table(("Line", "Condition", "Probability"), rows),
    ]


def _bet_section(key: str, dossier: Dossier, style: Style) -> Section:
    bet, odds = dossier.analysis.assumptions.bets[key], dossier.analysis.bets[key]
    extras = dossier.bets[key]
    return Section(
        bet_title(key, bet),
        [
            *_rules(bet, odds, extras),
            *_paytable(odds),
            *_statistics(odds, extras, dossier.confidence, style),
            *_sensitivity(extras),
            *_exact(bet, odds),
        ],
    )
