"""Reads a log's times, and sorts its rows: table by table, oldest first, and coup by coup."""

import re
from collections.abc import Iterable, Mapping
from datetime import datetime
from functools import lru_cache, partial, reduce
from math import nan

import numpy as np

from exact_odds.errors import InputError
from exact_odds.game.game import HANDS
from exact_odds.logs.cells import is_blank
from exact_odds.logs.headings import STAKE_ON
from exact_odds.logs.table import Column
from exact_odds.numeric import Array
from exact_odds.wording import Text

DAY = 86_400
_CLOCK = re.compile(r"(?<![\d:])(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))?(?: ?([ap])\.?m\b\.?)?", re.I)
_DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{2,4}(?!\d)|\d\d?[ -][a-z]{3}|[a-z]{3}\.? \d\d?,", re.I)
_ISO = re.compile(r"\d{4}-\d\d-\d\d")
_EPOCH = re.compile(r"1\d{9}(\d{3})*(\.\d+)?")
_DAY_OR_MONTH = re.compile(r"(?<!\d)(?<!\d[-/.])(\d\d?)[-/.](\d\d?)\b")
_NO_TIME = -np.inf
_MOST_ROWS_A_COUP = 500
_AGREEMENT = 0.9  # rows with one id agree this often if it is a coup's, and not a shoe's or a day's
_OVER_CHANCE = 0.05  # two fair coups in a row show the same totals about once in 80
_MOST_COUPS_A_SHOE = 500

Fields = dict[str, Array]


def is_time(cell: str) -> bool:
    """Tell whether a cell looks like a date or a time of day."""
    tests = _CLOCK.search, _DATE.search, _EPOCH.fullmatch
    return len(cell) < 60 and any(test(cell) for test in tests)


def is_clock(cell: str) -> bool:
    return bool(_CLOCK.fullmatch(cell.strip()))


@lru_cache(maxsize=4_096)
def _midnight(text: str, day_first: bool) -> float:
    from dateutil import parser

    if text.strip(" []()") == "00:00":
        return 0
    is_day_first = day_first and bool(_DAY_OR_MONTH.search(text))
    try:
        # A time with no zone, or with only a zone's name, is taken as UTC.
        parse = partial(parser.parse, tzinfos=lambda _, offset: offset or 0)
        return parse(text, default=datetime(2000, 1, 1), dayfirst=is_day_first).timestamp()
    except (ValueError, OverflowError):
        return nan


def _seconds(cell: str, day_first: bool) -> float:
    """Read a date, a time or a plain number as seconds, or return NaN if it cannot be read."""
    if is_blank(cell):
        return _NO_TIME
    if re.fullmatch(r"\d+(\.\d+)?", text := cell.strip()[:100]):
        return float(text)
    if not (clock := _CLOCK.search(text)):
        return _midnight(text, day_first) if _DATE.search(text) else nan
    hour = int(clock[1]) % 12 + 12 * (clock[4] in "pP") if clock[4] else int(clock[1])
    of_day = 3_600 * hour + 60 * int(clock[2]) + float(clock[3] or 0)
    # Dates repeat, so the date is parsed without its time of day, and cached.
    return of_day + _midnight(f"{text[: clock.start()]}00:00{text[clock.end() :]}", day_first)


def _ways_to_read(column: Column) -> list[bool]:
    """List the values of `day_first` to try on these dates: both, unless a date settles it."""
    dates = [match for text in column.tally if (match := _DAY_OR_MONTH.search(text))]
    if not dates or any(int(date[2]) > 12 for date in dates):
        return [False]
    return [True] if any(int(date[1]) > 12 for date in dates) else [False, True]


def _filled_down(seconds: Array) -> Array:
    """Give each blank the time above it, as for a sheet that dates only each day's first row."""
    filled = np.flatnonzero(seconds != _NO_TIME)
    above = np.searchsorted(filled, np.arange(len(seconds)), "right") - 1
    return np.asarray(seconds[filled[above.clip(min=0)]])


def _past_midnight(seconds: Array) -> Array | None:
    """Add a day to times of day at each midnight, or return None if their order is unclear."""
    steps = np.diff(seconds)
    midnights = np.append(0, np.cumsum(np.round(-steps / DAY)))
    steps = np.diff(unwrapped := seconds + DAY * midnights)
    if (steps >= 0).all() or (steps <= 0).all():
        return np.asarray(unwrapped)
    return seconds if np.ptp(seconds) < DAY / 2 and seconds.min() >= 0 else None


