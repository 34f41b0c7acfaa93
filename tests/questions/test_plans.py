"""Systems, sides, deals and wide sessions, against a listing of every path."""

from collections import Counter
from fractions import Fraction
from itertools import product
from math import prod
from random import Random

import pytest

from exact_odds import promotion, session
from exact_odds.bets.settlement import Payoff
from exact_odds.questions.promotion import Stopping
from exact_odds.sessions import scattered
from exact_odds.sessions.methods import by_listing
from exact_odds.sessions.play import Play
from exact_odds.sessions.rebates import Tier
from exact_odds.sessions.stepping import by_stepping, by_trimming
from exact_odds.sessions.systems import load_system
from tests.helpers import PUBLISHED

F = Fraction
NETS = {"player": {"P": 1, "B": -1, "T": 0}, "banker": {"P": -1, "B": F(19, 20), "T": 0}}
PATTERNS = {"PP": "banker", "P": "player", "PBB": "player"}


def stakes_of(name):
    """Each system in its own words: it is sent whether the last stake won."""
    while name == "labouchere":
        line = [1, 2, 3]
        while line:
            stake = line[0] + (line[-1] if len(line) > 1 else 0)
            line = line[1:-1] if (yield stake) else [*line, stake]
    while name == "oscars-grind":
        up, stake = 0, 1
        while up < 1:
            won = yield stake
            up += stake if won else -stake
            stake = min(stake + 1, 1 - up) if won else stake
    stake = 1
    while True:
        stake = 1 if (yield stake) or name == "flat" else 2 * stake


def played(winners, name, patterns, bankroll, goal, hands=("player", "banker")):
    """The net, how it ended, the coups played, what was staked on `hands`, and the lowest net."""
    system, history, nets, staked = stakes_of(name), "", [0], 0
    stake = next(system)
    for winner in [*winners, None]:
        matches = [each for each in patterns if history.endswith(each)]
        side = patterns[max(matches, key=len)] if matches else None
        ruined = side and bankroll + nets[-1] < stake
        if nets[-1] >= goal or ruined or not winner:
            how = "goal" if nets[-1] >= goal else "ruin" if ruined else "log"
            return nets[-1], how, len(nets) - 1, staked, min(nets)
        nets.append(nets[-1] + (stake * NETS[side][winner] if side else 0))
        staked, history = staked + stake * (side in hands), history + winner.replace("T", "")
        stake = system.send(NETS[side][winner] > 0) if side and winner != "T" else stake


def encloses(figure, truth):
    return figure.low <= truth <= figure.high


@pytest.mark.parametrize("name", ["flat", "martingale", "labouchere", "oscars-grind"])
@pytest.mark.parametrize("patterns", [None, PATTERNS])
def test_each_method_against_every_path(name, patterns):
    found = session("0=3 5=2 9=2", system=name, side=patterns, coups=6, bankroll=11, goal=7)
    chance = {"B": found.coup.nets[F(19, 20)], "P": found.coup.nets[-1], "T": found.coup.nets[0]}
    second_hand = [*found.play.sides.results][1:] if patterns else []
    ends, on_second_hand = Counter(), 0
    for path in product("PBT", repeat=6):
        game, likelihood = (
            (path, name, patterns or {"": "banker"}, 11, 7),
            prod(map(chance.get, path)),
        )
        ends[played(*game)] += likelihood
        on_second_hand += likelihood * played(*game, second_hand)[3]

    def mean(of):
        return sum(of(*end) * p for end, p in ends.items())

    assert encloses(found.session.expectation, mean(lambda net, *_: net))
    assert encloses(found.session.expected_staked, mean(lambda *end: end[3]))
    play, exact = found.play, by_listing(found.play, 6, 10**9)
    for ending in (
        exact,
        by_stepping(play),
        by_trimming(play, None, 10**9),
        scattered.by_scattering(play, None),
    ):
        assert encloses(ending.ruin, mean(lambda _, how, *rest: how == "ruin"))
        assert encloses(ending.goal, mean(lambda _, how, *rest: how == "goal"))
        assert encloses(ending.coups, mean(lambda *end: end[2]))
        assert encloses(ending.on_second_side, on_second_hand)
        assert encloses(ending.expected_loss_from(F(3)), mean(lambda net, *_: -net * (net <= -3)))


