"""Finds coups with which to test another program on every rule and every pay line."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import cycle, islice, product

import numpy as np

from exact_odds.bets.bet import NOT_OFFERED, Bet, Multipliers, is_shown_by_every_coup
from exact_odds.bets.condition import parse_condition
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
from exact_odds.bets.facts import NEXT_CARDS, Dealt
from exact_odds.bets.mistakes import mistakes_in
from exact_odds.document import Block, Document, Result, Table
from exact_odds.document.assumed import cards_text, document_on
from exact_odds.document.figures import Figure, InFull, Style
from exact_odds.engine.arrays import program
from exact_odds.engine.examples import every_pair_of_hands, example_coups
from exact_odds.engine.totals import reads_only_totals
from exact_odds.engine.walk import Hand
from exact_odds.errors import InputError, LimitError, OddsError, located, warn
from exact_odds.game.cards import BY_VALUE, DECK, VALUES, Card, total_of
from exact_odds.game.game import Coup, Game, dealing_order, placed
from exact_odds.game.shoe import DRAW_SIZE, Shoe, count_of, counts_by_value, places_of
from exact_odds.game.tableau import Tableau, cells_reached, choices_by_totals
from exact_odds.options import taking
from exact_odds.options.shared import BetOption, RuleOptions, ShoeOptions, TermOptions
from exact_odds.pricing.assumptions import Assumptions, assume
from exact_odds.questions import Question
from exact_odds.questions.deal import (
    DealtCoup,
    cards_counted,
    coup_from,
    line_of,
    struck_text,
    with_nets,
)

_MOST_VALUES = 15
MAX_MISTAKES = 5_000  # the most that are tried for one bet
_coup_from = lru_cache(maxsize=256)(coup_from)  # every bet has the coups of the chart


@dataclass(frozen=True)
class Vectors(Result):
    assumptions: Assumptions
    vectors: tuple[DealtCoup, ...]

    def document(self, style: Style) -> Document:
        game, totals_count = self.assumptions.game, self.assumptions.vocabulary.totals_count
        data = []
        rows: list[list[Figure]] = []
        for coup in self.vectors:
            cards = coup.cards[: coup.used]
            data.append({"cards": list(map(str, cards)), **coup.as_data(), "nets": dict(coup.nets)})
            hands = [total_of(h) if totals_count else cards_text(h) for h in coup.hands.values()]
            struck = [] if coup.struck is None else [struck_text(coup.struck)]
            nets = map(InFull, coup.nets.values())
            rows.append([cards_text(cards), *hands, coup.winner, *struck, *nets])
        columns = ("Cards, in shoe order", *map(str.title, game.hands), "Winner")
        columns += () if self.vectors[0].struck is None else ("Struck",)
        reached = "each pair of values at each step of the ranking"
        if game.draws:
            reached = "each cell of the drawing chart, each pair of two-card totals"
        blocks: list[Block] = [
            f"These {len(rows)} coups reach {reached}, and each line of each bet that can come up."
            " Each alternative of a line also wins alone, and each of its tests fails alone, where"
            " a coup can do that. Under a bet is its net.",
            Table((*columns, *self.assumptions.bets), rows),
        ]
        return document_on(self.assumptions, {"vectors": data}, blocks, self._log())

    def _log(self) -> Iterator[dict[str, Figure]]:
        """Write the coups as a log, with a row for each bet offered. Each has a shoe to itself."""
        stake, bets = InFull(self.assumptions.terms.stake or 1), self.assumptions.bets
        for number, coup in enumerate(self.vectors, 1):
            cards = cards_text(coup.cards[: coup.used])
            row = {"shoe": number, "coup": number, "cards": cards, **coup.as_text()}
            offered = [key for key, bet in bets.items() if line_of(coup, bet) != NOT_OFFERED]
            for key in offered:
                yield row | {"bet": key, "stake": stake, "profit": InFull(coup.nets[key])}
            if not offered:
                yield row | {"bet": None, "stake": None, "profit": None}


class VectorOptions(ShoeOptions, RuleOptions, BetOption, TermOptions):
    pass


@taking(VectorOptions)
def vectors(options: VectorOptions) -> Vectors:
    """Find a coup for each cell of the chart, each pair of two-card totals and each pay line.

    There is also one for each mistake in a bet's conditions that the others would not show.

    >>> {coup.winner for coup in vectors().vectors} == {"player", "banker", "tie"}
    True
    """
    assumptions = assume(options, in_money=True)
    if assumptions.game.draws:
        orders = _coups_for_the_chart(assumptions.shoe, assumptions.tableau).copy()
    else:
        steps = _ranking_steps(assumptions)
        orders = [cards for step in steps for cards in _examples(step, assumptions).values()]
    for key, bet in assumptions.bets.items():
        if not is_shown_by_every_coup(bet, assumptions.tableau):
            raise InputError.phrased(
                "{bets}: {} reads a card that a coup may not use. Leave it out.", key
            )
        with located(f"cannot find coups for {key}"):
            orders += _examples(bet.selector, assumptions).values()
    collection = _Collection(assumptions)
    for cards in orders:
        collection.add(cards)
    for key in assumptions.bets:
        collection.show_each_mistake(key)
    coups: Iterable[DealtCoup] = collection.coups.values()
    if tables := {bet.multipliers for bet in assumptions.bets.values() if bet.multipliers}:
        if len(tables) > 1:
            raise InputError("these bets have different multipliers. Get vectors for each apart.")
        coups = _with_struck_cards(coups, tables.pop(), assumptions)
    return Vectors(assumptions, tuple(with_nets(coup, assumptions) for coup in coups))


def _with_struck_cards(
    coups: Iterable[DealtCoup], table: Multipliers, assumptions: Assumptions
) -> Iterator[DealtCoup]:
    """Yield each coup with none of its cards struck, and some again with cards that are.

    For each line that is multiplied, and each size of the hands, that strikes each card alone and
    all together. It also strikes a card that was dealt twice.
    """
    shown: set[object] = set()
    for coup in coups:
        yield _strike(coup, [], table)
        for dealt in (coup, _with_repeats(coup, assumptions)):
            distinct = list(dict.fromkeys(dealt.cards))
            for bet in assumptions.bets.values():
                counted = [DECK[number - 1] for number in cards_counted(dealt, bet) if number]
                if not counted:
                    continue
                for cards in [*([card] for card in distinct), list(dict.fromkeys(counted))]:
                    turn = dealt.cards.index(cards[0]) if len(cards) == 1 else "all"
                    uses = sum(card in cards for card in counted)
                    case = (bet.name, line_of(dealt, bet), len(dealt.player), turn, uses)
                    if case not in shown:
                        shown.add(case)
                        yield _strike(dealt, cards, table)


def _strike(coup: DealtCoup, cards: list[Card], table: Multipliers) -> DealtCoup:
    """Strike these cards, and as many that were not dealt as the multipliers' rules call for."""
    sizes = [size for size, _ in table.cards]
    size = next((size for size in sizes if size >= len(cards)), sizes[-1])
    struck = [*cards, *(card for card in DECK if card not in coup.cards)][:size]
    largest_first = cycle([times for times, _ in reversed(table.times)])
    return replace(coup, struck=dict(zip(struck, largest_first, strict=False)))


