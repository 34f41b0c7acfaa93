"""Figures, kept exact until they are written."""

import re
from collections.abc import Callable, Container, Mapping
from decimal import MIN_EMIN, ROUND_HALF_UP, ROUND_UP, Context, Decimal
from fractions import Fraction
from math import isqrt, sqrt
from typing import NamedTuple

from exact_odds.enclosed import Enclosed
from exact_odds.wording import Naming, Phrase, as_keyword

DEFAULT_DIGITS = 4
FLOAT_DIGITS = 12  # significant ones: a double holds 15, and arithmetic wears away the last
LARGE_ODDS = 1_000  # from here up, odds have thousands marks and no decimals
_MOST_LEADING_ZEROS = 12  # a figure with more is written with an exponent


class Share(NamedTuple):
    """A part of 1, shown as a percentage. Only an estimate or a correlation is a float."""

    value: Fraction | Enclosed | float
    percent_sign: str = "%"


class Fine(Share):
    """A share that gets more decimals when it is tiny, so that only zero reads as zero."""


class Chance(Fine):
    """A probability. A tiny one is shown as "1 in 2,353,183", and zero as "never"."""


class Root(NamedTuple):
    """A square root, such as a standard deviation."""

    square: Fraction | Enclosed


class InFull(Fraction):
    """A number that is never rounded, such as a payout."""


class Against(Fraction):
    """The odds against an event, as N in "N to 1"."""

    def decimals(self, digits: int) -> int:
        """How many decimals to show: none for long odds, and more for tiny ones."""
        while 0 < self * 10**digits < 1:
            digits += 1
        return 0 if self >= LARGE_ODDS else digits


class Numeral(str):
    """A figure that is already text, such as ways or a payout."""

    def __new__(cls, value: object) -> "Numeral":
        return super().__new__(cls, exact_text(value) if isinstance(value, Fraction) else value)


Figure = Share | Root | Enclosed | Fraction | float | int | str | None


def exact_text(value: Fraction) -> str:
    """Write a fraction of any length, although `str` refuses an integer of over 4,300 digits."""
    top, bottom = (format(Decimal(part), "f") for part in value.as_integer_ratio())
    return top if bottom == "1" else f"{top}/{bottom}"


def is_number(figure: Figure) -> bool:
    return isinstance(figure, Numeral) or not (figure is None or isinstance(figure, str))


def as_number(figure: Figure) -> float | int | str | None:
    """Convert a figure for a plot. Ways stay whole, and a payout in words stays text."""
    if isinstance(figure, Share):
        return float(figure.value)
    if isinstance(figure, Root):
        return sqrt(max(float(figure.square), 0))
    if isinstance(figure, Numeral) and re.fullmatch(r"-?\d+(\.\d+)?(e-?\d+)?", figure):
        return int(figure) if figure.isdecimal() else float(figure)
    if isinstance(figure, Enclosed | Fraction):
        return float(figure)
    return str(figure) if isinstance(figure, str) else figure


def share(value: Fraction | Enclosed | float | None) -> Share | None:
    return None if value is None else Share(value)


def fine(value: Fraction | float | None) -> Fine | None:
    return None if value is None else Fine(value)


def numeral(value: int | None) -> Numeral | None:
    return None if value is None else Numeral(value)


def rounded(value: Fraction, digits: int) -> str:
    """Round a fraction to so many decimals, with halves going away from zero."""
    top, bottom = value.as_integer_ratio()
    units = (2 * abs(top) * 10**digits + bottom) // (2 * bottom)
    whole, decimals = divmod(units, 10**digits)
    sign = "-" if top < 0 and units else ""
    return f"{sign}{whole}.{decimals:0{digits}}" if digits else f"{sign}{whole}"


def in_full(value: Fraction) -> str:
    """Write a value without rounding: as a short decimal if it has one, and else as a fraction."""
    for digits in range(9):
        if 10**digits % value.denominator == 0:
            # Three decimals would not read back: 1.125 could be a thousand and more.
            return rounded(value, digits + (digits == 3 and abs(value) >= 1))
    return exact_text(value)


