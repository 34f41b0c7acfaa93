"""Reads shoe files that are lists or mappings, and checks any shoe file's titles and totals."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import pairwise

from exact_odds.errors import InputError, located
from exact_odds.game.cards import Card
from exact_odds.reading.cards import Pairs, card_or_none, labelled_pairs, read_card, unlabelled
from exact_odds.reading.numbers import read_count
from exact_odds.reading.records import is_json_lines, looks_like_json, parse_json
from exact_odds.reading.tables import is_total, words_of
from exact_odds.reading.toml_files import parse_toml
from exact_odds.wording import quoted

_AS_MANY_AS_LABELS = (10, 13, 52)
_MOST_RANKS = 14  # 0 to 13
LEFT_WORDS = {"remaining", "left", "unseen", "undealt", "unplayed", "unused"}
_OUT_WORDS = re.compile(
    r"\b(dealt|seen|removed|played|used|drawn|discard(s|ed)?|burn(s|t|ed)?|gone|taken|spent|shown"
    r"|exposed|revealed|observed|appeared|missing|depleted|consumed|pulled|mucked|out(?! of \d)"
    r"|ausgeteilt|gezogen|gespielt|sorti(e?s)?|tirées|distribuées|uscite|repartidas)\b"
)
_AFTER = re.compile(r"\b(after|before|with|without|less|minus)\b", re.IGNORECASE)


def without_numbering(texts: list[str]) -> list[str]:
    """Strip the numbers from lines that count up in turn, if too many to be ranks."""
    matches = [re.fullmatch(r"(\d{1,5})[\s,.:;)]+(.+)", text) for text in texts]
    numbers = [int(match[1]) for match in matches if match]
    if len(numbers) <= _MOST_RANKS or any(b != a + 1 for a, b in pairwise(numbers)):
        return texts
    return [match[2] if match else text for match, text in zip(matches, texts, strict=True)]


def start_of_list(texts: Sequence[str]) -> int | None:
    """Find the first line that is one card. Return None unless most lines are one card."""
    places = [at for at, text in enumerate(texts) if card_or_none(text)]
    return places[0] if len(places) > max(len(texts) / 2, 1) else None


def counted_cards(lines: Sequence[tuple[int, str]], titles: Sequence[str]) -> Pairs:
    headed = any({"card", "cards", "rank"} & {*words_of(title)} for title in titles[-1:])
    if len(lines) in _AS_MANY_AS_LABELS and not headed and all(t.isdigit() for _, t in lines):
        raise InputError(f"{unlabelled()} If they are cards, put the heading 'card' above them.")
    counts: Counter[Card] = Counter()
    for line, text in lines:
        with located(f"line {line}"):
            counts[read_card(text)] += 1
    return [(str(card), count) for card, count in counts.items()]


def mapping_pairs(text: str, suffix: str) -> Pairs | None:
    """Read the labels and counts of a JSON, TOML or label=count file; None if it is a table."""
    if suffix == ".json" or looks_like_json(text):
        if is_json_lines(text):
            return None
        document = parse_json(text, keep_repeats=True)
        if isinstance(document, list) and document and isinstance(document[0], tuple):
            return None  # records, which the table reader turns into rows
        if not isinstance(document, tuple):
            raise unlabelled('{"A": 24, "2": 24, ... "K": 24}')
        return _checked_counts(document)
    if suffix == ".toml":
        return _checked_counts(list(parse_toml(text).items()))
    lines = [line.partition("#")[0] for line in text.splitlines()]
    first = re.match(r"\s*([^=:]+)[=:]", " ".join(lines))
    if first and card_or_none(first[1]):
        return _checked_counts(labelled_pairs(" ".join(lines)))
    return None


def _checked_counts(pairs: Pairs) -> Pairs:
    """Check that each label has a count, and that any total is right. Totals are dropped."""
    for label, count in pairs:
        if not isinstance(count, int | str | Decimal):
            raise InputError(f"{quoted(label)} holds no count. Use a flat mapping, label to count.")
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


def means_out(heading: str) -> bool:
    words = words_of(heading)
    return bool(_OUT_WORDS.search(" ".join(words))) and not {"not", "yet", *LEFT_WORDS} & set(words)


def check_cards_left(headings: Iterable[str]) -> None:
    for heading in filter(means_out, headings):
        raise InputError.phrased(
            "{} counts cards that are out, and a shoe is the cards left. List those, or use"
            " {decks} with {remove}.",
            quoted(heading),
        )


def check_title(line: int, title: str) -> None:
    """Refuse a title that suggests counts of cards that are out, as "Cards dealt" does.

    A title such as "After 90 dealt" describes the cards left, and passes.
    """
    if means_out(_AFTER.split(title)[0]) and means_out(title):
        raise InputError.phrased(
            "line {} says {}, so the counts may not be the cards left. If they are, add the"
            " word 'remaining' there; if not, use {decks} with {remove}.",
            line,
            quoted(title),
        )
