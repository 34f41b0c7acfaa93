"""The bets, ranked for a bettor who knows something."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from exact_odds.bets.knowledge import Known
from exact_odds.document.assumed import document_on
from exact_odds.document.blocks import Block, Document, Fact, Facts, Table
from exact_odds.document.figures import Figure, Numeral, Share, Style
from exact_odds.document.result import Result
from exact_odds.pricing.assumptions import Assumptions

_MOST_CASES_SHOWN = 20
_MOST_BETS_SHOWN = 4
_NOTHING_KNOWN = "Only the shoe is known here. For a known card, add {knowing:card1.value}."
_NOTHING_LEARNED = (
    "What is known is the same on every coup, so it tells nothing. To know whether the first card"
    " is a 9, write {knowing:card1.value == 9}."
)


@dataclass(frozen=True)
class Case:
    """One state of knowledge. `best` is None, and `kelly` 0, where the bettor sits out."""

    known: tuple[Known, ...]
    probability: Fraction
    expectations: Mapping[str, Fraction]
    best: str | None
    kelly: float


@dataclass(frozen=True)
class Advantage(Result):
    """Per coup dealt, with one unit on the best bet wherever its expectation is positive."""

    assumptions: Assumptions
    knowing: tuple[str, ...]
    expectation: Fraction
    bet_frequency: Fraction
    cases: tuple[Case, ...]

    def document(self, style: Style) -> Document:
        gain, frequency = Share(self.expectation), Share(self.bet_frequency)
        only = self.cases[0]
        if not self.expectation:
            answer = "No bet favors the bettor, so it is best to sit out."
        elif self.knowing:
            answer = (
                f"With one unit on the best bet wherever it favors the bettor, this knowledge gains"
                f" {style.text(gain)} of a unit per coup dealt. There is a bet on"
                f" {style.text(frequency)} of coups."
            )
        else:
            answer = f"The best bet is {only.best}, which gains {style.text(gain)} of the stake."
        blocks: list[Block] = [answer, *(_cases_blocks(self) if self.knowing else [_ranking(only)])]
        if len(self.cases) == 1:
            blocks += style.hint(_NOTHING_LEARNED if self.knowing else _NOTHING_KNOWN)
        if self.expectation:
            if not self.knowing:
                blocks.append(Facts([("Kelly", Share(only.kelly))]))
            blocks.append("Kelly is the share of a bankroll with the highest expected log growth.")
        cases: list[dict[str, Any]] = [
            {
                "known": case.known,
                "probability": Share(case.probability),
                "expectations": {key: Share(value) for key, value in case.expectations.items()},
                "best": case.best,
                "kelly": Share(case.kelly),
            }
            for case in self.cases
        ]
        records = (
            dict(zip(self.knowing, map(_known_text, case["known"]), strict=True))
            | {"probability": case["probability"]}
            | {f"{key}_expectation": value for key, value in case["expectations"].items()}
            | {"best": case["best"], "kelly": case["kelly"]}
            for case in cases
        )
        data = {"expectation": gain, "bet_frequency": frequency, "cases": cases}
        stated = [Fact("knowing", "Knowing", self.knowing, "; ".join(self.knowing) or None)]
        return document_on(self.assumptions, data, blocks, records, more=stated)


def _known_text(value: Known) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value is None else Numeral(value) if isinstance(value, int) else value


def _gain(case: Case) -> Fraction:
    return case.probability * case.expectations[case.best] if case.best else Fraction(0)


def _ranking(case: Case) -> Table:
    ranked = sorted(case.expectations.items(), key=lambda item: -item[1])
    return Table(("Bet", "Expectation"), [[key, Share(value)] for key, value in ranked])


def _cases_blocks(result: Advantage) -> list[Block]:
    cases, bets = list(result.cases), list(result.assumptions.bets)
    blocks: list[Block] = []
    if len(cases) > _MOST_CASES_SHOWN:
        cases = sorted(cases, key=lambda case: (-_gain(case), -case.probability))[
            :_MOST_CASES_SHOWN
        ]
        blocks.append(
            f"Of {len(result.cases):,} cases, these gain the most. JSON and CSV have them all."
        )
    whole = len(bets) <= _MOST_BETS_SHOWN

    def row(case: Case) -> list[Figure]:
        shown = case.expectations.values() if whole else [max(case.expectations.values())]
        stake = Share(case.kelly) if case.best else None
        known = ", ".join(map(_known_text, case.known))
        return [known, Share(case.probability), *map(Share, shown), case.best or "sit out", stake]

    columns = ["Known", "Chance", *(bets if whole else ["Best expectation"]), "Best bet", "Kelly"]
    blocks.append(Table(columns, list(map(row, cases))))
    if whole:
        blocks.append("Under each bet is its expectation: a positive one favors the bettor.")
    by_bet = {key: [case for case in result.cases if case.best == key] for key in bets}
    shares: list[list[Figure]] = [
        [key, Share(sum(case.probability for case in own)), Share(sum(map(_gain, own)))]
        for key, own in by_bet.items()
        if own
    ]
    return [*blocks, Table(("Bet", "Best on", "Gain per coup"), shares)] if shares else blocks
