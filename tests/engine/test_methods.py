"""The enumerator against a dealer that tries every permutation."""

from collections import Counter
from fractions import Fraction
from itertools import product
from math import perm
from random import Random

import numpy as np
import pytest

from exact_odds import (
    LimitError,
    Shoe,
    analyze,
    bet_names,
    chance,
    load_bet,
    load_shoe,
    load_tableau,
    scores,
)
from exact_odds.bets.condition import parse_condition
from exact_odds.bets.expression import TRUE, apply, first_match, hand_fact
from exact_odds.engine import Coups, all_ways
from exact_odds.engine.arrays import program
from exact_odds.engine.plans import Plan
from exact_odds.engine.suits import SuitSplit
from exact_odds.game.game import HANDS, NO_CARDS, Coup
from exact_odds.reading.cards import read_card
from tests import naive
from tests.helpers import write_tableau

STANDARD = load_tableau("standard")


def random_game(seed, folder, size=7):
    random = Random(seed)
    cards = naive.random_shoe(random, size)
    rules = naive.random_rules(random) if seed % 3 else naive.STANDARD
    return random, cards, rules, write_tableau(folder / "rules.toml", rules)


def by_every_method(expressions, shoe, tableau, given=TRUE):
    """Each method's ways, where it applies. A plan would use only the cheapest."""
    plan = Plan(tuple(expressions), tableau, given)
    split = SuitSplit(plan.grid.patterns, plan.grid.skip, shoe.places_held)
    on_arrays = [plan.grid.ways(shoe, NO_CARDS), split.ways(shoe)]
    if polynomial := plan.polynomial:
        on_arrays.append(dict(zip(polynomial.outcomes, polynomial.ways(shoe), strict=True)))
    spelled = [{plan.values_of(k): n for k, n in f.items()} for f in on_arrays if f is not None]
    for found in (plan.ways(shoe), *spelled):
        found.pop(plan.rest, None)
        found[plan.rest] = all_ways(shoe, Coups(tableau, given)) - sum(found.values())
        yield {values: ways for values, ways in found.items() if ways}


def by_line(ways):
    return {(line,): each for line, each in enumerate(ways) if each}


@pytest.mark.parametrize("seed", range(24))
def test_scores_under_random_tableaux(seed, tmp_path):
    random, _, rules, tableau = random_game(seed, tmp_path)
    cards = random.choices(naive.DECK, k=6 + seed % 3)
    expected = Counter()
    for (player, banker), ways in naive.every_coup(cards, rules).items():
        expected[naive.total(player), naive.total(banker)] += ways
    found = scores(Counter(cards), tableau=tableau).scores
    assert all(found[p][b].ways == expected[p, b] for p in range(10) for b in range(10))
    banker_wins = sum(ways for (p, b), ways in expected.items() if b > p)
    assert analyze(Counter(cards), tableau=tableau).outcomes["banker"].ways == banker_wins


@pytest.mark.filterwarnings("ignore:.*no coup can reach")
@pytest.mark.parametrize("seed", range(8))
@pytest.mark.sampled
def test_whole_catalog(seed, tmp_path):
    _, cards, rules, tableau = random_game(seed, tmp_path)
    if seed == 0:
        cards = ["9d", "9d", "9d", "9h", "Kh", "Qh", "9d"]
    coups = naive.weighted_facts(cards, rules)
    shoe, drawing = load_shoe(Counter(cards)), load_tableau(tableau)
    for name in bet_names() if seed < 2 else bet_names()[seed % 3 :: 3]:
        conditions = [line.when for line in load_bet(name).lines]
        ways = naive.line_ways([condition.text for condition in conditions], coups)
        found = analyze(shoe, bets=name, tableau=drawing).bets[name]
        assert [line.ways for line in found.lines] == ways, name


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.sampled
def test_random_conditions_by_every_method(seed, tmp_path):
    random, cards, rules, tableau = random_game(seed, tmp_path)
    coups = naive.weighted_facts(cards, rules)
    shoe, drawing = load_shoe(Counter(cards)), load_tableau(tableau)
    for _ in range(4):
        texts = [naive.random_condition(random, random.randint(0, 2)) for _ in range(2)]
        expression = first_match([parse_condition(text).expression for text in texts])
        expected = by_line(naive.line_ways(texts, coups))
        assert all(found == expected for found in by_every_method([expression], shoe, drawing))


