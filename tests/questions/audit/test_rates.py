"""The rates that an audit sets beside the exact ones, on logs whose rates are known."""

from collections import Counter
from fractions import Fraction
from math import sqrt

import pytest

from exact_odds import audit
from tests import logs, naive

CARDS = ["Ac", "2d", "4h", "4s", "6c", "7d", "Kh"]
SHOE = Counter(CARDS)
COUPS = list(naive.every_coup(CARDS).elements())


def winner(coup):
    player, banker = map(naive.total, coup)
    return "tie" if player == banker else "player" if player > banker else "banker"


CHANCES = {name: Fraction(n, len(COUPS)) for name, n in Counter(map(winner, COUPS)).items()}
EXAMPLE = {winner(coup): coup for coup in COUPS}


def row(coup, **more):
    return {"player": " ".join(coup[0]), "banker": " ".join(coup[1]), **more}


def audited(tmp_path, rows, **options):
    result = audit(logs.write_csv(tmp_path / "log.csv", rows), shoe=SHOE, **options)
    assert not result.faults  # a rate is never a fault
    return result


@pytest.mark.parametrize(("rounds", "verdict"), [(5, "within"), (1, "too short to tell")])
def test_a_log_of_every_draw_has_the_exact_rates(tmp_path, rounds, verdict):
    result = audited(tmp_path, map(row, COUPS * rounds))
    size = 5_040 * rounds
    for name, chance in CHANCES.items():
        rate = result.outcomes[name]
        assert (rate.observations, rate.observed, rate.exact) == (size, chance, chance)
        assert rate.tolerance == pytest.approx(3 * sqrt(chance * (1 - chance) / size))
        assert rate.verdict == verdict


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(("errors", "verdict"), [(2.9, "within"), (3.1, "outside")])
def test_the_verdict_turns_at_three_standard_errors(tmp_path, sign, errors, verdict):
    size, chance = 24_000, CHANCES["player"]
    wins = round(size * chance + sign * errors * sqrt(size * chance * (1 - chance)))
    rows = [row(EXAMPLE["player"])] * wins + [row(EXAMPLE["banker"])] * (size - wins)
    rate = audited(tmp_path, rows).outcomes["player"]
    assert (rate.observed, rate.verdict) == (Fraction(wins, size), verdict)


@pytest.mark.parametrize(("size", "verdict"), [(400, "outside"), (12, "too short to tell")])
def test_a_game_that_banker_always_wins(tmp_path, size, verdict):
    result = audited(tmp_path, [row(EXAMPLE["banker"])] * size)
    assert {rate.verdict for rate in result.outcomes.values()} == {verdict}
    assert (result.rtp["player"].observed, result.rtp["player"].verdict) == (0, verdict)


# Less commission, stakes of 10 and 25 win 9.50 and 23.75.
@pytest.mark.parametrize(
    ("rounding", "small", "large"), [("down", 9, 23), ("up", 10, 24), ("nearest", 10, 24)]
)
def test_each_stake_is_rounded_in_the_exact_return(tmp_path, rounding, small, large):
    wagers = [("banker", 10, small), ("banker", 25, large), ("player", 10, -10)]
    rows = [row(EXAMPLE[won], bet="Banker", stake=stake, profit=net) for won, stake, net in wagers]
    rate = audited(tmp_path, rows, chip=1, rounding=rounding).rtp["banker"]
    assert rate.exact == 1 + CHANCES["banker"] * (2 * small + large) / 45 - CHANCES["player"]
    assert rate.observed == 1 + Fraction(small + large - 10, 45)
