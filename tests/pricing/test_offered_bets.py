"""Which coups a counter has a bet on: only where it is offered, and never at even odds."""

from collections import Counter, defaultdict
from fractions import Fraction
from itertools import combinations

import pytest

from exact_odds import Shoe, count, session, simulate
from tests import naive
from tests.helpers import write_bet


def test_count_weighs_each_count_by_how_often_the_bet_is_offered(tmp_path):
    cards, offered = ["Ac", "2d", "3h", "4s", "6c", "7d", "Kh", "Ks"], "player.initial <= 5"
    bet = write_bet(tmp_path / "b.toml", ("player.wins", 2), ("tie", "push"), offered=offered)
    ways = defaultdict(Counter)
    for seen in combinations(cards, 2):
        coups = naive.weighted_facts([card for card in cards if card not in seen])
        absent, won, tied, lost = naive.line_ways([f"not {offered}", "player.wins", "tie"], coups)
        running = sum({"K": 1, "4": -1}.get(card[0], 0) for card in seen)
        ways[running].update(all=absent + won + tied + lost, bets=won + tied + lost)
        ways[running]["gain"] += 2 * won - lost
    found = count(Counter(cards), bets=bet, tags="0=1 4=-1", dealt=2).bets["b"]
    assert {c.running: (c.offer_frequency, c.expectation) for c in found.counts} == {
        running: (Fraction(each["bets"], each["all"]), Fraction(each["gain"], each["bets"]))
        for running, each in ways.items()
    }
    good = {running: each for running, each in ways.items() if each["gain"] > 0}
    assert [c.running for c in found.favorable] == sorted(good) != []
    everything = sum(each["all"] for each in ways.values())
    bets, gain = (sum(each[key] for each in good.values()) for key in ("bets", "gain"))
    assert found.bet_frequency == Fraction(bets, everything)
    assert found.units_per_100_coups == Fraction(100 * gain, everything)


def outranks(one, other):
    """A strict order of cards, so it holds half the time in any shoe with no card twice."""
    by_suit = (
        f"{one}.color == 'red' and {other}.color == 'black'"
        f" or {one}.color == {other}.color and {one}.suit in ('hearts', 'spades')"
    )
    return f"{one}.value > {other}.value or {one}.value == {other}.value and ({by_suit})"


@pytest.mark.parametrize("play", [{}, {"tags": "A=1", "trigger": -999}])
def test_simulate_stakes_only_where_the_bet_is_offered(tmp_path, play):
    offered = outranks("player.first", "banker.first")
    bet = write_bet(tmp_path / "b.toml", (offered, 3), offered=offered)
    shoe = dict.fromkeys(naive.DECK[:24], 1)
    found = simulate(shoe, bets=bet, shoes=3, seed=1, cut_card=11, **play).bets["b"]
    assert found.bet_frequency.estimate == pytest.approx(1 / 2)
    assert found.average_expectation.estimate == pytest.approx(3)
    assert found.units_per_100_coups.estimate == pytest.approx(150)


def highest(one, *others):
    return " and ".join(f"{one}.value > {other}.value" for other in others)


@pytest.mark.parametrize(
    ("extra", "frequency"), [(0, 0), (Fraction(1, 10**20), 1), (Fraction(-1, 10**20), 0)]
)
def test_perfect_play_goes_by_the_exact_sign(tmp_path, extra, frequency):
    # Each of three cards is as likely to be the highest, so in every shoe the expectation has
    # the sign of `extra`. A double can hold neither that nor the tenths.
    a, b, c = "player.first", "player.second", "banker.first"
    bet = write_bet(
        tmp_path / "b.toml",
        (highest(a, b, c), str(Fraction(1, 10) + extra)),
        (highest(b, a, c), "9/10"),
        (f"not ({highest(c, a, b)})", "push"),
    )
    found = simulate(Shoe.from_decks(2), bets=bet, shoes=20, seed=1).bets["b"]
    assert found.bet_frequency.estimate == frequency


def test_a_session_stakes_only_where_the_bet_is_offered():
    # On one deck, 3 of the other 51 cards pair the first.
    bet = {"offered": "player.pair", "line": [{"when": "player.wins", "pays": 1}]}
    found = session(decks=1, wagers=[("banker", 10), (bet, 34)], coups=5).session
    assert found.expected_staked.exact == 5 * (10 + 34 * Fraction(3, 51))
