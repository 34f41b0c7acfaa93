"""Any change to a sound log's game data fails its audit, and no disguise changes an answer."""

import csv
import json
import sqlite3
from contextlib import closing, suppress
from datetime import datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from random import Random

import openpyxl
import pandas as pd
import pytest

from exact_odds import OddsError, audit, luck, session
from tests import deals

pytestmark = pytest.mark.filterwarnings("ignore::exact_odds.OddsWarning")

AMOUNTS = ("stake", "profit", "returned", "payout", "commission", "balance", "balance_before")
HEADINGS = [
    {},
    {"player": "Player Cards", "banker": "Banker Cards", "coup": "Round", "profit": "Net"},
    {"player": "punto", "banker": "banco", "stake": "bet_amount", "bet": "bet_type", "time": "ts"},
]
TIMES = [
    datetime.isoformat,
    lambda time: f"{time:%d/%m/%Y %H:%M:%S}",
    lambda time: f"{time:%b %d, %Y %I:%M:%S %p}",
    lambda time: str(int((time - datetime(1970, 1, 1)).total_seconds()) * 1000),
]


def seeds(quick, in_all):
    return [pytest.param(n, marks=[pytest.mark.slow] * (n >= quick)) for n in range(in_all)]


def one_bet(random, _):
    return [(random.choice(deals.BETS), random.choice([20, 40, 100]))]


def two_bets(random, _):
    bets = random.sample(["Player", "Banker", "Tie"], random.choice([1, 2]))
    return [(bet, random.choice([20, 40, 100])) for bet in bets]


class Sample:
    """A sound log of over 200 rows, in a layout and a format that its seed chooses."""

    def __init__(self, seed, tables=1):
        self.random = random = Random(seed)
        self.format = random.choice(["csv", "csv", "tsv", "jsonl", "json", "xlsx", "db", "frame"])
        self.headings, written_time = random.choice(HEADINGS), random.choice(TIMES)
        wagers, timing = random.choice([one_bet, two_bets]), random.choice(["after", "before"])
        restarts, self.rows = random.random() < 0.5, []
        for table in range(tables):
            balance, first = Decimal(9_000), {}
            for row in deals.dealt(3, wagers=wagers, seed=seed * 10 + table):
                profit, stake = Decimal(row["profit"]), Decimal(row["stake"])
                time = datetime(2031, 3, 13, 23) + timedelta(seconds=40 * row["coup"] + table)
                before = first.setdefault(row["shoe"], row["coup"] - 1)
                row |= {
                    "table": f"T{table}",
                    "time": written_time(time),
                    "moment": time,
                    "coup": row["coup"] - before * restarts,
                    "stake": stake,
                    "profit": profit,
                    "returned": profit + stake,
                    "payout": profit + stake,
                    "commission": stake / 20 * (row["bet"] == row["winner"] == "Banker"),
                    "balance": balance + profit * (timing == "after" or wagers is two_bets),
                    "declared": row["winner"],
                    "status": "WIN" if profit > 0 else "LOSE" if profit else "PUSH",
                }
                self.rows.append(row)
                balance += profit
        optional = ["player_total banker_total", "winner", "commission", "balance", "status"]
        keys = ["shoe", "player", "banker", "bet", "stake", random.choice(AMOUNTS[1:4])]
        keys += [key for each in optional if random.random() < 0.6 for key in each.split()]
        keys += ["declared"] * ("winner" in keys and random.random() < 0.4)
        keys += ["table", "time"] if tables > 1 else random.choice([["time"], ["coup"]])
        keys += [key for key in ("time", "coup") if key not in keys and random.random() < 0.5]
        self.keys = random.sample(keys, len(keys))

    def written(self, rows, summary=(), renamed=None):
        header = [(self.headings | (renamed or {})).get(key, key) for key in self.keys]
        table = [
            [f"{v:f}" if isinstance(v, Decimal) else v for v in map(r.get, self.keys)] for r in rows
        ]
        records = [dict(zip(header, row, strict=True)) for row in table]
        if self.format == "frame":
            return pd.DataFrame(records)
        (path := Path(f"log.{self.format}")).unlink(missing_ok=True)
        match self.format:
            case "json":
                path.write_text(json.dumps({"game": "baccarat", "rounds": records}))
            case "jsonl":
                path.write_text("\n".join(map(json.dumps, records)))
            case "xlsx":
                book = openpyxl.Workbook()
                for row in [header, *table, *summary]:
                    book.active.append(row)
                book.save(path)
            case "db":
                with closing(sqlite3.connect(path)) as database:
                    pd.DataFrame(records).to_sql("coups", database, index=False)
            case _:
                with path.open("w", newline="") as file:
                    writer = csv.writer(file, delimiter="\t" if self.format == "tsv" else ",")
                    writer.writerows([header, *table, *summary])
        return path


def tampered(random, key, value):
    if key.endswith("_total"):
        return (value + random.randint(1, 9)) % 10
    if key in ("winner", "declared"):
        return random.choice([side for side in ("Player", "Banker", "Tie") if side != value])
    if key == "status":
        return "LOSE" if value == "WIN" else "WIN"
    return value + random.choice([Decimal("0.0001"), Decimal("0.5"), 3, 1_000]) * random.choice(
        [1, -1]
    )


