"""Which rows are of one coup. Each bet on a coup may have its own row."""

from collections.abc import Iterable, Mapping
from functools import reduce

import numpy as np

from exact_odds.engine.arrays import Array
from exact_odds.game.coup import HANDS
from exact_odds.questions.audit.logs.headings import STAKE_ON
from exact_odds.questions.audit.logs.log import Log

_MOST_ROWS_A_COUP = 500
_AGREEMENT = 0.9  # of rows with one id, if it is a coup's and not a shoe's or a day's
_OVER_CHANCE = 0.05  # two fair coups in a row show the same totals about once in 80


def like_above(column: Array) -> Array:
    return np.append(False, column[1:] == column[:-1])


def first_rows(log: Log) -> Array:
    """For each row, the first row of its coup."""
    fields, size = log.fields, len(log.fields["line"])
    shown = [fields[role] for role in (*HANDS, "player_total", "banker_total") if role in fields]
    has_detail = bool(fields["player"].any()) or len(shown) == 4
    shown += [fields["winner"]] if not has_detail else []
    alike = np.all([like_above(column) for column in shown], axis=0)
    joined = _joined(fields, alike, has_detail)
    firsts = np.maximum.accumulate(np.arange(size, dtype=np.int32) * ~joined)
    varied = {role for role in ("seat", "bet") if role in fields and np.ptp(fields[role])}
    if "seat" in varied or (varied and "coup" in fields):
        return _scattered(firsts, fields, shown)
    return firsts


def _joined(fields: Mapping[str, Array], alike: Array, has_detail: bool) -> Array:
    """Whether each row is of the coup above it. `alike` is whether it shows the same."""
    nowhere, ids = np.zeros(len(alike), bool), fields.get("coup")
    has_bets = any(role in ("bet", "seat") or role.startswith(STAKE_ON) for role in fields)
    joined = fields.get("continues", nowhere).astype(bool)
    same_id = nowhere if ids is None else like_above(ids) & (ids != 0) & ~joined
    if _agree(alike[same_id]) or (has_bets and fields["player"].all()):
        joined |= same_id & alike
    # Where there are seats, an id that never repeats is a bet's.
    if not has_bets or same_id.any() or (ids is not None and "seat" not in fields):
        return joined
    if has_detail:
        return np.asarray(joined | _by_content(alike & ~joined))
    if "seat" in fields:  # winners alone repeat too often to go by, but seats come round in turn
        _, first_seen, seat = np.unique(fields["seat"], return_index=True, return_inverse=True)
        next_seat = np.append(False, np.diff(first_seen[seat]) > 0)
        joined |= next_seat & alike & _agree(alike[next_seat])
    return joined


def _agree(alike: Array) -> bool:
    return bool(alike.sum() >= _AGREEMENT * len(alike))


def _by_content(alike: Array) -> Array:
    """With no id to go by: like rows, if they are too many for chance and too few for a jam."""
    longest = np.diff(np.flatnonzero(np.append(~alike, True))).max()
    joins = alike.mean() > _OVER_CHANCE and longest <= _MOST_ROWS_A_COUP
    return np.asarray(alike & joins)


def _scattered(firsts: Array, fields: Mapping[str, Array], shown: list[Array]) -> Array:
    """A log may be sorted by seat or by bet. No seat makes one bet twice on a coup."""
    starts = np.flatnonzero(firsts == np.arange(len(firsts)))
    ids = fields["coup"][starts] if "coup" in fields else _numbered_within(fields["seat"][starts])
    place = _digest([ids, fields["shoe"][starts] if "shoe" in fields else ids])
    coup = _digest([place, *(column[starts] for column in shown)])
    placed = (fields[role][starts] for role in ("seat", "bet") if role in fields)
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
    _, first, group = np.unique(keys, return_index=True, return_inverse=True)
    return np.asarray(first[group])


def _numbered_within(groups: Array) -> Array:
    order, numbers = np.argsort(groups, kind="stable"), np.arange(len(groups))
    numbers[order] = numbers - np.searchsorted(groups[order], groups[order])
    return numbers


def _digest(columns: Iterable[Array]) -> Array:
    return reduce(mixed, columns, np.zeros(1, np.uint64))


def mixed(key: Array, more: Array) -> Array:
    """A 64-bit digest of both, by the multiply-and-shift of SplitMix64."""
    digest = (key + more.astype(np.uint64) + np.uint64(1)) * np.uint64(0xBF58476D1CE4E5B9)
    return np.asarray((digest ^ digest >> np.uint64(31)) * np.uint64(0x94D049BB133111EB))


def in_order_dealt(log: Log, rows: Array, *, shoe_by_shoe: bool = False) -> tuple[Array, bool]:
    """These coups, put back in order if their numbers tell; and whether the numbers skip many.

    Shoes that were dealt side by side stay so, unless they are wanted `shoe_by_shoe`.
    """
    if "number" not in log.fields or (numbers := log.fields["number"][rows]).min() < 0:
        return rows, False
    ids = (log.fields[role][rows] for role in ("table", "shoe") if role in log.fields)
    shoes = _digest([np.zeros_like(numbers), *ids])

    def steps(column: Array, order: Array | slice) -> Array:
        return np.asarray(np.diff(column[order])[like_above(shoes[order])[1:]])

    def skips(order: Array | slice) -> bool:
        return bool(10 * (abs(found := steps(numbers, order)) != 1).sum() > len(found))

    as_listed = slice(None)
    if 2 * ((listed := steps(numbers, as_listed)) < 0).sum() > len(listed):
        rows, numbers, shoes = rows[::-1], numbers[::-1], shoes[::-1]
    if 2 * len(listed) > len(rows) and (abs(listed) == 1).all():
        return rows, False
    by_number = np.lexsort((numbers, _first_equal(shoes)))
    # An id that comes again may be another day's shoe, and then only the listing tells.
    if not steps(numbers, by_number).all() or skips(by_number):
        return rows, skips(as_listed)
    was_sorted = (steps(np.arange(len(rows)), by_number) < 0).any()
    return rows[by_number] if was_sorted or shoe_by_shoe else rows, False
