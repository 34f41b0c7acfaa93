"""Checks an array of shoes."""

from collections.abc import Mapping, Sequence
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike

from exact_odds.engine.arrays import Array
from exact_odds.engine.batches import sizes_of
from exact_odds.errors import InputError, located
from exact_odds.game.cards import BY_CARD, BY_RANK, BY_VALUE, Detail
from exact_odds.game.shoe import DRAW_SIZE, MAX_CARDS, check_size, shoe_of
from exact_odds.pricing.assumptions import Assumptions, assume
from exact_odds.pricing.meters import refuse_a_mean_meter
from exact_odds.reading.cards import card_or_none, read_labels
from exact_odds.reading.frames import frame_or_none, labels_or_none
from exact_odds.reading.tables import refuse_sheet
from exact_odds.wording import listed, quoted

LABEL_SETS = {len(detail.labels()): detail for detail in (BY_VALUE, BY_RANK, BY_CARD)}
_NUMBERED_FACES = {"11": "J", "12": "Q", "13": "K"}


def count_columns(header: Sequence[str]) -> tuple[Detail, list[int]]:
    """What a table's headings tell apart, and the column that counts each such card."""
    header = [_NUMBERED_FACES.get(cell.strip(), cell) for cell in header]
    places = [place for place, cell in enumerate(header) if card_or_none(cell)]
    with located("the header"):
        found = dict(zip(read_labels(header[at] for at in places), places, strict=True))
    detail = min(LABEL_SETS.values(), key=lambda each: len(found.keys() ^ each.labels().values()))
    labels = detail.labels()
    missing = [label for label, card in labels.items() if card not in found]
    surplus = [quoted(header[at]) for card, at in found.items() if card not in labels.values()]
    if missing or surplus:
        cause = f"lacks {listed(missing)}" if missing else f"also has {listed(surplus)}"
        raise InputError(
            f"the header {cause if found else 'labels no cards'}. It must name the 10 values"
            " (0 to 9), the 13 ranks (A to K) or the 52 cards, above a row per shoe."
        )
    return detail, [found[card] for card in labels.values()]


def _in_order(counts: Any) -> ArrayLike:
    """The counts with their columns in our order, if they have names: a frame, or labelled rows."""
    if (frame := frame_or_none(counts)) is not None:
        names = frame.columns
        columns = [frame.get_column(name).to_numpy() for name in names]
    elif isinstance(counts, list | tuple) and any(map(labels_or_none, counts[:1])):
        rows = [labels_or_none(row) or {} for row in counts]
        names = list(dict.fromkeys(name for row in rows for name in row))
        columns = [[row.get(name, np.nan) for row in rows] for name in names]
    else:
        return cast(ArrayLike, counts)
    header = list(map(str, names))
    # Polars calls the columns of an array column_0, column_1 and so on.
    is_unnamed = all(name.removeprefix("column_") == str(at) for at, name in enumerate(header))
    places = range(len(header)) if is_unnamed else count_columns(header)[1]
    return np.array([columns[at] for at in places]).T


def checked_counts(counts: ArrayLike) -> tuple[Array, Detail]:
    """The counts as int64, and what their columns tell apart."""
    counts = _in_order(counts)
    try:
        given = np.asarray(counts)
        given = given.reshape(0, len(BY_VALUE.labels())) if given.shape == (0,) else given
        with np.errstate(invalid="ignore"):
            rows = given.astype(np.int64, copy=False)
    except (TypeError, ValueError, OverflowError):
        given = rows = np.zeros(0, np.int64)
    if rows.ndim != 2 or rows.shape[1] not in LABEL_SETS or given.dtype.kind not in "iufO":
        raise InputError(
            "counts must be whole numbers, with a row per shoe and 10, 13 or 52 columns."
            " Put a single shoe in a list of its own."
        )
    whole = given is rows or np.array_equal(given, rows)
    if not whole or rows.min(initial=0) < 0 or rows.max(initial=0) > MAX_CARDS:
        row = np.argwhere((given != rows) | (rows < 0) | (rows > MAX_CARDS))[0, 0]
        raise InputError(f"row {row}: each count must be a whole number from 0 to {MAX_CARDS:,}.")
    if (row := first_misfit(rows)) is not None:
        with located(f"row {row}"):
            check_size(int(rows[row].sum()))
    return rows, LABEL_SETS[rows.shape[1]]


def first_misfit(rows: Array) -> int | None:
    """The first row that holds too few cards for a shoe, or too many."""
    sizes = sizes_of(rows)
    misfits = np.flatnonzero((sizes < DRAW_SIZE) | (sizes > MAX_CARDS))
    return int(misfits[0]) if len(misfits) else None


def assume_for(detail: Detail, options: Mapping[str, Any]) -> Assumptions:
    """The assumptions shared by every shoe known in this detail; their own shoe is a stand-in."""
    refuse_sheet(options.get("sheet"))
    if options.get("decks") is not None:
        raise InputError.phrased("the counts are the shoes, so {decks} has no use. Drop it.")
    refuse_a_mean_meter(options, "which differs from shoe to shoe")
    if options.get("remove") is not None:
        raise InputError("a batch cannot remove cards. Take them off the counts instead.")
    return assume(shoe_of(dict.fromkeys(detail.labels().values(), DRAW_SIZE)), options)
