"""Chooses the writer for a format, and loads only that one."""

from collections.abc import Iterable
from importlib import import_module

from exact_odds.output.document import Document
from exact_odds.output.figures import Style

FORMATS = ("text", "json", "csv", "markdown", "latex")


def written(document: Document, format_name: str, style: Style) -> Iterable[str]:
    """The document's text, in pieces."""
    pieces: Iterable[str] = import_module(f"{__package__}.as_{format_name}").write(document, style)
    return pieces
