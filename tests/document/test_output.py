"""The commands' output, in every format."""

import csv
import io
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

from exact_odds.document.figures import Root, Share, Style
from exact_odds.fronts.cli.commands import Program
from tests.helpers import ROOT, write_bet

LINES = [
    "",
    "--decks inf --tie-pays 10",
    "--bet all --decks 1",
    "--remove 'K 5' --player 9 --given 'not tie' --stake 3 --chip 0.25",
    "paytable --bet player-dragon-bonus --bet banker",
    "session --wager banker=100 --wager dragon-7=25 --coups 90 --result 5 --rebate 10%",
    "session --system martingale --bankroll 31 --goal 5 --table-limit 8",
    "streak banker --length 4 --coups 200 --ignore tie",
    "promotion --rolling 1% --rebate 15%",
    "advantage --knowing card1.value --knowing player.third.color",
    "advantage --bet all --remove '5=20 6=22 7=20'",
    "chemin --decks 6 --sees both-cards",
    "--tableau 7-up --bet 7-up-banker --bet super-7s",
    "paytable --bet dragon-dragon --jackpot 50000 --stake 5",
    f"paytable --bet '{ROOT / 'docs' / 'examples' / 'multiplied.toml'}'",
    "solve --for jackpot --edge 0 --bet dragon-dragon",
    "solve --for paytable --edge 4% --bet player-dragon-bonus",
    "tableau --tableau 7-up --against baccarat-gold",
    "scores",
    "chance tie",
    "tableau --tableau italian-literal",
    "tableau --against french-literal",
    "bets",
]


@pytest.mark.parametrize("line", LINES)
@pytest.mark.sampled
def test_every_format(run, line):
    assert max(map(len, run.out(line).splitlines())) <= 80
    assert {"schema", "assumptions"} <= run.json(line).keys()
    rows = list(csv.reader(io.StringIO(run.out(line, "--format", "csv"))))
    assert len(rows) > 1 and len(set(map(len, rows))) == 1
    assert run.out(line, "--format", "MARKDOWN").startswith(("- ", "| "))
    latex = run.out(line, "--format", "latex")
    assert latex.count("\\begin{tabular}") == latex.count("\\end{tabular}") > 0
    assert "%" not in latex.replace("\\%", "")


def test_the_default_output(run):
    text = run.out("--decks 6 --tie-pays '9 for 1'")
    for part in (
        "6 decks",
        "8 to 1",
        "5%",
        "45.8653%",
        "1.0558%",
        "1.1668%",
        "460294100/43594702723",
    ):
        assert part in text
    assert "favors" not in text
    assert "tie bet favors the bettor, by 4.5756%" in run.out("--decks 6 --tie-pays 10")


def test_json_keys(run):
    data = run.json("--decks 6")
    assert (data["schema"], data["total_ways"]) == (1, "878869206895680")
    assert data["outcomes"]["tie"]["ways"] == "83552962932288"
    banker = data["bets"]["banker"]
    assert banker["house_edge"] == {
        "exact": "460294100/43594702723",
        "decimal": 0.01055848695481882,
    }
    assert banker["offer_frequency"]["exact"] == "1"
    assert isinstance(banker["standard_deviation"], float)
    assert [line["pays"]["exact"] for line in banker["lines"]] == ["19/20", "0", "-1"]
    assert {"name", "pays", "ways", "probability", "contribution"} <= banker["lines"][0].keys()
    assert run.json("--decks inf")["outcomes"]["tie"]["ways"] is None


def test_a_bet_that_always_pushes(run):
    write_bet("p.toml", ("True", "push"))
    assert run.json("--bet p.toml")["bets"]["p"]["house_edge_resolved"] is None
    assert "always pushes" in run.out("paytable --bet p.toml")


@pytest.mark.parametrize(
    ("line", "printed"),
    [
        ("--value banker.house_edge", "1.0579%"),
        ("--value bets.banker.house_edge --digits 2", "1.06%"),
        ("--value banker.house_edge --format latex", "1.0579\\%"),
        ("--value banker.house_edge --decks 6 --exact", "460294100/43594702723"),
        ("--value banker.house_edge.exact --decks 6", "460294100/43594702723"),
        ("--value banker.standard_deviation", "0.9274"),
        ("--value banker.lines.0.pays", "0.9500"),
        ("--value outcomes.tie.ways", "475627426473216"),
        ("--value scores.6.6.ways scores", "96170001308416"),
        ("--decks 6 chance tie --value ways", "83552962932288"),
        (
            "tableau --against french-literal --decks 6 --value against.bets.player.house_edge",
            "-0.3973%",
        ),
        ("--tableau italian-literal --decks 6 --value tie.house_edge", "-33.4866%"),
    ],
)
def test_values(run, line, printed):
    assert run.out(line) == printed


@pytest.mark.parametrize(
    ("figure", "digits", "text"),
    [
        (Share(Fraction(1, 800)), 2, "0.13%"),
        (Share(Fraction(-1, 800)), 2, "-0.13%"),
        (Fraction(5, 2), 0, "3"),
        (Fraction(-1, 10**9), 4, "0.0000"),
        (Fraction(1, 3), 25, "0." + "3" * 25),
        (Root(Fraction(2)), 20, "1.41421356237309504880"),
        (Root(Fraction(9, 4)), 0, "2"),
    ],
)
def test_rounding_is_exact_with_halves_away_from_zero(figure, digits, text):
    assert Style().with_digits(digits).text(figure) == text


def test_an_option_that_reaches_no_bet_gets_a_warning(run):
    result = run("--bet dragon-7 --commission 4%")
    assert result.status == 0 and result.err == "Warning: --commission has no effect on dragon-7.\n"


def test_users_text_stays_text(run):
    write_bet("b.toml", ("tie", 8, "=1+1"), ("player.wins", 1, "[a|b]_&\\x"), name="<script>")
    line = "paytable --bet b.toml --format "
    assert "'=1+1" in run.out(line + "csv")
    markdown = run.out(line + "markdown")
    assert "<script>" not in markdown and r"\[a\|b\]\_&amp;\\x" in markdown
    assert r"{[}a\textbar{}b{]}\_\&\textbackslash{}x" in run.out(line + "latex")


def test_output_is_written_whole_or_not_at_all(run):
    Path("out.txt").write_text("before")
    run.error("--output out.txt --value nothing")
    assert Path("out.txt").read_text() == "before"
    assert run.out("--output out.txt --value tie.house_edge") == ""
    assert Path("out.txt").read_text() == "14.3596%\n"
    assert [path.name for path in Path().iterdir()] == ["out.txt"]


def test_output_may_name_standard_output(run):
    assert run.out("--output /dev/stdout --value tie.house_edge") == "14.3596%"


def test_output_never_replaces_an_input(run):
    assert "one of the inputs" in run.error(
        "--output b.toml --bet", write_bet("b.toml", ("tie", 8))
    )


@pytest.mark.parametrize("name", ["", *Program().commands])
def test_help_and_version(run, name):
    assert run.out(f"{name} -h").startswith(f"Usage: baccarat-odds {name}")
    assert run.out(f"{name} --version").startswith("baccarat-odds 0.")


def test_the_plain_command_loads_no_heavy_library():
    script = "import sys, exact_odds.fronts.cli as c; c.exit_status([]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).split()
    assert "click" in loaded
    assert not {"numpy", "sympy", "openpyxl", "json", "csv", "difflib"} & set(loaded)
