"""Writes the proof workbook, in which a change to a count or a payout reprices every bet.

The ways of a line are a sum over the sets of six cards: how many orders of the set end on that
line, times the ways to pick the set from the shoe. Only the second factor depends on the shoe.
"""

import io
from collections.abc import Iterable, Sequence
from itertools import combinations_with_replacement
from math import comb, factorial, prod
from textwrap import wrap
from typing import Any

import numpy as np
import xlsxwriter
from xlsxwriter.utility import xl_col_to_name

from exact_odds.bets.expression import detail_read
from exact_odds.document import shown
from exact_odds.document.analysis import Analysis
from exact_odds.document.assumed import assumed_facts
from exact_odds.document.figures import exact_text
from exact_odds.document.spreadsheet import INPUT, statistic_formulas, write_text
from exact_odds.errors import InputError, LimitError
from exact_odds.game.cards import Detail, finest
from exact_odds.game.shoe import DRAW_SIZE, MAX_CARDS, count_of
from exact_odds.pricing.assumptions import Assumptions
from exact_odds.pricing.many_shoes import Pricer
from exact_odds.questions.tableau import CHART_LEGEND, chart_table, opening_rules
from exact_odds.version import __version__
from exact_odds.wording import listed

MAX_CELLS = 1_000_000  # on the sheet Draws: the sets of cards, times the lines
_STATISTICS = {
    "house_edge": "House edge",
    "rtp": "RTP",
    "hit_frequency": "Hit frequency",
    "variance": "Variance",
}
_OVER_NUMBERS = (*_STATISTICS.values(), "Count", "Pays (to 1)", "Probability")
_TEXT = {"align": "left", "indent": 1}  # or it would touch the number to its left
_FIRST_PICK_COLUMN = 3  # on the sheet Shoe, that of the ways to pick no cards
_HOW_IT_WORKS = [
    "Change a shaded count on Shoe, or a shaded payout on Paytables, and Odds follows.",
    "Draws has a row for each set of six cards. Its plain numbers say how many of the set's 720"
    " orders end on each line of each bet, which depends on the rules alone. Its formula is the"
    " number of ways to pick that set from the shoe. A line's ways are the sum of their products.",
    "Payouts are to 1, after any commission and rounding; -1 loses the stake. The shoe needs at"
    " least six cards. To check the plain numbers too, run the script that 'baccarat-odds proof'"
    " prints.",
]


def workbook_for(analysis: Analysis) -> bytes:
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        _Proof(book, analysis).write()
    return content.getvalue()


def _detail_for(assumptions: Assumptions) -> Detail:
    """Decide whether the shoe is listed by value or by rank, and refuse whatever reads suits."""
    details = {key: bet.detail_needed for key, bet in assumptions.bets.items()}
    details["the condition on the coups"] = detail_read(assumptions.coups.condition)
    if on_suits := [name for name, detail in details.items() if detail.suits]:
        raise InputError(f"a workbook cannot cover suits. Leave out {listed(on_suits)}.")
    return finest(details.values())


