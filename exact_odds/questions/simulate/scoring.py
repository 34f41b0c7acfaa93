"""Plays one chunk of shoes. A chunk has its own seed, so it does not matter who plays it."""

from fractions import Fraction
from math import ceil
from typing import NamedTuple

import numpy as np

from exact_odds.bets.bet import detail_needed
from exact_odds.bets.expression import TRUE
from exact_odds.bets.traversal import table_detail
from exact_odds.engine.arrays import Array
from exact_odds.engine.batches import all_draws, sizes_of
from exact_odds.engine.plans import plan_for
from exact_odds.game.cards import DECK, Detail, finest
from exact_odds.game.shoe import filing_place
from exact_odds.pricing.assumptions import Assumptions
from exact_odds.pricing.many_shoes import Payoffs, Pricer
from exact_odds.questions.simulate.dealing import before_each_coup, shuffled
from exact_odds.questions.simulate.estimates import moments
from exact_odds.reading.tags import Tags

_SHOES_A_CHUNK = 1_024
_SHOES_A_SLOW_CHUNK = 32
_COUPS_A_BATCH = 16_384


class Job(NamedTuple):
    assumptions: Assumptions
    tags: Tags | None
    trigger: Fraction | None
    cut_card: int
    shoes: int
    seed: int

    @property
    def detail(self) -> Detail:
        tagged = [table_detail(self.tags.table)] if self.tags else []
        return finest([*map(detail_needed, self.assumptions.bets.values()), *tagged])

    def pricer(self) -> Pricer:
        return Pricer(self.assumptions, self.detail)

    def has_a_seed_per_shoe(self) -> bool:
        """Whether some bet has a grid too wide for ranks. Seeds must keep to this rule for good."""
        tableau = self.assumptions.tableau
        selectors = (
            bet.selector for bet in self.assumptions.bets.values() if detail_needed(bet).suits
        )
        return any(plan_for((each,), tableau, TRUE).grid.widest > 13**6 for each in selectors)

    def chunks(self) -> range:
        """The first shoe of each chunk."""
        if not self.has_a_seed_per_shoe():
            return range(0, self.shoes, _SHOES_A_CHUNK)
        slow = self.pricer().batch.steps(self.assumptions.shoe)
        return range(0, self.shoes, 1 if slow else _SHOES_A_SLOW_CHUNK)


def play(job: Job, first_shoe: int) -> Array:
    """For each seed of the chunk that starts at `first_shoe`, and each bet, the `moments`."""
    shoes = min(job.chunks().step, job.shoes - first_shoe)
    per_seed = 1 if job.has_a_seed_per_shoe() else shoes
    firsts = range(0, shoes, per_seed)
    seeds = (np.random.SeedSequence(job.seed, spawn_key=(first_shoe + at,)) for at in firsts)
    orders = [shuffled(job.assumptions.shoe, per_seed, np.random.default_rng(s)) for s in seeds]
    coups, totals = score(job, np.vstack(orders))
    parts = (slice(first, first + per_seed) for first in firsts)
    return np.array([[moments(coups[p], bets[p], gain[p]) for bets, gain in totals] for p in parts])


def score(job: Job, order: Array) -> tuple[Array, Array]:
    """For each shoe: its coups; and for each bet, the stakes placed and the expected gain."""
    shoes, pricer = len(order), job.pricer()
    coups, totals = np.zeros(shoes), np.zeros((len(job.assumptions.bets), 2, shoes))
    counter = _Counter(job, job.tags, job.trigger) if job.tags and job.trigger is not None else None
    waiting: list[tuple[Array, Array]] = []

    def settle() -> None:
        owners, rows = map(np.concatenate, zip(*waiting, strict=True))
        draws = all_draws(sizes_of(rows))
        for payoffs, sums in zip(pricer.payoffs(rows).values(), totals, strict=True):
            for total, each in zip(
                sums, _stakes_and_gains(payoffs, draws, not counter), strict=True
            ):
                total += np.bincount(owners, each, shoes)
        waiting.clear()

    for playing, unseen in before_each_coup(
        order, job.assumptions.tableau, job.cut_card, job.detail
    ):
        coups[playing] += 1
        if sum(len(owners) for owners, _ in waiting) >= _COUPS_A_BATCH:
            settle()
        betting = counter.bets_on(unseen) if counter else slice(None)
        waiting.append((playing[betting], unseen[betting]))
    settle()
    return coups, totals


class _Counter:
    def __init__(self, job: Job, tags: Tags, trigger: Fraction) -> None:
        counts = job.assumptions.shoe.counts
        self.tags = np.array(
            [tags.table[filing_place(c)] for c in job.detail.labels().values()], np.int64
        )
        self.whole_shoe = sum(tag * held for tag, held in zip(tags.table, counts, strict=True))
        # The least running count for each number of unseen cards: no true count is ever rounded.
        size, mean = sum(counts), tags.mean(job.assumptions.shoe)
        least = (
            ceil(trigger * unseen / len(DECK) + mean * (size - unseen)) for unseen in range(size)
        )
        self.least = np.array([max(-(2**62), min(each, 2**62)) for each in least], np.int64)

    def bets_on(self, unseen: Array) -> Array:
        return np.asarray(self.whole_shoe - unseen @ self.tags >= self.least[sizes_of(unseen)])


def _stakes_and_gains(
    payoffs: Payoffs, draws: Array, only_if_positive: bool
) -> tuple[Array, Array]:
    """For each coup: the chance that the bet is offered, and the expected win."""
    won, size = np.zeros((2, len(draws)))
    # Added one by one, not by a matrix product, so that every machine rounds alike.
    for net, ways in payoffs.weights.items():
        won += float(net) * ways
        size += abs(float(net)) * ways
    stakes = sum(payoffs.weights.values()) / draws
    if not only_if_positive:
        return stakes, won / draws
    positive = won > 0
    too_close = np.flatnonzero(abs(won) <= 1e-12 * size)
    positive[too_close] = [lost < 0 for lost, _ in payoffs[too_close].edge_ratios()]
    return stakes * positive, won / draws * positive
