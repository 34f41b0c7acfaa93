"""Recognizes data frames and series from pandas, Polars, Arrow and others that narwhals knows."""

from collections.abc import Mapping
from typing import Any

from exact_odds.errors import InputError


def frame_or_none(source: object) -> Any:
    """Convert a data frame of any library to a narwhals one. Anything else gives None."""
    if not hasattr(type(source), "columns"):
        return None  # which spares loading narwhals
    import narwhals

    try:
        return narwhals.from_native(source, pass_through=True).lazy().collect()  # type: ignore[attr-defined]
    except narwhals.exceptions.DuplicateError:
        raise InputError("two columns of the frame have one name. Rename one.") from None
    except AttributeError:
        return None


def labels_or_none(source: Any) -> Mapping[Any, Any] | None:
    """Return a mapping, or a pandas Series, as values by label. Anything else gives None."""
    if isinstance(source, Mapping):
        return source
    if isinstance(source, tuple) and {"A", "T", "K"} & {*getattr(source, "_fields", ())}:
        raise InputError("itertuples loses the headings that are numbers. Give the frame itself.")
    if hasattr(type(source), "columns"):
        raise InputError("a frame holds many shoes. Give one row of it, as with frame.iloc[0].")
    if not hasattr(source, "index") or not hasattr(source, "items"):
        return None
    labelled = dict(source.items())
    if len(labelled) < len(source):
        raise InputError("a label appears twice in the Series. Add up its numbers.")
    return labelled
