"""Turns blocks of rows into integers, a column at a time."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from exact_odds.engine.arrays import Array
from exact_odds.errors import InputError, OddsError
from exact_odds.game.coup import HANDS
from exact_odds.questions.audit.logs.advice import NAME_THEM, guess
from exact_odds.questions.audit.logs.cells import (
    BLANK,
    NO_AMOUNT,
    decimal_mark,
    is_blank,
    read_flags,
    read_money,
    read_stake,
    read_total,
    read_winner,
)
from exact_odds.questions.audit.logs.columns import Places, find_columns, has_cards, has_results
from exact_odds.questions.audit.logs.contents import holds_a_coup
from exact_odds.questions.audit.logs.hands import HAND_BITS, NO_HAND, numbered, read_both, read_hand
from exact_odds.questions.audit.logs.headings import BALANCES, FLAGS, IDS, compact, is_money
from exact_odds.questions.audit.logs.log import Layout, Leftover, Log, with_usual_hands
from exact_odds.questions.audit.logs.texts import with_a_row_a_winner
from exact_odds.reading.blocks import BrokenRow, Memo, Rows, check_computed
from exact_odds.reading.tables import Asides, filled_cells, is_comment, is_total
from exact_odds.wording import Phrase, quoted

NO_RESULT = "rows with no cards and no result"

_UNREADABLE = NO_AMOUNT - 1
_SAMPLED = 200  # cells of a column that is not read
_MOST_SEATS = 10_000
_MOST_CELLS = 20_000
_MOST_HANDS = 300_000  # a little over every hand of three suited cards, in two spellings
_TOTALS = tuple(f"{hand}_total" for hand in HANDS)
_BANNER = re.compile(r"\W*(new )?(shoe|shuffle)\b", re.IGNORECASE)
_SUMMARY = re.compile(
    r"[a-z ]*\b(wins|ties|total|average|final|rate|ratio|edge|played)\b\D*[\d.,]+\W*"
)


def blank_for(role: str) -> int:
    if role in (*HANDS, "cards", "continues"):
        return NO_HAND
    return NO_AMOUNT if is_money(role) and not role.startswith("stake") else BLANK


def type_of(role: str) -> type:
    if is_money(role):
        return np.int64
    return np.int32 if role in ("line", "bet", "number", *HANDS, *IDS) else np.int8


class Reader:
    """For the blocks that have one header."""

    def __init__(self, log: Log, block: Rows, layout: Layout) -> None:
        self.log, self.header = log, block.header
        self.layout, self.advice = layout, partial(guess, block, layout.tableau)
        log.header, log.header_line = block.header, block.header_line
        places = find_columns(block, layout)
        self._check(places, layout)
        log.columns = {role: self.header[place] for role, place in places.items()}
        self.unused = {
            name if name and name not in self.header[:at] else str(at + 1): at
            for at, name in enumerate(self.header)
            if at not in places.values()
        }
        log.unused = {name: log.unused.get(name, {}) for name in self.unused}
        self.shoe_of_winners, self.last_winners = places.get("winners"), [""]
        # A formula with no result may stand in the others: they only add to what is checked.
        optional = ("shoe", "table", "seat", *BALANCES, *([] if "bet" in places else ["coup"]))
        self.used_columns = {place for role, place in places.items() if role not in optional}
        self.asides = Asides(block, log.passed_over)
        self.ids = {role: places.pop(role) for role in IDS if role in places}
        self.sources: dict[str, list[int]] = {}
        self.readers: dict[str, Callable[[Any], int]] = {}
        self.usual = partial(with_usual_hands, game=layout.game)
        read_own = read_hand if layout.game.draws else partial(read_hand, size=layout.game.cards)
        for hand in HANDS:
            roles = (hand, f"{hand}_1", f"{hand}_2", f"{hand}_3")
            if own := [places.pop(role) for role in roles if role in places]:
                if f"{hand}_1" in log.columns and f"{hand}_3" not in log.columns:
                    own.append(len(self.header))  # JSON may have no third card yet
                self.sources[hand], self.readers[hand] = own, read_own
        if flags := [places.pop(role) for role in FLAGS if role in places]:
            self.sources["winner"], self.readers["winner"] = flags, read_flags
        if "winners" in places:
            places["winner"] = places.pop("winners")
        sums = [at for role, at in places.items() if is_money(role)]
        mark = decimal_mark([row[at] for row in block.rows for at in sums if at < len(row)])
        mark = mark or (None if block.header_line else ".")
        for role, place in places.items():
            self.sources[role], self.readers[role] = [place], self._reader_for(role, mark, layout)
        for role in self.readers.keys() & {*HANDS, "cards"} if layout.suits else ():
            self.readers[role] = partial(numbered, self.readers[role], layout.suits or "")
        memos = {
            read: Memo(partial(_or_unreadable, read), _MOST_HANDS if role in HANDS else _MOST_CELLS)
            for role, read in self.readers.items()
        }
        self.memos = {role: memos[read] for role, read in self.readers.items()}
        # A row may stop short of the others: programs leave trailing empty cells out.
        required = [at for role, at in places.items() if role in ("winner", *_TOTALS)]
        self.least_cells = 1 + max(required, default=0)

    def _check(self, places: Places, layout: Layout) -> None:
        if ("cards" in places) != bool(layout.order):
            raise InputError(
                Phrase(
                    "{card_order} and the role cards go together, as in {columns:cards=HEADING}"
                    " {card_order:P1 B1 P2 B2 P3 B3}."
                )
            )
        if bool(places.keys() & FLAGS) and not places.keys() >= {*FLAGS[:2]}:
            raise InputError(
                Phrase(
                    "the roles player_wins and banker_wins go together. Name both with {columns}."
                )
            )
        if not layout.game.draws and not (
            has_cards(places) or places.keys() & {"winner", "winners", *FLAGS}
        ):
            fix = Phrase(
                "Name them with {columns:{}=HEADING} and so on. For codes there is {winners}.",
                layout.game.hands[0],
            )
            raise self.log.refusal(f"it shows no cards or winners of {layout.game.name}.", fix)
        if not has_cards(places) and not has_results(places):
            raise self.log.refusal(
                "it shows no cards, totals or winners.", NAME_THEM, self.advice()
            )

    def _reader_for(self, role: str, mark: str | None, layout: Layout) -> Callable[[str], int]:
        if role == "cards":
            return partial(read_both, order=layout.order or (), tableau=layout.tableau)
        if is_money(role):
            return partial(read_stake if role.startswith("stake") else read_money, mark=mark)
        if role == "winner":
            return partial(read_winner, codes=layout.winners, usual=self.usual)
        return self._read_bet if role == "bet" else read_total

    def _read_bet(self, cell: str) -> int:
        if is_blank(cell) or compact(cell) in ("nobet", "skip", "pass"):
            return BLANK
        self.log.bet_names.append(cell.strip())
        return len(self.log.bet_names) - 1

    def fields_of(self, block: Rows, first_row: int) -> dict[str, Array]:
        if self.shoe_of_winners is not None:
            block = with_a_row_a_winner(block, self.layout, self.shoe_of_winners, self.last_winners)
        check_computed(block.uncomputed, self.used_columns)
        width, rows = len(self.header), block.rows
        bad, spoilt = np.zeros((2, len(rows)), bool)
        if set(map(len, rows)) - {width}:
            bad = np.array([self._misshapen(row) is not None for row in rows])
            rows = [row if len(row) == width else [*row, *[""] * width][:width] for row in rows]
        columns: list[Sequence[str]] = [*zip(*rows, strict=True)] or [()] * width
        columns.append([""] * len(rows))
        fields = {"line": np.array(block.lines, np.int64)}
        for role, places in self.sources.items():
            own = [columns[at] for at in places]
            cells = zip(*own, strict=True) if own[1:] else own[0]
            fields[role] = np.fromiter(
                map(self.memos[role].__getitem__, cells), np.int64, len(rows)
            )
            unread = fields[role] == _UNREADABLE
            fields[role][unread] = blank_for(role)
            spoilt |= unread & (role not in BALANCES)
            bad |= unread & (role in (*HANDS, "cards"))
        for role, place in self.ids.items():  # only equality matters; hash("") is 0
            fields[role] = np.fromiter(map(hash, columns[place]), np.int64, len(rows))
        if "coup" in self.ids:
            fields["number"] = _numbers(columns[self.ids["coup"]])
        if "seat" in self.ids and len(self.log.seats) < _MOST_SEATS:
            self.log.seats |= dict.fromkeys(columns[self.ids["seat"]])
        if block.continues:
            fields["continues"] = np.array(block.continues)
        if (both := fields.pop("cards", None)) is not None:
            fields["banker"], fields["player"] = np.divmod(both, 1 << HAND_BITS)
        player, banker = (fields.setdefault(h, np.full(len(rows), NO_HAND)) > 0 for h in HANDS)
        blank = np.full(len(rows), BLANK)
        totals = np.all([fields.get(role, blank) != BLANK for role in _TOTALS], axis=0)
        totals &= self.layout.game.draws
        bad |= (player != banker) | ~(player | totals | (fields.get("winner", blank) != BLANK))
        fields["spoilt"] = spoilt  # the cards of such a row can still be replayed
        self._note_deposits(fields)
        self._sample_unused(columns, np.flatnonzero(~bad).tolist(), first_row)
        for place in np.flatnonzero(bad | spoilt).tolist():
            line, reason = block.lines[place], self._bad_cell([*rows[place], ""])
            if player[place] != banker[place]:
                reason = reason or "only one hand has cards. Log both, or neither."
            if bad[place]:
                is_staked = any(
                    fields[role][place] > 0 for role in fields if role.startswith("stake")
                )
                self._set_aside(
                    line,
                    block.rows[place],
                    reason,
                    is_staked,
                    "deposit" in fields and fields["deposit"][place] != NO_AMOUNT,
                )
            else:
                self.log.unreadable.append((line, str(reason)))
        return {role: values[~bad] for role, values in fields.items()} if bad.any() else fields

    def _note_deposits(self, fields: Mapping[str, Array]) -> None:
        if "deposit" in fields:
            seats = fields.get("seat", np.zeros_like(fields["line"])).astype(np.int32)
            made = (
                (fields["deposit"] != NO_AMOUNT)
                & (fields["deposit"] != 0)
                & (fields.get("continues", 0) == 0)
            )
            each = (column[made].tolist() for column in (fields["line"], seats, fields["deposit"]))
            self.log.deposits += zip(*each, strict=True)

    def _sample_unused(self, columns: list[Sequence[str]], kept: list[int], first_row: int) -> None:
        for name, place in self.unused.items():
            sample, cells = self.log.unused[name], columns[place]
            if len(sample) < _SAMPLED and not all(map(is_blank, set(cells))):
                filled = (
                    (row, self.usual(cells[at]))
                    for row, at in enumerate(kept, first_row)
                    if not is_blank(cells[at])
                )
                sample.update(islice(filled, _SAMPLED - len(sample)))

    def _misshapen(self, row: list[str]) -> str | None:
        if isinstance(row, BrokenRow):
            return row.reason
        if len(row) < self.least_cells or "".join(row[len(self.header) :]).strip():
            return f"the header has {len(self.header)} cells, and this row has {len(row)}."
        return None

    def _set_aside(
        self, line: int, row: list[str], reason: str | None, is_staked: bool, is_deposit: bool
    ) -> None:
        """Record why a row is no coup."""
        if not isinstance(row, BrokenRow) and self.asides.take(line, row):
            if is_comment(row) and holds_a_coup(row):
                self.log.leftovers.setdefault(Leftover("rows", "comments", True), line)
            return
        filled = filled_cells(row)
        if any(map(is_total, filled[:1])):
            self.log.pass_over("total rows", line, holds_a_coup(row))
        elif len(filled) == 1 and _BANNER.match(filled[0]):
            self.log.pass_over("shoe banners", line, holds_a_coup(row))
        elif len(filled) <= 2 and _SUMMARY.fullmatch(" ".join(filled)[:200]):
            self.log.pass_over("summaries", line)
        elif reason := self._misshapen(row) or reason:
            self.log.unreadable.append((line, reason))
        elif is_deposit and not is_staked:
            self.log.pass_over("deposits", line)
        else:
            self.log.pass_over(NO_RESULT, line, is_staked or holds_a_coup(row))

    def _bad_cell(self, cells: list[str]) -> str | None:
        for role, places in self.sources.items():
            own = tuple(cells[place] for place in places)
            key = own if own[1:] else own[0]
            try:
                if role not in BALANCES and self.memos[role][key] == _UNREADABLE:
                    self.readers[role](key)
            except OddsError as error:
                column = f"column {quoted(self.header[places[0]])}"
                return f"{f'the cards of {role.title()}' if places[1:] else column}: {error}"
        return None


def _numbers(ids: Sequence[str]) -> Array:
    """Their last nine digits, which tell their order; BLANK for an id that is no number."""
    try:
        return np.fromiter(map(int, ids), np.int64, len(ids)) % 10**9
    except (ValueError, OverflowError):
        return np.array([int(n[-9:]) if n.isdecimal() else BLANK for n in map(str.strip, ids)])


def _or_unreadable(read: Callable[[Any], int], cell: object) -> int:
    try:
        return read(cell)
    except OddsError:
        return _UNREADABLE
