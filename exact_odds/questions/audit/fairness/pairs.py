"""Tests of the first cards of a coup against each other, where a poor shuffle shows."""

from itertools import combinations, pairwise
from math import factorial

import numpy as np

from exact_odds.bets.facts import THIRDS
from exact_odds.engine.arrays import Array
from exact_odds.game.cards import SUITS
from exact_odds.game.shoe import draws
from exact_odds.logs.hands import KINDS
from exact_odds.questions.audit.fairness.cards import NO_CARDS, Cards, by_label, by_suit
from exact_odds.questions.audit.fairness.evidence import Evidence, NotRun, seen, strangest_count


def _opening(cards: Cards) -> list[Array]:
    """The digits of the cards that every coup takes, in the order dealt."""
    return [digits for position, digits in cards.digits.items() if position not in THIRDS]


def neighbors(cards: Cards) -> Evidence | NotRun:
    """Of cards dealt one after the other. No card is in two pairs, so the counts are binomial."""
    if not cards.any:
        return NO_CARDS
    shoe, opening = cards.assumptions.shoe, _opening(cards)
    ranks = by_label(cards.detail._replace(suits=False))
    what, same = "rank" if cards.detail.ranks else "value", np.eye(len(ranks.names))
    relations = {
        f"share a {what}": (ranks, same),
        f"go up by one {what}": (ranks, np.roll(same, 1, axis=1)),
        f"go down by one {what}": (ranks, np.roll(same, -1, axis=1)),
    }
    if cards.detail.suits:
        relations["share a suit"] = (by_suit(), np.eye(len(SUITS)))
    both = np.zeros((KINDS, KINDS))
    for one, other in zip(opening[::2], opening[1::2], strict=False):
        both += np.bincount(one.astype(np.int16) * KINDS + other, minlength=KINDS**2).reshape(
            KINDS, KINDS
        )
    hits, chances = [], []
    for kinds, related in relations.values():
        held = kinds.of_deck @ np.array(shoe.counts, float)
        ways = np.outer(held, held) - np.diag(held * (not shoe.infinite))
        hits.append(int((kinds.of_digit @ both @ kinds.of_digit.T * related).sum()))
        chances.append(float((ways * related).sum() / ways.sum()))
    at, p_value = strangest_count(np.array(hits), int(both.sum()), chances)
    count = seen(hits[at], int(both.sum()), chances[at], "pairs")
    return Evidence(p_value, f"Cards dealt in a row {list(relations)[at]} in {count}.")


def replacement(cards: Cards) -> Evidence | NotRun:
    """A card that is put back, or a shoe of another size, changes how often it comes twice."""
    if not cards.any:
        return NO_CARDS
    shoe, kinds = cards.assumptions.shoe, by_label(cards.detail)
    kind_of = kinds.of_digit.argmax(axis=0).astype(np.int8)
    opening = [kind_of[digits] for digits in _opening(cards)]
    twice = np.any([one == other for one, other in combinations(opening, 2)], axis=0)
    unlike = [1] + [0] * len(opening)  # by their number: the ways to pick cards that all differ
    for held in (kinds.of_deck @ np.array(shoe.counts)).tolist():
        unlike = [1, *(ways + fewer * held for fewer, ways in pairwise(unlike))]
    chance = 1 - unlike[-1] * factorial(len(opening)) / draws(shoe, len(opening))
    _, p_value = strangest_count(np.array([twice.sum()]), len(twice), chance)
    alike = "identical cards" if cards.detail.suits else "two of a kind"
    count = seen(int(twice.sum()), len(twice), chance, "coups")
    return Evidence(p_value, f"The first {len(opening)} cards hold {alike} in {count}.")
