"""Reads a shoe, and count tags, from labelled numbers."""

import os
import re
from collections.abc import Mapping
from fractions import Fraction
from operator import mul
from typing import NamedTuple

from exact_odds.bets.expression import table_detail
from exact_odds.errors import DetailError, InputError, about, located
from exact_odds.game.cards import ANY_TEN, BY_VALUE, DECK, RANKS, Card
from exact_odds.game.shoe import Shoe, shoe_of
from exact_odds.reading.cards import Labelled, Pairs, by_card, labelled_pairs, read_card
from exact_odds.reading.files import Source, exists, names_a_file, refuse_sheet, shown_name
from exact_odds.reading.numbers import plain_forms, read_number, text_of

ShoeSource = Shoe | Source | Labelled
MAX_TAG = 1_000
_EXAMPLE = "'4=-1 5=-1 8=2'; or put their order before a row, as in 'A-T: 0 0 0 -1 -1 -1 -1 2 2 0'"
_ROW_OF_TAGS = re.compile(r"\s*(\w+)\s*(?:-|\.\.+|\bto\b)\s*(\w+)\s*:([^=:]*)")


def load_shoe(source: ShoeSource, *, sheet: str | None = None) -> Shoe:
    """Make a shoe from labelled counts ("0=96 1=24 ..."), a mapping of them, or a file.

    `sheet` chooses among a workbook's sheets.

    >>> load_shoe({"K": 4, "5": 3})
    <Shoe: 7 cards, known by rank>
    """
    is_file = isinstance(source, os.PathLike) or (isinstance(source, str) and _is_file(source))
    if not is_file:
        refuse_sheet(sheet)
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


class Tags(NamedTuple):
    labelled: dict[str, int]
    table: tuple[int, ...]  # follows DECK

    def mean(self, shoe: Shoe) -> Fraction:
        """The average change in the running count with each card seen from this shoe."""
        return Fraction(sum(map(mul, self.table, shoe.counts)), sum(shoe.counts))


def tags_from(tags: Mapping[Card, int]) -> Tags:
    values = {card: label for label, card in BY_VALUE.labels().items()}
    names = values if tags.keys() <= values.keys() else {card: str(card) for card in tags}
    table = (sum(tag for card, tag in tags.items() if card.covers(held)) for held in DECK)
    return Tags({names[card]: tag for card, tag in tags.items()}, tuple(table))


def _tag_pairs(source: Labelled) -> Pairs:
    """Read tags as (label, tag) pairs, from "4=-1 5=-1" or a row like "A-T: 0 0 -1 ...".

    A row runs through all ten values or all thirteen ranks, between the two that it names.
    """
    text = plain_forms(source).lower().replace("\u2013", "-") if isinstance(source, str) else ""
    row = _ROW_OF_TAGS.fullmatch(text)
    if not row or len(numbers := re.findall(r"[^\s,;()\[\]|]+", row[3])) < 2:
        return labelled_pairs(source, _EXAMPLE)
    first, last = (read_card(end) for end in row.group(1, 2))
    order = RANKS if len(numbers) == len(RANKS) else RANKS[:10]
    places = {rank: place for place, rank in enumerate(order)} | {ANY_TEN: order.index("10")}
    ends = places.get(first.rank, -1), places.get(last.rank, -1)
    step = {1: 1, len(order) - 1: -1}.get((ends[0] - ends[1]) % len(order))
    if len(numbers) != len(order) or min(ends) < 0 or not step:
        raise InputError(
            f"{len(numbers)} tags do not run from {first} to {last}. Give ten, as from A to T or 0"
            " to 9, or thirteen, from A to K."
        )
    return [(order[(ends[0] + step * at) % len(order)], tag) for at, tag in enumerate(numbers)]


def read_tags(source: Labelled, shoe: Shoe) -> Tags:
    with about("tags"):
        pairs = _tag_pairs(source)
        if any(re.fullmatch(r"[+-]?\d*[.,]50*|[+-]?\d+/2", str(tag).strip()) for _, tag in pairs):
            raise InputError("tags are whole numbers. Double every tag, and any trigger with them.")
        given = by_card(pairs, least=-MAX_TAG, most=MAX_TAG)
        for held in DECK:
            if len(labels := [card for card in given if card.covers(held)]) > 1:
                raise InputError(f"{labels[0]} and {labels[1]} both tag {held}. Keep one.")
        if not any(given.values()):
            raise InputError("every tag is 0, so there is no count. Tag some cards.")
        tags = tags_from(given)
        if lacking := shoe.detail.lacks(table_detail(tags.table)):
            raise DetailError(f"they need {lacking}, which the shoe does not know. Tag by value.")
    return tags
