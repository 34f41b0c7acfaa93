"""A patron's result beside what the stakes should have brought."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from fractions import Fraction
from math import sqrt

from exact_odds.document.assumed import AFRESH, document_on
from exact_odds.document.blocks import Block, Document, Fact, Table, data_of, shown
from exact_odds.document.bounded import figure_records, money, tails_in_words
from exact_odds.document.figures import Figure, Numeral, Root, Share, Style, amount_text
from exact_odds.document.result import Result
from exact_odds.enclosed import Enclosed
from exact_odds.logs.log import HowRead
from exact_odds.pricing.assumptions import Assumptions
from exact_odds.questions.luck.placed import AsPlaced
from exact_odds.wording import counted


@dataclass(frozen=True)
class Luck(Result):
    """`edges` has each bet's house edge on the whole shoe."""

    assumptions: Assumptions
    bettor: str | None
    coups: int
    staked: Fraction
    net: Fraction
    expectation: Fraction
    variance: Fraction
    at_least: Enclosed
    at_most: Enclosed
    edges: Mapping[str, Fraction]
    as_placed: AsPlaced | None
    why_not_as_placed: str | None
    how_read: HowRead

    @property
    def standard_deviation(self) -> float:
        return sqrt(self.variance)

    def document(self, style: Style) -> Document:
        amounts: list[tuple[str, str, Fraction | Root]] = [
            ("staked", "Staked", self.staked),
            ("net", "Net", self.net),
            ("expectation", "Expected net", self.expectation),
            ("standard_deviation", "Standard deviation", Root(self.variance)),
        ]
        facts = [Fact("coups", "Coups bet on", self.coups, Numeral(f"{self.coups:,}"))]
        facts += [Fact(key, label, each, money(each, style)) for key, label, each in amounts]
        data = data_of(facts) | {
            "at_least": Share(self.at_least),
            "at_most": Share(self.at_most),
            "as_placed": self.as_placed
            and {key: each for key, each in asdict(self.as_placed).items() if key != "raised"},
        }
        words = list(self.in_words(style))
        blocks: list[Block] = [*words, *self.how_read.in_words(), shown(facts)]
        if self.as_placed:
            rows: list[list[Figure]] = [
                [
                    key,
                    bet.count,
                    money(bet.staked, style),
                    Share(bet.expectation / bet.staked),
                    Share(-self.edges[key]),
                ]
                for key, bet in self.as_placed.bets.items()
            ]
            blocks.append(
                Table(("Bet", "Bets", "Staked", "Worth as placed", "Worth at random"), rows)
            )
        stated = [
            Fact("bettor", "Bettor", self.bettor),
            Fact("stakes", "Stakes", "fixed beforehand", "taken as fixed beforehand"),
            AFRESH,
        ]
        return document_on(
            self.assumptions,
            data | {"summary": words} | self.how_read.data(),
            blocks,
            figure_records(data),
            more=stated,
        )

    def in_words(self, style: Style) -> Iterator[str]:
        yield tails_in_words(self.net, self.at_least, self.at_most, style)
        yield (
            "That takes the stakes as fixed beforehand. If they followed the results, or play"
            f" stopped at a chosen win, the chance differs: {style.tool('session')} answers for"
            " such a plan."
        )
        if not self.as_placed:
            yield f"Skill in timing the bets cannot be judged: {self.why_not_as_placed}."
            return
        good = {
            key: (f" of {amount_text(least)} or more", bet)
            for key, (least, bet) in self.as_placed.raised.items()
        }
        good |= {key: ("", bet) for key, bet in self.as_placed.bets.items() if bet.expectation > 0}
        good = {key: each for key, each in good.items() if self.edges[key] >= 0}
        for key, (which, bet) in good.items():
            worth, usual = (
                Style(1).text(Share(x)) for x in (bet.expectation / bet.staked, -self.edges[key])
            )
            yield (
                f"On the cards then unseen, the {counted(bet.count, f'{key} bet')}{which}"
                f" favored the bettor by {worth} of the stakes, against {usual} at random times. A"
                " counter's bets look so; a handful may also by chance."
            )
        if not good:
            yield (
                "On the cards that the log leaves unseen, no bet's timing turned the edge to the"
                " bettor, at its larger stakes or in all. That holds only if the log has every coup"
                " of each shoe."
            )
