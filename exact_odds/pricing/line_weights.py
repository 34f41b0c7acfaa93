"""The weight of each result of some bets: the line that matches, and what multiplies its win."""

from collections import Counter
from collections.abc import Sequence
from itertools import product
from math import prod
from typing import TYPE_CHECKING

from exact_odds.bets.bet import Bet, Hit, Multiple, Multipliers, check_products, multiples
from exact_odds.bets.expression import FALSE, Expression, all_of, any_of, apply
from exact_odds.engine import joint, without_each_card
from exact_odds.engine.totals import Values
from exact_odds.errors import InputError, located
from exact_odds.game.game import FIRST, SHOE, Position
from exact_odds.game.shoe import Shoe
from exact_odds.pricing.assumptions import Assumptions

if TYPE_CHECKING:
    from exact_odds.engine.repeats import Repeats

Weights = dict[tuple[Values, tuple[Hit, ...]], int]


def hits_of(key: str, assumptions: Assumptions, shoe: Shoe) -> dict[Hit, int]:
    with located(f"cannot price {key}"):
        weights = hits_together([assumptions.bets[key]], assumptions, shoe)
    return {hit: weight for (_, (hit,)), weight in weights.items()}


def hits_without_each_card(
    key: str, assumptions: Assumptions, places: Sequence[int]
) -> list[dict[Hit, int]]:
    """Weigh a bet's hits once for each of these places in DECK, with one such card removed."""
    bet, shoe, coups = assumptions.bets[key], assumptions.shoe, assumptions.coups
    if not bet.multipliers:
        with located(f"cannot price {key}"):
            by_card = without_each_card([bet.selector], shoe, coups, places)
        return [{(line, 1): n for (line,), n in ways.items()} for ways in by_card]
    from exact_odds.engine.repeats import classes_for

    # Two cards of one class are interchangeable, if the shoe holds as many of each.
    classes = classes_for([bet.selector, *_marks([bet], assumptions).values()], coups)
    kinds = [(classes.of_card[place], shoe.counts[place]) for place in places]
    examples = dict(zip(kinds, places, strict=True))
    with located(f"cannot remove each card for {key}"):
        check_products(len(examples) * len(hits_of(key, assumptions, shoe)))
    hits = {kind: hits_of(key, assumptions, shoe.less_one(at)) for kind, at in examples.items()}
    return [hits[kind] for kind in kinds]


def hits_together(
    bets: Sequence[Bet], assumptions: Assumptions, shoe: Shoe, known: Sequence[Expression] = ()
) -> Weights:
    """Weigh each combination of the values of `known` and the bets' hits, on one coup.

    Bets with the same multipliers are at one table, and so share the cards that are struck.
    """
    expressions, size = [*known, *(bet.selector for bet in bets)], len(known)
    if not (marks := _marks(bets, assumptions)):
        ways = joint(expressions, shoe, assumptions.coups)
        return {(key[:size], tuple((line, 1) for line in key[size:])): n for key, n in ways.items()}
    from exact_odds.engine.repeats import with_repeats  # which loads numpy

    cases, products = with_repeats(expressions, marks, shoe, assumptions.coups), 0
    struck: dict[Repeats, list[tuple[list[Multiple], int]]] = {}
    for cards, often in Counter(cards for _, cards in cases).items():
        struck[cards] = _multiples(bets, cards)
        check_products(products := products + often * len(struck[cards]))
    weights: Counter[tuple[Values, tuple[Hit, ...]]] = Counter()
    for (values, cards), count in cases.items():
        for by_bet, weight in struck[cards]:
            weights[values[:size], tuple(zip(values[size:], by_bet, strict=True))] += count * weight
    return weights


def _marks(bets: Sequence[Bet], assumptions: Assumptions) -> dict[Position, Expression]:
    """Build, for each card that can multiply a win, a bit mask of the bets that it counts for."""
    marks: dict[Position, Expression] = {}
    for bit, bet in enumerate(bets):
        counts: dict[Position, Expression] = {}
        for place, line in enumerate(bet.lines):
            for position, when in line.multiplied_by.cards if line.multiplied_by else ():
                matched = all_of(apply("eq", bet.selector, place), when)
                counts[position] = any_of(counts.get(position, FALSE), matched)
        for position, when in counts.items():
            marks[position] = apply("add", marks.get(position, FALSE), apply("mul", when, 2**bit))
    if len({position.hand == SHOE for position in marks}) > 1:
        raise InputError("multiplied_by names both hands and card1 to card6. Use one or the other.")
    if assumptions.tableau.printed:  # it has no suit, so it is none of the 52
        marks.pop(FIRST, None)
    return marks


def _multiples(bets: Sequence[Bet], cards: "Repeats") -> list[tuple[list[Multiple], int]]:
    """Weigh each combination of the bets' multiples, given the marks of the cards dealt."""
    tables: dict[Multipliers, list[int]] = {}
    for bit, bet in enumerate(bets):
        if bet.multipliers:
            tables.setdefault(bet.multipliers, []).append(bit)
    by_table = []
    for table, bits in tables.items():
        uses = (tuple(sum(mark >> bit & 1 for mark in card) for bit in bits) for card in cards)
        by_table.append(multiples(table, tuple(sorted(filter(any, uses))), len(bits)).items())
    check_products(prod(map(len, by_table)))
    combinations = []
    for choice in product(*by_table):
        by_bit: dict[int, Multiple] = dict.fromkeys(range(len(bets)), 1)
        for bits, (products, _) in zip(tables.values(), choice, strict=True):
            by_bit |= zip(bits, products, strict=True)
        combinations.append((list(by_bit.values()), prod(weight for _, weight in choice)))
    return combinations
