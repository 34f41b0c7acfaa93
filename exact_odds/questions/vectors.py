"""Coups that test another program: every rule, and every pay line."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import cycle, islice, product

from exact_odds.bets.bet import NOT_OFFERED, Bet, is_shown_by_every_coup
from exact_odds.bets.condition import parse_condition
from exact_odds.bets.evaluation import values_on
from exact_odds.bets.expression import (
    TRUE,
    Expression,
    all_of,
    any_of,
    apply,
    card_facts,
    detail_read,
    first_match,
    lookup,
    negation,
    require_detail,
)
from exact_odds.bets.facts import NEXT_CARDS, Dealt, columns_of
from exact_odds.bets.mistakes import mistakes_in
from exact_odds.document import Block, Document, Result, Table
from exact_odds.document.assumed import cards_text, document_on
from exact_odds.document.figures import Figure, InFull, Style
from exact_odds.engine.examples import example_coups
from exact_odds.errors import InputError, LimitError, OddsError, located, warn
from exact_odds.game.cards import DECK, VALUES, Card, total_of
from exact_odds.game.game import Coup, Game, dealing_order, placed
from exact_odds.game.shoe import Shoe
from exact_odds.game.tableau import Tableau, cells_reached, choices_by_totals
from exact_odds.options import taking
from exact_odds.options.shared import BetOption, RuleOptions, ShoeOptions, TermOptions
from exact_odds.pricing.assumptions import Assumptions, assume
from exact_odds.questions import Question
from exact_odds.questions.deal import DealtCoup, coup_from, line_of, with_nets

_MOST_VALUES = 15
MAX_MISTAKES = 5_000  # that are tried for one bet


@dataclass(frozen=True)
class Vectors(Result):
    assumptions: Assumptions
    vectors: tuple[DealtCoup, ...]

    def document(self, style: Style) -> Document:
        used = [each.cards[: each.used] for each in self.vectors]
        data = [
            {"cards": list(map(str, cards)), **each.as_data(), "nets": dict(each.nets)}
            for each, cards in zip(self.vectors, used, strict=True)
        ]
        shown: Callable[[tuple[Card, ...]], Figure] = (
            total_of if self.assumptions.vocabulary.totals_count else cards_text
        )
        rows: list[list[Figure]] = [
            [
                cards_text(cards),
                *map(shown, each.hands.values()),
                each.winner,
                *map(InFull, each.nets.values()),
            ]
            for each, cards in zip(self.vectors, used, strict=True)
        ]
        reached = "each pair of values at each step of the ranking"
        if (game := self.assumptions.game).draws:
            reached = "each cell of the drawing chart, each pair of two-card totals"
        blocks: list[Block] = [
            f"These {len(rows)} coups reach {reached}, and each line of each bet that can come up."
            " Each alternative of a line also wins alone, and each of its tests fails alone, where"
            " a coup can do that. Under a bet is its net.",
            Table(
                (
                    "Cards, in shoe order",
                    *map(str.title, game.hands),
                    "Winner",
                    *self.assumptions.bets,
                ),
                rows,
            ),
        ]
        return document_on(self.assumptions, {"vectors": data}, blocks, self._log())

    def _log(self) -> Iterator[dict[str, Figure]]:
        """A row for each bet that is offered. Each coup is from a shoe of its own."""
        stake = InFull(self.assumptions.terms.stake or 1)
        for number, coup in enumerate(self.vectors, 1):
            row = {
                "shoe": number,
                "coup": number,
                "cards": cards_text(coup.cards[: coup.used]),
                **coup.as_text(),
            }
            offered = [
                key
                for key, bet in self.assumptions.bets.items()
                if line_of(coup, bet) != NOT_OFFERED
            ]
            for key in offered:
                yield row | {"bet": key, "stake": stake, "profit": InFull(coup.nets[key])}
            if not offered:
                yield row | {"bet": None, "stake": None, "profit": None}


class VectorOptions(ShoeOptions, RuleOptions, BetOption, TermOptions):
    pass


@taking(VectorOptions)
def vectors(options: VectorOptions) -> Vectors:
    """A coup for each cell of the chart, each pair of two-card totals and each line of each bet.

    There is also one for each mistake in a bet's conditions that the others would not show.

    >>> {each.winner for each in vectors().vectors} == {"player", "banker", "tie"}
    True
    """
    assumptions = assume(options, in_money=True)
    shoe, tableau = assumptions.shoe, assumptions.tableau
    game = assumptions.game

    if game.draws:
        orders = list(_for_the_rules(shoe, tableau))
    else:
        steps = _to_rank(assumptions)
        orders = [cards for step in steps for cards in _examples(step, assumptions).values()]
    for key, bet in assumptions.bets.items():
        if not is_shown_by_every_coup(bet, tableau):
            raise InputError.phrased(
                "{bets}: {} reads a card that a coup may not use. Leave it out.", key
            )
        with located(f"cannot find coups for {key}"):
            orders += _examples(bet.selector, assumptions).values()
    found = _Found(assumptions)
    for cards in orders:
        found.add(cards)
    for key in assumptions.bets:
        found.show_each_mistake(key)
    return Vectors(assumptions, tuple(found.coups.values()))


def _examples(expression: Expression, assumptions: Assumptions) -> dict[int, list[Card]]:
    """For each value that the expression can take, a coup's cards in shoe order."""
    game, tableau = assumptions.game, assumptions.tableau
    coups = example_coups(expression, assumptions.shoe, assumptions.coups, game)
    return {value: _in_shoe_order(coups[value], game, tableau) for value in sorted(coups)}


