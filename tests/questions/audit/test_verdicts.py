"""A log passes only if all its game data was checked, and a fair one is never accused."""

import csv
import json
import shlex
import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path
from random import Random

import openpyxl
import pytest

from exact_odds import OddsError, audit
from tests import deals, logs
from tests.helpers import DATA
from tests.questions.audit.test_real_logs import ROWS, advice_in, faults, wins, with_balances

VERDICTS = DATA / "verdicts"
NUMBERED = "--column stake=5 --column bet=6 --column winner=7 --column profit=9"
PACKED = dict.fromkeys((85, 194, 218, 271), "banker-stood-on-6")
ITEMS = {line - 1: kind for line, kind in PACKED.items()}


@pytest.mark.parametrize(
    ("line", "coups", "found"),
    [
        (f"headerless.csv {NUMBERED}", 30, {2: "lost-on-tie"}),
        (f"headerless.csv {NUMBERED} --no-header", 30, {2: "lost-on-tie"}),
        ("wrapped.json", 1, {1: "wrong-payout"}),
        ("winnername.json", 30, {7: "wrong-winner", 20: "wrong-winner"}),
        ("wiped.csv", 40, {13: "wrong-balance"}),
        ("two-days.xlsx --skip Tuesday", 100, {}),
        ("unseen-cell.csv --decks inf", 150, {}),
        ("patron.csv", 600, {}),
        ("share-of-bankroll.csv", 2206, {}),
        ("snapshots.jsonl", 20, {}),
        ("runtogether.txt", 90, {}),
        ("windows.csv", 53, {}),
        ("spelling.json", 30, {}),
        ("headings.csv", 30, {22: "wrong-payout"}),
        ("codes.txt --winners '0=player 1=banker 2=tie'", 62, {}),
        ("flags.db", 40, {}),
        ("cellshoe.db --column winners=sequence", 160, {}),
        ("cardids.json --card-numbers shcd", 40, {}),
        ("onehot.json", 50, {}),
        ("ns.parquet", 400, ITEMS),
        ("bin.parquet", 400, ITEMS),
        ("wal.db.gz", 400, ITEMS),
    ],
)
def test_a_log_that_is_read(run, line, coups, found):
    name, *options = shlex.split(line)
    data = run.json("audit", VERDICTS / name, *options)
    assert (data["coups"], data["fairness"]["suspect"]) == (coups, False)
    assert {fault["line"]: fault["kind"] for fault in data["faults"]} == found
    assert name != "codes.txt" or wins(data) == (31, 28, 3)


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("summary.csv", "it is a tally"),
        ("never-credited.csv", "does not follow most of the bets"),
        ("two-days.xlsx", "the sheet 'Tuesday'"),
        ("bets.db", "the table 'bets'"),
        ("dup-coups.json", "'coups' is repeated"),
        ("cellshoe.db", "add --column winners=sequence"),
        ("cardids.json", "--card-numbers"),
        ("dragontiger.json", "Dragon Tiger"),
        ("tar.tar.xz", "tar archive"),
    ],
)
def test_a_log_that_is_refused(run, name, reason):
    assert reason in run.error("audit", VERDICTS / name)


@pytest.mark.parametrize(
    ("name", "count", "cause"),
    [("owncard.csv", 20, "rule-from-own-card"), ("nothird.csv", 53, "no-third-cards")],
)
def test_one_mistake_is_one_cause(name, count, cause):
    result = audit(VERDICTS / name)
    assert [(each.kind, each.count) for each in result.causes] == [(cause, count)]
    assert result.follows is None


def test_unknown_totals_do_not_make_the_deal_suspect():
    result = audit(VERDICTS / "zerototals.csv")
    assert (result.coups, result.fairness.suspect) == (80, False)


def test_a_shoe_sorted_by_suit_is_suspect():
    tests = audit(VERDICTS / "suit-sorted.csv").fairness.tests
    assert any(test.suspect and "share a suit" in test.message for test in tests)


def test_the_verdict_says_what_was_seen(run):
    coverage = run.json("audit --decks inf", VERDICTS / "unseen-cell.csv")["coverage"]
    assert coverage["cells"] == 8 + 8 * 11 == coverage["seen"] + len(coverage["unseen"])
    assert "Banker 3 against 8" in coverage["unseen"]
    text = " ".join(run.out("audit", VERDICTS / "patron.csv").split())
    assert "a win of 1,880,900 on 5,708,000 staked, where a loss of 66,193.08 is expected" in text
    assert "as they should" not in text


def test_a_file_that_is_no_log_is_named(run):
    with zipfile.ZipFile("logs.zip", "w") as archive:
        archive.writestr("log.csv", "player,banker")
    assert "a zip archive" in run.error("audit logs.zip")
    assert "a picture" in run.error("audit", DATA.parents[1] / "docs" / "page.png")


def test_a_live_database_is_read_whole_and_left_alone(run):
    with closing(sqlite3.connect("live.db")) as database:
        database.executescript(
            "pragma journal_mode = wal; create table coups (player, banker);"
            "insert into coups values ('K 9', 'K 7')"
        )
        assert audit("live.db").coups == 1
    assert (audit("live.db").coups, [path.name for path in Path().iterdir()]) == (1, ["live.db"])


@pytest.mark.parametrize("newest_first", [False, True])
def test_deposits_and_withdrawals(newest_first):
    rows = with_balances("after")
    moved = [
        row | {"balance": row["balance"] + 500 * (row["coup"] > 9) - 70 * (row["coup"] > 20)}
        for row in rows
    ]
    moved[20]["cash"] = -70
    moved.insert(9, {"cash": 500})
    moved = [{"cash": ""} | row for row in moved][:: -1 if newest_first else 1]
    assert faults(audit(moved, columns="deposit=cash")) == []
    assert [kind for _, kind in faults(audit(moved, skip="cash"))] == ["wrong-balance"] * 2


