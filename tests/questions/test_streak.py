from fractions import Fraction
from itertools import product
from math import prod

import pytest

from exact_odds import streak
from tests.helpers import PUBLISHED, matches

WAYS = {
    side[0]: int(ways)
    for side, ways in PUBLISHED["outcomes"][0].items()
    if side in ("player", "banker", "tie")
}


@pytest.mark.parametrize("ignore", [None, "tie"])
@pytest.mark.parametrize("length", [1, 2, 3, 7, 8])
def test_against_every_path(length, ignore):
    chance = expected = 0
    for path in product("pbt", repeat=7):
        runs = "".join(path).replace("t", "" if ignore else "p").split("p")
        found = sum(len(run) >= length for run in runs)
        weight = Fraction(prod(map(WAYS.get, path)), sum(WAYS.values()) ** 7)
        chance, expected = chance + weight * bool(found), expected + weight * found
    result = streak(condition="banker.wins", length=length, coups=7, ignore=ignore)
    assert (result.probability.exact, result.expected_runs.exact) == (chance, expected)


@pytest.mark.parametrize("ignore", [None, "tie"])
def test_the_bound_holds(ignore):
    question = {"condition": "not player.natural", "length": 20, "coups": 130, "ignore": ignore}
    enclosed, exact = streak(**question), streak(**question, exact=True)
    for name in ("probability", "expected_runs"):
        figure = getattr(enclosed, name)
        assert figure.exact is None and figure.low <= getattr(exact, name).exact <= figure.high


def test_known_figures(run):
    found = streak(condition="banker.wins", length=3, coups=81).probability
    assert matches(found.exact, PUBLISHED["streak"][0]["probability"])
    assert "13.5059%" in run.out("streak banker --length 8 --coups 80 --ignore tie")


def test_one_coup_extends_is_ignored_or_breaks(run):
    words = " ".join(run.out("streak banker --length 3 --coups 9 --ignore tie").split())
    assert "extends a run 45.8597% A coup is ignored 9.5156% A coup breaks a run 44.6247%" in words


def test_ignoring_the_whole_condition_warns(run):
    line = "--length 2 --coups 9 --ignore"
    assert "no such run starts" in run(f"streak dragon-7 {line} banker").err
    assert not run(f"streak banker {line} dragon-7").err
    never = run(f"streak 'tie and banker.wins' {line} tie")
    assert "impossible" in never.out and "no such run starts" not in never.err


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("tie --length 0 --coups 5", "1 or more"),
        ("tie --length 2 --coups 5 --ignore True", "every coup"),
        ("tie --length 2 --coups 5000 --exact", "digits"),
        ("tie --length 2 --coups 1e9", "limit"),
    ],
)
def test_refusals(run, line, reason):
    assert reason in run.error(f"streak {line}")
