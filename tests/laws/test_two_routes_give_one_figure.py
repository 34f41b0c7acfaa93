"""Two routes to a figure give the same one. tests/browser holds the page's tools to this too."""

import csv
import io
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from exact_odds.batch import house_edges
from exact_odds.catalog import tableau_names
from exact_odds.game.cards import BY_CARD, BY_RANK, BY_VALUE
from tests.laws.asking import QUESTIONS, examples_of, lay_out_files, with_option, without_option
from tests.laws.test_no_option_is_ignored import COMPANY, values_for

pytestmark = pytest.mark.filterwarnings("ignore::exact_odds.OddsWarning")


@pytest.mark.parametrize(
    "option",
    [option for option in QUESTIONS["tableau"].options if option.keyword != "against"],
    ids=lambda option: option.keyword,
)
def test_each_column_of_a_comparison_is_that_run_alone(run, option):
    compared = 0
    for company in ["", *COMPANY.get(option.keyword, ())]:
        words = with_option(shlex.split(company), option.flag, values_for(option)[0])
        if run(shlex.join(["tableau", *words, "--against", "standard"])).status:
            continue
        ours = run.json(shlex.join(words))
        for name in tableau_names():
            both = run.json(shlex.join(["tableau", *words, "--against", name]))
            theirs = run.json(shlex.join(with_option(words, "--tableau", name)))
            assert both["against"]["bets"] == theirs["bets"]
            assert both["bets"] == ours["bets"]
            compared += 1
    assert compared or option.keyword in ("sheet", "game")


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pa.table])
@pytest.mark.parametrize("detail", [BY_VALUE, BY_RANK, BY_CARD], ids=["values", "ranks", "cards"])
def test_a_frame_equals_its_csv(run, make, detail):
    random = np.random.default_rng(1)
    labels = random.permutation([*detail.labels(), "table"]).tolist()
    columns = {label: random.integers(1, 30, 4).tolist() for label in labels}
    Path("shoes.csv").write_text(pd.DataFrame(columns).to_csv(index=False))
    rows = list(csv.DictReader(io.StringIO(run.out("batch shoes.csv"))))
    for key, edges in house_edges(make(columns)).items():
        assert edges.tolist() == [float(row[f"{key}_house_edge"]) for row in rows]


def first_figure(data, path=()):
    """The path of the first exact or simulated figure in an answer, outside its assumptions."""
    if isinstance(data, dict) and data.keys() & {"exact", "estimate"}:
        return ".".join(path if "exact" in data else (*path, "estimate"))
    parts = dict(enumerate(data)) if isinstance(data, list) else data
    parts = parts.items() if isinstance(parts, dict) else ()
    paths = (first_figure(part, (*path, str(key))) for key, part in parts if key != "assumptions")
    return next(filter(None, paths), None)


@pytest.mark.parametrize("name", [name for name, question in QUESTIONS.items() if question.prints])
def test_each_row_of_a_table_is_that_run_alone(run, name):
    lay_out_files()
    flags = [option.flag for option in QUESTIONS[name].options]
    has_decks = "--decks" in flags and name != "formula"
    flag, values = ("--decks", ["6", "8"]) if has_decks else ("--game", ["punto-banco"])
    words = without_option(without_option(examples_of(QUESTIONS[name])[0], flag), "--output")
    words = without_option(words, "--format")
    path = first_figure(run.json(shlex.join(words))) or "schema"
    line = shlex.join([*words, "--value", path])
    rows = run.json(line, "--vary", f"{flag[2:]}={' '.join(values)}")["rows"]
    assert [row["values"][path] for row in rows] == [run.json(line, flag, v) for v in values]
