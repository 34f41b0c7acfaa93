"""Unless --digits is given, a figure reads as zero only if it is zero, in every format."""

import re
import shlex
from fractions import Fraction
from math import perm

import pytest
from hypothesis import given, strategies as st

from exact_odds.document.figures import Root, Share, Style
from exact_odds.enclosed import Enclosed
from exact_odds.options.shared import FORMATS
from tests.laws.asking import QUESTIONS, examples_of, lay_out_files, with_option

ZERO = re.compile(r"(?<![\d.,/])0(\.0+)?(?![\d.,/]*[1-9])")
SIX = "card1, card2, card3, card4, card5, card6"
SUITED_SEVENS = f"same_suit({SIX}) and count(card.value == 7 for card in ({SIX})) == 6"

# Each makes some figures tiny, in any question that takes it.
TINY = [
    "",
    "--shoe '0=9000000 1=1 2=1 3=1 4=2 5=1 6=1 7=1 8=1 9=1'",
    "--stake 0.000001",
    "--wager banker=0.000001 --coups 40 --result 0.00003",
    "--length 30 --coups 40",
]


def figures_in(data, path=""):
    """The path and the size of each figure in a result's JSON."""
    if isinstance(data, dict) and "decimal" in data:
        yield path, data["decimal"] or data.get("error_bound")
    elif isinstance(data, float):
        yield path, data
    elif isinstance(data, dict | list):
        for key, part in data.items() if isinstance(data, dict) else enumerate(data):
            yield from figures_in(part, f"{path}.{key}".lstrip("."))


@pytest.mark.parametrize("tiny", [*map(shlex.split, TINY)], ids=TINY)
@pytest.mark.parametrize(
    "name",
    [name for name, question in QUESTIONS.items() if "digits" in question.shown_with.declared()],
)
@pytest.mark.sampled
def test_only_zero_prints_as_zero(run, name, tiny):
    lay_out_files()
    line = shlex.join(with_option(examples_of(QUESTIONS[name])[0], *tiny))
    line = re.sub(r"--format \w+", "", line)
    if run(line).status == 2:
        assert tiny  # which this question does not take
        return
    for form in set(FORMATS) - {"json"}:
        usual, in_full = (run(line, "--format", form, *more).out for more in ([], ["--digits", 60]))
        assert len(ZERO.findall(usual)) <= len(ZERO.findall(in_full)), form
    slight = [path for path, size in figures_in(run.json(line)) if size and abs(size) < 1e-4]
    for path in slight[:: len(slight) // 4 + 1]:
        assert re.search("[1-9]", run(line, "--value", path).out), path


def test_a_decimal_that_is_only_bounded(run):
    line = "session --wager banker=1 --coups 2000 --bankroll 1900 --value session.ruin.decimal"
    assert run.out(line).startswith("under ")


def test_six_suited_sevens(run):
    assert round(100 * 4 * perm(8, 6) / perm(416, 6), 10) == 0.0000000016
    assert run.out("chance", SUITED_SEVENS, "--value", "probability") == "0.0000000016%"
    assert ",0.0000000016%," in run.out("chance", SUITED_SEVENS, "--format", "csv")
    assert run.out("chance", SUITED_SEVENS, "--value", "probability", "--digits", 4) == "0.0000%"


@given(st.integers(-999, 999).filter(bool), st.integers(8, 60))
def test_a_tiny_figure_has_two_true_digits(units, places):
    value = Fraction(units, 10**places)
    for figure in (value, float(value), Share(value / 100), Enclosed(value), Root(value**2)):
        text = Style().text(figure).removesuffix("%")
        assert len(re.sub(r"e.*|\D", "", text).lstrip("0")) == 2
        assert abs(abs(Fraction(text)) - abs(value)) <= abs(value) / 20


@pytest.mark.parametrize(
    ("value", "bound", "text"),
    [
        ("1.23e-9", "1e-12", "0.00000012%"),
        ("1.23e-9", "1e-10", "0.0000001%"),
        ("1.23e-9", "1e-9", "under 0.0000003%"),
        ("0", "1e-30", "under 1e-28%"),
        ("-1.23e-9", "1e-9", "over -0.0000003%"),
    ],
)
def test_a_bounded_figure_shows_only_what_its_bound_proves(value, bound, text):
    assert Style().text(Share(Enclosed(Fraction(value), Fraction(bound)))) == text
