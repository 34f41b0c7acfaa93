"""Asks a question once for each value of some options, and makes one table of the answers."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from itertools import product
from math import prod
from typing import Any, NamedTuple
from warnings import catch_warnings

from exact_odds.document import Block, Document, Fact, Result, Table
from exact_odds.document.as_json import as_figure, figure_at
from exact_odds.document.figures import Numeral, Style
from exact_odds.errors import (
    InputError,
    LimitError,
    OddsWarning,
    about,
    located,
    our_warnings,
    warn,
)
from exact_odds.options import split_values
from exact_odds.options.shared import OutputOptions
from exact_odds.questions import MAIN, Question
from exact_odds.wording import counted, quoted, shell_word, suggestion, visible

MAX_ROWS = 1_000
# The keys of the assumptions that are not named as their options are.
_STATED_AS = {"decks": "shoe", "remove": "removed", "pays": "paytables", "chip": "stake"}

Keywords = Mapping[str, Any]
Ask = Callable[[Keywords], AbstractContextManager[Result]]


class Varied:
    """An option, the name that it was called by, and the values that it takes in turn."""

    def __init__(self, text: str, question: Question) -> None:
        name, _, listing = text.partition("=")
        name = name.strip().lower().removeprefix("--")
        if not (values := split_values(listing)):
            raise InputError(f'{quoted(text)} gives no values. Write one like "decks=1 6 8".')
        if "," in values[0] and not values[1:] and ";" not in listing:
            raise InputError(
                f"{quoted(listing)} would be one value. Put spaces between the values."
            )
        can_vary = [each for each in question.options if not each.local and not each.is_switch]
        by_flag = {option.flag.removeprefix("--"): option for option in can_vary}
        by_keyword = {option.keyword: option for option in can_vary}
        if not (option := by_flag.get(name) or by_keyword.get(name)):
            cause = f"{question.command} has no option {quoted(name)} that can vary."
            raise InputError(f"{cause} {suggestion(name, by_flag)}")
        self.option, self.name = option, name
        self.values = [value.rstrip(",") for value in values]
        is_cut = ";" not in listing and values[1:] and re.search(r"(?i)[a-z]| [=!<>]=? ", listing)
        self.hint = " (--vary splits at spaces, unless there is a semicolon)" if is_cut else ""


class Row(NamedTuple):
    values: Sequence[str]  # of the varied options
    figures: dict[str, Any]  # by path
    assumed: dict[str, Fact]  # by key
    passed: bool


class VariedTable:
    """Asks with each combination of the varied values, beside the `given` options."""

    def __init__(
        self, question: Question, given: Keywords, shown: OutputOptions, ask: Ask, style: Style
    ) -> None:
        with about("vary"):
            self.varied = [Varied(text, question) for text in shown.vary]
            _check(self.varied, question, given)
        if not shown.value and question.name != MAIN:
            raise InputError.phrased("{vary} needs a figure for each column. Add {value:PATH}.")
        columns = dict(map(_read_column, shown.value))
        hint = "".join({varied.hint for varied in self.varied})
        self.runs: list[Row] = []
        warned: dict[str, dict[str, OddsWarning]] = {}  # by its text, and the row that gave it
        for values in product(*(varied.values for varied in self.varied)):
            keywords, words = dict(given), []
            for option, value in zip((each.option for each in self.varied), values, strict=True):
                others = given.get(option.keyword, ())  # which a repeatable option keeps
                keywords[option.keyword] = (*others, value) if option.repeatable else value
                words += [option.flag, shell_word(value)]
            place, recording = f"with {visible(' '.join(words))}", catch_warnings(record=True)
            with located(place + hint), recording as caught, ask(keywords) as result:
                document = question.document(result, style)
                figures = _figures(document, [*columns])
            for warning in our_warnings(caught):
                warned.setdefault(str(warning), {})[place] = warning
            assumed = {fact.key: fact for fact in document.assumptions if fact.text is not None}
            self.runs.append(Row(values, figures, assumed, document.passed))
        for by_row in warned.values():
            (place, warning), *more = by_row.items()
            place += f", and in {counted(len(more), 'more row')}" if more else ""
            warn((warning if len(by_row) == len(self.runs) else warning.at(place)).problem)
        # By path. A heading is "" if the path is to stand for itself.
        self.headings = {path: "" for run in self.runs for path in run.figures} | columns
        typed = {key: [*value] if type(value) is tuple else value for key, value in given.items()}
        self.given = question.command_line(typed).removeprefix(question.command).strip()

    def document(self, style: Style) -> Document:
        names = [varied.name for varied in self.varied]
        labels = [varied.option.label for varied in self.varied]
        shared, differing = self._assumptions()
        data, records, rows, other_rows = [], [], [], []
        columns = [*names, *(text or path for path, text in self.headings.items()), *differing]
        for values, figures, assumed, _ in self.runs:
            data.append({"options": dict(zip(names, values, strict=True)), "values": figures})
            cells = [Numeral(value) if value.isdecimal() else value for value in values]
            shown = [as_figure(figures[p], style) if p in figures else None for p in self.headings]
            others = [assumed[key].text if key in assumed else None for key in differing]
            rows.append([*cells, *shown])
            other_rows.append([*cells, *others])
            records.append(dict(zip(columns, [*cells, *shown, *others], strict=True)))
        headings = [heading or _in_words(path) for path, heading in self.headings.items()]
        if headings[1:] and all(len(run.figures) == 1 for run in self.runs):
            # Each row is of another bet, so one column does for all their edges.
            headings, rows = ["House edge"], [[c for c in row if c is not None] for row in rows]
        blocks: list[Block] = [Table([*labels, *headings], rows)]
        if differing:
            blocks.append("The rows also differ in these:")
            blocks.append(Table([*labels, *differing.values()], other_rows))
        passed = all(run.passed for run in self.runs)
        return Document({"rows": data}, shared, blocks, records, passed=passed)

    def _assumptions(self) -> tuple[list[Fact], dict[str, str]]:
        """Return the assumptions that all rows share, and the labels of those that differ.

        One that merely repeats a varied option is left out.
        """
        facts = {key: fact for run in self.runs for key, fact in run.assumed.items()}
        varied = {_STATED_AS.get(each.option.keyword, each.option.keyword) for each in self.varied}
        shared, differing = [], {}
        for key, fact in facts.items():
            if all(key in run.assumed and run.assumed[key].text == fact.text for run in self.runs):
                shared.append(fact)
            elif key not in varied:
                differing[key] = fact.label
        if self.given and varied & {"stake", "wagers"}:  # their wording includes any rounding
            shared.append(Fact("given_options", "Options", self.given))
        return shared, differing


def _check(varied: Sequence[Varied], question: Question, given: Keywords) -> None:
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


def _read_column(text: str) -> tuple[str, str]:
    """Read PATH or HEADING=PATH, and return the path with any heading."""
    heading, _, path = text.rpartition("=")
    return path.strip(), heading.strip()


def _in_words(path: str) -> str:
    words = path.replace(".", " ").replace("_", " ")
    return words[:1].upper() + words[1:]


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
