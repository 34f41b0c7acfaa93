import csv
import io
from fractions import Fraction
from math import perm
from pathlib import Path

import numpy as np
import pytest

from exact_odds import OddsError, analyze, bet_names
from exact_odds.batch import house_edges, line_ways, outcome_ways
from tests import naive
from tests.helpers import PUBLISHED, write_bet

VALUES = [str(value) for value in range(10)]
EIGHT_DECKS = [128] + [32] * 9


def one_by_one(row, labels=VALUES, **options):
    """The single-shoe enumerator counts by totals, with none of the batch kernel's algebra."""
    return analyze(dict(zip(labels, map(int, row), strict=True)), **options)


def test_published_ways():
    ways = outcome_ways([EIGHT_DECKS, [96] + [24] * 9])
    assert ways.dtype == np.int64
    names = ("player", "banker", "tie")
    assert ways.tolist() == [[int(entry[n]) for n in names] for entry in PUBLISHED["outcomes"]]


@pytest.mark.parametrize(
    "size", [6, 7, 52, 456, 457, 458, 459, 1085, 1086, 1450, 1451, 100_000, 100_001, 52_000_000]
)
@pytest.mark.parametrize("tableau", ["standard", "italian-literal"])
def test_exact_at_every_size(size, tableau):
    random = np.random.default_rng(size)
    # Lopsided shoes put nearly all the ways in one outcome, where rounding would show first.
    mixes = [random.dirichlet([spread] * 10) for spread in (0.02, 0.02, 0.1, 0.1, 1, 9)]
    rows = [*(random.multinomial(size, mix) for mix in mixes), [0] * 9 + [size], EIGHT_DECKS]
    ways = outcome_ways(rows, tableau=tableau)
    assert ways.dtype == (np.int64 if size <= 1450 else object)
    for row, found in zip(rows, ways.tolist(), strict=True):
        assert found == [odds.ways for odds in one_by_one(row, tableau=tableau).outcomes.values()]


def test_many_rows_keep_their_order():
    rows = np.random.default_rng(1).integers(1, 50, (5_000, 10)).astype(np.uint8)
    ways = outcome_ways(rows)
    for place in (0, 1023, 1024, 4096, 4999):
        assert ways[place, 2] == one_by_one(rows[place]).outcomes["tie"].ways
    assert outcome_ways([]).shape == (0, 3)


@pytest.mark.slow
def test_every_catalog_bet():
    rows = np.random.default_rng(2).integers(0, 9, (2, 52))
    edges = house_edges(rows, bets="all", exact=True)
    assert list(edges) == bet_names()
    for place, row in enumerate(rows):
        expected = one_by_one(row, naive.DECK, bets="all").bets
        assert {k: e[place] for k, e in edges.items()} == {
            k: b.house_edge for k, b in expected.items()
        }


@pytest.mark.parametrize(
    "when",
    [
        "True",
        "player.first.face",
        "same_rank(player.first, banker.first, banker.second)",
        "banker.third.rank == 'K'",
    ],
)
def test_bets_on_any_number_of_cards(when, tmp_path):
    file = write_bet(tmp_path / "b.toml", (when, 2))
    rows = np.random.default_rng(3).integers(0, 30, (3, 13)) * [[1], [5], [100]]
    for row, found in zip(rows, line_ways(rows, bet=file).tolist(), strict=True):
        assert found == [ln.ways for ln in one_by_one(row, naive.RANKS, bets=file).bets["b"].lines]


@pytest.mark.parametrize(
    "counts",
    [
        EIGHT_DECKS,
        [[1] * 9],
        [[0] * 10],
        [[-1] + [9] * 9],
        [[1.5] * 10],
        [["1"] * 10],
        [[10**30] * 10],
        [[1], [1, 2]],
    ],
)
def test_bad_counts(counts):
    with pytest.raises(OddsError):
        outcome_ways(counts)


TABLE = "id,1,2,3,4,5,6,7,8,9,T\nsix,24,24,24,24,24,24,24,24,24,96\n=1+1,0,0,0,0,9,0,0,0,0,0\n"


