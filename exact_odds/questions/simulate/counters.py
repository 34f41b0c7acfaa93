"""Says when a counter bets and how much, and reads each bet's count from the options."""

import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import partial
from itertools import pairwise
from math import floor
from typing import Any, NamedTuple

import numpy as np

from exact_odds.bets.settlement import ROUNDINGS
from exact_odds.errors import (
    InputError,
    LimitError,
    NoEffectWarning,
    OddsError,
    about,
    located,
    warn,
)
from exact_odds.game.cards import DECK
from exact_odds.game.shoe import DRAW_SIZE, Shoe
from exact_odds.numeric import Array
from exact_odds.options import Amount, Option, Options, Whole, whole
from exact_odds.options.shared import TagOption
from exact_odds.pricing.assumptions import Assumptions
from exact_odds.pricing.keyed import UNKEYED, by_key
from exact_odds.questions.count import counting_of
from exact_odds.questions.removal import LEVELS, bet_removal
from exact_odds.reading.cards import Labelled
from exact_odds.reading.numbers import Number, read_integer, read_number
from exact_odds.reading.shoes import Tags, read_tags
from exact_odds.wording import Phrase, listed, named, quoted

MAX_START = 1_000_000
MAX_STEPS = 20  # in a spread
MAX_STAKES = 10_000
_HARDLY_EVER = Fraction(1, 10**9)
_FOR_ONE_BET = 'For one of several bets, put its key first: "panda-8: {}".'

Steps = tuple[tuple[Fraction, int], ...]  # from each count up, how many stakes are bet


def _read_spread(written: Any) -> Steps:
    text = re.sub(r"\s*=\s*", "=", str(written))
    pairs = [word.partition("=")[::2] for word in re.split(r"[,;]?\s+|;", text.strip())]
    pairs = list(written.items()) if isinstance(written, Mapping) else pairs
    if not 0 < len(pairs) <= MAX_STEPS or any(stakes == "" for _, stakes in pairs):
        raise InputError(
            f"{quoted(written)} is not a spread. Give up to {MAX_STEPS} counts, each with its"
            ' number of stakes, as in "4=1 6=2 9=4".'
        )
    steps = []
    for count, stakes in pairs:
        with located(f"the stakes at {quoted(count)}"):
            number = read_integer(stakes, 1, MAX_STAKES)
        steps.append((read_number(count), number))
    if any(low >= high for (low, _), (high, _) in pairwise(steps)):
        raise InputError(f"the counts of {quoted(written)} do not rise. Put the lowest first.")
    return tuple(steps)


class CountOptions(Options):
    tags: Option[Labelled | Iterable[str], Any] = TagOption.tags.but(  # type: ignore[assignment]
        help=f"{TagOption.tags.help} Without them, play is perfect. {_FOR_ONE_BET.format('...')}",
        repeatable=True,
    )
    level: Whole = Option(
        "Level",
        "N",
        "Give each bet without tags those that removal suggests at this level.",
        whole(min(LEVELS), max(LEVELS)),
    )
    trigger: Option[Number | Iterable[str] | Mapping[str, Number], Any] = Option(
        "Trigger",
        "T",
        "Bet from this true count up; by default, where the bet breaks even. "
        + _FOR_ONE_BET.format(11),
        repeatable=True,
    )
    spread: Option[str | Iterable[str] | Mapping[Any, Any], Any] = Option(
        "Spread",
        "SPREAD",
        'In place of a trigger: from each true count up, so many stakes, as in "4=1 6=2 9=4".',
        repeatable=True,
    )
    running_trigger: Amount = Option(
        "Running trigger",
        "R",
        "In place of a true count: bet from this running count up.",
        read_number,
    )
    start: Whole = Option(
        "Starting count",
        "N",
        "What the running count starts at; 0 by default.",
        whole(-MAX_START, MAX_START),
    )


