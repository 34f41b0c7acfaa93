"""Turns what a person typed or saved into the objects of `game` and `bets`.

This module says how large an input may be. Each limit is stated in docs/inputs.md.
"""

from typing import Any

from exact_odds.errors import LimitError

MAX_FILE_BYTES = 10**6
MAX_PIPED_BYTES = 10**9
MAX_UNPACKED_BYTES = 10**9
MAX_LINE = 10**6
MAX_DOCUMENT = 10**8
MAX_COLUMNS = 16_384  # a spreadsheet's width
MAX_KEYS = 1_000
MAX_LEVELS = 50
MAX_SHOE_ROWS = 10_000


def over_limit(what: str, limit: int, unit: str, fix: str = "") -> LimitError:
    fix = fix or "Check that this is the right file."
    return LimitError(f"{what} is over the limit of {limit:,} {unit}. {fix}")


def too_deep() -> LimitError:
    return over_limit("the nesting", MAX_LEVELS, "levels", "Flatten what nests too deeply.")


def check_nesting(document: Any) -> None:
    level = [document]
    for _ in range(MAX_LEVELS):
        contents = (parent.values() if isinstance(parent, dict) else parent for parent in level)
        level = [item for items in contents for item in items if isinstance(item, dict | list)]
    if level:
        raise too_deep()