@pytest.mark.parametrize("rules", [{"bankroll": F(300)}, {}, {"table_limit": F(32)}])
def test_the_truth_is_inside_the_bound_of_what_was_dropped(rules, monkeypatch):
    payoff = Payoff([(F(-1), 55), (F(1), 43), (F(5), 2)])
    play = Play(payoff, F(1), system=load_system("martingale"), coups=24, **rules)
    monkeypatch.setattr(scattered, "_NEGLIGIBLE", 1e-7)
    exact, loose = by_listing(play, 24, 10**9), scattered.by_scattering(play, None)
    assert loose.slack.missing > 1e-6
    for name in ("ruin", "coups", "multiples", "expected_loss"):
        assert encloses(getattr(loose, name), getattr(exact, name).exact)
    mean = exact.multiples * payoff.mean
    assert "bankroll" in rules or encloses(loose.variance(mean), exact.variance(mean).exact)


@pytest.mark.parametrize(
    ("line", "path", "shown"),
    [
        ("--wager player=1 --system labouchere --bankroll 30 --goal 6", "goal", "79.0676%"),
        ("--wager player=1 --system oscars-grind --bankroll 30 --goal 10", "goal", "69.6162%"),
        ("--side follow --coups 80", "ahead", "45.7644%"),
        ("--side follow --coups 80 --digits 6", "expectation", "-0.903570"),
        (
            "--wager banker=25 --wager dragon-7=5 --system martingale --bankroll 500 --coups 200"
            " --digits 2",
            "ruin",
            "97.44%",
        ),
        ("--wager banker=12.37 --wager tie=1.13 --coups 300 --digits 2", "expectation", "-87.94"),
        ("--coups 1000000 --bankroll 10", "ruin", "100.0000%"),
    ],
)
@pytest.mark.sampled
def test_stated_figures(run, line, path, shown):
    assert run.out("session", *line.split(), "--value", f"session.{path}").strip() == shown


def test_oscars_grind_as_published():
    system = load_system("oscars-grind")
    for results, stakes in PUBLISHED["system"][-1]["stakes"].items():
        state = system.start
        for result, stake in zip(results, stakes.split(), strict=True):
            assert system.stake(state, None) == int(stake)
            state = system.after(state, result == "W", None)


def test_a_winning_game_is_the_gamblers_ruin():
    found = session(commission="0%", bankroll=20, result=10**9)
    odds = found.coup.nets[-1] / found.coup.nets[1]
    assert encloses(found.session.ruin, odds**20) and encloses(found.session.at_least, 1 - odds**20)
    assert found.session.expectation is found.session.percentiles["99"] is None
    needed = session(commission="0%", risk="5%").session.bankroll_needed
    assert odds**needed <= F(1, 20) < odds ** (needed - 1)


def test_a_limit_that_is_hardly_reached_changes_little():
    bet = {"line": [{"when": "player.wins", "pays": 1}]}
    found = session(wagers=[(bet, 1)], bankroll=10, coups=30_000)
    stepped = by_stepping(found.play)
    assert abs(found.session.expected_coups.value - stepped.coups.value) < 1e-8


@pytest.mark.parametrize("name", ["martingale", "labouchere", "oscars-grind"])
@pytest.mark.parametrize("bankroll", [9, 500])
def test_a_replay(name, bankroll):
    winners = "PPBTBPPPBBTPBPPBBPPPP"
    log = [{"winner": winner} for winner in winners]
    found = session(replay=log, system=name, side=PATTERNS, bankroll=bankroll, goal=12)
    replay = found.replay
    assert (replay.net, replay.ended, replay.coups, replay.staked, replay.lowest) == played(
        winners, name, PATTERNS, bankroll, 12
    )
    assert (found.play.coups, found.asked.result) == (len(winners), replay.net)


def test_what_cannot_happen_is_not_merely_rare():
    broke = session(wagers="banker=100", bankroll=500, result=0).session
    assert broke.ahead.exact == broke.at_least.exact == 0
    assert session(wagers="tie=1", bankroll=10, goal=200).session.even.exact == 0
    assert session(wagers="banker=25", bankroll=330, coups=200).session.histogram[0].low >= -330


def test_the_likely_range_holds_nine_in_ten():
    found = session(coups=12)
    low, high = found.session.likely_range
    whole = sum([found.coup.payoff] * 11, found.coup.payoff)
    assert (
        whole.chance(lambda net: low <= net <= high)
        >= 0.9
        > whole.chance(lambda net: low < net < high)
    )


