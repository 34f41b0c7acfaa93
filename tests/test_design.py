"""Closed forms, solving and the report."""

import shlex
import sys
from collections import Counter
from fractions import Fraction
from html.parser import HTMLParser
from pathlib import Path
from random import Random

import openpyxl
import pytest
import sympy

from exact_odds import Shoe, analyze, bet_names, formula, load_bet, load_shoe, load_tableau, solve
from exact_odds.bets.condition import parse_condition
from exact_odds.bets.expression import first_match
from exact_odds.bets.wording import in_words
from exact_odds.engine.examples import example_coups
from tests import naive
from tests.helpers import write_bet

DECKS = sympy.Symbol("decks")


@pytest.mark.parametrize("name", bet_names())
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
        ("formula --in decks --decks 6", "Drop one"),
        ("formula --in deck", "Did you mean 'decks'?"),
        ("formula --in commission --stake 3 --chip 1", "no closed form"),
        ("report --output r.pdf", ".html or .xlsx"),
        ("report --output r.html --confidence 100%", "confidence"),
    ],
)
def test_refusals(run, line, reason):
    assert reason in run.error(line)
    assert not list(Path().iterdir())


@pytest.mark.parametrize("seed", range(12))
def test_example_coups_are_real_and_match_their_lines(seed):
    random = Random(seed)
    cards = naive.random_shoe(random)
    texts = [naive.random_condition(random, 1) for _ in range(3)]
    if seed % 2:
        texts = [line.when.text for line in load_bet(random.choice(bet_names())).lines]
    conditions = list(map(parse_condition, texts))
    expression = first_match([condition.expression for condition in conditions])
    found = example_coups(expression, load_shoe(Counter(cards)), load_tableau("standard"))
    ways = naive.line_ways(texts, naive.weighted_facts(cards))
    assert sorted(found) == [place for place, each in enumerate(ways, 1) if each]
    for place, coup in found.items():
        written = tuple(tuple(map(str, hand)) for hand in coup)
        assert written in naive.every_coup(cards)
        assert naive.line_ways(texts, [(naive.facts(written), 1)])[place - 1] == 1
    assert not any("." in in_words(condition) for condition in conditions)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            "not banker.wins and same_suit(player)",
            "Banker does not win and Player's cards share a suit",
        ),
        ("2 < margin <= 4", "The margin is over 2 and the margin is at most 4"),
        ("player.third.value != 5", "Player draws and Player's third card's value is not 5"),
        ("tie == False", "The totals differ"),
        (
            "tie != player.pair",
            "Exactly one of these holds: (the totals tie; Player opens with a pair)",
        ),
    ],
)
def test_conditions_in_words(text, words):
    assert in_words(parse_condition(text)) == words


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.texts = set(), [], []
        self.feed(Path(path).read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("href", "src")]

    def handle_data(self, data):
        self.texts.append(data)


def hostile_bet():
    return write_bet(
        "b.toml", ("tie and cards == 6", 500, "=1+1"), name="<script>", rule="</p><img src=x>"
    )


def test_the_page(run):
    run.out("report --bet banker --confidence 90% --output r.html --bet", hostile_bet())
    page = Page("r.html")
    assert "svg" in page.tags and not {"script", "img"} & page.tags
    assert all(link.startswith(("#", "data:")) for link in page.links)
    # 1.6449 standard deviations of 0.92737 are 1.5254, and 98.9421% less a hundredth of that.
    for text in ("2292252566437888", "<script> (b)", "=1+1", "1.5254", "97.4167%", "1.0558%"):
        assert text in page.texts


@pytest.mark.parametrize(
    "options",
    [
        "--decks inf --bet tie-9",
        "--shoe 5=6 --bet tie",
        "--remove 'K 5' --player 9 --stake 3 --chip 1",
    ],
)
def test_the_stated_command_reproduces_the_page(run, options):
    run.out(f"report --output r.html {options}")
    first = Path("r.html").read_bytes()
    (command,) = (text for text in Page("r.html").texts if text.startswith("baccarat-odds report"))
    Path("r.html").unlink()
    run.out(shlex.join(shlex.split(command)[1:]))
    assert Path("r.html").read_bytes() == first


def test_the_workbook(run):
    run.out("report --bet banker --output r.xlsx --bet", hostile_bet())
    cells = [c for sheet in openpyxl.load_workbook("r.xlsx") for row in sheet.rows for c in row]
    values = [cell.value for cell in cells]
    assert "2292252566437888" in values and "=1+1" in values
    assert pytest.approx(2292252566437888 / 4998398275503360, rel=1e-15) in values
    assert all(cell.data_type != "f" for cell in cells)


def test_a_missing_extra_names_the_install_command(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "xlsxwriter", None)
    monkeypatch.delitem(sys.modules, "exact_odds.output.report.workbook", raising=False)
    assert 'pip install ".[report]"' in run.error("report --output r.xlsx")
