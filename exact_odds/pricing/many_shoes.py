"""Checks an array of shoes, and finds the exact ways and edges of bets on each."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from math import lcm
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike

from exact_odds.bets.bet import LOSE
from exact_odds.bets.expression import Expression, apply, constant, detail_read, lookup
from exact_odds.engine import Coups, joint
from exact_odds.engine.batches import Batch, sizes_of
from exact_odds.errors import InputError, LimitError, located
from exact_odds.game.cards import BY_CARD, BY_RANK, BY_VALUE, Detail
from exact_odds.game.shoe import DRAW_SIZE, MAX_CARDS, Shoe, check_size, shoe_of
from exact_odds.numeric import Array
from exact_odds.pricing.assumptions import Assumptions
from exact_odds.pricing.odds import hits_of
from exact_odds.reading.cards import card_or_none, read_labels
from exact_odds.reading.frames import frame_or_none, labels_or_none
from exact_odds.wording import listed, quoted

LABEL_SETS = {len(detail.labels()): detail for detail in (BY_VALUE, BY_RANK, BY_CARD)}
_NUMBERED_FACES = {"11": "J", "12": "Q", "13": "K"}
_MOST_LINES_TOGETHER = 300


def count_columns(header: Sequence[str]) -> tuple[Detail, list[int]]:
    """Read a table's headings as cards. Return their detail, and each card's column in order."""
    header = [_NUMBERED_FACES.get(cell.strip(), cell) for cell in header]
    places = [place for place, cell in enumerate(header) if card_or_none(cell)]
    with located("the header"):
        place_of = dict(zip(read_labels(*[header[at] for at in places]), places, strict=True))
    detail = min(LABEL_SETS.values(), key=lambda each: len({*place_of} ^ {*each.labels().values()}))
    labels = detail.labels()
    missing = [label for label, card in labels.items() if card not in place_of]
    surplus = [quoted(header[place_of[card]]) for card in place_of if card not in labels.values()]
    if missing or surplus:
        cause = f"lacks {listed(missing)}" if missing else f"also has {listed(surplus)}"
        raise InputError(
            f"the header {cause if place_of else 'labels no cards'}. It must name the 10 values"
            " (0 to 9), the 13 ranks (A to K) or the 52 cards, above a row per shoe."
        )
    return detail, [place_of[card] for card in labels.values()]


def _in_order(counts: Any) -> ArrayLike:
    """Put the counts' columns in our order if they have names, as those of a frame do."""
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
    """Check an array of shoes. Return it as int64, with the detail that its columns give."""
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
    """Find the first row that holds too few cards for a shoe, or too many."""
    sizes = sizes_of(rows)
    misfits = np.flatnonzero((sizes < DRAW_SIZE) | (sizes > MAX_CARDS))
    return int(misfits[0]) if len(misfits) else None


def any_shoe(detail: Detail) -> Shoe:
    """Make any shoe of this detail, against which to check the options for many such shoes."""
    return shoe_of(dict.fromkeys(detail.labels().values(), DRAW_SIZE))


def added_up(pairs: Iterable[tuple[Fraction, Array]]) -> dict[Fraction, Array]:
    """Add up the arrays that belong to each net."""
    by_net: dict[Fraction, Array] = {}
    for net, amounts in pairs:
        by_net[net] = by_net[net] + amounts if net in by_net else amounts
    return by_net


class Payoffs(NamedTuple):
    """A `Payoff` for each of many shoes: every net has an array of weights."""

    weights: dict[Fraction, Array]

    def edge_ratios(self) -> tuple[Array, Array]:
        """Give each shoe's edge as a numerator and a denominator, which is 0 with no bet."""
        scale = lcm(*(net.denominator for net in self.weights))
        losses = [int(-net * scale) for net in self.weights]
        weights = np.array(list(self.weights.values()))
        if max(scale, *map(abs, losses)) * int(weights.sum(axis=0).max(initial=1)) >= 2**63:
            weights = weights.astype(object)
        return np.array(losses, weights.dtype) @ weights, weights.sum(axis=0) * scale

    def exact_edges(self) -> list[Fraction | None]:
        ratios = zip(*(part.tolist() for part in self.edge_ratios()), strict=True)
        return [Fraction(lost, staked) if staked else None for lost, staked in ratios]

    def nearest_edges(self) -> Array:
        """Each shoe's edge as the nearest double, or NaN where the bet cannot be placed."""
        lost, staked = self.edge_ratios()
        edges = (lost / staked.clip(min=1)).astype(float)
        # numpy rounds integers past 2^53 before it divides them. Python's own do not.
        large = np.maximum(abs(lost), staked) > 2**53
        edges[large] = lost[large].astype(object) / staked[large].astype(object)
        return np.where(staked > 0, edges, np.nan)


