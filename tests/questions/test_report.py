"""The math report."""

import hashlib
import json
import re
import shlex
import sys
from collections import Counter
from fractions import Fraction
from html.parser import HTMLParser
from math import perm, sqrt
from pathlib import Path
from random import Random
from statistics import NormalDist

import numpy as np
import openpyxl
import pytest
from scipy.stats import binom

from exact_odds import analyze, bet_names, load_bet, load_shoe, load_tableau
from exact_odds.bets.condition import parse_condition
from exact_odds.bets.expression import first_match
from exact_odds.bets.wording import condition_in_words as in_words
from exact_odds.engine import Coups
from exact_odds.engine.examples import example_coups
from exact_odds.game.game import PUNTO_BANCO
from exact_odds.questions.report.dossier import bands
from tests import naive
from tests.helpers import PUBLISHED, write_bet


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
    coups = Coups(load_tableau("standard"))
    found = example_coups(expression, load_shoe(Counter(cards)), coups, PUNTO_BANCO)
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
        "--decks 1 --bet j.toml --jackpot 1234.50 --seats 3 --stake 5",
    ],
)
def test_the_stated_command_reproduces_the_page(run, options):
    Path("j.toml").write_text('[[line]]\nwhen = "tie"\njackpot = "1%"\nenvy = 2')
    run.out(f"report --output r.html {options}")
    first = Path("r.html").read_bytes()
    (command,) = (text for text in Page("r.html").texts if text.startswith("baccarat-odds report"))
    Path("r.html").unlink()
    run.out(shlex.join(shlex.split(command)[1:]))
    assert Path("r.html").read_bytes() == first


def test_the_workbook(run):
    run.out("report --bet banker --output r.xlsx --bet", hostile_bet())
    book = openpyxl.load_workbook("r.xlsx", data_only=True)
    values = [value for sheet in book for row in sheet.values for value in row]
    assert "2292252566437888" in values and "=1+1" in values
    assert pytest.approx(2292252566437888 / 4998398275503360, rel=1e-15) in values
    cells = [c for sheet in openpyxl.load_workbook("r.xlsx") for row in sheet.rows for c in row]
    assert {cell.data_type for cell in cells if cell.value == "=1+1"} == {"s"}


def test_a_missing_extra_names_the_install_command(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "xlsxwriter", None)
    monkeypatch.delitem(sys.modules, "exact_odds.questions.report.workbook", raising=False)
    assert 'pip install ".[report]"' in run.error("report --output r.xlsx")


def test_a_rare_awards_band_is_its_true_distributions(run):
    write_bet("j.toml", ("of_a_kind(6) == 1", 250_000))
    run.out("report --bet j.toml --output r.html")
    texts = [text for text in Page("r.html").texts if text.strip()]
    chance = 5872124160 / 4998398275503360
    for coups in (1_000, 100_000, 10_000_000):
        low, high = (binom.ppf(level, coups, chance) * 250_001 / coups for level in (0.025, 0.975))
        ends = (f"{end:.4%}" if end else "0%" for end in (low, high))
        row = texts[texts.index(f"{coups:,}") :][:5]
        assert (row[1], row[3], row[4]) == (*ends, "true distribution")


MULTIPLIED_TIE = """
fee = "20%"
multipliers = { cards = { 5 = 1 }, times = { 2 = 70, 3 = 20, 5 = 7, 8 = 3 } }
line = [{ when = "tie", pays = 5, multiplied_by = "player, banker" }]
"""


@pytest.mark.parametrize(
    ("bet", "meter"), [("tie.toml", None), ("dragon-dragon", Fraction(100_000, 7))]
)
@pytest.mark.sampled
def test_a_skewed_band_is_within_its_bound_of_plain_convolution(run, bet, meter):
    Path("tie.toml").write_text(MULTIPLIED_TIE)
    (odds,) = analyze(bets=bet, jackpot=meter).bets.values()
    scale = odds.before_fee.scale
    chances = np.zeros(18_000 * scale if meter else 3_000)  # of what comes back; the rest is above
    chances[0] = 1
    for _ in range(1_000):
        before, chances = chances, np.zeros_like(chances)
        for net, chance in odds.before_fee:
            if (back := int((net + 1) * scale)) < len(chances):
                chances[back:] += float(chance) * before[: len(chances) - back]
    low, high = np.searchsorted(chances.cumsum(), [0.025, 0.975]).tolist()
    band = bands(odds, Fraction(95, 100))[0]
    paid = 1_000 * scale * (1 + odds.fee)
    assert abs(band.low - low / paid) <= band.error >= abs(band.high - high / paid)
    assert meter or (band.low, round(band.high, 4), band.error) == (
        Fraction("0.6425"),
        Fraction("1.3467"),
        0,
    )


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--bet tie.toml", "random multipliers take too long"),
        ("--bet tie --decks inf", "nothing to count"),
        ("--bet tie --player 5", "some coups only"),
        ("--bet lucky-match", "baccarat-odds simulate --decks 8 --bet lucky-match\n"),
        ("--bet lucky-match", "Perfect play, which goes by all the unseen cards, wins more"),
        ("--bet tie --decks inf --confidence 99.9999%", "From 1,000,000 coups up it is left out"),
    ],
)
@pytest.mark.sampled
def test_what_is_left_out_has_its_reason(run, options, words):
    Path("tie.toml").write_text(MULTIPLIED_TIE)
    run.out(f"report {options} --output r.html")
    assert words in "\n".join(Page("r.html").texts)


