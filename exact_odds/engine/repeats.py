"""Counts which cards of a coup are copies of one another, together with other expressions.

Comparing six whole cards is out of reach, but it is not needed. No expression can tell the cards
of one class apart, so it is enough to count sequences of classes, and then to fill each class
with its own cards.
"""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache, partial
from math import perm, prod

from exact_odds.bets.expression import Expression, apply, card_fact, card_facts
from exact_odds.engine import Coups, joint
from exact_odds.engine.classes import CardClasses, sorted_by_swaps
from exact_odds.engine.suits import partitions
from exact_odds.engine.totals import Values
from exact_odds.game.cards import DECK
from exact_odds.game.game import Position
from exact_odds.game.shoe import Shoe

Marks = tuple[int, ...]  # a mark for each copy of one card
Repeats = tuple[Marks, ...]  # the marks of each distinct card
Held = tuple[int, ...]  # the counts of the cards of one class


def with_repeats(
    expressions: Sequence[Expression], marks: dict[Position, Expression], shoe: Shoe, coups: Coups
) -> Counter[tuple[Values, Repeats]]:
    """Like `joint`, but also tell which marked cards are copies. A mark of 0 ignores its card."""
    classes = classes_for([*expressions, *marks.values()], coups)
    kinds = 1 + max(mark.high for mark in marks.values())
    unmarked = classes.size * kinds

    def code_of(position: Position, mark: Expression) -> Expression:
        class_and_mark = apply("add", card_fact(position, classes.of_card * kinds), mark)
        return apply("max", class_and_mark, apply("mul", apply("eq", mark, 0), unmarked))

    # The codes are sorted, so that orders of the same cards count as one.
    codes = [code_of(position, mark) for position, mark in marks.items()]
    codes = sorted_by_swaps(codes, partial(apply, "min"), partial(apply, "max"))
    held = [tuple(sorted(shoe.counts[card] for card in group)) for group in classes.members]
    # Classes that hold the same counts fill alike, as most do in fresh decks.
    merged: Counter[tuple[Values, tuple[tuple[Held, Marks], ...]]] = Counter()
    for values, ways in joint([*expressions, *codes], shoe, coups).items():
        by_class: dict[int, Marks] = {}
        for code in values[len(expressions) :]:
            if code != unmarked:
                by_class[code // kinds] = (*by_class.get(code // kinds, ()), code % kinds)
        alike = tuple(sorted((held[number], marked) for number, marked in by_class.items()))
        merged[values[: len(expressions)], alike] += ways
    counted: Counter[tuple[Values, Repeats]] = Counter()
    for (values, alike), ways in merged.items():
        fillings = [_fillings(counts, marked, shoe.infinite) for counts, marked in alike]
        so_far: list[tuple[Repeats, int]] = [((), ways // prod(map(Counter.total, fillings)))]
        for filling in fillings:
            so_far = [(cards + more, n * m) for cards, n in so_far for more, m in filling.items()]
        for cards, count in so_far:
            counted[values, tuple(sorted(cards))] += count
    return counted


def classes_for(expressions: Sequence[Expression], coups: Coups) -> CardClasses:
    """Group the cards by value, and by whatever these expressions or the coups' condition read."""
    tables = [fact.table for fact in card_facts(coups.condition, *expressions)]
    return CardClasses([tuple(card.value for card in DECK), *tables])


@lru_cache(maxsize=4_096)
def _fillings(held: Held, marks: Marks, replace: bool) -> Counter[Repeats]:
    """Count the ordered draws of one card of a class for each mark, by which ones are copies."""
    ways: Counter[Repeats] = Counter()
    for blocks in partitions(len(marks)):
        cards = [
            tuple(mark for mark, its_block in zip(marks, blocks, strict=True) if its_block == block)
            for block in set(blocks)
        ]
        ways[tuple(sorted(cards))] += _ways_of_copies(held, tuple(sorted(map(len, cards))), replace)
    return +ways


@lru_cache(maxsize=16_384)
def _ways_of_copies(held: Held, copies: tuple[int, ...], replace: bool) -> int:
    """Count the ways to draw different cards from `held`, with so many `copies` of each."""
    if len(copies) > len(held) or not copies:
        return int(not copies)
    ways = _ways_of_copies(held[1:], copies, replace)  # with the first card left alone
    for place, wanted in enumerate(copies):
        of_first = held[0] ** wanted if replace else perm(held[0], wanted)
        ways += of_first * _ways_of_copies(held[1:], copies[:place] + copies[place + 1 :], replace)
    return ways
