"""What a counter wins and risks, against published cases and a dealer who scores actual wins."""

import shlex
from fractions import Fraction
from math import sqrt
from random import Random
from statistics import fmean, pstdev, stdev

import numpy as np
import pytest

from exact_odds import removal, simulate
from exact_odds.sessions.tails import WinningWalk
from tests import naive

TAGS = "4=-1 5=-1 6=-1 7=-1 8=2 9=2"
DRAGON = {"bets": "dragon-7", "tags": TAGS}


def is_near(figure, expected, rounding):
    return abs(figure.estimate - expected) < 3 * figure.standard_error + rounding


def test_the_dragon_7_count():
    found = simulate(**DRAGON, trigger=4, bankroll=500, shoes=20_000, seed=1).bets["dragon-7"]
    assert is_near(found.standard_deviation, 1.99, 0.005)
    assert is_near(found.desirability_index, 3.7, 0.05) and is_near(found.n0, 74_000, 500)
    assert is_near(found.ruin, 0.142, 0.0005)
    assert found.score.estimate == pytest.approx(found.desirability_index.estimate**2)


def test_stephen_hows_running_count():
    count = {"tags": f"1=1 {TAGS}", "start": -32, "running_trigger": 1, "cut_card": 16}
    run = simulate(bets="dragon-7", **count, shoes=20_000, seed=1)
    found = run.bets["dragon-7"]
    assert is_near(found.units_per_shoe, 0.542, 0.001)
    assert is_near(found.bet_frequency, 6.91 / run.coups_per_shoe.estimate, 0.0001)


@pytest.mark.parametrize("wagers", [None, "banker=3"])
def test_a_row_is_the_run_with_that_trigger_or_cut(wagers):
    shared = {**DRAGON, "stake": 5, "wagers": wagers, "shoes": 600, "seed": 3}
    found = simulate(**shared, trigger=4).bets["dragon-7"]
    assert min(found.by_trigger) == 3 and [*found.by_cut_card] == [14, 26, 52, 78, 104]
    assert all(row.shoes_bet_on >= 100 for row in found.by_trigger.values())
    for row, other in (
        (found.by_trigger[6], {"trigger": 6}),
        (found.by_cut_card[52], {"trigger": 4, "cut_card": 52}),
    ):
        alone = simulate(**shared, **other).bets["dragon-7"]
        for name in ("bet_frequency", "net_per_shoe", "standard_deviation"):
            assert vars(getattr(row, name)) == pytest.approx(vars(getattr(alone, name)))


def actual_nets(shoes, random):
    """Each coup of two decks: 1 on Player, and 2 on a Banker 7 that pays 50, at a count of 2."""
    tags = {4: -1, 5: -1, 6: -1, 7: -1, 8: 2, 9: 2}
    for _ in range(shoes):
        cards = random.sample(naive.DECK * 2, 104)
        at, last = 1 + (naive.VALUE[cards[0]] or 10), False
        running, unseen = tags.get(naive.VALUE[cards[0]], 0), 103
        while not last:
            last = at >= 104 - 14
            player, banker = naive.deal(cards[at : at + 6])
            lead = naive.total(player) - naive.total(banker)
            hits = lead < 0 and naive.total(banker) == 7 and len(banker) == 3
            yield (lead > 0) - (lead < 0) + (running * 52 >= 2 * unseen) * (100 if hits else -2)
            running += sum(tags.get(naive.VALUE[card], 0) for card in player + banker)
            at, unseen = at + len(player + banker), unseen - len(player + banker)


