from collections import Counter
from fractions import Fraction

import numpy as np
import pytest

from exact_odds import Shoe, analyze, bet_names, load_bet, removal, simulate
from exact_odds.game.cards import BY_VALUE
from exact_odds.options.shared import OddsOptions
from exact_odds.pricing.assumptions import assume
from exact_odds.questions.simulate.counters import Counter as CardCounter
from exact_odds.questions.simulate.dealing import shuffled
from exact_odds.questions.simulate.estimates import COUPS, GAIN, PLACED, SHOES, moments, ratio
from exact_odds.questions.simulate.scoring import Job, score
from exact_odds.reading.shoes import read_tags
from tests import naive
from tests.helpers import PUBLISHED, ROOT

ENTRY = PUBLISHED["counting"][0]
DRAGON = {"bets": ENTRY["bet"], "tags": ENTRY["tags"], "trigger": ENTRY["trigger"]}


def test_published_dragon_7_count():
    result = simulate(cut_card=ENTRY["cut_card"], shoes=30_000, seed=1, **DRAGON).bets["dragon-7"]
    for name in ("bet_frequency", "average_expectation", "units_per_shoe"):
        published = float(ENTRY[name].rstrip("%")) / (100 if "%" in ENTRY[name] else 1)
        figure = getattr(result, name)
        assert abs(figure.estimate - published) < 3 * figure.standard_error < 0.04 * published


def by_hand(cards, cut_card):
    """The unseen cards before each coup, following the casino's procedure card by card."""
    seen, position, last = [cards[0]], 1 + (naive.VALUE[cards[0]] or 10), False
    while not last:
        last = position >= len(cards) - cut_card
        yield Counter(cards) - Counter(seen), seen
        player, banker = naive.deal(cards[position : position + 6])
        seen = [*seen, *player, *banker]
        position += len(player + banker)


@pytest.mark.parametrize(
    ("bet", "trigger"),
    [("tie", None), ("player", None), ("tie", Fraction(-3, 2)), ("either-pair", Fraction(0))],
)
def test_dealing_and_scoring_by_hand(bet, trigger):
    shoe = Shoe.from_decks(1)
    order = shuffled(shoe, 12, np.random.default_rng(5))
    tags = None if trigger is None else read_tags("5=1 6=2 0=-1", shoe)
    expected = [0, 0, 0]
    for row in order:
        for unseen, seen in by_hand([naive.DECK[place] for place in row], cut_card=11):
            expectation = analyze(unseen, bets=bet).bets[bet].rtp - 1
            running = sum({5: 1, 6: 2, 0: -1}.get(naive.VALUE[card], 0) for card in seen)
            running -= Fraction(1 + 2 - 4, 13) * len(seen)
            bets = running * 52 >= trigger * unseen.total() if tags else expectation > 0
            expected = np.add(expected, [1, bets, bets * float(expectation)])
    counter = tags and CardCounter(tags, ((trigger, 1),), None, None, 0)
    job = Job(assume(OddsOptions(shoe=shoe, bets=bet)), None, {bet: counter}, (11,), 12, 0)
    (sums,) = score(job, order).sums[bet]
    assert expected[1] > 0
    assert sums[SHOES, [COUPS, PLACED, GAIN]] == pytest.approx(expected)


def sums_of(bets, gain):
    return moments(np.array([np.ones(100), np.full(100, 80.0), bets > 0, bets, gain]))


def test_standard_errors():
    gain = np.array([1.0, 4.0, 2.0, 9.0] * 25)
    found = ratio(sums_of(np.ones(100), gain), GAIN, COUPS, scale=100)
    assert found.estimate == pytest.approx(5)
    assert found.standard_error == pytest.approx(gain.std(ddof=1) / 10 * 100 / 80)
    one_without_a_bet = sums_of(np.arange(100.0), gain)
    assert ratio(one_without_a_bet, GAIN, COUPS).standard_error is None


