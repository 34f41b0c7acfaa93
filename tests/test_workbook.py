"""The charts of the xlsx report, read back with the cells that they plot."""

import io
import json
from fractions import Fraction
from math import sqrt
from statistics import NormalDist

import openpyxl
import pytest
from openpyxl.utils.cell import range_to_tuple
from scipy.stats import binom

from exact_odds import report
from exact_odds.output.document import Table
from exact_odds.output.figures import Style
from exact_odds.output.report.workbook import render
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
    book = openpyxl.load_workbook(path)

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
    sheet = openpyxl.load_workbook(io.BytesIO(render([("a\x01", blocks)], Style()))).active
    pieces = [cell.value for cell in sheet[3][2:]]
    assert max(map(units, pieces)) <= 32_767
    assert pieces[0].endswith(" [continued in D3]")
    assert "".join(piece.partition(" [")[0] for piece in pieces) == text