# Six cards of one rank are all dealt only for A, 2, 5, 6, 7, 10, J, Q and K.
SIX_OF_A_KIND = 9 * perm(32, 6) / perm(416, 6)
MULTIPLIED = """
fee = "20%"
multipliers = { cards = { 1 = 1, 2 = 1, 3 = 1 }, times = { 2 = 50, 3 = 25, 8 = 5 } }
line = [
    { name = "Win", when = "player.wins", pays = 1, multiplied_by = "player" },
    { when = "tie", pays = "push" },
]
"""


def words(run, line):
    """What the command prints or the page shows, on one line."""
    if not line.startswith("report"):
        return " ".join(run.out(line).split())
    run.out(line, "--output", "r.html")
    return " ".join(" ".join(Page("r.html").texts).split())


@pytest.mark.parametrize("digits", [0, 2, 4])
@pytest.mark.parametrize(
    "command", ["", "paytable", "paytable --format markdown", "paytable --format latex", "report"]
)
def test_a_rare_event_never_reads_as_zero(run, command, digits):
    write_bet("b.toml", ("of_a_kind(6) == 1", "2 for 1"))
    shown = words(run, f"{command} --bet b.toml --digits {digits}").replace("\\%", "%")
    assert f"1 in {1 / SIX_OF_A_KIND:,.0f} " in shown
    assert "1 to 1 (2 for 1)" in shown
    assert not re.search(r"\b0\.00+%", shown)
    if command:
        assert f" {SIX_OF_A_KIND:.5%}" in shown  # the contribution
        assert re.search("Push frequency[ :&]+never", shown)


def test_data_formats_keep_their_numbers(run):
    write_bet("b.toml", ("of_a_kind(6) == 1", "50000 for 1"))
    assert "\nb,49999 to 1," in run.out("--bet b.toml --format csv")
    assert "1 in" not in run.out("paytable --bet b.toml --format csv")
    assert run.out("--bet b.toml --value b.push_frequency") == "0.0000%"


@pytest.mark.parametrize("command", ["paytable", "report"])
@pytest.mark.parametrize(
    ("keys", "pays", "in_all"),
    [
        ('jackpot = "100%"', "100% of the jackpot", 1000 / 5 - 1),
        ('jackpot = "10%"\npays = 50', "10% of the jackpot + 50 to 1", 100 / 5 + 50),
        ('jackpot = "10%"\npays = "push"', "10% of the jackpot + the stake", 100 / 5),
        ("pays = 7\nenvy = 25", "7 to 1; envy 25", 7 + 2 * 25 / 5),
    ],
)
def test_amounts_are_shown_as_posted(run, command, keys, pays, in_all):
    Path("b.toml").write_text(f'[[line]]\nwhen = "tie"\n{keys}')
    shown = words(run, f"{command} --decks 1 --bet b.toml --jackpot 1000 --seats 3 --stake 5")
    assert f" {pays} " in shown and f" {in_all:g} " in shown


@pytest.mark.parametrize("command", ["paytable", "report"])
def test_a_fee_and_multipliers_are_stated(run, command):
    Path("m.toml").write_text(MULTIPLIED)
    shown = words(run, f"{command} --bet m.toml")
    # Player wins 44.6247% and loses 45.8597%; the edge is 13.7399% after a fee of 20%.
    average = (0.2 - 0.137399 + 0.458597) / 0.446247
    assert f"1 to 1, multiplied: {average:.4f} on average" in shown
    for text in ("fee of 20%", "1, 2 or 3 (equally likely)", "2, 3 or 8 (weighted 50 : 25 : 5)"):
        assert text in shown
    if command == "report":
        assert "top award, 512 to 1" in shown
        assert "(RTP) is 1 less the edge" not in shown
        reach = NormalDist().inv_cdf(0.975) * sqrt(1.475213 / 10**7) / 1.2
        low, high = re.search(r"10,000,000 (\S+)% 88.5501% (\S+)%", shown).groups()
        assert (float(high) - float(low)) / 200 == pytest.approx(reach, rel=0.01)


def test_the_edges_on_other_decks_keep_the_tables_terms(run):
    run.out("report --decks 1 --bet banker --commission 4% --output r.html")
    texts = [text for text in Page("r.html").texts if text.strip()]
    table = texts[texts.index("House edge by number of fresh decks") + 1 :]
    edges = dict(zip(table[:7], table[7:14], strict=True))
    for entry in PUBLISHED["outcomes"]:
        player, banker, tie = (int(entry[name]) for name in ("player", "banker", "tie"))
        edge = (player - 0.96 * banker) / (player + banker + tie)
        assert edges[str(entry["decks"])] == f"{edge:.4%}"


def test_a_printed_card_changes_the_dealing_order(run):
    assert "go to Banker, Player, Banker;" in words(run, "report --tableau 7-up --bet super-7s")


def test_a_lab_can_recompute_the_digest(run):
    write_bet("b.toml", ("tie", "9 for 1"), name="Égalité")
    typed = (
        '{"lines":[{"commission":false,"name":"Win","pays":"8","when":"tie"}],'
        '"name":"\\u00c9galit\\u00e9","offered":null}'
    )
    Path("m.toml").write_text(MULTIPLIED)
    bets = "--decks 1 --bet b.toml --bet m.toml"
    stated = json.loads(run.out(f"paytable {bets} --format json"))["assumptions"]["bets"]
    shown = words(run, f"report {bets}")
    for text in (typed, json.dumps(stated["m"], sort_keys=True, separators=(",", ":"))):
        assert hashlib.sha256(text.encode()).hexdigest() in shown
