"""The enumerator against a dealer that tries every permutation."""

from collections import Counter
from fractions import Fraction
from itertools import product
from math import perm
from random import Random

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
from exact_odds.bets.expression import first_match
from exact_odds.engine.patterns import split_by_draws
from exact_odds.engine.suits import SuitSplit
from exact_odds.engine.tally import cards_in, tally
from tests import naive
from tests.helpers import write_tableau


def random_game(seed, folder, size=7):
    random = Random(seed)
    cards = naive.random_shoe(random, size)
    rules = naive.random_rules(random) if seed % 3 else naive.STANDARD
    return random, cards, rules, write_tableau(folder / "rules.toml", rules)


def split_tally(expression, shoe, tableau):
    """A small shoe has too few kinds of card to need the suit split, so ask for it."""
    return SuitSplit(split_by_draws(expression, tableau), cards_in(shoe)).tally(shoe)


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


@pytest.mark.parametrize("seed", range(8))
def test_whole_catalog(seed, tmp_path):
    _, cards, rules, tableau = random_game(seed, tmp_path)
    if seed == 0:
        cards = ["9d", "9d", "9d", "9h", "Kh", "Qh", "9d"]
    coups = naive.weighted_facts(cards, rules)
    shoe, drawing = load_shoe(Counter(cards)), load_tableau(tableau)
    for name in bet_names():
        conditions = [line.when for line in load_bet(name).lines]
        ways = naive.line_ways([condition.text for condition in conditions], coups)
        found = tally(first_match([c.expression for c in conditions]), shoe, drawing)
        assert found == {at: each for at, each in enumerate(ways, 1) if each}, name


@pytest.mark.parametrize("seed", range(30))
def test_random_conditions_by_every_method(seed, tmp_path):
    random, cards, rules, tableau = random_game(seed, tmp_path)
    coups = naive.weighted_facts(cards, rules)
    shoe, drawing = load_shoe(Counter(cards)), load_tableau(tableau)
    for _ in range(4):
        texts = [naive.random_condition(random, random.randint(0, 2)) for _ in range(2)]
        expression = first_match([parse_condition(text).expression for text in texts])
        expected = {at: ways for at, ways in enumerate(naive.line_ways(texts, coups), 1) if ways}
        assert tally(expression, shoe, drawing) == expected, texts
        assert split_tally(expression, shoe, drawing) == expected, texts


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
    arguments = parse_condition(condition).expression, load_shoe(counts), load_tableau("standard")
    assert split_tally(*arguments) == tally(*arguments) == {1: expected}


@pytest.mark.parametrize("decks", [1, 8, 1_000_000])
def test_suits_on_whole_decks(decks):
    # Suits are independent of values in the opening, so this has a closed form.
    condition = "same_suit(player.first, player.second, banker.first) and cards >= 4 + margin - 9"
    found = chance(Shoe.from_decks(decks), condition=f"{condition} and of_a_kind(6) < 2 + margin")
    assert found.probability == Fraction(4 * perm(13 * decks, 3), perm(52 * decks, 3))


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


def test_a_condition_too_costly_is_refused():
    cards = [f"{hand}.{at}" for hand in ("player", "banker") for at in ("first", "second", "third")]
    tests = [
        f"({card}.suit == '{suit}' and {cards[at - 1]}.rank == '{rank}' and margin == {at})"
        for at, card in enumerate(cards)
        for suit, rank in (("clubs", "K"), ("hearts", "Q"), ("spades", "J"))
    ]
    with pytest.raises(LimitError, match="limit of 20,000,000,000"):
        chance(condition=" or ".join(tests))
