"""A checked condition, in English."""

import ast
import re
from itertools import pairwise

from exact_odds.bets.condition import Condition
from exact_odds.game.game import HANDS, PUNTO_BANCO, Game
from exact_odds.wording import listed

_ENCLOSED = r"\([^()]*\)"
_NAMES = {
    "tie": "the totals tie",
    "margin": "the margin",
    "cards": "the number of cards dealt",
    "player": "Player",
    "banker": "Banker",
    "opening": "the first four cards",
    "winner": "the winner",
    "loser": "the loser",
    **{f"card{number}": f"card {number} of the shoe" for number in range(1, 7)},
}
_FACTS = {
    "wins": "{} wins",
    "drew": "{} draws a third card",
    "natural": "{} has a natural",
    "pair": "{} opens with a pair",
    "suited": "{} opens with two cards of one suit",
    "face": "{} is a face card",
    "initial": "{}'s two-card total",
    "cards": "{}'s number of cards",
    **{order: f"{{}}'s {order} card" for order in ("first", "second", "third")},
}
_OPERATORS: dict[type, str] = {
    ast.Eq: "is",
    ast.NotEq: "is not",
    ast.In: "is",
    ast.NotIn: "is none of",
    ast.Lt: "is under",
    ast.LtE: "is at most",
    ast.Gt: "is over",
    ast.GtE: "is at least",
    ast.Add: "plus",
    ast.Sub: "minus",
    ast.Mult: "times",
    ast.Mod: "modulo",
    ast.And: "and",
    ast.Or: "or",
}
_MIRRORED: dict[type, type] = {ast.Lt: ast.Gt, ast.Gt: ast.Lt, ast.LtE: ast.GtE, ast.GtE: ast.LtE}
_HAND_NAMES = ("Player", "Banker", "the winner", "the loser")
_TRUTHS = ("tie", "wins", "drew", "natural", "pair", "suited", "face", "straight")
_EXTREMES = {"min": "least", "max": "greatest"}
_OPENING = ("player.first", "player.second", "banker.first", "banker.second")
_GROUPS = {
    frozenset(HANDS): "all the cards",
    frozenset(_OPENING): "the first four cards",
}
_NEGATIONS = {
    " wins": " does not win",
    " draws a third card": " draws no third card",
    " has a natural": " has no natural",
    " opens with a pair": " opens with no pair",
    " opens with two cards of one suit": " does not open with two cards of one suit",
    " totals tie": " totals differ",
}


def condition_in_words(condition: Condition, game: Game = PUNTO_BANCO) -> str:
    tree = ast.parse(condition.text, mode="eval").body
    usual = dict(zip(game.hands, HANDS, strict=True))
    for name in (node for node in ast.walk(tree) if isinstance(node, ast.Name)):
        name.id = usual.get(name.id, name.id)
    own = {stand_in.title(): hand.title() for hand, stand_in in usual.items()}
    words = re.sub("|".join(own), lambda found: own[found[0]], _words(tree))
    if not game.draws:
        words = re.sub(r"\w+ draws and ", "", words).replace("the totals ", "the hands ")
    if re.fullmatch(_ENCLOSED, words):
        words = words[1:-1]
    return words[0].upper() + words[1:]


def _part(node: ast.expr) -> str:
    """Word a part of a condition, in parentheses if it has parts of its own."""
    return f"({_words(node)})" if isinstance(node, ast.BoolOp | ast.BinOp) else _words(node)


def _cards(members: list[ast.expr]) -> str:
    named = map(_words, members)
    return listed(f"{name}'s cards" if name in _HAND_NAMES else name for name in named)


def _is_truth(node: ast.expr) -> bool:
    name = getattr(node, "attr", None) or getattr(getattr(node, "func", node), "id", "")
    negated = isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)
    named = name in _TRUTHS or name.startswith("same_")
    return named or negated or isinstance(node, ast.BoolOp | ast.Compare)


