"""What programs may rely on."""

import csv
import doctest
import inspect
import io
import shlex
from fractions import Fraction

import pytest

import exact_odds
import exact_odds.batch
from exact_odds.bets.settlement import Payoff
from tests import logs, naive
from tests.helpers import ROOT

FUNCTIONS = "analyze audit bet_names chance cite compare_tableaux count formula load_bet load_shoe"
FUNCTIONS += " load_tableau load_game removal report scores simulate solve deal joint settle"
FUNCTIONS += " advantage chemin promotion session streak vectors luck proof"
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


CALLS = [
    *(getattr(exact_odds, name) for name in FUNCTIONS.split()),
    *(getattr(exact_odds.batch, name) for name in exact_odds.batch.__all__),
    exact_odds.Shoe.from_decks,
    Payoff,
]


@pytest.mark.parametrize("call", CALLS, ids=lambda call: call.__name__)
def test_each_docstring_has_an_example_that_runs(call, run):
    names = vars(inspect.getmodule(call)) | {n: getattr(exact_odds, n) for n in exact_odds.__all__}
    example = doctest.DocTestParser().get_doctest(call.__doc__, names, call.__name__, None, 0)
    failed, attempted = doctest.DocTestRunner().run(example)
    assert attempted and not failed


LOG = ROOT / "docs" / "examples" / "log.csv"
TALLY = LOG.with_name("tally.csv")
TWINS = {
    "--bet lucky-6 --player K": lambda: exact_odds.analyze(bets="lucky-6", player="K"),
    f"luck {shlex.quote(str(TALLY))} --result 9": lambda: exact_odds.luck(TALLY, result=9),
    "scores": exact_odds.scores,
    "chance tie": lambda: exact_odds.chance(condition="tie"),
    "tableau --against french-literal": lambda: exact_odds.compare_tableaux(
        against="french-literal"
    ),
    "removal --tags 5=1": lambda: exact_odds.removal(tags="5=1"),
    "count --tags 5=1 --dealt 9": lambda: exact_odds.count(tags="5=1", dealt=9),
    "simulate --shoes 9 --seed 1": lambda: exact_odds.simulate(shoes=9, seed=1),
    "session --coups 99 --rebate 5%": lambda: exact_odds.session(coups=99, rebate="5%"),
    "streak tie --length 2 --coups 9": lambda: exact_odds.streak(
        condition="tie", length=2, coups=9
    ),
    "promotion --rebate 9%": lambda: exact_odds.promotion(rebate="9%"),
    "advantage --knowing card1.rank": lambda: exact_odds.advantage(knowing="card1.rank"),
    "chemin --sees both-cards": lambda: exact_odds.chemin(sees="both-cards"),
    "vectors --bet tie": lambda: exact_odds.vectors(bets="tie"),
    "formula": exact_odds.formula,
    "solve --for tie-pays --edge 0": lambda: exact_odds.solve(unknown="tie-pays", edge=0),
    "solve --for paytable --edge 5% --bet lucky-6": lambda: exact_odds.solve(
        unknown="paytable", edge="5%", bets="lucky-6"
    ),
    "paytable --bet dragon-dragon --jackpot 9000": lambda: exact_odds.analyze(
        bets="dragon-dragon", jackpot=9000
    ),
    f"audit {LOG}": lambda: exact_odds.audit(LOG),
}


@pytest.mark.parametrize("line", TWINS, ids=lambda line: line.split()[0])
def test_a_result_as_a_dict_is_the_commands_json(run, line):
    assert TWINS[line]().to_dict() == run.json(line)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"tie_pays": "x"}, "tie_pays: 'x' is not a payout"),
        ({"chip": 1}, "chip needs stake: .* as in stake=10 chip=0.25"),
        ({"given": "--tie-pays"}, "given: .*'tie'"),
        ({"remove": "--bet"}, "remove: 'bet' is not a card"),
    ],
)
def test_library_errors_name_keywords(options, message):
    with pytest.raises(exact_odds.OddsError, match=f"^{message}"):
        exact_odds.analyze(**options)


def test_bets_tableaux_and_logs_from_memory():
    bet = {"name": "Level", "line": ({"when": "tie", "pays": 8.0},)}
    found = exact_odds.analyze(bets=[bet, "tie"], tableau=naive.STANDARD).bets
    assert found["Level"].house_edge == exact_odds.analyze().bets["tie"].house_edge
    assert exact_odds.load_bet(bet) == exact_odds.analyze(bets=bet).assumptions.bets["Level"]
    with pytest.raises(exact_odds.InputError, match="the bet, line 1: unknown key 'pay'"):
        exact_odds.load_bet({"line": [{"when": "tie", "pay": 8}]})
    rows, wrong = zip(*logs.generate(200, "ties lose"), strict=True)
    faults = exact_odds.audit(iter(rows)).faults
    assert [fault.line for fault in faults] == [at for at, bad in enumerate(wrong, 1) if bad]


@pytest.mark.parametrize("line", TWINS, ids=lambda line: line.split()[0])
def test_a_result_is_short_at_a_prompt_and_whole_in_a_notebook(line):
    result = TWINS[line]()
    assert repr(result).startswith(f"<{type(result).__name__}\n")
    assert repr(result).count("\n") < 9
    assert "Shoe: 8 decks" in result._repr_html_() or line == "formula"


def test_a_notebook_shows_a_users_text_as_text():
    html = exact_odds.analyze(bets={"<b>x": "tie"})._repr_html_()
    assert "<td>&lt;b&gt;x</td>" in html


def test_decks_stand_for_a_fresh_shoe():
    assert exact_odds.chance(decks=1, condition="player.pair").probability == Fraction(3, 51)
    with pytest.raises(exact_odds.InputError, match="Keep one") as raised:
        exact_odds.analyze("A=9", decks=6)
    assert raised.value.field == "decks"


@pytest.mark.parametrize(
    "line",
    [line for line in TWINS if not line.startswith("paytable")],
    ids=lambda line: line.split()[0],
)
def test_a_results_rows_are_those_of_its_csv(run, line):
    written = list(csv.DictReader(io.StringIO(run(line, "--format", "csv").out)))
    rows = TWINS[line]().rows()
    assert [list(row) for row in rows] == [list(row) for row in written]
    for row, texts in zip(rows, written, strict=True):
        for number, text in zip(row.values(), texts.values(), strict=True):
            if isinstance(number, float):
                shown = float(text.removesuffix("%")) / (100 if "%" in text else 1)
                assert number == pytest.approx(shown, abs=1e-4)


def test_a_share_in_a_row_is_a_float():
    banker = exact_odds.analyze(decks=6).rows()[1]
    assert (banker["bet"], banker["house_edge"]) == ("banker", 460294100 / 43594702723)
