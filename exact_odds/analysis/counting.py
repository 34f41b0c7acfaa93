"""The exact chance of each running count, and a bet's exact expectation there."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import groupby
from math import comb, lcm, perm
from typing import Unpack

from exact_odds.analysis.running_counts import RunningCounts, Taken
from exact_odds.assumptions import Assumptions, BetOptions, assume
from exact_odds.bets.bet import NOT_OFFERED
from exact_odds.bets.expression import Expression, all_of, card_fact
from exact_odds.bets.facts import (
    NEXT_CARDS,
    POSITIONS,
    depends_on_draws,
    how_many,
    turns_read,
    was_dealt,
)
from exact_odds.engine.joint import joint
from exact_odds.engine.patterns import split_by_draws
from exact_odds.errors import InputError, LimitError, located
from exact_odds.game.cards import DECK
from exact_odds.game.coup import Position
from exact_odds.game.shoe import DRAW_SIZE, draws
from exact_odds.inputs.labelled import Labelled
from exact_odds.inputs.numbers import read_integer
from exact_odds.inputs.shoes import ShoeSource
from exact_odds.inputs.tags import Tags, read_tags
from exact_odds.result import Result

MAX_DISTINCT_TAGS = 12


@dataclass(frozen=True)
class CountOdds:
    """One running count. `expectation` is per bet placed; None if the bet is never offered."""

    running: int
    true: Fraction
    probability: Fraction
    expectation: Fraction | None
    offer_frequency: Fraction


@dataclass(frozen=True)
class BetCounts:
    counts: tuple[CountOdds, ...]

    @cached_property
    def favorable(self) -> tuple[CountOdds, ...]:
        """The likeliest unbroken run of counts at which the bet favors the bettor."""
        runs = groupby(self.counts, lambda count: (count.expectation or 0) > 0)
        positive = [tuple(run) for is_positive, run in runs if is_positive]
        return max(positive, key=lambda run: sum(c.probability for c in run), default=())

    @property
    def break_even(self) -> Fraction | None:
        """The true count at which the bet turns favorable as the count rises; None if it does not.

        At one depth only some true counts can occur, so this is interpolated between the two
        either side of 0. Unlike them, it hardly moves with the depth.
        """
        place = self.counts.index(self.favorable[0]) if self.favorable else 0
        below, above = self.counts[place - 1], self.counts[place]
        if not place or below.expectation is None or above.expectation is None:
            return None
        share = below.expectation / (below.expectation - above.expectation)
        return below.true + share * (above.true - below.true)

    @property
    def bet_frequency(self) -> Fraction:
        """How often a bettor who bets at the favorable counts has a bet down."""
        return sum((c.probability * c.offer_frequency for c in self.favorable), Fraction())

    @property
    def units_per_100_coups(self) -> Fraction:
        gains = (c.probability * c.offer_frequency * (c.expectation or 0) for c in self.favorable)
        return 100 * sum(gains, Fraction())


@dataclass(frozen=True)
class Counting(Result):
    assumptions: Assumptions
    tags: Mapping[str, int]
    dealt: int
    bets: Mapping[str, BetCounts]


def count(
    shoe: ShoeSource | None = None,
    *,
    tags: Labelled,
    dealt: int | str,
    **options: Unpack[BetOptions],
) -> Counting:
    """Every running count that `dealt` seen cards can give, and what each bet is worth there.

    >>> found = count(bets="dragon-7", tags="4=-1 5=-1 6=-1 7=-1 8=2 9=2", dealt=312)
    >>> found.bets["dragon-7"].favorable[0].true
    Fraction(4, 1)
    """
    return counting_of(assume(shoe, options, BetOptions), tags, dealt)


def counting_of(assumptions: Assumptions, tags: Labelled, dealt: int | str) -> Counting:
    size = assumptions.shoe.size
    if size is None:
        raise InputError("the infinite shoe never changes, so it cannot be counted. Use decks.")
    with located("--dealt"):
        if (seen := read_integer(dealt, least=0)) > size - DRAW_SIZE:
            raise InputError(
                f"{seen:,} leaves too few cards for a coup. Use {size - DRAW_SIZE:,} or less."
            )
    read = read_tags(tags, assumptions.shoe)
    cards: dict[int, int] = {}
    for tag, held in zip(read.table, assumptions.shoe.counts, strict=True):
        if held:
            cards[tag] = cards.get(tag, 0) + held
    if len(cards) > MAX_DISTINCT_TAGS:
        raise LimitError(f"--tags: the limit is {MAX_DISTINCT_TAGS} distinct tags. Merge some.")
    returns = {key: _returns(key, assumptions) for key in assumptions.bets}
    heaviest = perm(size, DRAW_SIZE) * max(max(scale, *each) for each, scale in returns.values())
    running = RunningCounts(cards, seen, heaviest)
    bets = {key: _bet(key, assumptions, read, running, *returns[key]) for key in assumptions.bets}
    return Counting(assumptions, read.labelled, seen, bets)


def _returns(key: str, assumptions: Assumptions) -> tuple[list[int], int]:
    """What each line returns, stake included, on the least stake that makes those whole."""
    payouts = assumptions.terms.payouts(assumptions.bets[key])
    stake = lcm(*(pays.denominator for pays in payouts))
    return [int((pays + 1) * stake) for pays in payouts], stake


def _ways_by_tags(
    key: str, assumptions: Assumptions, tags: Tags, distinct: Sequence[int]
) -> dict[tuple[Taken, int], int]:
    """The ways of each line, by how many of the cards that decide the bet bear each tag."""
    selector = assumptions.bets[key].selector
    positions: Sequence[Position] = NEXT_CARDS if turns_read(selector) else POSITIONS
    if not depends_on_draws(selector):
        (pattern,) = split_by_draws([selector], assumptions.tableau)
        positions = [NEXT_CARDS[turn] for turn in pattern.turns]

    def bearing(tag: int) -> Expression:
        table = [each == tag for each in tags.table]
        return how_many(all_of(was_dealt(at), card_fact(at, table)) for at in positions)

    with located(f"cannot count {key}"):
        found = joint([selector, *map(bearing, distinct)], assumptions.shoe, assumptions.coups)
    return {(tuple(taken), line): n for (line, *taken), n in found.items() if line != NOT_OFFERED}


def _bet(
    key: str,
    assumptions: Assumptions,
    tags: Tags,
    running: RunningCounts,
    returns: list[int],
    stake: int,
) -> BetCounts:
    # Cards are exchangeable, so draw the coup first and the dealt cards from the rest.
    size = sum(assumptions.shoe.counts)
    unseen = size - running.dealt
    placed: dict[Taken, int] = {}
    returned: dict[Taken, int] = {}
    for (taken, line), ways in _ways_by_tags(key, assumptions, tags, [*running.cards]).items():
        # The draw's unused places must be filled from the unseen cards, not the whole shoe.
        used, unused = sum(taken), DRAW_SIZE - sum(taken)
        weight = ways // draws(assumptions.shoe, unused, used) * perm(unseen - used, unused)
        placed[taken] = placed.get(taken, 0) + weight
        returned[taken] = returned.get(taken, 0) + weight * returns[line]
    coups = {total: ways * perm(unseen, DRAW_SIZE) for total, ways in running.deals.items()}
    bets = running.ways(placed) if assumptions.bets[key].offered else coups
    paid, all_deals = running.ways(returned), comb(size, running.dealt)
    counts = (
        CountOdds(
            running=total,
            true=Fraction(total * len(DECK), unseen),
            probability=Fraction(ways, all_deals),
            expectation=Fraction(paid.get(total, 0), bets[total] * stake) - 1
            if total in bets
            else None,
            offer_frequency=Fraction(bets.get(total, 0), coups[total]),
        )
        for total, ways in running.deals.items()
    )
    return BetCounts(tuple(counts))
