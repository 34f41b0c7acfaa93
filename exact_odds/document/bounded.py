"""What the views of many coups share."""

import re
from collections.abc import Iterator, Mapping
from decimal import ROUND_DOWN, Context, Decimal
from fractions import Fraction
from typing import Any

from exact_odds.document import Fact
from exact_odds.document.assumed import rate_fact
from exact_odds.document.figures import (
    DEFAULT_DIGITS,
    Figure,
    Numeral,
    Root,
    Share,
    Style,
    amount_text,
    one_in,
    percent_in_full,
)
from exact_odds.enclosed import Enclosed
from exact_odds.pricing.assumptions import Assumptions
from exact_odds.pricing.wagers import fees
from exact_odds.sessions.rebates import Tiers, flat_rate
from exact_odds.wording import listed

BOUNDS_NOTE = "Nothing is sampled: every digit shown is proved. The JSON gives each error bound."
_LONGEST_ODDS = 12  # digits, before a power of ten takes over


def chance_text(chance: Enclosed | Fraction, style: Style) -> Numeral:
    """Write a chance as a percentage, which reads as 0% or 100% only if it is exactly that."""
    text = style.text(Share(chance))
    exact = chance.exact if isinstance(chance, Enclosed) else chance
    if exact in (0, 1):
        return Numeral(text if style.exact else f"{100 * exact}%")
    if ends := re.fullmatch(r"(0|100)\.?(0*)%", text):
        step, shown = Fraction(1, 10 ** (len(ends[2]) + 2)), Style(len(ends[2]))
        if ends[1] == "0":
            return Numeral(f"under {shown.text(Share(step))}")
        return Numeral(f"over {shown.text(Share(1 - step))}")
    return Numeral(text)


def how_likely(chance: Enclosed, style: Style) -> str:
    """Write a chance as a percentage, and a rare one also as "1 in N"."""
    text = chance_text(chance, style)
    return f"{text} ({_odds(chance)})" if 20 * chance.high < 1 else text


def _odds(chance: Enclosed) -> str:
    """Write a chance as "1 in N", with only the digits that its error bound proves."""
    if not chance.high:
        return "impossible"
    if chance.low > 0:
        if chance.low * 10**_LONGEST_ODDS > 1 and one_in(chance.low) == one_in(chance.high):
            return one_in(chance.low)
        for digits in (3, 2, 1):
            context = Context(digits)
            if (odds := _inverse(chance.low, context)) == _inverse(chance.high, context):
                return f"about 1 in {_large_text(odds)}"
    return f"under 1 in {_large_text(_inverse(chance.high, Context(1, ROUND_DOWN)))}"


def _inverse(chance: Fraction, context: Context) -> Decimal:
    return context.divide(chance.denominator, chance.numerator)


def _large_text(number: Decimal) -> str:
    if number.adjusted() < _LONGEST_ODDS:
        return f"{number:,f}"
    return f"{number:e}".replace("e+", " x 10^").removeprefix("1 x ")


def money(figure: Fraction | Enclosed | Root, style: Style) -> Numeral:
    """Write money for a table as a sentence would, unless digits or fractions are asked for."""
    if style.digits == DEFAULT_DIGITS and not style.exact:
        if not isinstance(figure, Root):
            return Numeral(style.money(figure))
        style = style.in_cents() if style.cents or float(figure.square) >= 1_000**2 else style
    text = style.text(figure)
    return Numeral(f"{Decimal(text):,f}" if re.fullmatch(r"-?[\d.]+", text) else text)


def positive_money(amount: Enclosed, style: Style) -> str:
    """Write a positive amount for a sentence. One too small to show reads as "less than 0.01"."""
    text = style.money(amount)
    return f"less than {text[:-1]}1" if amount.exact != 0 and not text.strip("0.") else text


def fee_stated(assumptions: Assumptions) -> Fact:
    paid = [
        f"{amount_text(amount * fee)} on {key} ({percent_in_full(fee)})"
        for key, amount in assumptions.wagers.items()
        if (fee := assumptions.bets[key].fee)
    ]
    text = f"{listed(paid)}, paid on top of the wager and counted in every figure"
    return Fact("fee", "Fee", fees(assumptions), text if paid else None)


def figure_records(data: Mapping[Any, Any], prefix: str = "") -> Iterator[dict[str, Figure]]:
    """Yield a CSV row for each figure, named by its path in the JSON."""
    for key, figure in data.items():
        if isinstance(figure, Mapping | list):
            parts = dict(enumerate(figure)) if isinstance(figure, list) else figure
            yield from figure_records(parts, f"{prefix}{key}.")
        elif figure is not None:
            inner = figure.value if isinstance(figure, Share) else figure
            bound = inner.error_bound if isinstance(inner, Enclosed) else 0.0
            yield {"figure": f"{prefix}{key}", "value": figure, "error_bound": Numeral(bound)}


def rebate_stated(tiers: Tiers) -> list[Fact]:
    if not tiers or flat_rate(tiers) is not None:
        return [rate_fact("rebate", "Rebate", flat_rate(tiers)), Fact("rebate_tiers", "", None)]
    text = listed(
        f"{percent_in_full(rate)} from a loss of {amount_text(loss)}" for loss, rate in tiers
    )
    data = [{"rate": Share(rate), "loss": loss} for loss, rate in tiers]
    return [Fact("rebate", "", None), Fact("rebate_tiers", "Rebate", data, text)]


def tails_in_words(net: Fraction, at_least: Enclosed, at_most: Enclosed, style: Style) -> str:
    return (
        f"A net of {amount_text(net)} or more has a chance of {how_likely(at_least, style)}; that"
        f" net or less, {how_likely(at_most, style)}."
    )