class Counter(NamedTuple):
    """A bettor who counts cards with `tags` for one bet, and stakes by `steps`.

    Those go by the true count, or by the running count if there is a `start`. With no steps, the
    counter never bets.
    """

    tags: Tags
    steps: Steps
    start: int | None
    lowest: int | None  # the break-even count rounded down, unless the bet is never favorable
    depth: int  # how many cards had been seen where the break-even count was worked out
    breaks_even: bool = False  # whether the trigger is that count, since none was given

    @property
    def trigger(self) -> Fraction | None:
        return self.steps[0][0] if self.steps else None

    @property
    def is_flat(self) -> bool:
        return all(stakes == 1 for _, stakes in self.steps)

    def stakes_on(self, running: Array, unseen: Array, shoe: Shoe) -> Array:
        """Find how many stakes are bet on each coup, given the sum of the tags seen before it."""
        stakes = np.zeros(len(running), np.int16)
        for count, number in self.steps:
            stakes[running >= self._least_sums(count, shoe)[unseen]] = number
        return stakes

    def _least_sums(self, count: Fraction, shoe: Shoe) -> Array:
        """For each number of unseen cards, the least sum of tags that reaches this count."""
        size, mean = sum(shoe.counts), self.tags.mean(shoe)
        if self.start is None:
            slope, base = count / len(DECK) - mean, mean * size
        else:
            slope, base = Fraction(0), count - self.start
        scale = slope.denominator * base.denominator  # so that no true count is ever rounded
        scaled = int(slope * scale) * np.arange(size, dtype=object) + int(base * scale)
        least: Array = ROUNDINGS["up"](scaled, scale)
        return least.clip(-(2**62), 2**62).astype(np.int64)

    def whole_counts(self, running: Array, unseen: Array, shoe: Shoe) -> Array:
        """Convert sums of tags to the count that the trigger goes by, rounded down."""
        if self.start is not None:
            return running + self.start
        size, (top, bottom) = sum(shoe.counts), self.tags.mean(shoe).as_integer_ratio()
        less_drift = running * bottom - top * (size - unseen)
        return np.asarray(len(DECK) * less_drift // (bottom * unseen))


def counters_for(options: CountOptions, assumptions: Assumptions) -> dict[str, Counter | None]:
    """Make each bet's counter; None plays perfectly. A bet that no tags follow is left out."""
    bets, counters = assumptions.bets, dict[str, Counter | None]()
    with about("tags"):
        given_tags = by_key(options.tags, bets, partial(_read_tags, assumptions.shoe))
    steps = _steps_by_key(options, assumptions)
    start = None if options.running_trigger is None else options.start or 0
    for key, bet in bets.items():
        alone = assumptions._replace(bets={key: bet})
        own_steps = steps.get(key, steps.get(UNKEYED, ()))
        if tags := given_tags.get(key, given_tags.get(UNKEYED)):
            counters[key] = counter_for(alone, tags, own_steps, start)
        elif options.level:
            if counter := _suggested_counter(alone, options.level, own_steps, start):
                counters[key] = counter
        elif own_steps:
            raise InputError.phrased(
                "{} needs {tags} for {}, or a {level} that suggests them: the bettor stakes when"
                " their count reaches it. Or drop it, for perfect play.",
                _saying_when(options)[0],
                key,
            )
        else:
            counters[key] = None
    if not counters:
        raise InputError.phrased("no tags follow {}. Drop {level}, for perfect play.", listed(bets))
    if left_out := [key for key in bets if key not in counters]:
        warn(f"left out, since no tags of that level follow them: {listed(left_out)}.")
    if options.level and (UNKEYED in given_tags or bets.keys() <= given_tags.keys()):
        warn(Phrase("{level} has no effect, since every bet has tags."), NoEffectWarning)
    if given_tags.keys() == {UNKEYED, *bets}:
        warn(Phrase("{tags} with no key has no effect: every bet has its own."), NoEffectWarning)
    return counters


def _saying_when(options: CountOptions) -> list[Phrase]:
    """Name the given options that say when to bet."""
    return [named(name) for name in ("trigger", "spread", "running_trigger") if name in options]


def _read_tags(shoe: Shoe, written: Any) -> Tags:
    try:
        return read_tags(written, shoe)
    except OddsError as error:  # whose place is this option, which the caller names
        raise error.but(places=error.problem.places[1:]) from None


def _steps_by_key(options: CountOptions, assumptions: Assumptions) -> dict[str, Steps]:
    """Read the triggers and the spreads as steps, by the key that each was given for."""
    if options.running_trigger is not None:
        first, *others = _saying_when(options)
        if others:
            raise InputError.phrased(
                "{} and {running_trigger} each say when to bet. Keep one.", first
            )
        return {UNKEYED: ((options.running_trigger, 1),)}
    if "start" in options:
        raise InputError.phrased("{start} goes with {running_trigger}. Add that, or drop it.")
    with about("trigger"):
        triggers = by_key(options.trigger, assumptions.bets, read_number)
    with about("spread"):
        spreads = by_key(options.spread, assumptions.bets, _read_spread)
    if both := triggers.keys() & spreads.keys():
        raise InputError.phrased(
            "{trigger} and {spread} say twice when to bet on {}. Keep one for each bet.",
            min(both) or listed(assumptions.bets),
        )
    if triggers.keys() | spreads.keys() == {UNKEYED, *assumptions.bets}:
        raise InputError.phrased(
            "the {} with no key is for no bet, since each has its own trigger or spread. Drop it.",
            named("trigger" if UNKEYED in triggers else "spread"),
        )
    return {key: ((trigger, 1),) for key, trigger in triggers.items()} | spreads


def _suggested_counter(
    alone: Assumptions, level: int, steps: Steps, start: int | None
) -> Counter | None:
    (key,) = alone.bets
    suggested = bet_removal(key, alone, None).suggested_tags
    if not (tags := [each.tags for each in suggested if each.level <= level]):
        return None
    try:
        return counter_for(alone, read_tags(tags[-1], alone.shoe), steps, start)
    except InputError:  # with these tags, the bet does not turn favorable as the count rises
        return None


def counter_for(
    alone: Assumptions, tags: Tags, steps: Steps = (), start: int | None = None
) -> Counter:
    """Make one bet's counter. It bets by default from the break-even count, 3/4 of the way in."""
    (key,), size = alone.bets, sum(alone.shoe.counts)
    depth = min(size * 3 // 4, size - DRAW_SIZE)
    counter = Counter(tags, steps, start, floor(steps[0][0]) if steps else None, depth)
    try:
        with located(Phrase("with no {trigger}, the break-even count is needed")):
            counts = counting_of(alone, tags, depth).bets[key]
    except LimitError:
        if not steps:
            raise
        return counter
    if (even := counts.break_even) is not None:
        if not steps:  # rounded, so that it can be typed again
            counter = counter._replace(steps=((round(even, 2), 1),), breaks_even=True)
        if start is not None:
            even = start + even * (size - depth) / len(DECK) + tags.mean(alone.shoe) * depth
        return counter._replace(lowest=floor(even))
    if sum(c.probability for c in counts.counts if c.is_favorable) < _HARDLY_EVER:
        return counter._replace(lowest=None)
    if not steps:
        raise InputError.phrased(
            "{} has no break-even count: with these tags, {} cards in, it does not turn"
            " favorable as the count rises. Give a {trigger}, or other tags.",
            key,
            depth,
        )
    return counter
