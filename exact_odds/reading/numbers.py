"""Reads numbers, payouts and rates from their text, so that nothing passes through a float."""

import re
from decimal import Decimal
from fractions import Fraction

from exact_odds.errors import InputError, LimitError
from exact_odds.wording import quoted

Number = int | float | Fraction | Decimal | str

MAX_DIGITS = 50
_TOO_LONG = f"a number may have {MAX_DIGITS} digits, exponent counted. Use fewer."

_DECIMAL = r"([+-]?)(\d*)(?:[.,](\d*))?(?:e([+-]?\d+))?"
_THOUSANDS_OR_DECIMALS = r"[+-]?[1-9]\d{0,2}[.,]\d{3}"
# Grouping that cannot be a decimal mark: spaces, a repeated mark, or a mark before another.
_GROUPED = r"[+-]?[1-9]\d{0,2}(?=([ '.,]))(?:\1\d{3})+((?!\1)[.,]\d+)?"
_ODDS = r"(.+?)(?: ?: ?| ?-? ?(to|for) ?(?:- |(?<=-to)-|(?<=-for)-)?)(.+)"
_PLAIN_FORMS = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)} | {0x2212: ord("-")}


def plain_forms(text: str) -> str:
    """Replace full-width characters and the Unicode minus sign with their ASCII forms."""
    return text if text.isascii() else text.translate(_PLAIN_FORMS)


def text_of(value: object) -> str:
    """Write a value as lowercase text, with single spaces and plain minus signs."""
    if isinstance(value, int | Fraction) and max(abs(value.numerator), value.denominator) >> 1000:
        raise LimitError(_TOO_LONG)  # str() refuses the longest of these
    return " ".join(plain_forms(str(value)).lower().split())


def _is_plain_integer(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) <= MAX_DIGITS


def _decimal(text: str, point_is_certain: bool) -> Fraction | None:
    if _is_plain_integer(text):
        return Fraction(int(text))
    if re.fullmatch(_THOUSANDS_OR_DECIMALS, text):
        if not point_is_certain:
            decimals = text[:-4] if text.endswith("000") else f"{text[:-4]}.{text[-3:]}0"
            raise InputError(
                f"{quoted(text)} reads two ways. Write {text[:-4] + text[-3:]} if that mark is for"
                f" thousands, or else {decimals}."
            )
    elif grouped := re.fullmatch(_GROUPED, text):
        text = text.replace(grouped[1], "")
    match = re.fullmatch(_DECIMAL, text, re.ASCII)
    if not match or not (match[2] or match[3]):
        return None
    sign, whole, decimals, exponent = (part or "" for part in match.groups())
    if len(exponent) > 10 or len(whole + decimals) + abs(int(exponent or 0)) > MAX_DIGITS:
        raise LimitError(_TOO_LONG)
    return int(sign + whole + decimals) * Fraction(10) ** (int(exponent or 0) - len(decimals))


def _number(text: str, *, point_is_certain: bool = False) -> Fraction | None:
    """Read a decimal or a fraction, or return None if the text is neither.

    Text like "1.250" could mean thousands, and is refused unless `point_is_certain`.
    """
    top, slash, bottom = (part.strip() for part in text.partition("/"))
    numerator = _decimal(top, point_is_certain)
    if not slash or numerator is None:
        return numerator
    denominator = _decimal(bottom, point_is_certain)
    return numerator / denominator if denominator else None


def read_number(value: object, *, point_is_certain: bool = False) -> Fraction:
    if re.fullmatch(r"[+-]?[$£¥][\d,.]+", text := text_of(value)):  # these never take a comma
        return read_local_amount(text.removeprefix("+"), ".")
    number = _number(text, point_is_certain=point_is_certain or type(value) is not str)
    if number is None:
        cause = f"{quoted(value)} is not a number" if text else "a number is missing"
        raise InputError(f"{cause}. Write one like 25, 0.25 or 1/4.")
    return number


def read_amount(value: object) -> Fraction:
    amount = read_number(value)
    if amount <= 0:
        raise InputError(f"{quoted(value)} is not an amount. Give one above 0.")
    return amount


