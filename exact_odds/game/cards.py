"""Cards, known in full or only in part."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
FACES = ("J", "Q", "K")
SUITS = ("clubs", "diamonds", "hearts", "spades")
RED_SUITS = ("diamonds", "hearts")
VALUES = range(10)
ANY_TEN = "X"  # the rank of a ten-value card whose rank is unknown

_VALUE_OF = {rank: place if place < 10 else 0 for place, rank in enumerate((*RANKS, ANY_TEN), 1)}
_WORDS = "ace two three four five six seven eight nine ten jack queen king"
RANK_WORDS = dict(zip(RANKS, _WORDS.split(), strict=True))


class Card(NamedTuple):
    """A card. Its suit may be unknown (None), and so may a ten-value card's rank (`ANY_TEN`)."""

    rank: str
    suit: str | None = None

    @property
    def value(self) -> int:
        return _VALUE_OF[self.rank]

    @property
    def detail(self) -> "Detail":
        return Detail(ranks=self.rank != ANY_TEN, suits=self.suit is not None)

    def __str__(self) -> str:
        return self.rank + (self.suit[0] if self.suit else "")

    def covers(self, other: "Card") -> bool:
        """Whether `other` is one of the cards that this one could be."""
        same_rank = other.value == 0 if self.rank == ANY_TEN else other.rank == self.rank
        return same_rank and self.suit in (None, other.suit)

    def noun(self, *, plural: bool = False) -> str:
        """Name the card in words, such as "fives" or "king of hearts"."""
        word = RANK_WORDS.get(self.rank, "ten-value card")
        if plural:
            word = "sixes" if word == "six" else f"{word}s"
        return f"{word} of {self.suit}" if self.suit else word

    def in_words(self, count: int) -> str:
        return f"{count:,} {self.noun(plural=count != 1)}"


DECK = tuple(Card(rank, suit) for rank in RANKS for suit in SUITS)


class Detail(NamedTuple):
    """Whether ranks and suits are known (of a shoe) or needed (by a bet). Values always are."""

    ranks: bool = False
    suits: bool = False

    @cache  # noqa: B019 - there are only four details
    def blur(self, card: Card) -> Card:
        """Forget whatever about a card goes beyond this detail."""
        rank = card.rank if self.ranks or card.value else ANY_TEN
        return Card(rank, card.suit if self.suits else None)

    @cache  # noqa: B019
    def labels(self) -> Mapping[str, Card]:
        """The kinds of card that this detail tells apart, by label."""
        kinds = dict.fromkeys(map(self.blur, DECK))
        if self.ranks or self.suits:
            return {str(card): card for card in kinds}
        return {str(card.value): card for card in sorted(kinds, key=lambda card: card.value)}

    def lacks(self, needed: "Detail") -> str:
        """Say what is `needed` and not known here: "ranks", "suits", "ranks and suits" or ""."""
        pairs = zip(self._fields, needed, self, strict=True)
        return " and ".join(name for name, need, known in pairs if need and not known)


BY_VALUE = Detail()
BY_RANK = Detail(ranks=True)
BY_CARD = Detail(ranks=True, suits=True)


def finest(details: Iterable[Detail]) -> Detail:
    """The least detail that includes all of `details`."""
    return Detail(*map(any, zip(*details, strict=True)))


def total_of(cards: Iterable[Card]) -> int:
    return sum(card.value for card in cards) % 10
