"""Chooses the writer for a format, and loads only that one."""

from collections.abc import Iterable
from importlib import import_module

from exact_odds.document.blocks import Document
from exact_odds.document.figures import Style


def written(document: Document, format_name: str, style: Style) -> Iterable[str]:
    """The document's text, in pieces."""
    if format_name in document.verbatim:
        return document.verbatim[format_name]
    pieces: Iterable[str] = import_module(f"{__package__}.as_{format_name}").write(document, style)
    return pieces
