"""A slow dealer that shares no code with the package. Python itself evaluates its conditions."""

import ast
from collections import Counter
from functools import cache
from itertools import permutations
from types import SimpleNamespace

RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]
SUITS = {"c": "clubs", "d": "diamonds", "h": "hearts", "s": "spades"}
DECK = [rank + suit for rank in RANKS for suit in SUITS]
VALUE = {card: min(RANKS.index(card[:-1]) + 1, 10) % 10 for card in DECK}
EVERY = list(range(10))
STANDARD = {
    "naturals": [8, 9],
    "two_card_tie_ends_coup": False,
    "player_draws_on": [0, 1, 2, 3, 4, 5],
    "banker_draws_on": [0, 1, 2, 3, 4, 5],
    "banker_draws_against": {
        **dict.fromkeys((0, 1, 2), EVERY),
        3: [0, 1, 2, 3, 4, 5, 6, 7, 9],
        4: [2, 3, 4, 5, 6, 7],
        5: [4, 5, 6, 7],
        6: [6, 7],
        7: [],
    },
}


def total(cards):
    return sum(VALUE[card] for card in cards) % 10


def deal(cards, rules=STANDARD):
    player, banker, rest = [cards[0], cards[2]], [cards[1], cards[3]], list(cards[4:6])
    p, b = total(player), total(banker)
    natural = p in rules["naturals"] or b in rules["naturals"]
    if natural or (p == b and rules["two_card_tie_ends_coup"]):
        pass
    elif p in rules["player_draws_on"]:
        player.append(rest[0])
        if VALUE[rest[0]] in rules["banker_draws_against"][b]:
            banker.append(rest[1])
    elif b in rules["banker_draws_on"]:
        banker.append(rest[0])
    return tuple(player), tuple(banker)


def every_coup(shoe, rules=STANDARD):
    """How many ordered six-card draws give each coup."""
    return Counter(deal(draw, rules) for draw in permutations(shoe, 6))


def random_rules(random):
    naturals = random.choice([[8, 9], [8, 9], [9], [], [0, 7]])
    totals = [each for each in EVERY if each not in naturals]

    def some(choices):
        return [choice for choice in choices if random.random() < 0.6]

    return {
        "naturals": naturals,
        "two_card_tie_ends_coup": random.random() < 0.3,
        "player_draws_on": some(totals),
        "banker_draws_on": some(totals),
        "banker_draws_against": {each: some(EVERY) for each in totals},
    }


def random_shoe(random, size=7):
    """Cards from few ranks, with repeats, so that pairs and suited pairs turn up."""
    ranks = random.sample(RANKS, random.randint(2, 6))
    return [random.choice(ranks) + random.choice("cdhs") for _ in range(size)]


class UndrawnError(Exception):
    pass


class NoCard:
    face = False

    def __getattr__(self, name):
        raise UndrawnError


class NoHand:
    """The winner or the loser of a tie."""

    wins = drew = natural = pair = suited = False

    def __getattr__(self, name):
        raise UndrawnError


@cache
def card_facts(card):
    rank, suit = card[:-1], SUITS[card[-1]]
    color = "red" if card[-1] in "dh" else "black"
    face = rank in ("J", "Q", "K")
    return SimpleNamespace(
        value=VALUE[card],
        rank=rank,
        suit=suit,
        color=color,
        face=face,
        number=RANKS.index(rank) + 1,
    )


def hand_facts(cards, other, rules):
    dealt = [card_facts(card) for card in cards]
    return SimpleNamespace(
        dealt=dealt,
        wins=total(cards) > total(other),
        total=total(cards),
        initial=total(cards[:2]),
        cards=len(cards),
        drew=len(cards) == 3,
        natural=total(cards[:2]) in rules["naturals"],
        pair=dealt[0].rank == dealt[1].rank,
        suited=dealt[0].suit == dealt[1].suit,
        first=dealt[0],
        second=dealt[1],
        third=dealt[2] if len(dealt) == 3 else NoCard(),
    )


def spread(things):
    things = things if isinstance(things, tuple | list) else [things]
    groups = [
        [thing] if isinstance(thing, NoCard) else getattr(thing, "dealt", [thing])
        for thing in things
    ]
    return [card for group in groups for card in group]


def or_false(test):
    try:
        return test()
    except UndrawnError:
        return False


def same(fact):
    return lambda *things: or_false(lambda: len({getattr(c, fact) for c in spread(things)}) == 1)


def straight(*things):
    ranks = [card.rank for card in spread(things)]
    row = [*RANKS, "A"]
    return any(sorted(row[at : at + len(ranks)]) == sorted(ranks) for at in range(len(row)))


def of_a_kind(size, *things):
    ranks = Counter(card.rank for card in spread(things) if not isinstance(card, NoCard))
    return list(ranks.values()).count(size)


