"""The `count` command: the exact chance of each running count, and what a bet is worth there."""

from collections import Counter, deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import groupby, zip_longest
from math import comb, gcd, lcm, perm
from operator import mul
from typing import Annotated, NamedTuple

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
from exact_odds.document import (
    Block,
    Document,
    Fact,
    Heading,
    Result,
    data_of,
    figures_data,
    labelled,
    table_of_records,
)
from exact_odds.document.assumed import document_on, tags_fact
from exact_odds.document.figures import Share, Style
from exact_odds.engine.patterns import split_by_draws
from exact_odds.errors import InputError, LimitError, located
from exact_odds.game.cards import DECK
from exact_odds.game.game import FIRST, SHOE, Position
from exact_odds.game.shoe import DRAW_SIZE, Shoe, draws
from exact_odds.game.tableau import Tableau
from exact_odds.options import Option, taking, whole
from exact_odds.options.shared import BetOptions, TagOption
from exact_odds.pricing.assumptions import Assumptions, assume
from exact_odds.pricing.odds import counted_hits
from exact_odds.questions import Question
from exact_odds.reading.shoes import Tags, read_tags

_RAREST_SHOWN = Fraction(1, 10_000)
MAX_DISTINCT_TAGS = 12
MAX_WORK = 30_000_000_000  # bytes of integers handled: about half a minute
MAX_DEALT = 2_000
_KARATSUBA_EXCESS = 0.585  # Python multiplies n bytes by n bytes in n^1.585 steps
MAX_DIGITS = 4_000  # Python prints no integer much longer

Taken = tuple[int, ...]  # how many cards of each tag a coup holds


@dataclass(frozen=True)
class CountOdds:
    """A bet's odds at one running count. `expectation` is per bet; None if it is never offered."""

    running: Annotated[int, "Running count"]
    true: Annotated[Fraction, "True count"]
    probability: Annotated[Fraction, "Probability", Share]
    expectation: Annotated[Fraction | None, "Expectation", Share]
    offer_frequency: Annotated[Fraction, Share]

    @property
    def is_favorable(self) -> bool:
        return (self.expectation or 0) > 0


@dataclass(frozen=True)
class BetCounts:
    counts: tuple[CountOdds, ...]

    @cached_property
    def favorable(self) -> tuple[CountOdds, ...]:
        """The likeliest unbroken run of counts at which the bet favors the bettor."""
        runs = groupby(self.counts, lambda count: count.is_favorable)
        positive = [tuple(run) for is_positive, run in runs if is_positive]
        return max(positive, key=lambda run: sum(c.probability for c in run), default=())

    @property
    def break_even(self) -> Fraction | None:
        """The true count at which the bet turns favorable as the count rises; None if it does not.

        Only some true counts can occur at one depth, so this is interpolated between the last
        unfavorable one and the first favorable one. Unlike those, it hardly moves with the depth.
        """
        if not self.favorable or (place := self.counts.index(self.favorable[0])) == 0:
            return None
        below, above = self.counts[place - 1], self.counts[place]
        if below.expectation is None or above.expectation is None:
            return None
        share = below.expectation / (below.expectation - above.expectation)
        return below.true + share * (above.true - below.true)

    @property
    def bet_frequency(self) -> Annotated[Fraction, Share]:
        """The share of coups with a bet placed, if one bets only at the favorable counts."""
        return sum((c.probability * c.offer_frequency for c in self.favorable), Fraction())

    @property
    def units_per_100_coups(self) -> Annotated[Fraction, "Units per 100 coups"]:
        gains = (c.probability * c.offer_frequency * (c.expectation or 0) for c in self.favorable)
        return 100 * sum(gains, Fraction())


@dataclass(frozen=True)
class Counting(Result):
    assumptions: Assumptions
    tags: Mapping[str, int]
    dealt: int
    bets: Mapping[str, BetCounts]

    def document(self, style: Style) -> Document:
        data, blocks, records = {}, list[Block](), []
        for key, bet in self.bets.items():
            data[key] = {
                "favorable_from": bet.favorable[0].true if bet.favorable else None,
                "favorable_to": bet.favorable[-1].true if bet.favorable else None,
                "break_even_true_count": bet.break_even,
                **figures_data(bet),
            }
            blocks += _count_blocks(key, bet, style)
            records += [{"bet": key, **data_of(labelled(count))} for count in bet.counts]
        unseen = (self.assumptions.shoe.size or 0) - self.dealt
        dealt = Fact("dealt", "Dealt", self.dealt, f"{self.dealt} seen, leaving {unseen} unseen")
        stated = [tags_fact(self.tags), dealt]
        return document_on(self.assumptions, {"bets": data}, blocks, records, more=stated)


