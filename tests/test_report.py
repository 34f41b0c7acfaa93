"""The math report."""

import shlex
import sys
from collections import Counter
from html.parser import HTMLParser
from pathlib import Path
from random import Random

import openpyxl
import pytest
from scipy.stats import binom

from exact_odds import bet_names, load_bet, load_shoe, load_tableau
from exact_odds.bets.condition import parse_condition
from exact_odds.bets.expression import first_match
from exact_odds.bets.wording import in_words
from exact_odds.engine.examples import example_coups
from exact_odds.engine.joint import Coups
from tests import naive
from tests.helpers import write_bet


@pytest.mark.parametrize(
    ("line", "reason"),
    [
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
    found = example_coups(expression, load_shoe(Counter(cards)), Coups(load_tableau("standard")))
    ways = naive.line_ways(texts, naive.weighted_facts(cards))
    assert sorted(found) == [place for place, each in enumerate(ways) if each]
    for place, coup in found.items():
        written = tuple(tuple(map(str, hand)) for hand in coup)
        assert written in naive.every_coup(cards)
        assert naive.line_ways(texts, [(naive.facts(written), 1)])[place] == 1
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
    # 1.6449 standard deviations of 0.92737 are 1.5254, and 98.9421% less a thousandth of that.
    for text in ("2292252566437888", "<script> (b)", "=1+1", "1.5254", "98.7896%", "1.0558%"):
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


def test_a_rare_awards_band_is_its_true_distributions(run):
    write_bet("j.toml", ("of_a_kind(6) == 1", 250_000))
    run.out("report --bet j.toml --output r.html")
    texts = [text for text in Page("r.html").texts if text.strip()]
    chance = 5872124160 / 4998398275503360
    for coups in (1_000, 100_000, 10_000_000):
        low, high = (binom.ppf(level, coups, chance) * 250_001 / coups for level in (0.025, 0.975))
        row = texts[texts.index(f"{coups:,}") :][:5]
        assert (row[1], row[3], row[4]) == (f"{low:.4%}", f"{high:.4%}", "true distribution")