@pytest.mark.parametrize("seed", seeds(8, 30))
@pytest.mark.sampled
def test_tampering_shows(run, seed):
    sample = Sample(seed, tables=1 + seed % 3 // 2)
    assert len(sample.rows) > 200 and audit(sample.written(sample.rows)).passed
    for key in set(sample.keys) - {
        "shoe",
        "coup",
        "table",
        "time",
        "player",
        "banker",
        "bet",
        "stake",
    }:
        random, rows = Random(f"{seed} {key}"), [*sample.rows]
        place = random.choice(
            [0, -1, random.randrange(200, len(rows)), random.randrange(len(rows))]
        )
        rows[place] = rows[place] | {key: tampered(random, key, rows[place][key])}
        try:
            assert not audit(sample.written(rows)).passed, (key, place)
        except OddsError:
            continue


def answers(log, scale=1, **options):
    """What the three questions say, with amounts as they were before any scaling."""
    audited, lucky = audit(log, **options), luck(log, **options)
    plan = {"side": "follow", "system": "paroli", "wagers": "player=1", "bankroll": 12, "goal": 9}
    replayed = session(replay=log, **plan, **options).replay
    return {
        "coups": (audited.coups, lucky.coups),
        "faults": sorted(fault.kind for fault in audited.faults),
        "suspect": audited.fairness.suspect,
        "net": (audited.net.net / scale, lucky.net / scale),
        "chance": pytest.approx(lucky.at_least.decimal, abs=1e-6),
        "as placed": lucky.as_placed and pytest.approx(lucky.as_placed.expectation / scale),
        "replay": replayed,
    }


def with_a_fault(sample):
    key = next(key for key in AMOUNTS[1:4] if key in sample.keys)
    place = next(at for at, row in enumerate(sample.rows) if at > 205 and row["profit"] < 0)
    return [row | {key: row[key] + 7} if at == place else row for at, row in enumerate(sample.rows)]


SUMMARIES = [
    [[], ["Player wins: 105"], ["Banker wins: 110"], ["Ties: 24"]],
    [["Summary"], ["Banker", 110], ["Player", 105], ["Tie", 24], ["Net profit", "-1,250.50"]],
    [["Total", "", "", 5400, -120]],
]


@pytest.mark.parametrize("seed", seeds(3, 12))
@pytest.mark.sampled
def test_disguise_changes_nothing(run, seed):
    sample = Sample(100 + seed, tables=1 + seed % 3 // 2)
    random, rows = sample.random, with_a_fault(sample) if seed % 2 else sample.rows
    right = answers(sample.written(rows))
    assert right["faults"] == ["wrong-payout"] * (seed % 2)
    for power in (-7, random.randint(-6, 5), 6 if "balance" not in sample.keys else 5):
        scale = Decimal(10) ** power
        scaled = [row | {key: row[key] * scale for key in AMOUNTS if key in row} for row in rows]
        assert answers(sample.written(scaled), Fraction(scale)) == right, power
    orders = {
        "reversed": rows[::-1],
        "by bet": sorted(rows, key=lambda row: row["bet"]),
        "interleaved": sorted(rows, key=lambda row: row["moment"]),
    }
    for name, reordered in orders.items():
        assert answers(sample.written(reordered)) == right, name
    assert answers(sample.written(rows, random.choice(SUMMARIES))) == right
    log = sample.written(rows)
    role, heading = random.choice(sorted(audit(log).reading.columns.items()))
    assert answers(log, columns={role: heading}) == right, role
    for key in random.sample(sample.keys, 3):
        log = sample.written(orders[random.choice([*orders])], renamed={key: "x7"})
        try:
            assert answers(log) == right, key
        except OddsError:
            continue


def shared_log(random, tables, seats, keys):
    """Coups of several tables or seats, which take turns regularly or at random."""
    is_regular = random.random() < 0.5

    def wagers(random, _):
        return [(random.choice(["Player", "Banker"]), random.choice([20, 40]))] * seats

    queues = {
        f"T{table}": [
            list(rows)
            for _, rows in groupby(deals.dealt(4, wagers=wagers, seed=table), itemgetter("coup"))
        ]
        for table in range(tables)
    }
    log = []
    for turn in range(250):
        table = (
            f"T{turn % tables}" if is_regular or "coup" not in keys else random.choice([*queues])
        )
        for seat, row in zip(["Ann", "Bo", "Cy"], queues[table].pop(0), strict=False):
            row |= {"table": table, "seat": seat}
            log.append({key: row[key] for key in keys})
    return log


@pytest.mark.parametrize("seed", seeds(4, 24))
def test_a_renamed_seat_or_table_gives_the_same_answer_or_a_refusal(seed):
    random = Random(seed)
    role, tables, seats = [("table", 3, 1), ("seat", 1, 3)][seed % 2]
    optional = [["player", "banker"], ["shoe"], ["coup"]]
    keys = [key for some in optional if random.random() < 0.5 for key in some]
    log = shared_log(random, tables, seats, [role, *keys, "winner", "bet", "stake", "profit"])
    renamed = [{"x7" if key == role else key: cell for key, cell in row.items()} for row in log]
    for question in (
        lambda rows: ((result := audit(rows)).coups, result.fairness.suspect, result.passed),
        lambda rows: luck(rows).net,
        lambda rows: session(replay=rows, system="paroli").replay,
    ):
        with suppress(OddsError):
            answer = question(renamed)
            try:
                assert answer == question(log)
            except OddsError:
                pytest.fail("the renamed log was answered, where the plain one is refused")
