"""The vocabulary of conditions: each fact, its type, and the expression that it stands for."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, partial
from itertools import combinations
from typing import Literal, NamedTuple

from exact_odds.bets.evaluation import Columns
from exact_odds.bets.expression import (
    TRUE,
    Expression,
    HandFact,
    all_of,
    any_of,
    apply,
    card_fact,
    card_facts,
    constant,
    first_match,
    hand_fact,
    lookup,
    negation,
    nodes,
)
from exact_odds.game.cards import DECK, FACES, RANKS, RED_SUITS, SUITS, Card, total_of
from exact_odds.game.game import FIRST, HANDS, PUNTO_BANCO, SHOE, Coup, Game, Position, placed
from exact_odds.game.shoe import DRAW_SIZE, filing_place
from exact_odds.game.tableau import Tableau

NUMBER, TRUTH, HAND, CARD = "number", "true-or-false fact", "hand", "card"
CARDS = "list of cards"
WORDS = {"rank": RANKS, "suit": SUITS, "color": ("red", "black")}
POSITIONS = tuple(Position(hand, order) for hand in HANDS for order in range(3))
THIRDS = POSITIONS[2::3]
NEXT_CARDS = tuple(Position(SHOE, order) for order in range(DRAW_SIZE))
SIDES = ("winner", "loser")  # hands, whose meaning the checker fills in
ORDINALS = ("first", "second", "third")


class Term(NamedTuple):
    """A checked part of a condition. A rank, suit or color is its place in WORDS."""

    type: str
    expression: Expression = TRUE
    dealt: Expression = TRUE  # whether every card that it names is on the table
    positions: tuple[Position, ...] = ()  # of a card or a hand


def was_dealt(position: Position) -> Expression:
    return hand_fact(position.hand, "drew") if position in THIRDS else TRUE


def has_fact(position: Position, fact: str) -> Expression:
    """Build the condition that a dealt card has this fact. A printed card has no suit or color."""
    lacking = position == FIRST and fact in ("suit", "color")
    return hand_fact(FIRST.hand, "suited") if lacking else TRUE


def card_at(position: Position) -> Term:
    return Term(CARD, dealt=was_dealt(position), positions=(position,))


_CARD_READERS: dict[str, tuple[str, Callable[[Card], int]]] = {
    "value": (NUMBER, lambda card: card.value),
    "rank": ("rank", lambda card: RANKS.index(card.rank)),
    "number": (NUMBER, lambda card: RANKS.index(card.rank) + 1),
    "face": (TRUTH, lambda card: card.rank in FACES),
    "suit": ("suit", lambda card: SUITS.index(card.suit)),
    "color": ("color", lambda card: card.suit not in RED_SUITS),
}
CARD_FACTS = tuple(_CARD_READERS)


@cache
def of_card(position: Position, fact: str) -> Term:
    fact_type, read = _CARD_READERS[fact]
    known = all_of(was_dealt(position), has_fact(position, fact))
    return Term(fact_type, card_fact(position, map(read, DECK)), known)


def wins(hand: str) -> Expression:
    other = "banker" if hand == "player" else "player"
    return apply("lt", hand_fact(other, "total"), hand_fact(hand, "total"))


def alike(fact: str, first: Position, second: Position) -> Expression:
    one, other = sorted((first, second))
    return apply("eq", of_card(one, fact).expression, of_card(other, fact).expression)


def _suited(first: Position, second: Position) -> Term:
    return Term(TRUTH, all_of(has_fact(first, "suit"), alike("suit", first, second)))


HAND_FACTS: dict[str, Callable[[str], Term]] = {
    "wins": lambda hand: Term(TRUTH, wins(hand)),
    "total": lambda hand: Term(NUMBER, hand_fact(hand, "total")),
    "initial": lambda hand: Term(NUMBER, hand_fact(hand, "initial")),
    "cards": lambda hand: Term(NUMBER, apply("add", hand_fact(hand, "drew"), 2)),
    "drew": lambda hand: Term(TRUTH, hand_fact(hand, "drew")),
    "natural": lambda hand: Term(TRUTH, hand_fact(hand, "natural")),
    "pair": lambda hand: Term(TRUTH, alike("rank", Position(hand, 0), Position(hand, 1))),
    "suited": lambda hand: _suited(Position(hand, 0), Position(hand, 1)),
    "first": lambda hand: card_at(Position(hand, 0)),
    "second": lambda hand: card_at(Position(hand, 1)),
    "third": lambda hand: card_at(Position(hand, 2)),
}

TOTALS = tuple(hand_fact(hand, "total") for hand in HANDS)
_MARGIN = lookup([abs(lead) for lead in range(-9, 10)], apply("add", apply("sub", *TOTALS), 9))
OUTCOME = first_match([wins(hand) for hand in HANDS])  # a place in OUTCOMES
COUP_FACTS = {
    "tie": Term(TRUTH, apply("eq", *TOTALS)),
    "margin": Term(NUMBER, _MARGIN),
    "cards": Term(NUMBER, apply("add", *map(was_dealt, POSITIONS))),
    "player": Term(HAND, positions=POSITIONS[:3]),
    "banker": Term(HAND, positions=POSITIONS[3:]),
    "opening": Term(CARDS, positions=(*POSITIONS[:2], *POSITIONS[3:5])),
    **{f"card{position.order + 1}": card_at(position) for position in NEXT_CARDS},
}


def all_alike(fact: str, members: Sequence[Term]) -> Expression:
    """Build the condition that these cards, and the dealt cards of these hands, agree in `fact`."""
    positions = {position for member in members for position in member.positions}
    # If the anchor is a third card then all are, each named outright and so required.
    anchor, *others = sorted(positions, key=lambda at: (at in THIRDS, at.order, at.hand))
    agreements = (any_of(negation(was_dealt(o)), alike(fact, anchor, o)) for o in others)
    dealt = (member.dealt for member in members)
    return all_of(*dealt, *(has_fact(at, fact) for at in positions), *agreements)


def how_many(conditions: Iterable[Expression]) -> Expression:
    return apply("add", 0, *conditions)


@cache
def of_a_kind(size: int, cards: tuple[Position, ...]) -> Expression:
    """Build the number of ranks that were dealt exactly `size` times among these cards."""

    def in_such_a_set(position: Position) -> Expression:
        copies = how_many(all_of(was_dealt(o), alike("rank", position, o)) for o in cards)
        return all_of(was_dealt(position), apply("eq", copies, size))

    members = how_many(map(in_such_a_set, cards))
    return lookup([count // size for count in range(len(cards) + 1)], members)


def extreme(name: Literal["min", "max"], cards: Sequence[tuple[Expression, Expression]]) -> Term:
    """Build the least or the greatest of some values, each with the condition that it counts."""
    values = [value for _, value in cards]
    # A card that is left out stands at the far end, where it cannot be the one chosen.
    far = max(v.high for v in values) if name == "min" else min(v.low for v in values)
    moves = (apply("mul", counts, apply("sub", value, far)) for counts, value in cards)
    any_counts = any_of(*(counts for counts, _ in cards))
    return Term(NUMBER, apply("add", apply(name, *moves), far), any_counts)


def straight(cards: Sequence[Position]) -> Expression:
    """Build the condition that the dealt cards' ranks are in a row, with the ace high or low."""
    dealt = list(map(was_dealt, cards))
    differ = (
        negation(all_of(was_dealt(one), was_dealt(other), alike("rank", one, other)))
        for one, other in combinations(cards, 2)
    )
    in_a_row = []
    for places in (range(len(RANKS)), [len(RANKS), *range(1, len(RANKS))]):
        numbers = (lookup(places, of_card(at, "rank").expression) for at in cards)
        counted = list(zip(dealt, numbers, strict=True))
        span = apply("sub", extreme("max", counted).expression, extreme("min", counted).expression)
        in_a_row.append(apply("lt", span, how_many(dealt)))
    return all_of(*differ, any_of(*in_a_row))


