"""Tests whether the cards look shuffled: their counts, their neighbors and any repeats."""

from collections.abc import Mapping
from functools import cached_property
from itertools import combinations, pairwise
from math import ceil, exp, factorial, lgamma, log, log1p, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from exact_odds.bets.expression import apply, hand_fact
from exact_odds.bets.facts import THIRDS, was_dealt
from exact_odds.engine import joint
from exact_odds.game.cards import DECK, FACES, SUITS, VALUES, Detail
from exact_odds.game.game import SHOE, Position
from exact_odds.game.shoe import count_of, draws
from exact_odds.logs.cells import KINDS, LOGGED_CARDS
from exact_odds.logs.coups import HAS_RANK, HAS_SUIT, LoggedCoups
from exact_odds.logs.order import digest, like_above, mixed
from exact_odds.numeric import Array
from exact_odds.pricing.assumptions import Assumptions


class Evidence(NamedTuple):
    """What one test found. `finding` sets the strangest count beside what was expected.

    `p_value` bounds the chance that a fair deal strays so far, in any of the ways tested.
    """

    p_value: float | None
    finding: str
    run: bool = True


def not_run(reason: str) -> Evidence:
    return Evidence(None, f"Not run: {reason}.", run=False)


def _upper_tail(hits: int, trials: int, chance: float) -> float:
    """The binomial chance of at least `hits` successes in `trials`, each with this `chance`."""
    if hits <= 0 or chance >= 1 or chance <= 0 or hits > trials:
        return float(hits <= 0 or (chance >= 1 and hits <= trials))
    if hits < trials * chance:
        return 1 - _upper_tail(trials - hits + 1, trials, 1 - chance)
    ways = lgamma(trials + 1) - lgamma(hits + 1) - lgamma(trials - hits + 1)
    first = exp(ways + hits * log(chance) + (trials - hits) * log1p(-chance))
    more = np.arange(hits, min(trials, hits + 50 + int(10 * sqrt(trials * chance * (1 - chance)))))
    return first * float(1 + np.cumprod((trials - more) / (more + 1) * chance / (1 - chance)).sum())


def at_least(hits: ArrayLike, trials: ArrayLike, chance: ArrayLike) -> Array:
    cases = np.broadcast(hits, trials, chance)
    return np.reshape([_upper_tail(int(k), int(n), float(p)) for k, n, p in cases], cases.shape)


def at_most(hits: ArrayLike, trials: ArrayLike, chance: ArrayLike) -> Array:
    return at_least(np.subtract(trials, hits), trials, np.subtract(1, chance))


def strangest_count(
    hits: ArrayLike, trials: ArrayLike, chances: ArrayLike, what: str
) -> tuple[list[int], float, str]:
    """Find the count of `what` that is farthest from expected: its index, a p-value and words.

    The p-value allows for all the counts, by Bonferroni's inequality.
    """
    hits, trials, chances = np.broadcast_arrays(hits, trials, chances)
    tails = np.minimum(at_least(hits, trials, chances), at_most(hits, trials, chances))
    # Where tails are too small for a double, the gap in standard errors tells them apart.
    gaps = abs(hits - trials * chances) / np.sqrt(trials * chances * (1 - chances) + 1)
    at = np.unravel_index(np.lexsort((-gaps.ravel(), tails.ravel()))[0], hits.shape)
    p_value = min(1.0, 2 * tails.size * float(tails[at]))
    words = seen(int(hits[at]), int(trials[at]), float(chances[at]), what)
    return list(map(int, at)), p_value, words


def seen(hits: int, trials: int, chance: float, what: str) -> str:
    mean = trials * chance
    expected = f"{mean:,.0f}" if mean >= 10 else f"{mean:.2g}"
    return f"{hits:,} of {trials:,} {what}, where about {expected} are expected"


