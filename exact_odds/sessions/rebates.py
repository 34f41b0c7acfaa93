"""What the house gives back of a final loss: one rate, or tiers such as 10%@300000."""

import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from exact_odds.errors import InputError, LimitError
from exact_odds.reading.numbers import Number, read_number, read_share
from exact_odds.wording import quoted

MAX_TIERS = 20

Rebates = Number | Sequence[Number]


class Tier(NamedTuple):
    """The highest tier that a loss reaches pays its rate on the whole of it."""

    loss: Fraction
    rate: Fraction


Tiers = tuple[Tier, ...]  # ascending in both


def flat_rate(tiers: Tiers) -> Fraction | None:
    """The rate, if it is the same on every loss."""
    return tiers[0].rate if len(tiers) == 1 and not tiers[0].loss else None


def read_tiers(written: object) -> Tiers:
    parts: list[object] = []
    for each in written if isinstance(written, list | tuple) else [written]:
        if isinstance(each, str) and each.count("@") > 1:
            parts += re.split(r"[,;]?\s+|;", re.sub(r"\s*@\s*", "@", each.strip()))
        else:
            parts.append(each)
    if len(parts) > MAX_TIERS:
        raise LimitError(f"the limit is {MAX_TIERS} tiers. Use fewer.")
    tiers = sorted(map(_tier, parts))
    for lower, higher in pairwise(tiers):
        if lower.loss == higher.loss:
            raise InputError("two rates start at the same loss. Give each its own, as in 10%@5000.")
        if lower.rate > higher.rate:
            raise InputError("a larger loss gets a lower rate. Check the tiers: each is RATE@LOSS.")
    return tuple(tiers)


def _tier(written: object) -> Tier:
    if not isinstance(written, str) or "@" not in written:
        return Tier(Fraction(0), read_share(written))
    rate, _, loss = written.partition("@")
    if (least := read_number(loss)) < 0:
        raise InputError(f"{quoted(written)} has a sign. Write the loss without, as in 10%@5000.")
    return Tier(least, read_share(rate))
