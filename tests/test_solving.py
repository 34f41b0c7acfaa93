"""Solving for a payout or a commission."""

from fractions import Fraction
from pathlib import Path

import pytest

from exact_odds import analyze, solve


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
    ],
)
def test_refusals(run, line, reason):
    assert reason in run.error(line)
    assert not list(Path().iterdir())