def _times_in(columns: list[Column]) -> Array | str:
    """Read each row's time from one column or two, or return the reason that they give no order."""
    is_iso = len(columns) == 1 and columns[0].share(_ISO.match) == 1
    moments = columns[0].all_as("datetime64[us]") if is_iso else None  # refuses a time zone
    if moments is not None and not np.isnat(moments).any():
        return moments.view(np.int64)
    readings = []
    for day_first in _ways_to_read(columns[0]):
        parts = [column.each(partial(_seconds, day_first=day_first), float) for column in columns]
        if any(np.isnan(part).any() or (part == _NO_TIME).all() for part in parts):
            return "its times cannot all be read"
        readings.append(np.sum([_filled_down(part) for part in parts], axis=0))
    seconds, *others = readings
    order = partial(np.argsort, kind="stable")
    if any((order(other) != order(seconds)).any() for other in others):
        return "its dates read two ways, with the day or the month first, and those disagree"
    if seconds.max() >= DAY:
        return np.asarray(seconds)
    of_day = _past_midnight(seconds)
    return "its times have no dates, and may be of several days" if of_day is None else of_day


def like_above(column: Array) -> Array:
    """Tell for each row whether it equals the row above."""
    return np.append(False, column[1:] == column[:-1])


def put_in_order(fields: Fields, when: list[Column], stated: str | None) -> tuple[bool, str | None]:
    """Sort the rows in place as `stated`, or else by their coup numbers, their times or the file.

    `when` has any columns of dates and times. Adds the fields "first", the first row of each row's
    coup; "shoe count", which counts the shoes; and "moment", the order in time across tables.
    Returns whether times moved any row, and why the order is in doubt, if it is.
    """
    size = len(fields["line"])
    if when and not fields["player"].any():  # for `_by_content`
        fields["stamp"] = when[-1].each(hash).astype(np.int32)
    numbers = fields.get("coup number", np.full(1, -1))
    trend = np.sign(np.diff(numbers))
    runs_one_way = trend.any() and np.ptp(trend) < 2
    numbers_suffice = numbers.min() >= 0 and runs_one_way and "table" not in fields
    read = None if stated or numbers_suffice or not when else _times_in(when)
    times, doubt = (None, read) if isinstance(read, str) else (read, None)
    is_backward = stated == "newest-first" if stated else _runs_backward(fields, times)
    if times is not None and _has_shuffled_ties(fields, times):
        doubt = "some of its coups share a time, and its rows are not in order of time"
    if is_backward or times is not None:
        records = np.cumsum(~fields["continues"]) * (-1 if is_backward else 1)
        _reorder(fields, np.lexsort([records] if times is None else [records, times]))
    if "table" in fields:
        fields["moment"] = np.arange(size, dtype=np.int32)
        _reorder(fields, np.argsort(_first_equal(fields["table"]), kind="stable"))
    firsts = _first_rows(fields)
    coups = np.flatnonzero(firsts == np.arange(size, dtype=np.int32)).astype(np.int32)
    by_number = None if stated else _by_number(fields, coups, has_times=times is not None)
    coups = _shoe_by_shoe(fields, coups if by_number is None else by_number)
    place_of = np.zeros(size, np.int32)
    place_of[coups] = np.arange(len(coups))
    fields["first"], shoes = place_of[firsts], _shoe_counts(fields, coups)
    fields.pop("shoe number", None)
    if (np.diff(fields["first"]) < 0).any():
        _reorder(fields, np.argsort(fields["first"], kind="stable"))
    fields["shoe count"] = shoes[fields["first"]]
    fields["first"] = _run_starts(like_above(fields["first"]))
    moved = times is not None and bool((np.diff(times) < 0).any())
    return moved, doubt if by_number is None else None


def _has_shuffled_ties(fields: Fields, times: Array) -> bool:
    """Tell whether different coups at a table share a time, in a file not sorted by time."""
    tables = _ids(fields, "table")
    by_table = np.argsort(tables, kind="stable")
    steps = np.diff(times[by_table])[like_above(tables[by_table])[1:]]
    if (steps >= 0).all() or (steps <= 0).all():
        return False
    shown = [fields[role] for role in (*HANDS, "winner") if role in fields]
    moments = digest([tables, np.unique(times, return_inverse=True)[1]])
    return len(np.unique(digest([moments, *shown]))) > len(np.unique(moments))


