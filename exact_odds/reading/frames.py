"""Data frames and series, from any library that narwhals knows: pandas, Polars, Arrow and more."""

from collections.abc import Mapping
from typing import Any

from exact_odds.errors import InputError


def frame_or_none(source: object) -> Any:
    """The source as a narwhals frame, if it is a table with columns."""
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
    """The source as a mapping, if it is one, or a pandas Series with labels for its index."""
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
        raise InputError("a label stands twice in the Series. Add up its numbers.")
    return labelled
