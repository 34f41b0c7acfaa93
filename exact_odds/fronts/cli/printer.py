"""The output options, applied."""

import sys
from collections.abc import Mapping
from typing import Any

from exact_odds.document.blocks import Document
from exact_odds.document.figures import DEFAULT_DIGITS, Style
from exact_odds.document.files import whole_file, writing
from exact_odds.document.writers import written
from exact_odds.errors import InputError
from exact_odds.options import DIGITS, FORMAT
from exact_odds.reading.files import extension
from exact_odds.reading.guard import claim
from exact_odds.wording import Naming


class Printer:
    """It checks them before any work is done."""

    def __init__(self, values: Mapping[str, Any], default_format: str, naming: Naming) -> None:
        self.format = FORMAT.optional(values.get("format")) or default_format
        self.digits = DIGITS.optional(values.get("digits"))
        self.style = Style(
            DEFAULT_DIGITS if self.digits is None else self.digits,
            exact=values.get("exact", False),
            typeset=self.format in ("latex", "markdown"),
            naming=naming,
        )
        self.value: str | None = values.get("value")
        self.output: str | None = values.get("output")
        if extension(self.output or "") == ".xlsx":
            raise InputError(
                "--output: only report writes workbooks. Use --format csv and a .csv file."
            )
        claim("output", self.output)

    def show(self, document: Document, *, may_fail: bool) -> None:
        """With `may_fail`, standard output too gets nothing until the last piece is ready."""
        if self.value is None:
            pieces = written(document, self.format, self.style)
        else:
            from exact_odds.document.value import value_text

            pieces = [value_text(document, self.value, self.format, self.style, self.digits) + "\n"]
        if self.output is None and not may_fail:
            with writing("-"):
                sys.stdout.writelines(pieces)
                sys.stdout.flush()
            return
        with whole_file(self.output or "-") as stream:
            stream.writelines(piece.encode(errors="backslashreplace") for piece in pieces)