@pytest.mark.slow
def test_a_plain_dealer_agrees():
    bet = {
        "name": "seven",
        "line": [{"when": "banker.wins and banker.total == 7 and banker.drew", "pays": 50}],
    }
    money = {"stake": 2, "wagers": "player=1", "bankroll": 300}
    run = simulate(decks=2, bets=bet, tags=TAGS, trigger=2, **money, shoes=20_000, seed=1)
    found, nets = run.bets["seven"], np.array(list(actual_nets(12_000, Random(1))))
    mean, error = (
        found.net_per_shoe.estimate / run.coups_per_shoe.estimate,
        nets.std() / sqrt(len(nets)),
    )
    assert abs(nets.mean() - mean) < 3 * error < mean / 3
    assert nets.std() == pytest.approx(found.standard_deviation.estimate, rel=0.03)
    random, held = np.random.default_rng(1), np.full(2_000, 300)
    for _ in range(40):  # by then the survivors are far from ruin
        paths = held[:, None] + random.choice(nets, (len(held), 200)).cumsum(axis=1)
        held = paths[paths.min(axis=1) >= 3, -1]
    assert 1 - len(held) / 2_000 == pytest.approx(found.ruin.estimate, abs=0.05)


@pytest.mark.parametrize("chances", [{-1: 0.97, 40: 0.03}, {-7: 0.3, -2: 0.3, 1: 0.1, 11: 0.3}])
def test_ruin_against_a_long_walk(chances):
    alive, walk = np.zeros(4_000), WinningWalk({Fraction(net): p for net, p in chances.items()})
    ruin = np.concatenate([np.ones(10), alive])
    for _ in range(20_000):
        ruin[10:-50] = sum(p * ruin[10 + net : net - 50] for net, p in chances.items())
    for cushion in (0, 3, 50, 200):
        assert walk.ruin(Fraction(cushion)) == pytest.approx(ruin[10 + cushion], rel=1e-4)
    assert walk.cushion_for(0.05) == np.argmax(ruin[10:] <= 0.05)


def test_standard_errors_match_the_scatter_over_seeds():
    options = {**DRAGON, "decks": 2, "trigger": 4, "bankroll": 300, "risk": "5%", "shoes": 1_000}
    runs = [simulate(**options, seed=seed).bets["dragon-7"] for seed in range(60)]
    for name in ("net_per_shoe", "standard_deviation", "n0", "score", "ruin", "bankroll_needed"):
        figures = [getattr(run, name) for run in runs]
        stated = [each.standard_error for each in figures]
        assert stdev(each.estimate for each in figures) == pytest.approx(fmean(stated), rel=0.25)
        assert pstdev(stated) < fmean(stated) / 3


def test_a_losing_play_has_no_index(run):
    line = f"simulate --bet dragon-7 --tags '{TAGS}' --trigger 0 --bankroll 99 --risk 5% --seed 1"
    found = run.json(line, "--shoes", "500")["bets"]["dragon-7"]
    assert found["ruin"]["estimate"] == 1 and "loses about" in found["summary"][0]
    assert [found[key] for key in ("n0", "score", "bankroll_needed")] == [None] * 3


def test_a_bet_that_never_favors_gets_a_sentence(run):
    text = run.out("simulate --tags 5=1 --bet tie --shoes 10")
    assert "no count favors" in text and "Standard error" not in text


@pytest.mark.parametrize(
    "row",
    [
        "A-T: 0 0 0 -1 -1 -1 -1 2 2 0",
        "ace to ten: (0, 0, 0, \u22121, \u22121, -1, -1, +2, +2, 0)",
        "0..9: 0 0 0 0 -1 -1 -1 -1 2 2",
        "2-A: 0 0 -1 -1 -1 -1 2 2 0 0",
        "A-K: 0 0 0 -1 -1 -1 -1 2 2 0 0 0 0",
        "9-0: 2 2 -1 -1 -1 -1 0 0 0 0",
    ],
)
def test_tags_in_a_row(row):
    fit = removal(bets="dragon-7", tags=row).bets["dragon-7"].given_tags.betting_correlation
    assert fit == removal(**DRAGON).bets["dragon-7"].given_tags.betting_correlation


def test_removal_gives_a_command_that_works(run):
    text = run.out("removal --bet player-pair --bet tie --tie-pays 9 --decks 6")
    assert "perfect play" in text
    pairs, tie = (
        line.split("baccarat-odds ")[1] for line in text.splitlines() if "baccarat-odds " in line
    )
    assert shlex.split(pairs) == ["simulate", "--decks", "6", "--bet", "player-pair"]
    assert "9 to 1" in run.out(tie, "--shoes", "10")
