"""Defines the parts that a report has, beyond the blocks that any document may have."""

from typing import NamedTuple

from exact_odds.document import Chart, Facts, Heading, Table
from exact_odds.pricing.odds import BetOdds

# Labels by which formulas find their cells.
PAYS = "Pays (to 1)"
ODDS_AGAINST = "True odds against (to 1)"
VOLATILITY = "Volatility index"
SUMMARY_COLUMNS = {
    "rtp": "RTP",
    "house_edge": "House edge",
    "house_edge_resolved": "Without pushes",
    "hit_frequency": "Hit frequency",
    "standard_deviation": "Standard deviation",
}


class Code(str):
    """Text that a reader would type or copy, which the HTML page shows in a fixed-width font."""


Part = Heading | Facts | Table | Chart | str


class Section(NamedTuple):
    title: str
    blocks: list[Part]
    odds: BetOdds | None = None  # of the section's bet, if it has one, for a workbook's formulas
    z: float = 0.0  # the bet's volatility index is this many standard deviations
