"""Habits of programs that could make a fair log look faulty, or hide a fault."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path
from random import Random

import pyarrow as pa
import pytest
from pyarrow.parquet import write_table

from exact_odds import OddsError, audit
from tests import deals, logs, naive
from tests.questions.audit.test_real_logs import HANDS, ROWS, faults, respelled, with_balances

AMOUNTS = ("stake", "profit")


def test_t_for_every_ten_is_no_run_of_ties(tmp_path):
    rows = respelled(lambda card: str(naive.VALUE[card] or "T"))
    rows = [{"player": "T T T", "banker": "T T T", "winner": "Tie"}, *rows]
    rows = [{h: row[h] for h in HANDS} | {"winner": row["winner"][0]} for row in rows]
    result = audit(logs.write_csv(tmp_path / "log.csv", rows))
    assert (faults(result), result.replayed) == ([], len(rows))


def test_headings_of_initials_are_no_run_of_winners(run):
    data = run.json("audit -", stdin=b"P,B,PT,BT,winner\n" + b"K 9,K 7,9,7,Player\n" * 9)
    assert (data["coups"], data["replayed"]) == (9, 9)


def test_zero_for_no_card_in_a_short_log():
    rows = [{"player": "9 11 0", "banker": "2 13 0"}, {"player": "2 2 1", "banker": "1 1 5"}]
    assert faults(audit(rows)) == []


def test_summaries_under_a_table(run):
    log = b"hand,player,banker,winner\n1,K 9,K 7,P\n\nPlayer wins: 1\nBanker wins,0,,\n2,K 9"
    data = run.json("audit -", stdin=log)
    assert data["reading"]["passed_over"]["summaries"] == [4, 5]
    assert [fault["line"] for fault in data["faults"]] == [6]


def test_a_result_may_be_the_bettors():
    results = [("K 9", "win"), ("K 6", "lose"), ("K 7", "tie")] * 9
    rows = [{"player": hand, "banker": "K 7", "result": said} for hand, said in results]
    assert faults(audit(rows)) == []
    rows = [row | {"result": row["result"].replace("lose", "Player loses")} for row in rows]
    with pytest.raises(OddsError, match="'Player loses' is not a winner"):
        audit([row for row in rows if row["result"] != "win"] + rows[1:2])


def test_amounts_in_cents():
    rows = [row | {f"{key}_cents": round(100 * float(row[key])) for key in AMOUNTS} for row in ROWS]
    rows[4]["profit_cents"] += 700
    assert faults(audit(deals.without(rows, *AMOUNTS))) == [(5, "wrong-payout")]


def scaled(factor):
    return [row | {key: float(row[key]) * factor for key in AMOUNTS} for row in ROWS]


def test_stakes_that_are_no_round_sums():
    assert faults(audit(with_balances("after", scaled(1 / 7)))) == []


def test_floats_of_32_bits(tmp_path):
    table = pa.Table.from_pylist(scaled(11.1))
    kinds = [(each.name, pa.float32()) if each.name in AMOUNTS else each for each in table.schema]
    write_table(table.cast(pa.schema(kinds)), tmp_path / "log.parquet")
    assert faults(audit(tmp_path / "log.parquet")) == []


def test_losses_logged_as_0_are_a_doubt_about_the_reading():
    rows = [{"player": "K 9", "banker": "K 7", "bet": "Player", "stake": 5, "profit": 5}] * 12
    rows += [rows[0] | {"bet": "Banker", "profit": 0}] * 8
    with pytest.raises(OddsError, match=r"columns='payout=profit'.* 8 of 8 losing bets"):
        audit(rows)
    assert faults(audit(rows, columns="winnings=profit")) == []


@pytest.mark.parametrize(("net", "found"), [(5, []), (10, [(2, "wrong-payout")])])
def test_one_amount_for_a_list_of_bets(net, found):
    bets = [{"type": "Player", "amount": 10}, {"type": "Tie", "amount": 5}]
    coup = {"player": "K 9", "banker": "K 7", "bets": bets, "profit": 5}
    assert faults(audit([coup, coup | {"profit": net}, coup])) == found
    seats = [{"userId": 1, "bets": bets, "net": net}, {"userId": 2, "bets": bets[1:], "net": -5}]
    hands = {hand: coup[hand] for hand in HANDS}
    coups = [hands | {"participants": each} for each in (seats[1:], seats)]
    assert faults(audit(coups)) == found


def test_an_object_for_each_bet():
    bets = {"player": {"amount": 10, "payout": 20}, "tie": {"amount": 5, "payout": 0}}
    coup = {"player": "K 9", "banker": "K 7", "bets": bets}
    assert faults(audit([coup, coup, coup | {"banker": "K 9"}])) == [(3, "wrong-payout")]


def test_bets_in_another_table_are_named(run):
    with closing(sqlite3.connect("log.db")) as database:
        database.executescript(
            "create table rounds (id, player, banker); insert into rounds values (1, 'K 9', 'K 7');"
            "create table bets (round_id, side, amount); insert into bets values (1, 'P', 10);"
        )
    assert "the table 'bets'" in run.error("audit log.db")
    unread = run.json("audit log.db --skip bets")["unread"]
    assert {"what": "the table 'bets'", "why": "it was set aside"} in unread


def short_by_3(rows, coup):
    return [row | {"balance": row["balance"] - 3 * (row["coup"] >= coup)} for row in rows]


def test_a_balance_newest_first():
    rows = short_by_3(with_balances("after"), 9)[::-1]
    assert faults(audit(rows)) == [(len(rows) - 8, "wrong-balance")]


def test_each_table_may_have_its_own_balance():
    other = with_balances("after", deals.without(deals.dealt(1, seed=1), "shoe"))
    other = [row | {"balance": row["balance"] + 77} for row in other]
    runs = [short_by_3(with_balances("after"), 9), other]
    in_turn = [r | {"run": at} for at, rows in enumerate(runs) for r in rows]
    assert faults(audit(in_turn)) == [(9, "wrong-balance")]
    mixed = sorted(in_turn, key=lambda row: row["coup"])
    assert faults(audit(mixed)) == [(17, "wrong-balance")]
    one_purse = [row | {"table": row["coup"] % 2} for row in runs[0]]
    assert faults(audit(one_purse)) == [(9, "wrong-balance")]


@pytest.mark.parametrize(("gaps", "stakes"), [((), (10, 10, 10)), (("coup",), (50, 10, 37))])
def test_a_run_that_ends_near_its_opening_balance(run, gaps, stakes):
    won = {"player": "K 9", "banker": "K 7", "bet": "Player"}
    rows = [
        won | {"coup": at, "stake": stake, "profit": stake} for at, stake in enumerate(stakes, 1)
    ]
    rows[1] |= {"banker": "K 9", "profit": 0}
    rows[2] |= {"banker": "Q 7", "bet": "Tie", "profit": -37} if gaps else rows[1] | {"coup": 3}
    twice = deals.without(with_balances("after", rows) * 2, *gaps)
    assert faults(audit(twice)) == ([(4, "wrong-balance")] if gaps else [])
    Path("runs.json").write_text(json.dumps([twice[:3], twice[3:]]))
    assert faults(audit("runs.json")) == []


def dealt_with(draws):
    """`draws` has Banker's total, Player's hand and the right decision, and gives the one made."""
    random, rows = Random(1), []
    for _ in range(3_000):
        cards = random.sample(deals.SHOE, 6)
        player, banker = naive.deal(cards)
        if player[2:]:
            drew = draws(naive.total(banker[:2]), player, len(banker) == 3)
            banker = [*banker[:2], *cards[5:] * drew]
        rows.append({"player": " ".join(player), "banker": " ".join(banker)})
    return rows


@pytest.mark.parametrize(
    ("draws", "kind"),
    [
        (lambda total, _, right: right and total != 4, "banker-draw"),
        (lambda total, _, right: right or total == 4, "banker-draw"),
        (
            lambda total, p, right: right and (total != 6 or naive.total(p) < 8),
            "three-card-natural",
        ),
    ],
)
def test_a_cause_in_one_row_is_named_once(draws, kind):
    assert [cause.kind for cause in audit(dealt_with(draws)).causes] == [kind]


def test_a_deposit_counts_in_a_log_of_one_row():
    coup = {"player": "Kd 9h", "banker": "2c 4s", "bet": "player", "stake": 10}
    result = audit([coup | {"deposit": 50, "balance_before": 100, "balance": 160}])
    assert (faults(result), result.reading.settlement_checked) == ([], True)


@pytest.mark.parametrize("words", [("L", "W"), ("false", "true")])
def test_a_rare_flag_in_a_log_of_one_shoe_is_not_a_shoe_id(words):
    rows = [{hand: row[hand] for hand in HANDS} for row in ROWS]
    rows = [row | {"mark": words[at % 12 == 0]} for at, row in enumerate(rows)]
    assert audit(rows).reading.unused_columns == ("mark",)


def result_of(row):
    return (float(row["profit"]) > 0) - (float(row["profit"]) < 0)


@pytest.mark.parametrize(
    "words", ["PWL", "TWL", (False, True, False), ("remis", "sieg", "aus"), ("", "5%", "", "10%")]
)
def test_one_wrong_label_shows_whatever_the_labels_are(words):
    rows = [row for row, _ in logs.generate(300)]
    rows = [row | {"mark": words[result_of(row) % 3]} for row in rows]
    assert audit(rows).passed
    won = next(at for at, row in enumerate(rows) if at > 250 and result_of(row) > 0)
    rows[won]["mark"] = words[-1]
    try:
        assert [fault.line for fault in audit(rows).faults] == [won + 1]
    except OddsError as error:
        assert f"'mark' (it follows from how each bet ends, but not on line {won + 1})" in str(
            error
        )


@pytest.mark.parametrize("sign", [1, -1])
def test_a_commission_is_known_by_its_amounts(sign):
    rows, net = [row for row, _ in logs.generate(150)], 0
    for row in rows:
        net += float(row["profit"])
        is_taxed = row["bet"] == row["winner"] == "Banker"
        row |= {"vig": sign * is_taxed * row["stake"] / 20}
        row["profit"] = row["stake"] if is_taxed else row["profit"]
    result = audit(rows)
    assert (faults(result), result.reading.columns["commission"]) == ([], "vig")
    assert float(result.net.net) == pytest.approx(net)


def test_payouts_as_multiples_do_not_go_unchecked():
    rows = [row for row, _ in logs.generate(50)]
    for row in rows:
        row["odds"] = f"{1 + float(row.pop('profit')) / row['stake']:.2f}x"
    with pytest.raises(OddsError, match="not plain amounts"):
        audit(rows)


def test_a_log_of_events_is_refused_and_not_accused():
    events = []
    for row, _ in logs.generate(50):
        events += [{key: row[key] for key in keys} for keys in (("bet", "stake"), HANDS)]
        events.append({"payout": float(row["profit"]) + row["stake"]})
    with pytest.raises(OddsError, match="Show the coup on the row of each bet"):
        audit(events)


@pytest.mark.parametrize("coups_run", [1, -1])
def test_shoes_may_be_listed_against_the_order_of_their_coups(coups_run):
    rows, balance = [], 5_000
    for at, (row, _) in enumerate(logs.generate(90)):
        balance += float(row["profit"])
        rows.append({"shoe": at // 30 + 1, "hand": at % 30 + 1, **row, "balance": f"{balance:.2f}"})
    rows.sort(key=lambda row: (-coups_run * row["shoe"], coups_run * row["hand"]))
    result = audit(rows)
    assert (faults(result), result.reading.balance) == ([], "after the coup is paid")


@pytest.mark.parametrize("step", [1, -1])
def test_a_score_with_no_cards_confirms_the_winner(step):
    rows = []
    for row, _ in logs.generate(60):
        score = f"{row['player_total']}-{row['banker_total']}"[::step]
        rows.append({"score": score, "winner": row["winner"]})
    assert faults(audit(rows)) == []
    rows[40]["winner"] = "Tie" if rows[40]["winner"] != "Tie" else "Banker"
    assert [(fault.line, fault.kind) for fault in audit(rows).faults] == [(41, "wrong-winner")]
