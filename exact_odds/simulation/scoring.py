"""Plays one chunk of shoes. A chunk has its own seed, so it does not matter who plays it."""

from fractions import Fraction
from math import ceil
from typing import NamedTuple

import numpy as np

from exact_odds.assumptions import Assumptions
from exact_odds.batch.counts import sizes_of
from exact_odds.batch.pricing import BetPricer, all_draws
from exact_odds.bets.bet import detail_needed
from exact_odds.bets.traversal import table_detail
from exact_odds.engine.grid import Array
from exact_odds.engine.suits import SuitSplit
from exact_odds.game.cards import DECK, Detail, finest
from exact_odds.game.shoe import filing_place
from exact_odds.inputs.tags import Tags
from exact_odds.simulation.dealing import before_each_coup, shuffled
from exact_odds.simulation.estimates import moments

_SHOES_A_CHUNK = 1_024
_SHOES_A_SLOW_CHUNK = 1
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

    def pricers(self) -> list[BetPricer]:
        return [BetPricer(key, self.assumptions, self.detail) for key in self.assumptions.bets]

    def chunks(self) -> range:
        """The first shoe of each chunk."""
        slow = any(isinstance(each.pricer.plan, SuitSplit) for each in self.pricers())
        return range(0, self.shoes, _SHOES_A_SLOW_CHUNK if slow else _SHOES_A_CHUNK)


def play(job: Job, first_shoe: int) -> Array:
    """For each bet, the `moments` of the chunk that starts at `first_shoe`."""
    shoes = min(job.chunks().step, job.shoes - first_shoe)
    random = np.random.default_rng(np.random.SeedSequence(job.seed, spawn_key=(first_shoe,)))
    return score(job, shuffled(job.assumptions.shoe, shoes, random))


def score(job: Job, order: Array) -> Array:
    shoes, pricers = len(order), job.pricers()
    coups, totals = np.zeros(shoes), np.zeros((len(pricers), 2, shoes))
    counter = _Counter(job, job.tags, job.trigger) if job.tags and job.trigger is not None else None
    waiting: list[tuple[Array, Array]] = []

    def settle() -> None:
        owners, rows = map(np.concatenate, zip(*waiting, strict=True))
        for pricer, sums in zip(pricers, totals, strict=True):
            for total, each in zip(sums, _stakes_and_gains(pricer, rows, not counter), strict=True):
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
    return np.array([moments(coups, bets, gain) for bets, gain in totals])


class _Counter:
    def __init__(self, job: Job, tags: Tags, trigger: Fraction) -> None:
        counts = job.assumptions.shoe.counts
        self.tags = np.array([tags.table[filing_place(c)] for c in job.detail.labels().values()])
        self.whole_shoe = int(np.dot(tags.table, counts))
        # The least running count for each number of unseen cards: no true count is ever rounded.
        least = (ceil(trigger * unseen / len(DECK)) for unseen in range(sum(counts)))
        self.least = np.array([max(-(2**62), min(each, 2**62)) for each in least])

    def bets_on(self, unseen: Array) -> Array:
        return np.asarray(self.whole_shoe - unseen @ self.tags >= self.least[sizes_of(unseen)])


def _stakes_and_gains(
    pricer: BetPricer, rows: Array, only_if_positive: bool
) -> tuple[Array, Array]:
    """For each coup: the chance that the bet is offered, and the expected win."""
    ways = pricer.pricer.ways(rows)
    draws = all_draws(sizes_of(rows))
    # Added one by one, not by a matrix product, so that every machine rounds alike.
    terms = [float(pays) * column for pays, column in zip(pricer.payouts, ways.T, strict=True)]
    won, stakes = np.sum(terms, axis=0), sizes_of(ways) / draws
    if not only_if_positive:
        return stakes, won / draws
    positive = won > 0
    too_close = np.flatnonzero(abs(won) <= 1e-12 * np.sum(np.abs(terms), axis=0))
    positive[too_close] = [lost < 0 for lost, _ in pricer.edge_ratios(ways[too_close])]
    return stakes * positive, won / draws * positive
