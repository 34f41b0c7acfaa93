"""What a new user tries first works, or leads on to what does."""

from fractions import Fraction

import pytest

from tests.helpers import PUBLISHED, matches

NINES = "--bet banker-natural-9 --tags '9=-12 0=1 1=1 2=1 3=1 4=1 5=1 6=1 7=1 8=1'"


def test_help_is_a_command(run):
    assert run.out("help") == run.out("-h")
    assert run.out("help audit") == run.out("audit --help")


def test_flags_may_stand_before_their_command(run):
    assert run.out("--exact chance tie") == run.out("chance tie --exact")
    assert "No such file" in run.error("--check cite none.md")
    assert "catalog has no bet 'tableau'" in run.error("--bet tableau")


def test_the_chance_of_a_bet_is_that_it_wins(run):
    assert run.json("chance banker")["ways"] == PUBLISHED["outcomes"][0]["banker"]
    found = run.json("chance Dragon-7")
    assert found["ways"] == "112633011329024"
    assert found["assumptions"]["condition"] == "the dragon-7 bet wins"


@pytest.mark.parametrize(
    ("line", "hints"),
    [
        ("--seen 'K 5'", ["use --remove"]),
        ("--bet pair", ["'player-pair'", "'banker-pair'"]),
        ("--bet ez", ["'banker-ez'"]),
        ("--bet no-commission", ["'banker-ez'", "'banker-super-6'"]),
        ("--given banker", ["'banker.wins'"]),
        ("removal --stake 100", ["per unit staked"]),
        ("session --bet banker", ["--wager banker=100"]),
        ("session --stake 100", ["--wager banker=100"]),
        ("session banker=100", ["--wager"]),
        ("session --hands 80", ["use --coups"]),
        ("session --value ahead", ["'session.ahead'"]),
        ("session --value expectation", ["'coup.expectation' or 'session.expectation'"]),
        ("advantage card1.value", ["--knowing"]),
        ("advantage --wager banker=1", ["with --bet"]),
        ("chemin --commission 5%", ["even money", "--rules"]),
    ],
)
def test_dead_ends_lead_on(run, line, hints):
    message = run.error(line)
    assert all(hint in message for hint in hints)


def test_knowing_nothing_leads_on(run):
    assert "add --knowing" in run.out("advantage")
    assert "same on every coup" in run.out("advantage --knowing 9")
    assert "--knowing" not in run.out("advantage --knowing card1.value")


def test_a_stake_shows_money(run):
    assert "Expected net on 100\n" in run.out("--stake 100")
    assert run.out("--stake 100 --value banker.expected_net") == "-1.0579"
    assert "-7.6113" in run.out("paytable --stake 100 --bet dragon-7").split("on the stake")[1]


def test_a_decimal_follows_the_digits_asked_for(run):
    line = "--decks 6 --value banker.house_edge.decimal"
    assert float(run.out(line)) == 460294100 / 43594702723
    assert run.out(f"{line} --digits 3") == "0.011"
    assert matches(Fraction(460294100, 43594702723), run.out(f"{line} --digits 40"))


@pytest.mark.parametrize("dealt", [312, 313, 320])
def test_the_break_even_count_does_not_jump_with_the_depth(run, dealt):
    # Eliot Jacobson publishes a trigger of +7 for this count.
    found = run.json(f"count {NINES} --dealt {dealt}")["bets"]["banker-natural-9"]
    assert abs(found["break_even_true_count"]["decimal"] - 7) < 0.5


def test_simulate_finds_its_own_trigger(run):
    found = run.json(f"simulate {NINES} --shoes 50 --seed 1")
    trigger = found["assumptions"]["trigger"]["exact"]
    assert abs(Fraction(trigger) - 7) < 0.5
    assert found == run.json(f"simulate {NINES} --shoes 50 --seed 1 --trigger {trigger}")
    assert "where the bet breaks even" in run.out(f"simulate {NINES} --shoes 5")