NO_CARDS = not_run("the log has no cards")
_ORDINALS = ("first", "second", "third")
_FACE_DIGITS = [digit for digit, card in enumerate(LOGGED_CARDS, 1) if card.rank in FACES]
_VALUE_OF = np.array([card.value for card in DECK])


class Kinds(NamedTuple):
    """A way to group cards, such as by suit. Each array has a row per kind, marking its cards."""

    names: list[str]
    of_deck: Array  # a column for each card of DECK
    of_digit: Array  # a column for each digit that stands for a logged card; 0 is no card


def by_label(detail: Detail) -> Kinds:
    kinds = list(detail.labels().values())
    return Kinds(
        [kind.noun(plural=True) for kind in kinds],
        np.array([[kind.covers(card) for card in DECK] for kind in kinds]),
        np.array([[False, *(kind.covers(card) for card in LOGGED_CARDS)] for kind in kinds]),
    )


def by_suit() -> Kinds:
    return Kinds(
        list(SUITS),
        np.array([[card.suit == suit for card in DECK] for suit in SUITS]),
        np.array([[False, *(card.suit == suit for card in LOGGED_CARDS)] for suit in SUITS]),
    )


def third_values(position: Position, assumptions: Assumptions) -> Array:
    """Find the chance of each value, 0 to 9, for a third card drawn at this position.

    A draw hints at the cards already out, so these differ slightly from the shoe's shares.
    """
    # Totals tell the value too, and they are much quicker to count than cards.
    gain = apply("sub", hand_fact(position.hand, "total"), hand_fact(position.hand, "initial"))
    asked = [was_dealt(position), apply("mod", gain, len(VALUES))]
    ways = joint(asked, assumptions.shoe, assumptions.coups)
    drawn = np.array([float(ways.get((1, value), 0)) for value in VALUES])
    return np.asarray(drawn / max(drawn.sum(), 1))


