"""Solving for a payout, a commission, a jackpot or a paytable."""

from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest

from exact_odds import analyze, solve
from tests.helpers import PUBLISHED, ROOT, write_bet


def test_break_even_terms(run):
    fair = "solve --decks 6 --edge 0 --value solution --for"
    assert run.out(f"{fair} tie-pays --exact") == "1380757367992/145057227313"
    assert run.out(f"{fair} commission --exact") == "2360082141/87477376570"
    assert (run.out(f"{fair} tie-pays"), run.out(f"{fair} commission")) == ("9.5187", "2.6979%")


@pytest.mark.parametrize("edge", ["5%", "0", "-1/50"])
def test_a_solution_put_back_gives_the_target(run, edge):
    target = Fraction(edge.replace("5%", "1/20"))
    text = run.out("bets lucky-6")
    result = solve(unknown="pays", bets="lucky-6", line="three CARDS", edge=edge)
    values = [result.solution, *(each.value for each in result.practical)]
    edges = [target, *(each.house_edge for each in result.practical)]
    for value, expected in zip(values, edges, strict=True):
        Path("mine.toml").write_text(text.replace("pays = 20", f'pays = "{value}"'))
        assert analyze(bets="mine.toml").bets["mine"].house_edge == expected
    assert values[1] < result.solution < values[-1]
    tie_pays = solve(unknown="tie-pays", edge=edge).solution
    assert analyze(tie_pays=str(tie_pays)).bets["tie"].house_edge == target


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (
            "solve --for commission --edge -5%",
            "would have to be negative. Choose an edge of at least",
        ),
        ("solve --for commission --edge 60%", "over 100%"),
        ("solve --for tie-pays --edge 95%", "negative. Choose an edge of at most"),
        ("solve --for commission --edge 1% --bet dragon-7", "whatever the commission"),
        ("solve --for tie-pays --edge 0.05", "% sign"),
        ("solve --for tie-pays --edge 0 --tie-pays 8", "Drop it"),
        ("solve --for pays --edge 0 --bet lucky-6", "'Two cards'"),
        ("solve --for pays --edge 0", "Add --bet"),
        ("solve --for tie-pays --edge 0 --bet tie --bet banker", "one bet"),
        ("solve --for jackpot --edge 0 --bet tie", "pays no jackpot"),
        ("solve --for jackpot --edge 70% --bet dragon-dragon", "would have to be negative"),
        ("solve --for jackpot --edge 0 --bet dragon-dragon --jackpot 5", "Drop it"),
        ("solve --for tie-pays --edge 0 --stake 5", "pays no jackpot or envy"),
        ("solve --for tie-pays --edge 0 --within 1%", "goes with --for paytable"),
        ("solve --for tie-pays --edge 0 --save-bet x.toml", "goes with --for paytable"),
        ("solve --for paytable --edge 5% --bet lucky-6 --within 0", "Widen --within"),
        ("solve --for paytable --edge 200% --bet lucky-6", "found no paytable"),
        ("solve --for paytable --edge 5% --bet lucky-6 --within -1%", "--within"),
        ("solve --for paytable --edge 5% --bet lucky-6 --line Four", "no line 'Four'"),
        ("solve --for paytable --edge 5% --bet lucky-6 --choose 2", "Add --save-bet"),
        ("solve --for paytable --edge 5% --bet lucky-6 --choose 99 --save-bet x.toml", "--choose"),
    ],
)
def test_refusals(run, line, reason):
    assert reason in run.error(line)
    assert not list(Path().iterdir())


ALL_WAYS = 4998398275503360
DRAGON = next(game for game in PUBLISHED["game"] if game["name"] == "Dragon Dragon")
DRAGON_CHANCES = [Fraction(int(ways), ALL_WAYS) for ways in DRAGON["ways"]]


@pytest.mark.parametrize(("edge", "stake"), [(0, 1), (Fraction(1, 5), 1), (0, 5)])
def test_the_meter_that_gives_an_edge(edge, stake):
    six, five, *fixed = DRAGON_CHANCES
    returned = sum(chance * pays for chance, pays in zip(fixed, (250, 50, 25), strict=True))
    found = solve(unknown="jackpot", bets="dragon-dragon", edge=edge, stake=stake)
    assert found.solution == stake * (1 - edge - returned) / (six + five / 10)
    for each in found.practical:
        assert each.house_edge == 1 - returned - each.value / stake * (six + five / 10)


def test_the_break_even_meter(run):
    assert "83,168.48" in run.out("solve --for jackpot --edge 0 --bet dragon-dragon")


def is_round(pays):
    """A small half or whole number, or at most two digits and then zeros."""
    if pays <= 20:
        return (2 * pays).denominator == 1
    return pays % 5 == 0 and len(str(pays).rstrip("0")) <= 2


