"""Reads logs in text: tables with or without a header, a shoe to a line, or by a pattern."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import chain, islice

import numpy as np

from exact_odds.errors import InputError, about
from exact_odds.game.game import OUTCOMES
from exact_odds.logs.columns import header_score
from exact_odds.logs.contents import FEWEST_IN_A_RUN, are_alike, holds_a_coup, is_amount, shape_of
from exact_odds.logs.headings import meanings, role_named
from exact_odds.logs.layout import Layout
from exact_odds.logs.table import SHOE_TO_A_LINE, Column, Origin, Table
from exact_odds.reading.blocks import BLOCK_ROWS, SAMPLE_ROWS, Rows
from exact_odds.reading.tables import under_header
from exact_odds.wording import quoted

OTHER_TEXT = "other text"
_FEWEST_HEADINGS = 2
_LONGEST_TALLY = 60
_MAX_PATTERN = 2_000
_TOO_LONG_FOR_CHANCE = 20  # results that two shoes share at the start
_TEXT_THEN_JSON = re.compile(r'(?=[^{"]*\w)[^{"]+\{\s*".*\}\s*')
_TALLY = re.compile(r"\b[BPT][\s=:]{0,3}\d[\d.%]*(?:\W{1,5}[BPT][\s=:]{0,3}\d[\d.%]*){1,2}\W*$")


def refuse_other_text(start: str) -> None:
    """Refuse text that would split into nonsense: a file of bets or rules, or prefixed JSON."""
    if re.search(r'^\s*(\[\[line\]\]|(name|rule|line|hands)\s*=\s*["\[])', start, re.M):
        raise InputError("give a log of dealt coups: this is the file of a bet or of rules.")
    lines = start.splitlines()
    if 2 * sum(bool(_TEXT_THEN_JSON.fullmatch(line)) for line in lines) > len(lines):
        raise InputError.phrased(
            "pick out the coups with {pattern:REGEX}, as in {pattern:{}}: text stands before"
            " each JSON record. Its first line is {}.",
            r"winner\W+(?P<winner>\w+)",
            quoted(lines[0], limit=150),
        )


def table_score(rows: list[list[str]], layout: Layout) -> int:
    """Rate the rows that a delimiter gives: by their best header, then by how many it split."""
    width = max([2, *(int(name) for name in layout.columns.values() if name.isdecimal())])
    headings = max((header_score(row, layout) for row in rows), default=0)
    split = sum(len(row) >= width for row in rows)
    return split + (headings * SAMPLE_ROWS if headings >= _FEWEST_HEADINGS else 0)


def table_blocks(blocks: Iterator[Rows], layout: Layout, origin: Origin) -> Iterator[Rows]:
    first = next(blocks, Rows([], []))
    sample = list(islice((row for row in first.rows if "".join(row).strip()), SAMPLE_ROWS))
    everything = chain([first], blocks)
    names_no_other = {*layout.columns.items()} <= {("winner", "1"), ("winner", "winner")}
    if sample and names_no_other and _are_sequences(sample, layout):
        origin.format = SHOE_TO_A_LINE
        return _sequence_blocks(everything, layout, origin)
    table = [row for row in sample if row[1:]] or sample
    body = [shape_of(row) for row in table[len(table) // 2 :]]
    width = max(map(len, body), default=0)

    def is_coup(row: list[str]) -> bool:
        """Tell whether a row looks like those below it, or like data if it is the only row."""
        shape = shape_of(row)
        alike = sum(are_alike(shape, below) for below in body)
        fits_the_body = 2 * alike > len(body) and 2 * len(row) > width
        return fits_the_body and (len(table) > 1 or "value" in shape)

    if layout.no_header or (table and is_coup(table[0])):
        origin.format += " with no header"
        return _numbered_blocks(everything, max(map(len, table), default=0), origin)

    def merit(row: list[str]) -> int:
        """Score a row as a header. A title may use a heading's word, but spans few columns."""
        if is_coup(row):
            return -1
        spans = 2 * sum(map(bool, row)) > width and not any(map(is_amount, row[:3]))
        score = header_score(row, layout)
        return 2 * score + spans if spans or score > 1 else 0

    headed = under_header(everything, merit)
    top = next(headed)
    for line, row in zip(first.lines, first.rows, strict=True):
        if line < top.header_line and (is_coup(row) or holds_a_coup(row)):
            origin.pass_over("rows above the header", line, is_game_data=True)
    return chain([top], headed)


def _numbered_blocks(blocks: Iterable[Rows], width: int, origin: Origin) -> Iterator[Rows]:
    """Head the columns 1, 2 and so on. Pass over unsplit lines, such as banners or summaries."""
    header = tuple(map(str, range(1, width + 1)))
    for block in blocks:
        lines, rows = [], []
        for line, row in zip(block.lines, block.rows, strict=True):
            if len(row) == 1 < width and row[0].strip():
                origin.pass_over(OTHER_TEXT, line, holds_a_coup(row))
            else:
                lines.append(line)
                rows.append(row)
        yield Rows(lines, rows, header, 0, block.uncomputed)


@cache
def _as_letters() -> dict[int, str]:
    """Make a table that translates each one-character word for a winner to a letter."""
    words = meanings().items()
    return {ord(word): side[0] for word, side in words if len(word) == 1 and side in OUTCOMES}


