"""A shoe, from labelled counts or from a file."""

import os
import re

from exact_odds.errors import InputError, located
from exact_odds.game.shoe import Shoe, shoe_of
from exact_odds.inputs.files import Source, names_a_file, shown_name
from exact_odds.inputs.labelled import Labelled, by_card, labelled_pairs

ShoeSource = Shoe | Source | Labelled


def load_shoe(source: ShoeSource) -> Shoe:
    """A shoe from labelled counts ("0=96 1=24 ..."), a mapping of them, or a file.

    >>> load_shoe({"K": 4, "5": 3})
    <Shoe: 7 cards, known by rank>
    """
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
        return shoe_of(by_card(labelled_pairs(source), least=0))


def _is_file(text: str) -> bool:
    if text == "-" or os.path.exists(text):
        return True
    return names_a_file(text) and "=" not in text and bool(re.search("[a-z]{3}", text, re.I))
