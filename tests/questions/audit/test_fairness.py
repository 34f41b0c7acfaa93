"""Tests of the deal see crooked games, and leave fair ones alone."""

import re
from collections import Counter
from fractions import Fraction
from math import comb, sqrt
from random import Random

import pytest

from exact_odds import analyze, audit
from exact_odds.game.game import Position
from exact_odds.questions.audit.shuffle import at_least, at_most, third_values
from tests import deals, logs, naive


def suspects(rows, **options):
    result = audit(rows, **options)
    assert not result.faults
    found = {test.name for test in result.fairness.tests if test.suspect}
    assert result.fairness.suspect == bool(found)
    return found


@pytest.mark.parametrize(("way", "test"), deals.CROOKED.items())
@pytest.mark.sampled
def test_a_crooked_deal_is_suspect(way, test):
    assert test in suspects(deals.dealt(100, way))


@pytest.mark.parametrize(
    "gaps",
    [
        ("shoe", "coup"),
        ("player", "banker"),
        ("shoe", "coup", "player", "banker", "player_total", "banker_total"),
    ],
)
def test_repeated_shuffles_show_in_less_detail(gaps):
    rows = deals.by_value(deals.dealt(30, "40 shuffles"))
    assert "repeats" in suspects(deals.without(rows, *gaps))


def test_the_same_shoe_again_is_no_other_seat():
    shoe = [row | {"seat": 1} for row in deals.without(deals.dealt(1), "shoe")]
    assert "repeats" in suspects(shoe * 5)


def test_stakes_are_tested_without_cards_or_payouts():
    rows = deals.without(deals.dealt(100, "big wins dealt again"), "player", "banker", "profit")
    with pytest.warns(match="settlement is not checked"):
        assert suspects(rows) == {"stakes"}


def test_rare_big_bets_show_among_seven_seats():
    rows = deals.dealt(100, "big wins dealt again", wagers=deals.seven_seats_and_a_rare_big_bet)
    (test,) = (test for test in audit(rows).fairness.tests if test.suspect)
    assert re.search(r"typically 10\d\d, win", test.message)


@pytest.mark.parametrize(("way", "found"), [(None, set()), ("with replacement", {"copies"})])
def test_two_tables_in_one_log(way, found):
    pairs = zip(deals.dealt(5), deals.dealt(5, way, seed=1), strict=False)
    rows = [row | {"table": at} for pair in pairs for at, row in enumerate(pair)]
    assert suspects(rows) == found


@pytest.mark.parametrize("named", [True, False])
def test_each_run_has_its_own_first_shoe(named):
    rows = [row | {"sim": seed} for seed in range(4) for row in deals.dealt(1, seed=seed)]
    assert not suspects(deals.without(rows, "coup" if named else "sim"))


def test_blank_payouts_on_losses_do_not_look_like_luck():
    rows = [row | {"profit": ""} if float(row["profit"]) < 0 else row for row in deals.dealt(10)]
    assert not audit(rows).fairness.suspect


@pytest.mark.parametrize("seed", range(24))
@pytest.mark.sampled
def test_a_fair_log_is_not_suspect(seed):
    assert not suspects(deals.fair_log(seed))


def test_the_thresholds_add_up_to_the_stated_rate():
    fairness = audit(deals.dealt(1)).fairness
    assert fairness.false_alarm_rate == Fraction(1, 1_000)
    assert sum(test.threshold for test in fairness.tests) == pytest.approx(0.001)


@pytest.mark.parametrize("hits", [0, 1, 7, 29, 30])
def test_tails_are_binomial_sums(hits):
    terms = [comb(30, k) * Fraction(1, 13) ** k * Fraction(12, 13) ** (30 - k) for k in range(31)]
    assert at_least(hits, 30, 1 / 13) == pytest.approx(float(sum(terms[hits:])), rel=1e-9)
    assert at_most(hits, 30, 1 / 13) == pytest.approx(float(sum(terms[: hits + 1])), rel=1e-9)


@pytest.mark.parametrize(("side", "hand"), list(enumerate(["player", "banker"])))
def test_third_cards_are_held_against_the_naive_dealer(side, hand):
    cards, ways = ["Kc", "Qd", "2h", "3s", "3c", "6d", "7h", "9s"], Counter()
    for coup, each in naive.every_coup(cards).items():
        if coup[side][2:]:
            ways[naive.total(coup[side][2:])] += each
    found = third_values(Position(hand, 2), analyze(Counter(cards)).assumptions)
    assert found.tolist() == pytest.approx([ways[value] / ways.total() for value in range(10)])


