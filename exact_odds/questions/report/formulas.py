"""Writes the workbook's formulas, which lead from a paytable's ways to its statistics."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from xlsxwriter.utility import xl_rowcol_to_cell

from exact_odds.document import Chart, Facts
from exact_odds.document.analysis import statistics
from exact_odds.document.figures import LARGE_ODDS, Style, exact_text
from exact_odds.document.spreadsheet import statistic_formulas
from exact_odds.pricing.odds import BetOdds
from exact_odds.questions.report.parts import ODDS_AGAINST, PAYS, SUMMARY_COLUMNS, VOLATILITY, Live

Address = tuple[int, int]  # row and column


class Placed(NamedTuple):
    """A live block, with the name of its sheet and the row in which its figures start."""

    live: Live
    sheet: str
    first: int

    def address(self, label: str, row: int = 0) -> Address:
        block = self.live.block
        if isinstance(block, Facts):
            return self.first + [name for name, _ in block.pairs].index(label), 1
        table = block.table if isinstance(block, Chart) else block
        return self.first + row, table.columns.index(label)

    def cell(self, label: str, row: int = 0) -> str:
        return str(xl_rowcol_to_cell(*self.address(label, row)))

    def cells(self, label: str, rows: int) -> str:
        return f"{self.cell(label)}:{self.cell(label, rows - 1)}"


Blocks = Mapping[str, Placed]  # of one sheet, by role
Formulas = Iterator[tuple[Address, str]]


def one_in_formula(chance: str, style: Style) -> str:
    digits = f"IF({chance}*{LARGE_ODDS}<=1,0,{style.digits})"
    return f'IF({chance}=0,"never","1 in "&FIXED(1/{chance},{digits}))'


def _labels(odds: BetOdds) -> dict[str, str]:
    return {fact.key: fact.label for fact in statistics(odds)}


def summary_formulas(summary: Placed, bets: Sequence[Blocks]) -> Formulas:
    for row, blocks in enumerate(bets):
        facts = blocks["statistics"]
        assert facts.live.odds
        labels = _labels(facts.live.odds)
        for key, column in SUMMARY_COLUMNS.items():
            yield summary.address(column, row), f"'{facts.sheet}'!{facts.cell(labels[key])}"


def bet_formulas(blocks: Blocks, style: Style) -> Formulas:
    odds = blocks["statistics"].live.odds
    assert odds
    fee = blocks["fee"].cell("Fee") if odds.fee else None
    yield from _paytable(blocks["paytable"], odds, fee, style)
    yield from _statistics(blocks, odds, fee, style)


def _paytable(table: Placed, odds: BetOdds, fee: str | None, style: Style) -> Formulas:
    total = len(odds.lines)
    for row, line in enumerate(odds.lines):
        chance, pays = table.cell("Probability", row), table.cell(PAYS, row)
        if line.ways is None:
            quotient = exact_text(line.probability)
        else:  # over the stated total, so that a sum of 100% checks the ways
            quotient = f"VALUE({table.cell('Ways', row)})/VALUE({table.cell('Ways', total)})"
        yield table.address("Probability", row), quotient
        yield table.address("Chance", row), one_in_formula(chance, style)
        yield table.address(ODDS_AGAINST, row), f"1/{chance}-1"
        net = f"({pays}-{fee})" if fee else pays
        yield table.address("Contribution", row), f"{chance}*{net}"
    for column in ("Probability", "Contribution"):
        yield table.address(column, total), f"SUM({table.cells(column, total)})"


def _statistics(blocks: Blocks, odds: BetOdds, fee: str | None, style: Style) -> Formulas:
    facts, table = blocks["statistics"], blocks["paytable"]
    total, labels = len(odds.lines), _labels(odds)
    chances, pays = table.cells("Probability", total), table.cells(PAYS, total)
    edge, variance = facts.cell(labels["house_edge"]), facts.cell(labels["variance"])
    formulas = statistic_formulas(chances, pays, fee, edge)
    formulas["house_edge"] = f"-{table.cell('Contribution', total)}"
    formulas["standard_deviation"] = f"SQRT({variance})"
    # A multiplied line has one row, for its average win, and that does not give every statistic.
    from_rows = replace(odds, multiplied=None)
    for key, formula in formulas.items():
        if (value := getattr(odds, key)) is not None and value == getattr(from_rows, key):
            is_text = key.endswith("frequency") and style.is_slight(value)
            shown = one_in_formula(formula, style) if is_text else formula
            yield facts.address(labels[key]), shown
    block = facts.live.block
    assert isinstance(block, Facts)
    (index,) = (label for label, _ in block.pairs if label.startswith(VOLATILITY))
    yield facts.address(index), f"{facts.live.z!r}*{facts.cell(labels['standard_deviation'])}"
