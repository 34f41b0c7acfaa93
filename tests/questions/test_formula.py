"""Closed forms."""

from pathlib import Path

import pytest
import sympy

from exact_odds import Shoe, analyze, bet_names, formula

DECKS = sympy.Symbol("decks")


@pytest.mark.parametrize("name", [name for name in bet_names()[::2] if "rabbit" not in name])
@pytest.mark.sampled
def test_formulas_equal_the_enumerator(name):
    found = formula(bets=name).bets[name]

    def edge(decks):
        return analyze(Shoe.from_decks(decks), bets=name).bets[name].house_edge

    # 8 and 100 decks are beyond the shoes that the formula was fitted to.
    assert all(found.house_edge.subs(DECKS, decks) == edge(decks) for decks in (1, 6, 8, 100))
    assert found.limit == edge("inf")
    assert sympy.gcd(*sympy.fraction(found.house_edge)).is_number


def test_every_symbol_at_once(run):
    game = "--tableau french-literal --remove '5=6 K' --given 'not player.natural'"
    closed = run.json(f"formula --in decks,commission,tie-pays {game}")["bets"]
    exact = run.json(f"--decks 3 --commission 2% --tie-pays 9.5 {game}")["bets"]
    values = {"decks": 3, "commission": sympy.Rational(1, 50), "tie_pays": sympy.Rational(19, 2)}
    for key, bet in closed.items():
        assert (
            str(sympy.sympify(bet["house_edge"]).subs(values)) == exact[key]["house_edge"]["exact"]
        )


def test_a_formula_on_a_fixed_shoe(run):
    text = run.out("formula --in commission --decks 6 --value banker.house_edge")
    assert sympy.solve(sympy.sympify(text)) == [sympy.Rational(2360082141, 87477376570)]
    assert r"\frac{" in run.out("formula --format latex")


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("formula --in decks --decks 6", "Drop one"),
        ("formula --in deck", "Did you mean 'decks'?"),
        ("formula --in commission --stake 3 --chip 1", "no closed form"),
    ],
)
def test_refusals(run, line, reason):
    assert reason in run.error(line)
    assert not list(Path().iterdir())