def _count_blocks(key: str, result: BetCounts, style: Style) -> Iterator[Block]:
    yield Heading(key)
    if favorable := result.favorable:
        first, last = favorable[0], favorable[-1]
        span = f"from a true count of {style.text(first.true)} (running {first.running})"
        if last is not result.counts[-1]:
            span += f" to {style.text(last.true)} (running {last.running})"
        yield (
            f"The bet favors the bettor {span}. Betting there means a bet on"
            f" {style.text(Share(result.bet_frequency))} of coups at this depth, and wins"
            f" {style.text(result.units_per_100_coups)} units per 100 coups."
        )
        if others := sum(count.is_favorable for count in result.counts) - len(favorable):
            yield f"Favorable counts outside that range: {others}. They are not included."
        if result.break_even is not None:
            yield (
                f"It breaks even at a true count of {style.text(result.break_even)}, interpolated"
                " between the counts that can occur here. That is the trigger for"
                f" {style.tool('simulate')}."
            )
    else:
        yield "The bet favors the bettor at no count at this depth."
    shown = [count for count in result.counts if count.probability >= _RAREST_SHOWN]
    yield table_of_records(shown or result.counts)
    if shown and (hidden := len(result.counts) - len(shown)):
        yield f"{hidden} counts rarer than 1 in 10,000 are left out; CSV and JSON have all."


class CountOptions(TagOption, BetOptions):
    tags = TagOption.tags.but(required=True)
    dealt: Option[int | str, int] = Option(
        "Cards seen",
        "N",
        "How many cards have been seen.",
        whole(0),
        required=True,
        confused_with=("--seen", "--played", "--depth"),
        hint="For how many have been seen, use --dealt.",
    )


@taking(CountOptions)
def count(options: CountOptions) -> Counting:
    """Find the chance of each running count after `dealt` cards, and each bet's worth there.

    >>> found = count(bets="dragon-7", tags="4=-1 5=-1 6=-1 7=-1 8=2 9=2", dealt=312)
    >>> found.bets["dragon-7"].favorable[0].true
    Fraction(4, 1)
    """
    assumptions = assume(options)
    return counting_of(assumptions, read_tags(options.tags or "", assumptions.shoe), options.dealt)


def counting_of(assumptions: Assumptions, tags: Tags, seen: int) -> Counting:
    size = assumptions.shoe.size
    if size is None:
        raise InputError("the infinite shoe never changes, so it cannot be counted. Use decks.")
    if seen > (most := size - DRAW_SIZE):
        raise InputError.phrased(
            "{dealt}: {:,} leaves too few cards for a coup. Use {:,} or less.", seen, most
        )
    cards = Counter[int]()
    for tag, held in zip(tags.table, assumptions.shoe.counts, strict=True):
        if held:
            cards[tag] += held
    if len(cards) > MAX_DISTINCT_TAGS:
        raise LimitError.phrased(
            "{tags}: the limit is {} distinct tags. Give more cards the same tag.",
            MAX_DISTINCT_TAGS,
        )
    coups = {key: _tagged_coups(key, assumptions, tags, [*cards]) for key in assumptions.bets}
    running = RunningCounts(cards, seen, max(each.heaviest for each in coups.values()))
    bets = {key: _bet_counts(coups[key], assumptions.shoe, tags, running) for key in coups}
    return Counting(assumptions, tags.labelled, seen, bets)


