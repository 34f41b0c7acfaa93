"""Stakes with no coups beside them: a tally, or a diary with a row for each bet."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from itertools import chain
from typing import NamedTuple

from exact_odds.errors import InputError, located
from exact_odds.questions.audit.logs import filled
from exact_odds.questions.audit.logs.cells import (
    NO_AMOUNT,
    UNIT,
    decimal_mark,
    is_blank,
    read_money,
    read_stake,
)
from exact_odds.questions.audit.logs.columns import Places, find_columns, has_cards, has_results
from exact_odds.questions.audit.logs.headings import compact
from exact_odds.questions.audit.logs.log import Layout, Log
from exact_odds.questions.audit.wagers import keys_of
from exact_odds.questions.luck.stakes import Stakes, seats_of, stakes_of
from exact_odds.reading.blocks import Rows
from exact_odds.reading.numbers import read_integer
from exact_odds.reading.tables import filled_cells, is_comment, is_total
from exact_odds.wording import Phrase, quoted

MAX_COUPS = 100_000_000
_COUNTS = ("coups", "hands", "rounds", "count")


class Entry(NamedTuple):
    """A row. Amounts are in UNITs."""

    seat: str
    coup: object  # alike for bets on one coup
    key: str
    stake: int
    coups: int | None  # None in a diary
    profit: int


class Tally(NamedTuple):
    entries: list[Entry]

    def of(self, bettor: object) -> tuple[Stakes, Fraction | None]:
        """The stakes; and the net, if every row has one."""
        seats = seats_of(dict.fromkeys(entry.seat for entry in self.entries), bettor)
        own = [entry for entry in self.entries if not seats or entry.seat in seats]
        counted: Stakes = Counter()
        coups: list[Counter[str]] = []
        for before, entry in zip([None, *own], own, strict=False):
            if entry.coups is not None:
                counted[((entry.key, Fraction(entry.stake, UNIT)),)] += entry.coups
            elif before and before.coup == entry.coup:
                coups[-1][entry.key] += entry.stake
            else:
                coups.append(Counter({entry.key: entry.stake}))
        profits = [entry.profit for entry in own]
        net = None if NO_AMOUNT in profits else Fraction(sum(profits), UNIT)
        return counted + stakes_of(coups), net


def tally_or_log(log: Log, blocks: Iterable[Rows], layout: Layout) -> Tally | Log:
    first = next(blocks := iter(blocks), None)
    if first is None:
        return filled(log, [], layout)
    places = find_columns(first, layout)
    for place, heading in enumerate(first.header):
        if compact(heading) in _COUNTS:
            places.setdefault("coups", place)
        if compact(heading) == "name" and place not in places.values():
            places.setdefault("seat", place)
    has_stakes = "coups" in places or {"bet", "stake"} <= places.keys()
    if has_cards(places) or has_results(places) or not has_stakes:
        return filled(log, chain([first], blocks), layout)
    if missing := next((role for role in ("bet", "stake") if role not in places), None):
        raise InputError(
            Phrase("this tally has no {} column. Name it: {columns:{}=HEADING}", missing, missing)
        )
    return Tally([e for block in chain([first], blocks) for e in _entries(block, places, layout)])


def _entries(block: Rows, places: Places, layout: Layout) -> Iterator[Entry]:
    rows = {
        line: {role: row[at] if at < len(row) else "" for role, at in places.items()}
        for line, row in zip(block.lines, block.rows, strict=True)
        if (cells := filled_cells(row)) and not is_total(cells[0]) and not is_comment(row)
    }
    mark = decimal_mark(
        [row.get(role, "") for row in rows.values() for role in ("stake", "profit")]
    )
    for line, row in rows.items():
        if not (is_blank(row["bet"]) and is_blank(row["stake"])):  # else a coup that was sat out
            with located(f"line {line}"):
                yield _entry(row, line, mark, layout)


def _entry(row: Mapping[str, str], line: int, mark: str | None, layout: Layout) -> Entry:
    if not (key := keys_of([row["bet"]], layout.bets)[0]):
        raise InputError(
            Phrase("there is no bet {}. Give its file with {bets}.", quoted(row["bet"]))
        )
    if (stake := read_stake(row["stake"], mark)) <= 0:
        raise InputError("the stake is missing, or 0. Give what was staked on each coup.")
    return Entry(
        row.get("seat", ""),
        (row.get("shoe"), row.get("coup") or line),
        key,
        stake,
        read_integer(row["coups"], 0, MAX_COUPS) if "coups" in row else None,
        read_money(row.get("profit", ""), mark),
    )