def _with_repeats(coup: DealtCoup, assumptions: Assumptions) -> DealtCoup:
    """Deal the same values, but with one card for each value, if the shoe has enough of it."""
    first_of = {card.value: card for card in reversed(coup.cards)}
    cards, shoe = [first_of[card.value] for card in coup.cards], assumptions.shoe
    if not shoe.infinite and any(cards.count(card) > count_of(shoe, card) for card in cards):
        return coup
    return coup_from(cards, coup.game, coup.tableau)


def _examples(expression: Expression, assumptions: Assumptions) -> dict[int, list[Card]]:
    """Find a coup for each value that the expression can take, as cards in shoe order."""
    game, tableau = assumptions.game, assumptions.tableau
    coups = example_coups(expression, assumptions.shoe, assumptions.coups, game)
    return {value: _in_shoe_order(coups[value], game, tableau) for value in sorted(coups)}


def _any_examples(expression: Expression, assumptions: Assumptions) -> dict[int, list[Card]]:
    """Like `_examples`, but much quicker on totals, where the shoe can deal every pair of hands."""
    shoe, tableau = assumptions.shoe, assumptions.tableau
    has_enough = shoe.infinite or min(counts_by_value(shoe)) >= DRAW_SIZE
    if not (has_enough and assumptions.game.draws and reads_only_totals(expression)):
        return _examples(expression, assumptions)
    hands, columns = every_pair_of_hands(tableau)
    (values,) = program([expression])(columns)
    examples = {}
    for value, place in np.transpose(np.unique(values, return_index=True)).tolist():
        player, (banker, last) = hands[place]
        ways = _values_making(tableau, player, banker, [last], place)
        examples[value] = _first_held(ways, shoe, place) or []
    return examples


class _Collection:
    """The coups chosen so far. They are also kept as columns, to evaluate conditions on."""

    def __init__(self, assumptions: Assumptions) -> None:
        self.assumptions = assumptions
        self.coups: dict[tuple[Card, ...], DealtCoup] = {}
        self.columns: dict[object, list[int]] = {}

    def add(self, cards: list[Card]) -> None:
        game, tableau = self.assumptions.game, self.assumptions.tableau
        if (known := tuple(map(self.assumptions.shoe.detail.blur, cards))) in self.coups:
            return
        coup = self.coups[known] = _coup_from(known, game, tableau)
        for name in {*coup.columns, *NEXT_CARDS}:  # no bet reads a card past the last
            self.columns.setdefault(name, []).extend(coup.columns.get(name, [0]))

    def show_each_mistake(self, key: str) -> None:
        """Add coups until each likely mistake in programming this bet would change a net."""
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
            warn(f"{key} has conditions too complex for the coups to test every part alone.")

    def _meet(self, conditions: list[Expression]) -> set[Expression]:
        """Add coups until each condition is met by one, and return those that no coup can meet."""
        by_cards: dict[object, list[Expression]] = {}
        for condition in self._unmet(list(dict.fromkeys(conditions))):
            positions = frozenset(fact.position for fact in card_facts(condition))
            by_cards.setdefault((positions, detail_read(condition)), []).append(condition)
        impossible = set()
        for alike in by_cards.values():  # one search serves those that read the same cards
            while alike := self._unmet(alike):
                examples = _any_examples(first_match(alike), self.assumptions)
                examples.pop(len(alike), None)
                if not examples:
                    impossible |= set(alike)
                    break
                for place, cards in examples.items():
                    if self._unmet([alike[place]]):
                        self.add(cards)
                alike = [alike[at] for at in range(len(alike)) if at not in examples]
        return impossible

    def _unmet(self, conditions: list[Expression]) -> list[Expression]:
        columns = {name: np.array(column, np.int8) for name, column in self.columns.items()}
        by_condition = zip(conditions, program(conditions)(columns), strict=True)
        return [condition for condition, holds in by_condition if not holds.any()]