def test_a_few_shoes_get_no_standard_error(run):
    line = "simulate --bet dragon-7 --shoes 2 --seed 1"
    assert "a standard error needs 100" in run.out(line)
    assert run.json(line)["bets"]["dragon-7"]["units_per_shoe"]["standard_error"] is None


@pytest.mark.parametrize(
    ("options", "won"),
    [
        ({"bets": "lucky-6", "tags": "6=-1 7=1 8=1 9=1"}, 0.137),
        ({"bets": "dragon-7", "tags": ENTRY["tags"], "remove": "8=4 9=4"}, 1.08),
    ],
)
def test_tags_that_drift_still_win(options, won):
    (found,) = simulate(seed=1, **options).bets.values()
    assert abs(found.units_per_shoe.estimate - won) < 3 * found.units_per_shoe.standard_error


ON_VALUES = [name for name in bet_names(all=True) if load_bet(name).detail_needed == BY_VALUE]


@pytest.mark.parametrize("bet", [name for name in ON_VALUES if not load_bet(name).has_jackpot][::3])
@pytest.mark.sampled
def test_suggested_tags_do_not_lose(bet):
    game = {"bets": bet, "tableau": load_bet(bet).tableau}
    for suggested in removal(**game).bets[bet].suggested_tags:
        won = simulate(tags=suggested.tags, shoes=500, seed=1, **game).bets[bet].units_per_shoe
        assert won.estimate > -(won.standard_error or 1e-3)


@pytest.mark.slow
def test_one_seed_gives_one_answer_whatever_the_workers():
    from distributed import LocalCluster

    options = {"shoes": 2_500, "seed": 7, "wagers": "banker=1", "risk": "5%", **DRAGON}
    alone = simulate(**options).bets
    assert simulate(jobs=2, **options).bets == alone
    with LocalCluster(
        host="127.0.0.1", n_workers=2, threads_per_worker=2, dashboard_address=None
    ) as cluster:
        assert simulate(scheduler=cluster.scheduler_address, **options).bets == alone
    assert simulate(**options | {"seed": 8}).bets != alone


def test_output_is_labelled(run):
    text = run.out("simulate --shoes 20 --seed 3 --bet dragon-7")
    assert "simulated" in text and "Standard error" in text and "Seed      3" in text
    data = run.json("simulate --shoes 1 --decks 1 --bet perfect-pair --tags 5=1 --trigger 999")
    assert isinstance(data["seed"], int) and data["coups_per_shoe"]["standard_error"] is None
    assert data["bets"]["perfect-pair"]["average_expectation"]["estimate"] is None


def test_an_interrupt_stops_cleanly(run, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("exact_odds.questions.simulate.workers.play", interrupt)
    assert run("simulate") == (130, "", "\nInterrupted; nothing was written.\n")


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("--game dragon-tiger --burn 0 --cut-card 3", "too deep"),
        ("--cut-card 410", "burned"),
        ("--shoe 0=20", "too few"),
        ("--decks inf", "up to 1,450"),
        ("--trigger 1", "needs --tags"),
        ("--tags 5=1 --trigger 1 --running-trigger 1", "Keep one"),
        ("--tags 5=1 --trigger 1 --start 3", "goes with --running-trigger"),
        ("--running-trigger 1", "needs --tags"),
        ("--stake 25 --wager banker=10 --bankroll 30", "which takes 35"),
        ("--risk 0%", "no bankroll is wholly safe"),
        ("--tags 'A-T: 1 2 3'", "3 tags do not run"),
        ("--tags '0 0 0 -1 -1 -1 -1 2 2 0'", "put their order before"),
        ("--tags '8=-1 9=-1' --bet dragon-7", "has no break-even count"),
        ("--exact", "takes no option '--exact'"),
        ("--shoes 0", "1 or more"),
        ("--jobs 2 --scheduler x", "Keep one"),
        (f"--bet {ROOT}/docs/examples/suited-win.toml", "Use --shoes"),
    ],
)
def test_refusals(run, line, reason):
    assert reason in run.error("simulate " + line)
