"""Lays out the section of a math report that covers one bet."""

from fractions import Fraction

from exact_odds.bets.bet import Bet, with_paytable
from exact_odds.bets.wording import condition_in_words
from exact_odds.document import Facts, Heading, Table, bars, table_of
from exact_odds.document.analysis import headline, statistics_facts
from exact_odds.document.figures import (
    Against,
    Figure,
    Fine,
    Numeral,
    Share,
    Style,
    amount_text,
    exact_text,
    numeral,
    payout_text,
    percent_in_full,
)
from exact_odds.game.cards import SUITS, total_of
from exact_odds.game.game import Coup, Game
from exact_odds.pricing.assumptions import Assumptions, meter_of
from exact_odds.pricing.odds import BetOdds, bet_odds, top_award
from exact_odds.questions.paytable import line_payouts, net_win, payout_notes
from exact_odds.questions.report.dossier import (
    Dossier,
    band_parts,
    counting_parts,
    examples_of,
    sensitivity_parts,
)
from exact_odds.questions.report.parts import ODDS_AGAINST, PAYS, VOLATILITY, Code, Part

_RARE = Fraction(1, 100_000_000)
_SYMBOLS = dict(zip(SUITS, "♣♦♥♠", strict=True))


def bet_parts(key: str, dossier: Dossier, style: Style) -> list[Part]:
    assumptions, odds = dossier.analysis.assumptions, dossier.analysis.bets[key]
    bet = assumptions.bets[key]
    return [
        headline(odds),
        *_rules(key, assumptions, odds, style),
        *_paytable(bet, odds, style),
        *_statistics(bet, odds, dossier, style),
        *_rare_awards(odds, style),
        *_paytables(key, assumptions, style),
        *_meter(key, assumptions, odds, style),
        *band_parts(odds, dossier.confidence),
        *sensitivity_parts(key, assumptions, odds),
        *counting_parts(key, assumptions, dossier.options),
        *_exact_fractions(bet, odds),
    ]


def _coup_text(coup: Coup | None, game: Game) -> str:
    if coup is None:
        return "None: no coup reaches this line"
    return "\n".join(
        f"{hand.title()} {' '.join(c.rank + _SYMBOLS.get(c.suit or '', '') for c in cards)}"
        + (f" = {total_of(cards)}" if cards[1:] else "")
        for hand, cards in zip(game.hands, coup, strict=True)
    )


def _rules(key: str, assumptions: Assumptions, odds: BetOdds, style: Style) -> list[Part]:
    bet, terms = assumptions.bets[key], assumptions.terms_for(key)
    payouts = line_payouts(bet, odds, terms, style)
    conditions = [condition_in_words(line.when, bet.game) for line in bet.lines]
    conditions.append("No line above matches")
    examples = [_coup_text(coup, bet.game) for coup in examples_of(key, assumptions)]
    rows = list(zip(bet.line_names, conditions, payouts, examples, strict=True))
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
    rows: list[dict[str, Figure]] = [
        {
            "Line": line.name,
            "Ways": numeral(line.ways),
            "Probability": Fine(line.probability),
            "Chance": style.one_in(line.probability),
            ODDS_AGAINST: None if line.odds_against is None else Against(line.odds_against),
            PAYS: net_win(bet, line),
            "Contribution": Fine(line.contribution),
        }
        for line in odds.lines
    ]
    ways = numeral(sum(line.ways or 0 for line in odds.lines) or None)
    whole, net = Share(Fraction(1)), Fine(-odds.house_edge)
    rows.append({"Line": "Total", "Ways": ways, "Probability": whole, "Contribution": net})
    title = "Contribution to the bettor's expectation: probability times payout"
    blocks: list[Part] = [Heading("Paytable")]
    if bet.multipliers:
        blocks.append("A multiplied line's payout is its average.")
    if bet.pays_amounts:
        blocks.append("Payouts here are net wins per unit staked, with any jackpot and envy.")
    if bet.fee:
        title = title.replace("payout", "(payout less fee)")
        blocks.append(Facts([("Fee", Fine(bet.fee))]))
    return [*blocks, bars(table_of(rows), title, column=-1)]


def _top_award(bet: Bet, odds: BetOdds, style: Style) -> list[tuple[str, Figure]]:
    if not (award := top_award(odds)):
        return []
    top, chance = award
    lines = zip(bet.lines, odds.lines, strict=False)
    for_one = any(line.for_one for line, priced in lines if priced.pays == top)
    pays = payout_text(round(top, 2) if bet.pays_amounts else top, for_one)
    return [(f"Odds of the top award, {pays}", style.one_in(chance))]


def _statistics(bet: Bet, odds: BetOdds, dossier: Dossier, style: Style) -> list[Part]:
    label = f"{VOLATILITY} at {percent_in_full(dossier.confidence)} (z = {dossier.z:.4f})"
    volatility = (label, dossier.z * odds.standard_deviation)
    facts = [*statistics_facts(odds)[:-1], volatility, *_top_award(bet, odds, style)]
    return [Heading("Statistics"), Facts(facts)]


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
    others = {table.name: table for table in bet.paytables if table.name != bet.paytable}
    if not others:
        return []

    def column(version: Bet) -> list[Figure]:
        odds = bet_odds(key, assumptions._replace(bets={key: version}))
        figures = [figure for _, figure in headline(odds).pairs]
        return [*line_payouts(version, odds, assumptions.terms, style), *figures]

    labels = [*bet.line_names, "House edge", "Hit frequency", "Standard deviation"]
    columns = [column(bet), *(column(with_paytable(bet, table)) for table in others.values())]
    sourced = [table for table in others.values() if table.source not in (None, bet.source)]
    return [
        Heading("Other paytables"),
        Table(("Line", "As above", *others), list(zip(labels, *columns, strict=True))),
        *(f"Source of {table.name}: {table.source}" for table in sourced),
    ]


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


def _meter(key: str, assumptions: Assumptions, odds: BetOdds, style: Style) -> list[Part]:
    bet, terms = assumptions.bets[key], assumptions.terms
    if terms.meter_seed is None or terms.jackpot is None or not bet.has_jackpot:
        return []
    lines = zip(bet.lines, odds.lines, strict=False)
    shares = [(line.jackpot, priced.probability) for line, priced in lines if line.jackpot]
    paid_out = sum(share * chance for share, chance in shares)
    rtp_per_unit = Fraction(paid_out) / (terms.stake or 1) / (1 + bet.fee)  # of the meter
    fixed = odds.rtp - rtp_per_unit * terms.jackpot
    meter = meter_of(key, bet, assumptions.full_shoe, assumptions.tableau)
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