class _Proof:
    def __init__(self, book: Any, analysis: Analysis) -> None:
        self.book, self.analysis, self.assumptions = book, analysis, analysis.assumptions
        self.detail = _detail_for(self.assumptions)
        self.labels = self.detail.labels()
        self.counts = [count_of(self.assumptions.shoe, card) for card in self.labels.values()]
        self.sets = list(combinations_with_replacement(range(len(self.labels)), DRAW_SIZE))
        lines = sum(len(odds.lines) for odds in analysis.bets.values())
        if lines > (most := MAX_CELLS // len(self.sets)):
            raise LimitError(
                f"these bets have {lines:,} lines, and a workbook holds up to {most}. Use fewer."
            )
        self.percent = book.add_format({"num_format": "0.000000%"})
        self.whole = book.add_format({"num_format": "#,##0"})
        self.input = book.add_format(INPUT)

    def write(self) -> None:
        headings = ["Bet", *_STATISTICS.values(), "Claimed edge, before any change"]
        odds = self._sheet("Odds", headings, [24, 15, 15, 15, 15, 50])
        picks = [f"Ways to pick {number}" for number in range(DRAW_SIZE + 1)]
        heading = "Rank" if self.detail.ranks else "Value"
        self._write_shoe(self._sheet("Shoe", [heading, "Count", "", *picks], [8, 10, 3, *[15] * 7]))
        headings = ["Bet", "Line", "Pays (to 1)", "Ways", "Probability", "When"]
        paytables = self._sheet("Paytables", headings, [24, 28, 12, 24, 14, 70])
        ways = self._write_draws()
        row = 1
        for place, key in enumerate(self.analysis.bets, 1):
            self._write_paytable(paytables, row, key, ways[key])
            self._write_odds(odds, place, key, row)
            row += len(ways[key])
        about = self._sheet("About", [f"A proof written by baccarat-odds {__version__}"], [100])
        paragraphs = [*_HOW_IT_WORKS, *self._rules()]
        lines = [line for text in paragraphs for line in wrap(text, 100)]
        for row, text in enumerate(lines, 1):
            write_text(about, row, 0, text)

    def _sheet(self, name: str, headings: Sequence[str], widths: Iterable[int]) -> Any:
        sheet = self.book.add_worksheet(name)
        for column, (heading, width) in enumerate(zip(headings, widths, strict=False)):
            side = {"align": "right"} if heading in _OVER_NUMBERS or "Ways" in heading else _TEXT
            look = {"bold": True, "bottom": 1, "text_wrap": True, **side}
            write_text(sheet, 0, column, heading, self.book.add_format(look))
            sheet.set_column(column, column, width, self.book.add_format(side))
        sheet.freeze_panes(1, 0)
        sheet.fit_to_pages(1, 0)
        return sheet

    def _rules(self) -> list[str]:
        game, tableau = self.assumptions.game, self.assumptions.tableau
        rules = [f"{label}: {text}" for label, text in shown(assumed_facts(self.assumptions)).pairs]
        if not game.draws:
            return [*rules, f"Hands are compared by: {', then '.join(game.ranking)}"]
        table = chart_table(tableau)
        chart = [" | ".join(map(str, row)) for row in (table.columns, *table.rows)]
        return [*rules, opening_rules(tableau), CHART_LEGEND, *chart]

    def _picks(self, count: int, number: int) -> float:
        """The ways to pick so many cards, in no order, of a kind that has this count."""
        infinite = self.assumptions.shoe.infinite
        return count**number / factorial(number) if infinite else comb(count, number)

    def _write_shoe(self, sheet: Any) -> None:
        for row, (label, count) in enumerate(zip(self.labels, self.counts, strict=True), 1):
            sheet.write_string(row, 0, label)
            sheet.write_number(row, 1, count, self.input)
            sheet.write_number(row, _FIRST_PICK_COLUMN, 1)
            # COMBIN would fail where a count is smaller than the number picked.
            for number in range(1, DRAW_SIZE + 1):
                column, gone = _FIRST_PICK_COLUMN + number, number - 1
                left = f"B{row + 1}" + ("" if self.assumptions.shoe.infinite else f"-{gone}")
                formula = f"{xl_col_to_name(column - 1)}{row + 1}*({left})/{number}"
                sheet.write_formula(row, column, formula, self.whole, self._picks(count, number))
        whole = {"validate": "integer", "criteria": "between", "minimum": 0, "maximum": MAX_CARDS}
        sheet.data_validation(1, 1, len(self.labels), 1, whole)

    def _write_draws(self) -> dict[str, list[float]]:
        """Write a row for each set of six cards. Return the ways of each bet's lines."""
        bets, labels = self.assumptions.bets, [*self.labels]
        names = [f"{key}: {name}" for key, bet in bets.items() for name in bet.line_names]
        sheet = self._sheet(
            "Draws", ["Cards", "Ways to pick them", *names], [18, 18, *[14] * len(names)]
        )
        # A set's orders are the ways in a shoe that holds just those six cards.
        shoes = np.array([np.bincount(cards, minlength=len(labels)) for cards in self.sets])
        orders = Pricer(self.assumptions, self.detail).line_ways(shoes)
        columns = np.array([line for lines in orders.values() for line in lines])
        picks = []
        for row, (cards, shoe) in enumerate(zip(self.sets, shoes.tolist(), strict=True), 1):
            held = [(kind, number) for kind, number in enumerate(shoe) if number]
            cells = (f"Shoe!{xl_col_to_name(_FIRST_PICK_COLUMN + n)}{kind + 2}" for kind, n in held)
            picks.append(float(prod(self._picks(self.counts[kind], n) for kind, n in held)))
            sheet.write_string(row, 0, " ".join(labels[kind] for kind in cards))
            sheet.write_formula(row, 1, "*".join(cells), self.whole, picks[-1])
            for line in np.flatnonzero(columns[:, row - 1]).tolist():
                sheet.write_number(row, 2 + line, columns[line, row - 1])
        return {key: [float(line @ picks) for line in lines] for key, lines in orders.items()}

    def _write_paytable(self, sheet: Any, first: int, key: str, ways: Sequence[float]) -> None:
        """The line in row N has column N + 1 of Draws, counted from 0."""
        bet, end = self.assumptions.bets[key], len(self.sets) + 1
        conditions = [*(line.when.text for line in bet.lines), "No line above matches"]
        offered = f"; offered if {bet.offered.text}" if bet.offered else ""
        all_ways = f"SUM(D{first + 1}:D{first + len(ways)})"
        for place, line in enumerate(self.analysis.bets[key].lines):
            row, column = first + place, xl_col_to_name(first + place + 1)
            write_text(sheet, row, 0, key)
            write_text(sheet, row, 1, line.name)
            sheet.write_number(row, 2, float(line.pays), self.input)
            formula = f"SUMPRODUCT(Draws!$B$2:$B${end},Draws!{column}$2:{column}${end})"
            sheet.write_formula(row, 3, formula, self.whole, ways[place])
            chance = float(line.probability)
            sheet.write_formula(row, 4, f"D{row + 1}/{all_ways}", self.percent, chance)
            write_text(sheet, row, 5, conditions[place] + offered)

    def _write_odds(self, sheet: Any, row: int, key: str, first: int) -> None:
        odds = self.analysis.bets[key]
        last = first + len(odds.lines)
        pays, chances = (f"Paytables!{column}{first + 1}:{column}{last}" for column in "CE")
        fee = f"({exact_text(odds.fee)})" if odds.fee else None
        formulas = statistic_formulas(chances, pays, fee, edge=f"B{row + 1}")
        write_text(sheet, row, 0, key)
        for column, name in enumerate(_STATISTICS, 1):
            look = None if name == "variance" else self.percent
            sheet.write_formula(row, column, formulas[name], look, float(getattr(odds, name)))
        write_text(sheet, row, len(_STATISTICS) + 1, exact_text(odds.house_edge))