def test_round_payouts_lie_either_side(run):
    write_bet("six.toml", ("of_a_kind(6) == 1", 1))
    found = solve(unknown="pays", bets="six.toml", edge="70%")
    assert [each.value for each in found.round] == [200_000, 250_000, 300_000, 400_000]
    for each in found.round:
        assert each.house_edge == 1 - (each.value + 1) * DRAGON_CHANCES[0]
    data = run.json("solve --for pays --bet six.toml --edge 70%")
    assert data["round"][0].keys() == data["practical"][0].keys()


@pytest.mark.parametrize(("within", "reach"), [(None, "0.005"), ("0.05%", "0.0005")])
def test_paytables_are_round_ordered_and_near(within, reach):
    found = solve(
        unknown="paytable", bets="dragon-dragon", jackpot=50_000, edge="20%", within=within
    )
    misses = []
    for each in found.paytables:
        for_one = [pays + 1 for pays in each.pays.values()]
        assert all(map(is_round, for_one)) and for_one == sorted(for_one, reverse=True)
        back = list(zip(DRAGON_CHANCES, [50_000, 5_000, *for_one], strict=True))
        rtp = sum(chance * pays for chance, pays in back)
        assert (each.house_edge, each.hit_frequency) == (1 - rtp, sum(DRAGON_CHANCES))
        assert each.variance == sum(chance * pays**2 for chance, pays in back) - rtp**2
        misses.append(abs(each.house_edge - Fraction(1, 5)))
    assert misses == sorted(misses) and misses[-1] <= Fraction(reach)
    assert len({tuple(each.pays.values()) for each in found.paytables}) == len(misses) > 1


def test_a_paytable_far_out_of_shape_is_listed_only_for_want_of_better():
    def listed(**options):
        found = solve(unknown="paytable", bets="lucky-6", edge="5%", **options)
        return [tuple(each.pays.values()) for each in found.paytables]

    assert listed() == [(16, 18), (13, 25)]  # from 12 and 20, nearest to the edge first
    assert listed(within="0.1%") == [(4, 45)]


def test_a_search_misses_no_paytable_of_small_whole_numbers(run):
    # On one deck a suited first two cards are 12 in 51, and a pair 3 in 51.
    suited = "same_suit(player.first, player.second)"
    write_bet("two.toml", (suited, 2, "Suited"), ("player.pair", 5, "Pair"))
    data = run.json("solve --decks 1 --bet two.toml --for paytable --edge 1/17 --within 0")
    found = {tuple(Fraction(q["exact"]) for q in p["pays"].values()) for p in data["paytables"]}
    fair = {(a, b) for a, b in product(range(1, 21), repeat=2) if 12 * a + 3 * b - 36 == -3}
    assert {(a, b) for a, b in fair if a <= b} <= found
    assert all(12 * a + 3 * b == 33 and a <= b for a, b in found)


def test_lines_that_stay_bound_those_that_move(run):
    line = "solve --bet lucky-6 --for paytable --line 'Two cards' --within 100% --edge -50%"
    found = [each["pays"] for each in run.json(line)["paytables"]]
    assert all(pays.keys() == {"Two cards"} for pays in found)
    assert max(pays["Two cards"]["decimal"] for pays in found) == 20  # what three cards pay


def test_a_rarer_line_may_pay_the_same_as_one_that_stays(run):
    # Of 51 second cards, 12 are suited, 3 pair and 36 lose: at 2 to 1 each, the edge is 6 in 51.
    suited = "same_suit(player.first, player.second)"
    write_bet("two.toml", (suited, 2, "Suited"), ("player.pair", 5, "Pair"))
    found = solve(unknown="paytable", decks=1, bets="two.toml", line="Pair", edge="6/51", within=0)
    assert [each.pays for each in found.paytables] == [{"Pair": 2}]


@pytest.mark.parametrize(
    ("bet", "terms", "edge"),
    [
        ("player-dragon-bonus", "", "4%"),
        ("dragon-dragon", "--jackpot 50000", "20%"),
        ("super-7s", "--tableau 7-up", "5%"),
        (ROOT / "docs" / "examples" / "prosperity-tree" / "pair.toml", "", "9%"),
        ("half.toml", "", "5%"),
    ],
)
def test_a_saved_paytable_prices_to_the_listed_edge(run, bet, terms, edge):
    Path("half.toml").write_text(
        'line = [{ when = "tie", loses = "1/3" }, { when = "margin > 7", pays = 3, envy = 1 },'
        ' { when = "margin > 5", pays = 2, commission = true }]'
    )
    line = f"solve --for paytable --edge {edge} --within 3% {terms} --bet"
    listed = run.json(line, bet)["paytables"]
    run.out(line, bet, "--save-bet", "mine.toml", "--choose", len(listed))
    assert Path("mine.toml").read_text() == listed[-1]["bet_file"]
    saved = run.json(f"--bet mine.toml {terms}")["bets"]["mine"]
    assert all(saved[key] == listed[-1][key] for key in ("house_edge", "standard_deviation"))
