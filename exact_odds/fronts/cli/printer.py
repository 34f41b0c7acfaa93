"""Asks a question for the command line, and prints its answer."""

import sys
import time
import warnings
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager, ExitStack, nullcontext
from functools import partial
from itertools import zip_longest
from typing import Any

import click

from exact_odds.document import Document, Result, written
from exact_odds.document.figures import Style
from exact_odds.document.files import whole_file, writing
from exact_odds.errors import InputError, OddsError, OddsWarning, warn
from exact_odds.fronts.cli import say
from exact_odds.options import Option, Options
from exact_odds.options.shared import (
    MAX_DECIMALS,
    BetOption,
    ExactOption,
    OutputOptions,
    WagerOption,
)
from exact_odds.questions import Question
from exact_odds.reading.files import extension, guarded
from exact_odds.wording import Naming, Phrase, as_flag, named, quoted, shell_word

_PATIENCE = 0.7  # seconds before the bar appears
_LENGTH = 1_000
_WHY_IDLE = {
    "digits": "nothing here is rounded",
    "exact": "no rounded figure here has an exact fraction",
}

View = Callable[[Style], Document]  # lays out one result


def answer(question: Question, values: Mapping[str, Any]) -> int:
    """Ask a question, print its result and return the exit status. Messages name flags."""
    naming, warned = partial(_as_typed, question), set()

    def show_warning(message: Warning | str, *_: object, **__: object) -> None:
        text = message.problem.worded(naming) if isinstance(message, OddsWarning) else str(message)
        if text not in warned:  # a result may be laid out more than once
            warned.add(text)
            say(f"Warning: {text}")

    with guarded(), warnings.catch_warnings(action="always", category=OddsWarning):
        warnings.showwarning = show_warning
        try:
            if question.prints:
                return 0 if _print_answer(question, values, naming) else 1
            outcome = question.call(**values)
            if isinstance(outcome, str):
                with whole_file("-") as stream:
                    stream.write(outcome.encode())
            return outcome if isinstance(outcome, int) else 0
        except OddsError as error:
            raise type(error)(error.problem.worded(naming)) from None


def _print_answer(question: Question, values: Mapping[str, Any], naming: Naming) -> bool:
    """Print the result, or a table of results. Return False if it is of a check that failed."""

    def options_of(record: type[Options]) -> dict[str, Any]:
        return {keyword: values[keyword] for keyword in values if keyword in record.declared()}

    def ask(keywords: Mapping[str, Any]) -> AbstractContextManager[Result]:
        with ExitStack() as bar:
            result = question.call(**keywords, **_progress_keyword(question.progress, bar))
        return result if isinstance(result, AbstractContextManager) else nullcontext(result)

    shown = question.shown_with(**options_of(question.shown_with)).seen_as(OutputOptions)
    printer, keywords = Printer(question, shown, naming), options_of(question.call.takes)
    if shown.vary:
        from exact_odds.fronts.cli.vary import VariedTable

        return printer.show(VariedTable(question, keywords, shown, ask, printer.style).document)
    with ask(keywords) as result:
        return printer.show(partial(question.document, result), is_stream=result.is_stream)


def _as_typed(question: Question, keyword: str, example: str) -> str:
    known: list[Option[Any, Any]] = [BetOption.bets, WagerOption.wagers, *question.all_options]
    if not (option := {each.keyword: each for each in known}.get(keyword)):
        return as_flag(keyword, example)
    if option.positional:
        return f"the {option.label.lower()}"
    return f"{option.flag} {shell_word(example)}" if example else option.flag


class Printer:
    """Shows a result as the output options ask. It checks them before any work is done."""

    def __init__(self, question: Question, options: OutputOptions, naming: Naming) -> None:
        self.question, self.output = question, options.output
        paths = [] if options.vary else list(dict.fromkeys(options.value))
        self.value = paths[0] if paths else None
        if paths[1:]:
            raise InputError(
                f"--value is given as both {quoted(paths[0])} and {quoted(paths[1])}."
                " Keep one, or add --vary for a table."
            )
        self.format = options.format or question.default_format
        typeset = self.format in ("latex", "markdown")
        style = Style(exact=options.exact, typeset=typeset, naming=naming)
        self.style = style.with_digits(options.digits)
        if extension(self.output or "") == ".xlsx":
            raise InputError(
                "--output: only report and proof write workbooks. Use --format csv and a .csv file."
            )

    def show(self, view: View, *, is_stream: bool = False) -> bool:
        """Print the result, and say whether it passed, if it is of a check.

        A stream is read as it is written and may yet fail, so none of it is shown until it ends.
        """
        document = view(self.style)
        pieces = self._pieces(document, self.style)
        if self.output is None and not is_stream:
            with writing("-"):
                sys.stdout.writelines(pieces)
                sys.stdout.flush()
        else:
            with whole_file(self.output or "-") as stream:
                stream.writelines(piece.encode(errors="backslashreplace") for piece in pieces)
        self._warn_of_idle_options(view, is_stream)
        return document.passed

    def _pieces(self, document: Document, style: Style) -> Iterable[str]:
        if self.value is None:
            return written(document, self.format, style)
        from exact_odds.document.as_json import value_text

        return [value_text(document, self.value, self.format, style) + "\n"]

    def _warn_of_idle_options(self, view: View, is_stream: bool) -> None:
        """Warn of --digits or --exact if the output would be the same without it."""
        style, other_styles = self.style, {}
        if style.digits_are_given:
            other_styles["digits"] = style.with_digits(0 if style.digits else MAX_DECIMALS)
        # Where --exact is an option of the call too, it also chooses the method.
        if style.exact and ExactOption.exact not in self.question.options:
            other_styles["exact"] = style._replace(exact=False)
        is_json = self.format == "json"
        for keyword, other in other_styles.items():
            if is_json if is_stream else self._is_the_same(view, other):
                reason = "JSON has every figure in full" if is_json else _WHY_IDLE[keyword]
                warn(Phrase("{} has no effect: {}.", named(keyword), reason))

    def _is_the_same(self, view: View, other: Style) -> bool:
        ours, theirs = (self._pieces(view(style), style) for style in (self.style, other))
        return all(piece == its_twin for piece, its_twin in zip_longest(ours, theirs))


def _progress_keyword(label: str, stack: ExitStack) -> dict[str, Callable[[int, int], None]]:
    """Give a call its `progress`, which draws a bar on a terminal until `stack` closes."""
    start = time.monotonic()
    bar: Any = None

    def progress(done: int, total: int) -> None:
        nonlocal bar
        if bar is None and time.monotonic() - start > _PATIENCE:
            bar = click.progressbar(length=_LENGTH, label=label, file=sys.stderr)
            stack.enter_context(bar)
        if bar is not None and (more := _LENGTH * done // total - bar.pos):
            bar.update(more)

    return {"progress": progress} if label and sys.stderr and sys.stderr.isatty() else {}