def _reorder(fields: Fields, rows: Array) -> None:
    if (np.diff(rows) < 0).any():
        for role in fields:
            fields[role] = fields[role][rows]


def _run_starts(goes_on: Array) -> Array:
    return np.maximum.accumulate(np.arange(len(goes_on), dtype=np.int32) * ~goes_on)


def _ids(fields: Mapping[str, Array], role: str, rows: Array | slice = slice(None)) -> Array:
    return np.asarray(fields.get(role, np.zeros(len(fields["line"]), np.int8))[rows])


def _runs_backward(fields: Fields, times: Array | None) -> bool:
    by_table = np.argsort(fields["table"], kind="stable") if "table" in fields else slice(None)
    for values in (times, fields.get("coup number")):
        if values is not None and (trend := np.sign(np.diff(values[by_table])).sum()):
            return bool(trend < 0)
    return False


def _by_number(fields: Fields, coups: Array, has_times: bool) -> Array | None:
    """Sort the coups by their numbers, or return None if those repeat or look like random ids."""
    if "coup number" not in fields or (numbers := fields["coup number"][coups]).min() < 0:
        return None
    tables = np.cumsum(~like_above(_ids(fields, "table", coups)), dtype=np.int32)
    if (np.diff(numbers) > 0)[like_above(tables)[1:]].all():
        return coups

    def sorted_within(groups: Array) -> tuple[Array, Array]:
        order = np.lexsort((numbers, groups))
        return coups[order], np.diff(numbers[order])[like_above(groups[order])[1:]]

    order, steps = sorted_within(tables)
    if "shoe" in fields and not (steps.all() and (steps == 1).mean() > 0.9):
        shoes = _first_equal(digest([tables, fields["shoe"][coups]]))
        shoe_numbers = fields["shoe number"][coups]
        rises = np.diff(shoe_numbers)[like_above(tables)[1:]]
        count_down = rises.any() and ((rises <= 0) & (rises > -10)).all()  # unlike random ids
        if (count_down or (np.diff(shoes) < 0).any()) and not has_times and shoe_numbers.min() >= 0:
            shoes = np.unique([tables, shoe_numbers], axis=1, return_inverse=True)[1].ravel()
        order, steps = sorted_within(shoes)
    # Random ids fall half of the time. A count that was sorted by bet falls only between bets.
    seldom_falls = (np.diff(numbers) < 0).mean() < 0.25 and not has_times
    counts = not len(steps) or (steps == 1).mean() > 0.5 or seldom_falls
    return order if steps.all() and counts else None


def _shoe_by_shoe(fields: Fields, coups: Array) -> Array:
    """Reorder the coups of shoes that were dealt side by side, so that each shoe is in one run."""
    if "shoe" not in fields or like_above(fields["shoe"][coups]).mean() >= 0.9:
        return coups
    shoes = _first_equal(digest(_ids(fields, role, coups) for role in ("table", "shoe")))
    if np.bincount(shoes).max() > _MOST_COUPS_A_SHOE or not fields["shoe"].all():
        return coups
    return coups[np.argsort(shoes, kind="stable")]


def _shoe_counts(fields: Fields, coups: Array) -> Array:
    """Number each coup's shoe from 0. A shoe is a run of one id, or a single coup with no id."""
    ids, tables, coup_ids = (_ids(fields, role, coups) for role in ("shoe", "table", "coup"))
    is_new = ~like_above(ids) | (ids == 0) | ~like_above(tables)
    # Each simulated run may have a shoe 1, but it counts its coups afresh.
    is_new |= (coup_ids == coup_ids[0]) & ~like_above(coup_ids)
    return np.cumsum(is_new, dtype=np.int32) - 1


def _first_rows(fields: Fields) -> Array:
    """Find for each row the first row of its coup, since each bet may have its own row."""
    shown = [fields[role] for role in (*HANDS, "player_total", "banker_total") if role in fields]
    has_detail = bool(fields["player"].any()) or len(shown) == 4
    shown += [] if has_detail else [_ids(fields, "winner"), _ids(fields, "table")]
    alike = np.all([like_above(column) for column in shown], axis=0)
    firsts = _run_starts(_continues_coup(fields, alike, has_detail))
    varied = {role for role in ("seat", "bet") if role in fields and np.ptp(fields[role])}
    if "seat" in varied or (varied and "coup" in fields):
        return _join_scattered(firsts, fields, shown)
    return firsts


