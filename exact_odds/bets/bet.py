"""A bet has lines, of which the first that matches pays. It may have random multipliers."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from math import comb, lcm, prod
from typing import NamedTuple

from exact_odds.bets.condition import CardList, Condition
from exact_odds.bets.expression import (
    TRUE,
    Expression,
    apply,
    card_fact,
    detail_read,
    first_match,
    negation,
)
from exact_odds.bets.facts import turns_read
from exact_odds.errors import LimitError
from exact_odds.game.cards import BY_CARD, DECK, Card, Detail
from exact_odds.game.game import FIRST, PUNTO_BANCO, Game
from exact_odds.game.shoe import DRAW_SIZE
from exact_odds.game.tableau import Tableau
from exact_odds.wording import listed

MAX_PRODUCTS = 500_000  # each counted once for every case that it can arise in

Multiple = Fraction | int
Struck = Mapping[Card, Multiple]  # the multiplier of each card that has one
Uses = tuple[int, ...]  # how often one card counts, for each of some bets
LOSE = Fraction(-1)
REMAINDER = "Anything else"
NOT_OFFERED = -1  # in place of a line


class Multipliers(NamedTuple):
    cards: tuple[tuple[int, int], ...]  # how many distinct cards are struck, with its weight
    times: tuple[tuple[Multiple, int], ...]  # each one's multiplier, with its weight

    @property
    def total(self) -> int:
        """The sum of the weights that `multiples` returns."""
        by_size = lcm(*(comb(len(DECK), struck) for struck, _ in self.cards))
        return by_size * _weight(self.cards) * int(_weight(self.times) ** DRAW_SIZE)


def check_products(products: int) -> None:
    if products > MAX_PRODUCTS:
        raise LimitError(
            f"the multipliers make {products:,} products or more here, over the limit of"
            f" {MAX_PRODUCTS:,}. Use fewer multipliers, multiplied cards or bets."
        )


def _weight(weighted: tuple[tuple[Multiple, int], ...]) -> int:
    return sum(weight for _, weight in weighted)


@lru_cache(maxsize=64)
def multiples(
    table: Multipliers, cards: tuple[Uses, ...], bets: int
) -> Counter[tuple[Multiple, ...]]:
    """Weigh each tuple of multiples, one for each bet. `cards` has each distinct card's `Uses`."""
    by_strikes: Counter[tuple[int, tuple[Multiple, ...]]] = Counter({(0, (1,) * bets): 1})
    most = max(size for size, _ in table.cards)
    for uses in cards:
        growing = [item for item in by_strikes.items() if item[0][0] < most]
        check_products(len(growing) * len(table.times))
        for (struck, products), weight in growing:
            for times, often in table.times:
                grown = tuple(each * times**used for each, used in zip(products, uses, strict=True))
                by_strikes[struck + 1, grown] += weight * often
    # The weight of striking just so many given cards of those dealt, and no other of them.
    share, others = table.total // _weight(table.cards), len(DECK) - len(cards)
    exactly = [
        sum(
            weight * share // comb(len(DECK), size) * comb(others, size - struck)
            for size, weight in table.cards
            if size >= struck
        )
        // _weight(table.times) ** struck
        for struck in range(len(cards) + 1)
    ]
    weights: Counter[tuple[Multiple, ...]] = Counter()
    for (struck, products), weight in by_strikes.items():
        weights[products] += weight * exactly[struck]
    return +weights  # without those of weight 0


Hit = tuple[int, Multiple]  # the line that matches, and what multiplies its win


class Line(NamedTuple):
    name: str
    when: Condition
    pays: Fraction | None  # to 1, before commission; None follows the Tie payout
    commission: bool = False
    jackpot: Fraction = Fraction(0)  # the share of it that is paid as well
    envy: Fraction = Fraction(0)  # an amount, to each other bettor
    multiplied_by: CardList | None = None
    for_one: bool = False  # how the payout was typed, and so is shown


class Paytable(NamedTuple):
    """A bet's lines at other payouts."""

    name: str
    lines: tuple[Line, ...]
    source: str | None = None


