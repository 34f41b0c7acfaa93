"""The xlsx report: its charts, its text and its formulas."""

import io
import json
import shutil
import subprocess
from fractions import Fraction
from math import perm, sqrt
from statistics import NormalDist

import openpyxl
import pytest
from openpyxl.utils.cell import range_to_tuple
from scipy.stats import binom

from exact_odds import Shoe, report
from exact_odds.document import Table
from exact_odds.document.figures import Style
from exact_odds.questions.report.parts import Section
from exact_odds.questions.report.workbook import render
from tests import naive

CARDS = ["Ac", "2d", "3h", "4s", "6c", "7d", "Kh"]


def tie_chance(cards):
    ties, others = naive.line_ways(["tie"], naive.weighted_facts(cards))
    return Fraction(ties, ties + others)


def plotted(book, reference):
    sheet, (left, top, right, bottom) = range_to_tuple(reference.f)
    return [cell.value for (cell,) in book[sheet].iter_rows(top, bottom, left, right)]


@pytest.fixture(scope="module")
def charts(tmp_path_factory):
    """Each chart's kind, and its series by name, each a mapping from category to value."""
    path = tmp_path_factory.mktemp("workbook") / "report.xlsx"
    report({str(naive.VALUE[card]): 1 for card in CARDS}, bets="tie", output=path)
    book = openpyxl.load_workbook(path, data_only=True)

    def points(series):
        categories = plotted(book, series.cat.strRef or series.cat.numRef)
        return dict(zip(categories, plotted(book, series.val.numRef), strict=True))

    return [
        (chart.tagname, {series.tx.v: points(series) for series in chart.series})
        for sheet in book
        for chart in sheet._charts  # openpyxl has no public way to list them
    ]


def series(charts, name):
    (found,) = (each[name] for _, each in charts if name in each)
    return found


def test_a_bet_has_three_charts(charts):
    assert sorted(kind for kind, _ in charts) == ["barChart", "barChart", "lineChart"]


def test_the_chart_of_contributions(charts):
    chance = tie_chance(CARDS)
    expected = {"Tie": float(8 * chance), "Anything else": float(chance - 1)}
    expected["Total"] = float(9 * chance - 1)
    assert series(charts, "Contribution") == pytest.approx(expected)


def test_the_chart_of_the_band(charts):
    chance = tie_chance(CARDS)
    index = NormalDist().inv_cdf(0.975) * 9 * sqrt(chance * (1 - chance))
    for name, sign in (("High", 1), ("Exact RTP", 0), ("Low", -1)):
        found = series(charts, name)
        level = 0.5 + sign * 0.475
        true = 9 * binom.ppf(level, 1_000, float(chance)) / 1_000 if sign else 9 * chance
        assert found[1_000] == pytest.approx(true)
        assert found[10**7] == pytest.approx(9 * chance + sign * index / sqrt(10**7), rel=1e-5)


def test_the_chart_of_effects_of_removal(charts):
    found, chance = series(charts, "Effect"), tie_chance(CARDS)
    for card in CARDS:
        effect = 9 * (tie_chance([each for each in CARDS if each != card]) - chance)
        assert found[str(naive.VALUE[card])] == pytest.approx(float(effect))


def workbook_of(folder, name, line_name="Tie"):
    bet = folder / "bet.toml"
    name, line_name = (json.dumps(text, ensure_ascii=False) for text in (name, line_name))
    bet.write_text(
        f'name = {name}\n[[line]]\nname = {line_name}\nwhen = "tie"\npays = 8', encoding="utf-8"
    )
    report(bets=bet, output=folder / "report.xlsx")
    return openpyxl.load_workbook(folder / "report.xlsx")


def units(text):
    return len(text.encode("utf-16-le")) // 2


@pytest.mark.parametrize("name", ["🐉" * 30, "a" + "🐉" * 30])
def test_sheet_names_are_counted_as_excel_counts(tmp_path, name):
    assert max(map(units, workbook_of(tmp_path, name).sheetnames)) in (30, 31)


def test_text_that_looks_like_xml_stays_text(tmp_path):
    book = workbook_of(tmp_path, "Mine", "<r>a & b</r>")
    assert any("<r>a & b</r>" in row for sheet in book for row in sheet.values)


