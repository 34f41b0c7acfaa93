"""Numbers with a card as the label of each: a shoe's counts, or count tags."""

import re
from collections.abc import Mapping, Sequence

from exact_odds.errors import InputError, OddsError
from exact_odds.game.cards import Card
from exact_odds.reading.cards import read_labels, split_labelled
from exact_odds.reading.frames import labels_or_none
from exact_odds.reading.numbers import read_integer
from exact_odds.wording import quoted

Labelled = str | Mapping[str, int] | Mapping[int, int]
Pairs = Sequence[tuple[str, object]]

_SHOE_EXAMPLE = "'0=96 1=24 ... 9=24' by value, or 'A=24 2=24 ... K=24' by rank"


def labelled_pairs(source: object, example: str = _SHOE_EXAMPLE) -> Pairs:
    if (labelled := labels_or_none(source)) is not None:
        return [(str(label), number) for label, number in labelled.items()]
    pairs, rest = split_labelled(source) if isinstance(source, str) else ([], "")
    if not pairs:
        if isinstance(source, str) and re.fullmatch(r"[\w ]*[a-z]{3}\w*", source, re.I):
            raise InputError(f"{quoted(source)} is no file and has no labels. Write {example}.")
        raise unlabelled(example)
    if rest:
        raise InputError(f"{quoted(rest)} has no number. Write {example}.")
    return pairs


def unlabelled(example: str = _SHOE_EXAMPLE) -> InputError:
    return InputError(
        "numbers without labels could run 0 to 9, A to T or A to K."
        f" Label each one, as in {example}."
    )


def by_card(pairs: Pairs, least: int, most: int | None = None) -> dict[Card, int]:
    numbers = {}
    for card, (label, number) in zip(read_labels(pair[0] for pair in pairs), pairs, strict=True):
        try:
            numbers[card] = read_integer(number, least, most)
        except OddsError as error:
            raise error.at(f"label {quoted(label)}") from None
    return numbers
