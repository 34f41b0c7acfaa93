"""A patron's luck, against stated figures, plain convolution and a counter's log."""

from collections import Counter
from fractions import Fraction
from random import Random

import pytest

from exact_odds import InputError, analyze, luck, session
from exact_odds.bets.payoff import Payoff
from exact_odds.sessions import sums
from tests import naive
from tests.helpers import ROOT

PATRON = ROOT / "tests" / "data" / "verdicts" / "patron.csv"
pytestmark = pytest.mark.filterwarnings("error")


def test_a_patrons_log():
    found = luck(PATRON)
    assert (found.coups, found.net, round(float(found.expectation), 2)) == (
        600,
        1_880_900,
        -66_193.08,
    )
    assert f"{found.at_least.decimal:.6%}" == "0.020659%" and found.at_least.is_tight


@pytest.mark.parametrize(
    "text",
    [
        "bet,stake,coups\nbanker,2000,400\nbanker,10000,150\nplayer,100000,50\n",
        "Mr Lee, March\n\nCoups;Bet;Stake\n400;Banker;2000\n\n150;B;10000,00\n50;PLAYER;100000\n",
    ],
)
def test_a_tally(run, text):
    with open("tally.csv", "w") as file:
        file.write(text)
    assert (
        run.out("luck tally.csv --result 1500000 --digits 6 --value at_least").strip()
        == "0.996142%"
    )
    assert "--result" in run.error("luck tally.csv")


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("most_terms", [10**7, 40_000])
def test_tails_against_plain_convolution(seed, most_terms, monkeypatch):
    random, whole, groups = Random(seed), Counter({0: 1}), []
    for _ in range(5):
        stake, coups = random.randint(1, 40), random.randint(1, 14)
        nets = {-2 * stake: 50, 0: 9, random.choice([1, 2, 16]) * stake: random.randint(5, 50)}
        groups.append((Payoff((Fraction(net, 4), ways) for net, ways in nets.items()), coups))
        for _ in range(coups):
            before, whole = whole, Counter()
            for net, ways in nets.items():
                whole.update({sum + net: each * ways for sum, each in before.items()})
    monkeypatch.setattr(sums, "_MOST_LISTED", 0)
    monkeypatch.setattr(sums, "_MOST_TERMS", most_terms)
    monkeypatch.setattr(sums, "LOOSEST", 1)
    for net in (min(whole) - 1, min(whole), -50, 0, 333, max(whole)):
        least, most = sums.tails(groups, Fraction(net, 4))
        assert (
            least.low
            <= Fraction(sum(n for at, n in whole.items() if at >= net), whole.total())
            <= least.high
        )
        assert (
            most.low
            <= Fraction(sum(n for at, n in whole.items() if at <= net), whole.total())
            <= most.high
        )
        assert least.is_tight or most_terms < 10**7


def dealt(shoes):
    """Each coup, with the true count of Dragon 7's tags before it, and the unseen cards."""
    random, tags = Random(1), {4: -1, 5: -1, 6: -1, 7: -1, 8: 2, 9: 2}
    for shoe in range(shoes):
        cards, running = random.sample(naive.DECK * 8, 416), 0
        while len(cards) > 14:
            player, banker = naive.deal(cards[:6])
            row = {"shoe": shoe, "player": " ".join(player), "banker": " ".join(banker)}
            yield row, running * 52 / len(cards), cards
            running += sum(tags.get(naive.VALUE[card], 0) for card in player + banker)
            cards = cards[len(player + banker) :]


def test_a_counter_shows():
    bet = {"bet": "Dragon 7", "stake": 25}
    found = luck(
        [row | (bet if true >= 4 else {"bet": "", "stake": ""}) for row, true, _ in dealt(300)]
    )
    assert found.as_placed.expectation / found.staked == pytest.approx(0.08, abs=0.012)
    assert found.expectation < 0 and "A counter's bets" in found.to_dict()["summary"][-1]


def test_bets_on_one_coup_are_joint_and_a_bettor_is_chosen():
    coups, rows = list(dealt(1))[:15], []
    for number, (row, _, _) in enumerate(coups):
        for seat, bet, stake in (("Ann", "banker", 100), ("Ann", "tie", 10), ("Bo", "player", 5)):
            rows.append(row | {"coup": number, "seat": seat, "bet": bet, "stake": stake})
    found = luck(rows, bettor="ann")
    alike = session(wagers=["banker=100", "tie=10"], coups=15, result=found.net).session
    assert (found.coups, found.at_least.exact) == (15, alike.at_least.exact)
    edges = [analyze(Counter(cards), bets="tie").bets["tie"].house_edge for *_, cards in coups]
    assert found.as_placed.bets["tie"].expectation == pytest.approx(-10 * sum(edges))
    with pytest.raises(InputError, match="several bettors"):
        luck(rows)
    with pytest.raises(InputError, match="no stake column"):
        luck([row | {"bet": "tie"} for row, _, _ in coups])


def test_a_log_that_runs_backwards_or_skips_coups():
    bet = {"bet": "Dragon 7", "stake": 25}
    rows = [
        row | {"coup": n} | (bet if true >= 4 else {"bet": "", "stake": ""})
        for n, (row, true, _) in enumerate(dealt(30))
    ]
    assert luck(rows[::-1]).as_placed.expectation == pytest.approx(luck(rows).as_placed.expectation)
    assert luck([row for row in rows if row["bet"]]).as_placed is None
    plan = {"side": "follow", "wagers": "player=1"}
    assert (
        session(replay=rows[:90][::-1], **plan).replay == session(replay=rows[:90], **plan).replay
    )
