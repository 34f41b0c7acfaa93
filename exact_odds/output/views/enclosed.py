"""What the views of many coups share."""

from collections.abc import Iterator, Mapping
from typing import Any

from exact_odds.enclosed import Enclosed
from exact_odds.output.figures import Figure, Numeral, Share, Style, one_in

BOUNDS_NOTE = "Nothing is sampled: every digit shown is proved. The JSON gives each error bound."


def how_likely(chance: Enclosed, style: Style) -> str:
    """A percentage, and for a rare event the odds too."""
    text = style.text(Share(chance))
    if 0 < 20 * chance.low <= 20 * chance.high < 1 and (odds := one_in(chance.low)) == one_in(
        chance.high
    ):
        return f"{text} ({odds})"
    return text


def figure_records(data: Mapping[str, Any], prefix: str = "") -> Iterator[dict[str, Figure]]:
    """A row for each figure, named by its path in the JSON."""
    for key, figure in data.items():
        if isinstance(figure, Mapping):
            yield from figure_records(figure, f"{prefix}{key}.")
        elif figure is not None:
            inner = figure.value if isinstance(figure, Share) else figure
            bound = inner.error_bound if isinstance(inner, Enclosed) else 0.0
            yield {"figure": prefix + key, "value": figure, "error_bound": Numeral(bound)}
