"""Logs that are easy to pass or accuse wrongly. They were generated, so their faults are known."""

import csv
import json
import shlex
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate
from pathlib import Path

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from exact_odds import InputError, audit, luck, session
from tests.helpers import DATA, ROOT

LOGS = DATA / "misread"
SIDE_STAKES = (
    "[].{player: state.playerCards, banker: state.bankerCards, winner: state.result,"
    " player_bet: state.player, banker_bet: state.banker, tie_bet: state.tie, payout: payout}"
)
BET_LIST = "{player: playerCards, banker: bankerCards, winner: winner, bets: betResults}"
STAMPED = r'"(?P<winner>\w+)", "playerScore": (?P<player_total>\d), .*: (?P<banker_total>\d)'


def replay(log, **plan):
    return session(replay=log, **plan).replay


def line_for(line):
    return shlex.join(
        str(LOGS / word) if (LOGS / word[:99]).is_file() else word for word in shlex.split(line)
    )


@pytest.mark.parametrize(
    ("line", "coups", "faults"),
    [
        ("tiny.csv", 60, dict.fromkeys((13, 21, 25, 29, 45, 49, 53, 61), "wrong-payout")),
        ("audit-commission-1row.csv", 1, {2: "wrong-commission"}),
        ("coderow.txt --column winner=1 --winners '0=player 1=banker 2=tie'", 70, {}),
        ("running.csv --column bet=bet_option --column balance=profit", 60, {}),
        ("footer.txt", 50, {}),
        ("fivecards.csv --column cards=cards --card-order 'P1 P2 P3 B1 B2 B3'", 150, {}),
        ("zerobased.json --card-numbers '0 2-A cdhs'", 40, {}),
        (f"betlist.jsonl --select '{BET_LIST}'", 40, {12: "wrong-payout"}),
        ("keyed.json --select 'values(tables)' --card-order 'P1 B1 P2 B2 P3 B3'", 25, {}),
        (f"sidestakes.json --select '{SIDE_STAKES}'", 50, {17: "wrong-payout"}),
        ("modelscores.json --select 'events[].{shoe: shoe, coup: round, winner: actual}'", 30, {}),
        ("heading.db --rows jugadas --column winner=resultado", 80, {}),
        (f"stamped.log --pattern '{STAMPED}'", 40, {}),
    ],
)
def test_a_verdict(run, line, coups, faults):
    result = run(f"audit --format json {line_for(line)}")
    data = json.loads(result.out)
    assert (data["coups"], result.status) == (coups, bool(faults))
    assert {fault["line"]: fault["kind"] for fault in data["faults"]} == faults
    assert "no effect" not in result.err


@pytest.mark.parametrize(
    ("name", "kind"),
    [("audit-second-winner.csv", "wrong-winner"), ("audit-winlose.csv", "wrong-result")],
)
def test_a_column_that_goes_wrong_late(name, kind):
    faults = audit(LOGS / name).faults
    assert {fault.kind for fault in faults} == {kind} and faults[0].line > 250
    assert kind == "wrong-result" or len(faults) == 124


@pytest.mark.parametrize(
    ("line", "way_on"),
    [
        ("audit running.csv --column bet=bet_option", "add --column balance=profit:"),
        ("audit zerobased.json --card-numbers cdhs", '--card-numbers "0 2-A cdhs"'),
        *((f"audit {name}", "--select") for name in ("betlist.jsonl", "keyed.json")),
        *((f"audit {name}", "--select") for name in ("sidestakes.json", "modelscores.json")),
        ("audit heading.db", "add --rows jugadas --column winner=resultado:"),
        ("audit stamped.log", "text stands before each JSON record"),
        ("audit winlose.json", "do not name a winner"),
        ("luck tally-hands-played.csv --result 1000", '--column "coups=hands played"'),
        ("luck diary-side-bet.csv", "'side_stake'"),
        ("luck tally-blank-name.csv --bettor A17 --result 3000", "line 3"),
        ("luck replay-winner-contradicts-cards.csv", "audit"),
        ("session --replay replay-winner-contradicts-cards.csv", "audit"),
        ("session --replay bpt-as-dragon-tiger.csv --game dragon-tiger", "Dragon Tiger"),
    ],
)
def test_a_refusal(run, line, way_on):
    assert way_on in run.error(line_for(line))


def test_a_bet_file_is_no_log(run):
    assert "give a log" in run.error("audit", ROOT / "exact_odds/catalog/bets/dragon-7.toml")