def read_integer(value: object, least: int | None = None, most: int | None = None) -> int:
    if type(value) is int and (least or 0) <= value <= (10**9 if most is None else most):
        return value  # a program's shoe has 52 of these
    text = text_of(value)
    plain = _is_plain_integer(text)
    number = int(text) if plain else _number(text, point_is_certain=isinstance(value, float))
    if number is None or number.denominator != 1:
        raise InputError(f"{quoted(value)} is not a whole number. Write one like 8.")
    if least is not None and number < least:
        cause = "negative" if number < 0 else "too small"
        raise InputError(f"{text} is {cause}. Use {least:,} or more.")
    if most is not None and number > most:
        raise LimitError(f"{text} is over the limit. Use {most:,} or less.")
    return int(number)


def read_count(cell: object, most: int | None = None) -> int:
    """Read a count in a table. 1,280 must be thousands, but 1,000 is refused: it may be 1."""
    text = text_of(cell)
    if re.fullmatch(_THOUSANDS_OR_DECIMALS, text) and not text.endswith("000"):
        text = text[:-4] + text[-3:]
    return read_integer(text, 0, most)


def read_payout(value: object) -> Fraction:
    """Read a payout such as "8:1" or "9 for 1" as the net win on a stake of 1."""
    text = text_of(value)
    # A number from a file is certain of its point, but nobody writes 1.000 to mean 1.
    certain = isinstance(value, float) or (isinstance(value, Decimal) and text[-4:] != ".000")
    odds = re.fullmatch(_ODDS, text[:250])
    win = _number(odds[1] if odds else text, point_is_certain=certain)
    stake = _number(odds[3]) if odds else Fraction(1)
    if win is None or not stake:
        raise InputError(
            f"{quoted(value)} is not a payout. Write one like 8, 8:1, '8 to 1', '9 for 1' or 17/2."
        )
    payout = win / stake - (1 if odds and odds[2] == "for" else 0)
    if payout < 0 or stake < 0:
        raise InputError(f"{quoted(value)} is a negative payout. Use 0 (a push) or more.")
    return payout


def read_rate(value: object) -> Fraction:
    """Read "5%", "1/20" or 0 as a part of 1. Any other bare number is refused as unclear."""
    text = text_of(value)
    rate = _number(text.removesuffix("%").strip(), point_is_certain=True)
    if rate is None:
        raise InputError(f"{quoted(value)} is not a rate. Write one like 5% or 1/20.")
    if text.endswith("%"):
        return rate / 100
    if rate and _is_bare(value):
        raise InputError(
            f"{quoted(value)} could be a share or a percentage. Add the % sign, as in 5%,"
            " or write a fraction, as in 1/20."
        )
    return rate


def _is_bare(value: object) -> bool:
    return not isinstance(value, Fraction) and not {"/", "%"} & set(text_of(value))


def read_commission(value: object) -> Fraction:
    """Read a commission as a part of 1. Besides 5% and 1/20, it may be a bare 5 or 0.05."""
    bare = _number(text_of(value), point_is_certain=True) if _is_bare(value) else None
    if bare is not None and not Fraction(1, 5) <= bare < 1:
        rate = bare / 100 if bare >= 1 else bare
    else:
        rate = read_rate(value)
    if not 0 <= rate <= 1:
        cause = "negative" if rate < 0 else "over 100%"
        raise InputError(f"a commission of {quoted(value)} is {cause}. Use 0% to 100%.")
    return rate


def read_share(value: object) -> Fraction:
    """Read a rate as `read_rate` does, and require it to be from 0 to 100%."""
    if not 0 <= (rate := read_rate(value)) <= 1:
        raise InputError(f"{quoted(value)} is out of range for a share. Use 0% to 100%.")
    return rate


def read_local_amount(text: str, decimal_mark: str) -> Fraction:
    """Read money such as "$10,000.50" or "10.000,50", given which mark starts its decimals."""
    bare = re.sub(r"[$£¥\s'\u2019]", "", plain_forms(text))
    grouping = "," if decimal_mark == "." else r"\."
    if grouped := re.match(rf"-?[1-9]\d{{0,2}}({grouping}\d{{2,3}})*{grouping}\d{{3}}(?!\d)", bare):
        bare = re.sub(grouping, "", grouped[0]) + bare[grouped.end() :]
    # Three digits after the decimal mark may be another place's thousands, and are refused.
    return read_number(bare or text)
