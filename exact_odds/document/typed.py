"""A library call's options, as they would be typed."""

import os
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

from exact_odds.document.assumed import cards_text, labelled_text, removed_counts
from exact_odds.game.tableau import Tableau
from exact_odds.pricing.assumptions import Assumptions


def as_typed(assumptions: Assumptions, options: Mapping[str, Any]) -> dict[str, Any]:
    """By keyword, for a command line. A shoe file's counts are written out."""
    shoe = assumptions.full_shoe
    decks = "inf" if shoe.infinite else shoe.decks
    values: dict[str, Any] = (
        {"decks": decks} if decks else {"shoe": labelled_text(shoe.composition)}
    )
    player, banker = map(cards_text, assumptions.start)
    read = {
        "remove": labelled_text(removed_counts(assumptions)),
        "player": player,
        "banker": banker,
    }
    given = {**options, **{keyword: text or None for keyword, text in read.items()}}
    for name in sorted(given.keys() - {"decks", "sheet"}):
        if isinstance(value := given[name], Mapping):
            is_a_file = name != "bets" or isinstance(value.get("line"), list | tuple)
            value = [value] if is_a_file else [f"{k}={_argument(v)}" for k, v in value.items()]
        several = isinstance(value, Iterable) and not isinstance(value, str | Tableau)
        values[name] = [
            _argument(each) for each in (value if several else [value]) if each is not None
        ]
    return values


def _argument(value: object) -> str:
    if isinstance(value, Mapping):  # shaped like a file, which the reader must supply
        return str(value.get("name", "FILE"))
    if isinstance(value, Fraction):  # with its slash, a fraction reads as a share
        return f"{value.numerator}/{value.denominator}"
    return (
        os.fspath(value) if isinstance(value, os.PathLike) else str(getattr(value, "name", value))
    )
