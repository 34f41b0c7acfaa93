"""Reads a table's rows into integers, by role, and notes the rows that hold no readable coup."""

import re
from collections.abc import Callable
from copy import deepcopy
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from exact_odds.bets.bet import Struck
from exact_odds.errors import InputError, OddsError
from exact_odds.game.decisions import rules_of
from exact_odds.game.game import HANDS
from exact_odds.logs.cells import (
    BLANK,
    MAX_AMOUNT,
    NO_AMOUNT,
    NO_HAND,
    UNIT,
    UNREADABLE,
    both_hands,
    decimal_mark,
    is_blank,
    numbered,
    read_both,
    read_flags,
    read_hand,
    read_money,
    read_stake,
    read_total,
    read_winner,
    score_in,
    settle_spellings,
)
from exact_odds.logs.columns import TOTALS, Places, has_cards, has_results
from exact_odds.logs.contents import holds_a_coup, is_side
from exact_odds.logs.coups import Hand, keeps_to
from exact_odds.logs.headings import AMOUNTS, BALANCES, FLAGS, IDS, compact, is_money
from exact_odds.logs.layout import Layout
from exact_odds.logs.table import SHOE_TO_A_LINE, Column, Leftover, Table
from exact_odds.numeric import Array
from exact_odds.reading.bets import read_struck
from exact_odds.reading.blocks import BrokenRow, Rows, check_computed
from exact_odds.reading.numbers import read_integer
from exact_odds.reading.tables import Asides, filled_cells, is_comment, is_total
from exact_odds.wording import Text, quoted

NO_RESULT = "rows with no cards and no result"
_NO_WINNER = "it has no winner, and no cards to tell one. Show the coup on the row of each bet."
FEWEST_TO_DOUBT = 8  # rows; in fewer, a majority of faults says little about the reading
MAX_TALLIED_COUPS = 100_000_000
_FEW_FAULTS = 40  # more unreadable rows than this, and than a sixth of all, are a habit of the log
_MOST_SEATS = 10_000
_LONGEST_SUMMARY = 30  # rows
_NUMBERED_ID = re.compile(r"\D{,12}(\d+)(?:\.0)?")
_BANNER = re.compile(r"\W*(new )?(shoe|shuffle)\b")
_SUMMARY_WORDS = "wins|ties|total|average|final|rate|ratio|edge|played|net|profit"
_SUMMARY_WORD = re.compile(rf"\b({_SUMMARY_WORDS})\b|:")
_LABELLED_FIGURE = re.compile(r"\W*[^\W\d]{3}(?!.*\d (to|over) \d).*\d\W*")
_SUMMARY_TITLE = re.compile(r"\W*(\w+ )?(summary|statistics|stats|results|totals)\W*|\W+")
_FOOTNOTE = re.compile(r"\(.*\)|[^\W\d]{3,}( [^\W\d]+)*:?")  # or its label, as "Rated by"
_Reader = Callable[[Any], int]  # of one cell, or of a tuple of cells


class UnreadableError(InputError):
    """Raised when the roles given to the columns show no coups, or leave many rows unreadable."""


def without_a_summary(table: Table) -> Table:
    """Drop any summary at the table's end, where a line like "Banker: 50" would pass for a coup."""
    body = [filled_cells(row) for row in table.only(slice(20)).rows() if any(row)][:3]
    body_is_alike = any(_LABELLED_FIGURE.fullmatch(" ".join(cells)[:200]) for cells in body)
    end = table.only(slice(-_LONGEST_SUMMARY, None))
    summaries, has_a_figure = [], False
    for line, row in reversed(list(zip(end.lines.tolist(), end.rows(), strict=True))):
        text = " ".join(cells := filled_cells(row))[:200]
        stands_out = len(cells) < min(map(len, body), default=0) and _SUMMARY_WORD.search(text)
        is_figure = _LABELLED_FIGURE.fullmatch(text) and (stands_out or not body_is_alike)
        if holds_a_coup(row) or isinstance(row, BrokenRow) or not table.header:
            break
        if cells and not (is_total(cells[0]) or is_comment(row)):
            if not (is_figure or _SUMMARY_TITLE.fullmatch(text)):
                break
            summaries.append(line)
            has_a_figure |= bool(is_figure)
    if not has_a_figure:
        return table
    for line in reversed(summaries):
        table.origin.pass_over("summaries", line)
    return table.only(~np.isin(table.lines, summaries))


