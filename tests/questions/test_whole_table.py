"""Several counts, a spread and the table's procedures, against a dealer who scores actual wins."""

from fractions import Fraction
from math import sqrt
from random import Random
from statistics import fmean, stdev

import numpy as np
import pytest
from scipy.stats import binom

from exact_odds import InputError, chance, session, simulate
from tests import naive

DRAGON, PANDA = "A-T: 0 0 0 -1 -1 -1 -1 2 2 0", "A-T: 1 1 -2 -2 -2 -1 -1 -2 4 1"
EZ = {
    "bets": ["dragon-7", "panda-8"],
    "tags": {"dragon-7": DRAGON, "panda-8": PANDA},
    "trigger": {"dragon-7": 4, "panda-8": 11},
}


def is_near(figure, expected, its_error):
    return abs(figure.estimate - expected) < 3 * sqrt(figure.standard_error**2 + its_error**2)


def test_jacobsons_dragon_and_panda_counts():
    run = simulate(**EZ, shoes=20_000, seed=1)
    assert is_near(run.together.net_per_shoe, 0.597 + 0.237, 0.002)
    assert is_near(run.bets["panda-8"].units_per_shoe, 0.237, 0.002)


def test_perfect_play_pays_the_wager_once():
    money = {"stake": 100, "wagers": "banker-ez=25"}
    run = simulate(bets=EZ["bets"], **money, shoes=4_000, seed=1)
    assert is_near(run.together.net_per_shoe, 78.5, 0.5)


def test_a_bet_among_others_has_the_figures_that_it_has_alone():
    among = simulate(**EZ, shoes=600, seed=2).bets["panda-8"]
    assert (
        among == simulate(bets="panda-8", tags=PANDA, trigger=11, shoes=600, seed=2).bets["panda-8"]
    )


TAGS = {"seven": {4: -1, 5: -1, 6: -1, 7: -1, 8: 2, 9: 2}, "tie": {0: 1, 5: -2, 7: -2}}
BETS = {
    "seven": {"line": [{"when": "banker.wins and banker.total == 7", "pays": 8}]},
    "tie": {"line": [{"when": "tie", "pays": 11}, {"when": "margin == 1", "pays": "push"}]},
}
SPREADS = {"seven": {-2: 1, 3: 3}, "tie": {0: 1}}


def actual_nets(shoes, burn=0, last_coup=99, cut_card=14):
    """Yield each one-deck shoe's nets: 3 on Player on every coup, and stakes of 2 on both bets."""
    random = Random(1)
    for _ in range(shoes):
        cards = random.sample(naive.DECK, 52)
        at, seen, nets, is_last = 1 + (naive.VALUE[cards[0]] or 10), cards[:1], [], False
        while not is_last and at + burn + 6 <= 52:
            is_last = at >= 52 - cut_card
            player, banker = naive.deal(cards[at + burn : at + burn + 6])
            lead = naive.total(player) - naive.total(banker)
            wins = {
                "seven": 8 if lead < 0 and naive.total(banker) == 7 else -1,
                "tie": 11 if lead == 0 else 0 if abs(lead) == 1 else -1,
            }
            net = 3 * ((lead > 0) - (lead < 0))
            for key, spread in SPREADS.items() if len(nets) < last_coup else ():
                running = sum(TAGS[key].get(naive.VALUE[card], 0) for card in seen)
                reached = [
                    n for count, n in spread.items() if running * 52 >= count * (52 - len(seen))
                ]
                net += 2 * wins[key] * (reached or [0])[-1]
            nets.append(net)
            seen += player + banker
            at += burn + len(player + banker)
        yield nets


