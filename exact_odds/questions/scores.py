"""Finds the probability of each pair of final totals, Player's and Banker's."""

from dataclasses import dataclass

from exact_odds.document import Document, Result, Table
from exact_odds.document.analysis import odds_data
from exact_odds.document.assumed import document_on
from exact_odds.document.figures import Figure, Share, Style, numeral
from exact_odds.game.cards import VALUES
from exact_odds.options import taking
from exact_odds.options.shared import EventOptions
from exact_odds.pricing.assumptions import Assumptions, assume_coups
from exact_odds.pricing.odds import Odds, odds_of, ways_of
from exact_odds.questions import Question


@dataclass(frozen=True)
class Scores(Result):
    """`scores[p][b]` is the chance that Player ends on p and Banker on b."""

    assumptions: Assumptions
    total_ways: int | None
    scores: tuple[tuple[Odds, ...], ...]

    def document(self, style: Style) -> Document:
        down, across = self.assumptions.game.hands
        cells = [[odds_data(odds) for odds in row] for row in self.scores]
        rows: list[list[Figure]] = [
            [str(player), *(Share(odds.probability, percent_sign="") for odds in row)]
            for player, row in enumerate(self.scores)
        ]
        caption = (
            f"The probability{'' if style.exact else ', in percent,'} of each {down.title()} total"
            f" (down) against each {across.title()} total (across)."
        )
        data = {"total_ways": numeral(self.total_ways), "scores": cells}
        table = Table([down.title(), *map(str, VALUES)], rows)
        records = ({down: p, across: b, **cells[p][b]} for p in VALUES for b in VALUES)
        return document_on(self.assumptions, data, [caption, table], records)


@taking(EventOptions)
def scores(options: EventOptions) -> Scores:
    """Find the probability of each final Player total against each final Banker total.

    >>> scores().scores[9][9].ways
    55146054060032
    """
    return scores_of(assume_coups(options))


def scores_of(assumptions: Assumptions) -> Scores:
    ways = ways_of(assumptions.vocabulary.totals, assumptions)
    total = sum(ways.values())
    rows = tuple(
        tuple(odds_of(ways.get((p, b), 0), total, assumptions) for b in VALUES) for p in VALUES
    )
    return Scores(assumptions, assumptions.shown_ways(total), rows)


QUESTION = Question("scores", scores)
