"""What the page is sent, without a browser."""

import json
from collections import Counter
from fractions import Fraction

import pytest

from exact_odds.fronts.api import answer
from exact_odds.fronts.screens.live import big_road
from tests import naive
from tests.helpers import matches


def screen(route, **request):
    found = answer(f"page/{route}", json.dumps(request).encode())
    assert found.status == 200, found.body
    return json.loads(found.body)


def test_burned_and_dealt_cards_leave_the_counts_by_rank():
    counts = screen("live", decks=1, remove="Kc Kd 5h", cards="9s Kh")["counts"]
    assert [row["start"] for row in counts] == [4] * 13
    gone = {row["rank"]: 4 - row["left"] for row in counts if row["left"] != 4}
    assert gone == {"K": 3, "5": 1, "9": 1}


LEFT = ["5c", "5d", "9h", "9h", "Ks", "2c", "4d"]
BURNED = ["5c", "5c", "7s"]
COUP = ["9s", "Kh", "Kd", "3c"]  # a natural, so it is over


def shoe_before(dealt):
    shoe = Counter(LEFT + BURNED + dealt)
    return {"shoe": shoe, "remove": " ".join(BURNED), "cards": " ".join(dealt)}


def player_edge(cards):
    won, lost, tied = naive.line_ways(["player.wins", "banker.wins"], naive.weighted_facts(cards))
    return Fraction(lost - won, won + lost + tied)


@pytest.mark.parametrize("dealt", [[], COUP], ids=["before a coup", "after one"])
def test_burned_cards_leave_the_priced_shoe(dealt):
    edges = {row["key"]: row["edge"] for row in screen("live", **shoe_before(dealt))["bets"]}
    assert matches(player_edge(LEFT), edges["player"])


def test_burned_cards_leave_the_charted_shoe():
    (series,) = screen("trend", bets=["player"], **shoe_before(COUP))["series"]
    _, (after, _) = series["points"]
    assert after == float(player_edge(LEFT))


def final_nets(coups):
    """Each bar's range, and whether it is drawn as a loss."""
    chart = screen("session", wagers="player=1", coups=coups)["blocks"][-1]
    return {nets: at < chart["losses"] for at, (nets, _) in enumerate(chart["rows"])}


def test_a_session_that_ends_even_is_not_drawn_as_behind():
    assert final_nets(2) == {"-2": True, "-1": True, "0": False, "1": False, "2": False}


def test_a_range_that_stops_short_of_even_is_drawn_as_behind():
    bars = final_nets(100)
    assert any(nets.endswith(" to under 0") for nets in bars)
    assert all(is_loss == nets.startswith(("-", "under -")) for nets, is_loss in bars.items())


def test_the_big_road_marks_ties_and_turns_right():
    cells = big_road([2, *[1] * 8, 2, 2, *[0] * 7, 1])
    assert [(c["column"], c["row"]) for c in cells] == [
        *((0, row) for row in range(6)), (1, 5), (2, 5),
        *((1, row) for row in range(5)), (2, 4), (3, 4), (2, 0)
    ]  # fmt: skip
    assert [c["ties"] for c in cells[:9]] == [1, 0, 0, 0, 0, 0, 0, 2, 0]
