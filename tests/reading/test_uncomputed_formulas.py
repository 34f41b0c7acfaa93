"""A workbook's formula counts only once a spreadsheet has computed it."""

from zipfile import ZipFile

import openpyxl
import pytest
import xlsxwriter

SHOE = [["card", "count", "note"], ["A", 28, "a"], ["K", 32, "b"], [5, 32, "c"]]
BATCH = [["table", *range(10)], ["a", 28, *[32] * 9]]
LOG = [["player", "banker", "bet", "stake", "profit", "note"], ["4 5", "8 8", "P", 28, 28, "a"]]


def by_xlsxwriter(rows):
    with xlsxwriter.Workbook("in.xlsx") as book:
        sheet = book.add_worksheet()
        for at, row in enumerate(rows):
            sheet.write_row(at, 0, row)


def by_openpyxl(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save("in.xlsx")


def replaced(rows, old, new):
    return [[new if cell == old else cell for cell in row] for row in rows]


@pytest.mark.parametrize("write", [by_xlsxwriter, by_openpyxl])
@pytest.mark.parametrize(
    ("command", "rows", "cell"),
    [
        ("--shoe", SHOE, "B2"),
        ("--shoe", [row[:2] for row in SHOE[1:]], "B1"),
        ("--shoe", [["A", 5, "K"], [32, 32, 28]], "C2"),
        ("--shoe", [*SHOE[:1], *SHOE[2:], [28, 28]], "A4"),
        ("batch", BATCH, "B2"),
        ("audit", LOG, "D2"),
    ],
)
def test_a_formula_without_a_result_is_refused(run, write, command, rows, cell):
    write(replaced(rows, 28, "=32-4"))
    message = run.error(command, "in.xlsx")
    assert f"cell {cell} holds a formula" in message
    assert "save" in message


@pytest.mark.parametrize("write", [by_xlsxwriter, by_openpyxl])
@pytest.mark.parametrize(
    ("command", "rows"),
    [("--shoe", SHOE), ("audit", LOG), ("--value rows.0.tie_house_edge batch", BATCH)],
)
def test_a_formula_that_is_not_used_does_no_harm(run, write, command, rows):
    write([["Title"], *rows])
    plain = run.out(command, "in.xlsx")
    write([["=TODAY()"], *replaced(rows, "a", "=1+1")])
    assert run.out(command, "in.xlsx") == plain


def test_a_computed_zero_is_read(run):
    by_xlsxwriter(replaced(SHOE, 28, "=4-4"))
    with ZipFile("in.xlsx") as written, ZipFile("saved.xlsx", "w") as saved:
        for name in written.namelist():
            saved.writestr(name, written.read(name).replace(b' fullCalcOnLoad="1"', b""))
    edge = "--value tie.house_edge --exact --shoe"
    assert run.out(edge, "saved.xlsx") == run.out(edge, "A=0 K=32 5=32")
