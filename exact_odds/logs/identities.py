"""Finds the columns with no role that seem to tell shoes, tables, seats or coups apart."""

from functools import cached_property

import numpy as np

from exact_odds.game.cards import VALUES
from exact_odds.game.shoe import counts_by_value
from exact_odds.logs.cells import TRUTHS
from exact_odds.logs.contents import Held, naming, numbers_in, result_in
from exact_odds.logs.entries import FEWEST_TO_DOUBT
from exact_odds.logs.headings import compact
from exact_odds.logs.order import digest, like_above
from exact_odds.logs.table import Column
from exact_odds.logs.wagers import Book
from exact_odds.numeric import Array
from exact_odds.wording import Phrase, Text, quoted

_MOST_IN_TURN = 20  # seats or tables
_ROWS_FOR_TURNS = 2_000


def _is_a_flag(cell: str) -> bool:
    """Tell whether a cell is a word such as WIN, LOSE, true or false, and so is not an id."""
    word = compact(cell)
    return result_in(cell) is not None or (word.isalpha() and word in TRUTHS)


def _take_turns(ids: Array) -> bool:
    """Tell whether ids come round again and again in one order, as seats and tables may."""
    periods = range(2, min(4 * _MOST_IN_TURN, len(ids) // 4))
    is_even = np.unique(ids, return_counts=True)[1].max() < 0.6 * len(ids)
    comes_round = any((ids[period:] == ids[:-period]).mean() > 0.95 for period in periods)
    return bool(is_even and comes_round and like_above(ids).mean() < 0.9)


def _share_counting_up(numbers: Array) -> float:
    """Return the share of rows whose number is the one above it, or the next."""
    return float(np.isin(np.diff(numbers), (0, 1)).mean())


class Identities:
    """Judges columns as ids. One that matters to some answers is noted, and blocks no other."""

    def __init__(self, book: Book) -> None:
        self.book, self.fields, self.coups = book, book.fields, book.coups
        self._known = [self.fields[role] for role in ("table", "shoe") if role in self.fields]
        self.might_name_bettors: str | None = None
        self._might_name_tables: str | None = None
        self._might_number_coups: str | None = None

    def order_doubt(self) -> Text | None:
        """Say why one of the columns that were judged puts the order in doubt, if one does."""
        if name := self._might_name_tables:
            advice = "the column {0} could tell tables apart; if so, add {columns:table={1}}"
            return Phrase(advice, quoted(name), name)
        if name := self._might_number_coups:
            return f"the column {quoted(name)} could number its coups in another order"
        return None

    def held_in(self, name: str, column: Column, kind: str | None) -> Held | None:
        """Report a column of shoe, table or coup ids, if it would change the shoes or coups."""
        fields = self.fields
        if len(column.tally) > 1 and compact(name) == "name":
            self.might_name_bettors = name
        if len(column.tally) < 2 or kind not in (None, "numbers"):
            return None
        if all(map(_is_a_flag, column.tally)):
            return None
        has_few_ids = column.tally.total() > 10 * len(column.tally)
        could_split = len(self._known) < 2 and has_few_ids and not self._shoes_are_whole
        if could_split and self._are_whole_shoes([*self._known, column.each(hash)]):
            role = "table" if "shoe" in fields else "shoe"
            return Held(f"{role} ids", (naming(role, name),))
        could_take_turns = has_few_ids and len(column.tally) <= _MOST_IN_TURN
        if could_take_turns and self._could_be_owners(name, column):
            return Held("seat or table ids")
        if "coup" in fields or "time" in self.book.entries.columns or kind != "numbers":
            return None
        values = numbers_in(column)
        counts, steps = np.unique(values), np.diff(values)
        has_no_gap = len(counts) > 20 and (np.diff(counts) == 1).all()
        is_a_count = has_no_gap and abs(np.sign(steps).mean()) > 0.5
        if not is_a_count or (steps >= 0).all() or _share_counting_up(values) > 0.9:
            return None  # then it is no count, or one that agrees with the order
        self._might_number_coups = name
        coups = digest([fields["player"], fields["banker"], values, *self._known])
        if self.coups.has_cards.all() and len(np.unique(coups)) < self.coups.is_new.sum():
            return Held("coup numbers", (naming("coup", name),))  # they join scattered rows
        return None

    def _could_be_owners(self, name: str, column: Column) -> bool:
        """Note a column that may tell seats or tables apart, and say if the coups depend on it.

        Cards show which rows are of one coup. Then only a bettor's net, or the order, is in doubt.
        """
        fields, ids = self.fields, column.each(hash)
        in_turn = _take_turns(ids[:_ROWS_FOR_TURNS])
        is_seat = is_table = False
        if "seat" not in fields and "bet" in fields:  # nobody makes one bet twice on a coup
            bets = digest([fields["first"], fields["bet"]])
            twice, still = (len(ids) - len(np.unique(k)) for k in (bets, digest([bets, ids])))
            is_seat = in_turn or twice > max(10 * still, FEWEST_TO_DOUBT)
        if "table" not in fields and not (ids != ids[fields["first"]])[self.coups.has_cards].any():
            numbers = fields.get("coup number", np.zeros(len(ids), int))
            apart = numbers[np.argsort(ids, kind="stable")]
            is_table = in_turn or _share_counting_up(apart) > 0.9 > _share_counting_up(numbers)
        self.might_name_bettors = self.might_name_bettors or (name if is_seat else None)
        self._might_name_tables = self._might_name_tables or (name if is_table else None)
        return (is_seat or is_table) and not self.coups.has_cards.any()

    @cached_property
    def _shoes_are_whole(self) -> bool:
        return "shoe" in self.fields and self._are_whole_shoes(self._known)

    def _are_whole_shoes(self, ids: list[Array]) -> bool:
        """Tell whether these ids group the rows into shoes: most nearly full, none overdrawn."""
        shoe, rows = self.book.assumptions.shoe, self.coups.is_new & self.coups.has_cards
        if shoe.infinite or not rows.any():
            return False
        which = np.unique(digest(ids)[rows], return_inverse=True)[1]
        if which.max() * sum(shoe.counts) > 20 * len(which):
            return False
        dealt = np.zeros((which.max() + 1, len(VALUES)), int)
        for hand in self.coups.hands.values():
            for cards, values in zip(hand.cards[:, rows], hand.values[:, rows], strict=True):
                np.add.at(dealt, (which[cards > 0], values[cards > 0]), 1)
        is_most = dealt.sum(axis=1) > 0.7 * sum(shoe.counts)
        return bool((dealt <= counts_by_value(shoe)).all() and is_most.mean() >= 0.5)
