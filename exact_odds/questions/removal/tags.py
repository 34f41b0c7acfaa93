"""Count tags: how well they follow the effects of removal, and the best integer ones."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import copysign, sqrt

import numpy as np

from exact_odds.game.cards import DECK, Card

LEVELS = (1, 2, 3)
# Balanced tags have no drift to allow for at the table, so they may give up this much correlation.
_BALANCE_IS_WORTH = 0.9


@dataclass(frozen=True)
class TagSet:
    """Tags by label, none beyond `level`. They are balanced if a whole deck counts to 0."""

    level: int
    tags: Mapping[str, int]
    balanced: bool
    betting_correlation: float | None


def correlation(
    weights: Sequence[int], effects: Sequence[Fraction], tags: Sequence[int]
) -> float | None:
    """Pearson's correlation over the cards of a shoe; None if effects or tags do not vary."""

    def spread(one: Sequence[Fraction | int], other: Sequence[Fraction | int]) -> Fraction | int:
        columns = zip(
            *((w * a * b, w * a, w * b) for w, a, b in zip(weights, one, other, strict=True)),
            strict=True,
        )
        both, first, second = map(sum, columns)
        return sum(weights) * both - first * second

    joint, apart = spread(effects, tags), spread(effects, effects) * spread(tags, tags)
    return copysign(sqrt(joint**2 / apart), joint) if apart else None


def best_tags(effects: Mapping[Card, Fraction], level: int) -> dict[Card, int] | None:
    """The tags up to `level` that correlate best over a deck. Equal effects get equal tags.

    Given the sum of the tags and of their squares, correlation grows with the sum of tag times
    effect; a dynamic program finds the greatest for every pair of sums. Floats only choose here.
    """
    weights: dict[Fraction, int] = {}
    for card, effect in effects.items():
        weights[effect] = weights.get(effect, 0) + sum(map(card.covers, DECK))
    if len(weights) < 2:
        return None
    unit = int(np.gcd.reduce(list(weights.values())))
    weights = {effect: weight // unit for effect, weight in weights.items()}
    cards = sum(weights.values())
    mean = sum(effect * weight for effect, weight in weights.items()) / cards
    reach = cards * level
    best = np.full((2 * reach + 1, reach * level + 1), -np.inf)
    best[reach, 0] = 0
    choices = []
    for effect, weight in weights.items():
        reached, chosen = np.full_like(best, -np.inf), np.zeros(best.shape, np.int8)
        for tag in range(-level, level + 1):
            # What wraps around is still unreached, since the array spans every possible sum.
            moved = np.roll(best, (weight * tag, weight * tag**2), (0, 1))
            moved += weight * tag * float(effect - mean)
            chosen[moved > reached] = tag
            reached = np.maximum(reached, moved)
        best = reached
        choices.append(chosen)
    sums, squares = np.ogrid[-reach : reach + 1, : best.shape[1]]
    spread = cards * squares - sums**2
    quality = np.where(spread > 0, best / np.sqrt(spread.clip(1)), -np.inf)
    # Multiples and shifts of one set correlate alike: prefer the smallest tags.
    quality = quality / quality.max() - 1e-12 * squares
    row, column = divmod(int(quality.argmax()), best.shape[1])
    if quality[reach].max() >= _BALANCE_IS_WORTH:
        row, column = reach, int(quality[reach].argmax())
    tags = {}
    for (effect, weight), chosen in zip(reversed(weights.items()), reversed(choices), strict=True):
        tag = tags[effect] = int(chosen[row, column])
        row, column = row - weight * tag, column - weight * tag**2
    return {card: tags[effect] for card, effect in effects.items()}
