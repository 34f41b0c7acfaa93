"""Chooses the sheet, the table or the JSON path that holds the coups, and notes the others."""

from collections.abc import Collection, Mapping

from exact_odds.errors import InputError
from exact_odds.logs.columns import evidence
from exact_odds.logs.contents import holds_coups
from exact_odds.logs.headings import matches
from exact_odds.logs.layout import Layout
from exact_odds.logs.table import Leftover, Origin, table_of
from exact_odds.reading.blocks import Rows
from exact_odds.wording import listed, named, quoted


def chosen_part(samples: Mapping[str, Rows], layout: Layout, kind: str, origin: Origin) -> str:
    """From the first rows of each. With none that shows coups, the largest is to be refused."""

    tables = {name: table_of([sample], origin) for name, sample in samples.items()}
    shown = {name: evidence(table, layout) for name, table in tables.items()}

    def holds_game_data(name: str) -> bool:
        headed = zip(tables[name].header, tables[name].columns, strict=True)
        stakes = (
            column for heading, column in headed if "stake" in dict(matches(heading)).values()
        )
        fewest = 1 if name else 2  # one stake at the top of some JSON is a setting
        has_stakes = any(column.tally.total() >= fewest for column in stakes)
        return has_stakes or holds_coups(samples[name].rows) or shown[name] > 1

    def merit(name: str) -> tuple[bool, bool, int, int]:
        size = len(samples[name].header) * len(samples[name].rows)
        return not layout.skips(name), holds_game_data(name), shown[name], size

    chosen = max(samples, key=merit) if layout.rows is None else _named(layout.rows, samples, kind)
    for name, sample in samples.items():
        if name != chosen and sample.rows:
            origin.leftovers[Leftover(kind, name, holds_game_data(name))] = 0
    origin.part = chosen
    return chosen


def _named(name: str, names: Collection[str], kind: str) -> str:
    for same in (str, str.lower):
        for each in names:
            if same(each) == same(name.strip()):
                return each
    there = f"Use {listed(map(quoted, names), 'or')}." if any(names) else "Drop it."
    raise InputError(f"it has no {kind} {quoted(name)}. {there}").at(named("rows"))
