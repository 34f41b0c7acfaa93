import csv
import io
import re
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.helpers import write_bet


def test_the_default_columns_are_the_published_edges(run):
    table = run.out("--vary 'decks=1 6 8'").splitlines()
    assert table[-5].split("  ")[0] == "Decks"
    assert [row.split() for row in table[-3:]] == [  # Wizard of Odds has these to two decimals
        ["1", "1.2864%", "1.0117%", "15.7461%"],
        ["6", "1.2374%", "1.0558%", "14.4382%"],
        ["8", "1.2351%", "1.0579%", "14.3596%"],
    ]


def test_json_has_a_row_for_every_combination(run):
    found = run.json(
        "--vary 'decks=6 8' --vary 'tie-pays=8 to 1; 9 to 1' --value banker.house_edge"
    )
    assert [*found] == ["schema", "rows"]
    assert [row["options"] for row in found["rows"]] == [
        {"decks": decks, "tie-pays": f"{pays} to 1"} for decks in "68" for pays in (8, 9)
    ]
    assert found["rows"][0]["values"]["banker.house_edge"]["exact"] == "460294100/43594702723"


def test_only_what_holds_in_every_row_is_stated_above(run):
    line = "--vary 'game=punto-banco three-card' --value tie.house_edge --format csv"
    first, second = csv.DictReader(io.StringIO(run.out(line)))
    assert (first["tie_pays"], first["tableau"]) == ("8 to 1", "standard")
    assert (second["tie_pays"], second["tableau"]) == ("20 to 1", "")
    assert first["commission"] == second["commission"] == "5%"
    assert re.search(
        r"Decks +Bets +House edge\n", run.out("--vary 'decks=6 8' --vary 'bet=big tie'")
    )


@pytest.mark.parametrize(
    ("line", "stated"),
    [
        ("--vary 'decks=1 8' --remove 'K K'", "K=2"),
        ("--vary 'stake=5 15' --chip 1 --rounding up", "--chip 1 --rounding up"),
        ("--vary 'chip=1 0.25' --stake 5", "--stake 5"),
    ],
)
def test_no_given_option_goes_unstated(run, line, stated):
    assert stated in run.out(line)


def test_a_required_option_may_be_the_varied_one(run):
    text = run.out("chance --vary 'condition=player.pair; cards > 6' --value probability --exact")
    assert [line.split()[-1] for line in text.splitlines()[-2:]] == [str(Fraction(31, 415)), "0"]


def test_a_repeatable_option_keeps_what_it_was_given(run):
    rows = run.json("--shoe '5=5 9=3' --remove 5 --vary 'remove=9' --value tie.hit_frequency")
    assert rows["rows"][0]["values"]["tie.hit_frequency"]["exact"] == "7/15"


def test_a_warning_is_given_once(run):
    assert run("--bet banker --vary 'tie-pays=8 9 10'").err.count("has no effect") == 1


def test_a_warning_that_holds_for_some_rows_names_them(run):
    warned = run("--bet lucky-6 --vary 'max-win=10 15 30 40'").err  # it pays up to 20
    assert warned.startswith("Warning: with --max-win 30, and in 1 more row: --max-win has no")
    assert "with --" not in run("--bet lucky-6 --vary 'max-win=30 40'").err


def test_a_name_that_was_split_at_its_space_gets_a_hint(run):
    assert "--vary splits at spaces" in run.error("--vary 'bet=Dragon 7'")


def test_names_stay_text(run):
    write_bet("=<b>&.toml", ("tie", 8))
    line = "--vary 'bet=k=./=<b>&.toml' --value '@1+<i>=k.house_edge' --format"
    cells = ElementTree.fromstring(f"<div>{run.out(line, 'html')}</div>").iter()
    assert {"k=./=<b>&.toml", "@1+<i>"} <= {cell.text for cell in cells}
    rows = list(
        csv.reader(
            io.StringIO(run.out("chance --vary 'condition=-cards < 0;' --value ways --format csv"))
        )
    )
    assert rows[1][0] == "'-cards < 0"


@pytest.mark.parametrize("name", ["markdown", "html"])
def test_a_marker_holds_a_table(run, name):
    marker = f"<!-- baccarat-odds vary='decks=6 8' format={name} --><!-- /baccarat-odds -->"
    Path("page.md").write_text(f"Edges: {marker}\n")
    run.out("cite page.md")
    text = Path("page.md").read_text()
    assert "1.0558%" in text and "1.0579%" in text and "```" not in text
    assert run("cite page.md --check").status == 0


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("--vary decks=1 --vary decks=2", "varied twice"),
        ("--vary bet=tie --vary bets=banker", "varied twice"),
        ("--vary decks=1 --decks 2", "both given and varied"),
        ("--vary tie-pays=8,9", "Put spaces between"),
        ("--vary 'tie-pays=8 to 1'", "unless there is a semicolon"),
        ("--vary decks", "gives no values"),
        ("--vary 'deck=1 2'", "Did you mean 'decks'"),
        ("--vary 'output=a b'", "no option 'output' that can vary"),
        ("--vary 'decks=6 0'", "with --decks 0: "),
        ("--vary 'shoe=- a.csv'", "standard input"),
        ("--vary decks=6 --shoe -", "standard input"),
        ("chance tie --vary decks=6", "Add --value PATH"),
        ("chance --vary decks=6 --value probability", "the condition is missing"),
        ("simulate --vary decks=6 --value seed", "Add --seed 1"),
        ("--value tie.rtp --value banker.rtp", "add --vary"),
        (f"--vary 'decks={' 1' * 40}' --vary 'tie-pays={' 8' * 26}'", "1,040 rows"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(run, line, cause):
    assert cause in run.error(line, "--output", "table.txt")
    assert not Path("table.txt").exists()


def test_plain_text_in_an_html_file_is_preformatted(run):
    Path("page.html").write_text("<!-- baccarat-odds vary='decks=6 8' --><!-- /baccarat-odds -->")
    run.out("cite page.html")
    assert re.search(r"(?s)--><pre>[^`]*1.0558%.*</pre><!--", Path("page.html").read_text())
