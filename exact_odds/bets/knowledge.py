"""Something that a bettor may know: an expression of any type, not only true or false."""

from collections.abc import Sequence
from typing import NamedTuple

from exact_odds.bets.checker import Checker
from exact_odds.bets.condition import syntax_tree, vocabulary_of
from exact_odds.bets.expression import TRUE, Expression, all_of, apply
from exact_odds.bets.facts import NUMBER, TRUTH, WORDS
from exact_odds.game.game import PUNTO_BANCO, Game

Known = bool | int | str | None  # None where it names a card that was not drawn


class Knowledge(NamedTuple):
    text: str
    expression: Expression
    words: Sequence[Known]  # what each value stands for, unless it is a number
    undrawn: int | None

    def meaning(self, value: int) -> Known:
        return None if value == self.undrawn else self.words[value] if self.words else value


def parse_knowledge(source: object, game: Game = PUNTO_BANCO) -> Knowledge:
    text, tree = syntax_tree(source)
    checker = Checker(text, vocabulary_of(game))
    term = checker.term(tree)
    if term.type == TRUTH:
        return Knowledge(text, all_of(term.dealt, term.expression), (False, True), None)
    value, words = term.expression, WORDS.get(term.type, ())
    if term.type != NUMBER and not words:
        fix = "Name a fact of it, as in card1.value; for a whole card, its .rank and its .suit."
        checker.mistyped(tree, term, "something to know", fix)
    if term.dealt is TRUE:
        return Knowledge(text, value, words, None)
    undrawn = value.low - 1
    if_dealt = apply("mul", term.dealt, apply("sub", value, undrawn))
    return Knowledge(text, apply("add", if_dealt, undrawn), words, undrawn)