@pytest.mark.parametrize(
    ("row", "name"),
    [("# was Kh 9c / Ks 7d", "comments"), ("3,,,,25", "rows with no cards and no result")],
)
def test_a_row_with_game_data_is_not_passed_over(run, row, name):
    Path("log.csv").write_text(f"coup,player,banker,winner,stake\n1,K 9,K 7,Player,\n{row}\n")
    status, out, error = run("audit log.csv")
    assert (
        "from line 3" in error
        if name == "comments"
        else (status, "unreadable-row" in out) == (1, True)
    )
    assert run("audit log.csv --skip", name).status == 0


def test_a_pattern_cannot_drop_the_coups_that_it_misses(run):
    Path("log.txt").write_text("Table 4\nP: Kh 9c B: Ks 7d\nP: Kh 2c 5d B: Ks 9d\n")
    assert "from line 3" in run.error(
        r"audit log.txt --pattern '^P: (?P<player>\w+ \w+) B: (?P<banker>.+)'"
    )


def test_what_follows_from_the_game_blocks_nothing():
    rows = [
        row
        | {
            "margin": abs(row["player_total"] - row["banker_total"]),
            "natural": row["coup"] % 3 == 0,
        }
        | {"stake_in_yen": row["stake"] * 150, "cards": f"{row['player']} {row['banker']}"}
        | {"won": "WL"[float(row["profit"]) <= 0], "when": f"2031-03-04 09:{row['coup'] % 60:02}"}
        for row in ROWS
    ]
    result = audit(rows)
    assert (faults(result), len(result.unread)) == ([], 6)


def test_nothing_unknown_is_set_aside(run):
    assert "no 'tuesdy' to set aside" in run.error(
        "audit --skip tuesdy", VERDICTS / "two-days.xlsx"
    )


FOREIGN = {
    "player": "Spieler",
    "banker": "Haus",
    "winner": "Sieger",
    "bet": "Wette",
    "stake": "Einsatz",
}
FOREIGN |= {"profit": "Gewinn", "balance": "Guthaben", "player_total": "SP", "banker_total": "HP"}
EXTRAS = {
    "time": lambda at, _: f"2031-03-04T{9 + at // 60:02}:{at % 60:02}:00",
    "dealer_name": lambda *_: "Sam",
    "margin": lambda _, row: abs(int(row["player_total"]) - int(row["banker_total"])) % 10,
    "pair": lambda _, row: row["player"][0] == row["player"].split()[1][0],
    "latency": lambda at, _: 100 + at * 37 % 250,
}


def written(random, rows):
    """Under a disguise, as one of several kinds of file."""
    keys = random.sample(list(rows[0]), len(rows[0]))
    rename = random.choice([lambda _, at: f"c{at}", lambda key, at: FOREIGN.get(key, f"x{at}")])
    share = random.choice([0, 0.2, 0.5, 1])
    header = [rename(key, at) if random.random() < share else key for at, key in enumerate(keys)]
    table, cut = [[row[key] for key in keys] for row in rows], random.randrange(10, len(rows))
    records = [dict(zip(header, row, strict=True)) for row in table]
    match kind := random.choice(["csv", "csv", "bare", "titled", "envelope", "lists", "sheets"]):
        case "envelope" | "lists":
            parts = (
                {"coups": records}
                if kind == "envelope"
                else {"am": records[:cut], "pm": records[cut:]}
            )
            Path("log").write_text(json.dumps({"status": "ok", "data": parts}))
        case "sheets":
            book = openpyxl.Workbook()
            book.active.append(["Notes"])
            for part in (table[:cut], table[cut:]):
                sheet = book.create_sheet()
                for row in [header, *part] if random.random() < 0.8 else part:
                    sheet.append(row)
            book.save("log.xlsx")
            shutil.move("log.xlsx", "log")
        case _:
            top = {"csv": [header], "bare": [], "titled": [["Table", "4"], [], header]}[kind]
            with open("log", "w", newline="") as file:
                csv.writer(file, delimiter=random.choice(",;\t")).writerows([*top, *table])


@pytest.mark.parametrize("seed", range(150))
@pytest.mark.sampled
def test_a_disguise_gives_the_right_verdict_or_a_refusal(run, seed):
    random = Random(seed)
    fault = random.choice([None] * 8 + [*logs.FAULTS, "a short balance"])
    rows = with_balances(
        "after", [row for row, _ in logs.generate(random.choice([30, 90]), fault, seed)]
    )
    if fault == "a short balance":
        rows[9:] = [row | {"balance": row["balance"] - 3} for row in rows[9:]]
    extras = random.sample(sorted(EXTRAS), random.randrange(4))
    rows = [row | {key: EXTRAS[key](at, row) for key in extras} for at, row in enumerate(rows)]
    gaps = [
        (),
        (),
        ("balance",),
        ("profit",),
        ("bet", "stake", "profit", "balance"),
        ("player", "banker"),
    ]
    rows = deals.without(rows, *random.choice(gaps))
    try:
        right = audit(deals.without(rows, *extras))
    except OddsError:  # so many faults that the reading is in doubt
        return
    written(random, rows)
    status, _, error = run("audit log")
    advice = [] if "--rows" in error else advice_in(error)
    if status != 2 or advice:
        data = run.json("audit log", *advice)
        assert data["reading"]["rows"] == len(rows)
        assert [each["kind"] for each in data["faults"]] == [each.kind for each in right.faults]
        assert data["fairness"]["suspect"] == right.fairness.suspect
