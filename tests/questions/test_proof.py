"""The script and the workbook are run by other programs, and must agree with the engine."""

import json
import re
import subprocess
import sys
from collections import Counter
from fractions import Fraction
from pathlib import Path
from random import Random

import openpyxl
import pytest

from exact_odds import OddsError, analyze, bet_names, load_bet, proof
from exact_odds.catalog import game_names, tableau_names
from exact_odds.engine import totals
from exact_odds.fronts.api import answer
from tests import naive
from tests.helpers import ROOT, program, write_bet

pytestmark = pytest.mark.filterwarnings("ignore::exact_odds.OddsWarning")
SMALL = "0=5 1=2 3=1 5=3 8=2"
AWKWARD = [
    "winner.total - loser.total > 2",
    "not winner.third.value == 5",
    "count(c.value == winner.total for c in player) == 0",
    "count(c.face for c in winner) == 0",
    "min(c.number for c in (player.third, banker.third)) < 7",
    "max(c.number for c in banker if c.color == 'red') != 13",
    "max(player.third.value, 3) + abs(-banker.initial) > 6",
    "player.first.value not in (1, banker.third.value)",
    "player.third.face == False",
    "(banker.third.value > 4) != tie",
    "card6.value == card1.value or card5.suit == 'hearts'",
    "count(sum.face and count(shoe.face for shoe in banker) > 0 for sum in player) > 0",
    "straight(winner) or straight(player.first, banker.third)",
    "player.suited != banker.suited and of_a_kind(2, opening, banker.third) == 1",
    "count(opening.face for opening in opening) == 1 or same_color(opening)",
    "count(same_suit(card, banker.first) for card in player) == 1",
]


def ran(script):
    Path("check.py").write_text(script, "utf-8")
    line = [sys.executable, "-I", "-S", "-X", "utf8", "check.py"]
    return subprocess.run(line, capture_output=True, encoding="utf-8")


def assert_proved(**options):
    found = ran(proof(**options))
    assert found.returncode == 0, found.stderr
    edges = [f"{key} {odds.house_edge}" for key, odds in analyze(**options).bets.items()]
    assert found.stdout.splitlines() == edges


def as_shoe(cards):
    return " ".join(f"{card}={count}" for card, count in Counter(cards).items())


@pytest.mark.slow
def test_the_script_for_the_missions_command(run):
    script = (ROOT / "results" / "proof.py").read_text("utf-8")
    assert script.count("\n") < 80 and '"460294100/43594702723"' in script
    found = ran(script)
    assert found.returncode == 0 and "banker 460294100/43594702723\n" in found.stdout


@pytest.mark.parametrize(
    "seed", [*range(8), *(pytest.param(s, marks=pytest.mark.slow) for s in range(8, 60))]
)
def test_random_bets_tableaux_and_shoes(run, seed):
    random = Random(seed)
    rules = naive.random_rules(random) | random.choice([{}, {}, {"player_first_card": "K"}])
    bets = {}
    for key in "abc":
        conditions = [naive.random_condition(random), random.choice(AWKWARD)]
        lines = [{"when": when, "pays": random.choice([3, "7/3", "push"])} for when in conditions]
        bets[key] = {"line": lines, "fee": random.choice(["0%", "20%"])}
    bets["c"]["offered"] = "card2.value >= card3.value"
    assert_proved(shoe=as_shoe(naive.random_shoe(random)), tableau=rules, bets=bets)


@pytest.mark.parametrize("printed", [{}, {"player_first_card": "7"}])
def test_what_a_condition_leaves_implicit(run, printed):
    bets = {str(at): {"line": [{"when": when, "pays": 1}]} for at, when in enumerate(AWKWARD)}
    assert_proved(shoe="Kh=2 Ks=1 Ah=2 5d=2 2c=1", tableau=naive.STANDARD | printed, bets=bets)


@pytest.mark.parametrize("game", game_names())
def test_every_catalog_bet_on_a_small_shoe(run, game):
    bets = [name for name in bet_names(game=game) if not load_bet(name, game=game).multipliers]
    assert_proved(shoe="Kh=2 Qs=1 7h=3 6d=2 Ac=1", game=game, bets=bets)


@pytest.mark.slow
def test_the_catalogs_bets_on_values(run):
    bets = [name for name in bet_names() if not any(load_bet(name).detail_needed)]
    assert_proved(shoe="0=61 1=3 2=17 3=8 4=1 5=22 6=9 7=14 8=2 9=11", bets=bets)


@pytest.mark.parametrize(
    "options",
    [
        *({"shoe": SMALL, "tableau": name} for name in tableau_names()),
        {"shoe": SMALL, "given": "cards > 4", "stake": 10, "chip": 1, "tie_pays": "17/2"},
        {"shoe": "K=3 Q=2 5=3 2=2", "player": "K 5", "banker": "2"},
        {"shoe": "7h=4 7s=2 Kd=2", "bets": "dragon-dragon", "jackpot": 5000},
        {"decks": "inf", "game": "dragon-tiger"},
    ],
    ids=str,
)
def test_the_main_commands_options(run, options):
    assert_proved(**options)


