"""What one patron of a log staked."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction

import numpy as np

from exact_odds.engine.arrays import Array
from exact_odds.errors import InputError
from exact_odds.questions.audit.logs.cells import UNIT
from exact_odds.questions.audit.logs.headings import compact
from exact_odds.questions.audit.logs.log import Layout, Log, refuse_unreadable_rows
from exact_odds.questions.audit.wagers import Book, Wagers
from exact_odds.wording import Phrase, listed, quoted

Stakes = Counter[tuple[tuple[str, Fraction], ...]]  # how many coups had each set of wagers


def wagers_of(book: Book, layout: Layout, bettor: object) -> list[Wagers]:
    """One bettor's, with the line that each matched. All must be known."""
    log = book.log
    refuse_unreadable_rows(log)
    if missing := [role for role in book.missing if role != "profit"]:
        raise log.refusal(
            f"luck goes by the bets and their stakes, and the log has no {listed(missing, 'or')}"
            " column.",
            Phrase("Name one with {columns:{}=HEADING}.", missing[0]),
        )
    own = _rows_of(log, layout, bettor)
    for finding in book.findings:
        if len(rows := finding.rows[own[finding.rows]]):
            raise InputError(f"line {book.coups.lines[rows[0]]}: {finding.message(int(rows[0]))}")
    kept = ((each, own[each.rows]) for each in book.wagers)
    return [
        Wagers(w.key, w.rows[is_own], w.stakes[is_own], w.lines[is_own])
        for w, is_own in kept
        if is_own.any()
    ]


def _rows_of(log: Log, layout: Layout, bettor: object) -> Array:
    for heading, cells in log.unused.items():
        are_names = compact(heading) == "name" and len({*cells.values()}) > 1
        if are_names and not log.seats and not layout.skips(heading):
            raise InputError(
                Phrase(
                    "the column {} may hold several bettors. Say so with {columns:seat={}}, or set"
                    " it aside with {skip}.",
                    quoted(heading),
                    heading,
                )
            )
    if not (chosen := seats_of(log.seats, bettor)):
        return np.ones(len(log.fields["line"]), bool)
    return np.isin(log.fields["seat"], np.array([hash(seat) for seat in chosen]).astype(np.int32))


def seats_of(written: Iterable[str], bettor: object) -> list[str]:
    """The bettor's, as the file spells them; none if it has only one bettor."""
    seats = [seat for seat in written if seat.strip()]
    if bettor is None and len(seats) < 2:
        return []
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
    return chosen


def stakes_in(book: Book, wagers: Iterable[Wagers]) -> Stakes:
    by_coup: dict[int, Counter[str]] = {}
    for key, rows, stakes, _ in wagers:
        for coup, stake in zip(book.coups.first_row[rows].tolist(), stakes.tolist(), strict=True):
            by_coup.setdefault(coup, Counter())[key] += stake
    return stakes_of(by_coup.values())


def stakes_of(coups: Iterable[Counter[str]]) -> Stakes:
    """From each coup's stakes by bet, in UNITs."""
    alike = Counter(tuple(sorted(own.items())) for own in coups)
    return Counter(
        {tuple((key, Fraction(stake, UNIT)) for key, stake in own): n for own, n in alike.items()}
    )
