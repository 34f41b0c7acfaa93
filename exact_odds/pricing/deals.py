"""The options of a deal, which `promotion` and `session` share."""

from fractions import Fraction

from exact_odds.options import LIST, Option
from exact_odds.pricing.odds import BetOdds
from exact_odds.reading.numbers import read_share
from exact_odds.reading.rebates import read_tiers

ROLLING = Option("rolling", "Rolling", "RATE", "Cash back on every stake lost.", read_share)
REBATE = Option(
    "rebate",
    "Rebate",
    "RATE[@LOSS]",
    "The share of a final loss that is returned; repeat it for tiers.",
    read_tiers,
    types=LIST,
    repeatable=True,
)


def stake_lost(odds: BetOdds) -> Fraction:
    """The share of a bet's stake that is lost on average, which is what earns rolling."""
    return odds.before_fee.map(lambda net: max(-net, Fraction(0))).mean