def test_the_command_keeps_columns_and_adds_edges(run):
    rows = list(csv.DictReader(io.StringIO(run.out("batch -", stdin=TABLE.encode()))))
    assert list(rows[0])[-4:] == ["T", "player_house_edge", "banker_house_edge", "tie_house_edge"]
    assert (rows[0]["id"], rows[0]["banker_house_edge"]) == ("six", "0.01055848695481882")
    assert (rows[1]["id"], rows[1]["tie_house_edge"]) == ("'=1+1", "-8.0")
    assert ",460294100/43594702723\n" in run.out(
        "batch - --exact --bet banker", stdin=TABLE.encode()
    )


def test_other_formats(run):
    Path("t.csv").write_text(TABLE)
    edge = run.json("batch t.csv")["rows"][0]["banker_house_edge"]
    assert Fraction(edge["exact"]) == Fraction(460294100, 43594702723)
    for name in ("text", "markdown", "latex"):
        assert "1.0558" in run.out("batch t.csv --format", name)


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("x,1,1,1,1,1,1,1,1,one,1", "column '9'"),
        ("x,1,1,1,1,1,1,1,1,-1,1", "negative"),
        ("x,1,1,1,1,1,0,0,0,0,0", "at least 6"),
        ("x,1,1,1", "column 'T'"),
        ("x,1,1,1,1,1,1,1,1,1,1,1", "12 cells"),
        ("Total,1,1,1,1,1,1,1,1,1,1", "add up to"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_written(run, row, reason):
    Path("t.csv").write_text(TABLE + "ok,9,9,9,9,9,9,9,9,9,9\n" * 3000 + row)
    for line in ("batch t.csv", "batch t.csv --output out.csv", "batch t.csv --format json"):
        message = run.error(line)
        assert "t.csv: line 3004" in message and reason in message
    assert [path.name for path in Path().iterdir()] == ["t.csv"]


def test_the_header_must_name_a_whole_set(run):
    assert "lacks 9" in run.error("batch -", stdin=TABLE.replace(",9,T", ",nein,T").encode())
    assert "needs ranks" in run.error("batch - --bet player-pair", stdin=TABLE.encode())


def test_a_shoe_on_which_the_bet_cannot_be_placed(run):
    result = run("batch - --bet banker --given player.natural", stdin=TABLE.encode())
    assert result.out.endswith(",0,\n") and "1 of the shoes" in result.err


@pytest.mark.parametrize("most", [8, 27, 1_000, 10**6])
def test_a_perfect_pair_on_either_hand_by_inclusion_and_exclusion(most):
    rows = np.random.default_rng(most).integers(most // 2, most + 1, (130, 52))
    won = line_ways(rows, bet="perfect-pair")[:, 0]
    for counts, ways in zip(rows.tolist(), won, strict=True):
        size, pairs = sum(counts), [perm(count, 2) for count in counts]
        both = sum(pairs) ** 2 - sum(n**2 for n in pairs) + sum(perm(n, 4) for n in counts)
        assert ways == (2 * sum(pairs) * perm(size - 2, 2) - both) * perm(size - 4, 2)


def test_each_edge_is_written_as_python_writes_the_nearest_double(run):
    rows = np.random.default_rng(4).binomial([128] + [32] * 9, np.linspace(0.05, 1, 4_000)[:, None])
    rows = rows[rows.sum(axis=1) >= 6]
    np.savetxt("shoes.csv", rows, "%d", ",", header="0,1,2,3,4,5,6,7,8,9", comments="")
    exact = house_edges(rows, exact=True)
    assert any(0 < abs(edge) < 1e-4 for bet in exact.values() for edge in bet)  # with an exponent
    written = [line.split(",")[10:] for line in run.out("batch shoes.csv").splitlines()[1:]]
    assert written == [[repr(float(e)) for e in row] for row in zip(*exact.values(), strict=True)]


@pytest.mark.parametrize("count", ["1.000", "2.5", "nan", "inf", "1_0", str(2**63 - 1), "0x10"])
def test_a_count_that_only_numpy_might_read_is_refused(run, count):
    Path("shoes.csv").write_text(f"0,1,2,3,4,5,6,7,8,9\n{count},{count},9,9,9,9,9,9,9,9\n")
    assert "line 2" in run.error("batch shoes.csv")
