"""P-values, against exact binomial sums on the published chances."""

from fractions import Fraction
from math import comb
from random import Random

import pytest
from scipy.stats import binom

from exact_odds import audit
from exact_odds.questions.audit.shuffle import at_least
from tests.helpers import PUBLISHED

WAYS = {name: int(PUBLISHED["outcomes"][0][name]) for name in ("player", "banker", "tie")}


def smaller_tail(hits, trials, chance):
    terms = [comb(trials, k) * chance**k * (1 - chance) ** (trials - k) for k in range(trials + 1)]
    return min(sum(terms[: hits + 1]), sum(terms[hits:]))


@pytest.mark.parametrize(
    ("counts", "suspect"),
    [
        pytest.param((30, 62, 8), False, id="many Banker wins"),
        pytest.param((49, 49, 2), False, id="few ties"),
        pytest.param((38, 38, 24), False, id="suspect only if it were the one count tested"),
        pytest.param((35, 35, 30), True, id="too many ties"),
        pytest.param((45, 46, 9), False, id="capped at 1"),
    ],
)
def test_the_outcomes_allow_for_both_tails_of_three_counts(counts, suspect):
    winners = [name for name, count in zip(WAYS, counts, strict=True) for _ in range(count)]
    Random(0).shuffle(winners)
    tail = min(
        smaller_tail(count, len(winners), Fraction(ways, sum(WAYS.values())))
        for count, ways in zip(counts, WAYS.values(), strict=True)
    )
    tests = audit([{"winner": name} for name in winners]).fairness.tests
    (found,) = (test for test in tests if test.name == "outcomes")
    assert found.p_value == pytest.approx(float(min(1, 2 * 3 * tail)), rel=1e-9, abs=0)
    assert found.suspect == suspect


@pytest.mark.parametrize("trials", [1, 7, 400, 5_000_000])
@pytest.mark.parametrize("chance", [0, 1e-5, 1 / 13, 0.5, 0.97, 1])
def test_binomial_tails_against_scipy(trials, chance):
    spread = (trials * chance * (1 - chance)) ** 0.5 + 1
    hits = [min(max(round(trials * chance + z * spread), 0), trials) for z in (-9, -1, 0, 1, 3, 20)]
    expected = [binom.sf(each - 1, trials, chance) for each in hits]
    assert at_least(hits, trials, chance).tolist() == pytest.approx(expected, rel=1e-6, abs=0)
