"""Type-checks a condition's syntax tree and builds its expression."""

import ast
from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import Literal, NoReturn, TypeVar

from exact_odds.bets import facts
from exact_odds.bets.expression import (
    FALSE,
    TRUE,
    Constant,
    Expression,
    Operator,
    all_of,
    any_of,
    apply,
    constant,
    negation,
)
from exact_odds.bets.facts import CARD, CARDS, HAND, NUMBER, SIDES, TRUTH, WORDS, Term, Vocabulary
from exact_odds.errors import ConditionError, LimitError
from exact_odds.game.game import HANDS, SHOE, Position
from exact_odds.wording import listed, quoted, suggestion

MAX_NUMBER = 1_000_000_000
MAX_RESULT = 10**18  # of any arithmetic, which then fits 64 bits
MAX_PARTS = 20_000  # after each count() is written out card by card

_TEXT = "quoted word"
_LIKENESSES = ("same_rank", "same_suit", "same_color")
FUNCTIONS = (*_LIKENESSES, "count", "of_a_kind", "straight", "min", "max", "abs")
_ARITHMETIC: dict[type, Operator] = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.Mod: "mod",
}
_COUNT_EXAMPLE = "count(card.value == 9 for card in (player, banker))"

Value = TypeVar("Value")


class Checker:
    """Checks one text. `names` has what each name means in the part that is being checked."""

    def __init__(self, text: str, vocabulary: Vocabulary) -> None:
        self.text, self.vocabulary, self.hands = text, vocabulary, vocabulary.game.hands
        self.names = vocabulary.names
        self.parts = 0
        # Whether `winner` and `loser` are among the names, or the text needs neither.
        self.sides_are_known = not any(side in text for side in SIDES)

    def source(self, node: ast.expr) -> str:
        return self.text[node.col_offset : node.end_col_offset]

    def fail(self, node: ast.expr, cause: str, fix: str) -> NoReturn:
        raise ConditionError(f"{cause} at column {node.col_offset + 1}. {fix}")

    def mistyped(self, node: ast.expr, term: Term, wanted: str, fix: str) -> NoReturn:
        self.fail(node, f"{quoted(self.source(node))} is a {term.type}, not {wanted},", fix)

    def condition(self, node: ast.expr) -> Expression:
        term = self.term(node)
        if term.type != TRUTH:
            hand = self.hands[1]
            fix = f"Compare it, as in {hand}.total == 6, or name a fact such as {hand}.wins."
            if term.type == HAND:
                fix = f"Did you mean '{self.source(node)}.wins'?"
            self.mistyped(node, term, "true or false", fix)
        return all_of(term.dealt, term.expression)

    def number(self, node: ast.expr) -> Term:
        term = self.term(node)
        if term.type != NUMBER:
            self.mistyped(node, term, "a number", "Use a number, such as .total or .value.")
        return term

    def term(self, node: ast.expr) -> Term:
        self.parts += 1
        if self.parts > MAX_PARTS:
            raise LimitError(
                f"written out card by card, the condition has over {MAX_PARTS:,} parts."
                " Nest count() less deeply."
            )
        if not self.sides_are_known and names_a_side(node, self.names):
            return self.whoever_wins(node)
        match node:
            case ast.Constant(value=bool(value)):
                return Term(TRUTH, constant(value))
            case ast.Constant(value=int(value)) if value <= MAX_NUMBER:
                return Term(NUMBER, constant(value))
            case ast.Constant(value=int() | float()):
                fix = f"Use a whole number up to {MAX_NUMBER:,}."
                self.fail(node, f"cannot use the number {quoted(self.source(node))}", fix)
            case ast.Constant(value=str()):
                return Term(_TEXT)
            case ast.Name():
                return self.name(node)
            case ast.Attribute():
                return self.attribute(node)
            case ast.BoolOp(op=operator, values=operands):
                join = all_of if isinstance(operator, ast.And) else any_of
                return Term(TRUTH, join(*map(self.condition, operands)))
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return Term(TRUTH, negation(self.condition(operand)))
            case ast.UnaryOp(op=ast.USub() | ast.UAdd() as sign, operand=operand):
                term = self.number(operand)
                kind: Operator = "sub" if isinstance(sign, ast.USub) else "add"
                return Term(NUMBER, apply(kind, 0, term.expression), term.dealt)
            case ast.BinOp() if type(node.op) in _ARITHMETIC:
                return self.arithmetic(node)
            case ast.Compare():
                sides = zip(node.ops, pairwise([node.left, *node.comparators]), strict=True)
                return Term(TRUTH, all_of(*(self.comparison(op, *pair) for op, pair in sides)))
            case ast.Call():
                return self.call(node)
        fix = "It has facts, and, or, not, comparisons, in, +, -, * and %."
        self.fail(node, f"{quoted(self.source(node))} is not in the condition language,", fix)

    def whoever_wins(self, node: ast.expr) -> Term:
        """Check a part that names the winner or the loser, once for each hand that could win."""
        outer, wins, terms = self.names, list(map(self.vocabulary.wins, self.hands)), []
        self.sides_are_known = True
        for hand in self.hands:
            self.names = self.sides(hand) | outer
            terms.append(self.term(node))
        self.names, self.sides_are_known = outer, False
        dealt = [all_of(won, term.dealt) for won, term in zip(wins, terms, strict=True)]
        pairs = list(zip(dealt, (term.expression for term in terms), strict=True))
        if terms[0].type == TRUTH:
            return Term(TRUTH, any_of(*(all_of(*pair) for pair in pairs)))
        value = apply("add", *(apply("mul", *pair) for pair in pairs))
        # The sum is 0 on a tie, and has just one term otherwise.
        value = apply("min", value, max(term.expression.high for term in terms))
        return Term(terms[0].type, value, any_of(*dealt))

    def name(self, node: ast.Name) -> Term:
        if node.id in self.names:
            return self.names[node.id]
        words = [word for choices in WORDS.values() for word in choices]
        if node.id in words:
            fix = f"Put it in quotes: '{node.id}'."
        elif node.id in facts.HAND_FACTS:
            fix = f"Say whose: '{self.hands[0]}.{node.id}' or '{self.hands[1]}.{node.id}'."
        elif node.id in facts.CARD_FACTS:
            fix = f"Say which card's, as in '{self.hands[0]}.first.{node.id}'."
        elif node.id in FUNCTIONS:
            fix = f"It is a function: write {node.id}(...)."
        elif node.id in HANDS:
            game = self.vocabulary.game.name
            fix = f"It is of another game: in {game} the hands are {listed(self.hands)}."
        else:
            fix = suggestion(node.id, [*self.names, *SIDES, "True", "False"])
        self.fail(node, f"unknown fact {quoted(node.id)}", fix)

    def attribute(self, node: ast.Attribute) -> Term:
        owner = self.term(node.value)
        if node.attr in owner.facts:
            return owner.facts[node.attr]
        if owner.type == CARD and node.attr in facts.CARD_FACTS:
            return facts.of_card(owner.positions[0], node.attr)
        prefix = self.source(node.value)
        fix = f"{quoted(prefix)} is a {owner.type}, which has no facts of its own."
        if owner.type in (CARD, HAND):
            known = owner.facts or facts.CARD_FACTS
            all_known = f"A {owner.type} has: {', '.join(known)}."
            fix = suggestion(node.attr, known, all_known).replace("mean '", f"mean '{prefix}.")
        self.fail(node, f"unknown fact {quoted(self.source(node))}", fix)

    def arithmetic(self, node: ast.BinOp) -> Term:
        left, right = self.number(node.left), self.number(node.right)
        kind = _ARITHMETIC[type(node.op)]
        if kind == "mod" and right.expression.low <= 0 <= right.expression.high:
            cause = f"the divisor {quoted(self.source(node.right))} can be 0,"
            self.fail(node.right, cause, "Use one that cannot, as in player.total % 2.")
        value = apply(kind, left.expression, right.expression)
        if max(-value.low, value.high) > MAX_RESULT:
            self.fail(node, f"{quoted(self.source(node))} can pass 10^18,", "Use smaller numbers.")
        return Term(NUMBER, value, all_of(left.dealt, right.dealt))

    def comparison(self, operator: ast.cmpop, left: ast.expr, right: ast.expr) -> Expression:
        if isinstance(operator, ast.Is | ast.IsNot):
            self.fail(right, "'is' is not in the condition language,", "Use == or !=.")
        if isinstance(operator, ast.In | ast.NotIn):
            if not isinstance(right, ast.Tuple | ast.List | ast.Set) or not right.elts:
                fix = "Write them in parentheses with commas, as in (6, 7), or use ==."
                self.fail(right, "'in' needs a list of choices", fix)
            pairs = [self.comparable(left, choice) for choice in right.elts]
        elif isinstance(operator, ast.Eq | ast.NotEq):
            pairs = [self.comparable(left, right)]
        else:
            pairs = [(self.number(left), self.number(right))]
        values = [(one.expression, other.expression) for one, other in pairs]
        if isinstance(operator, ast.Lt | ast.GtE):
            holds = apply("lt", *values[0])
        elif isinstance(operator, ast.Gt | ast.LtE):
            holds = apply("lt", *reversed(values[0]))
        else:
            holds = any_of(*(apply("eq", *pair) for pair in values))
        if isinstance(operator, ast.NotEq | ast.NotIn | ast.GtE | ast.LtE):
            holds = negation(holds)
        return all_of(*(term.dealt for pair in pairs for term in pair), holds)

    def comparable(self, left: ast.expr, right: ast.expr) -> tuple[Term, Term]:
        """Check both sides of an equality, and return them as terms of one type."""
        if isinstance(left, ast.Constant) and not isinstance(right, ast.Constant):
            left, right = right, left
        one, other = self.term(left), self.term(right)
        if one.type in (CARD, CARDS, HAND, _TEXT):
            fix = "Compare a fact, such as .total or .rank, or use same_rank(...)."
            self.mistyped(left, one, "something to compare", fix)
        if one.type in WORDS and isinstance(right, ast.Constant):
            return one, self.word(right, one.type)
        if one.type != other.type:
            fix = f"Compare {quoted(self.source(left))} with a {one.type}."
            self.mistyped(right, other, f"a {one.type}", fix)
        fact, literal = one.expression, other.expression
        is_fact = isinstance(left, ast.Name | ast.Attribute)
        if is_fact and isinstance(literal, Constant) and apply("eq", fact, literal) is FALSE:
            cause = f"{quoted(self.source(left))} can never be {literal.low}"
            self.fail(right, cause, f"It runs from {fact.low} to {fact.high}.")
        return one, other

    def word(self, node: ast.Constant, kind: str) -> Term:
        choices = WORDS[kind]
        if isinstance(node.value, str) and node.value in choices:
            return Term(kind, constant(choices.index(node.value)))
        text = self.source(node).strip("'\"").strip().lower()
        starting = [word for word in choices if text and word[0].lower() == text[0]]
        meant = {"t": "10", "ten": "10", "1": "A"}.get(text, starting[0] if starting else text)
        fix = suggestion(meant, choices, f"A {kind} is {listed(map(repr, choices), 'or')}.")
        self.fail(node, f"a {kind} can never be {self.source(node)[:40]}", fix)

    def call(self, node: ast.Call) -> Term:
        name = self.source(node.func)
        if name not in FUNCTIONS:
            self.fail(node, f"unknown function {quoted(name)}", suggestion(name, FUNCTIONS))
        if node.keywords:
            self.fail(node, f"{name}() takes no named arguments", "Leave the names out.")
        if name == "count":
            tests = self.card_by_card(node, self.condition, _COUNT_EXAMPLE)
            return Term(NUMBER, facts.how_many(all_of(*each) for each in tests))
        if name in ("min", "max"):
            return self.extreme(node, "min" if name == "min" else "max")
        if name == "abs":
            if len(node.args) != 1:
                self.fail(node, "abs() takes one number", "Write abs(player.total - 5).")
            term = self.number(node.args[0])
            return Term(NUMBER, facts.absolute(term.expression), term.dealt)
        if name == "of_a_kind":
            return self.of_a_kind(node)
        members = self.members(node.args)
        if sum(len(member.positions) for member in members) < 2:
            self.fail(node, f"{name}() needs two cards or a hand", f"Write {name}(player).")
        if name in _LIKENESSES:
            return Term(TRUTH, facts.all_alike(name.removeprefix("same_"), members))
        cards = self.positions(node, node.args, "straight()", "straight(opening)")
        return Term(TRUTH, all_of(*(member.dealt for member in members), facts.straight(cards)))

    def of_a_kind(self, node: ast.Call) -> Term:
        match node.args:
            case [ast.Constant(value=int(size)), *among] if 1 <= size <= 6 and size is not True:
                cards = self.vocabulary.positions
                if among:
                    cards = self.positions(node, among, "of_a_kind()", "of_a_kind(2, opening)")
                return Term(NUMBER, facts.of_a_kind(size, cards))
        fix = "Write of_a_kind(2) == 1, or of_a_kind(2, opening) == 1."
        self.fail(node, "of_a_kind() takes one number from 1 to 6, and then any cards", fix)

    def members(self, nodes: list[ast.expr]) -> list[Term]:
        terms = [self.term(node) for node in nodes]
        for node, term in zip(nodes, terms, strict=True):
            if term.type not in (CARD, CARDS, HAND):
                self.mistyped(node, term, "a card or a hand", "Name one, such as player.first.")
        return terms

    def extreme(self, node: ast.Call, name: Literal["min", "max"]) -> Term:
        if node.args[1:]:
            terms = list(map(self.number, node.args))
            value = apply(name, *(term.expression for term in terms))
            return Term(NUMBER, value, all_of(*(term.dealt for term in terms)))
        cards = self.card_by_card(node, self.number, f"{name}(card.number for card in player)")
        values = [(all_of(kept, term.dealt), term.expression) for kept, term in cards]
        return facts.extreme(name, values)

    def card_by_card(
        self, node: ast.Call, read: Callable[[ast.expr], Value], example: str
    ) -> list[tuple[Expression, Value]]:
        """Unroll `f(... for card in ...)`. Each card gives when it counts, and its value."""
        name = self.source(node.func)
        match node.args:
            case [ast.GeneratorExp(elt=element, generators=[loop])] if (
                isinstance(loop.target, ast.Name) and not loop.is_async
            ):
                variable = loop.target.id
            case _:
                self.fail(node, f"cannot read this {name}()", f"Write it as {example}.")
        shadowed = self.vocabulary.names.get(variable)
        if shadowed and shadowed.type not in (CARD, CARDS):
            self.fail(loop.target, f"{variable!r} is already a fact", "Call the card 'card'.")
        outer, unrolled = self.names, []
        for position in self.positions(loop.iter, _items(loop.iter), f"{name}()", example):
            self.names = {**outer, variable: facts.card_at(position)}
            included = all_of(facts.was_dealt(position), *map(self.condition, loop.ifs))
            unrolled.append((included, read(element)))
        self.names = outer
        return unrolled

    def positions(
        self, node: ast.expr, listing: list[ast.expr], user: str, example: str
    ) -> tuple[Position, ...]:
        positions = tuple(at for term in self.members(listing) for at in term.positions)
        overlap = len({position.hand == SHOE for position in positions}) > 1
        if not positions or len(set(positions)) < len(positions) or overlap:
            fix = "Name cards of the hands or card1 to card6." if overlap else f"Write {example}."
            self.fail(node, f"{user} must name each card once", fix)
        return positions

    def card_list(self, node: ast.expr) -> dict[Position, Expression]:
        """Check a list of cards. Each gets the condition on which it belongs to the list."""
        readings: list[tuple[Expression, dict[str, Term]]] = [(TRUE, {})]
        if names_a_side(node, self.names):
            readings = [(self.vocabulary.wins(hand), self.sides(hand)) for hand in self.hands]
        cards: dict[Position, Expression] = {}
        for holds, sides in readings:
            self.names, self.sides_are_known = self.vocabulary.names | sides, True
            for at in self.positions(node, _items(node), "the list", '"player, banker"'):
                cards[at] = any_of(cards.get(at, FALSE), all_of(holds, facts.was_dealt(at)))
        return cards

    def sides(self, winner: str) -> dict[str, Term]:
        hands = sorted(self.hands, key=lambda hand: hand != winner)
        return {side: self.vocabulary.names[hand] for side, hand in zip(SIDES, hands, strict=True)}


def _items(node: ast.expr) -> list[ast.expr]:
    return node.elts if isinstance(node, ast.Tuple | ast.List) else [node]


def names_a_side(node: ast.expr, bound: Iterable[str]) -> bool:
    """Whether this part names the winner or the loser, and is no `and`, `or` or `not`."""
    if isinstance(node, ast.BoolOp) or isinstance(getattr(node, "op", None), ast.Not):
        return False
    names = [part for part in ast.walk(node) if isinstance(part, ast.Name)]
    loop_variables = {*bound} | {name.id for name in names if isinstance(name.ctx, ast.Store)}
    return any(name.id in SIDES and name.id not in loop_variables for name in names)
