"""Reads and applies the rules that choose which hand to back from the last winners."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from exact_odds.bets.settlement import Payoff
from exact_odds.errors import InputError, LimitError
from exact_odds.game.game import Game
from exact_odds.reading.numbers import text_of
from exact_odds.wording import listed, quoted

MAX_PATTERNS, LONGEST_PATTERN = 64, 12


class SideResult(NamedTuple):
    net: Fraction
    winner: str
    weight: int


class Sides(NamedTuple):
    """A rule for sides, with one coup's results on each hand. All have the same total weight."""

    patterns: Mapping[str, str]  # the hand to back after each pattern of winners, such as PPB
    results: Mapping[str, Sequence[SideResult]]

    def backed(self, history: str) -> str | None:
        """The hand for the longest pattern that matches the last winners; None if none does."""
        endings = (history[start:] for start in range(len(history)))
        return next((self.patterns[end] for end in endings if end in self.patterns), None)

    def after(self, history: str, winner: str) -> str:
        """Add a winner ("" for a tie) to the history, and keep only what a pattern could use."""
        history += winner
        while not any(pattern.startswith(history) for pattern in self.patterns):
            history = history[1:]
        return history

    def payoffs(self) -> list[Payoff]:
        return [Payoff((net, weight) for net, _, weight in side) for side in self.results.values()]

    def longest_wait(self) -> Fraction:
        """An upper bound on the average number of coups sat out before the next bet."""
        results = next(iter(self.results.values()))
        total = sum(result.weight for result in results)

        def wait(pattern: str) -> Fraction:
            tries = Fraction(len(pattern))
            for letter in pattern:
                tries *= Fraction(total, sum(r.weight for r in results if r.winner == letter))
            return tries

        return min(map(wait, self.patterns))


def read_patterns(written: object, hands: Sequence[str]) -> dict[str, str]:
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
        most = f"{MAX_PATTERNS} patterns of {LONGEST_PATTERN} decisions"
        raise LimitError(f"the limit is {most}. Use fewer patterns, or shorter ones.")
    return patterns


def initials(game: Game) -> list[str]:
    """List the letter that patterns use for each outcome of the game, with "" for a tie."""
    return [*(hand[0].upper() for hand in game.hands), ""]
