"""Reads JSON documents and JSON Lines, and flattens their records into rows."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from typing import Any, TextIO

from exact_odds.errors import InputError, LimitError
from exact_odds.reading import (
    MAX_COLUMNS,
    MAX_DOCUMENT,
    MAX_KEYS,
    MAX_LEVELS,
    MAX_LINE,
    check_nesting,
    over_limit,
    too_deep,
)
from exact_odds.reading.blocks import BLOCK_ROWS, BrokenRow, Rows
from exact_odds.reading.files import lines_of
from exact_odds.wording import quoted

# Comment lines and Markdown fences. No line of JSON can start this way.
_NOT_DATA = re.compile(r"^[ \t]*(#|//|```).*", re.MULTILINE)
_GROUP_KEYS = ("shoes", "coups", "rounds")
_CARD_RANK_KEYS = ("rank", "face", "name", "code", "card", "value")


class RepeatedKeyError(InputError):
    """A JSON object repeats a key. Unlike a broken line, this refuses the whole file."""


def object_of(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Build a JSON object, refusing a repeated key, of which `json` would keep the last."""
    if len(members := dict(pairs)) < len(pairs):
        ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise RepeatedKeyError(
            f"the key {quoted(key)} is repeated in one JSON object. Keep one, or merge them."
        ).but(key=(key,))
    return members


# Numbers stay text, so that none passes through a float.
_DECODER = json.JSONDecoder(
    parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=object_of
)
_DECODER_OF_NUMBERS = json.JSONDecoder(parse_constant=str, object_pairs_hook=object_of)


def looks_like_json(start: str) -> bool:
    start = _NOT_DATA.sub("", start)
    return bool(re.match(r'\s*(\{\s*["}]|\[\s*[\[{\]\d])', start))


