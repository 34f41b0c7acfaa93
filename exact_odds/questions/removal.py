"""The `removal` command: how removing each card moves a bet, and count tags that follow that."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import copysign, gcd, sqrt
from operator import mul
from typing import Annotated

import numpy as np

from exact_odds.bets.expression import detail_read
from exact_odds.document import Block, Command, Document, Heading, Result, Table, figures_data
from exact_odds.document.assumed import as_typed, document_on, tags_as_typed, tags_fact
from exact_odds.document.figures import Figure, Numeral, Share, Style, share
from exact_odds.engine import Coups
from exact_odds.errors import InputError
from exact_odds.game.cards import Card, Detail, finest
from exact_odds.game.shoe import DRAW_SIZE, places_of
from exact_odds.options import Options, taking
from exact_odds.options.shared import OddsOptions, TagOption
from exact_odds.pricing.assumptions import Assumptions, assume, keyed, options_without_effect
from exact_odds.pricing.odds import bet_odds, hits_without_each_card
from exact_odds.pricing.paytables import base_key
from exact_odds.questions import Question, load_question
from exact_odds.reading.shoes import Tags, read_tags, tags_from

LEVELS = (1, 2, 3)
# Balanced tags have no drift to allow for at the table, so they may give up this much correlation.
_BALANCE_IS_WORTH = 0.9


@dataclass(frozen=True)
class TagSet:
    """A count tag for each card, none larger than `level`. If balanced, a whole deck sums to 0."""

    level: int
    tags: Mapping[str, int]
    balanced: bool
    betting_correlation: float | None


def correlation(
    weights: Sequence[int], effects: Sequence[Fraction], tags: Sequence[int]
) -> float | None:
    """Correlate effects with tags, weighting each card by its count; None if either is flat."""

    def spread(one: Sequence[Fraction | int], other: Sequence[Fraction | int]) -> Fraction | int:
        both = sum(w * a * b for w, a, b in zip(weights, one, other, strict=True))
        first, second = sum(map(mul, weights, one)), sum(map(mul, weights, other))
        return sum(weights) * both - first * second

    joint, apart = spread(effects, tags), spread(effects, effects) * spread(tags, tags)
    return copysign(sqrt(joint**2 / apart), joint) if apart else None


def best_tags(effects: Mapping[Card, Fraction], level: int) -> dict[Card, int] | None:
    """Find the tags up to `level` that correlate best with the effects; None if all are equal.

    Equal effects get equal tags. Given the sum of the tags and of their squares, correlation grows
    with the sum of tag times effect, so a dynamic program finds the greatest for every such pair.
    Floats serve only to choose the tags.
    """
    held = Counter(effect for card, effect in effects.items() for _ in places_of(card))
    if len(held) < 2:
        return None
    unit = gcd(*held.values())
    weights = {effect: number // unit for effect, number in held.items()}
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


@dataclass(frozen=True)
class BetRemoval:
    """How removing one card changes a bet's expectation. An effect is None if none is left."""

    expectation: Annotated[Fraction, Share]
    effects: Annotated[Mapping[str, Fraction | None], Share]
    suggested_tags: tuple[TagSet, ...]
    given_tags: TagSet | None

    @property
    def usual_tags(self) -> TagSet | None:
        """The user's tags if given; else the best up to level 2, which people can keep in play."""
        easy = [each for each in self.suggested_tags if each.level <= 2] or self.suggested_tags
        best = max(easy, key=lambda each: each.betting_correlation or 0, default=None)
        return self.given_tags or best


@dataclass(frozen=True)
class Removal(Result):
    assumptions: Assumptions
    bets: Mapping[str, BetRemoval]
    commands: Mapping[str, str | None]  # for each bet, the command line that simulates it

    def document(self, style: Style) -> Document:
        data, blocks, records = {}, [], []
        for key, bet in self.bets.items():
            data[key] = figures_data(bet)
            blocks += _removal_blocks(key, bet, self.commands[key], style)
            records += [_record(key, bet, label) for label in bet.effects]
        given = next(iter(self.bets.values())).given_tags
        more = [tags_fact(given.tags)] if given else []
        return document_on(self.assumptions, {"bets": data}, blocks, records, more=more)


def _record(key: str, bet: BetRemoval, label: str) -> dict[str, Figure]:
    record: dict[str, Figure] = {"bet": key, "card": label, "effect": share(bet.effects[label])}
    by_level = {tags.level: tags for tags in bet.suggested_tags}
    for level in LEVELS:
        tags = by_level.get(level)
        record[f"level_{level}_tag"] = tags.tags.get(label) if tags else None
        record[f"level_{level}_correlation"] = tags.betting_correlation if tags else None
    if bet.given_tags:
        record["given_tags_correlation"] = bet.given_tags.betting_correlation
    return record


