"""Reads cards as people write them: singly, in lists, as hands, or as the labels of numbers."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from itertools import compress
from typing import Any

from exact_odds.errors import InputError, OddsError, about, located
from exact_odds.game.cards import ANY_TEN, FACES, RANK_WORDS, RANKS, SUITS, VALUES, Card, total_of
from exact_odds.game.game import HANDS, Coup
from exact_odds.game.shoe import Shoe, remaining
from exact_odds.game.tableau import Tableau, choices_by_totals
from exact_odds.reading.frames import labels_or_none
from exact_odds.reading.numbers import plain_forms, read_integer, text_of
from exact_odds.wording import listed_phrases, named, quoted

Cards = str | Iterable[str | int | Card]

_RANKS = {
    **{rank.lower(): rank for rank in RANKS},
    **{word + ending: rank for rank, word in RANK_WORDS.items() for ending in ("", "s")},
    **{"1": "A", "t": "10", "deuce": "2", "sixes": "6"},
    **dict.fromkeys(("0", "x", "zero"), ANY_TEN),
}
_SUITS = {
    spelling: suit
    for suit, symbols in zip(SUITS, ("♣♧", "♦♢", "♥♡", "♠♤"), strict=True)
    for spelling in (suit, suit[:-1], suit[0], *symbols)
}
# Hyphens separate cards; the last character is the invisible one that follows a suit emoji.
_SEPARATORS = str.maketrans(dict.fromkeys(",;-_|/+[]()'\"\u2013\ufe0e\ufe0f", " "))
_RUN_OF_CARDS = r"(10|[0-9atjqkx])([cdhs♣♧♦♢♥♡♠♤])"
Labelled = str | Mapping[str, int] | Mapping[int, int]
Pairs = Sequence[tuple[str, object]]

_SHOE_EXAMPLE = "'0=96 1=24 ... 9=24' by value, or 'A=24 2=24 ... K=24' by rank"


@cache
def _spellings() -> dict[str, Card]:
    suited = {
        joined: Card(rank, suit)
        for rank_text, rank in _RANKS.items()
        for suit_text, suit in _SUITS.items()
        for joined in (rank_text + suit_text, suit_text + rank_text)
    }
    return suited | {text: Card(rank) for text, rank in _RANKS.items()}


def read_suit(text: str) -> str | None:
    return _SUITS.get(text.lower().translate(_SEPARATORS).strip())


def read_cards(written: Cards) -> tuple[Card, ...]:
    if not isinstance(written, str):
        items = written if isinstance(written, Iterable) else [written]
        return tuple(card for item in items for card in read_cards(str(item)))
    spellings = _spellings()
    words = plain_forms(written).lower().translate(_SEPARATORS).split()
    if all(map(spellings.__contains__, words)):  # the usual case, and a log has 140,000 hands
        return tuple(map(spellings.__getitem__, words))
    cards: list[Card] = []
    early_suit = None  # a suit written before its rank
    for word in words:
        last_lacks_suit = bool(cards) and cards[-1].suit is None
        if card := spellings.get(word.removesuffix(".0")):
            if early_suit and card.suit:
                break
            cards.append(Card(card.rank, early_suit) if early_suit else card)
            early_suit = None
        elif early_suit:
            break
        elif word in _SUITS and last_lacks_suit:
            cards[-1] = Card(cards[-1].rank, _SUITS[word])
        elif word in _SUITS:
            early_suit = _SUITS[word]
        elif re.fullmatch(f"(?:{_RUN_OF_CARDS})+", word):
            cards += [spellings[rank + suit] for rank, suit in re.findall(_RUN_OF_CARDS, word)]
        elif not (word == "of" and last_lacks_suit):
            raise _not_a_card(word)
    if early_suit:
        raise InputError(f"{quoted(written)} has a suit with no rank. Write cards like 9h or H9.")
    return tuple(cards)


def _not_a_card(text: str) -> InputError:
    return InputError(
        f"{quoted(text)} is not a card. Write a rank (A, 2 to 10, J, Q, K, or 0 for any ten-value"
        " card), with or without a suit: K, 9h, 'king of clubs'."
    )


@lru_cache(maxsize=1_000)
def read_card(text: str) -> Card:
    """Read exactly one card, even if a spreadsheet gave it decimals or an exponent: "5,0"."""
    if re.fullmatch(r"\s*\d([.,]0+)?e\+0[01]\s*", text, re.IGNORECASE):
        text = str(read_integer(text))
    cards = read_cards(re.sub(r"(?<=\d)[.,]0+$", "", text.strip()))
    if cards == tuple(map(Card, ("10", *FACES))):  # "10/J/Q/K"
        return Card(ANY_TEN)
    if len(cards) != 1 or re.match(r"\s*-\d", text):
        raise _not_a_card(text)
    return cards[0]


def card_or_none(text: str) -> Card | None:
    try:
        return read_card(text)
    except InputError:
        return None


def split_labelled(text: str) -> tuple[list[tuple[str, str]], str]:
    """Split "5=12, K=3" into (label, number) pairs, and any text after the last number."""
    label, *pieces = re.split("[=:]", plain_forms(text))
    pairs = []
    for piece in pieces:
        number = re.match(r"\s*(-?[^\s,;-]*(?:,0+(?=$|[\s;]))?)", piece)
        assert number  # the pattern also matches nothing
        pairs.append((label.strip(" \t\r\n,;-"), number[1]))
        label = piece[number.end() :]
    return pairs, label.strip(" \t\r\n,;-")


@lru_cache(maxsize=16)  # a program labels each of its shoes alike
def read_labels(*labels: str) -> Sequence[Card]:
    """Read the labels of counts or tags. With no J, Q or K, 10 means any ten-value card."""
    cards = [read_card(label) for label in labels]
    if not any(card.rank in FACES for card in cards):
        cards = [Card(ANY_TEN) if card == Card("10") else card for card in cards]
    if len(set(cards)) < len(cards):
        twice = next(card for place, card in enumerate(cards) if card in cards[:place])
        raise InputError(f"{twice.noun(plural=True)} are listed twice. Give each label once.")
    return cards


def _counts_or_none(written: Any) -> Mapping[Any, Any] | None:
    """Return a mapping or a pandas Series as counts by label, or None if it lists cards.

    A Series holds counts if its labels are text, or if it came from `value_counts`.
    """
    if isinstance(written, Mapping):
        return written
    if not hasattr(written, "items"):
        return None
    labels = [label for label, _ in written.items()]
    if getattr(written, "name", "") == "count" or any(isinstance(label, str) for label in labels):
        return labels_or_none(written)
    has_card_labels = labels == list(range(10)) or written.index.name is not None
    if has_card_labels and written.dtype.kind in "iu":
        raise InputError(
            "this Series could list cards, or count them. Give its tolist() or its to_dict()."
        )
    return None


def read_removed(written: Cards | Mapping[str, int]) -> dict[Card, int]:
    """Count the cards to take out of a shoe, given as "K 5 5", as "5=12", or as both."""
    if (counts := _counts_or_none(written)) is not None:
        parts = [f"{label}={text_of(count)}" for label, count in counts.items()]
    else:
        several = isinstance(written, Iterable) and not isinstance(written, str)
        parts = [str(part) for part in (written if several else [written])]
    removed: Counter[Card] = Counter()
    for part in parts:
        pairs, rest = split_labelled(part)
        removed.update(read_cards(rest))
        for label, count in pairs:
            *singles, last = read_cards(label) or (read_card(label),)
            removed.update(singles)
            removed[last] += read_integer(count, least=0)
    return dict(removed)


def labelled_pairs(source: object, example: str = _SHOE_EXAMPLE) -> Pairs:
    if (labelled := labels_or_none(source)) is not None:
        return [(str(label), number) for label, number in labelled.items()]
    pairs, rest = split_labelled(source) if isinstance(source, str) else ([], "")
    if not pairs:
        if isinstance(source, str) and re.fullmatch(r"[\w ]*[a-z]{3}\w*", source, re.I):
            raise InputError(f"{quoted(source)} is not a file, and has no labels. Write {example}.")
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
    for card, (label, number) in zip(read_labels(*[pair[0] for pair in pairs]), pairs, strict=True):
        try:
            numbers[card] = read_integer(number, least, most)
        except OddsError as error:
            raise error.at(f"label {quoted(label)}") from None
    return numbers


def read_start(player: Cards | None, banker: Cards | None, shoe: Shoe, tableau: Tableau) -> Coup:
    """Read the cards that each hand starts with, checking that they could have been dealt.

    Ranks and suits that the shoe does not know are dropped.
    """
    hands = []
    for hand, written in zip(HANDS, (player, banker), strict=True):
        with about(hand):
            cards = () if written is None else read_cards(written)
            if written is not None and not 1 <= len(cards) <= 3:
                raise InputError(f"a hand starts with one to three cards, not {len(cards)}.")
            if hand == "player" and cards and tableau.printed not in (None, cards[0]):
                raise InputError(
                    f"Player's first card is the printed {tableau.printed}, which has no suit."
                    f" Start with it, as in '{tableau.printed} 5'."
                )
        hands.append(tuple(map(shoe.detail.blur, cards)))
    start = Coup(*hands)
    if (cards := start.player[bool(tableau.printed) :] + start.banker) and not shoe.infinite:
        with located(listed_phrases([named(hand) for hand in compress(HANDS, start)])):
            remaining(shoe, Counter(cards), verb="deal")
    for hand, cards in zip(HANDS, start, strict=True):
        if cards[2:] and (reason := _why_no_third(hand, start, tableau)):
            raise InputError(
                f"the tableau could not have dealt a third card: {reason}."
                " Check the cards and their order."
            ).at(named(hand))
    return start


def _why_no_third(hand: str, start: Coup, tableau: Tableau) -> str | None:
    """Say why a hand could not have drawn, whatever cards are missing from the start."""
    players, bankers = ([total_of(cards[:2])] if len(cards) > 1 else VALUES for cards in start)
    for name, totals in (("Player", players), ("Banker", bankers)):
        if len(totals) == 1 and totals[0] in tableau.naturals:
            return f"{name}'s natural {totals[0]} ends the coup"
    openings = [(p, b) for p in players for b in bankers if not tableau.ends_coup(p, b)]
    if not openings:
        return "equal two-card totals end the coup"
    if hand == "player":
        draws = any(tableau.player_draws(*opening) for opening in openings)
        return None if draws else f"Player stands on {players[0]}"
    known = start.player[2].value if start.player[2:] else None
    by_totals = choices_by_totals(tableau)
    choices = [choice for opening in openings for choice in by_totals[opening]]
    if any(draws and known in (None, third) for third, draws in choices):
        return None
    if known is not None:
        return f"Banker stands on {bankers[0]} against a third card worth {known}"
    stood = all(third is None for third, _ in choices)
    return f"Banker stands on {bankers[0]}" + (" when Player stands" if stood else "")
