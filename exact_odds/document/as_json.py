"""Writes JSON, or one figure by its dotted path there. An exact figure has a fraction too."""

import json
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import islice
from typing import Any

from exact_odds.catalog import bet_names
from exact_odds.document import SCHEMA, Document, as_html, as_latex, as_markdown
from exact_odds.document.as_csv import cell_text
from exact_odds.document.figures import Figure, Numeral, Root, Share, Style, as_number, exact_text
from exact_odds.enclosed import Enclosed
from exact_odds.errors import InputError
from exact_odds.wording import Phrase, Text, listed, nearest, quoted, suggestion, visible


def write(document: Document, style: Style) -> Iterator[str]:
    yield from pieces({"schema": SCHEMA, **document.data})
    yield "\n"


def plain(value: Any) -> object:
    """Convert a figure, or a tree of them, to JSON's own types."""
    if value is None or type(value) in (str, int, float, bool):
        return value
    if isinstance(value, Share):
        value = value.value
    if isinstance(value, _Decimal):
        return float(value.of)
    if isinstance(value, Root):
        return as_number(value)
    if isinstance(value, Enclosed):
        exact = None if value.exact is None else exact_text(value.exact)
        return {"exact": exact, "decimal": value.decimal, "error_bound": value.error_bound}
    if isinstance(value, Fraction):
        return {"exact": exact_text(value), "decimal": float(value)}
    if isinstance(value, str):
        return str(value)
    if isinstance(value, dict):
        return {str(key): plain(part) for key, part in value.items()}
    return [plain(part) for part in value] if _is_list(value) else value


def _is_list(value: object) -> bool:
    return isinstance(value, Sequence | Iterator) and not isinstance(value, str | Share | Root)


def pieces(value: Any, indent: str = "") -> Iterator[str]:
    """Yield indented JSON, keeping on one line any list or object that holds only single values."""
    if isinstance(value, dict) and not _all_single(value.values()):
        brackets, parts = "{}", ((json.dumps(key) + ": ", part) for key, part in value.items())
    elif isinstance(value, Iterator) or (_is_list(value) and not _all_single(islice(value, 20))):
        brackets, parts = "[]", (("", part) for part in value)
    else:
        yield json.dumps(plain(value))
        return
    yield brackets[0]
    for place, (key, part) in enumerate(parts):
        yield f"{',' if place else ''}\n{indent}  {key}"
        yield from pieces(part, indent + "  ")
    yield f"\n{indent}{brackets[1]}"


def _all_single(values: Iterable[object]) -> bool:
    return all(value is None or isinstance(value, str | int | float) for value in values)


class _Decimal:
    """A figure's `decimal`: the nearest double, unless so many digits are asked for."""

    def __init__(self, of: Fraction | Enclosed) -> None:
        self.of = of

    def text(self, style: Style) -> str:
        exact = self.of.exact if isinstance(self.of, Enclosed) else self.of
        if style.digits_are_given or (float(self.of) == 0 and exact != 0):
            return style._replace(exact=False).text(self.of)
        return repr(float(self.of))


def as_figure(found: Any, style: Style) -> Figure:
    """Turn what `figure_at` found into a figure, as `--value` shows it."""
    if isinstance(found, _Decimal):
        return Numeral(found.text(style))
    return Numeral(json.dumps(found)) if found is None or isinstance(found, bool) else found


def value_text(document: Document, path: str, format_name: str, style: Style) -> str:
    """Write the figure at this path in a format."""
    found = figure_at(document.data, path)
    if format_name == "json" and not isinstance(found, _Decimal):
        return json.dumps(plain(found))
    figure = as_figure(found, style)
    if format_name == "csv":
        return cell_text(figure, style)
    escapes = {"html": as_html.escaped, "latex": as_latex.escaped, "markdown": as_markdown.escaped}
    return escapes.get(format_name, visible)(style.text(figure))


def _is_figure(node: object) -> bool:
    return not isinstance(node, dict) and not _is_list(node)


def _parts(node: Any) -> dict[str, Any]:
    if isinstance(node, dict):
        return node
    if not _is_figure(node):
        return {str(place): part for place, part in enumerate(node)}
    value = node.value if isinstance(node, Share) else node
    if isinstance(value, Enclosed):
        exact = None if value.exact is None else Numeral(value.exact)
        bound = Numeral(value.error_bound)
        return {"exact": exact, "decimal": _Decimal(value), "error_bound": bound}
    if isinstance(value, Fraction):
        return {"exact": Numeral(value), "decimal": _Decimal(value)}
    return {}


def _way_on(data: dict[str, Any], start: str, step: str, parts: dict[str, Any]) -> Text:
    """Say what to do about a `step` that is not among the `parts` to which `start` leads."""
    name = step.lower()
    deeper = [  # such as session.ahead, for ahead
        f"{start}{key}.{name}"
        for key, part in parts.items()
        if key != "assumptions" and isinstance(part, dict) and name in part
    ]
    if deeper:
        return f"Did you mean {listed(map(repr, deeper[:3]), 'or')}?"
    is_a_bet = "bets" in data and name in bet_names(all=True)
    if is_a_bet and name not in data["assumptions"].get("bets", ()) and not nearest(step, parts):
        return Phrase("Add {bets:{}}.", name)
    return suggestion(step, list(parts)[:60]) if parts else "The path ends before it."


def figure_at(data: dict[str, Any], path: str) -> Any:
    """Find the one figure at a dotted path in a document's data. "bets." may be left off."""
    bets = {key: bet for key, bet in _parts(data.get("bets")).items() if key not in data}
    node: Any = {"schema": SCHEMA, **data, **bets}
    rest = path.strip()
    while rest:
        parts = _parts(node)
        # A bet's key may itself hold a dot, so the longest key that fits wins.
        fits = [key for key in parts if f"{rest}.".lower().startswith(f"{key.lower()}.")]
        if not fits:
            step = rest.partition(".")[0]
            fix = _way_on(data, path.strip().removesuffix(rest), step, parts)
            fix = "That figure is null, and may need another option." if node is None else fix
            raise InputError.phrased(
                "{value} {}: there is no {}. {}", quoted(path), quoted(step), fix
            )
        key = max(fits, key=lambda key: (len(key), rest.startswith(key)))
        node, rest = parts[key], rest[len(key) + 1 :]
    if not _is_figure(node):
        choices = ", ".join(list(_parts(node))[:12]) or "nothing"
        raise InputError.phrased(
            "{value} {} is not one figure. Add one of: {}.", quoted(path), choices
        )
    return node
