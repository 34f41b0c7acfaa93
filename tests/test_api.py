"""What programs may rely on."""

import inspect

import pytest

import exact_odds
import exact_odds.batch

FUNCTIONS = "analyze audit bet_names chance cite compare_tableaux count formula load_bet load_shoe"
FUNCTIONS += " load_tableau removal report scores simulate solve"
ERRORS = ["ConditionError", "DetailError", "InputError", "LimitError", "OddsError"]
CLASSES = ["Analysis", "Bet", "BetOdds", "OddsWarning", "Shoe", "Tableau"]


def test_public_names():
    assert set(exact_odds.__all__) == {*FUNCTIONS.split(), *ERRORS, *CLASSES, "__version__"}
    assert exact_odds.batch.__all__ == ["house_edges", "line_ways", "outcome_ways"]
    assert all(getattr(exact_odds, name) for name in exact_odds.__all__)


@pytest.mark.parametrize("name", FUNCTIONS.split())
def test_options_are_keyword_only(name):
    _, *options = [*inspect.signature(getattr(exact_odds, name)).parameters.values()] or [None]
    assert all(option.kind in (option.KEYWORD_ONLY, option.VAR_KEYWORD) for option in options)


def test_errors_are_value_errors():
    assert all(issubclass(getattr(exact_odds, name), exact_odds.OddsError) for name in ERRORS)
    assert issubclass(exact_odds.OddsError, ValueError)


def test_an_option_that_does_not_apply_is_refused():
    with pytest.raises(TypeError, match="tie_pays"):
        exact_odds.scores(tie_pays=9)


@pytest.mark.parametrize(
    "options", [{"shoe": 6}, {"bets": 5}, {"tableau": 5}, {"given": 5}, {"shoe": [1]}]
)
def test_values_of_the_wrong_type_are_bad_input(options):
    with pytest.raises(exact_odds.OddsError):
        exact_odds.analyze(**options)
