"""Reads a log into arrays, with an entry for each row that can be read."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from functools import partial
from typing import Any, BinaryIO, TypeVar

import numpy as np

from exact_odds.errors import InputError, located
from exact_odds.game.coup import HANDS
from exact_odds.questions.audit.logs.advice import NAME_THEM
from exact_odds.questions.audit.logs.containers import blocks_in, unpacked
from exact_odds.questions.audit.logs.hands import settle_spellings
from exact_odds.questions.audit.logs.headings import compact
from exact_odds.questions.audit.logs.log import Layout, Log
from exact_odds.questions.audit.logs.nested import blocks_of_coups
from exact_odds.questions.audit.logs.rows import Reader, blank_for, type_of
from exact_odds.reading.blocks import SAMPLE_ROWS, Rows
from exact_odds.reading.files import Source, open_bytes, shown_name
from exact_odds.wording import Phrase

LogSource = Source | Iterable[Mapping[str, Any]]
Read = TypeVar("Read")

FEWEST_TO_DOUBT = 8  # rows; in fewer, a majority of faults says little about the reading


@contextmanager
def opened_log(source: LogSource) -> Iterator[Callable[[Layout], Log]]:
    """A function that reads the log, which may be asked again with another layout."""
    with opened_rows(source, filled) as read:
        yield read


@contextmanager
def opened_rows(
    source: LogSource, fill: Callable[[Log, Iterable[Rows], Layout], Read]
) -> Iterator[Callable[[Layout], Read]]:
    """The same, for whatever `fill` makes of the rows."""

    def from_file(stream: BinaryIO, layout: Layout) -> Read:
        with closing(blocks_in(stream, layout, log := Log())) as blocks:
            return fill(log, blocks, layout)

    def from_rows(layout: Layout) -> Read:
        if isinstance(source, Mapping) or not isinstance(source, Iterable):
            raise InputError("it is neither a path nor rows. Give a list with a mapping per coup.")
        if layout.rows or layout.pattern or layout.no_header:
            raise InputError(
                Phrase(
                    "{rows}, {pattern} and {no_header} are for files. Drop them, or give a path."
                )
            )
        return fill(Log(), blocks_of_coups(enumerate(source, 1)), layout)

    if not isinstance(source, str | os.PathLike):
        with located("the log"):
            yield from_rows
        return
    with open_bytes(source) as packed, located(shown_name(source)), unpacked(packed) as stream:
        yield partial(from_file, stream)


def filled(log: Log, blocks: Iterable[Rows], layout: Layout) -> Log:
    stored: dict[str, bytearray] = {}  # these grow in place, where a list of arrays would be copied
    reader, rows = None, 0
    for block in blocks:
        if reader is None or block.header != reader.header:
            if layout.game.draws:
                _refuse_another_game(block)
            reader = Reader(log, block, layout)
        fields = reader.fields_of(block, rows)
        size = len(fields["line"])
        for role in dict.fromkeys([*fields, *stored]):
            blank = np.array(blank_for(role), type_of(role)).tobytes()
            if role not in stored:  # a JSON key may first appear late in the file
                stored[role] = bytearray(blank * rows)
            stored[role] += (
                fields[role].astype(type_of(role)).data if role in fields else blank * size
            )
        rows += size
        if not rows and len(log.unreadable) > SAMPLE_ROWS:
            break
    log.fields = {role: np.frombuffer(each, type_of(role)) for role, each in stored.items()}
    whole = rows - int(log.fields["spoilt"].sum()) if rows else 0
    if not rows or len(log.unreadable) > max(whole, FEWEST_TO_DOUBT):
        if reader is None or not log.unreadable:
            raise InputError(f"read as {log.format}, it holds no coup. Check the file.")
        line, reason = log.unreadable[0]
        cause = "most of its rows cannot be read" if rows else "it holds no coup that can be read"
        raise log.refusal(f"{cause}; line {line}: {reason}", NAME_THEM, reader.advice())
    log.no_card = settle_spellings([log.fields[hand] for hand in HANDS])
    return log


def _refuse_another_game(block: Rows) -> None:
    """Baccarat has bets called Dragon and Tiger, but no such hands."""
    texts = {
        compact(cell) for row in [block.header, *block.rows[:SAMPLE_ROWS]] for cell in row[:100]
    }
    are_hands = all(texts & {hand, f"{hand}card", f"{hand}hand"} for hand in ("dragon", "tiger"))
    if are_hands and not any("banker" in text for text in texts):
        raise InputError(Phrase("it is a log of Dragon Tiger. Add {game:dragon-tiger}."))
