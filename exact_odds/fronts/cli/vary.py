"""Asks a question once for each value of some options, and makes one table of the answers."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Any

from exact_odds.document import Document, Fact, Result, Table
from exact_odds.document.as_json import as_figure, figure_at
from exact_odds.document.figures import Style
from exact_odds.errors import InputError, LimitError, about, located
from exact_odds.options import Option, split_values
from exact_odds.options.shared import OutputOptions
from exact_odds.questions import MAIN, Question
from exact_odds.wording import quoted, shell_word, suggestion, visible

MAX_ROWS = 1_000

Ask = Callable[[Mapping[str, Any]], AbstractContextManager[Document]]


class Varied:
    """An option, the name that it was called by, and the values that it takes in turn."""

    def __init__(self, option: Option[Any, Any], name: str, values: list[str]) -> None:
        self.option, self.name, self.values = option, name, values


@dataclass(frozen=True)
class VariedTable(Result):
    varied: Sequence[Varied]
    headings: Mapping[str, str]  # by path
    rows_found: Sequence[tuple[Sequence[str], dict[str, Any]]]  # the values, and figures by path
    shared: Sequence[Fact]  # the assumptions on which no two rows differ
    passed: bool

    def document(self, style: Style) -> Document:
        names = [varied.name for varied in self.varied]
        data, records = [], []
        for values, figures in self.rows_found:
            options = dict(zip(names, values, strict=True))
            data.append({"options": options, "values": figures})
            shown = {path: as_figure(figure, style) for path, figure in figures.items()}
            records.append(options | dict.fromkeys(self.headings) | shown)
        labels = [varied.option.label for varied in self.varied]
        table = Table([*labels, *self.headings.values()], [[*row.values()] for row in records])
        if len(self.headings) > 1 and all(len(figures) == 1 for _, figures in self.rows_found):
            # Each row is of another bet, so one column does for all their edges.
            edges = [[cell for cell in row if cell is not None] for row in table.rows]
            table = Table([*labels, "House edge"], edges)
        return Document({"rows": data}, self.shared, [table], records, passed=self.passed)


def varied_table(
    question: Question, given: Mapping[str, Any], shown: OutputOptions, ask: Ask
) -> VariedTable:
    """Ask with each combination of the varied values, beside the `given` options."""
    with about("vary"):
        varied = [_read_varied(text, question) for text in shown.vary]
        _check(varied, question, given)
    if not shown.value and question.name != MAIN:
        raise InputError.phrased("{vary} needs a figure for each column. Add {value:PATH}.")
    headings = dict(map(_read_column, shown.value))
    stated: dict[str, list[Fact]] = {}
    rows, passed = [], True
    for values in product(*(each.values for each in varied)):
        chosen = list(zip((each.option for each in varied), values, strict=True))
        place = " ".join(f"{option.flag} {shell_word(value)}" for option, value in chosen)
        with located(f"with {visible(place)}"), ask(_with_values(given, chosen)) as document:
            figures = _figures(document, [*headings] if shown.value else [])
        rows.append((values, figures))
        for fact in document.assumptions:
            stated.setdefault(fact.key, []).append(fact)
        passed &= document.passed
    headings |= dict(_read_column(path) for _, row in rows for path in row if path not in headings)
    shared = [first for first, *rest in stated.values() if all(f.text == first.text for f in rest)]
    return VariedTable(varied, headings, rows, shared, passed)


def _read_varied(text: str, question: Question) -> Varied:
    name, _, listing = text.partition("=")
    name = name.strip().lower().removeprefix("--")
    if not (values := split_values(listing)):
        raise InputError(f'{quoted(text)} gives no values. Write one like "decks=1 6 8".')
    can_vary = [option for option in question.options if not option.local and not option.is_switch]
    options = {option.flag.removeprefix("--"): option for option in can_vary}
    by_keyword = {option.keyword: option for option in can_vary}
    if not (option := options.get(name) or by_keyword.get(name)):
        fix = suggestion(name, options)
        raise InputError(f"{question.command} has no option {quoted(name)} that can vary. {fix}")
    return Varied(option, name, values)


def _check(varied: Sequence[Varied], question: Question, given: Mapping[str, Any]) -> None:
    options = [each.option for each in varied]
    for option in options:
        if options.count(option) > 1:
            raise InputError(f"{option.flag} is varied twice. List all its values in one.")
        if option.keyword in given and not option.repeatable:
            raise InputError(f"{option.flag} is both given and varied. Keep one.")
    if (rows := prod(len(each.values) for each in varied)) > MAX_ROWS:
        raise LimitError(f"that makes {rows:,} rows, over the limit of {MAX_ROWS:,}. Use fewer.")
    for option in question.options:
        if option.local and option.metavar == "FILE" and option.keyword in given:
            raise InputError(f"each row would write over the file of {option.flag}. Take that out.")
        if option.keyword == "seed" and "seed" not in given and option not in options:
            raise InputError.phrased("a table of simulations must state its seed. Add {seed:1}.")
    if reads_standard_input([*given.values(), *(each.values for each in varied)]):
        raise InputError("standard input cannot be read once for each row. Name a file.")


def reads_standard_input(value: object) -> bool:
    """Whether an option's value, or any in a list of them, is "-" or KEY=-."""
    if isinstance(value, list | tuple):
        return any(map(reads_standard_input, value))
    return str(value).rpartition("=")[2].strip() == "-"


def _with_values(
    given: Mapping[str, Any], chosen: Sequence[tuple[Option[Any, Any], str]]
) -> dict[str, Any]:
    """Add a row's values to the given options. A repeatable option keeps what it was given."""
    keywords = dict(given)
    for option, value in chosen:
        others = given.get(option.keyword, ())
        keywords[option.keyword] = (*others, value) if option.repeatable else value
    return keywords


def _read_column(text: str) -> tuple[str, str]:
    """Read PATH or HEADING=PATH, and return the path with its heading."""
    heading, equals, path = text.partition("=")
    if equals:
        return path.strip(), heading.strip()
    words = text.replace(".", " ").replace("_", " ")
    return text, words[:1].upper() + words[1:]


def _figures(document: Document, paths: Sequence[str]) -> dict[str, Any]:
    """Find the figure at each path; or with no paths, each bet's house edge."""
    if not paths:
        bets = document.data["bets"]
        return {f"{key}.house_edge": bet["house_edge"] for key, bet in bets.items()}
    # Rows that are made as they are read could otherwise be looked at only once.
    data = {
        key: [*part] if isinstance(part, Iterator) else part for key, part in document.data.items()
    }
    return {path: figure_at(data, path) for path in paths}
