"""Effects of removal: what one card's absence does to a bet."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Unpack

from exact_odds.analysis.edges import bet_odds, line_ways
from exact_odds.analysis.tags import LEVELS, TagSet, best_tags, correlation
from exact_odds.assumptions import Assumptions, Options, assume
from exact_odds.bets.bet import selector
from exact_odds.bets.traversal import detail_read
from exact_odds.engine.suits import SuitSplit
from exact_odds.engine.tally import cards_in, plan
from exact_odds.errors import InputError, LimitError, located
from exact_odds.game.cards import DECK, Card, Detail
from exact_odds.game.shoe import DRAW_SIZE
from exact_odds.inputs.shoes import Labelled, ShoeSource
from exact_odds.inputs.tags import Tags, read_tags, tags_from

MAX_REMOVAL_STEPS = 200_000_000_000  # a few minutes


@dataclass(frozen=True)
class BetRemoval:
    """`effects` is the change in the bettor's expectation; None where there is no such card."""

    expectation: Fraction
    effects: Mapping[str, Fraction | None]
    suggested_tags: tuple[TagSet, ...]
    given_tags: TagSet | None


@dataclass(frozen=True)
class Removal:
    assumptions: Assumptions
    bets: Mapping[str, BetRemoval]


def removal(
    shoe: ShoeSource | None = None, *, tags: Labelled | None = None, **options: Unpack[Options]
) -> Removal:
    """Each bet's effects of removal, tags that follow them, and how well `tags` do."""
    assumptions = assume(shoe, options)
    if not can_lose_a_card(assumptions):
        raise InputError(
            f"effects of removal need a finite shoe of over {DRAW_SIZE} cards. Use one."
        )
    given = None if tags is None else read_tags(tags, assumptions.shoe)
    return Removal(assumptions, {key: _bet(key, assumptions, given) for key in assumptions.bets})


def can_lose_a_card(assumptions: Assumptions) -> bool:
    return (assumptions.shoe.size or 0) > DRAW_SIZE


def _labels(key: str, assumptions: Assumptions) -> dict[str, Card]:
    read = detail_read(selector(assumptions.bets[key], assumptions.coups))
    return Detail(read.ranks or (read.suits and assumptions.shoe.detail.ranks), read.suits).labels()


def _check_cost(key: str, assumptions: Assumptions) -> None:
    """A bet that must be split by suit is counted afresh for each kind of card removed."""
    which_line = selector(assumptions.bets[key], assumptions.coups)
    if not detail_read(which_line).suits:
        return
    with located(f"cannot price {key}"):
        counter = plan(which_line, assumptions.tableau, cards_in(assumptions.shoe))
    if isinstance(counter, SuitSplit):
        steps = counter.steps * counter.rows.size * counter.columns.size
        if steps > MAX_REMOVAL_STEPS:
            raise LimitError(
                f"the effects of removal on {key} take {steps:,} steps, over the limit of"
                f" {MAX_REMOVAL_STEPS:,}. Use fewer separate tests that mix suits with ranks."
            )


def effects_of(key: str, assumptions: Assumptions) -> dict[str, Fraction | None]:
    shoe, payouts = assumptions.shoe, assumptions.terms.payouts(assumptions.bets[key])
    _check_cost(key, assumptions)
    edge = bet_odds(key, assumptions).house_edge

    def effect(card: Card) -> Fraction | None:
        held = [at for at, count in enumerate(shoe.counts) if count and card.covers(DECK[at])]
        if not held:
            return None
        counts = tuple(count - (at == held[0]) for at, count in enumerate(shoe.counts))
        ways, _ = line_ways(key, assumptions, replace(shoe, counts=counts))
        won = sum((pays * each for pays, each in zip(payouts, ways, strict=True)), Fraction())
        return won / sum(ways) + edge if sum(ways) else None

    return {label: effect(card) for label, card in _labels(key, assumptions).items()}


def _bet(key: str, assumptions: Assumptions, given: Tags | None) -> BetRemoval:
    effects, labels = effects_of(key, assumptions), _labels(key, assumptions)
    known = {labels[label]: effect for label, effect in effects.items() if effect is not None}
    by_place = {at: e for at, held in enumerate(DECK) for c, e in known.items() if c.covers(held)}

    def rated(tags: Tags) -> TagSet:
        weights, table = (
            [part[at] for at in by_place] for part in (assumptions.shoe.counts, tags.table)
        )
        fit = correlation(weights, list(by_place.values()), table) if by_place else None
        return TagSet(max(map(abs, tags.table)), tags.labelled, sum(tags.table) == 0, fit)

    found = (best_tags(known, level) for level in LEVELS)
    suggested = {tags.table: rated(tags) for tags in map(tags_from, filter(None, found))}
    expectation = -bet_odds(key, assumptions).house_edge
    return BetRemoval(expectation, effects, (*suggested.values(),), rated(given) if given else None)
