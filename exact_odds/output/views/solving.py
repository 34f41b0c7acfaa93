"""A solved payout or commission."""

from fractions import Fraction

from exact_odds.analysis.solving import Solution
from exact_odds.output.document import Block, Document, Facts, Table
from exact_odds.output.figures import (
    Figure,
    Numeral,
    Share,
    Style,
    exact_text,
    in_full,
    percent_in_full,
)
from exact_odds.output.views.assumed import document


def solution_document(result: Solution, style: Style) -> Document:
    (key,) = result.assumptions.bets
    is_rate = result.unknown == "commission"
    label = {"commission": "Commission", "tie-pays": "Tie pays"}.get(result.unknown, "Line pays")
    unit = "" if is_rate else " to 1"

    def figure(value: Fraction) -> Figure:
        return Share(value) if is_rate else value

    def posted(value: Fraction) -> Numeral:
        return Numeral(percent_in_full(value) if is_rate else in_full(value) + unit)

    answer = [
        (label, style.text(figure(result.solution)) + unit),
        ("Exactly", exact_text(result.solution) + unit),
    ]
    blocks: list[Block] = [
        Facts(answer[: 1 if style.exact else 2]),
        "The nearest practical values:",
        Table(
            (label, "House edge"),
            [[posted(p.value), Share(p.house_edge)] for p in result.practical],
        ),
    ]
    practical: list[dict[str, Figure]] = [
        {"value": figure(p.value), "house_edge": Share(p.house_edge)} for p in result.practical
    ]
    records: list[dict[str, Figure]] = [
        {"kind": "solution", "value": figure(result.solution), "house_edge": Share(result.edge)},
        *({"kind": "practical", **each} for each in practical),
    ]
    more = [
        ("Bet", key, key),
        *([("Line", result.line, result.line)] if result.line else []),
        ("Solved for", result.unknown, result.unknown),
        ("Target edge", percent_in_full(result.edge), Share(result.edge)),
    ]
    data = {"solution": figure(result.solution), "practical": practical}
    leave_out = [] if result.line else [label]
    return document(result.assumptions, data, blocks, records, leave_out=leave_out, more=more)