class RunningCounts:
    """Counts the ways to deal `dealt` cards from a shoe, by the running count that they give.

    With n cards of each tag t, the ways to deal d cards that count to r are the coefficient of
    x^d y^r in the product of (1 + x y^t)^n. A polynomial in y is held as one long integer with a
    slot for each coefficient, so that shifting multiplies by y and Python's integers do the rest.

    A coup takes at most six cards of a tag, so that many are **reserved**. The product for the
    other cards is the same whatever the coup, and is worked out once.

    `cards` is the number with each tag. Weights passed to `ways` must sum to `heaviest` or less.
    """

    def __init__(self, cards: Mapping[int, int], dealt: int, heaviest: int) -> None:
        self.cards, self.dealt = cards, dealt
        self._lowest = min(cards)
        self._step = gcd(*(tag - self._lowest for tag in cards)) or 1
        self._powers = [(tag - self._lowest) // self._step for tag in cards]
        self._reserved = [min(held, DRAW_SIZE) for held in cards.values()]
        size = sum(cards.values())
        if dealt > MAX_DEALT or (largest := comb(size, dealt) * heaviest) > 10**MAX_DIGITS:
            raise LimitError.phrased(
                "{dealt}: the limit is {:,} cards, and {:,} digits in the ways to deal them."
                " Use fewer cards.",
                MAX_DEALT,
                MAX_DIGITS,
            )
        self._slot_bytes = largest.bit_length() // 8 + 1
        self._shifts = [8 * self._slot_bytes * power for power in self._powers]
        if (work := self._work()) > MAX_WORK:
            raise LimitError(
                f"this count takes {work:,} steps, over the limit of {MAX_WORK:,}. Use smaller"
                " tags, fewer distinct ones or fewer cards dealt; or use simulate."
            )
        self._unreserved = self._unreserved_terms()
        self.deals = self.ways({(0,) * len(cards): 1})  # from the whole shoe, with no coup drawn

    def _work(self) -> int:
        """Roughly count the steps, each on one byte, of the recurrence, sums and products."""
        tags, per_card = len(self.cards), max(self._powers) * self._slot_bytes
        longest, reserved = self.dealt * per_card, sum(self._reserved)
        recurrence = 2 * self.dealt * tags * longest
        sums = sum(
            comb(settled + DRAW_SIZE, DRAW_SIZE)
            * min(sum(self._reserved[settled:]), self.dealt) ** 2
            for settled in range(tags)
        )
        shorter = min(reserved, self.dealt) * per_card
        products = 4 * reserved * longest * int(shorter**_KARATSUBA_EXCESS)
        return recurrence + sums * per_card + products // 8

    def _unreserved_terms(self) -> list[int]:
        """Return the terms in x^dealt, x^(dealt - 1) and so on, for the unreserved cards."""
        rest = [held - kept for held, kept in zip(self.cards.values(), self._reserved, strict=True)]
        wanted, undealt = sum(self._reserved) + 1, sum(self.cards.values()) - self.dealt
        if self.dealt <= undealt:
            return _last_terms(rest, self._shifts, self.dealt, wanted)[::-1]
        # Deep in a shoe it is quicker to choose the cards left, and take their tags off the total.
        # No shift may be negative, so each card left shifts by `spare` more, which is then undone.
        spare, shift_of_all = max(self._shifts), sum(map(mul, rest, self._shifts))
        terms = _last_terms(rest, [spare - shift for shift in self._shifts], undealt, wanted)
        numbered = enumerate(terms, undealt + 1 - len(terms))
        mirrored = [(term << shift_of_all) >> (cards_left * spare) for cards_left, term in numbered]
        return [0] * (wanted - len(terms)) + mirrored

    def _reserved_terms(self, weights: Mapping[Taken, int], place: int) -> list[int]:
        """Return the terms for the reserved cards that these coups leave, of tags from `place`."""
        if place == len(self.cards):
            return [sum(weights.values())]
        terms: list[int] = []
        for taken in range(self._reserved[place] + 1):  # Horner's rule in (1 + x y^t)
            if terms:
                shifted = (term << self._shifts[place] for term in terms[: self.dealt])
                terms = _added(terms, [0, *shifted])
            if some := {coup: weight for coup, weight in weights.items() if coup[place] == taken}:
                terms = _added(terms, self._reserved_terms(some, place + 1))
        return terms

    def ways(self, weights: Mapping[Taken, int]) -> dict[int, int]:
        """By running count, sum each coup's weight times the ways to deal from what it leaves."""
        pairs = zip(self._reserved_terms(weights, 0), self._unreserved, strict=False)
        packed = sum(reserved * unreserved for reserved, unreserved in pairs)
        size = self._slot_bytes
        content = packed.to_bytes(packed.bit_length() // 8 + 1, "little")
        starts = range(0, len(content), size)
        slots = (int.from_bytes(content[at : at + size], "little") for at in starts)
        lowest = self.dealt * self._lowest
        return {lowest + power * self._step: ways for power, ways in enumerate(slots) if ways}


def _last_terms(held: list[int], shifts: list[int], power: int, wanted: int) -> list[int]:
    """Return the last `wanted` terms, up to x^power, of the product of (1 + x 2^shift)^held.

    Call the product P. Then x P' is the sum of `held` times P x 2^shift / (1 + x 2^shift), and
    `parts` has the latest term of each such quotient. So each term of P gives the next.
    """
    terms = deque([1], maxlen=wanted)
    parts = [0] * len(held)
    for reached in range(1, power + 1):
        parts = [(terms[-1] - part) << by for part, by in zip(parts, shifts, strict=True)]
        terms.append(sum(map(mul, held, parts)) // reached)
    return list(terms)


def _added(one: list[int], other: list[int]) -> list[int]:
    return [a + b for a, b in zip_longest(one, other, fillvalue=0)]


class _TaggedCoups(NamedTuple):
    """The weights of a bet's coups, by how many of the cards that decide it bear each tag."""

    bet: Bet
    placed: Counter[Taken]  # the weight of the coups on which the bet is offered
    returned: Counter[Taken]  # those weights, times what comes back on `stake`
    stake: int  # the least that makes every return whole
    weight_per_way: int  # 1, unless the bet has random multipliers
    heaviest: int  # no sum of these weights is greater


def _tagged_coups(
    key: str, assumptions: Assumptions, tags: Tags, distinct: Sequence[int]
) -> _TaggedCoups:
    bet, ways = assumptions.bets[key], draws(assumptions.shoe)
    with located(f"cannot count {key}"):
        tags_taken = _tags_taken(bet, assumptions.tableau, tags, distinct)
        weights = counted_hits([key], assumptions, tags_taken)
    hits = {(line, multiple) for _, ((line, multiple),) in weights if line != NOT_OFFERED}
    returns = {hit: 1 + bet.fee + assumptions.terms.net(bet, *hit) for hit in hits}
    stake = lcm(*(each.denominator for each in returns.values()))
    whole = {hit: int(each * stake) for hit, each in returns.items()}
    placed, returned = Counter[Taken](), Counter[Taken]()
    for (taken, (hit,)), weight in weights.items():
        if hit in whole:
            placed[taken] += weight
            returned[taken] += weight * whole[hit]
    total = sum(weights.values())
    heaviest = total * max([stake, *whole.values()])
    return _TaggedCoups(bet, placed, returned, stake, total // ways, heaviest)


def _tags_taken(
    bet: Bet, tableau: Tableau, tags: Tags, distinct: Sequence[int]
) -> list[Expression]:
    """Build an expression for each tag: how many of the cards that decide the bet bear it."""
    selector = bet.selector
    lists = (line.multiplied_by.cards for line in bet.lines if line.multiplied_by)
    positions: Sequence[Position]
    if not depends_on_draws(selector) and not bet.multipliers:  # only the cards it reads decide it
        (pattern,) = split_by_draws([selector], tableau)
        positions = [NEXT_CARDS[turn] for turn in pattern.turns]
    elif turns_read(selector) or any(at.hand == SHOE for cards in lists for at, _ in cards):
        positions = NEXT_CARDS  # it reads card1 to card6, whichever hand gets them
    else:
        positions = [at for at in POSITIONS if at != FIRST or not tableau.printed]

    def bearing(tag: int) -> Expression:
        table = [each == tag for each in tags.table]
        return how_many(all_of(was_dealt(at), card_fact(at, table)) for at in positions)

    return list(map(bearing, distinct))


def _bet_counts(tagged: _TaggedCoups, shoe: Shoe, tags: Tags, running: RunningCounts) -> BetCounts:
    # Cards are exchangeable, so draw the coup first and the dealt cards from the rest.
    size = sum(shoe.counts)
    unseen = size - running.dealt

    def by_count(weights: Mapping[Taken, int]) -> dict[int, int]:
        # Each weight has a factor for the draw's unused places, filled from the whole shoe.
        # That is swapped for the ways to fill them from the unseen cards.
        refilled = {}
        for taken, weight in weights.items():
            used, unused = sum(taken), DRAW_SIZE - sum(taken)
            refilled[taken] = weight // draws(shoe, unused, used) * perm(unseen - used, unused)
        return running.ways(refilled)

    per_deal = perm(unseen, DRAW_SIZE) * tagged.weight_per_way
    coups = {tag_sum: ways * per_deal for tag_sum, ways in running.deals.items()}
    placed = by_count(tagged.placed) if tagged.bet.offered else coups
    paid, all_deals = by_count(tagged.returned), comb(size, running.dealt)
    drift = tags.mean(shoe) * running.dealt  # the mean running count; 0 if the tags are balanced
    counts = []
    for tag_sum, ways in running.deals.items():
        true_count, chance = (tag_sum - drift) * len(DECK) / unseen, Fraction(ways, all_deals)
        offered, mean = placed.get(tag_sum, 0), None
        if offered:
            mean = Fraction(paid.get(tag_sum, 0), offered * tagged.stake) - 1 - tagged.bet.fee
        frequency = Fraction(offered, coups[tag_sum])
        counts.append(CountOdds(tag_sum, true_count, chance, mean, frequency))
    return BetCounts(tuple(counts))


QUESTION = Question(
    "count",
    count,
    help="So many cards into the shoe: the chance of each count, and the expectation there.",
    examples={
        "From what count is Dragon 7 worth a bet?": (
            '--bet dragon-7 --dealt 312 --tags "4=-1 5=-1 6=-1 7=-1 8=2 9=2"'
        )
    },
)