@pytest.mark.parametrize(
    "procedures",
    [
        {},
        {"burn": 2},
        {"last_coup": 3},
        {"cut_card": 0},
        {"burn": 1, "last_coup": 6, "cut_card": 3},
    ],
    ids=str,
)
@pytest.mark.sampled
def test_a_plain_dealer_agrees(procedures):
    play = {"bets": BETS, "tags": TAGS, "spread": SPREADS, "stake": 2, "wagers": "player=3"}
    run = simulate(decks=1, **play, **procedures, pace=50, shoes=8_000, seed=1)
    shoes = list(actual_nets(12_000, **procedures))
    totals, coups, together = list(map(sum, shoes)), list(map(len, shoes)), run.together
    assert is_near(run.coups_per_shoe, fmean(coups), stdev(coups) / sqrt(len(shoes)))
    assert is_near(together.net_per_shoe, fmean(totals), stdev(totals) / sqrt(len(shoes)))
    assert together.standard_deviation.estimate == pytest.approx(np.hstack(shoes).std(), rel=0.02)
    hourly = 50 * together.net_per_shoe.estimate / run.coups_per_shoe.estimate
    assert together.net_per_hour.estimate == pytest.approx(hourly)


def test_a_spread_of_two_is_twice_the_stake():
    shared = {"bets": "dragon-7", "tags": DRAGON, "wagers": "banker=1", "shoes": 1_500, "seed": 1}
    shared |= {"bankroll": 2_000, "risk": "5%", "cut_card": 20}
    spread = simulate(**shared, spread="4=2", stake=5).bets["dragon-7"]
    flat = simulate(**shared, trigger=4, stake=10).bets["dragon-7"]
    assert spread.units_per_shoe.estimate == pytest.approx(2 * flat.units_per_shoe.estimate)
    for name in ("average_expectation", "net_per_shoe", "standard_deviation", "n0", "ruin"):
        for cut in (20, 26):
            ours, theirs = (vars(getattr(play.by_cut_card[cut], name)) for play in (spread, flat))
            assert ours == pytest.approx(theirs, rel=1e-3), name


@pytest.mark.parametrize("beside", [[], ["panda-8"]])
@pytest.mark.parametrize(
    ("key", "terms"),
    [
        ("dragon-7", {"max_win": 1_000}),
        ("banker", {"chip": 1}),
        ("mine", {"jackpot": 900}),
    ],
)
def test_a_spread_is_paid_at_its_own_stake(key, terms, beside):
    mine = {"line": [{"when": "banker.wins and banker.total == 7", "jackpot": "10%"}]}
    bets = {key: mine if key == "mine" else key} | {other: other for other in beside}
    shared = {"bets": bets, "tags": DRAGON, "shoes": 200, "seed": 1, **terms}
    spread, flat = (
        simulate(**shared, spread="4=4", stake=10),
        simulate(**shared, trigger=4, stake=40),
    )
    for ours, theirs in [(spread.bets[key], flat.bets[key]), (spread.together, flat.together)]:
        for name in ("net_per_shoe", "standard_deviation") if ours else ():
            assert getattr(ours, name).estimate == pytest.approx(getattr(theirs, name).estimate)


def test_workers_give_the_one_process_answer():
    options = {**EZ, "burn": 1, "risk": "5%", "shoes": 2_100, "seed": 4}
    assert simulate(**options, jobs=2).to_dict() == simulate(**options).to_dict()


def test_the_text_leads_with_the_total_and_gives_each_bet_a_row(run):
    text = run.out("simulate --bet egalite --level 2 --pace 60 --shoes 300 --seed 1")
    paragraphs = [" ".join(paragraph.split()) for paragraph in text.split("\n\n")]
    assert "each of these 10 bets wins about" in paragraphs[1] and "an hour" in paragraphs[1]
    assert paragraphs[2].count("tie-") == 10 and text.count("\n") < 70


def test_a_bet_that_no_tags_follow_is_left_out_and_named(run):
    result = run("simulate --bet dragon-7 --bet player-pair --level 2 --shoes 20 --format json")
    assert "left out" in result.err and "player-pair" in result.err
    assert '"player-pair"' not in result.out