def test_a_game_whose_hands_have_the_scripts_own_names(run):
    game = {"hands": ["sum", "shoe"], "cards": 2, "ranking": ["hand.pair", "hand.total"]}
    bet = {"line": [{"when": "count(c.face for c in sum) == 1 and card4.face", "pays": 3}]}
    assert_proved(shoe="K=3 4=2 9=2", game=game | {"tie_pays": 8}, bets={"sum": "sum", "x": bet})


def test_an_altered_claim_fails(run):
    script = run.out(f"proof --shoe '{SMALL}'")
    found = ran(re.sub(r'("tie": "-?)', r"\g<1>1", script, count=1))
    assert found.returncode == 1 and "NOT what was claimed" in found.stderr


def test_a_fault_in_the_engine_is_found(run, monkeypatch):
    def off_by_one(shoe, tableau, walk=totals.walk):
        for player, banker, ways in walk(shoe, tableau):
            yield player, banker, ways + (player == (9, None))

    monkeypatch.setattr(totals, "walk", off_by_one)
    rules = {"name": "never asked before", **naive.STANDARD, "player_draws_on": []}
    assert ran(proof(decks=3, tableau=rules | {"banker_draws_on": []})).returncode == 1


def test_names_stay_text(run):
    odd = '=1+"""\'\\ {0} <r>é # coding: utf-7'
    write_bet("odd.toml", ("tie and " * 12 + "tie", 8, odd))
    rules = naive.STANDARD | {"name": odd}
    options = {"shoe": SMALL, "bets": {odd: "odd.toml", "it's": "tie"}, "tableau": rules}
    assert_proved(**options)
    proof(**options, output="odds.xlsx")
    book = openpyxl.load_workbook("odds.xlsx")
    cells = [book["Odds"]["A2"], book["Paytables"]["B2"]]
    assert [(cell.value, cell.data_type) for cell in cells] == [(odd, "s")] * 2


def test_what_it_cannot_cover_is_refused(run):
    multiplied = ROOT / "docs" / "examples" / "multiplied.toml"
    assert "multipliers" in run.error("proof --output p.py --bet", multiplied)
    assert "perfect-pair" in run.error("proof --bet tie --bet perfect-pair --output p.py")
    assert "cannot cover suits" in run.error("proof --bet perfect-pair --output p.xlsx")
    assert ".py or .xlsx" in run.error("proof --output p.txt")
    assert not [*Path().iterdir()]
    with pytest.raises(OddsError, match="over the limit"):
        proof(player="Kh")


def test_it_is_a_download():
    script = answer("proof", b'{"decks": 6}')
    assert (script.file_name, script.body.decode()) == ("proof.py", proof(decks=6))
    book = answer("proof", json.dumps({"format": "xlsx", "shoe": SMALL}).encode())
    assert (book.file_name, book.body[:2]) == ("proof.xlsx", b"PK")


def recalculated(book):
    """The house edges that LibreOffice finds. openpyxl saves no results for it to fall back on."""
    book.save("edited.xlsx")
    profile = f"-env:UserInstallation={Path('profile').resolve().as_uri()}"
    line = [program("soffice"), profile, "--headless", "--convert-to", "xlsx", "--outdir", "out"]
    subprocess.run([*line, "edited.xlsx"], check=True, capture_output=True)
    head, *rows = openpyxl.load_workbook("out/edited.xlsx", data_only=True)["Odds"].values
    return {row[0]: dict(zip(head, row, strict=True)) for row in rows}


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [
        {"bets": ["player", "banker", "tie", "lucky-6"]},
        {"bets": ["tie", "player-pair", ROOT / "docs/examples/insurance.toml"], "tableau": "7-up"},
    ],
    ids=["values", "ranks"],
)
def test_libreoffice_reprices_an_edited_workbook(run, options):
    proof(decks=6, **options, output="odds.xlsx")
    book = openpyxl.load_workbook("odds.xlsx")
    counts = {}
    for (label, count), new in zip(book["Shoe"]["A2:B14"], [40, 0, 3, 19, 1] * 3, strict=False):
        if label.value:
            count.value = counts[label.value] = new
    (pays,) = (row[2] for row in book["Paytables"] if (row[0].value, row[2].value) == ("tie", 8))
    pays.value = 9.5
    found = recalculated(book)
    for key, odds in analyze(shoe=counts, tie_pays="19/2", **options).bets.items():
        exact = (odds.house_edge, odds.rtp, odds.hit_frequency, odds.variance)
        live = [found[key][name] for name in ("House edge", "RTP", "Hit frequency", "Variance")]
        assert live == pytest.approx([*map(float, exact)], abs=5e-13, rel=1e-13)


@pytest.mark.slow
def test_the_workbook_for_infinite_decks_and_a_fee(run):
    options = {"decks": "inf", "given": "cards > 4"}
    options["bets"] = {"x": {"fee": "20%", "line": [{"when": "tie", "pays": 9}]}}
    proof(**options, output="odds.xlsx")
    stored = openpyxl.load_workbook("odds.xlsx", data_only=True)["Odds"]["B2"].value
    live = recalculated(openpyxl.load_workbook("odds.xlsx"))["x"]["House edge"]
    exact = analyze(**options).bets["x"].house_edge
    assert max(abs(Fraction(stored) - exact), abs(Fraction(live) - exact)) < 1e-12
