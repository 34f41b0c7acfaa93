"""A shoe file that lists its cards, one to a line."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from exact_odds.errors import InputError, located
from exact_odds.game.cards import Card
from exact_odds.reading.cards import card_or_none, read_card
from exact_odds.reading.labelled import Pairs, unlabelled
from exact_odds.reading.tables import words_of

_AS_MANY_AS_LABELS = (10, 13, 52)
_MOST_RANKS = 14  # 0 to 13


def without_numbering(texts: list[str]) -> list[str]:
    """Lines numbered in turn, too many for the numbers to be ranks. Nor are they counts."""
    parts = [re.fullmatch(r"(\d{1,5})[\s,.:;)]+(.+)", text) for text in texts]
    numbers = [int(each[1]) for each in parts if each]
    if len(numbers) <= _MOST_RANKS or any(b != a + 1 for a, b in pairwise(numbers)):
        return texts
    return [each[2] if each else text for each, text in zip(parts, texts, strict=True)]


def start_of_list(texts: Sequence[str]) -> int | None:
    """Where the cards start, under any titles; None unless most lines are one card."""
    places = [at for at, text in enumerate(texts) if card_or_none(text)]
    return places[0] if len(places) > max(len(texts) / 2, 1) else None


def counted_cards(lines: Sequence[tuple[int, str]], titles: Sequence[str]) -> Pairs:
    headed = any({"card", "cards", "rank"} & {*words_of(title)} for title in titles[-1:])
    if len(lines) in _AS_MANY_AS_LABELS and not headed and all(t.isdigit() for _, t in lines):
        fix = "If they are cards, put the heading 'card' above them."
        raise InputError(f"{unlabelled()} {fix}")
    counts: Counter[Card] = Counter()
    for line, text in lines:
        with located(f"line {line}"):
            counts[read_card(text)] += 1
    return [(str(card), count) for card, count in counts.items()]
