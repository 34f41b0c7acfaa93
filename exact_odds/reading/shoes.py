"""A shoe, from labelled counts or from a file."""

import os
import re

from exact_odds.errors import InputError, about, located
from exact_odds.game.shoe import Shoe, shoe_of
from exact_odds.reading.files import Source, names_a_file, shown_name
from exact_odds.reading.inline import exists
from exact_odds.reading.labelled import Labelled, by_card, labelled_pairs
from exact_odds.reading.numbers import read_number, text_of

ShoeSource = Shoe | Source | Labelled


def load_shoe(source: ShoeSource, *, sheet: str | None = None) -> Shoe:
    """A shoe from labelled counts ("0=96 1=24 ..."), a mapping of them, or a file.

    `sheet` chooses among a workbook's sheets.

    >>> load_shoe({"K": 4, "5": 3})
    <Shoe: 7 cards, known by rank>
    """
    is_file = isinstance(source, os.PathLike) or (isinstance(source, str) and _is_file(source))
    if sheet is not None and not is_file:
        raise InputError.phrased(
            "{sheet} chooses a workbook's sheet, and no workbook is given. Drop it."
        )
    if isinstance(source, Shoe):
        return source
    if isinstance(source, int | float) or (isinstance(source, str) and source == "inf"):
        raise InputError.phrased("{} is not a shoe. Give a number of decks with {decks:N}.", source)
    if is_file and isinstance(source, str | os.PathLike):
        from exact_odds.reading.shoe_files import read_shoe_file

        pairs = read_shoe_file(source, sheet)
        with located(shown_name(source)):
            return shoe_of(by_card(pairs, least=0))
    with about("shoe"):
        return shoe_of(by_card(labelled_pairs(source), least=0))


def read_decks(decks: object) -> Shoe:
    if text_of(decks) in ("inf", "infinite", "infinity", "∞"):
        return Shoe.from_decks("inf")
    try:
        number = read_number(decks)
    except InputError:
        return Shoe.from_decks(str(decks))  # whose refusal says what decks can be
    return Shoe.from_decks(int(number) if number.denominator == 1 else str(decks))


def _is_file(text: str) -> bool:
    if text == "-" or exists(text):
        return True
    return names_a_file(text) and "=" not in text and bool(re.search("[a-z]{3}", text, re.I))
