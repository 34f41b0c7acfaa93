"""Tables as people save them give the clean file's result, or say why not."""

import csv
import io
from fractions import Fraction
from pathlib import Path

import openpyxl
import pytest

from exact_odds import analyze, load_shoe
from exact_odds.errors import OddsWarning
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
        ("s.csv", "Karte,Anzahl\nA,4\nK,3", "A=4 K=3"),
        ("s.csv", "Karte;Anzahl\n0;32\n1;4", "0=32 1=4"),
        ("s.csv", "count;Karte\n4;0\n3;1", "0=4 1=3"),
        ("s.csv", "card,not yet dealt\nA,4\nK,3", "A=4 K=3"),
        ("s.csv", "card,count (out of 32)\nA,4\nK,3", "A=4 K=3"),
        ("s.csv", "card,0,1,2\ncount,4,3,5", "0=4 1=3 2=5"),
        ("s.jsonl", '{"card": "A", "count": 4}\n{"card": "K", "count": 3}\n', "A=4 K=3"),
        ("s.json", '{"rank": 0, "left": 4}\n{"rank": 1, "left": 3}', "0=4 1=3"),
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
        ("card,count\n0,1,280\n1,32", "line 2: it has more cells"),
        ("card,count,\n1,32,\n0,1,280", "line 3: it has more cells"),
        ("card,count\nA,9,x\nK,3", "line 2: it has more cells"),
        ("Karte,Anzahl\n0,1,280\n1,32\n2,32", "line 2: it has more cells"),
        ("0,1,2\n1,280,32,32", "line 2: it has more cells"),
        ("Anzahl;Karte\n4;0\n3;1\n2;2\n5;3\n1;4", "either column"),
        ("4;0\n3;1\n2;2", "either column"),
        ("4,3,2,5,1\n0,1,2,3,4", "either row"),
        ('{"card": "A", "count": 9}\n{"card": "K", "count": }', "line 2: not valid JSON"),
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


@pytest.mark.parametrize(
    "heading", ["number dealt", "times seen", "used", "Drawn", "discarded", "n_burned", "cardsOut"]
)
@pytest.mark.parametrize(
    "layout",
    [
        "card,@\nA,4\nK,3",
        "@;Karte\n4;A\n3;K",
        "rank,suit,@\nA,h,4\nK,c,3",
        "card,A,5,K\n@,4,0,3",
        "@,A,5,K\n,4,0,3",
        "@,hearts,clubs\nA,4,0\nK,0,3",
        "@\ncard,count\nA,4\nK,3",
        "card,count\n,@\nA,4\nK,3",
        "@\nA,4\nK,3",
        '[{"card": "A", "@": 4}, {"card": "K", "@": 3}]',
    ],
)
def test_cards_that_are_out_are_no_shoe(run, layout, heading):
    assert "--remove" in run.error("--shoe -", stdin=layout.replace("@", heading).encode())


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("Karte,Anzahl\nA,4\nK,3\nCounted by the pit", "line 4"),
        ("count,value,rank\n4,1,A\n3,0,K", "column 'value'"),
        ("card,number dealt,number left\nA,28,4\nK,29,3", "column 'number dealt'"),
    ],
)
def test_what_a_shoe_file_does_not_use_gets_a_word(tmp_path, text, word):
    (tmp_path / "s.csv").write_text(text)
    with pytest.warns(OddsWarning, match=word):
        assert load_shoe(tmp_path / "s.csv") == load_shoe("A=4 K=3")


def test_a_title_that_speaks_of_cards_dealt(run):
    counts = "\ncard,count\nA,4\nK,3"
    assert "line 1 says" in run.error("--shoe -", stdin=f"Dealt at table four{counts}".encode())
    after = run.out("--shoe -", stdin=f"After 90 cards were dealt{counts}".encode())
    assert after == run.out("--shoe 'A=4 K=3'")


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title == "old" else "visible"
        for row in rows:
            sheet.append(row)
    book.active = len(sheets) - 1
    book.save("book.xlsx")


@pytest.mark.parametrize("command", ["--shoe", "batch"])
def test_one_visible_sheet_is_read_and_several_need_a_choice(run, command):
    first, second = ([list(range(10)), [count] * 10] for count in (20, 30))
    workbook(second=second)
    right = run.out(f"{command} book.xlsx")
    workbook(old=first, notes=[["Counted by the pit"]], second=second)
    assert run.out(f"{command} book.xlsx") == right
    workbook(first=first, second=second)
    assert "'first' and 'second'" in run.error(f"{command} book.xlsx")
    assert run.out(f"{command} book.xlsx --sheet Second") == right
    assert "no sheet 'third'" in run.error(f"{command} book.xlsx --sheet third")


def test_a_sheet_needs_a_workbook(run):
    assert "no workbook" in run.error("--sheet first")
    assert "no workbook" in run.error("batch - --sheet first", stdin=BATCH.encode())


@pytest.mark.parametrize(
    ("command", "text", "key"),
    [
        ("audit -", '{"coups": [{"player": "4 5", "banker": "8 8"}], "coups": []}', "coups"),
        ("audit -", '{"player": "4 5", "banker": "8 8"}\n{"player": "9", "player": "8"}', "player"),
        ("batch -", '[{"0": 9, "0": 8}]', "0"),
        ("--shoe -", '[{"card": "A", "count": 9, "count": 8}]', "count"),
    ],
)
def test_a_repeated_json_key_is_refused(run, command, text, key):
    assert f"the key '{key}' is repeated" in run.error(command, stdin=text.encode())


BATCH = "table,0,1,2,3,4,5,6,7,8,9\nlate,30,8,7,9,4,5,3,4,12,11\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_batch_passes_over_a_repeated_header(run, encoding):
    header, row = run.out("batch -", stdin=BATCH.encode()).splitlines()
    twice = run("batch -", stdin=BATCH.encode(encoding) * 2)
    assert twice.out.splitlines() == [header, row, row]
    assert "repeated headers: line 3" in twice.err


def test_a_batch_refuses_a_row_that_looks_like_a_header(run):
    reordered = BATCH + "table,1,2,3,4,5,6,7,8,9,0\n"
    assert "line 3: it repeats the header" in run.error("batch -", stdin=reordered.encode())
    renamed = BATCH + BATCH.replace("table", "shoe")
    assert "line 3: it repeats the header" in run.error("batch -", stdin=renamed.encode())


def test_a_shoe_may_be_named_with_a_hash(run):
    assert "#late" in run.out("batch -", stdin=(BATCH.replace("late", "#late") + "\n").encode())


@pytest.mark.parametrize("units", ["(cards),(cards),,EUR\n", ",,,-\n"])
def test_a_units_row_is_passed_over(run, units):
    with_units = run("batch -", stdin=BATCH.replace("\n", "\n" + ",cards" * 10 + "\n", 1).encode())
    assert with_units.out == run("batch -", stdin=BATCH.encode()).out
    assert "units rows: line 2" in with_units.err
    header, coup = "player,banker,bet,stake\n", "4 5,8 8,Tie,5\n"
    Path("log.csv").write_text(header + units + coup)
    assert run.json("audit log.csv")["reading"]["passed_over"] == {"units rows": [2]}
    assert run("audit - --strict", stdin=(header + coup + units).encode()).status == 1
