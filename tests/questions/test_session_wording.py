"""What a session says, as against what it computes."""

import csv
from fractions import Fraction

import pytest

from exact_odds import session
from exact_odds.document.bounded import how_likely
from exact_odds.document.figures import Style
from exact_odds.enclosed import Enclosed
from exact_odds.sessions import methods
from tests.helpers import write_bet

MARTINGALE = "session --wager player=1 --system martingale --bankroll 255"


def words(run, line):
    return " ".join(run.out(line).split())


@pytest.mark.parametrize(
    ("value", "bound", "odds"),
    [
        ("0", "0", "impossible"),
        ("1/3000", "1e-15", "1 in 3,000"),
        ("1/1234567890", "1e-14", "about 1 in 1,230,000,000"),
        ("1/1234567890", "5e-12", "about 1 in 1,200,000,000"),
        ("4e-40", "0", "about 1 in 2.50 x 10^39"),
        ("0", "3e-14", "under 1 in 3 x 10^13"),
        ("1e-9", "5e-10", "under 1 in 600,000,000"),
    ],
)
def test_odds_show_only_proved_digits(value, bound, odds):
    assert how_likely(Enclosed(Fraction(value), Fraction(bound)), Style()).endswith(f"% ({odds})")


@pytest.mark.parametrize(
    ("line", "possible", "impossible"),
    [
        ("--coups 100", "95", "95.01"),
        ("--coups 100", "-100", "-100.01"),
        ("--bankroll 10 --goal 10", "10.9", "10.95"),
        ("--bankroll 10 --goal 10", "-10", "-10.01"),
    ],
)
def test_a_result_out_of_reach_is_impossible(run, line, possible, impossible):
    assert "impossible" not in run.out(f"session {line} --result {possible}")
    assert "(impossible)" in run.out(f"session {line} --result {impossible}")


@pytest.mark.parametrize(
    ("line", "phrase"),
    [
        ("--wager banker=100 --bankroll 50", "50 does not cover the first coup, which takes 100."),
        ("--wager banker=0.001", "loses 0.000011 on average"),
        # An eight-deck tie has a chance of 9.5156%, so at 10 to 1 it is worth 4.6716%.
        ("--wager tie=100 --tie-pays 10", "the expected win is 4.6716% of the total staked, 100."),
        ("--wager tie=100 --tie-pays 10 --rebate 10%", "on top of the 4.6716 that it expects to"),
        ("--wager toss.toml=1 --coups 99 --rebate 10%", "the bettor breaks even"),
        ("--wager toss.toml=1 --goal 100 --risk 50%", "A bankroll of 100 keeps"),
        ("--wager banker=10000 --coups 600", "Expected net -63,474.35 Standard"),
        ("--wager banker=10000 --coups 600", "Total staked, on average 6,000,000 "),
        ("--wager banker=10000 --coups 600 --digits 3", "on average 6,000,000.000 "),
    ],
)
def test_phrases(run, line, phrase):
    write_bet("toss.toml", ("player.first.color == 'red'", 1))
    assert phrase in words(run, f"session {line}")


@pytest.mark.parametrize("command", ["session", "promotion"])
def test_a_fee_is_stated(run, command):
    write_bet("dear.toml", ("player.wins", 1), fee="20%")
    assert "Fee 2 on dear (20%)" in words(run, f"{command} --wager dear.toml=10")
    assert run.json(f"{command} --wager dear.toml=10")["assumptions"]["fee"]["exact"] == "2"
    assert "Fee" not in run.out(command)


def test_a_search_that_is_too_large_does_not_say_impossible(run, monkeypatch):
    monkeypatch.setattr(methods, "MAX_WORK", 500_000_000)
    message = run.error("session --system fibonacci --coups 200 --table-limit 5000 --risk 1%")
    assert "would take too long. A larger bankroll may still do" in message
    assert "fewer --coups" in message and "goal" not in message


def test_wagers_that_never_win_reach_no_goal(run):
    write_bet("never.toml", ("tie", "push"))
    assert "never win" in run.error("session --wager never.toml=1 --goal 5 --risk 5%")


def test_a_heap_is_drawn_in_finer_ranges(run):
    found = session(wagers="player=1", system="martingale", bankroll=255, coups=100).session
    chances = [bar.probability.decimal for bar in found.histogram]
    assert max(chances) < 0.5 and sum(chances) == pytest.approx(1)
    assert f" 50 80.3995% {'#' * 30} Expected" in words(run, f"{MARTINGALE} --goal 50")


def test_csv_has_the_nets(run):
    rows = csv.DictReader(run.out("session --wager banker=100 --format csv").splitlines())
    found = {row["figure"]: row["value"] for row in rows}
    assert (found["coup.nets.2.net"], found["coup.nets.2.probability"]) == ("95.0000", "45.8597%")


def test_a_heap_at_the_goal_is_one_bar():
    plan = {"system": "martingale", "coups": 100, "bankroll": 500, "goal": 100}
    found = session(wagers="banker=10", **plan).session
    tallest = max(bar.probability.decimal for bar in found.histogram)
    assert tallest == pytest.approx(found.goal.decimal)


def test_the_impossible_and_the_rare_read_differently(run):
    rare = " ".join(run.out("session --wager player=1 --coups 40 --bankroll 39").split())
    never = " ".join(run.out("session --wager player=1 --coups 40 --bankroll 41").split())
    # 39 losses in a row, or with one tie among them.
    assert f"{100 * 0.458597**39 * (1 + 39 * 0.095156):.1e}" == "2.9e-11"
    assert "runs out 0.000000000029% of the time" in rare
    assert "runs out 0% of the time" in never


@pytest.mark.filterwarnings("ignore:the wagers are over")
def test_one_coup_is_stated_at_the_table_limit():
    assert set(session(wagers="player=100", table_limit=10, coups=5).coup.nets) == {-10, 0, 10}
