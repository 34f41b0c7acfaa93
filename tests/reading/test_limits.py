"""An input past a stated limit is refused, with the limit named."""

import os
from pathlib import Path

import openpyxl
import pytest

COUP = '{"player": "4 5", "banker": "8 8"}\n'
PAST = {
    "1,000,000 characters": ["player,banker\n" + "x" * 1_000_001, COUP * 2 + "x" * 1_000_001],
    "16,384 columns": ["player,banker\n" + "," * 16_384, "[[" + "1," * 16_384 + "1]]"],
    "1,000 distinct keys": ["".join(COUP.replace("}", f', "k{n}": 1}}') for n in range(1_000))],
    "50 levels": ["[" * 51 + "]" * 51, "[" * 10**5, COUP + '{"a":' * 51 + "1" + "}" * 51],
}


@pytest.mark.parametrize("command", ["audit -", "batch -"])
@pytest.mark.parametrize("limit", PAST)
def test_tables(run, command, limit):
    for text in PAST[limit]:
        assert f"limit of {limit}" in run.error(command, stdin=text.encode())


@pytest.mark.skipif(not os.path.exists("/dev/zero"), reason="needs an endless file")
@pytest.mark.parametrize("command", ["audit", "batch"])
def test_an_endless_line(run, command):
    assert "line 1 is over the limit" in run.error(command, "/dev/zero")


@pytest.mark.parametrize(
    ("limit", "text", "what"),
    [
        ("files.MAX_DOCUMENT", "x" * 200, "a line"),
        ("files.MAX_PIPED_BYTES", "x\n" * 100, "the pipe"),
        ("records.MAX_DOCUMENT", f"[{','.join([COUP] * 9)}]", "the JSON document"),
    ],
)
def test_large_limits_scaled_down(run, monkeypatch, limit, text, what):
    monkeypatch.setattr(f"exact_odds.reading.{limit}", 100)
    assert f"{what} is over the limit" in run.error("audit -", stdin=text.encode())


def test_a_workbook_that_unpacks_too_far(run, monkeypatch):
    monkeypatch.setattr("exact_odds.reading.workbooks.MAX_UNPACKED_BYTES", 100)
    openpyxl.Workbook().save("log.xlsx")
    assert "unpacked workbook is over the limit" in run.error("audit log.xlsx")


@pytest.mark.parametrize("part", ["a.", '"a" . ', "'a'."])
@pytest.mark.parametrize("line", ["@b = 1", "[@b]", "x = {@b = 1}"])
def test_a_long_dotted_key(run, part, line):
    Path("bet.toml").write_text(line.replace("@", part * 100_000))
    assert "line 1: the nesting is over the limit of 50 levels" in run.error("--bet bet.toml")


def test_a_long_shoe_file(run):
    assert "limit of 10,000 rows" in run.error("--shoe -", stdin=b"A,4\n" * 10_001)