def test_a_deal_in_a_session():
    found = session(wagers="player=100", coups=8, rebate=["5%@100", "10%@400"], rolling="1%")
    whole = sum([found.coup.payoff] * 7, found.coup.payoff)
    back = whole.map(lambda net: -net * (F(1, 10) if net <= -400 else F(1, 20) * (net <= -100)))
    assert found.session.rebate_cost.exact == back.mean and found.session.break_even_rebate is None
    assert found.session.rolling_cost.exact == 8 * found.coup.nets[-100]


@pytest.mark.parametrize(
    ("deal", "worth"),
    [
        ({"wager": "banker=10000", "rebate": "20%", "rolling": "1.25%"}, 5_526.18),
        ({"wager": "banker=10000", "rebate": "20%", "min_coups": 20}, 2_156.71),
        ({"wager": "banker=100000", "rebate": "5%@100000 10%@300000 15%@500000"}, 10_827.19),
    ],
)
def test_stated_deals(deal, worth):
    assert round(promotion(**deal).rebate.expectation.decimal, 2) == worth


@pytest.mark.parametrize("least", [0, 1, 5])
@pytest.mark.sampled
def test_the_best_play_against_value_iteration(least):
    payoff, reward = Payoff([(F(-2), 38), (F(-1), 20), (F(2), 40), (F(0), 2)]), F(1, 100)
    tiers = (Tier(F(1), F(2, 5)), Tier(F(30), F(3, 5)))
    nets = range(-90, 40)
    leave = {net: net * (0.4 if net <= -30 else 0.6 if net < 0 else 1) for net in range(-99, 99)}

    def better(values, instead):
        on = {n: float(reward) + sum(float(p) * values[n + x] for x, p in payoff) for n in nets}
        return instead | {net: max(on[net], instead[net]) for net in nets}

    values = leave
    for _ in range(400):
        values = better(values, leave)
    playing = [net for net in nets if values[net] > leave[net] + 1e-9]
    for _ in range(least):
        values = better(values, {net: net for net in leave})
    found = Stopping(Play(payoff, F(2)), tiers, reward).policy(least)
    assert found.expectation.decimal == pytest.approx(values[0], abs=1e-7)
    if ranges := [(ends["above"], ends["below"]) for ends in found.play_on]:
        assert [n for low, high in ranges for n in range(int(low) + 1, int(high))] == playing
        assert len(ranges) == 2


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("session --side follow", "Add --coups"),
        ("session --side PX=banker --coups 5", "no pattern"),
        ("session --side follow --wager tie=1 --coups 5", "exactly one"),
        ("session --replay log.csv --coups 5", "sets --coups"),
        ("session --replay log.csv --wager dragon-7=1", "columns named player and banker"),
        ("session --no-header", "Add --replay"),
        ("session --rebate 5% --rebate 10%", "same loss"),
        ("promotion --rebate 10%@100 --rebate 5%@200", "lower rate"),
        ("promotion --min-coups 5", "Add --rebate"),
        ("promotion --rebate 5%@1 --rebate 60%@9 --rolling 1.25%", "without end"),
    ],
)
def test_refusals(run, line, reason):
    with open("log.csv", "w") as log:
        log.write("winner\nP\nB\nB\n")
    assert reason in run.error(line)


def test_a_replay_stands_alone_if_its_plan_has_too_many_states():
    winners = "PPBTBPPPBBTPBPPBBPPPP" * 4
    found = session(replay=[{"winner": each} for each in winners], system="labouchere").to_dict()
    assert found["session"] is None
    assert (
        F(found["replay"]["net"]["exact"])
        == played(winners, "labouchere", {"": "banker"}, 10**9, 10**9)[0]
    )


def test_a_win_that_cannot_be_reached_is_no_point_to_leave_at():
    assert (
        promotion(wager="banker=1000", rebate="20%", min_coups=3).rebate.early_quit_wins
        == [None] * 3
    )


@pytest.mark.parametrize("system", ["labouchere", "oscars-grind"])
@pytest.mark.sampled
def test_a_shoe_on_banker_agrees_with_a_plain_simulation(system):
    found = session(wagers="banker=1", system=system, bankroll=20, coups=60).session
    random, ruined, runs = Random(1), 0, 4_000
    for _ in range(runs):
        path = random.choices("PBT", [0.446247, 0.458597, 0.095156], k=60)
        ruined += played(path, system, {"": "banker"}, 20, 10**9)[1] == "ruin"
    assert found.ruin.error_bound < 1e-6
    assert found.ruin.decimal == pytest.approx(ruined / runs, abs=4 * 0.5 / runs**0.5)
