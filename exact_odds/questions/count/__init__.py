"""The exact worth of each running count."""

from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import comb, lcm, perm
from typing import NamedTuple, Unpack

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
from exact_odds.errors import InputError, LimitError, about, located
from exact_odds.game.cards import DECK
from exact_odds.game.coup import FIRST, SHOE, Position
from exact_odds.game.shoe import DRAW_SIZE, Shoe, draws
from exact_odds.game.tableau import Tableau
from exact_odds.options import BETS, GAME, MONEY, TAGS, Option, whole
from exact_odds.pricing.assumptions import Assumptions, BetOptions, assume
from exact_odds.pricing.odds import counted_hits
from exact_odds.questions import Question
from exact_odds.questions.count.result import BetCounts, Counting, CountOdds
from exact_odds.questions.count.running_counts import RunningCounts, Taken
from exact_odds.reading.labelled import Labelled
from exact_odds.reading.shoes import ShoeSource
from exact_odds.reading.tags import Tags, read_tags
from exact_odds.wording import Phrase as Phrase

TOPIC = "See what skill is worth"

MAX_DISTINCT_TAGS = 12

_DEALT = Option(
    "dealt",
    "Cards seen",
    "N",
    "How many cards have been seen.",
    whole(0),
    required=True,
    confused_with=("--seen", "--played", "--depth"),
    hint="For how many have been seen, use --dealt.",
)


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
    with about("dealt"):
        if (seen := _DEALT.reader(dealt)) > size - DRAW_SIZE:
            raise InputError(
                f"{seen:,} leaves too few cards for a coup. Use {size - DRAW_SIZE:,} or less."
            )
    read = read_tags(tags, assumptions.shoe)
    cards: dict[int, int] = {}
    for tag, held in zip(read.table, assumptions.shoe.counts, strict=True):
        if held:
            cards[tag] = cards.get(tag, 0) + held
    if len(cards) > MAX_DISTINCT_TAGS:
        raise LimitError.phrased(
            "{tags}: the limit is {} distinct tags. Merge some.", MAX_DISTINCT_TAGS
        )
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


QUESTION = Question(
    "count",
    count,
    [TAGS.but(required=True), _DEALT, *GAME, *BETS, *MONEY],
    help="So many cards into the shoe: the chance of each count, and the expectation there.",
    examples=[
        '--bet dragon-7 --dealt 312 --tags "4=-1 5=-1 6=-1 7=-1 8=2 9=2"',
    ],
)