class Entries:
    """The rows of a log that hold a coup or a bet, read into arrays of integers.

    `fields` has an array for each hand and each other role, and those that `put_in_order` adds.
    "line" is a row's line, "listed" its index in the table, and "spoilt" whether a cell was bad.
    """

    def __init__(self, table: Table, places: Places, layout: Layout) -> None:
        self.layout, self.origin = layout, deepcopy(table.origin)
        self.columns = {role: table.header[place] for role, place in places.items()}
        self.shows_coups = has_cards(places) or has_results(places)  # else it lists only bets
        self.unreadable: list[tuple[int, str]] = []  # lines, and why
        self.bet_names: list[str] = []  # the field "bet" holds indexes into these
        self.struck: list[Struck] = []  # and the field "struck", into these
        seats = table.columns[places["seat"]].texts() if "seat" in places else iter(())
        self.seats: list[str] = [*islice(seats, _MOST_SEATS)]
        self.fields: dict[str, Array] = {}
        self._bad_cells: dict[str, tuple[Array, Column, _Reader]] = {}
        # A formula with no result may stand in the others: they only add to what is checked.
        optional = {"shoe", "table", "seat", "time", *BALANCES, "" if "bet" in places else "coup"}
        needed = [place for role, place in places.items() if role not in optional]
        check_computed(table.uncomputed, needed)
        self._require_coups(np.ones(len(table.lines), bool), 0)
        self._read(table, places)
        self._keep_coups(table, places)
        self.no_card = settle_spellings([self.fields[hand] for hand in HANDS])
        self.order_doubt: Text | None = None
        self.phrases: Column | None = None  # the winners, if written like "Banker wins 7 to 5"
        # Any codes for winners were applied to runs of them as those were split.
        self.uses_a_code = "winners" in places or self.origin.format == SHOE_TO_A_LINE
        if "winner" in places:
            winners = table.columns[places["winner"]]
            self.phrases = winners if winners.share(score_in) else None
            codes = {cell.strip().lower() for cell in winners.tally}
            self.uses_a_code |= not codes.isdisjoint(layout.winners)

    def _read(self, table: Table, places: Places) -> None:
        columns = {role: table.columns[place] for role, place in places.items()}
        self.fields = {hand: np.full(len(table.lines), NO_HAND, np.int32) for hand in HANDS}
        money = (text for role in filter(is_money, columns) for text in columns[role].texts())
        mark = decimal_mark(money) or (None if table.header_line else ".")
        for role, column in columns.items():
            if role in ("coup", "shoe"):
                self._read_ids(role, column)
            elif role in IDS:  # only equality matters, and hash("") is 0
                self.fields[role] = column.each(hash).astype(np.int32)
            elif mark == "." and (amounts := _in_cents(column, role)) is not None:
                self.fields[role] = amounts
            elif role.startswith("stake"):
                self._read_field(role, column, partial(read_stake, mark=mark), np.int64)
            elif is_money(role):
                self._read_field(role, column, partial(read_money, mark=mark), np.int64, NO_AMOUNT)
            elif role in ("winner", "winners"):
                read = partial(read_winner, winner_in=self.layout.winner_in, game=self.layout.game)
                self._read_field("winner", column, read)
            elif role in TOTALS:
                self._read_field(role, column, read_total)
            elif role == "bet":
                self._read_field(role, column, self._read_bet, np.int32)
                narrowest = np.min_scalar_type(BLANK - len(self.bet_names))
                self.fields[role] = self.fields[role].astype(narrowest)
            elif role == "struck":
                self._read_field(role, column, self._read_struck, np.int32)
            elif role == "coups":
                read_count = partial(read_integer, least=0, most=MAX_TALLIED_COUPS)
                self._read_field(role, column, read_count, np.int32)
        if flags := [columns[role] for role in FLAGS if role in columns]:
            self._read_field("winner", Column.joined(flags), read_flags)
        self._read_hands(columns, len(table.lines))

    def _read_field(
        self, role: str, column: Column, reader: _Reader, kind: type = np.int8, blank: int = BLANK
    ) -> None:
        values = column.read(reader)
        if (is_bad := values == UNREADABLE).any():
            values[is_bad], self._bad_cells[role] = blank, (is_bad, column, reader)
        self.fields[role] = values.astype(kind, copy=False)

    def _read_ids(self, role: str, column: Column) -> None:
        """Read ids of coups or shoes, and the last nine digits of any number, for ordering."""
        if (numbers := column.all_as(np.int64)) is not None and numbers.min() >= 0:
            self.fields[role] = (numbers % 2**31).astype(np.int32) + 1
        else:
            self.fields[role], numbers = column.each(hash).astype(np.int32), column.each(_number_in)
        self.fields[f"{role} number"] = np.fmod(numbers, 10**9).astype(np.int32)

    def _read_bet(self, cell: str) -> int:
        if is_blank(cell) or compact(cell) in ("nobet", "skip", "pass"):
            return BLANK
        self.bet_names.append(cell.strip())
        return len(self.bet_names) - 1

    def _read_struck(self, cell: str) -> int:
        self.struck.append({} if is_blank(cell) else read_struck(cell))
        return len(self.struck) - 1

    def _of_cards(self, reader: _Reader) -> _Reader:
        deck = self.layout.card_numbers
        return partial(numbered, reader, deck) if deck else reader

    def _read_hands(self, columns: dict[str, Column], size: int) -> None:
        read = self._of_cards(partial(read_hand, size=self.layout.game.cards))
        for hand in HANDS:
            roles = (hand, f"{hand}_1", f"{hand}_2", f"{hand}_3")
            parts = [columns[role] for role in roles if role in columns]
            if f"{hand}_1" in columns and f"{hand}_3" not in columns:  # no third card was dealt
                parts.append(Column.of([""]).only(np.zeros(size, np.int8)))
            if parts:
                column = Column.joined(parts) if parts[1:] else parts[0]
                self._read_field(hand, column, read, np.int32, NO_HAND)
        if "cards" in columns:
            self._read_both_hands(columns["cards"])

    def _read_both_hands(self, column: Column) -> None:
        """Read a column of both hands. The totals, or else the tableau, say whose a 5th card is."""
        order, rules = self.layout.card_order or (), rules_of(self.layout.tableau)
        readers = [self._of_cards(partial(read_both, order=order, fifth=at)) for at in ("P3", "B3")]

        def merit(numbers: Array) -> Array:
            player, banker = hands = list(map(Hand, both_hands(numbers.clip(min=0))))
            logged = (self.fields.get(role, BLANK) for role in TOTALS)
            totals = [total == hand.total for total, hand in zip(logged, hands, strict=True)]
            drew_rightly = player.drew == rules.player[player.initial, banker.initial]
            keeps = keeps_to(self.layout.tableau, player, banker)
            return np.asarray(4 * np.sum(totals, axis=0) + 2 * drew_rightly + keeps)

        one, other = map(column.read, readers)
        lead = merit(one) - merit(other)
        chosen = np.select([(one == other) | (lead > 0), lead < 0], [one, other], UNREADABLE)
        self._bad_cells["cards"] = chosen == UNREADABLE, column, readers[0]
        for hand, numbers in zip(HANDS, both_hands(chosen.clip(min=0)), strict=True):
            self.fields[hand] = numbers.astype(np.int32)

    def _keep_coups(self, table: Table, places: Places) -> None:
        fields, nowhere = self.fields, np.zeros(len(table.lines), bool)
        is_bad = {role: bad for role, (bad, *_) in self._bad_cells.items() if role not in BALANCES}
        spoilt = np.any([nowhere, *is_bad.values()], axis=0)
        player, banker = (fields[hand] != NO_HAND for hand in HANDS)
        totals = np.sum([fields.get(role, nowhere + BLANK) != BLANK for role in TOTALS], axis=0)
        names_a_winner = fields.get("winner", nowhere + BLANK) != BLANK
        staked = [fields[role] > 0 for role in fields if role.startswith("stake")]
        has_a_bet = np.any([fields.get("bet", nowhere + BLANK) != BLANK, *staked], axis=0)
        is_paid = np.any([nowhere, *(fields[role] > 0 for role in fields.keys() & AMOUNTS)], axis=0)
        if self.shows_coups:
            by_totals = (totals == 2) & self.layout.game.draws & ("winner" not in fields or spoilt)
            kept = (player | by_totals | names_a_winner) & (player == banker)
            for role in is_bad.keys() & {*HANDS, "cards"}:
                kept &= ~is_bad[role]
        else:
            kept = has_a_bet & ~spoilt & ~table.columns[0].each(_opens_an_aside, bool)
        # A row may stop short of the others: programs leave trailing empty cells out.
        fewest = 1 + max(places.get(role, 0) for role in ("winner", *TOTALS))
        misshapen = (table.widths < fewest) | np.isin(table.lines, [*table.misfits])
        kept &= ~misshapen
        odd = np.flatnonzero(~kept | spoilt)
        reasons = self._reasons(odd, one_handed=player != banker)
        asides = Asides(Rows([], [], table.header, table.header_line), self.origin.passed_over)
        deposits = fields.get("deposit", np.broadcast_to(np.int64(NO_AMOUNT), len(kept)))
        readable, last_kept = int((kept & ~spoilt).sum()), len(kept) - 1 - kept[::-1].argmax()
        most_unreadable = max(readable // 5, min(readable, _FEW_FAULTS), FEWEST_TO_DOUBT)
        for place, row, reason in zip(odd.tolist(), table.only(odd).rows(), reasons, strict=True):
            line = int(table.lines[place])
            if misshapen[place]:
                shape = f"the header has {len(table.header)} cells, and this row has {len(row)}."
                reason = row.reason if isinstance(row, BrokenRow) else shape
            if not kept[place] and self._sums_the_stakes(place, kept):
                self.origin.pass_over("total rows", line)
            elif place > last_kept and _is_a_footnote(row, len(table.header)):
                self.origin.pass_over("summaries", line)
            elif kept[place] or not self._is_an_aside(line, row, asides):
                has_data = has_a_bet[place] or is_paid[place] or totals[place] or holds_a_coup(row)
                if reason or (has_data and not self.layout.skips(NO_RESULT)):
                    self.unreadable.append((line, reason or _NO_WINNER))
                else:
                    what = "deposits" if deposits[place] != NO_AMOUNT else NO_RESULT
                    self.origin.pass_over(what, line, bool(has_data))
            if len(self.unreadable) > most_unreadable:
                break
        self._require_coups(kept, most_unreadable)
        fields |= {"line": table.lines, "continues": table.continues, "spoilt": spoilt}
        fields |= _deposits_by_row(fields, kept) if "deposit" in fields else {}
        fields["listed"] = np.arange(len(kept), dtype=np.int32)
        self.fields = fields if kept.all() else {role: fields[role][kept] for role in fields}
        self._bad_cells.clear()

    def _reasons(self, rows: Array, one_handed: Array) -> list[str | None]:
        """Say for each of these rows why its cells cannot be read, or None if they can."""
        lone = "only one hand has cards. Log both, or neither."
        reasons = [lone if is_lone else None for is_lone in one_handed[rows]]
        for role, (is_bad, column, reader) in reversed(self._bad_cells.items()):
            places = np.flatnonzero(is_bad[rows] & (role not in BALANCES))
            heading = self.columns.get(role)
            where = f"column {quoted(heading)}" if heading else f"the cells for {role.title()}"
            cells = column.only(rows[places]).cells()
            causes = {cell: _why_unreadable(reader, cell) for cell in dict.fromkeys(cells)}
            for place, cell in zip(places.tolist(), cells, strict=True):
                reasons[place] = f"{where}: {causes[cell]}"
        return reasons

    def _sums_the_stakes(self, place: int, kept: Array) -> bool:
        """Tell whether this is the last row, and holds no bet but only the sum of the stakes."""
        if place < len(kept) - 1 or not {"bet", "stake"} <= self.fields.keys() or kept.sum() < 2:
            return False
        stakes = self.fields["stake"].clip(min=0)
        return bool(self.fields["bet"][place] == BLANK and 0 < stakes[place] == stakes[kept].sum())

    def _is_an_aside(self, line: int, row: list[str], asides: Asides) -> bool:
        """Tell whether the row is empty, a comment, a total or the like, and if so record it."""
        if not isinstance(row, BrokenRow) and asides.take(line, row):
            if is_comment(row) and holds_a_coup(row):
                self.origin.leftovers.setdefault(Leftover("rows", "comments", True), line)
            return True
        text = " ".join(cells := filled_cells(row))[:200]
        if any(map(is_total, cells[:1])):
            self.origin.pass_over("total rows", line, holds_a_coup(row))
        elif len(cells) == 1 and _BANNER.match(text):
            self.origin.pass_over("shoe banners", line, holds_a_coup(row))
        elif len(cells) <= 2 and _LABELLED_FIGURE.fullmatch(text) and _SUMMARY_WORD.search(text):
            self.origin.pass_over("summaries", line, holds_a_coup(row))
        else:
            return False
        return True

    def _require_coups(self, kept: Array, most_unreadable: int) -> None:
        if self.unreadable and (not kept.any() or len(self.unreadable) > most_unreadable):
            line, reason = self.unreadable[0]
            cause = "many of its rows cannot be read" if kept.any() else "no row can be read"
            raise UnreadableError(f"{cause}; line {line}: {reason}")
        if not kept.any():
            raise InputError(f"check the file: read as {self.origin.format}, it holds no coup.")


def _is_a_footnote(row: list[str], width: int) -> bool:
    """Tell whether a short row is a remark, such as "Rated by, Ho" or "(2000 rows affected)"."""
    cells = filled_cells(row)
    if not 0 < len(cells) <= 2 < width / 2 or holds_a_coup(row) or any(map(is_side, cells)):
        return False
    return bool(_FOOTNOTE.fullmatch(cells[0][:200])) and not is_total(cells[0])


def _opens_an_aside(cell: str) -> bool:
    return is_total(cell) or is_comment([cell])


def _in_cents(column: Column, role: str) -> Array | None:
    """Read a column of money quickly, in UNITs; or return None unless all are plain whole cents."""
    amounts = column.all_as(float) if is_money(role) else None
    if amounts is None or not (abs(amounts) <= MAX_AMOUNT).all():
        return None
    cents = np.rint(amounts * 100)  # doubles hold whole cents exactly
    if (cents / 100 != amounts).any() or (role.startswith("stake") and cents.min() < 0):
        return None
    return np.asarray(cents.astype(np.int64) * (UNIT // 100))


def _number_in(cell: str) -> int:
    """Read the number in an id such as 17, 17.0 or R-17, or return BLANK."""
    match = _NUMBERED_ID.fullmatch(cell.strip())
    return int(match[1][-9:]) if match else BLANK


def _why_unreadable(reader: _Reader, cell: Any) -> str:
    try:
        reader(cell)
    except OddsError as error:
        return str(error)
    return f"the fifth card of {quoted(cell)} could be either hand's. Log the totals too."


def _deposits_by_row(fields: dict[str, Array], kept: Array) -> dict[str, Array]:
    """Total the deposits for each coup, both for a log that runs down and for one that runs up.

    A deposit on a row of its own goes to its seat's next coup, which is then below it or above it.
    """
    seats = fields.get("seat", np.zeros(len(kept), np.int8))
    is_made = (fields["deposit"] != NO_AMOUNT) & (fields["deposit"] != 0) & ~fields["continues"]
    below, above = np.zeros((2, len(kept) + 1), np.int64)  # the last is for those with no such coup
    for seat in np.unique(seats[is_made]):
        coups = np.append(np.flatnonzero(kept & (seats == seat)), -1)
        made = np.flatnonzero(is_made & (seats == seat))
        amounts = fields["deposit"][made]
        np.add.at(below, coups[np.searchsorted(coups[:-1], made)], amounts)
        np.add.at(above, coups[np.searchsorted(coups[:-1], made, "right") - 1], amounts)
    return {"deposited above": below[:-1], "deposited below": above[:-1]}
