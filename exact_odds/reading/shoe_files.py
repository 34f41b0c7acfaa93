"""Finds the labels and counts in a shoe file, whatever its layout."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple
from warnings import catch_warnings

from exact_odds.errors import InputError, OddsError, located, warn
from exact_odds.reading import MAX_SHOE_ROWS, files, over_limit
from exact_odds.reading.blocks import BrokenRow, Rows, Uncomputed, check_computed
from exact_odds.reading.cards import (
    Pairs,
    card_or_none,
    labelled_pairs,
    read_card,
    read_suit,
    unlabelled,
)
from exact_odds.reading.numbers import plain_forms, read_count
from exact_odds.reading.records import is_json_lines, looks_like_json, parse_json
from exact_odds.reading.tables import is_comment, is_total, is_workbook, text_blocks, words_of
from exact_odds.reading.toml_files import parse_toml
from exact_odds.reading.workbooks import Workbook
from exact_odds.wording import listed, quoted

_LABELS = ("card", "rank", "label", "denomination", "face", "value", "cards", "ranks", "values")
_ROW_NAMES = {"id", "shoe", "table", "row", "index", "date", "name"}
_LEFT_WORDS = {"remaining", "left", "unseen", "undealt", "unplayed", "unused"}
_OUT_WORDS = re.compile(
    r"\b(dealt|seen|removed|played|used|drawn|discard(s|ed)?|burn(s|t|ed)?|gone|taken|spent|shown"
    r"|exposed|revealed|observed|appeared|missing|depleted|consumed|pulled|mucked|out(?! of \d)"
    r"|ausgeteilt|gezogen|gespielt|sorti(e?s)?|tirées|distribuées|uscite|repartidas)\b"
)
_AFTER = re.compile(r"\b(after|before|with|without|less|minus)\b", re.IGNORECASE)
_COUNT_WORDS = {"count", "counts", "quantity", "qty", "number", "n", "copies", *_LEFT_WORDS}
_LAYOUTS = "Use a label column and a count column, labels over one row, or a rank by suit grid."
_AS_MANY_AS_LABELS = (10, 13, 52)
_MOST_RANKS = 14  # 0 to 13


class _Row(NamedTuple):
    line: int
    cells: list[str]  # padded to the table's width
    width: int  # as it was written

    @property
    def text(self) -> str:
        return " ".join(filter(None, self.cells))


def read_shoe_file(source: files.Source, sheet: str | None) -> Pairs:
    stream = files.read_small_file(source)
    with located(files.shown_name(source)):
        if is_workbook(stream):
            return _workbook_pairs(Workbook(stream), sheet)
        files.refuse_sheet(sheet)
        text = files.as_text(stream)
        if (pairs := _mapping_pairs(text.read(), files.extension(source))) is not None:
            return pairs
        return _pairs(text_blocks(text, _score), in_workbook=False)


def _mapping_pairs(text: str, suffix: str) -> Pairs | None:
    """Read the labels and counts of a JSON, TOML or label=count file; None if it is a table."""
    if suffix == ".json" or looks_like_json(text):
        if is_json_lines(text):
            return None
        document = parse_json(text, keep_repeats=True)
        if isinstance(document, list) and document and isinstance(document[0], tuple):
            return None  # records, which the table reader turns into rows
        if not isinstance(document, tuple):
            raise unlabelled('{"A": 24, "2": 24, ... "K": 24}')
        return _checked_counts(document)
    if suffix == ".toml":
        return _checked_counts(list(parse_toml(text).items()))
    lines = [line.partition("#")[0] for line in text.splitlines()]
    first = re.match(r"\s*([^=:]+)[=:]", " ".join(lines))
    if first and card_or_none(first[1]):
        return _checked_counts(labelled_pairs(" ".join(lines)))
    return None


def _checked_counts(pairs: Pairs) -> Pairs:
    """Check that each label has a count, and that any total is right. Totals are dropped."""
    for label, count in pairs:
        if not isinstance(count, int | str | Decimal):
            raise InputError(f"{quoted(label)} holds no count. Use a flat mapping, label to count.")
    counts = [pair for pair in pairs if not is_total(pair[0])]
    for label, total in pairs:
        if is_total(label):
            _check_total(total, [count for _, count in counts])
    return counts


def _workbook_pairs(book: Workbook, sheet: str | None) -> Pairs:
    def holds_a_shoe(title: str) -> bool:
        try:
            with catch_warnings(action="ignore"):
                return bool(_pairs(book.blocks(title), in_workbook=True))
        except OddsError:
            return False

    return _pairs(book.blocks(book.choose(sheet, _score, holds_a_shoe)), in_workbook=True)


def _pairs(blocks: Iterable[Rows], in_workbook: bool) -> Pairs:
    rows, uncomputed = _filled_rows(blocks, in_workbook)
    texts = _without_numbering([row.text for row in rows])
    single_cards = [at for at, text in enumerate(texts) if card_or_none(text)]
    if len(single_cards) <= max(len(texts) / 2, 1):
        return _table_pairs(rows, uncomputed)
    # Most rows are one card each, so the file lists the cards, under any titles.
    start = single_cards[0]
    check_computed(uncomputed)
    _check_titles(rows[:start])
    is_headed = start > 0 and {"card", "cards", "rank"} & {*words_of(texts[start - 1])}
    could_be_counts = len(texts[start:]) in _AS_MANY_AS_LABELS and not is_headed
    if could_be_counts and all(map(str.isdigit, texts[start:])):
        raise InputError(f"{unlabelled()} If they are cards, put the heading 'card' above them.")
    counts: Counter[str] = Counter()
    for row, text in zip(rows[start:], texts[start:], strict=True):
        with located(f"line {row.line}"):
            counts[str(read_card(text))] += 1
    return list(counts.items())


def _without_numbering(texts: list[str]) -> list[str]:
    """Strip the numbers from lines that count up in turn, if too many to be ranks."""
    matches = [re.fullmatch(r"(\d{1,5})[\s,.:;)]+(.+)", text) for text in texts]
    numbers = [int(match[1]) for match in matches if match]
    if len(numbers) <= _MOST_RANKS or any(b != a + 1 for a, b in pairwise(numbers)):
        return texts
    return [match[2] if match else text for match, text in zip(matches, texts, strict=True)]


def _filled_rows(blocks: Iterable[Rows], in_workbook: bool) -> tuple[list[_Row], list[Uncomputed]]:
    by_line: dict[int, list[str]] = {}
    uncomputed: list[Uncomputed] = []
    for block in blocks:
        uncomputed += block.uncomputed
        for line, cells in [(0, list(block.header)), *zip(block.lines, block.rows, strict=True)]:
            if isinstance(cells, BrokenRow):
                raise InputError(f"line {line}: {cells.reason}")
            if "".join(cells).strip(" \t\n\xa0\x1a") and not is_comment(cells):
                by_line[line] = [plain_forms(cell).strip() for cell in cells]
        if len(by_line) > MAX_SHOE_ROWS:
            raise over_limit("the shoe file", MAX_SHOE_ROWS, "rows", "For many shoes, use batch.")
    width = max(map(len, by_line.values()), default=0)
    rows = [
        _Row(line, cells + [""] * (width - len(cells)), width if in_workbook else len(cells))
        for line, cells in by_line.items()
        if any(cells)
    ]
    return rows, uncomputed


def _is_number(cell: str) -> bool:
    return bool(re.fullmatch(r"[-+]?\d[\d.,\s]*([eE][-+]?\d+)?", cell))


def _is_data(cell: str) -> bool:
    return _is_number(cell) or card_or_none(cell) is not None


def _score(rows: list[list[str]]) -> int:
    """Rate how much some rows look like labels and counts, to choose a delimiter or a sheet."""
    score = 0
    for row in rows:
        cells = [cell.strip() for cell in row if cell.strip()]
        clean = sum(map(_is_data, cells))
        score += 2 * (clean > 1) + (1 < clean == len(cells))
    return score


def _table_pairs(rows: list[_Row], uncomputed: list[Uncomputed]) -> Pairs:
    for place, row in enumerate(rows):
        below = rows[place + 1 :]
        if _names_suits(row) or (below and _is_header_of_labels(row, below[0])):
            check_computed(cell for cell in uncomputed if cell.line >= row.line)
            _check_titles(rows[:place])
            return _pairs_across(row, below)
        if columns := _named_columns(row.cells):
            labels, count = columns
            check_computed((c for c in uncomputed if c.line > row.line), [*labels, count])
            if not _LEFT_WORDS & set(words_of(row.cells[count])):
                _check_titles(rows[:place])
                _check_titles([row._replace(cells=[cell]) for cell in row.cells])
            _check_cards_left(row.cells[at] for at in labels)
            pairs = _pairs_down(row, below, labels, count)
            _warn_of_unused(row, below, [*labels, count])
            return pairs
        if _is_entry(row):  # no header stands below data
            break
    check_computed(uncomputed)
    if not rows:
        raise InputError(f"it is empty. {_LAYOUTS}")
    return _unnamed_columns(rows)


def _names_suits(row: _Row) -> bool:
    return sum(bool(read_suit(cell)) for cell in row.cells) > 1


def _warn_of_unused(header: _Row, below: list[_Row], used: Iterable[int]) -> None:
    filled = {at for row in below if not _is_note(row) for at, cell in enumerate(row.cells) if cell}
    if unused := [quoted(header.cells[at] or at + 1) for at in sorted(filled - set(used))]:
        warn(f"skipped the shoe file's column{'s' * (len(unused) > 1)} {listed(unused[:10])}.")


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
    return len(words) > 1 and all(map(_is_data, words))


def _named_columns(cells: list[str]) -> tuple[list[int], int] | None:
    """Find the label's columns and the count's column in a header; None if it lacks either."""
    heads = [words_of(cell) for cell in cells]
    counts = [place for place, head in enumerate(heads) if _COUNT_WORDS & set(head)]
    counts = [place for place in counts if not _means_out(cells[place])]
    others = {head[-1]: at for at, head in enumerate(heads) if head and at not in counts}
    label = next((others[word] for word in _LABELS if word in others), None)
    if label is None or not counts:
        return None
    if len(counts) > 1:
        named = " and ".join(quoted(cells[place]) for place in counts)
        raise InputError(f"{named} could each be the count. Keep one of these columns.")
    return [label, *([others["suit"]] if "suit" in others else [])], counts[0]


def _unnamed_columns(rows: list[_Row]) -> Pairs:
    body = [row for row in rows if sum(map(_is_data, row.cells)) > 1]
    shapes = [tuple(place for place, cell in enumerate(row.cells) if cell) for row in body]
    used = max(shapes, key=lambda shape: (shapes.count(shape), -len(shape)), default=())
    if len(used) != 2:
        cells = [cell for row in rows for cell in row.cells if cell]
        if sum(map(_is_number, cells)) >= max(len(cells) - 1, 1):
            raise unlabelled()
        _check_cards_left(cells)
        raise InputError(f"cannot tell its labels from its counts. {_LAYOUTS}")
    label, count = used
    if [at for at in used if all(_is_number(row.cells[at]) for row in body)] == [label]:
        label, count = count, label  # only the first column could be the counts
    # Titles and a header stand above the first row that has a label or a count.
    start = next(
        at
        for at, row in enumerate(rows)
        if card_or_none(row.cells[label]) or _is_number(row.cells[count]) or _is_entry(row)
    )
    above, below = rows[:start], rows[start:]
    headings = [row.cells for row in above if row.cells[max(used)]] or [[""] * (max(used) + 1)]
    _check_cards_left(cells[at] for cells in headings for at in used)
    _check_titles(above)
    first, second = ([row.cells[at] for row in below if not _is_note(row)] for at in (label, count))
    if all(map(_is_number, first)) and _could_be_labels(second):
        left, right = headings[-1][label], headings[-1][count]
        if _tells_apart(left, right) == _tells_apart(right, left):
            raise InputError("either column could be the labels. Head them 'card' and 'count'.")
        if _tells_apart(right, left):
            label, count = count, label
    header = body[shapes.index(used)]  # a whole row shows where the table ends
    pairs = _pairs_down(header, below, [label], count)
    _warn_of_unused(header, below, used)
    return pairs


def _could_be_labels(cells: list[str]) -> bool:
    cards = set(map(card_or_none, cells))
    return None not in cards and len(cards) == len(cells)


def _tells_apart(of_labels: str, of_counts: str) -> bool:
    """Whether either heading confirms its role. "Cards" does not: it could head both."""
    names_labels = {*_LABELS} - {"cards", "value", "values"}
    return bool(names_labels & {*words_of(of_labels)} or _COUNT_WORDS & {*words_of(of_counts)})


def _data_rows(header: _Row, below: list[_Row]) -> Iterator[_Row]:
    last_heading = max(at for at, cell in enumerate(header.cells) if cell)
    for row in below:
        if _is_note(row):
            _check_titles([row])
            warn(f"skipped line {row.line} of the shoe file, which holds no count.")
            continue
        for at, cell in enumerate(row.cells[last_heading + 1 :], last_heading + 1):
            if _is_number(cell) or (cell and at >= header.width and not is_comment([cell])):
                raise InputError(
                    f"line {row.line}: it has more cells than the table has columns. Take out"
                    f" {quoted(cell)}, or write a count like 1280 without a comma."
                )
        yield row


def _is_note(row: _Row) -> bool:
    """Whether a row is a line of prose, and not a label or a count that lost its partner."""
    filled = [cell for cell in row.cells if cell]
    first_word = re.split(r"[\s,;:=|]", filled[0])[0]
    return len(filled) == 1 and not card_or_none(first_word) and not _is_number(filled[0][-1])


def _pairs_down(
    header: _Row, below: list[_Row], label_columns: list[int], count_column: int
) -> Pairs:
    pairs: list[tuple[str, object]] = []
    totals = []
    rows = list(_data_rows(header, below))
    for row in rows:
        label, count = " ".join(row.cells[at] for at in label_columns), row.cells[count_column]
        if any(map(is_total, row.cells)) or (row is rows[-1] and not label.strip() and count):
            totals.append((row.line, count))
        else:
            with located(f"line {row.line}"):
                read_card(label)
                pairs.append((label, read_count(count)))
    for line, total in totals:
        with located(f"line {line}"):
            _check_total(total, [count for _, count in pairs])
    return pairs


def _is_caption(heading: str, place: int) -> bool:
    """Whether the numbers under this heading are ranks or row names, rather than counts."""
    return bool({*_LABELS, *_ROW_NAMES} & set(words_of(heading))) or not (heading or place)


def _pairs_across(header: _Row, below: list[_Row]) -> Pairs:
    """Read the counts under a header of labels: one row, or a row for each suit or rank."""
    by_suit = _names_suits(header)
    heads = {
        place: cell
        for place, cell in enumerate(header.cells)
        if (read_suit(cell) if by_suit else card_or_none(cell))
    }
    total_columns = [place for place, cell in enumerate(header.cells) if is_total(cell)]
    others = [at for at in range(len(header.cells)) if at not in (*heads, *total_columns)]
    sides = [at for at in others if not _ROW_NAMES & {*words_of(header.cells[at])}]
    grid: list[dict[int, int]] = []
    pairs: list[tuple[str, object]] = []
    corner = " ".join(header.cells[at] for at in others)
    _check_cards_left(header.cells[at] for at in sides)
    for row in _data_rows(header, below):
        beside = [row.cells[place] for place in sides if row.cells[place]]
        names = [c for c in beside if is_total(c) or (card_or_none if by_suit else read_suit)(c)]
        side = " ".join(names or beside)
        with located(f"line {row.line}"):
            _check_cards_left(beside)
            _check_titles([row._replace(cells=[row.cells[at] for at in others])])
            either = _could_be_labels([row.cells[at] for at in heads]) and not names
            if either and all(map(_is_number, heads.values())) and not _tells_apart(corner, side):
                raise InputError("either row could be the labels. Start them 'card' and 'count'.")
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


def _check_total(stated: object, counts: Sequence[object]) -> None:
    if stated != "" and read_count(stated) != (added := sum(map(read_count, counts))):
        raise InputError(
            f"its total says {read_count(stated)} and its counts add up to {added}."
            " Correct the counts or the total."
        )


def _means_out(heading: str) -> bool:
    words = words_of(heading)
    return bool(_OUT_WORDS.search(" ".join(words))) and not {"not", "yet", *_LEFT_WORDS} & set(
        words
    )


def _check_cards_left(headings: Iterable[str]) -> None:
    """Refuse a heading that says that its counts are of cards that are out."""
    if heading := next(filter(_means_out, headings), None):
        raise InputError.phrased(
            "{} counts cards that are out, and a shoe is the cards left. List those, or use"
            " {decks} with {remove}.",
            quoted(heading),
        )


def _check_titles(rows: list[_Row]) -> None:
    """Refuse a title that suggests counts of cards that are out, as "Cards dealt" does.

    A title such as "After 90 dealt" describes the cards left, and passes.
    """
    for row in rows:
        if _means_out(_AFTER.split(row.text)[0]) and _means_out(row.text):
            raise InputError.phrased(
                "line {} says {}, so the counts may not be the cards left. If they are, add the"
                " word 'remaining' there; if not, use {decks} with {remove}.",
                row.line,
                quoted(row.text),
            )
