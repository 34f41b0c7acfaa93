"""Random multipliers, against a brute force that strikes every set of cards in turn."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product

import pytest

import exact_odds as odds
from exact_odds.batch import house_edges
from tests import naive, naive_games as brute

TABLE = {"cards": {"0": 1, "1": 2, "3": 4}, "times": {"2": 5, "7/2": 1}}
SHOES = {
    "repeats": ["5h", "5h", "5h", "5s", "Kd", "Kd", "2c"],
    "tens": ["Kh", "Qh", "Qh", "10s", "3d", "3d", "3d"],
}
PRINTED = naive.STANDARD | {"player_first_card": "5"}


def bet(when, by, *more, pays=1, commission=False, **top):
    line = {"when": when, "pays": pays, "multiplied_by": by, "commission": commission}
    return {"multipliers": TABLE, "line": [line, *more], **top}


PUSH = {"when": "tie", "pays": 0}
BETS = {
    "player": bet("player.wins", "player", PUSH, fee="1/5"),
    "commission": bet("banker.wins", "banker", PUSH, pays=3, commission=True),
    "both hands": bet("margin < 3", "player, banker", pays=5),
    "single cards": bet("player.pair", "player.first, player.second, banker.third", pays=9),
    "winner": bet("margin != 2", "winner"),
    "loser": bet("not tie", "loser.third, winner.first"),
    "shoe order": bet("banker.wins", "card1, card2, card3, card4, card5, card6"),
    "unused cards": bet("card1.color == 'red'", "card5, card6"),
    "by line": bet(
        "same_suit(banker)",
        "banker",
        {"when": "player.wins", "pays": 2, "multiplied_by": "player.first, banker.first"},
        {"when": "tie", "loses": "1/2"},
    ),
    "offered": bet("player.wins", "player", offered="player.drew", fee="1/10"),
}


@cache
def coups(shoe, printed=False):
    return brute.every_draw(SHOES[shoe], PRINTED if printed else naive.STANDARD)


def joint(shoe, *bets, **options):
    return odds.joint(Counter(SHOES[shoe]), bets=dict(zip("abc", bets, strict=False)), **options)


@pytest.mark.parametrize("name", BETS)
@pytest.mark.parametrize(
    ("shoe", "printed"), [("repeats", False), ("tens", False), ("repeats", True)]
)
def test_every_net_has_the_brute_force_chance(name, shoe, printed):
    expected = brute.nets([BETS[name]], coups(shoe, printed))
    assert joint(shoe, BETS[name], tableau=PRINTED if printed else "standard") == expected


def test_statistics_go_by_the_net_before_the_fee():
    chosen = BETS["player"]
    found = odds.analyze(Counter(SHOES["repeats"]), bets={"b": chosen}).bets["b"]
    mean, square = (brute.mean(chosen, coups("repeats"), power) for power in (1, 2))
    ways = naive.line_ways(["player.wins", "tie"], coups("repeats"))
    won, tied, lost = (Fraction(each, 5040) for each in ways)
    assert (found.house_edge, found.variance) == (-mean, square - mean**2)
    assert found.rtp == (Fraction(6, 5) + mean) / Fraction(6, 5)
    assert (found.hit_frequency, found.push_frequency) == (won, tied)
    assert [line.ways for line in found.lines] == ways
    assert found.lines[0].pays == (mean + Fraction(1, 5) + lost) / won
    assert sum(line.contribution for line in found.lines) == mean


def test_commission_comes_off_the_win_before_it_is_multiplied():
    sure = {"multipliers": {"cards": {"52": 1}, "times": {"8": 1}}}
    chosen = bet("banker.wins", "banker.first", commission=True) | sure
    assert set(odds.joint(bets=chosen)) == {(-1,), (Fraction("7.95"),)}


OTHER_TABLE = {"multipliers": {"cards": {"1": 1}, "times": {"10": 1}}}


@pytest.mark.parametrize(
    "bets",
    [
        [BETS["player"], BETS["both hands"]],
        [BETS["winner"], {"line": [{"when": "banker.pair", "pays": 11}]}, BETS["offered"]],
        [BETS["player"], BETS["winner"] | OTHER_TABLE],
        [BETS["shoe order"], BETS["unused cards"]],
    ],
    ids=["one table", "with a plain bet", "two tables", "shoe order"],
)
def test_bets_together(bets):
    assert joint("repeats", *bets) == brute.nets(bets, coups("repeats"))


def test_mid_coup():
    kept = [
        (coup, ways)
        for coup, ways in coups("repeats")
        if coup["player"].first.whole == "5h" and coup["banker"].first.rank == "K"
    ]
    chosen = BETS["both hands"]
    assert joint("repeats", chosen, player="5h", banker="K") == brute.nets([chosen], kept)


def test_the_infinite_shoe_repeats_cards():
    chosen = bet("player.pair", "player.first, player.second, banker.first", pays=9)
    # Striking treats all cards alike, so three of them can stand for any.
    patterns = Counter()
    for cards in product(naive.DECK, repeat=3):
        stand_ins = tuple(naive.DECK[cards.index(card)] for card in cards)
        patterns[(0, stand_ins) if cards[0][:-1] == cards[1][:-1] else (1, ())] += 1
    expected, table = Counter(), TABLE | {"cards": {0: 1, 1: 2, 3: 4}}
    for hit, ways in patterns.items():
        for struck, chance in brute.strikes(table, hit[1]):
            expected[brute.net(chosen, hit, struck),] += chance * ways / 52**3
    assert odds.joint(odds.Shoe.from_decks("inf"), bets=chosen) == expected


def test_a_session():
    bets = {"a": BETS["player"], "b": BETS["both hands"]}
    one = Counter()
    for (a, b), chance in brute.nets([*bets.values()], coups("repeats")).items():
        one[10 * a + b] += chance
    wagers = [(bets["a"] | {"name": "a"}, 10), (bets["b"] | {"name": "b"}, 1)]
    found = odds.session(Counter(SHOES["repeats"]), wagers=wagers, coups=2)
    assert found.coup.nets == one
    ahead = sum(one[first] * one[second] for first in one for second in one if first + second > 0)
    assert found.session.ahead.exact == ahead


def test_known_cards():
    chosen = BETS["winner"]
    found = odds.advantage(Counter(SHOES["repeats"]), bets={"b": chosen}, knowing="card2.rank")
    assert len(found.cases) == 3
    for case in found.cases:
        kept = [each for each in coups("repeats") if (each[0]["card2"].rank,) == case.known]
        assert case.probability == Fraction(sum(ways for _, ways in kept), 5040)
        assert case.expectations["b"] == brute.mean(chosen, kept)


@pytest.mark.parametrize("name", ["player", "unused cards"])
def test_removal_counts_and_batches(name):
    chosen, cards = BETS[name], SHOES["repeats"]
    shoe, options = Counter(cards), {"bets": {"b": chosen}}
    less = {card: shoe - Counter([card]) for card in shoe}
    means = {
        c: brute.mean(chosen, brute.every_draw([*left.elements()])) for c, left in less.items()
    }
    whole = brute.mean(chosen, coups("repeats"))
    effects = odds.removal(shoe, **options).bets["b"].effects
    assert {c: e for c, e in effects.items() if e is not None} == {
        card: mean - whole for card, mean in means.items()
    }
    counts = odds.count(shoe, tags="5=1 2=-1", dealt=1, **options).bets["b"].counts
    expected = brute.by_count(chosen, cards, {5: 1, 2: -1})
    assert {each.running: each.expectation for each in counts} == expected
    rows = [[left[card] for card in naive.DECK] for left in less.values()]
    edges = [-mean for mean in means.values()]
    assert house_edges(rows, exact=True, **options)["b"].tolist() == edges
    assert house_edges(rows, **options)["b"].tolist() == list(map(float, edges))


def test_a_formula_in_decks_and_commission():
    import sympy

    table = {"multipliers": {"cards": {"2": 1}, "times": {"3": 1}}}
    chosen = bet("player.pair", "player.first, player.second", pays=9, commission=True) | table
    found = odds.formula(bets={"b": chosen}, symbols="decks,commission").bets["b"].house_edge
    n, commission = sorted(found.free_symbols, key=lambda symbol: "c" in symbol.name[0])
    same, other = (n - 1) / (52 * n - 1), 3 * n / (52 * n - 1)
    # Of the 1,326 pairs struck: 51 hold a given card; 1 holds both of two, and 100 just one.
    multiple = same * (51 * 9 + 1275) / 1326 + other * (9 + 100 * 3 + 1225) / 1326
    expected = 1 - same - other - 9 * (multiple - commission * (same + other))
    assert sympy.simplify(found - expected) == 0


def test_what_cannot_know_the_struck_cards_says_so():
    with pytest.raises(odds.InputError, match="does not say what was struck"):
        odds.settle(odds.deal("Kh 2c 5d 4s 6h 3c"), bet=BETS["player"])
    with pytest.raises(odds.LimitError, match="random multipliers"):
        odds.simulate(bets=BETS["player"], shoes=1)
    with pytest.raises(odds.DetailError, match="suits"):
        odds.analyze(remove="K", bets=BETS["player"])


def test_too_many_products_are_refused():
    primes = dict.fromkeys(map(str, (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37)), 1)
    first, second = (
        bet("tie", "player, banker") | {"multipliers": {"cards": {size: 1}, "times": primes}}
        for size in "45"
    )
    shoe = Counter(["Kh", "Kd", "Qh", "Qd", "Jh", "Jd"])
    with pytest.raises(odds.LimitError, match="products or more"):
        odds.joint(shoe, bets={"a": first, "b": second})
