"""The output options, applied."""

import sys
from collections.abc import Iterable
from typing import Any

from exact_odds.errors import InputError, located, quoted, suggestion
from exact_odds.inputs.files import extension
from exact_odds.inputs.guard import claim
from exact_odds.inputs.numbers import read_integer, text_of
from exact_odds.output.document import Document
from exact_odds.output.figures import DEFAULT_DIGITS, MAX_DIGITS, Style
from exact_odds.output.files import whole_file, writing
from exact_odds.output.writers import FORMATS, document_of, written
from exact_odds.result import Result


class Printer:
    """Takes the output options out of `options`, and checks them before any work is done."""

    def __init__(self, options: dict[str, Any], default_format: str = "text") -> None:
        format_name = options.pop("format_name", None)
        self.format = default_format if format_name is None else text_of(format_name)
        if self.format not in FORMATS:
            raise InputError(
                f"--format: there is no {quoted(self.format)}. {suggestion(self.format, FORMATS)}"
            )
        digits = options.pop("digits", None)
        with located("--digits"):
            self.digits = None if digits is None else read_integer(digits, 0, MAX_DIGITS)
        shown = DEFAULT_DIGITS if self.digits is None else self.digits
        self.style = Style(shown, options.pop("exact", False))
        self.value: str | None = options.pop("value", None)
        self.output: str | None = options.pop("output", None)
        if extension(self.output or "") == ".xlsx":
            raise InputError(
                "--output: only report writes workbooks. Use --format csv and a .csv file."
            )
        claim("--output", self.output)

    def show(self, result: Result | Document, *, may_fail: bool = False) -> None:
        document = document_of(result, self.style) if isinstance(result, Result) else result
        if self.value is None:
            self.send(written(document, self.format, self.style), may_fail=may_fail)
        else:
            from exact_odds.output.value import value_text

            self.send(
                [value_text(document, self.value, self.format, self.style, self.digits) + "\n"]
            )

    def send(self, pieces: Iterable[str], *, may_fail: bool = False) -> None:
        """With `may_fail`, standard output too gets nothing until the last piece is ready."""
        if self.output is None and not may_fail:
            with writing("-"):
                sys.stdout.writelines(pieces)
                sys.stdout.flush()
            return
        with whole_file(self.output or "-") as stream:
            stream.writelines(piece.encode(errors="backslashreplace") for piece in pieces)
