"""Frames are read by the names of their columns, and a Series by its labels."""

from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from exact_odds import InputError, analyze, removal
from exact_odds.batch import house_edges, line_ways, outcome_ways

BANKER = Fraction(114753351728, 10847218479825)  # Wizard of Odds, eight decks: 1.0579%
A_TO_T = {**dict.fromkeys("A23456789", 32), "T": 128}
RANKS = ["A", *"23456789", "10", *"JQK"]


def banker_edges(counts):
    return house_edges(counts, bets="banker", exact=True)["banker"].tolist()


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pl.LazyFrame, pa.table])
def test_a_frame_goes_by_its_headings(make):
    frame = make({"table": ["north"], **{label: [count] for label, count in A_TO_T.items()}})
    assert banker_edges(frame) == [BANKER]
    assert outcome_ways(frame)[0, 2] == 475627426473216
    assert line_ways(frame, bet="dragon-7")[0, 0] == 112633011329024


def test_a_crosstab_and_labelled_rows():
    cards = pd.DataFrame({"shoe": 1, "rank": RANKS * 32})
    assert banker_edges(pd.crosstab(cards["shoe"], cards["rank"])) == [BANKER]
    assert banker_edges([pd.Series(A_TO_T), pd.Series(A_TO_T)[::-1]]) == [BANKER] * 2
    assert banker_edges([A_TO_T]) == [BANKER]


@pytest.mark.parametrize("row", [[128] + [32] * 9, [32] * 13, [8] * 52])
def test_unnamed_columns_go_by_position(row):
    array = np.array([row])
    assert banker_edges(pd.DataFrame(array)) == banker_edges(pl.DataFrame(array)) == [BANKER]


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        (pd.DataFrame([[32] * 10], columns=list("abcdefghij")), "lacks"),
        (pd.DataFrame([{**A_TO_T, "5": None}]), "whole number"),
        (pd.DataFrame([{**A_TO_T, "5": 1.5}]), "whole number"),
        (pd.DataFrame([[32] * 10], columns=list("AA3456789T")), "one name"),
    ],
)
def test_a_frame_that_names_no_shoe_is_refused(frame, cause):
    with pytest.raises(InputError, match=cause):
        banker_edges(frame)


def test_a_series_is_a_shoe_or_cards_out_or_tags():
    assert analyze(pd.Series(A_TO_T)).bets["banker"].house_edge == BANKER
    out = pd.Series(["K", "5", "5"])
    listed = analyze(remove="K 5 5").bets
    assert analyze(remove=out).bets == analyze(remove=out.value_counts()).bets == listed
    tags = pd.Series({8: 2, 4: -1})
    assert removal(bets="dragon-7", tags=tags).bets["dragon-7"].given_tags.tags == {"8": 2, "4": -1}


@pytest.mark.parametrize("labels", [range(1, 14), ["A", *range(2, 14)]])
def test_ranks_may_be_numbered_to_13(labels):
    assert banker_edges(pd.DataFrame([[32] * 13], columns=list(labels))) == [BANKER]


@pytest.mark.parametrize(
    ("ask", "cause"),
    [
        (lambda: analyze(remove=pd.Series([4, 0, 1, 0, 0, 2, 0, 0, 0, 1])), "to_dict"),
        (lambda: analyze(remove=pd.DataFrame({"v": [5, 5, 9]}).groupby("v").size()), "to_dict"),
        (lambda: banker_edges([*pd.DataFrame([A_TO_T]).itertuples(index=False)]), "itertuples"),
        (lambda: analyze(pd.DataFrame([A_TO_T])), "one row"),
    ],
)
def test_what_reads_two_ways_is_refused(ask, cause):
    with pytest.raises(InputError, match=cause):
        ask()
