"""What a patron staked, from a tally or a log."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from itertools import chain

import numpy as np

from exact_odds.engine.arrays import Array
from exact_odds.errors import InputError, located
from exact_odds.questions.audit.logs import filled
from exact_odds.questions.audit.logs.cells import UNIT, read_stake
from exact_odds.questions.audit.logs.columns import find_columns, has_cards, has_results
from exact_odds.questions.audit.logs.headings import compact
from exact_odds.questions.audit.logs.log import Layout, Log, refuse_unreadable_rows
from exact_odds.questions.audit.wagers import Book, Wagers, keys_of
from exact_odds.reading.blocks import Rows
from exact_odds.reading.numbers import read_integer
from exact_odds.reading.tables import filled_cells, is_comment, is_total
from exact_odds.wording import Phrase, listed, quoted

Stakes = Counter[tuple[tuple[str, Fraction], ...]]  # how many coups had each set of wagers

MAX_COUPS = 100_000_000
_COUNTS = ("coups", "hands", "rounds", "count")


def tally_or_log(log: Log, blocks: Iterable[Rows], layout: Layout) -> Stakes | Log:
    """A tally has a count of coups, and shows none."""
    first = next(blocks := iter(blocks), None)
    if first is None:
        return filled(log, [], layout)
    counts = [at for at, heading in enumerate(first.header) if compact(heading) in _COUNTS]
    places = find_columns(first, layout)
    if (
        has_cards(places)
        or has_results(places)
        or not (counts or {"bet", "stake"} <= places.keys())
    ):
        return filled(log, chain([first], blocks), layout)
    if not counts:
        raise InputError(
            Phrase(
                "it has bets, but no cards or winners. Name their columns with {columns}, or give a"
                " tally with the columns bet, stake and coups."
            )
        )
    if missing := [role for role in ("bet", "stake") if role not in places]:
        raise InputError(
            f"this tally has no {listed(missing, 'or')} column. Head it bet, stake, coups."
        )
    return _tally(chain([first], blocks), [places["bet"], places["stake"], counts[0]], layout)


def _tally(blocks: Iterable[Rows], places: list[int], layout: Layout) -> Stakes:
    found: Stakes = Counter()
    for block in blocks:
        for line, row in zip(block.lines, block.rows, strict=True):
            if not (cells := filled_cells(row)) or is_total(cells[0]) or is_comment(row):
                continue
            name, stake, coups = (row[at] if at < len(row) else "" for at in places)
            with located(f"line {line}"):
                if not (key := keys_of([name], layout.bets)[0]):
                    raise InputError(
                        Phrase("there is no bet {}. Give its file with {bets}.", quoted(name))
                    )
                if (amount := read_stake(stake, None)) <= 0:
                    raise InputError(
                        "the stake is missing, or 0. Give what was staked on each coup."
                    )
                found[((key, Fraction(amount, UNIT)),)] += read_integer(coups, 0, MAX_COUPS)
    return +found


def wagers_of(book: Book, bettor: object) -> list[Wagers]:
    """One bettor's, with the line that each matched. All must be known."""
    log = book.log
    refuse_unreadable_rows(log)
    if missing := [role for role in book.missing if role != "profit"]:
        raise log.refusal(
            f"luck goes by the bets and their stakes, and the log has no {listed(missing, 'or')}"
            " column.",
            Phrase("Name one with {columns:{}=HEADING}.", missing[0]),
        )
    own = _rows_of(log, bettor)
    for finding in book.findings:
        if len(rows := finding.rows[own[finding.rows]]):
            raise InputError(f"line {book.coups.lines[rows[0]]}: {finding.message(int(rows[0]))}")
    kept = ((each, own[each.rows]) for each in book.wagers)
    return [
        Wagers(w.key, w.rows[is_own], w.stakes[is_own], w.lines[is_own])
        for w, is_own in kept
        if is_own.any()
    ]


def _rows_of(log: Log, bettor: object) -> Array:
    seats = [seat for seat in log.seats if seat.strip()]
    if bettor is None and len(seats) < 2:
        return np.ones(len(log.fields["line"]), bool)
    if not seats:
        raise InputError(
            Phrase(
                "{bettor}: no column says whose each bet is. Name one with {columns:seat=HEADING}."
            )
        )
    choices = listed(map(quoted, seats[:12]), "or")
    if bettor is None:
        raise InputError(
            Phrase("it has several bettors. Choose one with {bettor}, such as {}.", choices)
        )
    wanted = str(bettor).strip()
    chosen = [s for s in seats if s.strip() == wanted] or [
        s for s in seats if s.strip().casefold() == wanted.casefold()
    ]
    if not chosen:
        raise InputError(
            Phrase("{bettor}: there is no {}. Choose one such as {}.", quoted(bettor), choices)
        )
    return np.isin(log.fields["seat"], np.array([hash(seat) for seat in chosen]).astype(np.int32))


def stakes_in(book: Book, wagers: Iterable[Wagers]) -> Stakes:
    by_coup: dict[int, Counter[str]] = {}
    for key, rows, stakes, _ in wagers:
        for coup, stake in zip(book.coups.first_row[rows].tolist(), stakes.tolist(), strict=True):
            by_coup.setdefault(coup, Counter())[key] += stake
    alike = Counter(tuple(own.items()) for own in by_coup.values())
    return Counter(
        {tuple((key, Fraction(stake, UNIT)) for key, stake in own): n for own, n in alike.items()}
    )
