"""Reads a log into arrays, with an entry for each row that can be read."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from exact_odds.errors import InputError, located
from exact_odds.game.coup import HANDS
from exact_odds.questions.audit.logs.advice import NAME_THEM
from exact_odds.questions.audit.logs.containers import blocks_in
from exact_odds.questions.audit.logs.hands import settle_spellings
from exact_odds.questions.audit.logs.log import Layout, Log
from exact_odds.questions.audit.logs.nested import blocks_of_coups
from exact_odds.questions.audit.logs.rows import Reader, blank_for, type_of
from exact_odds.reading.blocks import SAMPLE_ROWS, Rows
from exact_odds.reading.files import Source, open_bytes, shown_name
from exact_odds.wording import Phrase

LogSource = Source | Iterable[Mapping[str, Any]]

FEWEST_TO_DOUBT = 8  # rows; in fewer, a majority of faults says little about the reading


def log_name(source: LogSource) -> str:
    return shown_name(source) if isinstance(source, str | os.PathLike) else "the log"


def read_log(source: LogSource, layout: Layout) -> Log:
    log = Log()
    if isinstance(source, str | os.PathLike):
        with (
            open_bytes(source) as stream,
            located(log_name(source)),
            blocks_in(stream, layout, log) as blocks,
        ):
            return _filled(log, blocks, layout)
    with located(log_name(source)):
        if isinstance(source, Mapping) or not isinstance(source, Iterable):
            raise InputError("it is neither a path nor rows. Give a list with a mapping per coup.")
        if layout.rows or layout.pattern:
            raise InputError(
                Phrase("{rows} and {pattern} are for files. Drop them, or give a path.")
            )
        return _filled(log, blocks_of_coups(enumerate(source, 1)), layout)


def _filled(log: Log, blocks: Iterable[Rows], layout: Layout) -> Log:
    stored: dict[str, bytearray] = {}  # these grow in place, where a list of arrays would be copied
    reader, rows = None, 0
    for block in blocks:
        if reader is None or block.header != reader.header:
            reader = Reader(log, block, layout)
        fields = reader.fields_of(block)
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