def test_bets_too_costly_to_price_together_still_get_their_total():
    run = simulate(bets=["lucky-match", "contrast-bonus"], shoes=2, decks=1, seed=1)
    total = sum(bet.units_per_shoe.estimate for bet in run.bets.values())
    assert run.together.net_per_shoe.estimate == pytest.approx(total)
    assert run.together.standard_deviation is None


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("simulate --bet tie --shoes 5 --value tie.net_per_hour.estimate", "figure is null"),
        (f"simulate --bet dragon-7 --tags 'panda-8: {PANDA}'", "'panda-8' is not a chosen bet"),
        ("simulate --bet dragon-7 --level 1 --trigger 'tie: 3'", "Use dragon-7"),
        ("simulate --bet dragon-7 --level 1 --spread '6=2 4=1'", "do not rise"),
        ("simulate --bet dragon-7 --level 1 --spread '4 6'", "is not a spread"),
        ("simulate --bet dragon-7 --level 1 --spread 4=1 --trigger 4", "say twice when to bet"),
        ("simulate --bet dragon-7 --level 1 --spread 4=1 --trigger 'dragon-7: 4'", "for no bet"),
        ("simulate --bet dragon-7 --level 1 --trigger dragon-7=4", '"dragon-7: 4"'),
        ("simulate --bet dragon-7 --level 1 --spread '0=0 4=1'", "the stakes at '0'"),
        ("simulate --bet dragon-7 --level 1 --trigger 4 --trigger 5", "given twice"),
        ("simulate --bet dragon-7 --spread 4=1", "--spread needs --tags"),
        ("session --hours 4", "--hours and --pace go together"),
        ("session --hours 4 --pace 60 --coups 9", "take the place of --coups"),
        ("session --pace 60 --coups 9", "take the place of --coups"),
        ("session --wager player=10 --table-limit 5 --max-win 3", "wager within --table-limit"),
        ("chance tie --coups 9 --after tie", "Keep one"),
    ],
)
def test_bad_input(run, line, cause):
    assert cause in run.error(line)


def test_hours_stand_for_coups():
    assert session(hours="1.5", pace=45).to_dict() == session(coups=68).to_dict()


@pytest.mark.parametrize("coups", [80, 1_000])
def test_how_many_ties_in_so_many_coups(coups):
    tie = Fraction(475627426473216, 4998398275503360)
    times, law = chance(condition="tie", coups=coups).times, binom(coups, float(tie))
    counts = np.arange(coups + 1)
    assert [each.probability.decimal for each in times] == pytest.approx(law.pmf(counts), rel=1e-9)
    assert [each.at_least.decimal for each in times] == pytest.approx(law.sf(counts - 1), rel=1e-9)
    assert times[0].probability.low <= (1 - tie) ** coups <= times[0].probability.high


@pytest.mark.parametrize("form", ["text", "json", "csv"])
def test_every_form_says_when_each_bet_is_placed(run, form):
    line = f"simulate --bet dragon-7 --bet panda-8 --level 2 --shoes 20 --seed 1 --format {form}"
    printed = run(f"{line} --running-trigger 10 --start -3").out
    assert "running count of 10 or more, from a start of -3" in printed
    printed = run(f"{line} --spread 'dragon-7: 4=1 6=2' --trigger 'panda-8: 11'").out
    assert "4=1 6=2" in printed and "true count of 11 or more" in printed


def test_keyed_triggers_from_python():
    play = {"bets": ["dragon-7", "panda-8"], "level": 2, "shoes": 20, "seed": 1}
    by_key = simulate(**play, trigger={"dragon-7": 4, "panda-8": 11})
    assert simulate(**play, trigger=["panda-8: 11", 4]).together == by_key.together
    with pytest.raises(InputError, match="'lucky-6' is not a chosen bet"):
        simulate(**play, trigger={"lucky-6": 4})


def test_one_bets_spread_is_not_said_of_each(run):
    line = "simulate --bet dragon-7 --bet panda-8 --level 2 --shoes 50 --seed 1 --spread "
    assert "stakes 1 to 3 on each of these 2" in run.out(line + "'4=1 9=3'")
    assert "stakes 1 to 3 on these 2" in run.out(line + "'panda-8: 4=1 9=3'")
