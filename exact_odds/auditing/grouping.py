"""Which rows are of one coup. Each bet on a coup may have its own row."""

import numpy as np

from exact_odds.auditing.reading.headings import STAKE_ON
from exact_odds.auditing.reading.log import Log
from exact_odds.engine.arrays import Array
from exact_odds.game.coup import HANDS

_MOST_ROWS_A_COUP = 500
_AGREEMENT = 0.9  # of rows with one id, if it is a coup's and not a shoe's or a day's
_OVER_CHANCE = 0.05  # two fair coups in a row show the same totals about once in 80


def _repeats(column: Array) -> Array:
    """Whether each row is like the one above."""
    return np.append(False, column[1:] == column[:-1])


def first_rows(log: Log) -> Array:
    """For each row, the first row of its coup."""
    fields, size = log.fields, len(log.fields["line"])
    shown = [fields[role] for role in (*HANDS, "player_total", "banker_total") if role in fields]
    has_detail = fields["player"].any() or len(shown) == 4
    shown += [fields["winner"]] if not has_detail else []
    alike = np.all([_repeats(column) for column in shown], axis=0)
    has_bets = any(role in ("bet", "seat") or role.startswith(STAKE_ON) for role in fields)
    joined = fields["continues"].astype(bool) if "continues" in fields else np.zeros(size, bool)
    ids = fields.get("coup")
    same_id = np.zeros(size, bool) if ids is None else _repeats(ids) & (ids != 0) & ~joined
    names_coups = ids is not None and (same_id & alike).sum() >= _AGREEMENT * same_id.sum()
    if names_coups or (has_bets and fields["player"].all()):
        joined |= same_id & alike
    # Where there are seats, an id that never repeats is a bet's.
    if has_bets and has_detail and not same_id.any() and (ids is None or "seat" in fields):
        joined |= _by_content(alike & ~joined)
    firsts = np.maximum.accumulate(np.arange(size, dtype=np.int32) * ~joined)
    if ids is not None and "seat" in fields and has_detail:
        return _across_seats(firsts, [ids, fields.get("shoe", ids), *shown], fields["seat"])
    return firsts


def _by_content(alike: Array) -> Array:
    """With no id to go by: like rows, if they are too many for chance and too few for a jam."""
    longest = np.diff(np.flatnonzero(np.append(~alike, True))).max()
    joins = alike.mean() > _OVER_CHANCE and longest <= _MOST_ROWS_A_COUP
    return np.asarray(alike & joins)


def _across_seats(firsts: Array, identity: list[Array], seats: Array) -> Array:
    """A log may list one seat's coups after another's. No seat sees one coup twice."""
    starts = np.flatnonzero(firsts == np.arange(len(firsts)))
    key = np.zeros(len(starts), np.uint64)
    for column in identity:
        key = mixed(key, column[starts])
    if len(np.unique(mixed(key, seats[starts]))) < len(starts):
        return firsts
    _, first, group = np.unique(key, return_index=True, return_inverse=True)
    merged = firsts.copy()
    merged[starts] = starts[first][group]
    return np.asarray(merged[firsts])


def mixed(key: Array, more: Array) -> Array:
    """A 64-bit digest of both, by the multiply-and-shift of SplitMix64."""
    digest = (key + more.astype(np.uint64) + np.uint64(1)) * np.uint64(0xBF58476D1CE4E5B9)
    return np.asarray((digest ^ digest >> np.uint64(31)) * np.uint64(0x94D049BB133111EB))
