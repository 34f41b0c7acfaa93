"""JSON. An exact quantity is its fraction and the nearest double."""

import json
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice
from math import sqrt

from exact_odds.document.blocks import SCHEMA, Document
from exact_odds.document.figures import Root, Share, Style, exact_text
from exact_odds.enclosed import Enclosed


def write(document: Document, style: Style) -> Iterator[str]:
    yield from pieces({"schema": SCHEMA, **document.data})
    yield "\n"


def plain(value: object) -> object:
    """A figure, or a tree of them, in JSON's own types."""
    if isinstance(value, Share):
        value = value.value
    if isinstance(value, Root):
        return sqrt(max(float(value.square), 0))
    if isinstance(value, Enclosed):
        exact = None if value.exact is None else exact_text(value.exact)
        return {"exact": exact, "decimal": value.decimal, "error_bound": value.error_bound}
    if isinstance(value, Fraction):
        return {"exact": exact_text(value), "decimal": float(value)}
    if isinstance(value, str):
        return str(value)
    if isinstance(value, dict):
        return {str(key): plain(part) for key, part in value.items()}
    return [plain(part) for part in value] if _is_list(value) else value  # type: ignore[attr-defined]


def _is_list(value: object) -> bool:
    return isinstance(value, Sequence | Iterator) and not isinstance(value, str | Share | Root)


def pieces(value: object, indent: str = "") -> Iterator[str]:
    """Indented JSON, in which whatever holds only single values stays on one line."""
    if isinstance(value, dict) and not all(map(_is_single, value.values())):
        brackets, parts = "{}", ((json.dumps(key) + ": ", part) for key, part in value.items())
    elif isinstance(value, Iterator) or (
        isinstance(value, Sequence)
        and _is_list(value)
        and not all(map(_is_single, islice(value, 20)))
    ):
        brackets, parts = "[]", (("", part) for part in value)
    else:
        yield json.dumps(plain(value))
        return
    yield brackets[0]
    for place, (key, part) in enumerate(parts):
        yield f"{',' if place else ''}\n{indent}  {key}"
        yield from pieces(part, indent + "  ")
    yield f"\n{indent}{brackets[1]}"


def _is_single(value: object) -> bool:
    return value is None or isinstance(value, str | int | float)