def test_copies_are_held_against_the_stated_shoe():
    rows = deals.dealt(2)
    assert "copies" in suspects(rows, shoe=dict.fromkeys(deals.naive.DECK, 6))
    assert not suspects(rows)
    assert "copies" in suspects([{"player": "Kh Kh 9c", "banker": "3c 4d"}], shoe=ONE_DECK)


ONE_DECK = dict.fromkeys(deals.naive.DECK, 1)


def test_tens_written_for_every_face_are_values():
    def tens(hand):
        return " ".join("10" if card[0] in "JQK" else card[:-1] for card in hand.split())

    rows = [row | {h: tens(row[h]) for h in ("player", "banker")} for row in deals.dealt(20)]
    assert not suspects(rows)


@pytest.mark.parametrize("gaps", [(), ("coup",)])
def test_the_coup_is_the_observation(gaps):
    coups = deals.dealt(10)
    alone = audit(coups)
    seats = audit(deals.without([row for row in coups for _ in range(7)], *gaps))
    assert (seats.coups, seats.outcomes) == (len(coups), alone.outcomes)
    assert not seats.fairness.suspect
    assert seats.rtp["banker"].tolerance == pytest.approx(alone.rtp["banker"].tolerance)
    stakes = [row["stake"] for row in coups if row["bet"] == "Banker"]
    spread = sqrt(sum(stake**2 for stake in stakes)) / sum(stakes)
    assert alone.rtp["banker"].tolerance == pytest.approx(3 * 0.927372 * spread, rel=1e-5)


DETAIL = ("player", "banker", "player_total", "banker_total")


@pytest.mark.parametrize("gaps", [(), ("coup",), DETAIL, ("coup", *DETAIL)])
def test_seats_in_either_order(gaps):
    coups = deals.without(deals.dealt(5), *gaps)
    for rows in (
        [row | {"seat": seat} for seat in "abc" for row in coups],
        [row | {"seat": seat} for row in coups for seat in "abc"],
    ):
        result = audit(rows)
        assert (result.coups, result.fairness.suspect) == (len(coups), False)


def test_seats_at_different_tables_share_no_coups():
    rows = [row | {"seat": seed} for seed in range(30) for row in deals.dealt(1, seed=seed)]
    assert audit(deals.without(rows, *DETAIL)).coups == len(rows)


def test_one_huge_winning_stake_is_too_short_to_tell():
    rows = [row | {"bet": "Tie", "stake": 1} for row in deals.dealt(10)]
    next(row for row in rows if row["winner"] == "Tie")["stake"] = 1_000
    rows = [row | {"profit": row["stake"] * (8 if row["winner"] == "Tie" else -1)} for row in rows]
    assert audit(rows).rtp["tie"].verdict == "too short to tell"


def test_only_strict_fails_a_suspect_log(run):
    logs.write_csv("crooked.csv", deals.dealt(10, "no kings"))
    logs.write_csv("fair.csv", deals.dealt(10))
    logs.write_csv("bare.csv", deals.without(deals.dealt(1), "player", "banker"))
    names = ("crooked.csv", "fair.csv", "bare.csv")
    assert [run("audit", name).status for name in names] == [0, 0, 0]
    assert [run("audit --strict", name).status for name in names] == [1, 0, 1]
    for name in ("text", "markdown", "latex", "csv", "json"):
        out = run("audit crooked.csv --format", name).out
        assert "Kings: 0 of" in out
        assert "No faults" not in out


def test_replacement_shows_with_no_shoe_column():
    random = Random(1)
    hands = (naive.deal(random.choices(naive.DECK, k=6)) for _ in range(20_000))
    rows = [{"player": " ".join(player), "banker": " ".join(banker)} for player, banker in hands]
    assert "replacement" in suspects(rows)
    assert not suspects(rows, decks="inf")
    (test,) = (test for test in audit(rows).fairness.tests if test.name == "replacement")
    expected = 20_000 * (1 - 408 / 415 * 400 / 414 * 392 / 413)
    assert f"where about {expected:,.0f} are expected" in test.message


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("wagers", [deals.share_of_the_bankroll, *deals.SYSTEMS])
def test_no_way_of_staking_is_suspect(wagers, step):
    assert not suspects(deals.dealt(20, wagers=wagers)[::step])
