"""Refuses a shoe file whose words say that it counts the cards dealt, and not those left."""

import re
from collections.abc import Iterable

from exact_odds.errors import InputError
from exact_odds.reading.tables import words_of
from exact_odds.wording import quoted

LEFT_WORDS = {"remaining", "left", "unseen", "undealt", "unplayed", "unused"}
_OUT = re.compile(
    r"\b(dealt|seen|removed|played|used|drawn|discard(s|ed)?|burn(s|t|ed)?|gone|taken|spent|shown"
    r"|exposed|revealed|observed|appeared|missing|depleted|consumed|pulled|mucked|out(?! of \d)"
    r"|ausgeteilt|gezogen|gespielt|sorti(e?s)?|tirées|distribuées|uscite|repartidas)\b"
)
_AFTER = re.compile(r"\b(after|before|with|without|less|minus)\b", re.IGNORECASE)


def means_out(heading: str) -> bool:
    words = words_of(heading)
    return bool(_OUT.search(" ".join(words))) and not {"not", "yet", *LEFT_WORDS} & set(words)


def check_cards_left(headings: Iterable[str]) -> None:
    for heading in filter(means_out, headings):
        raise InputError.phrased(
            "{} counts cards that are out, and a shoe is the cards left. List those, or use"
            " {decks} with {remove}.",
            quoted(heading),
        )


def check_title(line: int, title: str) -> None:
    """The counts under "Cards dealt at table 3" may be those; under "After 90 dealt", never."""
    if means_out(_AFTER.split(title)[0]) and means_out(title):
        raise InputError.phrased(
            "line {} says {}, so the counts may not be the cards left. If they are, add the"
            " word 'remaining' there; if not, use {decks} with {remove}.",
            line,
            quoted(title),
        )
