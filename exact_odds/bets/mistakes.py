"""The mistakes that a programmer could make in one part of a condition.

A coup on which a mistake changes the payout tests that part alone.
"""

import ast
from collections.abc import Iterator, Sequence

from exact_odds.bets.facts import SIDES, WORDS

# Texts to put in place of a part, the nearest first. Only the first that a coup can show is needed.
Attempts = Sequence[str]

_ORDERS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_OPENING = [ast.Name(f"card{number}") for number in range(1, 5)]
_FARTHEST_MISS = 9
_CONFUSED = [
    ("rank", "value", "number"),
    ("suit", "color"),
    ("total", "initial"),
    ("first", "second", "third"),
    ("same_suit", "same_color"),
    ("min", "max"),
    SIDES,
]
# Facts that hold a comparison of their own, as they could be misread. {0} is the hand or card.
_MISREAD = {
    "wins": ["{0}.wins or tie", "{0}.wins and margin != 1", "{0}.wins or margin == 1"],
    "natural": ["{0}.total >= 8", "{0}.initial == 8", "{0}.initial == 9", "{0}.initial >= 7"],
    "pair": [
        "{0}.first.value == {0}.second.value",
        "{0}.pair and same_color({0}.first, {0}.second)",
    ],
    "suited": ["same_suit({0})", "same_color({0}.first, {0}.second)"],
    "face": ["{0}.value == 0", "{0}.rank in ('J', 'Q')", "{0}.rank in ('Q', 'K')"],
}


def mistakes_in(text: str, hands: Sequence[str]) -> Iterator[list[str]]:
    """Yield, for each mistake, versions of the condition that make it. Some are invalid."""
    for part in ast.walk(ast.parse(text, mode="eval")):
        if isinstance(part, ast.expr):
            before, after = text[: part.col_offset], text[part.end_col_offset :]
            for attempts in _mistakes(part, [*_CONFUSED, hands]):
                yield [f"{before}({attempt}){after}" for attempt in attempts]


def _mistakes(part: ast.expr, confused: Sequence[Sequence[str]]) -> Iterator[Attempts]:
    def others(word: str) -> list[str]:
        return [other for words in confused if word in words for other in words if other != word]

    wrong: list[str] = []
    match part:
        case ast.Compare():
            yield from _in_a_comparison(part)
        case ast.Constant(value=int(number)):
            wrong = [str(number - 1), str(number + 1)]
        case ast.Name(id="tie"):
            wrong = [f"tie or ({hand}.wins and margin == 1)" for hand in confused[-1]]
        case ast.Name(id=name):
            wrong = others(name)
        case ast.Call(func=ast.Name(id="straight"), args=arguments):
            cards = f"for card in ({', '.join(map(ast.unparse, arguments))},)"
            has_no = (f"count(card.rank == '{rank}' {cards}) == 0" for rank in "A2K")
            wrong = [f"{ast.unparse(part)} and {test}" for test in has_no]
        case ast.Attribute(value=owner, attr=fact):
            misread = [*_MISREAD.get(fact, ()), *(f"{{0}}.{other}" for other in others(fact))]
            wrong = [text.format(ast.unparse(owner)) for text in misread]
        case ast.Tuple(elts=items) | ast.List(elts=items) | ast.Set(elts=items):
            wrong = [f"{', '.join(rest)}," for rest in _less_one(items)]
        case ast.Call(func=ast.Name(id=name), args=arguments) if name.startswith("same_"):
            wrong = _in_a_likeness(name, arguments)
    # Never true is an alternative that is forgotten, and always true is a test that is.
    is_maybe_a_test = not isinstance(part, ast.Constant | ast.Tuple | ast.List | ast.Set)
    yield from ([text] for text in [*wrong, *(["False", "True"] if is_maybe_a_test else [])])


def _less_one(items: Sequence[ast.expr]) -> list[list[str]]:
    texts = list(map(ast.unparse, items))
    return [texts[:at] + texts[at + 1 :] for at in range(len(texts))]


def _in_a_likeness(name: str, members: Sequence[ast.expr]) -> list[str]:
    """List mistakes in same_suit(...) and its like: a card left out, or values taken for ranks."""
    texts = list(map(ast.unparse, members))
    lists = _less_one(members)
    for at, hand in enumerate(texts):
        lists.append([*texts[:at], f"{hand}.first, {hand}.second", *texts[at + 1 :]])
    lists += _less_one(_OPENING) if texts == ["opening"] else []
    wrong = [f"{name}({', '.join(each)})" for each in lists]
    if name == "same_rank":
        values = f"(card.value for card in ({', '.join(texts)},))"
        wrong.append(f"min{values} == max{values}")
    return wrong


def _in_a_comparison(whole: ast.Compare) -> Iterator[Attempts]:
    """Yield the mistakes in a comparison. A chain such as a < b < c is taken a link at a time."""
    sides = [whole.left, *whole.comparators]
    links = [ast.Compare(sides[at], [op], [sides[at + 1]]) for at, op in enumerate(whole.ops)]
    for link, rest in zip(links, _less_one(links), strict=True):
        for attempts in _in_a_link(link):
            yield [" and ".join([*rest, attempt]) for attempt in attempts]


def _in_a_link(link: ast.Compare) -> Iterator[Attempts]:
    left, right = f"({ast.unparse(link.left)})", link.comparators[0]
    order = _ORDERS.get(type(link.ops[0]))
    choices = list(map(ast.unparse, getattr(right, "elts", [right])))
    among = "not in" if isinstance(link.ops[0], ast.NotEq | ast.NotIn) else "in"
    for choice in choices:
        for misses in _near_misses(choice):
            if order:
                yield [f"{left} {order} {miss}" for miss in misses]
            else:
                yield [f"{left} {among} ({', '.join(choices)}, {miss})" for miss in misses]
    if order:
        yield from ([f"{left} {other} {choices[0]}"] for other in ("==", "!="))
    for fine, coarse in ((".rank", ".value"), (".suit", ".color"), (".color", ".suit")):
        yield [ast.unparse(link).replace(fine, coarse)]


def _near_misses(choice: str) -> Iterator[Attempts]:
    """Yield what could be mistaken for a number or a word, the nearest first."""
    word = choice.strip("'")
    if word == choice:
        for way in "+-":
            yield [f"({choice}) {way} {by}" for by in range(1, _FARTHEST_MISS + 1)]
    elif word in (ranks := WORDS["rank"]):
        place = ranks.index(word)
        neighbors = (ranks[place - 1], ranks[(place + 1) % len(ranks)])
        of_equal_value = ranks[9:] if place >= 9 else ()
        yield from ([repr(rank)] for rank in (*neighbors, *of_equal_value))
    else:
        yield from ([repr(suit)] for suit in WORDS["suit"])
