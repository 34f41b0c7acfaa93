"""A column that stops, or never moves, is a fault of the game, and no reason to check less."""

from itertools import accumulate

import pytest

from exact_odds import InputError, audit
from tests import logs

pytestmark = pytest.mark.filterwarnings("ignore::exact_odds.OddsWarning")


def generate(coups):
    return [row for row, _ in logs.generate(coups)]


def with_balances():
    rows = generate(200)
    balances = accumulate(float(row["profit"]) for row in rows)
    return [
        row | {"balance": round(9_000 + each, 2)} for row, each in zip(rows, balances, strict=True)
    ]


def without(rows, *keys):
    return [{key: cell for key, cell in row.items() if key not in keys} for row in rows]


def kinds(rows, **options):
    return {fault.kind for fault in audit(rows, **options).faults}


def test_wins_left_blank():
    blank = {"profit": "", "balance": ""}
    rows = [row | blank if float(row["profit"]) > 0 else row for row in with_balances()]
    assert "unchecked-bet" in kinds(rows)


def test_a_balance_that_turns_to_nan():
    rows = with_balances()
    assert kinds(rows) == set()
    assert kinds(rows[:30] + [row | {"balance": "NaN"} for row in rows[30:]]) == {"wrong-balance"}


def test_a_flat_balance_is_a_fault_once_it_is_named():
    rows = [row | {"balance": 1000} for row in generate(200)]
    assert kinds(rows, columns="balance=balance") == {"wrong-balance"}


@pytest.mark.parametrize(
    ("dropped", "added"),
    [
        ("profit", {"credited": 0}),
        ("", {"chips": 1000}),
        ("winner", {"res": 0}),
        ("", {"status": "LOSE"}),
    ],
)
def test_a_column_of_one_value_is_refused(dropped, added):
    with pytest.raises(InputError, match=f"unchecked: the column '{next(iter(added))}'"):
        audit([row | added for row in without(generate(200), dropped)])


def test_right_results_of_bets_block_nothing():
    def result(row):
        return "WIN" if float(row["profit"]) > 0 else "LOSE" if float(row["profit"]) else "PUSH"

    assert audit([row | {"status": result(row)} for row in generate(200)]).passed
