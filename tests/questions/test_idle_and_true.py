"""Options that reach nothing say so, and sentences are true of their input."""

import pytest

from exact_odds import InputError, session

METER = "--meter-seed 10000 --contribution 20%"


def test_each_tableau_has_its_own_mean_meter(run):
    line = f"tableau --against 7-up --bet dragon-dragon {METER}"
    assert run.out(line, "--value", "against.bets.dragon-dragon.house_edge") == "50.9926%"


def test_a_bankroll_too_small_for_the_first_bet_of_a_side_rule(run):
    said = " ".join(run.json("session --side follow --bankroll 0.5 --coups 1")["summary"])
    assert "once the rule for sides calls for a bet, as it does 90.4844% of the time" in said
    assert "nothing is played" not in said


def test_a_system_that_opens_with_more_than_one_stake_has_an_effect(run):
    assert run("session --system labouchere").err == ""
    assert "no effect" in run("session --system martingale").err


def test_both_spellings_of_wagers_are_refused():
    with pytest.raises(InputError, match="another spelling"):
        session(wager="banker=1", wagers="banker=2")


@pytest.mark.parametrize("zero", ["0.00", "0/1", "$0"])
def test_an_empty_meter_in_any_spelling(run, zero):
    assert run.out("--bet dragon-dragon --jackpot", zero) == run.out(
        "--bet dragon-dragon --jackpot 0"
    )


def test_a_simulated_wager_feeds_its_meter_as_in_a_session(run):
    wager = f"--wager dragon-dragon=2 {METER}"
    simulated = run.json(f"simulate --bet dragon-7 --shoes 5 --seed 1 {wager}")
    assert (
        simulated["assumptions"]["jackpot"]
        == run.json(f"session {wager}")["assumptions"]["jackpot"]
    )


@pytest.mark.parametrize(
    ("more", "words"), [("", "nothing is at risk"), ("--wager banker=1", "ruins any bankroll")]
)
def test_a_bankroll_where_no_bet_is_placed(run, more, words):
    line = f"simulate --bet banker --tags 4=1 --trigger 400 --shoes 5 --bankroll 100 {more}"
    assert words in " ".join(run.json(line)["bets"]["banker"]["summary"])


@pytest.mark.parametrize("conditions", ["tie", "tie banker.wins"])
def test_a_condition_that_is_always_ignored(run, conditions):
    said = run(f"streak {conditions} --ignore tie --length 2 --coups 10").err
    assert "every coup that meets 'tie'" in said


@pytest.mark.parametrize(
    ("line", "idle"),
    [
        ("--exact --value banker.standard_deviation", "--exact"),
        ("--format json --digits 2", "--digits"),
        ("deal '9 K K 7' --digits 2", "--digits"),
        ("--digits 4", None),
        ("--exact --value banker.house_edge", None),
    ],
)
def test_a_way_to_show_figures_that_reaches_none(run, line, idle):
    said = run(line).err
    assert f"{idle} has no effect" in said if idle else not said
