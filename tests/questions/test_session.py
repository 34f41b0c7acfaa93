"""Many coups, against a listing of every path and against independently computed figures."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate, product
from math import prod
from random import Random

import numpy as np
import pytest
from scipy.stats import binom

from exact_odds import session
from exact_odds.batch import outcome_ways
from exact_odds.bets.settlement import Payoff
from exact_odds.document.figures import Root, Share, Style
from exact_odds.enclosed import Enclosed
from exact_odds.sessions import unending
from exact_odds.sessions.bankroll import bankroll_for
from exact_odds.sessions.doubling import by_doubling
from exact_odds.sessions.methods import by_listing
from exact_odds.sessions.play import Play
from exact_odds.sessions.stepping import by_stepping, lowest_net
from exact_odds.sessions.systems import load_system
from tests import naive
from tests.helpers import PUBLISHED, matches

FIBONACCI = [1, 1, 2, 3, 5, 8, 13, 21, 34]
# Each system in its own words: the stake at a step, and the step after a win and after a loss.
SYSTEMS = {
    "flat": (lambda n: 1, lambda n: 0, lambda n: 0),
    "martingale": (lambda n: 2**n, lambda n: 0, lambda n: n + 1),
    "paroli": ((1, 2, 4).__getitem__, lambda n: (n + 1) % 3, lambda n: 0),
    "1-3-2-6": ((1, 3, 2, 6).__getitem__, lambda n: (n + 1) % 4, lambda n: 0),
    "dalembert": (lambda n: n + 1, lambda n: max(n - 1, 0), lambda n: n + 1),
    "fibonacci": (FIBONACCI.__getitem__, lambda n: max(n - 2, 0), lambda n: n + 1),
}


def every_path(play, name):
    """The chance of each (net, how it ended, coups played, multiples staked)."""
    stake_at, after_win, after_loss = SYSTEMS[name]
    endings = Counter()
    for path in product(play.payoff, repeat=play.coups):
        net, step, staked = 0, 0, 0
        for played in range(play.coups + 1):
            multiple = min(stake_at(step), (play.table_limit or 10**9) / play.wagered)
            how = "coups"
            if play.goal and net >= play.goal:
                how = "goal"
            elif play.bankroll and play.bankroll + net < multiple * play.wagered:
                how = "ruin"
            if how != "coups" or played == play.coups:
                break
            result = path[played][0]
            net, staked = net + multiple * result, staked + multiple
            step = after_win(step) if result > 0 else after_loss(step) if result < 0 else step
        endings[net, how, played, staked] += prod(chance for _, chance in path)
    return endings


def encloses(figure, truth):
    return figure.low <= truth <= figure.high and figure.is_tight


def random_play(seed, name):
    random = Random(seed)
    win = random.choice([Fraction(19, 10), Fraction(2), Fraction(5_001)])
    payoff = Payoff((Fraction(net), random.randint(1, 10**15)) for net in (win, 0, -2))

    def maybe(low, high):
        return Fraction(random.randint(2 * low, 2 * high), 2) if random.random() < 0.6 else None

    return Play(
        payoff, Fraction(2), 0, load_system(name), maybe(1, 9), 6, maybe(1, 20), maybe(1, 8)
    )


@pytest.mark.parametrize("name", SYSTEMS)
@pytest.mark.parametrize("seed", range(8))
@pytest.mark.sampled
def test_each_method_against_every_path(name, seed):
    play = random_play(seed, name)
    paths = every_path(play, name)

    def mean(of):
        return sum(of(*key) * chance for key, chance in paths.items())

    exact, expected = by_listing(play, play.coups, 10**9), mean(lambda net, *_: net)
    for ending in (exact, by_stepping(play)):
        figures = [
            (ending.ruin, lambda net, how, *_: how == "ruin"),
            (ending.goal, lambda net, how, *_: how == "goal"),
            (ending.coups, lambda net, how, played, _: played),
            (ending.multiples, lambda net, how, _, staked: staked),
            (ending.multiples * play.payoff.mean, lambda net, *_: net),
            (ending.expected_loss, lambda net, *_: max(-net, 0)),
            (ending.chance(low=Fraction(0), ends="(]"), lambda net, *_: net > 0),
            (ending.chance(high=Fraction(-2)), lambda net, *_: net <= -2),
            (ending.variance(Enclosed(expected)), lambda net, *_: (net - expected) ** 2),
        ]
        for figure, of in figures:
            assert encloses(figure, mean(of)) and (ending is not exact or not figure.bound)
        reaching = (n for n, *_ in sorted(paths) if mean(lambda x, *_, n=n: x <= n) >= 0.5)
        assert ending.percentile(Fraction(1, 2)) == next(reaching)


@pytest.mark.parametrize("seed", range(8))
def test_the_lowest_net_against_every_path(seed):
    play = replace(random_play(seed, "flat"), table_limit=None, bankroll=None, goal=None)
    lowest = Counter()
    for path in product(play.payoff, repeat=play.coups):
        lowest[min(accumulate((net for net, _ in path), initial=0))] += prod(p for _, p in path)
    found = lowest_net(play, None, 10**9)
    assert all(encloses(found.chance(net, net), chance) for net, chance in lowest.items())


@pytest.mark.parametrize("risk", ["0", "0.01", "0.3", "1"])
@pytest.mark.parametrize("limit", [None, Fraction(1)])
def test_the_bankroll_for_a_risk_against_every_path(risk, limit):
    play = replace(random_play(1, "flat"), table_limit=limit, bankroll=None, goal=None)

    def ruin(bankroll):
        paths = every_path(replace(play, bankroll=bankroll), "flat")
        return sum(chance for (_, how, *_), chance in paths.items() if how == "ruin")

    least = next(money for money in range(2, 20, 2) if ruin(money) <= Fraction(risk))
    assert bankroll_for(play, Fraction(risk)) == least


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("name", SYSTEMS)
@pytest.mark.sampled
def test_no_path_ends_out_of_reach(name, seed):
    play = random_play(seed, name)
    nets = [net for net, *_ in every_path(play, name)]
    assert not play.is_above_reach(max(nets)) and not play.is_below_reach(min(nets))


@pytest.mark.parametrize("nets", [(1, -1), (19, 0, -20), (1_517, 500, -1_000), (25_000, 40, 7, -1)])
def test_bounds_hold_where_tails_are_dropped(nets):
    weights = zip(
        map(Fraction, nets), (10**7, 10**13, 3 * 10**13, 10**14)[-len(nets) :], strict=True
    )
    play = Play(Payoff(weights), Fraction(1), coups=45 if nets[3:] else 120)
    exact = by_listing(play, play.coups, 10**10)
    for ending in (by_doubling(play), by_stepping(play)):
        assert len(ending.places) < len(exact.places)
        assert encloses(ending.expected_loss, exact.expected_loss.exact)
        for index in range(0, len(exact.places), len(exact.places) // 20):
            net = exact.net(index)
            assert encloses(ending.chance(low=net), exact.chance(low=net).exact)


@pytest.mark.parametrize("name", SYSTEMS)
def test_unending_play_by_three_methods(name):
    payoff = Payoff([(Fraction(3, 2), 4), (Fraction(0), 1), (Fraction(-1), 7)])
    rules = {"table_limit": Fraction(5), "bankroll": Fraction(7), "goal": Fraction(3)}
    play = Play(payoff, Fraction(1), system=load_system(name), **rules)
    exact = unending.by_visits(play, 10**12, or_enclosed=False)
    assert exact.goal.exact + exact.ruin.exact == 1
    for ending in (
        unending.by_visits(play, 0, or_enclosed=True),
        by_stepping(play),
        by_stepping(replace(play, coups=900)),
    ):
        for figure in ("goal", "ruin", "coups", "multiples", "expected_loss"):
            assert encloses(getattr(ending, figure), getattr(exact, figure).exact)


@pytest.mark.parametrize("size", [3, 500])
def test_the_gamblers_ruin(size):
    player, banker = (int(PUBLISHED["outcomes"][0][side]) for side in ("player", "banker"))
    found = session(wagers="player=1", bankroll=size, goal=size).session
    assert encloses(found.goal, 1 / (1 + Fraction(banker, player) ** size))
    assert (found.goal.exact is not None) == (size == 3)
    alone = session(wagers="player=1", bankroll=size).session
    assert encloses(alone.expected_coups, Fraction(size * 4998398275503360, banker - player))
    assert alone.ruin.exact == 1 and alone.percentiles["99"] == -size


def test_a_table_limit_scales_the_variance_by_its_square():
    ways = (int(PUBLISHED["outcomes"][0][side]) for side in ("player", "banker"))
    win, loss = (Fraction(each, 4998398275503360) for each in ways)
    with pytest.warns(match="scaled down"):
        found = session(wagers="player=100", table_limit=10, coups=5).session
    assert found.variance.exact == 5 * 10**2 * (win + loss - (win - loss) ** 2)


def test_a_million_coups_of_one_payout_are_binomial():
    found = session(wagers="dragon-7=1", coups=10**6, result=-70_000).session
    hits, chance = -(-930_000 // 41), 112633011329024 / 4998398275503360
    assert found.at_least.decimal == pytest.approx(binom.sf(hits - 1, 10**6, chance), rel=1e-8)


@pytest.mark.parametrize(
    ("line", "figures"),
    [
        (
            "--wager banker=100 --wager dragon-7=25 --wager player-pair=25 --wager banker-pair=25",
            {"expectation": "-8.1415", "standard_deviation": "221.4974"},
        ),
        (
            "--wager banker=10000 --coups 600 --result 400000 --rebate 10%",
            {
                "ahead": "39.0580%",
                "at_least": "2.0839%",
                "rebate_cost": "12587.69",
                "expectation": "-63474.35",
            },
        ),
        ("--bankroll 10 --goal 10", {"goal": "41.5944%", "expected_coups": "113.7494"}),
        ("--bankroll 20 --coups 200", {"ruin": "17.4280%"}),
        ("--risk 5% --coups 200", {"bankroll_needed": "28.0000"}),
        ("--wager player=1 --system martingale --bankroll 255 --goal 50", {"goal": "80.3995%"}),
        (
            "--wager player=1 --system martingale --bankroll 255 --coups 100 --table-limit 64",
            {"ruin": "10.2755%", "expectation": "-4.5873", "expected_staked": "371.4160"},
        ),
    ],
)
def test_independently_computed_figures(run, line, figures):
    found = run.json(f"session {line}")["session"]
    for name, printed in figures.items():
        figure = found[name]
        assert matches(figure["decimal"] if isinstance(figure, dict) else figure, printed)


def test_one_coup_against_the_naive_dealer():
    cards = ["5c", "5d", "9h", "9h", "Ks", "2c", "4d"]
    offered = {"offered": "player.drew", "line": [{"when": "tie", "pays": 3}]}
    coup = session(Counter(cards), wagers=[("banker", 20), (offered, "2.5")]).coup
    nets, products = Counter(), 0
    for facts, ways in naive.weighted_facts(cards):
        banker = 0 if facts["tie"] else Fraction(19, 20) if facts["banker"].wins else -1
        side = (3 if facts["tie"] else -1) * facts["player"].drew
        nets[20 * banker + Fraction(5, 2) * side] += Fraction(ways, 5_040)
        products += np.array([banker * side, banker, side], object) * Fraction(ways, 5_040)
    assert coup.nets == nets
    assert coup.covariance["banker"]["bet"] == products[0] - products[1] * products[2]


def test_twenty_flat_coups_are_fractions_and_a_tied_percentile_is_settled():
    found = session(wagers={"banker": 100, "dragon-7": "0.37"}, coups=20, bankroll=900).session
    assert found.ahead.exact + found.even.exact + found.behind.exact == 1
    toss = {"line": [{"when": "player.first.color == 'red'", "pays": 1}]}
    assert session(wagers=[(toss, 1)], coups=101).session.percentiles["50"] == -1


def test_a_system_of_your_own(run):
    with open("mine.toml", "w") as file:
        file.write('stakes = [1, 2, 4]\nbeyond = "multiply"\non_win = "restart"\non_loss = 1\n')
    line = "session --bankroll 100 --coups 30 --value session.ruin --exact --system"
    assert run.out(line, "mine.toml") == run.out(line, "Martingale")


def test_no_doubtful_digit_is_shown():
    doubtful = Enclosed(Fraction(123456, 10**6), Fraction(2, 10**5))
    assert Style().text(doubtful) == "0.123"
    assert Style().text(Share(doubtful)) == "12.3%"
    assert Style().text(Root(Enclosed(2, Fraction(1, 1_000)))) == "1.41"


@pytest.mark.slow
def test_one_coup_hardly_affects_the_next():
    # Every value sequence that Banker wins, merged by the cards that it uses.
    card_of = {naive.VALUE[card]: card for card in naive.DECK}
    full, used = np.array([128] + [32] * 9), Counter()
    for opening in product(range(10), repeat=4):
        for rest in product(range(10), repeat=2):
            player, banker = naive.deal([card_of[value] for value in opening + rest])
            size = len(player + banker)
            if not any(rest[size - 4 :]) and naive.total(banker) > naive.total(player):
                used[tuple(sorted((opening + rest)[:size]))] += 1
            if size == 4:
                break
    chances = [
        orders * prod((full[v] - cards[:at].count(v)) / (416 - at) for at, v in enumerate(cards))
        for cards, orders in used.items()
    ]
    ways = outcome_ways([full - np.bincount(cards, minlength=10) for cards in used])
    assert matches(np.average(ways[:, 1] / ways.sum(axis=1), weights=chances), "45.8596%")


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("--goal 5", "Add --bankroll or --coups"),
        ("--bankroll 5 --wager player=1 --shoe 0=4,9=2", "are fair"),
        ("--risk 5%", "Add --coups or --goal"),
        ("--risk 5% --bankroll 3 --coups 9", "Keep one"),
        ("--risk 1% --goal 20 --wager player=1", "The lowest is 42.07"),
        ("--risk 1e-18% --coups 800", "finely enough"),
        ("--system martingale --bankroll 255", "Add --coups (the most to play) or --goal"),
        (
            "--system martingale --bankroll 25500 --goal 10000",
            "a limit on --coups, a smaller --goal",
        ),
        ("--wager banker", "BET=AMOUNT"),
        ("--wager banker=-1", "above 0"),
        ("--wager all=1", "not one bet"),
        ("--coups 5000 --exact", "digits"),
        ("--bankroll 10 --goal 10 --exact", "digits"),
        ("--coups 100000 --wager banker=100 --wager dragon-7=0.37", "rounder amounts"),
        ("--coups 1000 --system martingale", "--table-limit"),
        ("--coups 9 --system martingal", "Did you mean 'martingale'"),
        ("--coups 9 --system paroli --chip 1", "never change"),
        ("--rebate 110%", "0% to 100%"),
    ],
)
def test_refusals(run, line, reason):
    assert reason in run.error(f"session {line}")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("system", "ahead"),  # as release 0e64c9f gives them, within 3e-10
    [("martingale", 0.1465744066), ("fibonacci", 0.1385250157)],
)
def test_a_wide_session_is_still_within_a_tight_bound(system, ahead):
    wagers = {"banker": 25, "dragon-7": 5}
    figures = session(wagers=wagers, bankroll=500, coups=200, system=system).session
    assert abs(figures.ahead.decimal - ahead) <= figures.ahead.error_bound + 4e-10
    assert max(figures.ahead.error_bound, figures.ruin.error_bound) < 1e-8
    assert figures.expected_coups.error_bound < 1e-8 * figures.expected_coups.decimal
