"""A patron's luck, against stated figures, plain convolution and a counter's log."""

from collections import Counter
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest

from exact_odds import InputError, analyze, audit, luck, session
from exact_odds.bets.settlement import Payoff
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


def a_counters_rows(cover=0):
    """Banker on every coup, and Dragon 7 at a high count, or at `cover` otherwise."""
    rows = []
    for number, (row, true, _) in enumerate(dealt(40)):
        rows.append(row | {"coup": number, "bet": "Banker", "stake": 100})
        if true >= 4 or cover:
            rows.append(rows[-1] | {"bet": "Dragon 7", "stake": 50 if true >= 4 else cover})
    return rows


@pytest.mark.parametrize(
    "key",
    [
        lambda row: row["bet"],
        lambda row: -row["stake"],
        lambda row: str(row["coup"]),
        lambda row: sum(map(naive.VALUE.get, row["banker"].split())) % 10,
    ],
)
def test_a_log_that_was_sorted_gives_the_same_answers(key):
    rows = a_counters_rows()
    found, clean = luck(sorted(rows, key=key)), luck(rows)
    assert (found.coups, found.at_least.value) == (clean.coups, pytest.approx(clean.at_least.value))
    assert found.as_placed.expectation == pytest.approx(clean.as_placed.expectation)
    with pytest.warns(match="settlement is not checked"):
        audited = audit(sorted(rows, key=key))
    assert (audited.coups, audited.fairness.suspect) == (clean.coups, False)


def test_shoes_that_were_dealt_side_by_side():
    rows = [row | {"bet": "Dragon 7", "stake": 5} for row, _, _ in dealt(2)]
    shoes = [[row for row in rows if row["shoe"] == shoe][:70] for shoe in (0, 1)]
    in_turn = [row for pair in zip(*shoes, strict=True) for row in pair]
    expected = luck(shoes[0] + shoes[1]).as_placed.expectation
    assert luck(in_turn).as_placed.expectation == pytest.approx(expected)


def test_a_counter_shows_among_cover_bets():
    found = luck(a_counters_rows(cover=5))
    assert found.as_placed.bets["dragon-7"].expectation < 0
    assert "dragon-7 bets of 50 or more favored" in found.to_dict()["summary"][-1]


@pytest.mark.parametrize("heading", ["Patron", "Guest", "Member ID", "Name"])
def test_patrons_are_never_pooled(heading):
    stakes = [{heading: "Lee", "bet": "banker"}, {heading: "Wong", "bet": "player"}]
    log = [row | each | {"stake": 5} for row, _, _ in dealt(1) for each in stakes]
    tally = [each | {"stake": 5, "coups": 9} for each in stakes]
    for rows in (log, tally):
        with pytest.raises(InputError, match="several bettors"):
            luck(rows, result=0)
    assert luck(tally, result=0, bettor="lee").staked == 45


def test_a_diary_needs_no_cards(run):
    Path("diary.csv").write_text(
        'Hand,Bet,Stake,Net\n1,Player,"$1,000","$1,000"\n1,Tie,$10,-$10\n2,,,\n3,Banker,$20,$19\n'
    )
    found = luck("diary.csv")
    assert (found.coups, found.staked, found.net) == (2, 1030, 1009)
    assert luck("diary.csv", result="-$1,030").net == -1030
    Path("words.csv").write_text("Hand,Bet,Amount,Result\n" + "1,Banker,100,Loss\n" * 9)
    assert "--result" in run.error("luck words.csv")
    assert "winner=Bet" not in run.error("audit words.csv")
    assert "both bet and winner" in run.error("luck words.csv --column winner=Bet --column bet=Bet")
