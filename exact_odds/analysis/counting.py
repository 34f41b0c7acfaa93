"""The exact chance of each running count, and a bet's exact expectation there."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import groupby
from math import comb, lcm, perm
from typing import NamedTuple, Unpack

from exact_odds.analysis.edges import counted_hits
from exact_odds.analysis.running_counts import RunningCounts, Taken
from exact_odds.assumptions import Assumptions, BetOptions, assume
from exact_odds.bets.bet import NOT_OFFERED, Bet
from exact_odds.bets.expression import Expression, all_of, card_fact
from exact_odds.bets.facts import (
    NEXT_CARDS,
    POSITIONS,
    depends_on_draws,
    how_many,
    turns_read,
    was_dealt,
)
from exact_odds.engine.patterns import split_by_draws
from exact_odds.errors import InputError, LimitError, located
from exact_odds.game.cards import DECK
from exact_odds.game.coup import FIRST, SHOE, Position
from exact_odds.game.shoe import DRAW_SIZE, Shoe, draws
from exact_odds.game.tableau import Tableau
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
    coups = {key: _coups(key, assumptions, read, [*cards]) for key in assumptions.bets}
    running = RunningCounts(cards, seen, max(each.heaviest for each in coups.values()))
    bets = {
        key: _bet(assumptions.bets[key], assumptions.shoe, read, running, coups[key])
        for key in coups
    }
    return Counting(assumptions, read.labelled, seen, bets)


class _Coups(NamedTuple):
    """A bet's coups, by how many of the cards that decide it bear each tag."""

    placed: Counter[Taken]  # weights
    returned: Counter[Taken]  # weights, times what comes back on `stake`
    stake: int  # the least that makes every return whole
    weight_a_way: int
    heaviest: int


def _coups(key: str, assumptions: Assumptions, tags: Tags, distinct: Sequence[int]) -> _Coups:
    bet, ways = assumptions.bets[key], draws(assumptions.shoe)
    with located(f"cannot count {key}"):
        found = counted_hits(
            [key], assumptions, _tags_taken(bet, assumptions.tableau, tags, distinct)
        )
    hits = {hit for _, (hit,) in found if hit[0] != NOT_OFFERED}
    returns = {hit: 1 + bet.fee + assumptions.terms.net(bet, *hit) for hit in hits}
    stake = lcm(*(each.denominator for each in returns.values()))
    whole = {hit: int(each * stake) for hit, each in returns.items()}
    placed, returned = Counter[Taken](), Counter[Taken]()
    for (taken, (hit,)), weight in found.items():
        if hit in whole:
            placed[taken] += weight
            returned[taken] += weight * whole[hit]
    total = sum(found.values())
    return _Coups(placed, returned, stake, total // ways, total * max([stake, *whole.values()]))


def _tags_taken(
    bet: Bet, tableau: Tableau, tags: Tags, distinct: Sequence[int]
) -> list[Expression]:
    """For each tag, how many of the cards that decide the bet bear it."""
    selector = bet.selector
    lists = (line.multiplied_by.cards for line in bet.lines if line.multiplied_by)
    positions: Sequence[Position] = [at for at in POSITIONS if at != FIRST or not tableau.printed]
    if turns_read(selector) or any(at.hand == SHOE for cards in lists for at, _ in cards):
        positions = NEXT_CARDS
    if not depends_on_draws(selector) and not bet.multipliers:
        (pattern,) = split_by_draws([selector], tableau)
        positions = [NEXT_CARDS[turn] for turn in pattern.turns]

    def bearing(tag: int) -> Expression:
        table = [each == tag for each in tags.table]
        return how_many(all_of(was_dealt(at), card_fact(at, table)) for at in positions)

    return list(map(bearing, distinct))


def _bet(bet: Bet, shoe: Shoe, tags: Tags, running: RunningCounts, found: _Coups) -> BetCounts:
    # Cards are exchangeable, so draw the coup first and the dealt cards from the rest.
    size = sum(shoe.counts)
    unseen = size - running.dealt

    def by_count(weights: Mapping[Taken, int]) -> dict[int, int]:
        # The draw's unused places must be filled from the unseen cards, not the whole shoe.
        refilled = {}
        for taken, weight in weights.items():
            used, unused = sum(taken), DRAW_SIZE - sum(taken)
            refilled[taken] = weight // draws(shoe, unused, used) * perm(unseen - used, unused)
        return running.ways(refilled)

    per_deal = perm(unseen, DRAW_SIZE) * found.weight_a_way
    coups = {total: ways * per_deal for total, ways in running.deals.items()}
    bets = by_count(found.placed) if bet.offered else coups
    paid, all_deals = by_count(found.returned), comb(size, running.dealt)
    drift = tags.mean(shoe) * running.dealt
    counts = (
        CountOdds(
            running=total,
            true=(total - drift) * len(DECK) / unseen,
            probability=Fraction(ways, all_deals),
            expectation=Fraction(paid.get(total, 0), bets[total] * found.stake) - 1 - bet.fee
            if total in bets
            else None,
            offer_frequency=Fraction(bets.get(total, 0), coups[total]),
        )
        for total, ways in running.deals.items()
    )
    return BetCounts(tuple(counts))