@pytest.mark.parametrize("seed", range(24))
@pytest.mark.sampled
def test_a_recorded_grid_serves_any_shoe_and_any_cards_showing(seed, tmp_path):
    random, _, rules, tableau = random_game(seed, tmp_path)
    on_ranks = ["of_a_kind(2) > 0 and margin > 1", "player.total > 5"]
    texts = [naive.random_condition(random, 1), "banker.drew"] if seed % 4 else on_ranks
    expression = first_match([parse_condition(text).expression for text in texts])
    plan = Plan((expression,), load_tableau(tableau), TRUE)
    for _ in range(4):
        cards = naive.random_shoe(random)
        coups = naive.every_coup(cards, rules)
        length = random.choice([-1, None])  # a card's rank alone, or all of it
        player, banker = random.choice(sorted(coups))
        shown = player[: random.randint(1, 2)], banker[: random.randint(0, 2)]
        shown = [[card[:length] for card in hand] for hand in shown]
        fitting = [
            (naive.facts(coup, rules), ways)
            for coup, ways in coups.items()
            if all(all(map(str.startswith, *pair)) for pair in zip(coup, shown, strict=True))
        ]
        found = plan.ways(
            load_shoe(Counter(cards)), Coup(*(tuple(map(read_card, h)) for h in shown))
        )
        assert [found.get((line,), 0) for line in (0, 1)] == naive.line_ways(texts, fitting)[:2]
    assert seed % 4 or vars(plan.grid)["_recorded"]


@pytest.mark.parametrize("divisor", [10, -10, 127, -127, -1])
@pytest.mark.parametrize("offset", [-127, 109, -32_767])
def test_remainders_on_arrays_are_those_of_python_at_the_edge_of_a_type(offset, divisor):
    left = apply("add", *(hand_fact(hand, "total") for hand in HANDS), offset)
    player, banker = np.indices((10, 10), np.int8).reshape(2, -1)
    coups = {("player", "total"): player, ("banker", "total"): banker}
    (found,) = program([apply("mod", left, divisor)])(coups)
    expected = [(p + b + offset) % divisor for p in range(10) for b in range(10)]
    assert np.broadcast_to(found, 100).tolist() == expected


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.sampled
def test_conditions_together_by_every_method(seed, tmp_path):
    random, cards, rules, tableau = random_game(seed, tmp_path)
    given, *texts = (naive.random_condition(random, random.randint(0, 1)) for _ in range(5))
    expected = Counter()
    for facts, ways in naive.weighted_facts(cards, rules):
        if naive.holds(given, facts):
            expected[tuple(naive.holds(text, facts) for text in texts)] += ways
    given, *expressions = (parse_condition(text).expression for text in (given, *texts))
    game = load_shoe(Counter(cards)), load_tableau(tableau), given
    assert all(found == expected for found in by_every_method(expressions, *game))


@pytest.mark.parametrize("copies", [1, 70, 30_000])
@pytest.mark.parametrize("seed", range(4))
@pytest.mark.sampled
def test_the_suit_split_finds_the_ways_without_each_card(seed, copies):
    random = Random(seed)
    shoe = load_shoe(
        {card: n * copies for card, n in Counter(naive.random_shoe(random, 8)).items()}
    )
    texts = ["same_suit(player) and margin > 2", naive.random_condition(random, 1)]
    plan = Plan((first_match([parse_condition(t).expression for t in texts]),), STANDARD, TRUE)
    split = SuitSplit(plan.grid.patterns, plan.grid.skip, shoe.places_held)
    found = split.without_each_card(shoe, shoe.places_held)
    for place, ways in zip(shoe.places_held, found, strict=True):
        expected = plan.grid.ways(shoe.less_one(place), NO_CARDS)
        assert +Counter(ways) == +Counter(expected)


@pytest.mark.parametrize("copies", [1, 300, 5_000_000])
def test_suit_split_is_exact_on_any_size_of_shoe(copies):
    counts = {"2h": 3 * copies, "2s": copies + 1, "Kh": 2 * copies, "3d": copies + 2}
    condition = "same_color(player) and not same_suit(banker) and margin > 1"
    expected = 0
    for draw in product(counts, repeat=6):
        if naive.holds(condition, naive.facts(naive.deal(draw))):
            ways = 1
            for card, times in Counter(draw).items():
                ways *= perm(counts[card], times)
            expected += ways
    arguments = [parse_condition(condition).expression], load_shoe(counts), STANDARD
    assert all(found[1,] == expected for found in by_every_method(*arguments))


