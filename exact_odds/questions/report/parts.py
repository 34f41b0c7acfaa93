"""What a report is made of, beside the blocks of any document."""

from typing import Literal, NamedTuple

from exact_odds.document import Chart, Facts, Heading, Table
from exact_odds.pricing.odds import BetOdds

TITLE = "Math report"
# Labels by which formulas find their cells.
PAYS = "Pays (to 1)"
VOLATILITY = "Volatility index"
SUMMARY_COLUMNS = {
    "rtp": "RTP",
    "house_edge": "House edge",
    "house_edge_resolved": "Without pushes",
    "hit_frequency": "Hit frequency",
    "standard_deviation": "Standard deviation",
}


class Code(str):
    """Text to be typed."""


class Live(NamedTuple):
    """A block that a workbook's formulas read or work out. A page shows just the block."""

    role: Literal["summary", "fee", "paytable", "statistics"]
    block: Facts | Table | Chart
    odds: BetOdds | None = None  # behind the statistics, as is the volatility index's z
    z: float = 0.0


Part = Heading | Facts | Table | Chart | Live | str


class Section(NamedTuple):
    title: str
    blocks: list[Part]
