"""Reshapes JSON by the JMESPath expression of --select, and refuses a key that is misspelt."""

from collections.abc import Iterator
from typing import Any

import jmespath

from exact_odds.errors import InputError
from exact_odds.reading.blocks import BrokenRow
from exact_odds.wording import quoted


def selected(values: Iterator[tuple[int, Any]], expression: str) -> Iterator[tuple[int, Any]]:
    """Apply a JMESPath expression to each value, and yield the results that are not empty."""
    has_any, unseen = False, None
    for line, value in values:
        try:
            search = jmespath.compile(expression)
            chosen = value if isinstance(value, BrokenRow) else search.search(value)
        except (ValueError, TypeError, RecursionError) as error:
            cause = quoted(" ".join(str(error).split()).rstrip("^ "), limit=150)
            raise InputError.phrased("correct {select}, which is JMESPath: {}.", cause) from None
        unseen = _keys_needed(search.parsed) if unseen is None else unseen
        _cross_off(unseen, value)
        if chosen not in (None, []) or chosen is value:
            has_any = True
            yield line, chosen
    if not has_any:
        raise InputError.phrased("check {select} against the file's keys: it selects nothing.")
    if unseen:  # JMESPath reads a misspelt key as null, which would go unchecked
        raise InputError.phrased("correct {select}: the file has no key {}.", quoted(min(unseen)))


def _keys_needed(parsed: Any) -> set[str]:
    """Find the keys that an expression reads, but for those that it makes or can do without."""
    pairs = (node for node in _needed_nodes(parsed) if node["type"] == "key_val_pair")
    return _keys_read(parsed) - {p["value"] for p in pairs if p["value"] not in _keys_read(p)}


def _keys_read(parsed: Any) -> set[str]:
    return {node["value"] for node in _needed_nodes(parsed) if node["type"] == "field"}


def _needed_nodes(node: Any) -> Iterator[Any]:
    if (
        isinstance(node, dict)
        and node["type"] != "or_expression"
        and node.get("value") != "not_null"
    ):
        yield node
        for child in node["children"]:
            yield from _needed_nodes(child)


def _cross_off(unseen: set[str], value: Any) -> None:
    """Take from `unseen` each key that the value has, at any depth."""
    waiting = [value]
    while waiting and unseen:
        if isinstance(value := waiting.pop(), dict):
            unseen.difference_update(value)
            waiting += value.values()
        elif isinstance(value, list):
            waiting += value
