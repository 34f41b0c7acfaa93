"""A solved payout, commission or jackpot, and the paytables that a search found."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from exact_odds.analysis.solving import Paytable, Paytables, Practical, Solution
from exact_odds.output.definitions import as_toml, bet_fields
from exact_odds.output.document import Block, Document, Facts, Table
from exact_odds.output.figures import (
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
from exact_odds.output.views.assumed import document

_LABELS = {"commission": "Commission", "tie-pays": "Tie pays", "jackpot": "Jackpot"}


def _stated(key: str, unknown: str, edge: Fraction) -> list[tuple[str, str, Any]]:
    return [
        ("Bet", key, key),
        ("Solved for", unknown, unknown),
        ("Target edge", percent_in_full(edge), Share(edge)),
    ]


def solution_document(result: Solution, style: Style) -> Document:
    ((key, bet),) = result.assumptions.bets.items()
    is_rate, is_money = result.unknown == "commission", result.unknown == "jackpot"
    label, unit = _LABELS.get(result.unknown, "Line pays"), "" if is_rate or is_money else " to 1"
    for_one = any(line.for_one for line in bet.lines if line.name == result.line)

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

    found = style.money(result.solution) if is_money else style.text(figure(result.solution))
    answer = [(label, found + unit), ("Exactly", exact_text(result.solution) + unit)]
    blocks: list[Block] = [
        Facts(answer[: 1 if style.exact and not is_money else 2]),
        "The nearest practical values:",
        table(result.practical),
    ]
    if result.round:
        blocks += ["The nearest round numbers:", table(result.round)]
    lists: dict[str, list[dict[str, Figure]]] = {
        kind: [{"value": figure(p.value), "house_edge": Share(p.house_edge)} for p in values]
        for kind, values in (("practical", result.practical), ("round", result.round))
        if values or result.line
    }
    records: list[dict[str, Figure]] = [
        {"kind": "solution", "value": figure(result.solution), "house_edge": Share(result.edge)},
        *({"kind": kind, **each} for kind, values in lists.items() for each in values),
    ]
    more = _stated(key, result.unknown, result.edge)
    more[1:1] = [("Line", result.line, result.line)] if result.line else []
    data = {"solution": figure(result.solution), **lists}
    leave_out = [] if result.line else [label]
    return document(result.assumptions, data, blocks, records, leave_out=leave_out, more=more)


def _statistics(paytable: Paytable) -> dict[str, Figure]:
    return {
        "house_edge": Share(paytable.house_edge),
        "hit_frequency": Share(paytable.hit_frequency),
        "standard_deviation": Root(paytable.variance),
    }


def paytables_document(result: Paytables, style: Style) -> Document:
    ((key, bet),) = result.assumptions.bets.items()
    numbered = list(enumerate(result.paytables, 1))
    for_one = {line.name for line in bet.lines if line.for_one}
    names = [name + " (for 1)" * (name in for_one) for name in result.paytables[0].pays]
    rows: list[list[Figure]] = [
        [
            str(number),
            *(Numeral(amount_text(pays + (name in for_one))) for name, pays in each.pays.items()),
            *_statistics(each).values(),
        ]
        for number, each in numbered
    ]
    blocks: list[Block] = [
        Table(("No.", *names, "House edge", "Hit frequency", "Standard deviation"), rows),
        "Payouts are to 1 unless marked, and the nearest to the target comes first. Of all that"
        " fit, these best keep the shape of the present paytable. --save-bet FILE writes the"
        " first as a bet file, or the one that --choose N names.",
    ]
    paytables = [
        {"pays": each.pays, **_statistics(each), "bet_file": as_toml(bet_fields(each.bet))}
        for each in result.paytables
    ]
    records = (
        {"paytable": number, "line": name, "pays": InFull(pays), **_statistics(each)}
        for number, each in numbered
        for name, pays in each.pays.items()
    )
    more = _stated(key, "paytable", result.edge)
    more.append(("Within", percent_in_full(result.within), Share(result.within)))
    return document(result.assumptions, {"paytables": paytables}, blocks, records, more=more)