@pytest.mark.parametrize("blank", ["", None])
def test_a_coup_with_no_winner_is_unreadable(blank):
    rows = [{"coup": n, "winner": "BP"[n % 3 % 2], "bet": "tie", "stake": 1} for n in range(1, 30)]
    rows[4]["winner"] = blank
    with pytest.warns(match="settlement is not checked"):
        assert [(fault.line, fault.kind) for fault in audit(rows).faults] == [(5, "unreadable-row")]


def test_tallies_and_diaries(run):
    named = luck(LOGS / "tally-hands-played.csv", result=1000, columns="coups=hands played")
    assert (named.coups, round(named.at_least.decimal, 6)) == (550, 0.273729)
    assert luck(LOGS / "diary-count-column.csv").coups == 3
    sorted_by_bet = run.json(line_for("luck diary-sorted-by-bet.csv"))
    assert (sorted_by_bet["coups"], round(sorted_by_bet["standard_deviation"], 4)) == (2, 3.5234)
    assert luck(LOGS / "winlose.json").net == sum(
        Fraction(str(row["pnl"]))
        for row in json.loads((LOGS / "winlose.json").read_text())["history"]
    )


@pytest.mark.parametrize("name", ["counter-in-order.csv.gz", "counter-newest-first.csv.gz"])
def test_a_counter_is_seen_in_either_order(run, name):
    assert "5.9556%" in run.out("luck --game dragon-tiger", LOGS / name)


def test_a_counter_is_not_cleared_on_some_of_the_coups(run):
    data = run.json(line_for("luck counter-own-coups-only.csv --game dragon-tiger"))
    assert data["as_placed"] is None


def test_a_replay_runs_oldest_first_and_table_by_table():
    assert replay(LOGS / "replay-newest-first.csv", system="martingale").net == Fraction("0.80")
    rows = list(csv.DictReader((LOGS / "replay-two-tables.csv").read_text().splitlines()))
    by_table = sorted(rows, key=lambda row: row["table"])
    assert replay(rows, side="follow").net == replay(by_table, side="follow").net != -7


def test_dates_that_read_two_ways_need_an_order(run):
    # Newest first with the day first, and oldest first with the month first.
    Path("a.csv").write_text("date,winner\n01/03/2026,B\n02/02/2026,P\n03/01/2026,P\n")
    line = "session --replay a.csv --system martingale --wager player=1"
    assert "--order" in run.error(line)
    # Lose 1, win 2 and win 1; or win 1, win 1 and lose 1.
    nets = [
        replay("a.csv", system="martingale", wagers="player=1", order=order).net
        for order in ("oldest-first", "newest-first")
    ]
    assert nets == [2, 1]
    assert run("audit a.csv").status == 0


def test_what_a_selection_leaves_out_is_said(run):
    line = line_for("audit modelscores.json --select 'events[].{coup: round, winner: actual}'")
    assert "what the selection leaves out" in run.out(line)
    assert "it was set aside" in [each["why"] for each in run.json(line)["unread"]]


@pytest.mark.parametrize(
    ("select", "cause"),
    [
        ("events[", "JMESPath"),
        ("evnts", "selects nothing"),
        ("abs(events)", "abs"),
        ("events[].{coup: rond, winner: actual}", "no key 'rond'"),
        ("events[].{balance: balance, winner: actual}", "no key 'balance'"),
    ],
)
def test_a_bad_selection(select, cause):
    with pytest.raises(InputError, match=cause):
        audit(LOGS / "modelscores.json", select=select)


@pytest.mark.parametrize(
    "select",
    [
        "events[].{winner: result || actual}",
        "events[].{winner: not_null(result, actual)}",
        "events[:30].{w: actual} | [].{winner: w}",
    ],
)
def test_a_selection_may_name_a_key_that_it_makes_or_can_do_without(select):
    assert audit(LOGS / "modelscores.json", select=select).coups == 30


@pytest.mark.parametrize(
    "load", [pd.read_csv, pl.read_csv, pl.scan_csv, lambda path: pa.table(pd.read_csv(path))]
)
def test_a_frame_is_its_csv(load):
    tiny, diary, coups = (
        LOGS / f"{name}.csv" for name in ("tiny", "diary-ok", "replay-two-tables")
    )
    # A frame's rows are counted from 1, and the file's lines from its header.
    assert [fault.line + 1 for fault in audit(load(tiny)).faults] == [
        13,
        21,
        25,
        29,
        45,
        49,
        53,
        61,
    ]
    assert luck(load(diary)).at_least.value == luck(diary).at_least.value
    assert replay(load(coups), side="follow").net == replay(coups, side="follow").net


