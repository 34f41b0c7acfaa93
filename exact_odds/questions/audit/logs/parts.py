"""Chooses the sheet, the table or the JSON path that holds the coups, and notes the others."""

from collections.abc import Collection, Mapping

from exact_odds.errors import InputError
from exact_odds.questions.audit.logs.columns import evidence
from exact_odds.questions.audit.logs.contents import filled_column, holds_coups
from exact_odds.questions.audit.logs.headings import matches
from exact_odds.questions.audit.logs.log import Layout, Leftover, Log
from exact_odds.reading.blocks import Rows
from exact_odds.wording import listed, named, quoted


def chosen_part(samples: Mapping[str, Rows], layout: Layout, kind: str, log: Log) -> str:
    """From the first rows of each. With none that shows coups, the largest is to be refused."""

    def holds_game_data(name: str) -> bool:
        sample = samples[name]
        stakes = (
            at for at, each in enumerate(sample.header) if "stake" in dict(matches(each)).values()
        )
        fewest = 1 if name else 2  # one stake at the top of some JSON is a setting
        has_stakes = any(len(filled_column(sample.rows, at)) >= fewest for at in stakes)
        return has_stakes or holds_coups(sample.rows) or evidence(sample, layout) > 1

    def merit(name: str) -> tuple[bool, bool, int, int]:
        sample = samples[name]
        size = len(sample.header) * len(sample.rows)
        return not layout.skips(name), holds_game_data(name), evidence(sample, layout), size

    chosen = max(samples, key=merit) if layout.rows is None else _named(layout.rows, samples, kind)
    for name, sample in samples.items():
        if name != chosen and sample.rows:
            log.leftovers[Leftover(kind, name, holds_game_data(name))] = 0
    log.part = chosen
    return chosen


def _named(name: str, names: Collection[str], kind: str) -> str:
    for same in (str, str.lower):
        for each in names:
            if same(each) == same(name.strip()):
                return each
    there = f"Use {listed(map(quoted, names), 'or')}." if any(names) else "Drop it."
    raise InputError(f"it has no {kind} {quoted(name)}. {there}").at(named("rows"))
