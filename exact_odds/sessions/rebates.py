"""Reads the rebate on a final loss, which is one rate or tiers such as 10%@300000."""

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
    """A rate that is paid on the whole of a loss of `loss` or more, unless a higher tier is met."""

    loss: Fraction
    rate: Fraction


Tiers = tuple[Tier, ...]  # ascending in both


def flat_rate(tiers: Tiers) -> Fraction | None:
    """The rebate's rate if it is the same on every loss, and otherwise None."""
    return tiers[0].rate if len(tiers) == 1 and not tiers[0].loss else None


def read_tiers(written: object) -> Tiers:
    parts: list[object] = []
    for entry in written if isinstance(written, list | tuple) else [written]:
        if isinstance(entry, str) and entry.count("@") > 1:
            parts += re.split(r"[,;]?\s+|;", re.sub(r"\s*@\s*", "@", entry.strip()))
        else:
            parts.append(entry)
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
