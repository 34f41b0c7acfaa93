from fractions import Fraction

import numpy as np
import pytest

from exact_odds import analyze, promotion, session
from exact_odds.errors import InputError
from tests.helpers import PUBLISHED, matches


@pytest.mark.parametrize(("bet", "worth"), PUBLISHED["promotion"][0]["match_play"].items())
def test_published_match_play(bet, worth):
    assert matches(promotion(wager={bet: 25}).match_play, worth)


def test_chips_on_banker():
    player, banker = (int(PUBLISHED["outcomes"][0][side]) for side in ("player", "banker"))
    found, won = promotion(rolling="1.25%"), Fraction(19, 20) * banker
    assert found.free_bet == won / (player + banker)
    assert found.dead_chips.value == 1 - found.dead_chips.break_even_rolling == won / player
    assert matches(found.dead_chips.house_edge, "1.1207%")


@pytest.mark.parametrize(
    ("bet", "rate", "rolling"),
    [
        ("banker", 0.2, 0),
        ("player", 0.3, 0),
        ("player", 0.2, 1),
        ("tie", 0.5, 2),
        ("lucky-6", 0.4, 0),
    ],
)
def test_the_best_play_against_value_iteration(bet, rate, rolling):
    lines = analyze(bets=bet).bets[bet].lines
    unit = Fraction(1, 20 if bet == "banker" else 1)
    nets = np.arange(-400, 401) * float(unit)
    leave = worth = np.where(nets < 0, nets * (1 - rate), nets)
    for _ in range(2_000):
        stay = sum(float(ln.probability) * np.roll(worth, -int(ln.pays / unit)) for ln in lines)
        stay += sum(float(ln.probability) for ln in lines if ln.pays < 0) * rolling / 100
        worth = np.where(abs(nets) < 300 * float(unit), np.maximum(leave, stay), leave)
    playing = nets[worth > leave + 1e-9]
    found = promotion(wager={bet: 100}, rebate=f"{100 * rate:.0f}%", rolling=f"{rolling}%").rebate
    assert found.expectation.decimal == pytest.approx(100 * worth[400], rel=1e-9)
    assert float(found.quit_loss) == pytest.approx(100 * (float(unit) - playing[0]))
    assert float(found.quit_win) == pytest.approx(100 * (float(unit) + playing[-1]))


def test_a_rebate_with_rolling(run):
    line = "promotion --wager banker=10000 --rebate 20% --rolling 1.25%"
    assert "worth 5,526.18 to the bettor" in " ".join(run.out(line).split())


def test_a_small_rebate_is_not_worth_playing(run):
    assert "best not to play" in run.out("promotion --rebate 2%")
    assert run.json("promotion --rebate 2%")["rebate"]["expected_coups"]["exact"] == "0"


def test_chips_that_favor_the_bettor_say_so(run):
    assert "favor the bettor." in run.out("promotion --rolling 5%")
    assert "even with no" in run.out("promotion --wager tie=1 --tie-pays 10")
    assert "favor" not in run.out("promotion --rolling 1%")


def test_an_error_names_the_keyword_that_was_used(run):
    with pytest.raises(InputError, match=r"^wager: 'banker' is not"):
        promotion(wager="banker")
    with pytest.raises(InputError, match=r"^wagers: 'banker' is not"):
        session(wagers="banker")
    assert "Error: --wager: " in run.error("promotion --wager banker")


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("--rebate 100%", "never best to stop"),
        ("--rebate 5% --commission 0", "does not lose"),
        ("--rebate 20% --rolling 2%", "without end"),
        ("--rebate 99.99%", "too many different nets"),
        ("--wager banker=1 --wager tie=1", "Keep one"),
    ],
)
def test_refusals(run, line, reason):
    assert reason in run.error(f"promotion {line}")


def test_the_best_play_with_a_fee_against_value_iteration():
    bet = {"fee": "5%", "line": [{"when": "player.wins", "pays": 1}, {"when": "tie", "pays": 0}]}
    ways = [int(PUBLISHED["outcomes"][0][name]) for name in ("player", "tie", "banker")]
    moves = dict(zip((19, -1, -21), ways, strict=True))  # the nets of a wager of 20
    nets = np.arange(-400, 401)
    leave = worth = np.where(nets < 0, nets / 2, nets)
    for _ in range(1_000):
        stay = sum(each / sum(ways) * np.roll(worth, -net) for net, each in moves.items())
        worth = np.where(abs(nets) < 300, np.maximum(leave, stay), leave)
    playing = nets[worth > leave + 1e-9]
    found = promotion(wager=[(bet, 20)], rebate="50%").rebate
    assert (found.quit_loss, found.quit_win) == (1 - playing[0], 1 + playing[-1])
    assert found.expectation.decimal == pytest.approx(worth[400], rel=1e-11)
