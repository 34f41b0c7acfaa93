"""Tables as people save them give the clean file's result, or say why not."""

import csv
import io
from fractions import Fraction
from pathlib import Path

import openpyxl
import pytest

from exact_odds import analyze, load_shoe
from tests import logs, naive
from tests.helpers import DATA

SHOES = DATA / "shoes"
COUNTS = dict(zip(naive.RANKS, [21, 17, 24, 9, 13, 22, 19, 20, 11, 23, 18, 16, 24], strict=True))


@pytest.mark.parametrize("name", ["clean.csv", "excel-semicolons.csv", "one-row.tsv", "words.csv"])
def test_sample_shoes(name):
    bets = analyze(SHOES / name, bets=["player", "banker", "tie", "player-pair"]).bets
    assert [odds.house_edge for odds in bets.values()] == [
        Fraction(537062182273, 41565018989520),
        Fraction(8330183531933, 831300379790400),
        Fraction(659108626273, 4618335443280),
        Fraction(291, 4661),
    ]


def test_refused_sample_shoes(run):
    assert "0=96 1=24" in run.error("--shoe", SHOES / "unlabelled.txt")
    assert "says 240 and its counts add up to 237" in run.error("--shoe", SHOES / "wrong-total.csv")


def text_of(rows, **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return buffer.getvalue()


def workbook_of(rows):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Notes only"])
    sheet = book.create_sheet()
    for row in [["A title"], [], *rows]:
        sheet.append([None, *row])
    book.save(content)
    return content.getvalue()


def decimal_commas(rows):
    return [
        rows[0],
        *([f"{c},0" if isinstance(c, int) else c.replace(".", ",") for c in r] for r in rows[1:]),
    ]


SAVED = {
    "tabs, UTF-16": lambda rows: text_of(rows, delimiter="\t", lineterminator="\r\n").encode(
        "utf-16"
    ),
    "UTF-16, no mark": lambda rows: text_of(rows).encode("utf-16-be"),
    "mark, all quoted": lambda rows: text_of(rows, quoting=csv.QUOTE_ALL).encode("utf-8-sig"),
    "old Mac": lambda rows: text_of(rows, lineterminator="\r").encode(),
    "bars, upper case": lambda rows: text_of(rows, delimiter="|").upper().encode(),
    "padded": lambda rows: text_of(rows).replace(",", " , ").encode(),
    "titles, Windows": lambda rows: text_of(
        [["Café, 3, table 2"], [], *rows], delimiter=";"
    ).encode("cp1252"),
    "decimal commas": lambda rows: text_of(decimal_commas(rows), delimiter=";").encode(),
    "sep line": lambda rows: ("sep=~\n" + text_of(rows, delimiter="~")).encode(),
    "empty rows": lambda rows: text_of(
        [r for row in rows for r in (row, [""] * len(row))]
    ).encode(),
    "pasted": lambda rows: f"```csv\n# exported\n{text_of(rows)}```\n".encode(),
    "workbook": workbook_of,
}
LOG = [row for row, _ in logs.generate(60, "ties lose")]
TABLES = {
    "--value tie.house_edge --exact --shoe": [["card", "count"], *map(list, COUNTS.items())],
    "--value tie.house_edge --exact --bet tie --shoe": [list(COUNTS), list(COUNTS.values())],
    "--value rows.1.tie_house_edge --exact batch": [
        ["id", *COUNTS],
        ["a", *[4] * 13],
        ["b", *COUNTS.values()],
    ],
    "--value rtp.banker.observed --exact audit": [
        list(LOG[0]),
        *(list(row.values()) for row in LOG),
    ],
}


@pytest.mark.parametrize("command", TABLES)
@pytest.mark.parametrize("way", SAVED)
def test_saved_another_way(run, command, way):
    Path("clean.csv").write_text(text_of(TABLES[command]))
    clean = run(command, "clean.csv")
    assert "/" in clean.out
    assert run(command, "-", stdin=SAVED[way](TABLES[command])) == clean


@pytest.mark.parametrize(
    ("name", "text", "shoe"),
    [
        ("s.json", '{"A": 4, "K": 3.0}', "A=4 K=3"),
        ("s.toml", "A = 4\nK = 3\ntotal = 7", "A=4 K=3"),
        ("s.txt", "# left\nA=4\nK: 3", "A=4 K=3"),
        ("s.txt", "A 4\nK 3", "A=4 K=3"),
        ("s.csv", "0,4\n5,3\n,7", "0=4 5=3"),
        ("s.csv", 'A,"1,280"\nK,\uff13', "A=1280 K=3"),
        ("s.csv", "hearts,clubs,rank\n4,0,A\n0,3,5", "Ah=4 5c=3"),
        ("s.csv", "id,A,5,K\n17,4,0,3E+00", "A=4 K=3"),
        ("s.csv", "card,count\n10/J/Q/K,4\n5,3", "0=4 5=3"),
        ("s.json", '[{"rank": "A", "count": 4}, {"rank": "K", "count": 3}]', "A=4 K=3"),
        ("s.csv", "A,2E+00,K\n4,1E+01,0", "A=4 2=10"),
        ("s.csv", "id,rank,hearts,clubs,note\n1,A,4,0,checked\n2,5,0,3,", "Ah=4 5c=3"),
        ("s.csv", "4,A\n3,K", "A=4 K=3"),
        ("s.csv", "Karte,Anzahl\nA,4\nK,3\nCounted by the pit", "A=4 K=3"),
        ("s.csv", "count,value,rank\n4,1,A\n3,0,K", "A=4 K=3"),
        ("s.csv", "rank,suit,left\nA,hearts,4\nK,clubs,3", "Ah=4 Kc=3"),
        ("s.csv", "rank,A,5,K,Total\ncount,4,0,3,7", "A=4 K=3"),
        ("s.csv", ",♣,♥,total\nA,0,4,4\nK,3,0,3\ntotal,3,4,7", "Ah=4 Kc=3"),
        ("s.csv", "suit,A,5,K\nhearts,4,0,0\nclubs,0,0,3", "Ah=4 Kc=3"),
    ],
)
def test_shoe_layouts(tmp_path, name, text, shoe):
    (tmp_path / name).write_text(text, encoding="utf-8")
    assert load_shoe(tmp_path / name) == load_shoe(shoe)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "empty"),
        ("Aec,4\n2,4\nK,3", "line 1: 'aec' is not a card"),
        ("card,count\nA,9\nK", "line 3"),
        ("card,count\nA,9\nK;3", "is not a card"),
        ('card,count\nA,"1,000"', "two ways"),
        ("card,count\nA,9\nace,3", "twice"),
        ("A,2,Z,K\n4,4,4,4", "not a card"),
        ("Aec,2,3,K\n4,4,4,4", "'aec' is not a card"),
        ("A,22,3,K\n4,4E+00,4,4", "not a card"),
        ("A,n/a\n2,4\nK,3", "line 1"),
        ("A,2,K\n4,4,4\n5,5,5", "batch"),
        ("1,0,50\n2,1,40\n9,8,5\n10,9,11", "label"),
        ("card,dealt\nA,3\nK,4", "--remove"),
        ("24\n24\n24\n", "without labels"),
        ("[24, 24, 24]", "without labels"),
        ('{"A": 9, "A": 8}', "twice"),
        ('{"A": {"h": 9}}', "flat"),
        ("PK\x03\x04 damaged", "workbook"),
    ],
)
def test_shoe_files_that_are_refused(run, text, reason):
    assert reason in run.error("--shoe -", stdin=text.encode())


def test_a_cell_may_span_lines_and_blocks(run):
    rows = [["note", *COUNTS], *[["a\nb", *COUNTS.values()]] * 1_500, ["bad", *[0] * 13]]
    assert "line 3002" in run.error("batch -", stdin=text_of(rows).encode())
