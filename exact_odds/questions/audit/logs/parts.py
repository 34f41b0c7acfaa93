"""Chooses the table or the JSON path that holds the coups."""

from collections.abc import Collection, Mapping

from exact_odds.errors import InputError
from exact_odds.questions.audit.logs.columns import evidence
from exact_odds.questions.audit.logs.log import Layout
from exact_odds.reading.blocks import Rows
from exact_odds.wording import Phrase, listed, quoted


def part_named(name: str, names: Collection[str], kind: str) -> str:
    for same in (str, str.lower):
        for each in names:
            if same(each) == same(name.strip()):
                return each
    there = f"Use {listed(map(quoted, names), 'or')}." if any(names) else "Drop it."
    raise InputError(Phrase("{rows}: it has no {} {}. {}", kind, quoted(name), there))


def best_part(samples: Mapping[str, Rows], layout: Layout, kind: str) -> str:
    """From the first rows of each part. With none that shows coups, the widest is to be refused."""
    if layout.rows is not None:
        return part_named(layout.rows, samples, kind)
    levels = {name: evidence(sample, layout) for name, sample in samples.items()}
    best = [name for name, level in levels.items() if level == max(levels.values())]
    if best[1:] and levels[best[0]]:
        raise InputError(
            Phrase(
                "its {}s {} could each hold the coups. Say which, as in {rows:{}}.",
                kind,
                listed(map(quoted, best)),
                best[0],
            )
        )
    return max(best, key=lambda name: len(samples[name].header) * len(samples[name].rows))
