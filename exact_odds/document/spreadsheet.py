"""What the report's workbook and the proof's share: text that stays text, and formulas."""

from typing import Any

from exact_odds.wording import visible

INPUT = {"bg_color": "#FFF6D6"}  # the look of a cell that the reader may change


def write_text(sheet: Any, row: int, column: int, text: str, look: Any = None) -> None:
    """Write text to an XlsxWriter sheet, never as a formula."""
    text = "\n".join(map(visible, text.split("\n")))
    if text.startswith("<r>"):  # XlsxWriter would take it for its own XML
        sheet.write_rich_string(row, column, "<", "r", text[2:], *filter(None, [look]))
    else:
        sheet.write_string(row, column, text, look)


def statistic_formulas(chances: str, pays: str, fee: str | None, edge: str) -> dict[str, str]:
    """Write a bet's statistics in terms of its lines' cells, and of the cell of its house edge."""
    nets = f"{pays}-{fee}" if fee else pays
    pushes = f"SUMIF({pays},0,{chances})"
    return {
        "house_edge": f"-SUMPRODUCT({chances},{nets})",
        "house_edge_resolved": f"{edge}/(1-{pushes})",
        "rtp": f"1-{edge}/(1+{fee})" if fee else f"1-{edge}",
        "hit_frequency": f'SUMIF({pays},">0",{chances})',
        "push_frequency": pushes,
        "variance": f"SUMPRODUCT({chances},({nets}+{edge})^2)",
    }
