"""Corners of the core that ordinary bets and shoes do not reach."""

from collections import Counter
from fractions import Fraction
from math import perm

import pytest

from exact_odds import InputError, Shoe, analyze, joint
from exact_odds.batch import line_ways
from tests import naive

NON_TENS = {str(value): 4 for value in range(1, 10)}


def test_a_ten_of_known_suit_may_go_along_with_every_king():
    # The heart can be the ten, the jack or the queen.
    found = analyze(Shoe.from_decks(1), remove="K=4 Xh=1")
    assert found.assumptions.shoe.composition == {"0": 16 - 5, **NON_TENS}


def test_an_unknown_ten_does_not_hide_a_fifth_king():
    with pytest.raises(InputError, match="cannot remove 4 kings: the shoe holds 3"):
        analyze(Shoe.from_decks(1), remove="X=1 Kh=1 K=4")


def test_forty_bets_on_single_cards_together():
    # So many results are numbered in more than one pass.
    cards = ["2c", "2h", "3d", "5s", "7h", "Kc", "Qd"]
    conditions = [
        f"{hand}.{order}.value > {value}"
        for hand in ("player", "banker")
        for order in ("first", "second", "third")
        for value in range(7)
    ][:40]
    expected = Counter()
    for facts, ways in naive.weighted_facts(cards):
        nets = tuple(2 if naive.holds(when, facts) else -1 for when in conditions)
        expected[nets] += Fraction(ways, 5_040)
    bets = {when: {"line": [{"when": when, "pays": 2}]} for when in conditions}
    assert joint(Counter(cards), bets=bets) == expected


@pytest.mark.filterwarnings("ignore:.*no coup can reach")
@pytest.mark.parametrize("lines", [1, 2])
def test_a_batch_of_a_bet_that_never_wins(lines):
    # A hand with a natural never draws.
    never = [f"{hand}.natural and {hand}.drew" for hand in ("player", "banker")][:lines]
    bet = {"line": [{"when": when, "pays": 5} for when in never]}
    assert line_ways([[16] + [4] * 9], bet=bet).tolist() == [[0] * lines + [perm(52, 6)]]
