"""The naive dealer again, with a printed card, and a naive cashier for every key of a bet file."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, permutations, product
from math import comb, prod
from types import SimpleNamespace

from tests import naive


class Printed(SimpleNamespace):
    def __getattr__(self, name):
        raise naive.UndrawnError if name in ("suit", "color") else AttributeError


def dealt(draw, rules):
    """Both hands, where a printed card stands as a club."""
    printed = rules.get("player_first_card")
    return naive.deal([printed + "c", *draw] if printed else draw, rules)


def facts(draw, rules):
    """Each card also has `whole`, which is None for the printed one."""
    coup = dealt(draw, rules)
    found = naive.facts(coup, rules, draw)

    def whole(card):
        return SimpleNamespace(**vars(naive.card_facts(card)), whole=card)

    found |= {f"card{number}": whole(card) for number, card in enumerate(draw, 1)}
    for name, cards in zip(("player", "banker"), coup, strict=True):
        hand = found[name]
        hand.dealt = list(map(whole, cards))
        if name == "player" and rules.get("player_first_card"):
            hand.dealt[0] = Printed(**vars(hand.dealt[0]) | {"whole": None})
            del hand.dealt[0].suit, hand.dealt[0].color
        vars(hand).update(zip(("first", "second", "third"), hand.dealt, strict=False))
    return found


def every_draw(shoe, rules=naive.STANDARD):
    return [(facts(draw, rules), ways) for draw, ways in Counter(permutations(shoe, 6)).items()]


@cache
def _strikes(cards, times, seen):
    found, weights = Counter(), dict(times)
    for size, often in cards:
        sets = Counter()
        for struck in combinations(naive.DECK, size):
            sets[tuple(card for card in struck if card in seen)] += 1
        for struck, count in sets.items():
            chance = Fraction(often * count, sum(dict(cards).values()) * comb(52, size))
            for chosen in product(weights, repeat=len(struck)):
                odds = prod(Fraction(weights[each], sum(weights.values())) for each in chosen)
                found[tuple(zip(struck, map(Fraction, chosen), strict=True))] += chance * odds
    return [(dict(struck), chance) for struck, chance in found.items()]


def strikes(table, seen):
    """Every set of the 52 struck in turn: the multipliers on the cards `seen`, with the chance."""
    return _strikes(tuple(table["cards"].items()), tuple(table["times"].items()), frozenset(seen))


def hit(bet, coup):
    """The place of the line that pays, and the cards that multiply it; None if not offered."""
    if not naive.holds(bet.get("offered", "True"), coup):
        return None
    for place, line in enumerate(bet["line"]):
        if naive.holds(line["when"], coup):
            named = eval(f"[{line.get('multiplied_by', '')}]", coup)
            cards = coup["dealt"]([each for each in named if not isinstance(each, naive.NoHand)])
            return place, tuple(sorted(card.whole for card in cards if card.whole))
    return len(bet["line"]), ()


def net(bet, found, struck):
    if found is None:
        return 0
    line = [*bet["line"], {"loses": 1}][found[0]]
    win = Fraction(line.get("pays", 0))
    paid = win * prod(struck.get(card, 1) for card in found[1]) - Fraction(line.get("loses", 0))
    return paid - win / 20 * line.get("commission", 0) - Fraction(bet.get("fee", 0))


def nets(bets, coups):
    """The chance of each tuple of nets. Bets with the same multipliers share what is struck."""
    hits = Counter()
    for coup, ways in coups:
        hits[tuple(hit(bet, coup) for bet in bets)] += ways
    tables = [bet.get("multipliers", {"cards": {"0": 1}, "times": {"1": 1}}) for bet in bets]
    tables = [t | {"cards": {int(size): n for size, n in t["cards"].items()}} for t in tables]
    firsts = sorted({tables.index(table) for table in tables})
    found, total = Counter(), hits.total()
    for own, ways in hits.items():
        seen = {card for each in own if each for card in each[1]}
        for choice in product(*(strikes(tables[at], seen) for at in firsts)):
            struck = [choice[firsts.index(tables.index(table))][0] for table in tables]
            key = tuple(map(net, bets, own, struck))
            found[key] += Fraction(ways, total) * prod(chance for _, chance in choice)
    return dict(found)


def mean(bet, coups, power=1):
    """Per coup, offered or not."""
    return sum(net**power * chance for (net,), chance in nets([bet], coups).items())


def by_count(bet, shoe, tags, rules=naive.STANDARD):
    """The expectation at each running count, after one card has been seen."""
    means = {}
    for place, card in enumerate(shoe):
        left = every_draw(shoe[:place] + shoe[place + 1 :], rules)
        means.setdefault(tags.get(naive.VALUE[card], 0), []).append(mean(bet, left))
    return {running: sum(each) / len(each) for running, each in means.items()}
