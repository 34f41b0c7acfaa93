"""Translates checked conditions to plain Python, for the proof script.

The text is built from the syntax tree alone. It says outright what a condition leaves implicit:
that a third card must have been drawn, and that a tie has no winner.
"""

import ast
from collections.abc import Collection, Sequence
from typing import NamedTuple

from exact_odds.bets.checker import names_a_side
from exact_odds.bets.facts import SIDES

# The names that the script itself uses where a condition is evaluated.
_RESERVED = ("same", "sets_of", "in_a_row", "sum", "min", "max", "abs", "shoe")

_OF_CARDS = {
    **{f"same_{fact}": f"same(card.{fact} for card in {{}})" for fact in ("rank", "suit", "color")},
    "straight": "in_a_row({})",
}


class Python(NamedTuple):
    """An expression, and the tests that must pass before it has a value."""

    text: str
    needs: tuple[str, ...] = ()

    def guarded(self) -> str:
        return " and ".join([*dict.fromkeys(self.needs), f"({self.text})"])


def variable(name: str) -> str:
    """Spell a hand's or a card's name so that it hides nothing that the script needs."""
    return f"{name}_" if name.rstrip("_") in _RESERVED else name


class Translator:
    """Translates the conditions of one game. Only if `draws` can a third card be missing."""

    def __init__(self, hands: Sequence[str], *, draws: bool, printed: bool) -> None:
        self.hands, self.draws, self.printed = hands, draws, printed

    def __call__(self, condition: str) -> str:
        python = self.test(ast.parse(condition, mode="eval").body, ())
        return ast.unparse(ast.parse(python))  # which drops needless parentheses

    def test(self, node: ast.expr, cards: Collection[str]) -> str:
        """Write Python for a test, which is false if it reads a card or a winner that is absent.

        `cards` are the variables of the loops around it.
        """
        text, needs = self.value(node, cards)
        return Python(text, ("not tie",) * names_a_side(node, cards) + needs).guarded()

    def value(self, node: ast.expr, cards: Collection[str]) -> Python:
        match node:
            case ast.Name(id=name):
                return Python(variable(name))
            case ast.BoolOp(op=operator, values=parts):
                word = " and " if isinstance(operator, ast.And) else " or "
                return Python(word.join(f"({self.test(part, cards)})" for part in parts))
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return Python(f"not ({self.test(operand, cards)})")
            case ast.Attribute(value=owner, attr=fact):
                text, needs = self.value(owner, cards)
                if fact == "third" and self.draws:
                    needs += (f"{text}.drew",)
                if fact in ("suit", "color") and self.printed:
                    needs += (f"{text}.suit is not None",)
                return Python(f"{text}.{fact}", needs)
            case ast.Call(func=ast.Name(id=name), args=[ast.GeneratorExp() as loop]):
                return self.loop(name, loop, cards)
            case ast.Call(func=ast.Name(id="of_a_kind"), args=[size, *members]):
                listed = self.listed(members or [ast.Name(hand) for hand in self.hands], cards)
                return Python(f"sets_of({ast.unparse(size)}, {listed})")
            case ast.Call(func=ast.Name(id=name), args=members) if name in _OF_CARDS:
                needs = tuple(need for each in members for need in self.value(each, cards).needs)
                return Python(_OF_CARDS[name].format(self.listed(members, cards)), needs)
            case ast.Call(func=ast.Name(id=name), args=numbers):
                text, needs = self.with_its_parts(ast.List(numbers), cards)
                return Python(f"{name}({text[1:-1]})", needs)
        python = self.with_its_parts(node, cards)
        return Python(python.guarded()) if isinstance(node, ast.Compare) else python

    def with_its_parts(self, node: ast.expr, cards: Collection[str]) -> Python:
        """Translate a node that means what it does in Python, such as a sum or a comparison."""
        needs: list[str] = []

        def translated(field: object) -> object:
            if isinstance(field, list):
                return list(map(translated, field))
            if not isinstance(field, ast.expr):
                return field
            part = self.value(field, cards)
            needs.extend(part.needs)
            return ast.parse(part.text, mode="eval").body

        fields = {name: translated(field) for name, field in ast.iter_fields(node)}
        return Python(ast.unparse(type(node)(**fields)), tuple(needs))  # type: ignore[arg-type]

    def loop(self, function: str, node: ast.GeneratorExp, outer: Collection[str]) -> Python:
        """Translate count, min or max over some cards. The last two need a card to choose."""
        (loop,) = node.generators
        cards = {*outer, name := ast.unparse(loop.target)}
        listed = self.listed(getattr(loop.iter, "elts", [loop.iter]), outer)
        over = f"for {variable(name)} in {listed}"
        over += "".join(f" if {self.test(test, cards)}" for test in loop.ifs)
        if function == "count":
            return Python(f"sum(({self.test(node.elt, cards)}) {over})")
        number, needs = self.value(node.elt, cards)
        numbers = f"[({number}) {over}{''.join(f' if {need}' for need in needs)}]"
        may_be_empty = loop.ifs or needs or "[2:]" in listed
        return Python(f"{function}({numbers})", (f"{numbers} != []",) if may_be_empty else ())

    def listed(self, members: Sequence[ast.expr], cards: Collection[str]) -> str:
        """Translate some cards and hands to a tuple of the cards among them that were dealt."""
        parts = []
        for member in members:
            text = self.value(member, cards).text
            if ast.unparse(member) in {*self.hands, *SIDES}.difference(cards):
                parts.append(f"*{text}.dealt")
            elif text == "opening" and text not in cards:
                parts.append("*opening")
            elif text.endswith(".third"):
                parts.append(f"*{text.removesuffix('.third')}.dealt[2:]")
            else:
                parts.append(text)
        is_one_tuple = len(parts) == 1 and parts[0].startswith("*")
        return parts[0][1:] if is_one_tuple else f"({', '.join(parts)},)"
