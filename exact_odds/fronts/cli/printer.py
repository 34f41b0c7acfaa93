"""The output options, applied."""

import sys
from collections.abc import Iterable, Mapping
from itertools import starmap, zip_longest
from operator import eq
from typing import Any

from exact_odds.document.blocks import Document
from exact_odds.document.figures import Style
from exact_odds.document.files import whole_file, writing
from exact_odds.document.result import Result
from exact_odds.document.writers import written
from exact_odds.errors import InputError, warn
from exact_odds.options import DIGITS, EXACT, FORMAT, MAX_DECIMALS
from exact_odds.questions import Question
from exact_odds.reading.files import extension
from exact_odds.reading.guard import claim
from exact_odds.wording import Naming, Phrase, named


class Printer:
    """It checks them before any work is done."""

    def __init__(self, question: Question, values: Mapping[str, Any], naming: Naming) -> None:
        self.question = question
        self.format = FORMAT.optional(values.get("format")) or question.default_format
        self.style = Style(
            exact=values.get("exact", False),
            typeset=self.format in ("latex", "markdown"),
            naming=naming,
        ).with_digits(DIGITS.optional(values.get("digits")))
        self.value: str | None = values.get("value")
        self.output: str | None = values.get("output")
        if extension(self.output or "") == ".xlsx":
            raise InputError(
                "--output: only report writes workbooks. Use --format csv and a .csv file."
            )
        claim("output", self.output)

    def show(self, result: Result, *, is_stream: bool) -> bool:
        """Print the result, and say whether it passed, if it is of a check.

        A stream is read as it is written and may yet fail, so none of it is shown until it ends.
        """
        document = self.question.document(result, self.style)
        pieces = self._pieces(document, self.style)
        if self.output is None and not is_stream:
            with writing("-"):
                sys.stdout.writelines(pieces)
                sys.stdout.flush()
        else:
            with whole_file(self.output or "-") as stream:
                stream.writelines(piece.encode(errors="backslashreplace") for piece in pieces)
        self._warn_of_idle_options(result, is_stream)
        return document.passed

    def _pieces(self, document: Document, style: Style) -> Iterable[str]:
        if self.value is None:
            return written(document, self.format, style)
        from exact_odds.document.value import value_text

        return [value_text(document, self.value, self.format, style) + "\n"]

    def _warn_of_idle_options(self, result: Result, is_stream: bool) -> None:
        """An option is idle if the output is the same with another value of it."""
        style, others = self.style, {}
        if style.digits_are_given:
            others["digits"] = style.with_digits(0 if style.digits else MAX_DECIMALS)
        if style.exact and EXACT not in self.question.options:  # or it also chooses the method
            others["exact"] = style._replace(exact=False)
        for keyword, other in others.items():
            if self.format == "json" if is_stream else self._is_the_same(result, other):
                warn(Phrase("{} has no effect: {}.", named(keyword), self._why_idle(keyword)))

    def _is_the_same(self, result: Result, other: Style) -> bool:
        ours, theirs = (
            self._pieces(self.question.document(result, style), style)
            for style in (self.style, other)
        )
        return all(starmap(eq, zip_longest(ours, theirs)))

    def _why_idle(self, keyword: str) -> str:
        if self.format == "json":
            return "JSON has every figure in full"
        if keyword == "digits":
            return "nothing here is rounded"
        return "no rounded figure here has an exact fraction"
