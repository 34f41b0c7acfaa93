"""A shoe file that maps labels to counts, and the total that any shoe file may state."""

import re
from collections.abc import Sequence
from decimal import Decimal

from exact_odds.errors import InputError
from exact_odds.reading.cards import card_or_none
from exact_odds.reading.labelled import Pairs, labelled_pairs, unlabelled
from exact_odds.reading.numbers import read_count
from exact_odds.reading.records import is_json_lines, looks_like_json, parse_json
from exact_odds.reading.tables import is_total
from exact_odds.reading.toml_files import parse_toml
from exact_odds.wording import quoted


def mapping_pairs(text: str, suffix: str) -> Pairs | None:
    """The pairs of a JSON, TOML or label=count file; None if it is a table."""
    if suffix == ".json" or looks_like_json(text):
        if is_json_lines(text):
            return None
        found = parse_json(text, keep_repeats=True)
        if isinstance(found, list) and found and isinstance(found[0], tuple):
            return None  # records, which the table reader turns into rows
        if not isinstance(found, tuple):
            raise unlabelled('{"A": 24, "2": 24, ... "K": 24}')
        return _flat(found)
    if suffix == ".toml":
        return _flat(list(parse_toml(text).items()))
    lines = [line.partition("#")[0] for line in text.splitlines()]
    first = re.match(r"\s*([^=:]+)[=:]", " ".join(lines))
    if first and card_or_none(first[1]):
        return labelled_pairs(" ".join(lines))
    return None


def _flat(pairs: Pairs) -> Pairs:
    for label, count in pairs:
        if not isinstance(count, int | str | Decimal):
            raise InputError(f"{quoted(label)} holds no count. Use a flat mapping, label to count.")
    return pairs


def checked_against_total(pairs: Pairs) -> Pairs:
    counts = [pair for pair in pairs if not is_total(pair[0])]
    for label, total in pairs:
        if is_total(label):
            check_total(total, [count for _, count in counts])
    return counts


def check_total(stated: object, counts: Sequence[object]) -> None:
    if stated != "" and read_count(stated) != (added := sum(map(read_count, counts))):
        raise InputError(
            f"its total says {read_count(stated)} and its counts add up to {added}."
            " Correct the counts or the total."
        )
