"""Turns any file or frame into one typed `Log`, for every question that takes one.

file -> Table (columns of text) -> roles -> Entries (typed, in order) -> Book -> Settlement -> Log
"""

from collections.abc import Mapping
from typing import Any

from exact_odds.errors import warn
from exact_odds.logs.files import LogSource as LogSource, about_log as about_log
from exact_odds.logs.log import Log as Log
from exact_odds.logs.reader import Reader
from exact_odds.pricing.assumptions import Assumptions


def read_log(
    source: LogSource,
    reading: Mapping[str, Any],
    assumptions: Assumptions,
    *,
    needs_coups: bool = True,
) -> Log:
    """`reading` has the options on how to read it. Unless it `needs_coups`, a tally will do."""
    log = Reader(source, reading, assumptions, needs_coups).log()
    for warning in log.book.warnings:
        warn(warning.problem, type(warning))
    return log
