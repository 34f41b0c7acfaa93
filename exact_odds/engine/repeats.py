"""Which of some cards are copies of one card, counted together with other expressions.

Comparing six whole cards is out of reach, but it is not needed. Within a class, no expression can
tell one card from another; so it is enough to count the classes, and then to fill each from its own
cards.
"""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from math import perm, prod

from exact_odds.bets.expression import Expression, apply, card_fact, card_facts
from exact_odds.engine import Coups, joint
from exact_odds.engine.classes import CardClasses
from exact_odds.engine.contraction import partitions
from exact_odds.engine.totals import Values
from exact_odds.game.cards import DECK
from exact_odds.game.game import Position
from exact_odds.game.shoe import Shoe

Marks = tuple[int, ...]  # of the copies of one card
Repeats = tuple[Marks, ...]  # for each distinct card
Held = tuple[int, ...]  # the counts of the cards of one class


def with_repeats(
    expressions: Sequence[Expression], marks: dict[Position, Expression], shoe: Shoe, coups: Coups
) -> Counter[tuple[Values, Repeats]]:
    """The ways of each tuple of values, with the marks, other than 0, on each distinct card."""
    classes = classes_for([*expressions, *marks.values()], coups)
    kinds = 1 + max(mark.high for mark in marks.values())
    unmarked = classes.size * kinds

    def code(position: Position, mark: Expression) -> Expression:
        own = apply("add", card_fact(position, classes.of_card * kinds), mark)
        return apply("max", own, apply("mul", apply("eq", mark, 0), unmarked))

    codes = _sorted([code(*each) for each in marks.items()])
    held = [tuple(sorted(shoe.counts[card] for card in group)) for group in classes.members]
    # Classes that hold the same counts fill alike, as most do in fresh decks.
    merged: Counter[tuple[Values, tuple[tuple[Held, Marks], ...]]] = Counter()
    for values, ways in joint([*expressions, *codes], shoe, coups).items():
        by_class: dict[int, Marks] = {}
        for each in values[len(expressions) :]:
            if each != unmarked:
                by_class[each // kinds] = (*by_class.get(each // kinds, ()), each % kinds)
        alike = tuple(sorted((held[number], own) for number, own in by_class.items()))
        merged[values[: len(expressions)], alike] += ways
    found: Counter[tuple[Values, Repeats]] = Counter()
    for (values, alike), ways in merged.items():
        fillings = [_fillings(*each, shoe.infinite) for each in alike]
        so_far: list[tuple[Repeats, int]] = [((), ways // prod(own.total() for own in fillings))]
        for own in fillings:
            so_far = [(cards + more, n * m) for cards, n in so_far for more, m in own.items()]
        for cards, each in so_far:
            found[values, tuple(sorted(cards))] += each
    return found


def classes_for(expressions: Sequence[Expression], coups: Coups) -> CardClasses:
    """The classes that these expressions, the conditions and any total tell apart."""
    tables = [fact.table for fact in card_facts(coups.condition, *expressions)]
    return CardClasses([tuple(card.value for card in DECK), *tables])


def _sorted(expressions: list[Expression]) -> list[Expression]:
    """Their values in ascending order, so that orders of the same cards count as one."""
    for end in range(1, len(expressions)):
        for high in range(end, 0, -1):
            pair = expressions[high - 1], expressions[high]
            expressions[high - 1], expressions[high] = apply("min", *pair), apply("max", *pair)
    return expressions


@lru_cache(maxsize=4_096)
def _fillings(held: Held, marks: Marks, replace: bool) -> Counter[Repeats]:
    """The ordered ways to draw a card of one class for each mark, by which are the same card."""
    found: Counter[Repeats] = Counter()
    for blocks in partitions(len(marks)):
        cards = [
            tuple(mark for mark, own in zip(marks, blocks, strict=True) if own == block)
            for block in set(blocks)
        ]
        found[tuple(sorted(cards))] += _distinct(held, tuple(sorted(map(len, cards))), replace)
    return +found


@lru_cache(maxsize=16_384)
def _distinct(held: Held, copies: tuple[int, ...], replace: bool) -> int:
    """The ways to draw so many copies of each of some different cards."""
    if len(copies) > len(held) or not copies:
        return int(not copies)
    ways = _distinct(held[1:], copies, replace)  # with the first card left alone
    for place, wanted in enumerate(copies):
        own = held[0] ** wanted if replace else perm(held[0], wanted)
        ways += own * _distinct(held[1:], copies[:place] + copies[place + 1 :], replace)
    return ways
