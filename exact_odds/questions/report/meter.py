"""A seeded progressive, as labs file it."""

from fractions import Fraction

from exact_odds.bets.bet import has_jackpot
from exact_odds.document.blocks import Facts, Heading
from exact_odds.document.figures import Figure, Fine, Numeral, Style, amount_text
from exact_odds.pricing.meters import meter_of
from exact_odds.questions.edges.result import Analysis
from exact_odds.questions.report.parts import Part


def meter_blocks(key: str, analysis: Analysis, style: Style) -> list[Part]:
    assumed, odds = analysis.assumptions, analysis.bets[key]
    bet, terms = assumed.bets[key], assumed.terms
    if terms.meter_seed is None or terms.jackpot is None or not has_jackpot(bet):
        return []
    paid_out = sum(
        line.jackpot * priced.probability
        for line, priced in zip(bet.lines, odds.lines, strict=False)
    )
    for_each_more = Fraction(paid_out) / (terms.stake or 1) / (1 + bet.fee)  # in the meter
    fixed = odds.rtp - for_each_more * terms.jackpot
    meter = meter_of(key, bet, assumed.full_shoe, assumed.tableau)
    from_seeds = for_each_more * meter.mean(terms.meter_seed, Fraction(0))
    hits = sum(
        p.probability for line, p in zip(bet.lines, odds.lines, strict=False) if line.jackpot
    )
    even = max((1 - fixed) / for_each_more, Fraction(0)) if for_each_more else None
    facts: list[tuple[str, Figure]] = [
        ("Return at the seed", Fine(fixed + for_each_more * terms.meter_seed)),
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
