"""Reads an option that may be given for each of several bets, as in "panda-8: 11"."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from exact_odds.bets.bet import Bet
from exact_odds.errors import InputError, OddsError
from exact_odds.reading.bets import key_in
from exact_odds.wording import listed, quoted

Value = TypeVar("Value")
UNKEYED = ""  # stands for the key of a value that was given without one
_MOST_NAMED = 8


def by_key(given: Any, bets: Mapping[str, Bet], read: Callable[[Any], Value]) -> dict[str, Value]:
    """Read a value, a list of texts that may each start with a key, or a mapping by key."""
    values: dict[str, Value] = {}
    for name, written in _entries(given, bets):
        if name and not keys_for(name, bets):
            raise _not_chosen(name, bets)
        try:
            value = read(written)
        except OddsError:
            if not name:
                _refuse_a_mistaken_key(written, bets)
            raise
        for key in keys_for(name, bets) or [UNKEYED]:
            if key in values:
                raise InputError(f"it is given twice for {key or 'the same bets'}. Keep one.")
            values[key] = value
    return values


def _refuse_a_mistaken_key(written: Any, bets: Mapping[str, Bet]) -> None:
    """If a value that could not be read seems to start with a key, say what is wrong with that."""
    text = f"{next(iter(written), '')}:" if isinstance(written, Mapping) else str(written)
    opening, colon, _ = text.partition(":")
    if colon and re.fullmatch(r"(?!.* to )[\w -]*[a-z]{3}[\w -]*", opening.lower()):
        raise _not_chosen(opening, bets) from None
    key, *rest = re.split(r"[= ]+", text, maxsplit=1)
    if rest and key in bets:
        raise InputError(f'put a colon after the key, as in "{key}: {rest[0]}".') from None


def _entries(given: Any, bets: Mapping[str, Bet]) -> list[tuple[str, Any]]:
    """Split what was given into names and values. The name is UNKEYED where there is none."""

    def split(text: str) -> tuple[str, str]:
        name, colon, rest = text.partition(":")
        return (name.strip(), rest.strip()) if colon and keys_for(name, bets) else (UNKEYED, text)

    if isinstance(given, Mapping) and any(keys_for(str(name), bets) for name in given):
        return [(str(name), value) for name, value in given.items()]
    texts = [given] if isinstance(given, str) else given
    if isinstance(texts, list | tuple) and _are_entries(texts):
        return [split(text) if isinstance(text, str) else (UNKEYED, text) for text in texts]
    return [] if given is None else [(UNKEYED, given)]


def _are_entries(items: Sequence[Any]) -> bool:
    """Tell a list of entries from a single value that is a list, such as a bet's payouts."""
    texts = [item for item in items if isinstance(item, str)]
    return len(texts) == len(items) or any(re.match(r".*[a-z].*:", text) for text in texts)


def keys_for(name: str, bets: Mapping[str, Bet]) -> list[str]:
    """Find the chosen bet that has this key, or else those with this other name or family."""
    if (name := name.strip()) in bets:
        return [name]
    names = {key: (key, bet.name, bet.family or "", *bet.other_names) for key, bet in bets.items()}
    return [key for key in bets if name and key_in(name) in map(key_in, names[key])]


def some_keys(bets: Mapping[str, Bet]) -> str:
    """List the bets for a message, or the first few of them."""
    keys = list(bets)
    return listed(keys[:_MOST_NAMED] + ["another"] * bool(keys[_MOST_NAMED:]), "or")


def _not_chosen(name: str, bets: Mapping[str, Bet]) -> InputError:
    return InputError(f"{quoted(name)} is not a chosen bet. Use {some_keys(bets)}.")