def parse_json(text: str, *, keep_repeats: bool = False, with_numbers: bool = False) -> Any:
    """Parse JSON, skipping comment lines. Numbers stay text unless `with_numbers` is set.

    With `keep_repeats`, an object becomes a tuple of its pairs, so that a repeated key shows.
    """
    if not text.startswith("{") or "\n" in text:
        text = _NOT_DATA.sub("", text)
    try:
        if keep_repeats:
            return json.loads(text, parse_float=str, parse_int=str, object_pairs_hook=tuple)
        document = (_DECODER_OF_NUMBERS if with_numbers else _DECODER).decode(text)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, " if "\n" in text.strip() else ""
        cause = f"{error.msg.removesuffix(' at')} at {place}column {error.colno}"
        raise InputError(f"not valid JSON ({cause}). Correct it there.") from None
    except RecursionError:
        raise too_deep() from None
    except (ArithmeticError, ValueError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError("a number in it is too long to compute with. Put it in quotes.") from None
    if text.count("{") + text.count("[") > MAX_LEVELS:
        check_nesting(document)
    return document


def json_values(text: TextIO, with_numbers: bool = False) -> tuple[bool, Iterator[tuple[int, Any]]]:
    """Return whether a file is JSON Lines, and its parsed values with their line numbers.

    A single document is one value, on line 1. Numbers stay text unless `with_numbers` is set.
    """
    by_line = is_json_lines(text.read(2 * MAX_LINE))
    text.seek(0)
    if by_line:
        return True, _parsed_lines(lines_of(text), with_numbers)
    if len(document := text.read(MAX_DOCUMENT + 1)) > MAX_DOCUMENT:
        fix = "Save it as JSON Lines or CSV."
        raise over_limit("the JSON document", MAX_DOCUMENT, "characters", fix)
    return False, iter([(1, parse_json(document, with_numbers=with_numbers))])


def record_blocks(text: TextIO) -> Iterator[Rows]:
    """Read JSON as blocks of rows, numbered by line, or by item if it is one document."""
    by_line, values = json_values(text)
    return rows_of_records(values if by_line else enumerate(_records_in(next(values)[1]), 1))


def rows_of_records(
    records: Iterator[tuple[int, Any]], split: Callable[[Any], list[Any]] = lambda record: [record]
) -> Iterator[Rows]:
    """Flatten numbered records into blocks of rows, with a column for each key seen so far.

    `split` may divide a record into several parts, each of which gets a row.
    """
    columns: dict[str, None] = {}
    while batch := list(islice(records, BLOCK_ROWS)):
        flat = [
            (line, _flattened(part), place > 0)
            for line, record in batch
            for place, part in enumerate(split(record))
        ]
        for line, cells, _ in flat:
            if isinstance(cells, dict) and not cells.keys() <= columns.keys():
                columns.update(dict.fromkeys(cells))
                if len(columns) > MAX_KEYS:
                    raise over_limit(f"record {line}: the file", MAX_KEYS, "distinct keys")
            elif len(cells) > MAX_COLUMNS:
                raise over_limit(f"record {line}", MAX_COLUMNS, "columns")
        lines, records_cells, continues = zip(*flat, strict=True)
        rows = [
            [cells.get(key, "") for key in columns] if isinstance(cells, dict) else cells
            for cells in records_cells
        ]
        yield Rows(lines, rows, tuple(columns), continues=continues)


def is_json_lines(opening: str) -> bool:
    start = [line for _, line in islice(_data_lines(opening.split("\n")), 2)]
    if len(start) < 2 or start[0][0] == "[" or start[0][-1] in "[{":
        return False
    return any(map(_is_record, start))  # the first line may be the broken one


def _is_record(line: str) -> bool:
    try:
        return isinstance(parse_json(line.rstrip(",")), dict)
    except InputError as error:
        return isinstance(error, RepeatedKeyError)


def _are_records(value: Any) -> bool:
    first = value[0] if isinstance(value, list) and value else None
    return isinstance(first, dict) and not is_card(first)


def _records_in(document: Any, depth: int = 0) -> list[Any]:
    """Find a document's records, even under a key beside metadata, or grouped by shoe."""
    if isinstance(document, list):
        return [
            item
            for part in document
            for item in (_records_in(part, depth + 1) if isinstance(part, dict) else [part])
        ]
    arrays = [
        value
        for key, value in document.items()
        if _are_records(value) and (key.lower() in _GROUP_KEYS or not depth)
    ]
    if len(arrays) > 1:
        raise InputError("it holds several arrays of records. Keep only the one to read.")
    return _records_in(arrays[0], depth) if arrays and depth < 4 else [document]


def _data_lines(text: Iterable[str]) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(text, 1):
        if (line := line.strip().rstrip("\x1a")) and not _NOT_DATA.match(line):
            yield number, line


def _parsed_lines(text: Iterable[str], with_numbers: bool) -> Iterator[tuple[int, Any]]:
    for number, line in _data_lines(text):
        try:
            yield number, parse_json(line.rstrip(","), with_numbers=with_numbers)
        except (LimitError, RepeatedKeyError) as error:
            raise error.at(f"line {number}") from None
        except InputError as error:
            yield number, BrokenRow(str(error))


def _flattened(record: Any) -> dict[str, str] | list[str]:
    if isinstance(record, BrokenRow):
        return record
    try:
        if isinstance(record, Mapping):
            return dict(_cells(record, ""))
        if isinstance(record, list):
            return [cell_text(item) for item in record]
    except RecursionError:
        raise too_deep() from None
    return BrokenRow("the record is not a JSON object. Write it as {...}.")


def _cells(record: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        if isinstance(value, str):
            yield f"{prefix}{key}", value
        elif isinstance(value, dict) and not is_card(value):
            yield from _cells(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", cell_text(value)


def is_card(value: dict[str, Any]) -> bool:
    return bool({"rank", "suit"} & {str(key).lower() for key in value})


def cell_text(value: Any) -> str:
    if isinstance(value, list) or type(value) is tuple:
        return " ".join(item if isinstance(item, str) else cell_text(item) for item in value)
    if isinstance(value, dict):
        parts = {str(key).lower(): part for key, part in value.items()}
        ranks = (str(parts[key]) for key in _CARD_RANK_KEYS if parts.get(key) not in (None, ""))
        if rank := next(ranks, None):
            return f"{rank} {parts.get('suit') or ''}".strip()
        return json.dumps(value, default=str)
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return "" if value is None else str(value)
