"""A solved payout, commission or jackpot, and the paytables that a search found."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import sqrt

from exact_odds.bets.bet import Bet
from exact_odds.document.assumed import document_on, rate_fact
from exact_odds.document.blocks import Block, Document, Fact, Facts, Table, data_of
from exact_odds.document.definitions import as_toml, bet_fields
from exact_odds.document.figures import (
    Figure,
    InFull,
    Numeral,
    Root,
    Share,
    Style,
    amount_text,
    exact_text,
    payout_text,
    percent_in_full,
)
from exact_odds.document.result import Result
from exact_odds.pricing.assumptions import Assumptions

_LABELS = {"commission": "Commission", "tie-pays": "Tie pays", "jackpot": "Jackpot"}


@dataclass(frozen=True)
class Practical:
    value: Fraction
    house_edge: Fraction


@dataclass(frozen=True)
class Paytable:
    """`pays` has the lines that were moved, to 1; `bet` is the whole bet with them."""

    pays: Mapping[str, Fraction]
    house_edge: Fraction
    hit_frequency: Fraction
    variance: Fraction
    bet: Bet

    @property
    def standard_deviation(self) -> float:
        return sqrt(self.variance)


@dataclass(frozen=True)
class Solution(Result):
    """A payout is to 1, before any commission; a commission is a share; a jackpot is an amount."""

    assumptions: Assumptions
    unknown: str
    line: str | None
    edge: Fraction
    solution: Fraction
    practical: tuple[Practical, ...]
    round: tuple[Practical, ...] = ()

    def document(self, style: Style) -> Document:
        ((key, bet),) = self.assumptions.bets.items()
        is_rate, is_money = self.unknown == "commission", self.unknown == "jackpot"
        label, unit = _LABELS.get(self.unknown, "Line pays"), "" if is_rate or is_money else " to 1"
        for_one = any(line.for_one for line in bet.lines if line.name == self.line)

        def figure(value: Fraction) -> Figure:
            return Share(value) if is_rate else value

        def posted(value: Fraction) -> Numeral:
            if is_rate or is_money:
                return Numeral(percent_in_full(value) if is_rate else amount_text(value))
            return payout_text(value, for_one) if value else Numeral("0 to 1")

        def table(values: Sequence[Practical]) -> Table:
            return Table(
                (label, "House edge"), [[posted(p.value), Share(p.house_edge)] for p in values]
            )

        found = style.money(self.solution) if is_money else style.text(figure(self.solution))
        answer = [(label, found + unit), ("Exactly", exact_text(self.solution) + unit)]
        blocks: list[Block] = [
            Facts(answer[: 1 if style.exact and not is_money else 2]),
            "The nearest practical values:",
            table(self.practical),
        ]
        if self.round:
            blocks += ["The nearest round numbers:", table(self.round)]
        lists: dict[str, list[dict[str, Figure]]] = {
            kind: [{"value": figure(p.value), "house_edge": Share(p.house_edge)} for p in values]
            for kind, values in (("practical", self.practical), ("round", self.round))
            if values or self.line
        }
        records: list[dict[str, Figure]] = [
            {"kind": "solution", "value": figure(self.solution), "house_edge": Share(self.edge)},
            *({"kind": kind, **each} for kind, values in lists.items() for each in values),
        ]
        more = _stated(key, self.unknown, self.edge, self.line)
        data = {"solution": figure(self.solution), **lists}
        leave_out = [] if self.line else [self.unknown.replace("-", "_")]
        return document_on(self.assumptions, data, blocks, records, leave_out=leave_out, more=more)


@dataclass(frozen=True)
class Paytables(Result):
    assumptions: Assumptions
    edge: Fraction
    within: Fraction
    paytables: tuple[Paytable, ...]

    def table(self, without: str = "") -> Table:
        """`without` is the key of a statistic to leave out."""
        (bet,) = self.assumptions.bets.values()
        for_one = {line.name for line in bet.lines if line.for_one}
        names = [f"{name} (for 1)" if name in for_one else name for name in self.paytables[0].pays]
        rows: list[list[Figure]] = []
        for number, each in enumerate(self.paytables, 1):
            pays = [
                Numeral(amount_text(win + (name in for_one))) for name, win in each.pays.items()
            ]
            facts = [fact for fact in _statistics(each) if fact.key != without]
            rows.append([str(number), *pays, *(fact.text for fact in facts)])
        return Table(("No.", *names, *(fact.label for fact in facts)), rows)

    def document(self, style: Style) -> Document:
        (key,) = self.assumptions.bets
        blocks: list[Block] = [
            self.table(),
            "Payouts are to 1 unless marked, and the nearest to the target comes first. Of all that"
            " fit, these best keep the shape of the present paytable.",
            *style.hint(
                "{save_bet:FILE} writes the first as a bet file, or the one that {choose:N} names."
            ),
        ]
        paytables = [
            {
                "pays": each.pays,
                **data_of(_statistics(each)),
                "bet_file": as_toml(bet_fields(each.bet)),
            }
            for each in self.paytables
        ]
        records = (
            {"paytable": number, "line": name, "pays": InFull(pays), **data_of(_statistics(each))}
            for number, each in enumerate(self.paytables, 1)
            for name, pays in each.pays.items()
        )
        more = [*_stated(key, "paytable", self.edge), rate_fact("within", "Within", self.within)]
        return document_on(self.assumptions, {"paytables": paytables}, blocks, records, more=more)


def _stated(key: str, unknown: str, edge: Fraction, line: str | None = None) -> list[Fact]:
    return [
        Fact("bet", "Bet", key),
        *([Fact("line", "Line", line)] if line else []),
        Fact("solved_for", "Solved for", unknown),
        rate_fact("target_edge", "Target edge", edge),
    ]


def _statistics(paytable: Paytable) -> list[Fact]:
    return [
        Fact("house_edge", "House edge", Share(paytable.house_edge)),
        Fact("hit_frequency", "Hit frequency", Share(paytable.hit_frequency)),
        Fact("standard_deviation", "Standard deviation", Root(paytable.variance)),
    ]