def _link(operator: ast.cmpop, left: ast.expr, right: ast.expr) -> str:
    kind: type = type(operator)
    if isinstance(left, ast.Constant) and kind not in (ast.In, ast.NotIn):
        left, right, kind = right, left, _MIRRORED.get(kind, kind)
    if not _is_truth(left) or kind in (ast.In, ast.NotIn):
        return f"{_part(left)} {_OPERATORS[kind]} {_part(right)}"
    if isinstance(right, ast.Constant):
        return _part(left if right.value == (kind is ast.Eq) else ast.UnaryOp(ast.Not(), left))
    how_many = "both or neither" if kind is ast.Eq else "exactly one"
    return f"{how_many} of these holds: ({_words(left)}; {_words(right)})"


def _if_drawn(comparison: ast.expr, words: str) -> str:
    """Add "Player draws" or "Banker draws" for each third card that a comparison names."""
    named, parts = set(), [comparison]
    while parts:
        if isinstance(part := parts.pop(), ast.Attribute) and part.attr == "third":
            named.add(_words(part.value))
        elif not isinstance(part, ast.Call):
            parts += [child for child in ast.iter_child_nodes(part) if isinstance(child, ast.expr)]
    drawn = [f"{hand} draws" for hand in sorted(named, reverse=True)]
    return f"({' and '.join([*drawn, words])})" if drawn else words


def _words(node: ast.expr) -> str:
    match node:
        case ast.Constant(value=bool(value)):
            return "always" if value else "never"
        case ast.Constant(value=value):
            return str(value)
        case ast.Name(id=name):
            return _NAMES.get(name, "the card" if name == "card" else f"the card {name}")
        case ast.Attribute(value=ast.Name(id="card"), attr=fact) if fact != "face":
            return f"the {fact}"
        case ast.Attribute(value=owner, attr=fact):
            return _FACTS.get(fact, f"{{}}'s {fact}").format(_words(owner))
        case ast.BoolOp(op=operator, values=operands):
            return f" {_OPERATORS[type(operator)]} ".join(map(_part, operands))
        case ast.BinOp(left=left, op=arithmetic, right=right):
            return f"{_part(left)} {_OPERATORS[type(arithmetic)]} {_part(right)}"
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            words = _words(operand)
            for ending, negated in _NEGATIONS.items():
                if words.endswith(ending) and isinstance(operand, ast.Name | ast.Attribute):
                    return words.removesuffix(ending) + negated
            return f"it is not so that {words if re.fullmatch(_ENCLOSED, words) else f'({words})'}"
        case ast.UnaryOp(op=sign, operand=operand):
            return f"minus {_part(operand)}" if isinstance(sign, ast.USub) else _part(operand)
        case ast.Compare(left=left, ops=operators, comparators=others):
            links = zip(operators, pairwise([left, *others]), strict=True)
            return _if_drawn(node, " and ".join(_link(op, *pair) for op, pair in links))
        case ast.Tuple(elts=items) | ast.List(elts=items) | ast.Set(elts=items):
            return listed(map(_part, items), "or")
        case ast.Call(func=ast.Name(id=name), args=[ast.GeneratorExp(elt=test, generators=[loop])]):
            members = getattr(loop.iter, "elts", [loop.iter])
            among = _GROUPS.get(frozenset(map(ast.unparse, members))) or _cards(members)
            if name in _EXTREMES:
                where = f" where ({' and '.join(map(_part, loop.ifs))})" if loop.ifs else ""
                return f"the {_EXTREMES[name]}, among {among}{where}, of ({_words(test)})"
            tests = " and ".join(map(_part, [*loop.ifs, test])) if loop.ifs else _words(test)
            return f"the count among {among} where ({tests})"
        case ast.Call(func=ast.Name(id="abs"), args=[number]):
            return f"the size of ({_words(number)})"
        case ast.Call(func=ast.Name(id="min" | "max" as name), args=numbers):
            return f"the {_EXTREMES[name]} of ({listed(map(_part, numbers))})"
        case ast.Call(func=ast.Name(id="of_a_kind"), args=[size, *members]):
            among = f" among {_cards(members)}" if members else ""
            return f"the number of ranks dealt exactly {_words(size)} times{among}"
        case ast.Call(func=ast.Name(id="straight"), args=members):
            return f"{_cards(members)} have ranks in a row, with the ace high or low"
        case ast.Call(func=ast.Name(id=name), args=members):
            return f"{_cards(members)} share a {name.removeprefix('same_')}"
    raise AssertionError(f"the checker let {ast.dump(node)} through")