class Cards:
    """The cards that a log's coups took from the shoe, with tests of how often each came."""

    def __init__(self, coups: LoggedCoups, rows: Array) -> None:
        self.coups, self.assumptions, self.rows = coups, coups.assumptions, rows & coups.has_cards
        self.digits = coups.from_shoe(self.rows)
        self.counts = np.array([np.bincount(row, minlength=KINDS) for row in self.digits.values()])
        # The digits of the cards that every coup takes, in the order dealt.
        self.opening = [self.digits[at] for at in self.digits if at not in THIRDS]
        held = self.counts.sum(axis=0) > 0
        self.any = bool(held[1:].any())
        # A log with no face card writes 10 for all that are worth it, or else its values show it.
        ranks = HAS_RANK[held].all() and held[_FACE_DIGITS].any()
        suits, known = HAS_SUIT[held].all(), self.assumptions.shoe.detail
        self.detail = Detail(bool(ranks and known.ranks), bool(suits and known.suits))

    @cached_property
    def _chances(self) -> Array:
        """The chance of each card of DECK (a column) at each position in a coup (a row)."""
        shoe = np.array(self.assumptions.shoe.counts, float)
        among_its_value = shoe / np.bincount(_VALUE_OF, shoe).clip(min=1)[_VALUE_OF]
        chances = dict.fromkeys(self.digits, shoe / shoe.sum())
        for at in chances.keys() & THIRDS:
            chances[at] = third_values(at, self.assumptions)[_VALUE_OF] * among_its_value
        return np.array(list(chances.values()))

    def frequencies(self, of: str, *, by_position: bool = False) -> Evidence:
        """Test whether any "rank", "suit" or "card", as `of` says, is too common or too rare."""
        if not self.any:
            return NO_CARDS
        if of != "rank" and not self.detail.suits:
            return not_run("the log or the shoe does not show every suit")
        detail = self.detail._replace(suits=of == "card")
        kinds = by_suit() if of == "suit" else by_label(detail)
        hits = self.counts @ kinds.of_digit.T
        trials = hits.sum(axis=1, keepdims=True)
        expected = trials * (self._chances @ kinds.of_deck.T)
        if not by_position:
            hits, trials, expected = (part.sum(axis=0)[None] for part in (hits, trials, expected))
        chances = expected / trials.clip(min=1)
        (row, kind), p_value, count = strangest_count(hits, trials, chances, "cards")
        at, where = list(self.digits)[row], ""
        if by_position and at.hand == SHOE:
            where = f" as the coup's card {at.order + 1}"
        elif by_position:
            where = f" as {at.hand.title()}'s {_ORDINALS[at.order]} card"
        return Evidence(p_value, f"{kinds.names[kind].capitalize()}{where}: {count}.")

    def copies(self, fields: Mapping[str, Array]) -> Evidence:
        """Test whether a shoe (or, with no shoe ids, a coup) deals more of a card than it can."""
        shoe = self.assumptions.shoe
        if not self.any:
            return NO_CARDS
        kinds = list(self.detail.labels().values())
        most = np.array([count_of(shoe, kind) for kind in kinds])
        if shoe.infinite:
            return not_run("the infinite shoe holds any number")
        named = "shoe" in fields and fields["shoe"].any()
        if not named and most.min() >= len(self.digits):
            return not_run("no column says which shoe each coup is from")
        starts = np.flatnonzero(~like_above(fields["shoe count"][self.rows]))
        kind_of = np.append(-1, by_label(self.detail).of_digit.argmax(axis=0)[1:]).astype(np.int8)
        dealt = np.array([kind_of[digits] for digits in self.digits.values()])
        is_overfull, worst = np.zeros(len(starts), bool), []
        for kind, held in enumerate(most):
            in_each_coup = (dealt == kind).sum(axis=0, dtype=np.int8)
            spare = held - np.add.reduceat(in_each_coup, starts, dtype=np.int32)
            is_overfull |= spare < 0
            worst.append((int(spare.min()), int(spare.argmin()), kind))
        if not is_overfull.any():
            return Evidence(None, "No shoe dealt more of a card than it holds.")
        least_spare, number, kind = min(worst)
        line = fields["line"][self.rows][starts[number]]
        return Evidence(
            0.0,
            f"{is_overfull.sum():,} of {len(starts):,} shoes dealt more of a card than they hold."
            f" From line {line}, one dealt {kinds[kind].in_words(most[kind] - least_spare)}, and it"
            f" holds {most[kind]:,}. If that is wrong, correct the number of decks, or the columns"
            " read as shoe and table.",
        )


def neighbors(cards: Cards) -> Evidence:
    """Test how often two cards dealt in a row share a suit or a rank, or are a rank apart.

    No card is in two pairs, so the counts are binomial.
    """
    if not cards.any:
        return NO_CARDS
    shoe, opening = cards.assumptions.shoe, cards.opening
    ranks = by_label(cards.detail._replace(suits=False))
    what, same = "rank" if cards.detail.ranks else "value", np.eye(len(ranks.names))
    relations = {
        f"share a {what}": (ranks, same),
        f"go up by one {what}": (ranks, np.roll(same, 1, axis=1)),
        f"go down by one {what}": (ranks, np.roll(same, -1, axis=1)),
    }
    if cards.detail.suits:
        relations["share a suit"] = (by_suit(), np.eye(len(SUITS)))
    both = np.zeros((KINDS, KINDS))
    for one, other in zip(opening[::2], opening[1::2], strict=False):
        pairs = one.astype(np.int16) * KINDS + other
        both += np.bincount(pairs, minlength=KINDS**2).reshape(KINDS, KINDS)
    hits, chances = [], []
    for kinds, related in relations.values():
        held = kinds.of_deck @ np.array(shoe.counts, float)
        ways = np.outer(held, held) - np.diag(held * (not shoe.infinite))
        hits.append(int((kinds.of_digit @ both @ kinds.of_digit.T * related).sum()))
        chances.append(float((ways * related).sum() / ways.sum()))
    (at,), p_value, count = strangest_count(hits, int(both.sum()), chances, "pairs")
    return Evidence(p_value, f"Cards dealt in a row {list(relations)[at]} in {count}.")


