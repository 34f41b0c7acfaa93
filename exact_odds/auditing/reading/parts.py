"""Chooses the table or the JSON path that holds the coups."""

import shlex
from collections.abc import Collection, Mapping

from exact_odds.auditing.reading.columns import evidence
from exact_odds.auditing.reading.log import Layout
from exact_odds.errors import InputError, listed, quoted
from exact_odds.inputs.blocks import Rows


def part_named(name: str, names: Collection[str], kind: str) -> str:
    for same in (str, str.lower):
        for each in names:
            if same(each) == same(name.strip()):
                return each
    there = f"Use {listed(map(quoted, names), 'or')}." if any(names) else "Drop it."
    raise InputError(f"--rows: it has no {kind} {quoted(name)}. {there}")


def best_part(samples: Mapping[str, Rows], layout: Layout, kind: str) -> str:
    """From the first rows of each part. With none that shows coups, the widest is to be refused."""
    if layout.rows is not None:
        return part_named(layout.rows, samples, kind)
    levels = {name: evidence(sample, layout) for name, sample in samples.items()}
    best = [name for name, level in levels.items() if level == max(levels.values())]
    if best[1:] and levels[best[0]]:
        raise InputError(
            f"its {kind}s {listed(map(quoted, best))} could each hold the coups."
            f" Say which, as in --rows {shlex.quote(best[0])}."
        )
    return max(best, key=lambda name: len(samples[name].header) * len(samples[name].rows))