class _Found:
    """The vectors so far, also as the columns on which expressions are evaluated."""

    def __init__(self, assumptions: Assumptions) -> None:
        self.assumptions = assumptions
        self.coups: dict[tuple[Card, ...], DealtCoup] = {}
        self.columns: dict[object, list[int]] = {}

    def add(self, cards: list[Card]) -> None:
        game, tableau = self.assumptions.game, self.assumptions.tableau
        if (known := tuple(map(self.assumptions.shoe.detail.blur, cards))) in self.coups:
            return
        coup = coup_from(known, game, tableau)
        self.coups[known] = with_nets(coup, self.assumptions)
        places = dict(placed(Coup(coup.player, coup.banker)))
        places |= zip(NEXT_CARDS, cycle(known), strict=False)  # no bet reads a card past the last
        for name, value in columns_of(places, tableau).items():
            self.columns.setdefault(name, []).extend(value)

    def show_each_mistake(self, key: str) -> None:
        """Add a coup for each mistake that changes a net, unless one that is here shows it."""
        mistakes = _changes_of_net(self.assumptions.bets[key], self.assumptions)
        unshown = list(islice(mistakes, MAX_MISTAKES))
        is_whole = next(mistakes, None) is None
        while unshown:
            attempts = [(mistake, next(mistake, None)) for mistake in unshown]
            try:
                unmet = self._meet([attempt for _, attempt in attempts if attempt])
            except LimitError:
                unmet, is_whole = set(), False
            unshown = [mistake for mistake, attempt in attempts if attempt in unmet]
        if not is_whole:
            warn(f"{key} is too involved for each part of its conditions to be tested alone.")

    def _meet(self, conditions: list[Expression]) -> set[Expression]:
        """Add coups until each condition is met by one, and return those that no coup can meet."""
        by_cards: dict[object, list[Expression]] = {}
        for condition in self._unmet(list(dict.fromkeys(conditions))):
            positions = frozenset(fact.position for fact in card_facts(condition))
            by_cards.setdefault((positions, detail_read(condition)), []).append(condition)
        impossible = set()
        for alike in by_cards.values():  # one search serves those that read the same cards
            while alike := self._unmet(alike):
                examples = _examples(first_match(alike), self.assumptions)
                examples.pop(len(alike), None)
                if not examples:
                    impossible |= set(alike)
                    break
                for place, cards in examples.items():
                    if self._unmet([alike[place]]):
                        self.add(cards)
                alike = [each for place, each in enumerate(alike) if place not in examples]
        return impossible

    def _unmet(self, conditions: list[Expression]) -> list[Expression]:
        by_coup = values_on(conditions, self.columns, len(self.coups))
        by_condition = zip(conditions, *by_coup, strict=True)
        return [condition for condition, *values in by_condition if not any(values)]


