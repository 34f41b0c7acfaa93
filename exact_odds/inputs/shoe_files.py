"""Finds the labels and counts in a shoe file, whatever its layout."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from exact_odds.errors import InputError, located, quoted
from exact_odds.inputs.cards import card_or_none, read_card, read_suit
from exact_odds.inputs.files import Source, as_text, extension, read_small_file, shown_name
from exact_odds.inputs.labelled import Pairs, labelled_pairs, unlabelled
from exact_odds.inputs.numbers import plain_forms, read_count
from exact_odds.inputs.records import looks_like_json, parse_json
from exact_odds.inputs.tables import is_comment, is_total, is_workbook, raw_blocks, words_of
from exact_odds.inputs.toml_files import parse_toml

_LABEL_HEADS = (
    "card",
    "rank",
    "label",
    "denomination",
    "face",
    "value",
    "cards",
    "ranks",
    "values",
)
_GONE = [{word} for word in ("dealt", "seen", "removed", "played", "out")]
_ROW_NAMES = ("id", "shoe", "table", "row", "index", "date", "name")
_COUNT_WORDS = {"count", "counts", "remaining", "left", "quantity", "qty", "number", "n", "copies"}
_LAYOUTS = "Use a label column and a count column, labels over one row, or a rank by suit grid."


class _Row(NamedTuple):
    line: int
    cells: list[str]


def read_shoe_file(source: Source) -> Pairs:
    stream = read_small_file(source)
    with located(shown_name(source)):
        if not is_workbook(stream):
            wrapper = as_text(stream)
            text = wrapper.read()
            wrapper.detach()
            stream.seek(0)
            if (pairs := _mapping_pairs(text, extension(source))) is not None:
                return _checked_against_total(pairs)
        blocks = list(raw_blocks(stream, _score))
        keys = [_Row(0, list(block.header)) for block in blocks[-1:]]
        return _table_pairs(keys + [_Row(*row) for b in blocks for row in zip(*b[:2], strict=True)])


def _mapping_pairs(text: str, suffix: str) -> Pairs | None:
    """The pairs of a JSON, TOML or label=count file; None if it is a table."""
    if suffix == ".json" or looks_like_json(text):
        found = parse_json(text, keep_repeats=True)
        if isinstance(found, list) and found and isinstance(found[0], tuple):
            return None  # records, which the table reader turns into rows
        if not isinstance(found, tuple):
            raise unlabelled('{"A": 24, "2": 24, ... "K": 24}')
        return _flat(found)
    if suffix == ".toml":
        return _flat(list(parse_toml(text).items()))
    lines = [line.partition("#")[0] for line in text.splitlines()]
    first = re.match(r"\s*([^=:]+)[=:]", " ".join(lines))
    if first and card_or_none(first[1]):
        return labelled_pairs(" ".join(lines))
    return None


def _flat(pairs: Pairs) -> Pairs:
    for label, count in pairs:
        if not isinstance(count, int | str | Decimal):
            raise InputError(f"{quoted(label)} holds no count. Use a flat mapping, label to count.")
    return pairs


def _checked_against_total(pairs: Pairs) -> Pairs:
    counts = [pair for pair in pairs if not is_total(pair[0])]
    for label, total in pairs:
        if is_total(label):
            _check_total(total, [count for _, count in counts])
    return counts


def _check_total(stated: object, counts: Sequence[object]) -> None:
    if stated != "" and read_count(stated) != (added := sum(map(read_count, counts))):
        raise InputError(
            f"its total says {read_count(stated)} and its counts add up to {added}."
            " Correct the counts or the total."
        )


def _is_number(cell: str) -> bool:
    return bool(re.fullmatch(r"[-+]?\d[\d.,\s]*([eE][-+]?\d+)?", cell))


def _score(rows: list[list[str]]) -> int:
    """How many rows a delimiter splits into labels and numbers, less the cells it leaves mixed."""
    score = 0
    for row in rows:
        cells = [cell.strip() for cell in row if cell.strip()]
        clean = sum(bool(_is_number(cell) or card_or_none(cell)) for cell in cells)
        score += 2 * (clean > 1) + (1 < clean == len(cells))
    return score


def _table_pairs(all_rows: list[_Row]) -> Pairs:
    width = max((len(row.cells) for row in all_rows), default=0)
    rows = [
        _Row(line, [plain_forms(cell).strip() for cell in cells] + [""] * (width - len(cells)))
        for line, cells in all_rows
        if "".join(cells).strip() and not is_comment(cells)
    ]
    if not rows:
        raise InputError(f"it is empty. {_LAYOUTS}")
    for place, row in enumerate(rows):
        if sum(bool(read_suit(cell)) for cell in row.cells) > 1:
            return _across(row, rows[place + 1 :])
        if rows[place + 1 :] and _is_header_of_labels(row, rows[place + 1]):
            return _across(row, rows[place + 1 :])
        if columns := _named_columns(row.cells):
            return _down(rows[place + 1 :], *columns)
        gone = [cell for cell in row.cells if {*words_of(cell)} - {"cards"} in _GONE]
        if gone and not any(map(_is_number, row.cells)) and sum(map(bool, row.cells)) > 1:
            raise InputError(
                f"{quoted(gone[0])} counts cards that are out, and a shoe is the cards left."
                " List those, or use --decks with --remove."
            )
        if _is_entry(row):  # no header stands below data
            break
    return _unnamed_columns(rows)


def _is_header_of_labels(row: _Row, below: _Row) -> bool:
    filled = [cell for cell in row.cells if cell and not is_total(cell)]
    labels = list(filter(None, map(card_or_none, filled)))
    if len(set(labels)) < len(labels) or len(labels) <= max(len(filled) / 2, 1):
        return False
    # Two labels could also be one label and its count, unless both are letters.
    in_letters = sum(not _is_number(cell) for cell in filled if card_or_none(cell)) > 1
    return len(labels) > 2 or (in_letters and all(map(_is_number, filter(None, below.cells))))


def _is_entry(row: _Row) -> bool:
    """Whether a row holds labels and numbers only, even if they are wrongly delimited."""
    words = re.findall(r"[^\s,;:=|]+", " ".join(row.cells))
    return len(words) > 1 and all(_is_number(word) or card_or_none(word) for word in words)


def _named_columns(cells: list[str]) -> tuple[list[int], int] | None:
    """The label's columns and the count's, if these cells are a header that names them."""
    heads = [words_of(cell) for cell in cells]
    counts = [place for place, head in enumerate(heads) if _COUNT_WORDS & set(head)]
    others = {head[-1]: at for at, head in enumerate(heads) if head and at not in counts}
    label = next((others[word] for word in _LABEL_HEADS if word in others), None)
    if label is None or not counts:
        return None
    if len(counts) > 1:
        named = " and ".join(quoted(cells[place]) for place in counts)
        raise InputError(f"{named} could each be the count. Keep one of these columns.")
    return [label, *([others["suit"]] if "suit" in others else [])], counts[0]


def _unnamed_columns(rows: list[_Row]) -> Pairs:
    body = [
        row for row in rows if sum(bool(_is_number(c) or card_or_none(c)) for c in row.cells) > 1
    ]
    used = sorted({place for row in body for place, cell in enumerate(row.cells) if cell})
    if len(used) != 2:
        cells = [cell for row in rows for cell in row.cells if cell]
        if sum(map(_is_number, cells)) >= max(len(cells) - 1, 1):
            raise unlabelled()
        raise InputError(f"cannot tell its labels from its counts. {_LAYOUTS}")
    label, count = used
    if not all(_is_number(row.cells[count]) for row in body):
        label, count = (count, label) if all(_is_number(r.cells[label]) for r in body) else used
    # Titles and a header stand above the first row that has a label or a count.
    start = next(
        at
        for at, row in enumerate(rows)
        if card_or_none(row.cells[label]) or _is_number(row.cells[count]) or _is_entry(row)
    )
    return _down(rows[start:], [label], count)


def _is_note(row: _Row) -> bool:
    """Whether a row is a line of prose, and not a label or a count that lost its partner."""
    filled = [cell for cell in row.cells if cell]
    first_word = re.split(r"[\s,;:=|]", filled[0])[0]
    return len(filled) == 1 and not card_or_none(first_word) and not _is_number(filled[0][-1])


def _down(rows: list[_Row], label_columns: list[int], count_column: int) -> Pairs:
    pairs: list[tuple[str, object]] = []
    totals = []
    for row in rows:
        label, count = " ".join(row.cells[at] for at in label_columns), row.cells[count_column]
        if any(map(is_total, row.cells)) or (row is rows[-1] and not label.strip() and count):
            totals.append((row.line, count))
        elif not _is_note(row):
            with located(f"line {row.line}"):
                read_card(label)
                pairs.append((label, read_count(count)))
    for line, total in totals:
        with located(f"line {line}"):
            _check_total(total, [count for _, count in pairs])
    return pairs


def _is_caption(heading: str, place: int) -> bool:
    """Whether numbers under this heading are ranks or row names, and so no counts."""
    return bool({*_LABEL_HEADS, *_ROW_NAMES} & set(words_of(heading))) or not (heading or place)


def _across(header: _Row, below: list[_Row]) -> Pairs:
    """Counts under a header of labels: one row of them, or a row for each suit or rank."""
    by_suit = sum(bool(read_suit(cell)) for cell in header.cells) > 1
    heads = {
        place: cell
        for place, cell in enumerate(header.cells)
        if (read_suit(cell) if by_suit else card_or_none(cell))
    }
    total_columns = [place for place, cell in enumerate(header.cells) if is_total(cell)]
    others = [at for at in range(len(header.cells)) if at not in (*heads, *total_columns)]
    sides = [at for at in others if not {*_ROW_NAMES} & {*words_of(header.cells[at])}]
    grid: list[dict[int, int]] = []
    pairs: list[tuple[str, object]] = []
    for row in (row for row in below if not _is_note(row)):
        beside = [row.cells[place] for place in sides if row.cells[place]]
        names = [c for c in beside if is_total(c) or (card_or_none if by_suit else read_suit)(c)]
        side = " ".join(names or beside)
        with located(f"line {row.line}"):
            for place in others:
                if _is_number(row.cells[place]) and not _is_caption(header.cells[place], place):
                    read_card(header.cells[place])  # a count under a misspelt label
            if is_total(side) and grid:
                for place in heads:
                    _check_total(row.cells[place], [counts[place] for counts in grid])
            else:
                in_grid = read_card(side) if by_suit else read_suit(side)
                if grid and not in_grid:
                    raise InputError("a second row of counts. Keep one, or use the batch command.")
                grid.append({place: read_count(row.cells[place]) for place in heads})
                pairs += [(f"{heads[at]} {side if in_grid else ''}", grid[-1][at]) for at in heads]
            for place in total_columns:
                added = [count for _, count in pairs] if is_total(side) else [*grid[-1].values()]
                _check_total(row.cells[place], added)
    return pairs
