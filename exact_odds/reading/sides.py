"""Rules for choosing the side, as people write them."""

import re
from collections.abc import Mapping, Sequence

from exact_odds.errors import InputError, LimitError
from exact_odds.reading.numbers import text_of
from exact_odds.sessions.sides import SideRule
from exact_odds.wording import listed, quoted

MAX_PATTERNS, LONGEST_PATTERN = 64, 12


def read_side_rule(written: object, hands: Sequence[str]) -> SideRule:
    if (one := hands[0][0].upper()) == (other := hands[1][0].upper()):
        raise InputError(f"{listed(hands)} have the same initial, so no pattern tells them apart.")
    first, second = hands
    named = {
        "follow": f"{one}={first} {other}={second}",
        "opposite": f"{one}={second} {other}={first}",
        "avant-dernier": " ".join(
            f"{hand[0]}{last}={hand}" for hand in hands for last in (one, other)
        ),
    }
    if isinstance(written, Mapping):
        written = " ".join(f"{pattern}={hand}" for pattern, hand in written.items())
    text = named.get(text_of(written).replace(" ", "-"), text_of(written)).lower()
    spelled = {word: hand for hand in hands for word in (hand, hand[0])}
    patterns: dict[str, str] = {}
    for part in re.split(r"[\s,;]+", re.sub(r"\s*=\s*", "=", text).strip(" ,;")):
        pattern, _, hand = part.partition("=")
        if hand not in spelled or not pattern or set(pattern.upper()) - {one, other}:
            raise InputError(
                f'{quoted(part)} is no pattern. Write one like "{one * 3}={second}", with ties left'
                f" out; or use {listed(named, 'or')}."
            )
        if patterns.setdefault(pattern.upper(), spelled[hand]) != spelled[hand]:
            raise InputError(f"{pattern.upper()} is given both sides. Keep one.")
    if len(patterns) > MAX_PATTERNS or max(map(len, patterns)) > LONGEST_PATTERN:
        raise LimitError(f"the limit is {MAX_PATTERNS} patterns of {LONGEST_PATTERN} decisions.")
    return SideRule(patterns)
