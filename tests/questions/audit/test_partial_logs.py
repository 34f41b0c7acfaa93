"""Logs that leave something unsaid: a loss, a stake, the order, or which rows share a coup."""

from itertools import accumulate
from random import Random

import pytest

from exact_odds import InputError, audit, luck, session
from tests import logs

pytestmark = pytest.mark.filterwarnings("ignore::exact_odds.OddsWarning")


def generate(coups, *dropped):
    rows = (row for row, _ in logs.generate(coups))
    return [{key: cell for key, cell in row.items() if key not in dropped} for row in rows]


def a_win(rows):
    return next(at for at, row in enumerate(rows) if at > 50 and row["bet"] == row["winner"])


def faults(rows, **options):
    return [(fault.line, fault.kind) for fault in audit(rows, **options).faults]


def test_a_payout_left_blank_is_0_where_losses_are_blank():
    rows = generate(200)
    net = sum(float(row["profit"]) for row in rows)
    for row in rows:
        row["payout"] = round(row["stake"] + float(row.pop("profit")), 2) or ""
    assert faults(rows) == []
    assert float(luck(rows).net) == pytest.approx(net)
    rows[a_win(rows)]["payout"] = ""
    assert faults(rows) == [(a_win(rows) + 1, "wrong-payout")]


@pytest.mark.parametrize("times_the_stake", [0, 0.5, 2])
def test_a_win_before_commission_must_agree(times_the_stake):
    rows = generate(200)
    for row in rows:
        odds = 8 if row["bet"] == "Tie" else 1
        row["gross_win"] = row["stake"] * odds * (row["bet"] == row["winner"])
    assert faults(rows) == []
    won = rows[a_win(rows)]
    won["gross_win"] = won["stake"] * times_the_stake
    with pytest.raises(InputError, match="unchecked: the column 'gross_win'"):
        audit(rows)


def test_payouts_in_words_do_not_go_unchecked():
    rows = generate(100)
    for row in rows:
        profit = float(row.pop("profit"))
        row["message"] = f"You {'won' if profit > 0 else 'lost'} ${abs(profit)}"
    with pytest.raises(InputError, match="unchecked: the column 'message'"):
        audit(rows)


def test_win_and_lose_are_checked_without_a_stake():
    rows = generate(100, "stake", "profit")
    for row in rows:
        row["status"] = "WIN" if row["bet"] == row["winner"] else "LOSE"
    assert faults(rows) == []
    rows[a_win(rows)]["status"] = "LOSE"
    assert faults(rows) == [(a_win(rows) + 1, "wrong-result")]


def test_a_habit_of_leaving_the_coup_blank_is_refused_and_not_accused():
    rows = []
    for at, row in enumerate(generate(300)):
        rows += [row, {"bet": "player-pair", "stake": 5, "profit": -5}][: 1 + at % 2]
    with pytest.raises(InputError, match="Show the coup on the row of each bet"):
        audit(rows)


def test_subtotals_are_no_coups():
    rows = generate(100)
    rows.insert(50, {"player": "Subtotal", "stake": 1234, "profit": -56})
    assert (audit(rows).coups, faults(rows)) == (100, [])


def test_seats_that_come_and_go_are_not_taken_for_coups():
    random, rows = Random(1), []
    for at, row in enumerate(generate(300, "player", "banker", "player_total", "banker_total")):
        rows += [{"when": 1_700_000_000 + 40 * at} | row] * random.randint(1, 3)
    with pytest.raises(InputError, match="a coup seems to have many rows"):
        audit(rows)
    assert audit(rows, columns="coup=when").coups == 300
    assert audit(rows, columns="coup=").coups == len(rows)


def test_balances_that_run_backward_put_the_order_in_doubt():
    rows, plan = generate(200), {"wagers": "banker=5", "system": "paroli"}
    for row, net in zip(rows, accumulate(float(row["profit"]) for row in rows), strict=True):
        row["balance"] = round(9_000 + net, 2)
    assert faults(rows[::-1]) == []
    with pytest.raises(InputError, match="only from the last to the first"):
        session(replay=rows[::-1], **plan)
    stated = session(replay=rows[::-1], order="newest-first", **plan)
    assert stated.to_dict()["replay"] == session(replay=rows, **plan).to_dict()["replay"]


@pytest.mark.parametrize("mark", ".,")
def test_a_repeated_mark_is_for_thousands(mark):
    rows = generate(100)
    net = sum(round(float(row["profit"]) * 10_000) for row in rows)
    for row in rows:
        for key in ("stake", "profit"):
            row[key] = f"{round(float(row[key]) * 10_000):,}".replace(",", mark)
    assert (faults(rows), luck(rows).net) == ([], net)
