"""Logs that leave something unsaid: a loss, a stake, the order, or which rows share a coup."""

from itertools import accumulate
from random import Random

import pytest

from exact_odds import InputError, OddsWarning, audit, luck, session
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


def with_balances(rows, top_up_at=None):
    balance = 10_000
    for at, row in enumerate(rows):
        row["balance_before"] = balance = balance + 500 * (at == top_up_at)
        row["balance_after"] = balance = round(balance + float(row["profit"]), 2)
    return rows


def test_a_jump_between_two_balances_is_told_and_can_be_made_a_fault():
    rows = with_balances(generate(200), top_up_at=120)
    with pytest.warns(OddsWarning, match="jumps between coups on 1 line, starting with line 121"):
        assert faults(rows) == []
    assert faults(rows, skip="balance_before") == [(121, "wrong-balance")]


@pytest.mark.filterwarnings("error")
def test_a_deposit_may_come_before_both_balances():
    rows = with_balances(generate(200), top_up_at=120)
    rows[120]["deposit"] = 500
    assert faults(rows) == []


def test_deposits_under_another_heading_are_not_called_faults():
    rows = generate(200)
    balance = 10_000
    for at, row in enumerate(rows):
        row["buy-in"] = 500 if at % 30 == 20 else ""
        row["balance"] = balance = round(balance + float(row["profit"]) + (row["buy-in"] or 0), 2)
    with pytest.raises(InputError, match="add columns='deposit=buy-in'"):
        audit(rows)
    assert faults(rows, columns="deposit=buy-in") == []


def test_several_seats_balances_under_another_heading_do_not_go_unchecked():
    rows, stacks = [], {1: 10_000, 2: 20_000, 3: 30_000}
    for row in generate(100):
        for seat in stacks:
            stacks[seat] = round(stacks[seat] + float(row["profit"]), 2)
            rows.append(row | {"seat": seat, "stack": stacks[seat]})
    assert audit(rows).reading.columns["balance"] == "stack"
    rows[-1]["stack"] -= 5
    with pytest.raises(InputError, match="add columns='balance=stack'"):
        audit(rows)


def test_a_column_of_losses_must_be_blank_on_a_push():
    rows = generate(300)
    for row in rows:
        profit = float(row.pop("profit"))
        row["won"], row["lost"] = max(profit, 0), max(-profit, 0) or ""
    assert faults(rows) == []
    push = next(row for row in rows if not row["won"] and not row["lost"])
    push["lost"] = push["stake"]
    with pytest.raises(InputError, match="unchecked: the column 'lost'"):
        audit(rows)


def test_payouts_for_only_some_bets_are_refused_and_not_accused():
    rows = generate(200)
    for row in rows:
        row["tie_bet"], row["tie_net"] = 5, 40 if row["winner"] == "Tie" else -5
    with pytest.raises(InputError, match="give each bet its own row; or add skip='tie_net'"):
        audit(rows)
    assert faults(rows, skip=["tie_net", "tie_bet"]) == []


def test_a_wrong_column_of_one_bets_payouts_is_refused():
    rows = generate(200, "bet", "stake", "profit")
    for at, row in enumerate(rows):
        row["tie_bet"], row["tie_payout"] = 5, at
    with pytest.raises(InputError, match="likelier a wrong reading"):
        audit(rows)


def test_equal_totals_at_another_time_are_another_coup():
    rows = []
    for at, row in enumerate(generate(1_000, "player", "banker")):
        rows += [{"when": 1_700_000_000 + 40 * at} | row] * (1 + (at % 4 == 0))
    assert audit(rows).coups == 1_000


@pytest.mark.parametrize(
    "footer", [{"player": "(100 rows affected)"}, {"player": "Rated by", "banker": "the pit"}]
)
def test_a_footnote_is_no_fault_but_the_same_row_among_the_coups_is(footer):
    rows = generate(100)
    assert faults([*rows, footer]) == []
    assert faults([*rows[:50], footer, *rows[50:]]) == [(51, "unreadable-row")]


def test_the_users_words_for_winners_also_name_their_bets():
    rows, words = generate(100), {"Player": "Links", "Banker": "Rechts", "Tie": "Patt"}
    for row in rows:
        row["winner"], row["bet"] = words[row["winner"]], words[row["bet"]]
    assert faults(rows, winners="Links=player Rechts=banker Patt=tie") == []


def test_a_column_can_be_named_as_one_bets_stakes():
    rows = generate(100, "bet", "stake", "profit")
    for row in rows:
        row["middle"], row["profit"] = 5, 40 if row["winner"] == "Tie" else -5
    result = luck(rows, columns="tie_bet=middle")
    assert (result.staked, result.net) == (500, sum(row["profit"] for row in rows))


def test_a_dollar_sign_may_follow_its_countrys_letters():
    rows = generate(100)
    for row in rows:
        row["stake"] = f"R$ {row['stake']},00"
        row["profit"] = f"R$ {float(row['profit']):.2f}".replace(".", ",")
    assert (faults(rows), audit(rows).reading.settlement_checked) == ([], True)


@pytest.mark.parametrize("unit", ["kr", "zł", "chips"])
def test_amounts_in_an_unknown_unit_do_not_go_unchecked(unit):
    rows = generate(100)
    for row in rows:
        row["stake"], row["profit"] = f"{row['stake']} {unit}", f"{row['profit']} {unit}"
    with pytest.raises(InputError, match=r"the column 'stake' \(amounts with text"):
        audit(rows)
    assert faults(rows, skip=["stake", "profit"]) == []