def test_every_question_gives_one_account(run):
    log = DATA / "verdicts" / "patron.csv"
    answers = [run.json(line, log) for line in ("audit", "luck", "session --replay")]
    accounts = [(data["reading"], data["unread"]) for data in answers]
    assert accounts[0] == accounts[1] == accounts[2]


@pytest.mark.parametrize("line", ["audit", "luck", "session --replay"])
def test_a_header_alone(run, line):
    Path("a.csv").write_text("shoe,coup,player,banker,bet,stake,profit\n")
    assert "holds no coup" in run.error(line, "a.csv")


def write_rows(rows):
    with open("a.csv", "w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return "a.csv"


FAIR = list(csv.DictReader((ROOT / "docs/examples/log.csv").read_text().splitlines()))[:80]
for row, net in zip(FAIR, accumulate(Decimal(row["profit"]) for row in FAIR), strict=True):
    row["balance"] = 1000 + net
DERIVED = {
    "vig": lambda row: float(row["stake"]) / 20 * (row["bet"] == row["winner"] == "Banker"),
    "lost": lambda row: max(-float(row["profit"]), 0),
    "high": lambda row: max(int(row["player_total"]), int(row["banker_total"])),
    "score": lambda row: f"{row['player_total']}-{row['banker_total']}",
    "winner": lambda row: "{winner} {player_total} to {banker_total}".format(**row),
}


@pytest.mark.parametrize("heading", DERIVED)
def test_what_follows_from_the_other_columns_is_checked(run, heading):
    rows = [row | {heading: DERIVED[heading](row)} for row in FAIR]
    assert run("audit", write_rows(rows)).status == 0
    right = rows[70][heading]
    rows[70][heading] = (
        right[:-1] + str(int(right[-1]) ^ 1) if isinstance(right, str) else right + 1
    )
    assert run("audit", write_rows(rows)).status != 0


def test_a_first_row_with_both_balances_must_add_up(run):
    rows = [{**row, "old_balance": float(row["balance"]) - float(row["profit"])} for row in FAIR]
    rows[0]["balance"] = 9999
    assert (2, "wrong-balance") in [(f.line, f.kind) for f in audit(write_rows(rows)).faults]


def test_a_last_row_may_sum_the_stakes(run):
    total = dict.fromkeys(FAIR[0], "") | {"stake": sum(float(row["stake"]) for row in FAIR)}
    assert audit(write_rows([*FAIR, total])).passed


def test_coup_numbers_may_have_a_prefix(run):
    rows = [row | {"coup": f"R{row['coup']}"} for row in FAIR]
    by_bet = sorted(rows, key=lambda row: row["bet"])
    assert replay(by_bet, side="follow") == replay(FAIR, side="follow")


@pytest.mark.parametrize("line", ["audit", "session --side follow --system paroli --replay"])
def test_shuffled_coups_that_share_a_time_need_an_order(run, line):
    times = (f"2026-03-05 22:{at // 2:02}" for at in range(80))
    rows = [row | {"coup": "", "time": time} for row, time in zip(FAIR, times, strict=True)]
    assert run(line, write_rows(rows)).status == 0
    assert "--order" in run.error(line, write_rows(sorted(rows, key=lambda row: row["bet"])))


@pytest.mark.parametrize(
    ("text", "more", "cause"),
    [
        ("bet,stake,coups,tie\nbanker,100,20,10\nplayer,50,30,5", "", "'tie'"),
        ("bet,stake,duration\nbanker,100,20 hands\nplayer,50,30 hands", "", "'duration'"),
        ("bet,stake,Mon,Tue\nbanker,100,20,15\nplayer,50,30,31", "--column coups=Mon", "'Tue'"),
    ],
)
def test_a_tally_is_read_whole(run, text, more, cause):
    Path("a.csv").write_text(text)
    assert cause in run.error(f"luck a.csv --result 500 {more}").partition("Read as")[0]


def test_a_selection_may_add_up_decimals(run):
    rounds = [{"winner": "P", "bets": [{"amount": 0.1}, {"amount": 0.2}], "net": 0.3}]
    Path("a.json").write_text(json.dumps(rounds))
    select = "[].{winner: winner, bet: 'Player', stake: sum(bets[].amount), profit: net}"
    assert audit("a.json", select=select).passed