@dataclass(frozen=True, repr=False)
class Bet:
    """A paytable and its conditions. Make one with `load_bet`."""

    name: str
    lines: tuple[Line, ...]
    offered: Condition | None = None
    rule: str | None = None
    source: str | None = None
    fee: Fraction = Fraction(0)
    multipliers: Multipliers | None = None
    tableau: str | None = None  # the catalog's name of the only one that it is dealt under
    game: Game = PUNTO_BANCO
    other_names: tuple[str, ...] = ()
    family: str | None = None
    paytables: tuple[Paytable, ...] = ()
    paytable: str | None = None  # what the option `pays` chose, in a form that it takes
    is_from_the_catalog: bool = field(default=False, compare=False)

    def __repr__(self) -> str:
        return f"<Bet: {self.name}>"

    @cached_property
    def selector(self) -> Expression:
        """An expression for the line that a coup matches, counted from 0; or NOT_OFFERED."""
        withheld = negation(self.offered.expression if self.offered else TRUE)
        return first_match([withheld, *(line.when.expression for line in self.lines)], NOT_OFFERED)

    @cached_property
    def line_names(self) -> tuple[str, ...]:
        """The lines' names, ending with the losing remainder's."""
        return (*(line.name for line in self.lines), REMAINDER)

    @cached_property
    def plain_payouts(self) -> tuple[Fraction, ...] | None:
        """What each line pays, and the losing remainder; None if the table's terms have a say."""
        if self.follows_tie_pays or self.takes_commission or self.pays_amounts:
            return None
        return (*(line.pays or Fraction(0) for line in self.lines), LOSE)

    @cached_property
    def detail_needed(self) -> Detail:
        return BY_CARD if self.multipliers else detail_read(self.selector)

    @cached_property
    def follows_tie_pays(self) -> bool:
        return any(line.pays is None for line in self.lines)

    @cached_property
    def takes_commission(self) -> bool:
        return any(line.commission for line in self.lines)

    @cached_property
    def has_jackpot(self) -> bool:
        return any(line.jackpot for line in self.lines)

    @cached_property
    def has_envy(self) -> bool:
        return any(line.envy for line in self.lines)

    @cached_property
    def pays_amounts(self) -> bool:
        """Whether the bet can win a fixed amount, a jackpot or envy, whatever the stake."""
        return self.has_jackpot or self.has_envy

    @cached_property
    def options_needed(self) -> dict[str, str]:
        """The options that the bet needs, each with its value, or with "" if any will do."""
        needed = {"tableau": self.tableau} if self.tableau else {}
        return needed | {"jackpot": ""} if self.has_jackpot else needed


def with_paytable(bet: Bet, paytable: Paytable) -> Bet:
    """The bet at other payouts. Its usual ones become a paytable beside the others."""
    if bet.paytable is None:
        usual = Paytable("Usual", bet.lines, bet.source)
        rule = bet.rule and f"{bet.rule} Its payouts here are not the usual ones."
        bet = replace(bet, rule=rule, paytables=(usual, *bet.paytables))
    return replace(bet, lines=paytable.lines, source=paytable.source, paytable=paytable.name)


def multiplying_cards(line: Line, tableau: Tableau) -> list[Expression]:
    """Build, for each card that can multiply a line's win, its place in DECK from 1; 0 if not."""
    cards = line.multiplied_by.cards if line.multiplied_by else ()
    return [
        apply("mul", counts, card_fact(position, range(1, len(DECK) + 1)))
        for position, counts in cards
        if not (position == FIRST and tableau.printed)  # it has no suit, so it is none of the 52
    ]


def multiple_of(cards: Iterable[int], struck: Struck) -> Multiple:
    """Multiply together the multipliers of the cards that `multiplying_cards` gave."""
    return prod(struck.get(DECK[card - 1], 1) for card in cards if card)


def why_not_struck(bet: Bet, struck: Struck) -> str | None:
    """Say why the bet's multipliers could never strike these cards, if they could not."""
    assert bet.multipliers
    if len(struck) > (most := max(size for size, _ in bet.multipliers.cards)):
        return f"{bet.name} strikes at most {most} cards, not {len(struck)}."
    times = [times for times, _ in bet.multipliers.times]
    if others := set(struck.values()).difference(times):
        return f"{bet.name} multiplies by {listed(times, 'or')}, never by {min(others)}."
    return None


def is_shown_by_every_coup(bet: Bet, tableau: Tableau) -> bool:
    """Whether the bet reads only cards that every coup deals, as card5 and card6 are not."""
    always_dealt = 3 if tableau.printed else 4
    return not bet.game.draws or max(turns_read(bet.selector), default=0) < always_dealt
