"""Runs of either kind, bets on a run, and one coup after another."""

from fractions import Fraction
from itertools import groupby, permutations, product
from math import prod

import pytest

from exact_odds import chance, streak
from exact_odds.questions.streak import runs
from tests import naive
from tests.helpers import PUBLISHED


@pytest.mark.parametrize("length", [1, 2, 4])
def test_runs_of_two_kinds_against_every_path(length):
    chances = {"a": Fraction(2, 5), "b": Fraction(3, 10), "-": Fraction(1, 10), "x": Fraction(1, 5)}
    some = expected = 0
    for path in product(chances, repeat=7):
        groups = groupby(each for each in path if each != "-")
        found = sum(kind != "x" and len(list(run)) >= length for kind, run in groups)
        weight = prod(map(chances.get, path))
        some, expected = some + weight * bool(found), expected + weight * found
    assert [each.exact for each in runs([chances["a"], chances["b"]], chances["-"], length, 7)] == [
        some,
        expected,
    ]


def test_a_run_of_either_side(run):
    assert "6.2692%" in run.out(
        "streak banker.wins player.wins --length 10 --coups 81 --ignore tie"
    )
    assert "can meet two" in run.error("streak banker.wins player.pair --length 2 --coups 9")
    assert "--pays alone" in run.error("streak banker.wins --length 2 --pays 4=10")


def test_banker_streak_as_published():
    (published,) = PUBLISHED["run"]
    odds = streak(condition="banker.wins", pays="4=10 5=15 6=25 7=40 8=60 9=150 10=250").bets[
        "streak"
    ]
    assert f"{float(odds.house_edge):.4%}" == published["edge"]
    assert [f"{float(line.probability):.6f}" for line in odds.lines[-2::-1]] == published["chances"]


def test_banker_after_banker():
    found = chance(condition="banker.wins", after="banker.wins").probability
    assert found == Fraction(392748218802991896129947, 856413933197607468721800)
    endless = {"decks": "inf", "condition": "banker.wins"}
    assert chance(**endless, after="tie").probability == chance(**endless).probability


def test_two_coups_dealt_one_after_the_other():
    both = earlier = 0
    for low in permutations(range(12), 3):  # every order of nine kings, a 5, a 6 and a 9
        cards = [dict(zip(low, ["5h", "6h", "9h"], strict=True)).get(at, "Kh") for at in range(12)]
        player, banker = naive.deal(cards[:6])
        if naive.total(banker) > naive.total(player):
            player, banker = naive.deal(cards[len(player + banker) :][:6])
            both, earlier = both + (naive.total(player) == naive.total(banker)), earlier + 1
    found = chance("K=9 5=1 6=1 9=1", condition="tie", after="banker.wins")
    assert found.probability == Fraction(both, earlier)