def thirds_drawn(start: Coup) -> Expression:
    return all_of(*(was_dealt(position) for position, _ in placed(start)))


def starts_with(start: Coup) -> Expression:
    """Build the condition that each hand starts with these cards."""
    matches = (card_fact(position, map(card.covers, DECK)) for position, card in placed(start))
    return all_of(thirds_drawn(start), *matches)


def turns_read(*expressions: Expression) -> set[int]:
    """Find which of card1 to card6 the expressions name, counted from 0."""
    return {f.position.order for f in card_facts(*expressions) if f.position.hand == SHOE}


def depends_on_draws(*expressions: Expression) -> bool:
    facts = (node.fact for node in nodes(*expressions) if isinstance(node, HandFact))
    return any(fact in ("drew", "total") for fact in facts)


def columns_of(cards: Mapping[Position, Card], tableau: Tableau) -> Columns[list[int]]:
    """Lay out one coup in the form on which expressions are evaluated."""
    found: dict[object, int] = dict.fromkeys(POSITIONS, 0)
    found |= {position: filing_place(card) for position, card in cards.items()}
    for hand in HANDS:
        own = [card for position, card in cards.items() if position.hand == hand]
        found[hand, "initial"], found[hand, "total"] = total_of(own[:2]), total_of(own)
        found[hand, "natural"] = total_of(own[:2]) in tableau.naturals
        found[hand, "drew"] = len(own) > 2
        found[hand, "suited"] = not tableau.printed
    return {key: [value] for key, value in found.items()}