def replacement(cards: Cards) -> Evidence:
    """Test how often a coup's opening cards hold two alike, as when cards are put back.

    A shoe of another size than the stated one changes that too.
    """
    if not cards.any:
        return NO_CARDS
    shoe, kinds = cards.assumptions.shoe, by_label(cards.detail)
    kind_of = kinds.of_digit.argmax(axis=0).astype(np.int8)
    opening = [kind_of[digits] for digits in cards.opening]
    twice = np.any([one == other for one, other in combinations(opening, 2)], axis=0)
    unlike = [1] + [0] * len(opening)  # by their number: the ways to pick cards that all differ
    for held in (kinds.of_deck @ np.array(shoe.counts)).tolist():
        unlike = [1, *(ways + fewer * held for fewer, ways in pairwise(unlike))]
    chance = 1 - unlike[-1] * factorial(len(opening)) / draws(shoe, len(opening))
    _, p_value, count = strangest_count([twice.sum()], len(twice), chance, "coups")
    alike = "identical cards" if cards.detail.suits else "two of a kind"
    return Evidence(p_value, f"The first {len(opening)} cards hold {alike} in {count}.")


def repeats(cards: Cards, rows: Array, likeliest: float, level: float) -> Evidence:
    """Test whether a run of coups comes twice that is too long to do so by chance.

    `likeliest` is the chance of the likeliest outcome, and `level` the false alarms allowed.
    A given run comes again at a given place with a chance of at most the likeliest coup's, to the
    power of its length. That, times the pairs of places, bounds the chance of any repeat.
    """
    symbols = cards.coups.dealt_outcome[rows]
    if cards.any and 2 * cards.rows.sum() > len(rows):
        rows, symbols = cards.rows, digest(cards.digits.values())
        likeliest = _likeliest_card(cards) ** len(cards.opening)
    size = len(symbols)
    if size < 2 or likeliest >= 1:
        return not_run("the log is too short or too uniform")
    log_pairs = log(size * (size - 1) / 2)
    length = max(1, ceil((log(level) - log_pairs) / log(likeliest)))
    if size <= length:
        return not_run(f"it takes a run of {length} coups, and the log is no longer")
    digests = _digests(symbols, length)
    ordered = np.sort(digests)
    if not len(twice := ordered[1:][ordered[1:] == ordered[:-1]]):
        return Evidence(None, f"No run of {length} coups comes twice.")
    again = twice[np.searchsorted(twice, digests).clip(max=len(twice) - 1)] == digests
    first, second = np.flatnonzero(digests == digests[again.argmax()])[:2]
    run = int(np.append(symbols[first : first + size - second] == symbols[second:], False).argmin())
    lines = cards.coups.lines[rows]
    return Evidence(
        exp(log_pairs + run * log(likeliest)),
        f"The {run:,} coups from line {lines[first]} come again from line {lines[second]}. In all,"
        f" {len(twice):,} of the log's {size:,} coups start a run of {length} that came before.",
    )


def _likeliest_card(cards: Cards) -> float:
    """The commonest card's share of the shoe or, if it is greater, of the log.

    Taking the greater keeps an uneven deal from passing for a repeat.
    """
    held = cards.counts.sum(axis=0)[1:]
    shoe = cards.assumptions.shoe
    most = max(count_of(shoe, kind) for kind in cards.detail.labels().values())
    return max(float(held.max() / held.sum()), most / sum(shoe.counts))


def _digests(symbols: Array, length: int) -> Array:
    """Hash every run of `length` symbols, by joining hashes of shorter runs that may overlap."""
    digests, covered = digest([symbols]), 1
    while covered < length:
        step = min(covered, length - covered)
        digests = mixed(mixed(digests[:-step], np.zeros(1)), digests[step:])
        covered += step
    return digests