def facts(coup, rules=STANDARD, draw=()):
    player, banker = coup
    hands = hand_facts(player, banker, rules), hand_facts(banker, player, rules)
    loser, winner = sorted(hands, key=lambda hand: hand.total)
    return {
        **{f"card{number}": card_facts(card) for number, card in enumerate(draw, 1)},
        "player": hands[0],
        "banker": hands[1],
        "winner": winner if winner.wins else NoHand(),
        "loser": loser if winner.wins else NoHand(),
        "tie": total(player) == total(banker),
        "margin": abs(total(player) - total(banker)),
        "cards": len(player + banker),
        "same_rank": same("rank"),
        "same_suit": same("suit"),
        "same_color": same("color"),
        "count": sum,
        "of_a_kind": lambda size, *things: of_a_kind(size, *(things or hands)),
        "straight": straight,
        "opening": SimpleNamespace(dealt=hands[0].dealt[:2] + hands[1].dealt[:2]),
        "or_false": or_false,
        "dealt": lambda things: [c for c in spread(things) if not isinstance(c, NoCard)],
    }


class Guarded(ast.NodeTransformer):
    def visit_Compare(self, node):
        return ast.parse(f"or_false(lambda: {ast.unparse(self.generic_visit(node))})").body[0].value

    def visit_Call(self, node):
        is_a_test = getattr(node.func, "id", "") == "straight"
        return self.visit_Compare(node) if is_a_test else self.generic_visit(node)

    def visit_comprehension(self, node):
        node.iter = ast.parse(f"dealt({ast.unparse(node.iter)})").body[0].value
        return node


@cache
def compiled(condition):
    tree = Guarded().visit(ast.parse(" ".join(condition.split()), mode="eval"))
    return compile(ast.unparse(tree), "condition", "eval")


def holds(condition, coup_facts):
    return bool(eval(compiled(condition), coup_facts))


def weighted_facts(shoe, rules=STANDARD):
    return [(facts(coup, rules), ways) for coup, ways in every_coup(shoe, rules).items()]


def every_draw(shoe, rules=STANDARD):
    """Like `weighted_facts`, but with the six cards of the shoe too."""
    draws = Counter(permutations(shoe, 6))
    return [(facts(deal(draw, rules), rules, draw), ways) for draw, ways in draws.items()]


def line_ways(conditions, coups):
    """The ways of each line, first match first, and then of the rest."""
    ways = [0] * (len(conditions) + 1)
    for coup_facts, weight in coups:
        matching = (at for at, when in enumerate(conditions) if holds(when, coup_facts))
        ways[next(matching, -1)] += weight
    return ways


def random_condition(random, depth=2):
    pick = random.choice

    def hand():
        return pick(["player", "banker"])

    def card():
        return f"{hand()}.{pick(['first', 'second', 'third'])}"

    def things():
        return pick(
            ["player, banker", f"{hand()},", "player.third, banker", "player, banker.first"]
        )

    def card_test(name):
        return pick(
            [
                f"{name}.face",
                f"{name}.value {pick(['<', '>=', '!='])} {random.randint(0, 9)}",
                f"{name}.rank {pick(['in', 'not in'])} {tuple(random.sample(RANKS, 5))}",
                f"{name}.suit {pick(['==', '!='])} {pick(list(SUITS.values()))!r}",
                f"{name}.color == {pick(['red', 'black'])!r}",
                f"{name}.{(fact := pick(['rank', 'suit', 'color', 'value']))} != {card()}.{fact}",
            ]
        )

    def number():
        counted = f"{card_test('c')} {pick(['and', 'or'])} {card_test('c')}"
        return pick(
            [
                f"{hand()}.{pick(['total', 'initial', 'cards'])}",
                pick(["margin", "cards"]),
                f"{card()}.value",
                f"of_a_kind({random.randint(1, 3)})",
                f"count({pick([counted, card_test('c')])} for c in ({things()}))",
            ]
        )

    if depth:
        one, other = random_condition(random, depth - 1), random_condition(random, depth - 1)
        return pick([f"({one} and {other})", f"({one} or {other})", f"(not {one})", one])
    return pick(
        [
            f"{hand()}.{pick(['wins', 'drew', 'natural', 'pair'])}",
            "tie",
            card_test(card()),
            f"same_{pick(['rank', 'suit', 'color'])}({hand()}{pick(['', ', ' + card()])})",
            f"same_{pick(['rank', 'suit'])}(player.third, banker.{pick(['first', 'third'])})",
            f"{number()} {pick(['<', '<=', '==', '!=', '>'])} {number()}",
            f"({number()} {pick('+-')} {number()}) % {random.randint(2, 4)} == 1",
            f"1 <= {number()} < 5",
        ]
    )