def _continues_coup(fields: Mapping[str, Array], alike: Array, has_detail: bool) -> Array:
    """Tell for each row whether it is of the same coup as the row above.

    `alike` says for each row whether it shows the same cards or result as the row above.
    """
    nowhere, ids = np.zeros(len(alike), bool), fields.get("coup")
    has_bets = any(role in ("bet", "seat") or role.startswith(STAKE_ON) for role in fields)
    joined = fields["continues"].copy()
    same_id = nowhere if ids is None else like_above(ids) & (ids != 0) & ~joined
    if _agree(alike[same_id]) or (has_bets and fields["player"].all()):
        joined |= same_id & alike
    # Where there are seats, an id that never repeats is a bet's.
    if not has_bets or same_id.any() or (ids is not None and "seat" not in fields):
        return joined
    if has_detail:
        return np.asarray(joined | _by_content(alike & ~joined, _ids(fields, "stamp")))
    if "seat" in fields:  # winners alone repeat too often to go by, but seats come round in turn
        next_seat = np.append(False, np.diff(_first_equal(fields["seat"])) > 0)
        joined |= next_seat & alike & _agree(alike[next_seat])
    return joined


def _agree(alike: Array) -> bool:
    return bool(alike.sum() >= _AGREEMENT * len(alike))


def _by_content(alike: Array, stamps: Array) -> Array:
    """Join rows that repeat the one above, unless chance or a stuck program would explain it.

    If a coup's rows share a time, which `stamps` stand for, then one at another time is a new coup.
    """
    longest = np.diff(np.flatnonzero(np.append(~alike, True))).max()
    joins = alike.mean() > _OVER_CHANCE and longest <= _MOST_ROWS_A_COUP
    is_later = alike & ~like_above(stamps)
    by_chance = is_later.mean() < _OVER_CHANCE and 2 * is_later.sum() < alike.sum()
    return np.asarray(alike & joins & ~(is_later & by_chance))


def _join_scattered(firsts: Array, fields: Mapping[str, Array], shown: list[Array]) -> Array:
    """Update each row's first row, for a log whose coups were split by sorting on seat or bet."""
    starts = np.flatnonzero(firsts == np.arange(len(firsts)))
    ids = fields["coup"][starts] if "coup" in fields else _numbered_within(fields["seat"][starts])
    place = digest([ids, _ids(fields, "shoe", starts), _ids(fields, "table", starts)])
    coup = digest([place, *(column[starts] for column in shown)])
    placed = (fields[role][starts] for role in ("seat", "bet") if role in fields)
    # No seat makes one bet twice on a coup, so such a repeat shows that these are different coups.
    if not _repeats(coup) or _repeats(reduce(mixed, placed, coup)):
        return firsts
    if not fields["player"].all():  # then seats at different tables often agree by chance
        first = _first_equal(place)
        if not _agree((coup == coup[first])[first != np.arange(len(starts))]):
            return firsts
    merged = firsts.copy()
    merged[starts] = starts[_first_equal(coup)]
    return np.asarray(merged[firsts])


def _repeats(keys: Array) -> bool:
    return bool(like_above(np.sort(keys)).any())


def _first_equal(keys: Array) -> Array:
    """Find for each key the index at which it first appears."""
    _, first, group = np.unique(keys, return_index=True, return_inverse=True)
    return np.asarray(first[group])


def _numbered_within(groups: Array) -> Array:
    order, numbers = np.argsort(groups, kind="stable"), np.arange(len(groups))
    numbers[order] = numbers - np.searchsorted(groups[order], groups[order])
    return numbers


def digest(columns: Iterable[Array]) -> Array:
    return reduce(mixed, columns, np.zeros(1, np.uint64))


def mixed(key: Array, more: Array) -> Array:
    """Hash two arrays into one of 64-bit keys, by the multiply-and-shift of SplitMix64."""
    keys: Array = np.add(key, more, dtype=np.uint64, casting="unsafe")
    keys += np.uint64(1)
    keys *= np.uint64(0xBF58476D1CE4E5B9)
    keys ^= keys >> np.uint64(31)
    keys *= np.uint64(0x94D049BB133111EB)
    return keys


def unknown_order(doubt: Text | None) -> InputError:
    return InputError.phrased(
        "give the log's order with {order:oldest-first} or {order:newest-first}, or name its coup"
        " numbers with {columns:coup=HEADING}: {}.",
        doubt,
    )