def runs_in(row: list[str], codes: Mapping[str, str]) -> list[str]:
    """Return a line's winners as runs of P, B and T, as it groups them, less any label or tally."""
    line = re.sub(r"\]\s*\d+\s*\[", " ", " ".join(row))  # a number between two lists is a label
    if codes:
        letters = {code: side[0] for code, side in codes.items()}
        line = re.sub(r"[^\W_]+", lambda word: _decoded(word[0].lower(), letters), line)
    line = line.translate(_as_letters()).upper()
    tally = _TALLY.search(line, max(len(line) - _LONGEST_TALLY, 0))
    words = re.findall(r"[^\W_]+", line[: tally.start()] if tally else line)
    places = [at for at, word in enumerate(words) if _is_mostly_winners(word)]
    if not places or not _is_mostly_winners("".join(runs := words[places[0] : places[-1] + 1])):
        return []
    has_plain_label = all(word.isdigit() or word == "SHOE" for word in words[: places[0]])
    is_bare = has_plain_label and places[-1] == len(words) - 1
    return runs if is_bare or len("".join(runs)) >= FEWEST_IN_A_RUN else []


def _decoded(word: str, letters: Mapping[str, str]) -> str:
    parts = [word] if word in letters else word
    return "".join(map(letters.__getitem__, parts)) if letters.keys() >= set(parts) else word


def _is_mostly_winners(letters: str) -> bool:
    return 5 * sum(map(letters.count, "BPT")) >= 4 * len(letters)


def _are_sequences(sample: list[list[str]], layout: Layout) -> bool:
    lines = [runs_in(row, layout.codes) for row in sample]
    if any(runs[1:] and len(runs[0]) != len(runs[1]) and 1 in map(len, runs[:2]) for runs in lines):
        return False  # one coup's winner, and beside it the history
    widths = {len(runs) for runs in lines[1:]}
    if len(lines) > 3 and len(widths) == 1 and 1 < len(lines[1]) < FEWEST_IN_A_RUN:
        return False  # a few columns, such as the bet and the winner
    letters = "".join(run for run in map("".join, lines) if len(run) >= FEWEST_IN_A_RUN)
    # A table has such lines too: headings like P, B and PT, or a hand with T for each ten.
    return all(lines) or (len(letters) > lines.count([]) and 2 * letters.count("T") < len(letters))


def _outcome_names(letters: str, layout: Layout) -> list[str]:
    """Replace each P, B and T by the name of the game's first hand, second hand or tie."""
    names = dict(zip("PBT", layout.game.outcomes, strict=True))
    return [names.get(letter, letter) for letter in letters]


def _sequence_blocks(blocks: Iterable[Rows], layout: Layout, origin: Origin) -> Iterator[Rows]:
    for block in blocks:
        lines: list[int] = []
        rows: list[list[str]] = []
        for line, row in zip(block.lines, block.rows, strict=True):
            winners = "".join(runs_in(row, layout.codes))
            lines += [line] * len(winners)
            rows += ([name] for name in _outcome_names(winners, layout))
            if not winners and "".join(row).strip():
                origin.pass_over(OTHER_TEXT, line, holds_a_coup(row))
        yield Rows(lines, rows, ("winner",))


def matched_blocks(lines: Iterator[str], pattern: str, origin: Origin) -> Iterator[Rows]:
    with about("pattern"):
        expression, header = _compiled(pattern)
    numbered, matched = enumerate(lines, 1), False
    shapes: set[str] = set()
    while batch := list(islice(numbered, BLOCK_ROWS)):
        numbers, rows = [], []
        for number, line in batch:
            if match := expression.search(line.rstrip("\n")):
                numbers.append(number)
                if len(shapes) < SAMPLE_ROWS:
                    shapes.add(_punctuation(line))
                rows.append([*match.groupdict("").values()])
            elif line.strip():
                could_be_a_coup = holds_a_coup([line]) or _punctuation(line) in shapes - {""}
                origin.pass_over("lines that do not match", number, could_be_a_coup)
        if rows:
            matched = True
            yield Rows(numbers, rows, header)
    if not matched:
        raise InputError.phrased("{pattern} matches no line. It must match within one line.")


def _punctuation(line: str) -> str:
    """Return a line's punctuation. A line punctuated like a coup's line may be a coup too."""
    return "".join(re.findall(r"[^\w\s]", line[:500]))


def _compiled(pattern: str) -> tuple[re.Pattern[str], tuple[str, ...]]:
    """Compile the user's pattern, and return it with the names of its groups, which are roles."""
    example = "Write one like 'P: (?P<player>.+) B: (?P<banker>.+)'."
    if len(pattern) > _MAX_PATTERN:
        raise InputError(f"it is over the limit of {_MAX_PATTERN:,} characters. Shorten it.")
    try:
        # Most other languages leave the P out of a named group.
        expression = re.compile(re.sub(r"(?<!\\)\(\?<(?=\w)", "(?P<", pattern))
    except (re.error, RecursionError, OverflowError) as error:
        raise InputError(f"it is not a regular expression ({error}). {example}") from None
    if not expression.groupindex:
        raise InputError(f"it has no named group. {example}")
    for name in expression.groupindex:
        role_named(name)
    return expression, tuple(expression.groupindex)


def with_a_row_a_winner(table: Table, layout: Layout, place: int) -> Table:
    """Expand a table whose column at `place` holds a shoe's results, to one row for each coup."""
    winners: list[str] = []
    rows, last = [], ""
    for row, cell in enumerate(table.columns[place].cells()):
        run = "".join(runs_in([cell], layout.codes))
        if len(last) >= _TOO_LONG_FOR_CHANCE and run.startswith((last, last[1:])) and run != last:
            raise InputError(
                f"keep only the last row of each shoe: line {table.lines[row]} repeats the results"
                " above it, so the column is a history."
            )
        last = run
        winners += _outcome_names(run, layout) or [cell]
        rows += [row] * (len(run) or 1)
    table = table.only(np.array(rows, int))
    table.columns[place], table.continues[:] = Column.of(winners), False
    return table
