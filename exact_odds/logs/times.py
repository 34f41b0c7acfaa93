"""When each row of a log was dealt, in seconds. Only the order of those matters."""

import re
from datetime import UTC, datetime
from functools import lru_cache, partial
from math import nan

import numpy as np

from exact_odds.engine.arrays import Array
from exact_odds.logs.cells import is_blank
from exact_odds.logs.table import Column

DAY = 86_400
_CLOCK = re.compile(r"(?<![\d:])(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))?(?: ?([ap])\.?m\b\.?)?", re.I)
_DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{2,4}(?!\d)|\d\d?[ -][a-z]{3}|[a-z]{3}\.? \d\d?,", re.I)
_ISO = re.compile(r"\d{4}-\d\d-\d\d")
_EPOCH = re.compile(r"1\d{9}(\d{3})*(\.\d+)?")
_DAY_OR_MONTH = re.compile(r"(?<!\d)(?<!\d[-/.])(\d\d?)[-/.](\d\d?)\b")
_BLANK = -np.inf


def is_time(cell: str) -> bool:
    """Whether a cell looks like a date or a time of day, whatever its heading."""
    return len(cell) < 60 and bool(
        _CLOCK.search(cell) or _DATE.search(cell) or _EPOCH.fullmatch(cell)
    )


def is_clock(cell: str) -> bool:
    return bool(_CLOCK.fullmatch(cell.strip()))


@lru_cache(maxsize=4_096)
def _midnight(text: str, day_first: bool) -> float:
    from dateutil import parser

    if text.strip(" []()") == "00:00":
        return 0
    try:
        day = parser.parse(
            text,
            dayfirst=day_first and bool(_DAY_OR_MONTH.search(text)),
            default=datetime(2000, 1, 1),
            tzinfos=lambda _, offset: offset or 0,
        )
        return _timestamp(day)
    except (ValueError, OverflowError):
        return nan


def _timestamp(moment: datetime) -> float:
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()


def _seconds(cell: str, day_first: bool) -> float:
    """A plain number stands for itself. The time of day is taken apart, since dates repeat."""
    if is_blank(cell):
        return _BLANK
    if re.fullmatch(r"\d+(\.\d+)?", text := cell.strip()[:100]):
        return float(text)
    if not (clock := _CLOCK.search(text)):
        return _midnight(text, day_first) if _DATE.search(text) else nan
    hour = int(clock[1]) % 12 + 12 * (clock[4] in "pP") if clock[4] else int(clock[1])
    of_day = 3_600 * hour + 60 * int(clock[2]) + float(clock[3] or 0)
    return of_day + _midnight(f"{text[: clock.start()]}00:00{text[clock.end() :]}", day_first)


def _ways_to_read(column: Column) -> list[bool]:
    """Whether the day stands before the month: both, unless some date tells."""
    dates = [found for text in column.tally if (found := _DAY_OR_MONTH.search(text))]
    if not dates or any(int(date[2]) > 12 for date in dates):
        return [False]
    return [True] if any(int(date[1]) > 12 for date in dates) else [False, True]


def _filled_down(seconds: Array) -> Array:
    """A blank cell has the time above it, as in a sheet that dates only each day's first row."""
    filled = np.flatnonzero(seconds != _BLANK)
    above = np.searchsorted(filled, np.arange(len(seconds)), "right") - 1
    return np.asarray(seconds[filled[above.clip(min=0)]])


def _past_midnight(seconds: Array) -> Array | None:
    """Times of day, with a day added at each midnight; None if they could be in several orders."""
    steps = np.diff(seconds)
    midnights = np.append(0, np.cumsum(np.round(-steps / DAY)))
    steps = np.diff(unwrapped := seconds + DAY * midnights)
    if (steps >= 0).all() or (steps <= 0).all():
        return np.asarray(unwrapped)
    return seconds if np.ptp(seconds) < DAY / 2 and seconds.min() >= 0 else None


def times_in(columns: list[Column]) -> Array | str:
    """Each row's time, from one column or from a date's and a time's; or why they tell no order."""
    is_iso = len(columns) == 1 and columns[0].share(_ISO.match) == 1
    moments = columns[0].all_as("datetime64[us]") if is_iso else None  # refuses a time zone
    if moments is not None and not np.isnat(moments).any():
        return moments.view(np.int64)
    readings = []
    for day_first in _ways_to_read(columns[0]):
        parts = [column.each(partial(_seconds, day_first=day_first), float) for column in columns]
        if any(np.isnan(part).any() or (part == _BLANK).all() for part in parts):
            return "its times cannot all be read"
        readings.append(np.sum([_filled_down(part) for part in parts], axis=0))
    seconds = readings[0]
    if any(
        (np.argsort(each, kind="stable") != np.argsort(seconds, kind="stable")).any()
        for each in readings[1:]
    ):
        return "its dates read two ways, with the day or the month first, and those disagree"
    if seconds.max() >= DAY:
        return np.asarray(seconds)
    of_day = _past_midnight(seconds)
    return "its times have no dates, and may be of several days" if of_day is None else of_day