def _changes_of_net(bet: Bet, assumptions: Assumptions) -> Iterator[Iterator[Expression]]:
    """For each attempt at each mistake in the bet, the condition that it changes the net."""
    nets = [assumptions.terms.net(bet, line) for line in range(NOT_OFFERED, len(bet.lines) + 1)]
    offered = bet.offered or parse_condition("True")
    matches = [negation(offered.expression), *(line.when.expression for line in bet.lines)]

    def changes(right: Expression, decides: Expression, texts: list[str]) -> Iterator[Expression]:
        for text in texts:
            try:
                wrong = parse_condition(text, bet.game).expression
                require_detail(wrong, assumptions.shoe.detail)
            except OddsError:  # then nobody could make this mistake
                continue
            yield all_of(decides, negation(apply("eq", right, wrong)))

    for place, condition in enumerate([offered, *(line.when for line in bet.lines)]):
        nets_another = [net != nets[place] for net in nets[place + 1 :]]
        decides = all_of(
            negation(any_of(*matches[:place])),
            lookup(nets_another, first_match(matches[place + 1 :])),
        )
        for attempts in mistakes_in(condition.text, bet.game.hands):
            yield changes(condition.expression, decides, attempts)


def _to_rank(assumptions: Assumptions) -> Iterator[Expression]:
    """For each step of the ranking: both hands' values, where the steps before it are level."""
    vocabulary, level = assumptions.vocabulary, TRUE
    assert isinstance(vocabulary, Dealt)
    for one, other in zip(*vocabulary.ranks, strict=True):
        size = one.high - one.low + 1
        if size > _MOST_VALUES:  # then just which is higher
            pair = first_match([apply("lt", one, other), apply("lt", other, one)])
        else:
            pair = apply(
                "add", apply("mul", apply("sub", one, one.low), size), apply("sub", other, one.low)
            )
        yield apply("mul", level, apply("add", pair, 1))
        level = all_of(level, apply("eq", one, other))


def _in_shoe_order(coup: Coup, game: Game, tableau: Tableau) -> list[Card]:
    if not game.draws:
        return [card for turn in zip(*coup, strict=True) for card in turn]
    cards = dict(placed(coup))
    return [cards[at] for at in dealing_order(tableau, len(coup.player) > 2, len(coup.banker) > 2)]


def _for_the_rules(shoe: Shoe, tableau: Tableau) -> Iterator[list[Card]]:
    """A coup is taken if it is the first with its totals, or the first to reach some cell."""
    reached: set[object] = set()
    for number, ((player, banker), choices) in enumerate(choices_by_totals(tableau).items()):
        for third, banker_draws in choices:
            shows = {(player, banker), *cells_reached(tableau, [(player, banker, third)])}
            if shows <= reached:
                continue
            deals = (
                _cards_of(values, shoe, number)
                for values in _values(
                    tableau, player, banker, third, banker_draws, number + (third or 0)
                )
            )
            if cards := next(filter(None, deals), None):
                reached |= shows
                yield cards


def _values(
    tableau: Tableau, player: int, banker: int, third: int | None, banker_draws: bool, turn: int
) -> Iterator[list[int]]:
    """Each way to make these totals, in shoe order. `turn` varies which comes first."""
    varied = [(turn * 3 + step) % 10 for step in VALUES]
    firsts = [tableau.printed.value] if tableau.printed else varied
    for first, second, last in product(
        firsts, varied[::-1], varied[3:] + varied[:3] if banker_draws else [None]
    ):
        values = [first, second, (player - first) % 10, (banker - second) % 10, third, last]
        yield [value for value in values[bool(tableau.printed) :] if value is not None]


def _cards_of(values: list[int], shoe: Shoe, turn: int) -> list[Card] | None:
    """Cards of these values, with ranks and suits varied; None if the shoe lacks them."""
    taken: list[int] = []
    for value in values:
        held = [
            at
            for at in shoe.places_held
            if DECK[at].value == value and (shoe.infinite or taken.count(at) < shoe.counts[at])
        ]
        if not held:
            return None
        taken.append(held[(turn + 5 * len(taken)) % len(held)])
    return [DECK[at] for at in taken]


QUESTION = Question(
    "vectors",
    vectors,
    help="They are the same on every run. As CSV, they are a log that audit reads.",
    examples=["--bet dragon-7 --format json"],
)
