"""The cards left to deal."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache
from math import inf, perm

from exact_odds.errors import InputError, LimitError
from exact_odds.game.cards import ANY_TEN, BY_CARD, DECK, VALUES, Card, Detail
from exact_odds.wording import counted, quoted

DRAW_SIZE = 6
MAX_DECKS = 1_000_000
MAX_CARDS = MAX_DECKS * len(DECK)


@dataclass(frozen=True, repr=False)
class Shoe:
    """A count of each card. Make one with `Shoe.from_decks` or `load_shoe`."""

    # Counts follow DECK. Cards of unknown rank are filed as tens and those of unknown suit as
    # clubs; `detail` keeps any question from seeing that.
    counts: tuple[int, ...]
    detail: Detail = BY_CARD
    infinite: bool = False

    def __post_init__(self) -> None:
        if len(self.counts) != len(DECK) or min(self.counts) < 0:
            raise InputError("a Shoe has 52 counts, none negative. Make one with load_shoe.")
        check_size(sum(self.counts))

    @classmethod
    def from_decks(cls, decks: int | float | str) -> "Shoe":
        """Fresh 52-card decks. `math.inf`, or "inf", draws with replacement.

        >>> Shoe.from_decks(6)
        <Shoe: 6 decks (312 cards)>
        """
        if decks in (inf, "inf"):
            return cls((1,) * len(DECK), infinite=True)
        try:
            whole = int(decks)
        except (TypeError, ValueError, OverflowError):
            whole = 0
        if whole > MAX_DECKS:
            raise LimitError(f"the limit is {MAX_DECKS:,} decks. Use fewer, or 'inf'.")
        if whole < 1 or isinstance(decks, bool) or decks not in (whole, str(whole)):
            raise InputError(
                f"{quoted(decks)} is not a number of decks. Use a whole number from 1 up, or 'inf'."
            )
        return cls((whole,) * len(DECK))

    @property
    def size(self) -> int | None:
        """The number of cards; None for the infinite shoe."""
        return None if self.infinite else sum(self.counts)

    @property
    def decks(self) -> int | None:
        """The number of decks, if the shoe is a finite number of fresh ones."""
        return self.counts[0] if len(set(self.counts)) == 1 and not self.infinite else None

    @property
    def composition(self) -> dict[str, int]:
        """The counts by label, in all the detail that the shoe knows."""
        return {label: count_of(self, card) for label, card in self.detail.labels().items()}

    @property
    def places_held(self) -> tuple[int, ...]:
        return tuple(place for place, count in enumerate(self.counts) if count)

    def less_one(self, place: int) -> "Shoe":
        """The shoe without one card from this place in DECK."""
        counts = tuple(count - (at == place) for at, count in enumerate(self.counts))
        return Shoe(counts, self.detail)

    def __repr__(self) -> str:
        return f"<Shoe: {self}>"

    def __str__(self) -> str:
        if self.infinite:
            return "infinite decks (drawn with replacement)"
        if self.decks:
            return f"{counted(self.decks, 'deck')} ({self.size:,} cards)"
        known = "rank" if self.detail.ranks else "value"
        return f"{self.size:,} cards, known by {known}{' and suit' if self.detail.suits else ''}"


def check_size(cards: int) -> None:
    if cards < DRAW_SIZE:
        raise InputError(
            f"a coup can take {DRAW_SIZE} cards, and the shoe would hold {cards}."
            f" Give it at least {DRAW_SIZE}."
        )
    if cards > MAX_CARDS:
        raise LimitError(f"the limit is {MAX_CARDS:,} cards ({MAX_DECKS:,} decks). Use fewer.")


def shoe_of(counts: Mapping[Card, int]) -> Shoe:
    """Make the shoe that holds these cards. It knows ranks, or suits, only if all the cards do."""
    held = {card: count for card, count in counts.items() if count}
    detail = _known_of_all(held)
    filed = [0] * len(DECK)
    for card, count in held.items():
        filed[filing_place(detail.blur(card))] += count
    return Shoe(tuple(filed), detail)


def _known_of_all(cards: Collection[Card]) -> Detail:
    return Detail(all(card.rank != ANY_TEN for card in cards), all(card.suit for card in cards))


@cache
def filing_place(card: Card) -> int:
    """The place in DECK where a card is counted. Unknown ranks go as tens, and suits as clubs."""
    return places_of(card)[0]


def count_of(shoe: Shoe, card: Card) -> int:
    """How many cards of the shoe could be `card`."""
    return sum(shoe.counts[place] for place in places_of(shoe.detail.blur(card)))


@cache
def places_of(card: Card) -> tuple[int, ...]:
    """The places in DECK of the cards that this one could be."""
    return tuple(place for place, other in enumerate(DECK) if card.covers(other))


def counts_by_value(shoe: Shoe) -> list[int]:
    counts = [0] * len(VALUES)
    for card, count in zip(DECK, shoe.counts, strict=True):
        counts[card.value] += count
    return counts


def without(shoe: Shoe, removed: Mapping[Card, int]) -> Shoe:
    """The shoe after these cards are out."""
    if shoe.infinite:
        raise InputError("removing cards does not change the infinite shoe. Use a number of decks.")
    return shoe_of(remaining(shoe, removed, verb="remove"))


def remaining(shoe: Shoe, taken: Mapping[Card, int], verb: str) -> dict[Card, int]:
    """Count the cards left. Taking one of unknown suit makes the suits of its rank unknown."""
    left = {card: count_of(shoe, card) for card in shoe.detail.labels().values()}
    wanted: Counter[Card] = Counter()
    for card, count in taken.items():
        wanted[shoe.detail.blur(card)] += count
    # The best-known cards go first, while the shoe can still check them.
    for card in sorted(wanted, key=lambda card: (card.rank == ANY_TEN, card.suit is None)):
        count = wanted[card]
        if card.detail == BY_CARD and count <= left[card]:  # the usual case, which loses no detail
            left[card] -= count
            continue
        pool = [held for held in left if card.covers(held) or held.covers(card)]
        if card.rank == ANY_TEN and card.suit:
            pool = [held for held in left if held.value == 0 and held.suit in (card.suit, None)]
        available = sum(left[held] for held in pool)
        # A pool may have swallowed other cards, so the shoe's own count still sets a bound.
        already = sum(n for other, n in wanted.items() if other != card and card.covers(other))
        if count > (most := min(available, count_of(shoe, card) - already)):
            raise InputError(f"cannot {verb} {card.in_words(count)}: the shoe holds {most:,}.")
        if count:
            for held in pool:
                del left[held]
            left[_known_of_all(pool).blur(card)] = available - count
    return left


def draws(shoe: Shoe, cards: int = DRAW_SIZE, after: int = 0) -> int:
    """Count the ordered ways to draw `cards` cards when `after` are already out."""
    size = sum(shoe.counts)
    return int(size**cards) if shoe.infinite else perm(size - after, cards)