def test_text_too_long_for_a_cell_is_continued():
    text = "🐉1" * 30_000
    blocks = [Table(["a", "b", "c"], [["x", "y", text]])]
    sheet = openpyxl.load_workbook(
        io.BytesIO(render("Report", [Section("a\x01", blocks)], Style()))
    ).active
    pieces = [cell.value for cell in sheet[3][2:]]
    assert max(map(units, pieces)) <= 32_767
    assert pieces[0].endswith(" [continued in D3]")
    assert "".join(piece.partition(" [")[0] for piece in pieces) == text


TIE = {"name": "Win", "when": "tie", "pays": 8}
LIVE_BETS = {
    "tie": {"name": "It's SORT(x)", "line": [TIE]},
    "fee": {"fee": "25%", "line": [TIE, {"when": "player.wins", "pays": "push"}]},
    "offered": {"offered": "player.initial == 7", "line": [TIE]},
    "rare": {"line": [{**TIE, "when": "of_a_kind(6) == 1 and player.first.value == 5"}]},
    "multiplied": {
        "fee": "20%",
        "multipliers": {"cards": {"2": 1}, "times": {"3": 1}},
        "line": [{**TIE, "multiplied_by": "player.first"}],
    },
}
EIGHT_DECK_TIE, EIGHT_DECK_PLAYER = (
    n / 4998398275503360 for n in (475627426473216, 2230518282592256)
)


@pytest.fixture(scope="module")
def live(tmp_path_factory):
    folder = tmp_path_factory.mktemp("live")
    for decks in (8, "inf"):
        report(Shoe.from_decks(decks), bets=LIVE_BETS, output=folder / f"{decks}.xlsx")
    return folder


def beside(sheet, label):
    return next(row[1] for row in sheet.rows if row[0].value == label)


@pytest.mark.sampled
def test_formulas_have_their_values_stored(live):
    formulas, stored = (openpyxl.load_workbook(live / "8.xlsx", data_only=x) for x in (False, True))
    edge = 1.25 - 9 * EIGHT_DECK_TIE - EIGHT_DECK_PLAYER
    for label, value in {"House edge": edge, "Return to player (RTP)": 1 - edge / 1.25}.items():
        assert beside(formulas.worksheets[3], label).data_type == "f"
        assert beside(stored.worksheets[3], label).value == pytest.approx(value)
    one_in = perm(416, 6) / perm(32, 6)
    assert beside(stored.worksheets[5], "Hit frequency").value == f"1 in {one_in:,.0f}"


def recalculated(book, folder):
    """The values that LibreOffice finds. Saving with openpyxl drops those that were stored."""
    if not (program := shutil.which("soffice")):
        pytest.skip("needs LibreOffice")
    book.save(folder / "book.xlsx")
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = [program, profile, "--headless", "--convert-to", "xlsx", "--outdir", "out"]
    subprocess.run([*command, "book.xlsx"], cwd=folder, check=True, capture_output=True)
    return openpyxl.load_workbook(folder / "out" / "book.xlsx", data_only=True)


@pytest.mark.parametrize("name", ["8.xlsx", "inf.xlsx"])
@pytest.mark.sampled
def test_formulas_give_the_stored_values(live, name):
    book, stored = (openpyxl.load_workbook(live / name, data_only=x) for x in (False, True))
    found = recalculated(book, live)
    cells = [(s.title, c.coordinate) for s in book for r in s.rows for c in r if c.data_type == "f"]
    assert len(cells) > 20 * len(LIVE_BETS)
    for sheet, cell in cells:
        kept = stored[sheet][cell].value
        assert found[sheet][cell].value == (
            kept if isinstance(kept, str) else pytest.approx(kept, rel=1e-7)
        )


def test_a_changed_payout_and_fee_reach_the_summary(live):
    book = openpyxl.load_workbook(live / "8.xlsx")
    sheet = book.worksheets[3]
    (payout,) = (row[5] for row in sheet.rows if row[0].value == "Win" and row[5].value == 8)
    payout.value, beside(sheet, "Fee").value = 5, 0.1
    summary = recalculated(book, live).worksheets[0]
    tie, push = EIGHT_DECK_TIE, EIGHT_DECK_PLAYER
    mean = 6 * tie + push - 1
    edge, deviation = 0.1 - mean, sqrt(25 * tie + (1 - tie - push) - mean**2)
    expected = [1 - edge / 1.1, edge, edge / (1 - push), tie, deviation]
    assert [cell.value for cell in summary[4][2:7]] == pytest.approx(expected)