@pytest.mark.parametrize("decks", [1, 8, 1_000_000])
@pytest.mark.sampled
def test_suits_on_whole_decks(decks):
    # Six cards' suits, against their ranks: too many sequences for anything but the suit split.
    suited = "same_suit(player.first, player.second, banker.first)"
    parts = [f"{suited} and {rest}" for rest in ("of_a_kind(2) > margin", "of_a_kind(2) <= margin")]
    assert Plan((parse_condition(parts[0]).expression,), STANDARD, TRUE).polynomial is None
    found = sum(chance(Shoe.from_decks(decks), condition=part).probability for part in parts)
    assert found == Fraction(4 * perm(13 * decks, 3), perm(52 * decks, 3))


def test_infinite_shoe_draws_with_replacement():
    shoe = Shoe.from_decks("inf")
    bets = analyze(shoe, bets=["perfect-pair", "player-pair", "contrast-bonus"]).bets
    assert bets["player-pair"].hit_frequency == Fraction(1, 13)
    assert bets["perfect-pair"].hit_frequency == 1 - Fraction(51, 52) ** 2
    for line, cards in zip(bets["contrast-bonus"].lines, (6, 5, 4), strict=False):
        dealt = chance(shoe, condition=f"cards == {cards}")
        assert line.probability == dealt.probability * Fraction(2, 2**cards)
        assert line.ways is None


@pytest.mark.parametrize("seed", range(10))
def test_mid_coup_odds(seed):
    random = Random(seed)
    cards = naive.random_shoe(random)
    coups = naive.every_coup(cards)
    player, banker = (hand[: random.randint(1, 3)] for hand in random.choice(list(coups)))
    ranks = [card[:-1] for card in banker]
    fitting = {
        (p, b): ways
        for (p, b), ways in coups.items()
        if p[: len(player)] == player and [card[:-1] for card in b[: len(ranks)]] == ranks
    }
    found = analyze(Counter(cards), player=player, banker=" ".join(ranks))
    assert found.total_ways == sum(fitting.values())
    ties = sum(ways for (p, b), ways in fitting.items() if naive.total(p) == naive.total(b))
    assert found.outcomes["tie"].ways == ties


@pytest.mark.filterwarnings("ignore:.*no coup can reach")
@pytest.mark.parametrize("seed", range(16))
@pytest.mark.sampled
def test_every_bet_in_mid_coup(seed):
    random = Random(seed)
    cards = naive.random_shoe(random)
    coups = naive.every_coup(cards)

    def blurred(card, way):
        return [card, card[:-1], str(naive.VALUE[card]), f"{naive.VALUE[card]}{card[-1]}"][way]

    def fits(hand, start):
        return len(hand) >= len(start) and all(
            blurred(card, way) == text for card, (text, way) in zip(hand, start, strict=False)
        )

    starts = [
        [(blurred(card, way := random.randrange(4)), way) for card in hand[: random.randint(n, 3)]]
        for n, hand in enumerate(random.choice(list(coups)))
    ]
    fitting = [(naive.facts(c), ways) for c, ways in coups.items() if all(map(fits, c, starts))]
    player, banker = ([text for text, _ in start] or None for start in starts)
    for name, odds in analyze(
        Counter(cards), bets="all", player=player, banker=banker
    ).bets.items():
        expected = naive.line_ways([line.when.text for line in load_bet(name).lines], fitting)
        assert [line.ways for line in odds.lines] == expected, name


def test_a_wide_bet_in_mid_coup_agrees_with_the_same_cards_given():
    bet = {"line": [{"when": "same_suit(banker) and of_a_kind(2) > 0", "pays": 9}]}
    shown = analyze(bets=bet, player="K").bets
    assert shown == analyze(bets=bet, given="player.first.rank == 'K'").bets


def test_a_condition_too_costly_is_refused():
    cards = [f"{hand}.{at}" for hand in ("player", "banker") for at in ("first", "second", "third")]
    tests = [
        f"({card}.suit == '{suit}' and {cards[at - 1]}.rank == '{rank}' and margin == {at})"
        for at, card in enumerate(cards)
        for suit, rank in (("clubs", "K"), ("hearts", "Q"), ("spades", "J"))
    ]
    with pytest.raises(LimitError, match="limit of 20,000,000,000"):
        chance(condition=" or ".join(tests))
