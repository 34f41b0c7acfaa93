"""Conditions: Python's syntax, parsed and type-checked, never executed."""

import ast
import re
import warnings
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from threading import Lock
from typing import NamedTuple

from exact_odds.bets.checker import Checker
from exact_odds.bets.expression import TRUE, Expression, all_of, apply, card_facts
from exact_odds.bets.facts import NUMBER, TRUTH, WORDS, Dealt, Term, Vocabulary
from exact_odds.errors import ConditionError, LimitError
from exact_odds.game.game import PUNTO_BANCO, Game, Position
from exact_odds.wording import quoted

MAX_CHARACTERS = 2_000
MAX_LEVELS = 50
_TOO_DEEP = f"a condition may nest {MAX_LEVELS} levels deep. Flatten this one."
_BRACKETS = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}
_FILTERS_IN_USE = Lock()  # threads that swap the warning filters at once can leave them swapped
Known = bool | int | str | None  # None where it names a card that was not drawn


class Condition(NamedTuple):
    text: str
    expression: Expression


@lru_cache(maxsize=16)
def vocabulary_of(game: Game) -> Vocabulary:
    if game.draws:
        return Vocabulary()
    vocabulary = Dealt(game)
    hands = vocabulary.names.values()
    vocabulary.rank([[_rank(text, hand, vocabulary) for text in game.ranking] for hand in hands])
    return vocabulary


def _rank(source: str, hand: Term, vocabulary: Vocabulary) -> Expression:
    """Check one step of a game's ranking, and build its value for this hand."""
    text, tree = syntax_tree(source)
    checker = Checker(text, vocabulary)
    checker.names, checker.sides_are_known = {"hand": hand}, True
    term = checker.term(tree)
    if term.type not in (NUMBER, TRUTH):
        fix = "Use .number, as in hand.first.number."
        checker.mistyped(tree, term, "a number, or true or false", fix)
    cards_read = {fact.position for fact in card_facts(term.expression)}
    if not cards_read or not cards_read.issubset(hand.positions):
        raise ConditionError(
            f"{quoted(text)} names no card of the hand alone. Write one like hand.total or"
            " hand.first.number."
        )
    return term.expression


def parse_condition(source: object, game: Game = PUNTO_BANCO) -> Condition:
    text, tree = syntax_tree(source)
    return Condition(text, Checker(text, vocabulary_of(game)).condition(tree))


class CardList(NamedTuple):
    """Some cards, each with the condition on which it is among them."""

    text: str
    cards: tuple[tuple[Position, Expression], ...]


def parse_cards(source: object, game: Game = PUNTO_BANCO) -> CardList:
    """Read a list of cards and hands, such as "player, banker.first"."""
    if isinstance(source, list) and all(isinstance(each, str) for each in source):
        source = ", ".join(source)
    if not isinstance(source, str) or not source.strip():
        examples = '"player" or "banker.first, banker.second"'
        raise ConditionError(f"name cards or hands, as in {examples}.")
    text, tree = syntax_tree(source)
    return CardList(text, tuple(Checker(text, vocabulary_of(game)).card_list(tree).items()))


def syntax_tree(source: object) -> tuple[str, ast.expr]:
    """Parse a condition, and return its text on one line together with its syntax tree."""
    if not isinstance(source, str):
        raise ConditionError('a condition is text. Put it in quotes, as in "banker.wins".')
    if len(source) > MAX_CHARACTERS:
        raise LimitError(
            f"a condition may have {MAX_CHARACTERS:,} characters, and this one has"
            f" {len(source):,}. Split it over several lines of a bet."
        )
    text = " ".join(source.split())
    if not text:
        raise ConditionError("the condition is empty. Write one, such as 'banker.wins'.")
    # With line ends gone, a comment would silently swallow the rest of the condition.
    if odd := re.search("#|[^ -~]", text):
        raise ConditionError(
            f"{quoted(odd[0])} at column {odd.start() + 1} cannot be part of a condition."
            " Use plain letters and straight quotes, and no comments."
        )
    if max(accumulate(_BRACKETS.get(char, 0) for char in text)) > MAX_LEVELS:
        raise LimitError(_TOO_DEEP)
    try:
        with _FILTERS_IN_USE, warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text, mode="eval").body
    except SyntaxError as error:
        raise ConditionError(_syntax_message(text, error)) from None
    except (RecursionError, MemoryError):
        raise LimitError(_TOO_DEEP) from None
    if len(text) > MAX_LEVELS and _nests_too_deeply(tree):  # each level takes a character
        raise LimitError(_TOO_DEEP)
    return text, tree


def _nests_too_deeply(tree: ast.expr) -> bool:
    level: list[ast.AST] = [tree]
    for _ in range(MAX_LEVELS + 1):
        level = [child for parent in level for child in ast.iter_child_nodes(parent)]
    return any(isinstance(part, ast.expr) for part in level)


def _syntax_message(text: str, error: SyntaxError) -> str:
    column = min(error.offset or len(text), len(text))
    rest = text[column - 1 :]
    if rest.startswith("=") and not rest.startswith("=="):
        fix = "Compare with '=='."
    elif rest.startswith(("&", "|", "!")):
        fix = "Write 'and', 'or' and 'not' as words."
    else:
        fix = "A condition looks like: banker.wins and banker.total == 6"
    reason = error.msg.partition(". ")[0]
    return f"cannot read {quoted(text)} at column {column}: {reason}. {fix}"


class Knowledge(NamedTuple):
    """A fact that a bettor knows before betting. `undrawn` is its value for an undrawn card."""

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