class Pricer:
    """Prices the assumed bets on many shoes, whose columns are the labels of `detail`."""

    def __init__(self, assumptions: Assumptions, detail: Detail) -> None:
        self.assumptions = assumptions
        self.nets = {key: assumptions.terms.nets(bet) for key, bet in assumptions.bets.items()}
        selectors = {key: bet.selector for key, bet in assumptions.bets.items()}
        self.batch = Batch(selectors, assumptions.coups, detail)

    def line_ways(self, rows: Array) -> dict[str, list[Array]]:
        """For each bet, the ways of each line, ending with the losing remainder."""
        by_bet = {}
        for key, ways in self.batch.ways(rows).items():
            never = np.zeros_like(next(iter(ways.values())))
            by_bet[key] = [ways.get(line, never) for line in range(len(self.nets[key]))]
        return by_bet

    def payoffs(self, rows: Array) -> dict[str, Payoffs]:
        return {
            key: self._shoe_by_shoe(key, rows)
            if self.assumptions.bets[key].multipliers
            else Payoffs(added_up(zip(self.nets[key], by_line, strict=True)))
            for key, by_line in self.line_ways(rows).items()
        }

    def _shoe_by_shoe(self, key: str, rows: Array) -> Payoffs:
        """Price a multiplied bet a shoe at a time. Only the edge is kept, to save memory."""
        bet, (lost, rest) = self.assumptions.bets[key], np.zeros((2, len(rows)), object)
        for place, row in enumerate(rows.tolist()):
            hits = hits_of(key, self.assumptions, Shoe(tuple(row)))  # it has a column for each card
            if (payoff := self.assumptions.terms.payoff(bet, hits)).total:
                top, bottom = (-payoff.mean).as_integer_ratio()
                lost[place], rest[place] = top, bottom - top
        return Payoffs({LOSE: lost, Fraction(0): rest})


class Together(NamedTuple):
    """Counts the outcomes of several bets on one coup. An outcome names a line of each bet."""

    outcomes: Array  # a row for each that can happen
    batch: Batch

    def ways(self, rows: Array) -> Array:
        """Count the ways of each outcome (a row) on each shoe (a column)."""
        (by_outcome,) = self.batch.ways(rows).values()
        return np.array([*by_outcome.values()])


def together(selectors: tuple[Expression, ...], coups: Coups, detail: Detail) -> Together:
    if not (joined := _joined(selectors, coups, detail)):
        raise LimitError.phrased(
            "{wagers}: these bets take too long to price together before every coup. Use fewer,"
            " or ones that read less of the cards."
        )
    return joined


@lru_cache(maxsize=64)
def _joined(selectors: tuple[Expression, ...], coups: Coups, detail: Detail) -> Together | None:
    """List the bets' outcomes, and make a batch that counts each; None if that would be slow."""
    outcomes: list[tuple[int, ...]] = [()]
    number = constant(0)  # of the outcome, among those of the bets so far
    for selector in selectors:
        if detail_read(selector).suits and not Batch({"a bet": selector}, coups, detail).is_quick:
            return None
        try:
            pairs = sorted(joint([number, selector], Shoe.from_decks("inf"), coups))
        except LimitError:
            return None
        if len(pairs) > _MOST_LINES_TOGETHER:
            return None
        width = selector.high - selector.low + 1
        table = [0] * (len(outcomes) * width)
        for place, (earlier, line) in enumerate(pairs):
            table[earlier * width + line - selector.low] = place
        outcomes = [(*outcomes[earlier], line) for earlier, line in pairs]
        number = lookup(table, apply("add", apply("mul", number, width), selector, -selector.low))
    batch = Batch({"these bets together": number}, coups, detail)
    return Together(np.array(outcomes, int), batch) if batch.is_quick else None