def _grouped(number: str) -> str:
    whole, point, decimals = number.partition(".")
    sign, digits = ("-", whole[1:]) if whole.startswith("-") else ("", whole)
    return f"{sign}{int(digits):,}{point}{decimals}" if digits.isdigit() else number


def amount_text(value: Fraction) -> str:
    """Write an amount of money without rounding, with its thousands marked."""
    text = _grouped(in_full(value))
    return text + "0" if text[-2:-1] == "." else text


def one_in(chance: Fraction) -> str:
    return f"1 in {round(1 / chance):,}"


def percent_in_full(value: Fraction) -> str:
    text = in_full(value * 100)
    return str(value) if "/" in text else f"{text}%"


def payout_text(pays: Fraction, for_one: bool = False) -> Numeral:
    """Write a payout, such as "8 to 1" or "push". One that was typed "for 1" is shown so too."""
    if pays <= 0:
        # "lose 0.25" would read as an amount, beside an envy or a stake.
        part = "" if pays == -1 else f" {percent_in_full(-pays)}"
        return Numeral(f"lose{part}" if pays else "push")
    return Numeral(f"{in_full(pays)} to 1" + (f" ({in_full(pays + 1)} for 1)" if for_one else ""))


def _range_of(figure: Figure) -> tuple[Fraction, Fraction]:
    """The least and the greatest value of a figure, in the unit in which it is written."""
    if isinstance(figure, Share):
        low, high = _range_of(figure.value)
        return 100 * low, 100 * high
    if isinstance(figure, Root):
        squares = (max(end, Fraction(0)) for end in _range_of(figure.square))
        low, high = (Fraction(_as_decimal(square, 28).sqrt()) for square in squares)
        return low, high
    if isinstance(figure, Enclosed):
        return figure.low, figure.high
    return Fraction(figure or 0), Fraction(figure or 0)


def _as_decimal(number: Fraction, digits: int, rounding: str = ROUND_HALF_UP) -> Decimal:
    """Round a number to so many significant digits."""
    context = Context(digits, rounding, Emin=MIN_EMIN)
    quotient = context.divide(number.numerator, number.denominator)
    return context.quantize(quotient, context.scaleb(1, quotient.adjusted() - digits + 1))


def rounded_up(bound: Fraction) -> Decimal:
    """Round an error bound up to one significant digit, so that it still holds."""
    return _as_decimal(bound, 1, ROUND_UP)


def _tiny_text(low: Fraction, high: Fraction) -> str:
    """Write a tiny number in this range with two significant digits, or else as under a bound."""

    def text(number: Decimal) -> str:
        return format(number, "f" if number.adjusted() >= -_MOST_LEADING_ZEROS else "e")

    for digits in (2, 1):
        if (number := _as_decimal(low, digits)) == _as_decimal(high, digits):
            return text(number)
    bound = text(rounded_up(max(-low, high)))
    return f"under {bound}" if high > 0 else f"over -{bound}"


