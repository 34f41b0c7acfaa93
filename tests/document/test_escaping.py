"""A user's text reaches the page as typed, and long figures stay on it."""

import csv
import io
import re
import shutil
import subprocess
from fractions import Fraction
from pathlib import Path

import pytest

from exact_odds.document import Document, Equation, Fact, Heading, Items, Table, as_latex, written
from exact_odds.document.as_csv import csv_text
from exact_odds.document.figures import Style

BACKSLASH = {"text": "\\", "markdown": "\\\\", "latex": r"\textbackslash{}"}


def everywhere(text):
    blocks = [Table([text], [[text]]), Items([text]), Heading(text), Equation(text, "1", "1"), text]
    return Document({}, [Fact(text, text, text)], blocks, [])


@pytest.mark.parametrize("name", BACKSLASH)
@pytest.mark.parametrize(
    ("control", "shown"),
    [("\x1b", "x1b"), ("\n", "n"), ("\t", "t"), ("\x9b", "x9b"), ("\u202e", "u202e")],
)
def test_controls_are_shown_as_escapes(name, control, shown):
    page = "".join(written(everywhere(f"a{control}b"), name, Style()))
    assert page.count(f"a{BACKSLASH[name]}{shown}b") == 8


@pytest.mark.parametrize("name", BACKSLASH)
def test_a_batch_column(run, name):
    Path("t.csv").write_text("id,0,1,2,3,4,5,6,7,8,9\nred\x1bc,96" + ",24" * 9)
    assert f"red{BACKSLASH[name]}x1bc" in run.out("batch t.csv --format", name)


def test_scripts_and_joined_emoji_are_kept():
    text = "龍 שלום 👩\u200d💻"
    assert "".join(written(everywhere(text), "text", Style())).count(text) == 8


def test_a_carriage_return_stays_in_its_csv_cell():
    rows = [["a\rb", "c\nd"], ["e", "f"]]
    assert list(csv.reader(io.StringIO(csv_text(rows), newline=""))) == rows


@pytest.mark.parametrize(
    ("typed", "latex"),
    [
        ("a---b", r"a-\/-\/-b"),
        (",,", r",\/,"),
        ("``", r"\textasciigrave{}" * 2),
        ("''", r"\textquotesingle{}" * 2),
        ("!`?`", r"!\textasciigrave{}?\textasciigrave{}"),
        ("<<", r"\textless{}" * 2),
        ('"', r"\texttt{\char34}"),
        ("Player's three-card", "Player's three-card"),
    ],
)
def test_latex_forms_no_ligatures(typed, latex):
    assert as_latex.escaped(typed) == latex


def test_a_long_fraction_can_break_and_keeps_its_digits():
    fraction = Fraction(3**200, 2**300)
    document = Document({}, [], [Table(["a", "b"], [["x", fraction]])], [])
    latex = "".join(written(document, "latex", Style(exact=True)))
    assert str(fraction) not in latex and str(fraction) in re.sub(r"\\penalty\d+ ", "", latex)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
@pytest.mark.parametrize(
    "line",
    [
        "paytable --bet lucky-match",
        "scores",
        "count --bet dragon-7 --tags '4=-1 5=-1 6=-1 7=-1 8=2 9=2' --dealt 200",
    ],
)
def test_exact_tables_stay_on_the_page(run, line):
    fragment = run.out(line + " --exact --format latex")
    page = rf"\documentclass{{article}}\begin{{document}}{fragment}\end{{document}}"
    Path("page.tex").write_text(page, encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-draftmode", "page.tex"]
    assert b"Overfull" not in subprocess.run(command, capture_output=True, check=True).stdout
