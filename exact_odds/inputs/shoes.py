"""Shoes and count tags, as labelled numbers."""

import os
import re
from collections.abc import Mapping, Sequence

from exact_odds.errors import InputError, located, quoted
from exact_odds.game.cards import Card
from exact_odds.game.shoe import Shoe, shoe_of
from exact_odds.inputs.cards import read_labels, split_labelled
from exact_odds.inputs.files import Source, names_a_file, shown_name
from exact_odds.inputs.numbers import read_integer

Labelled = str | Mapping[str, int] | Mapping[int, int]
ShoeSource = Shoe | Source | Labelled
Pairs = Sequence[tuple[str, object]]

_SHOE_EXAMPLE = "'0=96 1=24 ... 9=24' by value, or 'A=24 2=24 ... K=24' by rank"


def load_shoe(source: ShoeSource) -> Shoe:
    """A shoe from labelled counts ("0=96 1=24 ..."), a mapping of them, or a file."""
    if isinstance(source, Shoe):
        return source
    if isinstance(source, int | float) or source == "inf":
        raise InputError(f"{source} is not a shoe. For decks, use --decks or Shoe.from_decks.")
    if isinstance(source, os.PathLike) or (isinstance(source, str) and _is_file(source)):
        from exact_odds.inputs.shoe_files import read_shoe_file

        pairs = read_shoe_file(source)
        with located(shown_name(source)):
            return shoe_of(by_card(pairs, least=0))
    with located("--shoe"):
        return shoe_of(by_card(labelled_pairs(source, _SHOE_EXAMPLE), least=0))


def _is_file(text: str) -> bool:
    if text == "-" or os.path.exists(text):
        return True
    return names_a_file(text) and "=" not in text and bool(re.search("[a-z]{3}", text, re.I))


def labelled_pairs(source: object, example: str = _SHOE_EXAMPLE) -> Pairs:
    if isinstance(source, Mapping):
        return [(str(label), number) for label, number in source.items()]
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
        with located(f"label {quoted(label)}"):
            numbers[card] = read_integer(number, least, most)
    return numbers
