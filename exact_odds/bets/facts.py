"""The vocabulary of conditions: each fact, its type, and the expression that it stands for."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from itertools import combinations
from typing import Literal, NamedTuple

from exact_odds.bets.expression import (
    TRUE,
    Columns,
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
    facts: Mapping[str, "Term"] = {}  # of a hand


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


def alike(fact: str, first: Position, second: Position) -> Expression:
    one, other = sorted((first, second))
    return apply("eq", of_card(one, fact).expression, of_card(other, fact).expression)


def _first_two(first: Position, second: Position) -> dict[str, Term]:
    """Build the facts that compare a hand's first two cards."""
    suited = all_of(has_fact(first, "suit"), alike("suit", first, second))
    return {"pair": Term(TRUTH, alike("rank", first, second)), "suited": Term(TRUTH, suited)}


def _drawing_hand(hand: str, wins: Expression) -> Term:
    cards = tuple(position for position in POSITIONS if position.hand == hand)
    facts = {
        "wins": Term(TRUTH, wins),
        "total": Term(NUMBER, hand_fact(hand, "total")),
        "initial": Term(NUMBER, hand_fact(hand, "initial")),
        "cards": Term(NUMBER, apply("add", hand_fact(hand, "drew"), 2)),
        "drew": Term(TRUTH, hand_fact(hand, "drew")),
        "natural": Term(TRUTH, hand_fact(hand, "natural")),
        **_first_two(*cards[:2]),
        **dict(zip(ORDINALS, map(card_at, cards), strict=True)),
    }
    return Term(HAND, positions=cards, facts=facts)


TOTALS = tuple(hand_fact(hand, "total") for hand in HANDS)
_MARGIN = lookup([abs(lead) for lead in range(-9, 10)], apply("add", apply("sub", *TOTALS), 9))
_PLAYER_WINS, _BANKER_WINS = apply("lt", *reversed(TOTALS)), apply("lt", *TOTALS)
OUTCOME = first_match([_PLAYER_WINS, _BANKER_WINS])  # a place in OUTCOMES
COUP_FACTS = {
    "tie": Term(TRUTH, apply("eq", *TOTALS)),
    "margin": Term(NUMBER, _MARGIN),
    "cards": Term(NUMBER, apply("add", *map(was_dealt, POSITIONS))),
    "player": _drawing_hand("player", _PLAYER_WINS),
    "banker": _drawing_hand("banker", _BANKER_WINS),
    "opening": Term(CARDS, positions=(*POSITIONS[:2], *POSITIONS[3:5])),
    **{f"card{position.order + 1}": card_at(position) for position in NEXT_CARDS},
}
HAND_FACTS = tuple(COUP_FACTS["player"].facts)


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
    coup: dict[object, int] = dict.fromkeys(POSITIONS, 0)
    coup |= {position: filing_place(card) for position, card in cards.items()}
    for hand in HANDS:
        held = [card for position, card in cards.items() if position.hand == hand]
        coup[hand, "initial"], coup[hand, "total"] = total_of(held[:2]), total_of(held)
        coup[hand, "natural"] = total_of(held[:2]) in tableau.naturals
        coup[hand, "drew"] = len(held) > 2
        coup[hand, "suited"] = not tableau.printed
    return {key: [value] for key, value in coup.items()}


class Vocabulary:
    """The names that a condition may use in punto banco, and what each stands for."""

    game, names, positions = PUNTO_BANCO, COUP_FACTS, POSITIONS
    outcome, totals = OUTCOME, TOTALS
    totals_count = True  # towards who wins

    def wins(self, hand: str) -> Expression:
        return self.names[hand].facts["wins"].expression


class Dealt(Vocabulary):
    """The vocabulary of a game without draws, whose hands are just the shoe's first cards.

    It holds only those hands until `rank` has said which of them wins.
    """

    def __init__(self, game: Game) -> None:
        self.game, self.positions = game, NEXT_CARDS[: game.most_cards]
        hands = _dealt_hand(self.positions[0::2]), _dealt_hand(self.positions[1::2])
        self.names = dict(zip(game.hands, hands, strict=True))
        self.totals = tuple(hand.facts["total"].expression for hand in hands)

    def rank(self, ranks: Sequence[Sequence[Expression]]) -> None:
        """Add the coup's facts, given the values by which each hand is ranked."""
        wins = _beats(*ranks), _beats(*reversed(ranks))
        self.ranks, self.outcome = ranks, first_match(wins)
        for (name, hand), won in zip(self.names.items(), wins, strict=True):
            self.names[name] = hand._replace(facts={**hand.facts, "wins": Term(TRUTH, won)})
        self.totals_count = self.totals[0] in ranks[0]
        if self.totals_count:
            self.names["margin"] = Term(NUMBER, absolute(apply("sub", *self.totals)))
        self.names["tie"] = Term(TRUTH, apply("eq", self.outcome, 2))
        self.names["cards"] = Term(NUMBER, constant(len(self.positions)))
        self.names |= {f"card{at.order + 1}": card_at(at) for at in self.positions}
        if len(self.positions) >= 4:  # unless a hand has that name
            self.names.setdefault("opening", Term(CARDS, positions=self.positions[:4]))


def _dealt_hand(cards: tuple[Position, ...]) -> Term:
    values = (of_card(at, "value").expression for at in cards)
    facts = {
        "total": Term(NUMBER, apply("mod", apply("add", *values), 10)),
        "cards": Term(NUMBER, constant(len(cards))),
        **dict(zip(ORDINALS, map(card_at, cards), strict=False)),
        **(_first_two(*cards[:2]) if len(cards) > 1 else {}),
    }
    return Term(HAND, positions=cards, facts=facts)


def absolute(number: Expression) -> Expression:
    return apply("max", 0, number, apply("sub", 0, number))


def _beats(own: Sequence[Expression], other: Sequence[Expression]) -> Expression:
    """Build the condition that a hand is higher at the first step on which the two differ."""
    level, ways = TRUE, []
    for mine, theirs in zip(own, other, strict=True):
        ways.append(all_of(level, apply("lt", theirs, mine)))
        level = all_of(level, apply("eq", mine, theirs))
    return any_of(*ways)