HandFacts = Mapping[str, Callable[[], Term]]


class Vocabulary:
    """The names that a condition may use in punto banco, and what each stands for."""

    totals_count = True  # towards who wins

    def __init__(self) -> None:
        self.game, self.names, self.positions = PUNTO_BANCO, COUP_FACTS, POSITIONS
        self.outcome, self.totals = OUTCOME, TOTALS

    def facts_of(self, hand: Term) -> HandFacts:
        name = hand.positions[0].hand
        return {fact: partial(read, name) for fact, read in HAND_FACTS.items()}

    def wins(self, hand: str) -> Expression:
        return self.facts_of(self.names[hand])["wins"]().expression


class Dealt(Vocabulary):
    """The vocabulary of a game without draws, whose hands are just the shoe's first cards.

    `rank` gives the values by which one hand is ranked. Without it, no hand wins.
    """

    def __init__(
        self, game: Game, rank: Callable[[Term], Sequence[Expression]] | None = None
    ) -> None:
        self.game, self.positions = game, NEXT_CARDS[: game.most_cards]
        hands = [Term(HAND, positions=self.positions[turn::2]) for turn in (0, 1)]
        self.names = dict(zip(game.hands, hands, strict=True))
        self.totals = tuple(map(_total, hands))
        self._wins: dict[Term, Expression] = {}
        if not rank:
            return
        first, second = self.ranks = [rank(hand) for hand in hands]
        self._wins = {hands[0]: _beats(first, second), hands[1]: _beats(second, first)}
        self.outcome = first_match([*self._wins.values()])
        self.totals_count = self.totals[0] in first
        if self.totals_count:
            lead = apply("sub", *self.totals)
            self.names["margin"] = Term(NUMBER, apply("max", 0, lead, apply("sub", 0, lead)))
        self.names |= {
            "tie": Term(TRUTH, apply("eq", self.outcome, 2)),
            "cards": Term(NUMBER, constant(game.most_cards)),
            **{f"card{at.order + 1}": card_at(at) for at in self.positions},
        }
        if game.most_cards >= 4:  # unless a hand has that name
            self.names.setdefault("opening", Term(CARDS, positions=self.positions[:4]))

    def facts_of(self, hand: Term) -> HandFacts:
        found = {
            "total": Term(NUMBER, _total(hand)),
            "cards": Term(NUMBER, constant(len(hand.positions))),
            **dict(zip(ORDINALS, map(card_at, hand.positions), strict=False)),
        }
        if hand.positions[1:]:
            found["pair"] = Term(TRUTH, alike("rank", *hand.positions[:2]))
            found["suited"] = _suited(*hand.positions[:2])
        if self._wins:
            found["wins"] = Term(TRUTH, self._wins[hand])
        return {fact: partial(found.__getitem__, fact) for fact in found}


def _total(hand: Term) -> Expression:
    values = (of_card(at, "value").expression for at in hand.positions)
    return apply("mod", apply("add", *values), 10)


def _beats(own: Sequence[Expression], other: Sequence[Expression]) -> Expression:
    level, ways = TRUE, []
    for mine, theirs in zip(own, other, strict=True):
        ways.append(all_of(level, apply("lt", theirs, mine)))
        level = all_of(level, apply("eq", mine, theirs))
    return any_of(*ways)
