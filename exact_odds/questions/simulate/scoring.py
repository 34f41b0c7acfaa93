"""Deals and scores one chunk of shoes. Each chunk has its own seed, so any worker may play it."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from exact_odds.bets.bet import detail_needed
from exact_odds.bets.expression import TRUE
from exact_odds.engine.batches import all_draws, sizes_of
from exact_odds.engine.plans import plan_for
from exact_odds.game.cards import Detail, finest
from exact_odds.numeric import Array
from exact_odds.pricing.assumptions import Assumptions
from exact_odds.pricing.many_shoes import Payoffs, Pricer, Together
from exact_odds.questions.simulate.dealing import Counter, Dealt, shuffled
from exact_odds.questions.simulate.estimates import (
    COUPS,
    GAIN,
    NETS,
    PLACED,
    SHOES,
    SHOES_BET_ON,
    moments,
)

_SHOES_A_CHUNK = 1_024
_SHOES_A_SLOW_CHUNK = 32
_COUPS_A_BATCH = 16_384
MAX_TRIGGERS = 100


class Job(NamedTuple):
    assumptions: Assumptions
    wagers: Assumptions | None  # of what is bet on every coup
    counter: Counter | None  # None plays perfectly
    cut_cards: tuple[int, ...]  # ascending; the first is the one asked about
    shoes: int
    seed: int

    @property
    def detail(self) -> Detail:
        wagered = self.wagers.bets.values() if self.wagers else ()
        return finest(map(detail_needed, [*self.assumptions.bets.values(), *wagered]))

    def pricer(self) -> Pricer:
        return Pricer(self.assumptions, self.detail)

    def together(self, key: str | None) -> Together:
        """Make a pricer for the total net of the wagers and the bet `key`, or of wagers alone."""
        assert self.wagers
        staked = [(self.wagers, name) for name in self.wagers.bets]
        staked += [(self.assumptions, key)] if key else []
        bets = [(source.bets[name], _money(source, name)) for source, name in staked]
        return Together(bets, self.assumptions.coups, self.detail)

    def nets(self, key: str) -> list[Fraction]:
        """List every net that a coup can have, in money, whether or not this bet is placed."""
        if self.wagers:
            return sorted({*self.together(key).net_of, *self.together(None).net_of})
        return sorted({Fraction(0), *_money(self.assumptions, key)})

    def has_a_seed_per_shoe(self) -> bool:
        """Whether each shoe gets its own seed, as it does if a bet on suits has a wide grid.

        This rule must never change, or old seeds would deal other shoes.
        """
        tableau = self.assumptions.tableau
        selectors = (
            bet.selector for bet in self.assumptions.bets.values() if detail_needed(bet).suits
        )
        return any(plan_for((each,), tableau, TRUE).grid.widest > 13**6 for each in selectors)

    def chunks(self) -> range:
        """Return the number of the first shoe of each chunk."""
        if not self.has_a_seed_per_shoe():
            return range(0, self.shoes, _SHOES_A_CHUNK)
        slow = self.pricer().batch.steps(self.assumptions.shoe)
        return range(0, self.shoes, 1 if slow else _SHOES_A_SLOW_CHUNK)


def _money(assumptions: Assumptions, key: str) -> list[Fraction]:
    terms = assumptions.terms_for(key)
    return [net * (terms.stake or 1) for net in terms.nets(assumptions.bets[key])]


class Tally(NamedTuple):
    """The totals from some shoes, which add up over chunks."""

    shoes_by_coups: Array  # how many shoes held each number of coups
    sums: dict[str, Array]  # by bet: the `moments` for each cut card, and then for each trigger

    def plus(self, other: "Tally") -> "Tally":
        sums = {key: each + other.sums[key] for key, each in self.sums.items()}
        return Tally(self.shoes_by_coups + other.shoes_by_coups, sums)


def play(job: Job, first_shoe: int) -> Tally:
    shoes = min(job.chunks().step, job.shoes - first_shoe)
    per_seed = 1 if job.has_a_seed_per_shoe() else shoes
    firsts = range(first_shoe, first_shoe + shoes, per_seed)
    seeds = (np.random.SeedSequence(job.seed, spawn_key=(first,)) for first in firsts)
    orders = [shuffled(job.assumptions.shoe, per_seed, np.random.default_rng(s)) for s in seeds]
    return score(job, np.vstack(orders) if orders[1:] else orders[0])


def score(job: Job, order: Array) -> Tally:
    """Deal and tally shoes that are already shuffled. `order` has a row of cards for each."""
    dealt = Dealt(order, job.assumptions.tableau, job.cut_cards[0], job.assumptions.game)
    counter = job.counter
    is_bet, counts = np.ones(len(dealt.shoe), bool), np.zeros(0)
    is_priced = is_bet
    if counter:
        seen = dealt.running(counter.tags.table), dealt.unseen, job.assumptions.shoe
        is_bet, counts = counter.bets_on(*seen), counter.whole_counts(*seen)
        is_priced = is_bet | (counts >= min(counter.lowest.values(), default=np.inf))
    # A coup's last row in a table is that of the shallowest cut, or highest trigger, that has it.
    cut_rows = np.searchsorted(job.cut_cards, dealt.cut_after) - 1
    cuts, sums = len(job.cut_cards), {}
    priced = _Prices(job, dealt, np.flatnonzero(is_priced))
    for key, (some, added) in priced.bets.items():
        idle = _by_row(priced.idle(key), cut_rows, dealt.shoe, cuts, dealt.shoes)
        rows = np.where(is_bet[some], cut_rows[some], -1)
        tables = [_moments(idle, _by_row(added, rows, dealt.shoe[some], cuts, dealt.shoes))]
        if counter and key in counter.lowest:
            rows = np.minimum(counts[some] - counter.lowest[key], MAX_TRIGGERS - 1)
            size = min(rows.max(initial=-1) + 2, MAX_TRIGGERS)  # one empty row stands for the rest
            table = _moments(idle[:1], _by_row(added, rows, dealt.shoe[some], size, dealt.shoes))
            tables += [table, table[-1:].repeat(MAX_TRIGGERS - size, axis=0)]
        sums[key] = np.concatenate(tables)
    return Tally(np.bincount(np.bincount(dealt.shoe), minlength=order.shape[1]), sums)


def _by_row(
    columns: Mapping[int, Array | None], rows: Array, owners: Array, size: int, shoes: int
) -> Array:
    """Sum the coups' values into a table by row, column and shoe. A column of None counts coups.

    Each coup belongs to the shoe in `owners`, and adds to every row up to the one in `rows`.
    """
    cells = np.maximum(rows + 1, 0) * shoes + owners
    table = np.zeros((size, max(columns) + 1, shoes))
    for column, values in columns.items():
        table[:, column] = np.bincount(cells, values, (size + 1) * shoes)[shoes:].reshape(size, -1)
    for row in reversed(range(size - 1)):
        table[row] += table[row + 1]
    return table


def _moments(idle: Array, added: Array) -> Array:
    added[:, : idle.shape[1]] += idle
    added[:, SHOES], added[:, SHOES_BET_ON] = 1, added[:, PLACED] > 0
    return moments(added)


class _Prices:
    """Prices `some` coups. `bets` has the coups where each may be placed, and what it adds."""

    def __init__(self, job: Job, dealt: Dealt, some: Array) -> None:
        self.job, self.pricer = job, job.pricer()
        self.columns = {
            key: {net: column for column, net in enumerate(job.nets(key), NETS)}
            for key in job.assumptions.bets
        }
        self.wagered: dict[Fraction, Array] = {}  # the chance of each net, on every coup
        if job.wagers:
            unseen = dealt.counts(np.arange(len(dealt.shoe)), job.detail)
            parts = [_chances(job.together(None).ways(rows), rows) for rows in _batches(unseen)]
            self.wagered = {net: np.concatenate([part[net] for part in parts]) for net in parts[0]}
        unseen = unseen[some] if job.wagers else dealt.counts(some, job.detail)
        batches = list(map(self._added, _batches(some), _batches(unseen)))
        self.bets = {}
        for key in self.columns:
            coups = np.concatenate([batch[key][0] for batch in batches])
            added = np.hstack([batch[key][1] for batch in batches])
            self.bets[key] = coups, dict(enumerate(added, PLACED))

    def idle(self, key: str) -> dict[int, Array | None]:
        """Return what each coup adds to each column when this bet is not placed."""
        chances: Mapping[Fraction, Array | None] = self.wagered or {Fraction(0): None}
        return {COUPS: None} | {self.columns[key][net]: each for net, each in chances.items()}

    def _added(self, coups: Array, rows: Array) -> dict[str, tuple[Array, Array]]:
        by_bet, job = {}, self.job
        for key, payoffs in self.pricer.payoffs(rows).items():
            stakes, gains = _stakes_and_gains(payoffs, all_draws(sizes_of(rows)), not job.counter)
            kept, stake = np.flatnonzero(stakes), job.assumptions.terms.stake or 1
            if job.wagers:
                chances = _chances(job.together(key).ways(rows[kept]), rows[kept])
                replaced = {net: each[coups[kept]] for net, each in self.wagered.items()}
            else:
                ways = ((net * stake, each[kept]) for net, each in payoffs.weights.items())
                chances, replaced = _chances(ways, rows[kept]), {Fraction(0): stakes[kept]}
            added = np.zeros((NETS + len(self.columns[key]), len(kept)))
            added[PLACED], added[GAIN] = stakes[kept], gains[kept]
            for net, column in self.columns[key].items():
                added[column] = chances.get(net, 0) - replaced.get(net, 0)
            by_bet[key] = coups[kept], added[PLACED:]
        return by_bet


def _batches(rows: Array) -> list[Array]:
    return np.split(rows, range(_COUPS_A_BATCH, len(rows), _COUPS_A_BATCH))


def _chances(ways: Iterable[tuple[Fraction, Array]], rows: Array) -> dict[Fraction, Array]:
    by_net: dict[Fraction, Array] = {}
    for net, count in ways:
        by_net[net] = by_net.get(net, 0) + count
    draws = all_draws(sizes_of(rows))
    return {net: count / draws for net, count in by_net.items()}


def _stakes_and_gains(
    payoffs: Payoffs, draws: Array, only_if_positive: bool
) -> tuple[Array, Array]:
    """Return, for each coup, the chance that the bet is placed and its expected win."""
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
