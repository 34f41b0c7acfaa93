"""`deal` and `vectors`, against the naive dealer."""

from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest

from exact_odds import audit, deal, vectors
from tests import naive
from tests.helpers import write_bet


def test_a_coup_with_its_nets(run):
    data = run.json("deal 'Kh 2c 5d 4s 6h Ac' --bet dragon-7 --bet banker --stake 25")
    assert (data["player"], data["banker_total"], data["winner"]) == (
        ["Kh", "5d", "6h"],
        7,
        "banker",
    )
    assert {key: net["exact"] for key, net in data["nets"].items()} == {
        "dragon-7": "1000",
        "banker": "95/4",
    }
    assert "more than these 3 cards" in run.error("deal 'K 2 5'")
    assert "needs a bet" in run.error("deal '9 K K 7' --tie-pays 9")


def test_a_dealt_coup_is_a_row_of_a_log():
    assert audit([deal("Kh 2c 5d 4s 6h Ac", bets="tie").to_dict()]).passed


@pytest.mark.parametrize("decks", [1, 8, "inf"])
def test_vectors_reach_every_rule(run, decks):
    found = run.json(f"vectors --decks {decks}")["vectors"]
    openings, cells = set(), set()
    for vector in found:
        player, banker = map(list, naive.deal([*vector["cards"], "Ah", "Ah"]))
        assert (player, banker, len(player + banker)) == (
            vector["player"],
            vector["banker"],
            len(vector["cards"]),
        )
        gap = naive.total(banker) - naive.total(player)
        assert Fraction(vector["nets"]["banker"]["exact"]) == (
            Fraction(19, 20) if gap > 0 else -(gap < 0)
        )
        assert decks != 1 or len(set(vector["cards"])) == len(vector["cards"])
        openings.add(totals := (naive.total(player[:2]), naive.total(banker[:2])))
        if max(totals) < 8:
            cells.add((totals[1], naive.total(player[2:]) if player[2:] else None))
    assert openings == set(product(range(10), repeat=2))
    assert cells == set(product(range(8), [*range(10), None]))


def test_vectors_reach_every_line():
    found = vectors(bets=["lucky-6", "perfect-pair"]).vectors
    assert {each.nets["lucky-6"] for each in found} == {-1, 12, 20}
    assert {each.nets["perfect-pair"] for each in found} == {-1, 25}


@pytest.mark.parametrize(
    "options",
    [
        "",
        "--bet all",
        "--tableau 7-up --bet super-7s --bet 7-up-player",
        "--stake 7 --chip 0.25 --tie-pays 9",
        "--decks 1 --bet late.toml",
        "--bet dragon-dragon --jackpot 5000",
        "--remove 'K 5' --shoe '0=16 1=4 2=4 5=4 9=4'",
    ],
)
@pytest.mark.filterwarnings("ignore:.*no effect")
def test_their_csv_is_a_log_with_no_fault(run, options):
    write_bet("late.toml", ("tie", 5), offered="player.initial == 5")
    Path("log.csv").write_text(run.out(f"vectors {options} --format csv"))
    data = run.json(f"audit log.csv {options}")
    assert (data["faults"], "settlement" in data["checked"]) == ([], True)
    assert "--shoe" in options or data["coverage"]["unseen"] == []