def _removal_blocks(key: str, result: BetRemoval, command: str | None, style: Style) -> list[Block]:
    suggested = result.suggested_tags
    rows: list[list[Figure]] = [
        [label, Numeral("none left") if effect is None else Share(effect)]
        + [each.tags.get(label) for each in suggested]
        for label, effect in result.effects.items()
    ]
    blocks: list[Block] = [
        Heading(key),
        f"The bettor's expectation is {style.text(Share(result.expectation))}. An effect is the"
        " change in it when one such card is removed.",
        Table(("Card", "Effect", *(f"Level {each.level} tag" for each in suggested)), rows),
    ]
    named = [(f"Level {each.level}", each) for each in suggested]
    named += [("Yours", result.given_tags)] if result.given_tags else []
    if not suggested:
        blocks.append(
            "Every card has the same effect, so no tags can follow them. That does not make the bet"
            " safe: perfect play, which goes by all the unseen cards, may still beat it."
        )
    if named:
        ratings: list[list[Figure]] = [
            [name, "yes" if each.balanced else "no", each.betting_correlation]
            for name, each in named
        ]
        blocks.append(Table(("Tags", "Balanced", "Betting correlation"), ratings))
    if command:
        counting = "What your tags win" if result.given_tags else "What a count wins"
        blocks.append(Command(counting if named else "Perfect play", command))
    return blocks


class RemovalOptions(TagOption, OddsOptions):
    pass


@taking(RemovalOptions)
def removal(options: RemovalOptions) -> Removal:
    """Find how removing each card moves each bet, suggest count tags, and rate any `tags`.

    >>> f"{float(removal(bets='dragon-7').bets['dragon-7'].effects['8']):.2%}"
    '0.54%'
    """
    assumptions = assume(options)
    if not can_lose_a_card(assumptions):
        raise InputError(
            f"effects of removal need a finite shoe of over {DRAW_SIZE} cards. Give such a shoe."
        )
    given = None if options.tags is None else read_tags(options.tags, assumptions.shoe)
    bets = {key: bet_removal(key, assumptions, given) for key in assumptions.bets}
    commands = {
        key: simulate_command(key, assumptions, options, bet.usual_tags)
        for key, bet in bets.items()
    }
    return Removal(assumptions, bets, commands)


def simulate_command(
    key: str, assumptions: Assumptions, options: Options, tags: TagSet | None, **more: int
) -> str | None:
    """Write the `simulate` command for this bet and any tags; None if it cannot be simulated."""
    if assumptions.coups != Coups(assumptions.tableau) or assumptions.bets[key].multipliers:
        return None
    typed = as_typed(assumptions, options)
    bet = assumptions.bets[key]
    key, typed["pays"] = base_key(key, bet), bet.paytable
    sources = (given for given in typed.get("bets", ()) if keyed(given, assumptions.game)[0] == key)
    typed["bets"] = next(sources, key)
    typed["tags"] = tags and tags_as_typed(tags.tags)
    for idle in options_without_effect(typed, [bet]):
        del typed[idle]
    simulate = load_question("simulate")
    taken = simulate.call.takes.declared()
    return simulate.command_line({k: v for k, v in typed.items() if v and k in taken} | more)


def can_lose_a_card(assumptions: Assumptions) -> bool:
    return (assumptions.shoe.size or 0) > DRAW_SIZE


def detail_for(key: str, assumptions: Assumptions) -> Detail:
    """Say whether the bet, or a condition on the coup, reads ranks or suits."""
    return finest([assumptions.bets[key].detail_needed, detail_read(assumptions.coups.condition)])


def _labels(key: str, assumptions: Assumptions) -> Mapping[str, Card]:
    read = detail_for(key, assumptions)
    return Detail(read.ranks or (read.suits and assumptions.shoe.detail.ranks), read.suits).labels()


def effects_of(key: str, assumptions: Assumptions, edge: Fraction) -> dict[str, Fraction | None]:
    """Map each card to the change in expectation when one is removed; None where there is none."""
    shoe, bet, labels = assumptions.shoe, assumptions.bets[key], _labels(key, assumptions)
    held = {
        label: place
        for label, card in labels.items()
        for place in places_of(card)
        if shoe.counts[place]
    }
    without = hits_without_each_card(key, assumptions, list(held.values()))
    effects: dict[str, Fraction | None] = dict.fromkeys(labels)
    for label, hits in zip(held, without, strict=True):
        payoff = assumptions.terms.payoff(bet, hits)
        effects[label] = payoff.mean + edge if payoff.total else None
    return effects


def bet_removal(key: str, assumptions: Assumptions, given: Tags | None) -> BetRemoval:
    edge = bet_odds(key, assumptions).house_edge
    effects, labels = effects_of(key, assumptions, edge), _labels(key, assumptions)
    known = {labels[label]: effect for label, effect in effects.items() if effect is not None}
    by_place = {at: effect for card, effect in known.items() for at in places_of(card)}
    weights = [assumptions.shoe.counts[at] for at in by_place]

    def rated(tags: Tags) -> TagSet:
        table = [tags.table[at] for at in by_place]
        fit = correlation(weights, list(by_place.values()), table) if by_place else None
        return TagSet(max(map(abs, tags.table)), tags.labelled, sum(tags.table) == 0, fit)

    best = (best_tags(known, level) for level in LEVELS)
    suggested = {tags.table: rated(tags) for tags in map(tags_from, filter(None, best))}
    return BetRemoval(-edge, effects, (*suggested.values(),), rated(given) if given else None)


QUESTION = Question(
    "removal",
    removal,
    help="What removing one card does to each bet, the tags that follow, and how yours compare.",
    examples={"Which cards matter to Dragon 7?": "--bet dragon-7"},
)
