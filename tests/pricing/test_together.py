"""Bets counted together, and single coups dealt and settled."""

from collections import Counter, defaultdict
from fractions import Fraction
from math import lcm
from random import Random

import pytest

from exact_odds import (
    DetailError,
    InputError,
    LimitError,
    analyze,
    audit,
    bet_names,
    deal,
    joint,
    load_bet,
    settle,
)
from tests import naive

INSURANCE = {"offered": "banker.initial < 5", "line": [{"when": "player.wins", "pays": "3/2"}]}


def naive_net(bet, facts):
    if bet.offered and not naive.holds(bet.offered.text, facts):
        return 0
    for line in bet.lines:
        if naive.holds(line.when.text, facts):
            return (8 if line.pays is None else line.pays) * (1 - Fraction(line.commission, 20))
    return -1


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.sampled
def test_joint_agrees_with_the_naive_dealer(seed):
    random = Random(seed)
    cards, rules = naive.random_shoe(random), naive.random_rules(random)
    bets = [load_bet(each) for each in (INSURANCE, *random.sample(bet_names(), 4 + 4 * seed))]
    expected = Counter()
    for facts, ways in naive.weighted_facts(cards, rules):
        expected[tuple(naive_net(bet, facts) for bet in bets)] += Fraction(ways, 5_040)
    assert joint(Counter(cards), bets=bets, tableau=rules) == expected


def test_the_marginals_of_thirty_bets_are_their_own():
    names = bet_names()[:30]
    found = joint(bets=names)
    # Fractions are slow to add and to hash, so the 900,000 sums are of whole numbers.
    scale = lcm(*(chance.denominator for chance in found.values()))
    weights = [chance.numerator * (scale // chance.denominator) for chance in found.values()]
    columns = zip(*found, strict=True)
    for nets, odds in zip(columns, analyze(bets=names).bets.values(), strict=True):
        own, alone = defaultdict(int), defaultdict(int)
        for net, weight in zip(nets, weights, strict=True):
            own[net.as_integer_ratio()] += weight
        for line in odds.lines:
            alone[line.pays.as_integer_ratio()] += line.probability * scale
        assert own == alone


def test_too_many_combinations_are_refused():
    cards = [f"{hand}.{at}" for hand in ("player", "banker") for at in ("first", "second", "third")]
    bets = {
        card: {"line": [{"when": f"{card}.rank == '{r}'", "pays": 1} for r in naive.RANKS[1:]]}
        for card in cards
    }
    with pytest.raises(LimitError, match="combinations"):
        joint(bets=bets)


@pytest.mark.parametrize("seed", range(40))
@pytest.mark.sampled
def test_dealing_and_settling(seed):
    random = Random(seed)
    cards, rules = naive.random_shoe(random, 6), naive.random_rules(random)
    coup, hands = deal(cards, tableau=rules), naive.deal(cards, rules)
    assert (tuple(map(str, coup.player)), tuple(map(str, coup.banker))) == hands
    assert not audit([coup.to_dict()], tableau=rules).faults
    for bet in map(load_bet, (INSURANCE, *bet_names())):
        assert settle(coup, bet=bet, stake=20) == 20 * naive_net(bet, naive.facts(hands, rules))


def test_an_iterator_gives_up_only_the_cards_used():
    shoe = iter(["9", "K", "K", "5", "A", "2", "3", "4", "5", "6"])
    assert [deal(shoe).used, deal(shoe).used] == [4, 5]
    with pytest.raises(InputError, match="needs more than these 1 cards"):
        deal(shoe)


def test_settling_follows_the_terms_and_needs_the_detail():
    coup = deal("K 9 5 0")
    assert settle(coup, bet="banker", stake=3, chip="0.25") == Fraction(11, 4)
    with pytest.raises(DetailError, match="needs ranks, which the ten-value card lacks"):
        settle(coup, bet="banker-pair")


def test_a_small_shoe_stays_within_reach_when_asked_again():
    cards = [f"{hand}.{at}" for hand in ("player", "banker") for at in ("first", "second", "third")]
    bets = {
        card: {"line": [{"when": f"{card}.rank == '{r}'", "pays": 2} for r in naive.RANKS[1:]]}
        for card in cards
    }
    assert joint("2=3 3=3 K=3", bets=bets) == joint("2=3 3=3 K=3", bets=bets)