class Style(NamedTuple):
    digits: int = DEFAULT_DIGITS
    digits_are_given: bool = False  # if not, only zero is written as zero
    exact: bool = False
    typeset: bool = False  # whether equations are shown as mathematics
    naming: Naming = as_keyword
    lacks: Container[str] = ()  # options that the reader has no way to give
    cents: bool = False  # whether small amounts too have just two decimals
    tools: Mapping[str, str] = {}  # what the reader knows some commands as

    def with_digits(self, digits: int | None) -> "Style":
        """This style with the decimals that were asked for, if any were."""
        return self if digits is None else self._replace(digits=digits, digits_are_given=True)

    def in_cents(self) -> "Style":
        return self._replace(digits=min(self.digits, 2), exact=False)

    def tool(self, command: str) -> str:
        return f"“{self.tools[command]}”" if command in self.tools else f"the {command} command"

    def hint(self, template: str, *values: object) -> list[str]:
        """Make a paragraph that points to some options, unless the reader cannot give them."""
        phrase = Phrase(template, *values)
        is_idle = any(keyword in self.lacks for keyword in phrase.options())
        return [] if is_idle else [phrase.worded(self.naming)]

    def money(self, amount: Fraction | Enclosed) -> str:
        """Write money for a sentence: from 1,000 up, with commas and at most two decimals."""
        exact = amount.exact if isinstance(amount, Enclosed) else amount
        if exact is not None and (100 * exact).denominator == 1:
            return amount_text(exact)
        large = self.cents or abs(float(amount)) >= 1_000
        return _grouped((self.in_cents() if large else self._replace(exact=False)).text(amount))

    def is_slight(self, part: Fraction | float) -> bool:
        """Whether a share is under 1%, and too small for a percentage to show two of its digits."""
        top, bottom = part.as_integer_ratio()
        return bool(0 < abs(top) * 10 ** max(self.digits + 1, 2) < bottom)

    def decimals(self, part: Fraction | float) -> int:
        """How many decimals a percentage needs so that it does not pass for 0% or 100%."""
        top, bottom = part.as_integer_ratio()
        gap, digits = min(abs(top), abs(bottom - abs(top))), self.digits
        is_slight = 0 < gap * 10 ** max(digits + 1, 2) < bottom
        while is_slight and gap * 10 ** (digits + 1) < bottom:
            digits += 1
        return digits

    def one_in(self, chance: Fraction) -> Numeral:
        return Numeral(f"1 in {self.text(Against(1 / chance))}" if chance else "never")

    def _fine(self, figure: Fine, part: Fraction) -> str:
        if isinstance(figure, Chance) and (not part or (self.is_slight(part) and not self.exact)):
            return self.one_in(part)
        digits = self.decimals(part) if part else 0
        return self._replace(digits=digits).text(Share(*figure))

    def _certain(self, bounded: Enclosed, kind: Callable[[Fraction], Figure]) -> str:
        """Write a bounded figure of this kind, with only the digits on which its two ends agree."""
        if bounded.exact is not None:
            return self.text(kind(bounded.exact))
        for digits in range(self.digits, -1, -1):
            style = Style().with_digits(digits)
            if (text := style.text(kind(bounded.low))) == style.text(kind(bounded.high)):
                return text
        return f"about {Style().with_digits(0).text(kind(bounded.value))}"

    def _rounded(self, number: Fraction | float, scale: int = 1) -> str:
        digits = self.digits
        if isinstance(number, float) and number:
            digits = min(digits, max(FLOAT_DIGITS - 1 - Decimal(number * scale).adjusted(), 0))
        return rounded(Fraction(number) * scale, digits)

    def text(self, figure: Figure) -> str:
        text = self._to_decimals(figure)
        reads_as_zero = not text.removeprefix("about ").strip("0.%")
        if reads_as_zero and not self.digits_are_given and not isinstance(figure, str):
            low, high = _range_of(figure)
            if low or high:
                return _tiny_text(low, high) + getattr(figure, "percent_sign", "")
        return text

    def _to_decimals(self, figure: Figure) -> str:
        if isinstance(figure, Enclosed):
            return self._certain(figure, Fraction)
        if isinstance(figure, Root):
            if isinstance(figure.square, Enclosed):
                return self._certain(figure.square, lambda square: Root(max(square, Fraction(0))))
            scale = 10 ** (self.digits + 1)  # one more digit decides the rounding exactly
            return rounded(Fraction(isqrt(int(figure.square * scale**2)), scale), self.digits)
        if isinstance(figure, Share):
            if isinstance(figure.value, Enclosed):
                return self._certain(figure.value, lambda value: figure._replace(value=value))
            if isinstance(figure, Fine):
                return self._fine(figure, Fraction(figure.value))
            if self.exact and isinstance(figure.value, Fraction):
                return exact_text(figure.value)
            return self._rounded(figure.value, scale=100) + figure.percent_sign
        if isinstance(figure, InFull):
            return in_full(figure)
        if isinstance(figure, Fraction) and self.exact:
            return exact_text(figure)
        if isinstance(figure, Against):
            return _grouped(rounded(figure, figure.decimals(self.digits)))
        if isinstance(figure, Fraction | float):
            return self._rounded(figure)
        return "" if figure is None else str(figure)