def _changes_of_net(bet: Bet, assumptions: Assumptions) -> Iterator[Iterator[Expression]]:
    """Yield, for each likely mistake in a bet, conditions under which it changes the net.

    A mistake has one condition for each way to make it, in the order in which to try them.
    """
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
        is_reached = negation(any_of(*matches[:place]))
        decides = all_of(is_reached, lookup(nets_another, first_match(matches[place + 1 :])))
        for attempts in mistakes_in(condition.text, bet.game.hands):
            yield changes(condition.expression, decides, attempts)


def _ranking_steps(assumptions: Assumptions) -> Iterator[Expression]:
    """Yield, for each step of a game's ranking, an expression that numbers its cases.

    A case is a pair of the hands' values or, if there are many, which is higher. The expression is
    0 where an earlier step decides.
    """
    vocabulary, level = assumptions.vocabulary, TRUE
    assert isinstance(vocabulary, Dealt)
    for one, other in zip(*vocabulary.ranks, strict=True):
        size = one.high - one.low + 1
        if size > _MOST_VALUES:  # then just which is higher
            pair = first_match([apply("lt", one, other), apply("lt", other, one)])
        else:
            row, column = apply("sub", one, one.low), apply("sub", other, one.low)
            pair = apply("add", apply("mul", row, size), column)
        yield apply("mul", level, apply("add", pair, 1))
        level = all_of(level, apply("eq", one, other))


def _in_shoe_order(coup: Coup, game: Game, tableau: Tableau) -> list[Card]:
    if not game.draws:
        return [card for turn in zip(*coup, strict=True) for card in turn]
    cards = dict(placed(coup))
    return [cards[at] for at in dealing_order(tableau, len(coup.player) > 2, len(coup.banker) > 2)]


@lru_cache(maxsize=1)
def _coups_for_the_chart(shoe: Shoe, tableau: Tableau) -> list[list[Card]]:
    """List coups that reach every pair of two-card totals and every cell of the chart."""
    reached: set[object] = set()
    coups = []
    for number, ((player, banker), choices) in enumerate(choices_by_totals(tableau).items()):
        for third, banker_draws in choices:
            shows = {(player, banker), *cells_reached(tableau, [(player, banker, third)])}
            if shows <= reached:
                continue
            turn = number + (third or 0)
            lasts = _varied(turn + 1) if banker_draws else [None]
            ways = _values_making(tableau, (player, third), banker, lasts, turn)
            if cards := _first_held(ways, shoe, number):
                reached |= shows
                coups.append(cards)
    return coups


def _varied(turn: int) -> list[int]:
    """List the ten values, starting from one that changes with `turn`."""
    return [(turn * 3 + step) % 10 for step in VALUES]


def _values_making(
    tableau: Tableau, player: Hand, banker: int, lasts: Sequence[int | None], turn: int
) -> Iterator[list[int]]:
    """Yield card values, in shoe order, that make these hands. `lasts` may be Banker's third."""
    firsts = [tableau.printed.value] if tableau.printed else _varied(turn)
    for first, second, last in product(firsts, _varied(turn)[::-1], lasts):
        values = [first, second, (player[0] - first) % 10, (banker - second) % 10, player[1], last]
        yield [value for value in values[bool(tableau.printed) :] if value is not None]


def _first_held(ways: Iterable[list[int]], shoe: Shoe, turn: int) -> list[Card] | None:
    return next(filter(None, (_cards_of(values, shoe, turn) for values in ways)), None)


def _cards_of(values: list[int], shoe: Shoe, turn: int) -> list[Card] | None:
    """Pick cards of these values, varying ranks and suits; None if the shoe lacks them."""
    taken: list[int] = []
    for value in values:
        places = places_of(BY_VALUE.labels()[str(value)])
        held = [at for at in places if shoe.counts[at] > taken.count(at) * (not shoe.infinite)]
        if not held:
            return None
        taken.append(held[(turn + 5 * len(taken)) % len(held)])
    return [DECK[at] for at in taken]


QUESTION = Question(
    "vectors",
    vectors,
    help="They are the same on every run. As CSV, they are a log that audit reads.",
    examples={"Which coups test a game's Dragon 7?": "--bet dragon-7 --format json"},
)
