"""Deals and scores one chunk of shoes. Each chunk has its own seed, so any worker may play it."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import chain, compress
from math import lcm
from typing import NamedTuple

import numpy as np

from exact_odds.bets.bet import detail_needed
from exact_odds.bets.expression import TRUE
from exact_odds.engine.arrays import numbered
from exact_odds.engine.batches import all_draws
from exact_odds.engine.plans import plan_for
from exact_odds.errors import LimitError
from exact_odds.game.cards import Detail, finest
from exact_odds.numeric import Array
from exact_odds.pricing.assumptions import Assumptions
from exact_odds.pricing.many_shoes import Payoffs, Pricer, Together, added_up, together
from exact_odds.pricing.wagers import fees
from exact_odds.questions.simulate.counters import Counter
from exact_odds.questions.simulate.dealing import Dealt, shuffled
from exact_odds.questions.simulate.estimates import (
    COUPS,
    GAIN,
    NETS,
    PLACED,
    POWERS,
    SHOES,
    SHOES_BET_ON,
    STAKED,
    moments,
)

_SHOES_A_CHUNK = 1_024
_SHOES_A_SLOW_CHUNK = 32
_COUPS_A_BATCH = 16_384
MAX_TRIGGERS = 100
TOGETHER = ""  # in place of a key, for the play of all the bets


class Job(NamedTuple):
    assumptions: Assumptions
    wagers: Assumptions | None  # of what is bet on every coup
    counters: Mapping[str, Counter | None]  # by bet; None plays perfectly
    cut_cards: tuple[int, ...]  # ascending; the first is the one asked about
    shoes: int
    seed: int
    burn: int = 0  # unseen, before each coup
    last_coup: int | None = None  # after which the counted bets are closed

    @property
    def detail(self) -> Detail:
        wagered = self.wagers.bets.values() if self.wagers else ()
        return finest(map(detail_needed, [*self.assumptions.bets.values(), *wagered]))

    @property
    def joint_plays(self) -> dict[str, list[str]]:
        """The plays that have many nets, with their bets: each spread, and all bets TOGETHER."""
        plays = {key: [key] for key, each in self.counters.items() if each and not each.is_flat}
        return plays | ({TOGETHER: [*self.counters]} if len(self.counters) > 1 else {})

    def pricer(self, keys: Iterable[str]) -> Pricer:
        bets = {key: self.assumptions.bets[key] for key in keys}
        return Pricer(self.assumptions._replace(bets=bets), self.detail)

    def together(self, keys: Iterable[str]) -> Together:
        """Make a pricer for the wagers, and after them these bets."""
        selectors = tuple(source.bets[key].selector for source, key in self._sources(keys))
        return together(selectors, self.assumptions.coups, self.detail)

    def _sources(self, keys: Iterable[str]) -> list[tuple[Assumptions, str]]:
        wagered = [(self.wagers, key) for key in self.wagers.bets] if self.wagers else []
        return wagered + [(self.assumptions, key) for key in keys]

    def whole_nets(self, keys: list[str], outcomes: Array, stakes: Array) -> tuple[Array, int]:
        """Find the net for each row of stakes on these bets, and each outcome, with the wagers.

        The nets are whole numbers, to be divided by the number that is returned with them.
        """
        sources = self._sources(keys)
        stakes = np.hstack([np.ones((len(stakes), len(sources) - len(keys)), int), stakes])
        money = [
            {number: [*_money(*source, number), Fraction(0)] for number in set(numbers.tolist())}
            for source, numbers in zip(sources, stakes.T, strict=True)
        ]  # by bet, stakes and line; the last line is NOT_OFFERED
        scale = lcm(*(net.denominator for bet in money for nets in bet.values() for net in nets))
        total = np.zeros((len(stakes), len(outcomes)), object)
        for by_number, numbers, lines in zip(money, stakes.T, outcomes.T, strict=True):
            for number, nets in by_number.items():
                total[numbers == number] += np.array([int(n * scale) for n in nets], object)[lines]
        return total, scale

    def nets_by_outcome(self, keys: list[str], outcomes: Array) -> list[Fraction]:
        """Find the net of the wagers and one stake on each of these bets, for each outcome."""
        (nets,), scale = self.whole_nets(keys, outcomes, np.ones((1, len(keys)), int))
        return [Fraction(net, scale) for net in nets]

    def nets(self, key: str) -> list[Fraction]:
        """List every net that a coup can have, in money, whether or not this bet is placed."""
        if self.wagers:
            nets = (
                self.nets_by_outcome(keys, self.together(keys).outcomes) for keys in ([key], [])
            )
            return sorted(set(chain(*nets)))
        return sorted({Fraction(0), *_money(self.assumptions, key)})

    def spread_of(self, key: str) -> list[int]:
        """List the numbers of stakes that this bet's counter places."""
        return [stakes for _, stakes in counter.steps] if (counter := self.counters[key]) else []

    def outlay(self, keys: Iterable[str]) -> Fraction:
        """The most that one coup takes, with the wagers and these bets."""
        outlay = (
            sum(self.wagers.wagers.values()) + fees(self.wagers) if self.wagers else Fraction(0)
        )
        for key in keys:
            most = max(self.spread_of(key), default=1) * (self.assumptions.terms.stake or 1)
            outlay += most * (1 + self.assumptions.bets[key].fee)
        return outlay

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
        slow = self.pricer(self.counters).batch.steps(self.assumptions.shoe)
        return range(0, self.shoes, 1 if slow else _SHOES_A_SLOW_CHUNK)


def _money(assumptions: Assumptions, key: str, stakes: int = 1) -> list[Fraction]:
    """Find what so many stakes net on each line. A cap, a jackpot or a chip does not scale."""
    terms = assumptions.terms_for(key)
    stake = stakes * (terms.stake or Fraction(1))
    return [net * stake for net in terms._replace(stake=stake).nets(assumptions.bets[key])]


class Tally(NamedTuple):
    """The totals from some shoes, which add up over chunks."""

    shoes_by_coups: Array  # how many shoes held each number of coups
    sums: dict[str, Array]  # by play: the `moments` for each cut card, and then for each trigger
    coups_by_net: dict[str, dict[Fraction, Array]]  # for each joint play, by cut card

    def plus(self, other: "Tally") -> "Tally":
        sums = {key: each + other.sums[key] for key, each in self.sums.items()}
        by_net = {
            play: added_up([*coups.items(), *other.coups_by_net[play].items()])
            for play, coups in self.coups_by_net.items()
        }
        return Tally(self.shoes_by_coups + other.shoes_by_coups, sums, by_net)


def play(job: Job, first_shoe: int) -> Tally:
    shoes = min(job.chunks().step, job.shoes - first_shoe)
    per_seed = 1 if job.has_a_seed_per_shoe() else shoes
    firsts = range(first_shoe, first_shoe + shoes, per_seed)
    seeds = (np.random.SeedSequence(job.seed, spawn_key=(first,)) for first in firsts)
    orders = [shuffled(job.assumptions.shoe, per_seed, np.random.default_rng(s)) for s in seeds]
    return score(job, np.vstack(orders) if orders[1:] else orders[0])


def score(job: Job, order: Array) -> Tally:
    """Deal and tally shoes that are already shuffled. `order` has a row of cards for each."""
    scorer, sums, coups_by_net = _Scorer(job, order), {}, {}
    placed = {}
    for key in job.counters:
        prices = scorer.prices(key)
        if job.joint_plays:
            placed[key] = prices.placed(scorer.stakes[key])
        if key not in job.joint_plays:
            sums[key] = scorer.flat_sums(key, prices)
    for play, keys in job.joint_plays.items():
        sums[play], coups_by_net[play] = scorer.joint_sums({key: placed[key] for key in keys})
    by_coups = np.bincount(np.bincount(scorer.dealt.shoe), minlength=order.shape[1])
    return Tally(by_coups, sums, coups_by_net)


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


class _Placed(NamedTuple):
    """The coups on which a bet was staked: how often, its chance to be offered, and its gain."""

    coups: Array
    stakes: Array
    offered: Array
    gains: Array


class _Prices(NamedTuple):
    """The coups on which a bet may be placed, and what a stake adds to each column from PLACED."""

    coups: Array
    added: Array

    def placed(self, stakes: Array) -> _Placed:
        kept = np.flatnonzero(own := stakes[self.coups])
        return _Placed(self.coups[kept], own[kept], self.added[0, kept], self.added[1, kept])


class _Scorer:
    """Scores each coup of some shoes by its exact expectation on the cards that are unseen."""

    def __init__(self, job: Job, order: Array) -> None:
        self.job, assumed, self.cuts = job, job.assumptions, len(job.cut_cards)
        self.dealt = dealt = Dealt(order, assumed.tableau, job.cut_cards[0], assumed.game, job.burn)
        # A coup's last row in a table is that of the shallowest cut, or highest trigger, with it.
        self.cut_rows = np.searchsorted(job.cut_cards, dealt.cut_after) - 1
        is_open = dealt.number < min(job.last_coup or order.size, order.size)
        self.stakes: dict[str, Array] = {}  # by bet and coup; 1 on every open coup in perfect play
        self.trigger_rows: dict[str, Array] = {}
        for key, counter in job.counters.items():
            self.stakes[key] = is_open
            if counter:
                seen = dealt.running(counter.tags.table), dealt.unseen, assumed.shoe
                self.stakes[key] = counter.stakes_on(*seen) * is_open
                if counter.lowest is not None and counter.is_flat:
                    rows = (counter.whole_counts(*seen) - counter.lowest).clip(-1, MAX_TRIGGERS - 1)
                    self.trigger_rows[key] = np.where(is_open, rows, -1).astype(np.int8)
        self.to_price = {
            key: (stakes > 0) | (self.trigger_rows.get(key, -1) >= 0)
            for key, stakes in self.stakes.items()
        }
        is_needed = np.any([*self.to_price.values()], axis=0) | bool(job.wagers)
        self._unseen = dealt.counts(np.flatnonzero(is_needed), job.detail)
        self._row_of = np.cumsum(is_needed) - 1
        self._draws = all_draws(dealt.unseen.astype(np.int64))
        # Several bets are counted together once, if they can be, and each is read off from that.
        self._joint: tuple[Array, Array] | None = None
        if TOGETHER in job.joint_plays:
            with suppress(LimitError):
                pricer = job.together(job.counters)
                self._joint = (
                    pricer.outcomes,
                    np.hstack([*map(pricer.ways, _batches(self._unseen))]),
                )
        self.wagered: dict[Fraction, Array] = {}  # the chance of each net, on every coup
        if job.wagers:
            chances = [self._chances([], coups) for coups in _batches(np.arange(len(dealt.shoe)))]
            self.wagered = {net: np.hstack([part[net] for part in chances]) for net in chances[0]}

    def _outcomes(self, keys: list[str], coups: Array) -> tuple[Array, Array]:
        """List outcomes, as the lines of the wagers and these bets, and their ways by coup."""
        if not self._joint:
            pricer = self.job.together(keys)
            return pricer.outcomes, pricer.ways(self._unseen[self._row_of[coups]])
        outcomes, ways = self._joint
        wagers = outcomes.shape[1] - len(self.stakes)
        places = [*range(wagers), *(wagers + [*self.stakes].index(key) for key in keys)]
        return outcomes[:, places], ways.take(self._row_of[coups], axis=1)

    def _chances(self, keys: list[str], coups: Array) -> dict[Fraction, Array]:
        """Find the chance of each net, by coup, of the wagers and one stake on these bets."""
        outcomes, ways = self._outcomes(keys, coups)
        by_net = added_up(zip(self.job.nets_by_outcome(keys, outcomes), ways, strict=True))
        return {net: each / self._draws[coups] for net, each in by_net.items()}

    def _payoffs(self, key: str, coups: Array, stakes: int) -> Payoffs:
        """Price a bet on these coups, per unit, when so many stakes are placed on it."""
        assumed = self.job.assumptions
        nets = [net / stakes / (assumed.terms.stake or 1) for net in _money(assumed, key, stakes)]
        if self._joint:
            outcomes, ways = self._outcomes([key], coups)
            by_line = [
                sum(compress(ways, outcomes[:, -1] == at), 0 * coups) for at in range(len(nets))
            ]
        else:
            by_line = self.job.pricer([key]).line_ways(self._unseen[self._row_of[coups]])[key]
        return Payoffs(added_up(zip(nets, by_line, strict=True)))

    def prices(self, key: str) -> _Prices:
        stakes = np.maximum(self.stakes[key], 1) * self.to_price[key]
        parts = [
            self._priced(key, coups, number)
            for number in sorted({1, *self.job.spread_of(key)})
            for coups in _batches(np.flatnonzero(stakes == number))
        ]
        return _Prices(*map(np.hstack, zip(*parts, strict=True)))

    def _priced(self, key: str, coups: Array, stakes: int) -> _Prices:
        job, payoffs, draws = self.job, self._payoffs(key, coups, stakes), self._draws[coups]
        offered, gains = _stakes_and_gains(payoffs, draws, only_if_positive=not job.counters[key])
        kept, stake = np.flatnonzero(offered), job.assumptions.terms.stake or 1
        if job.wagers:
            chances = self._chances([key], coups[kept])
            replaced = {net: each[coups[kept]] for net, each in self.wagered.items()}
        else:
            chances = {
                net * stake: ways[kept] / draws[kept] for net, ways in payoffs.weights.items()
            }
            replaced = {Fraction(0): offered[kept]}
        by_net = (
            np.broadcast_to(chances.get(net, 0) - replaced.get(net, 0), len(kept))
            for net in job.nets(key)
        )
        return _Prices(coups[kept], np.array([offered[kept], gains[kept], *by_net]))

    def flat_sums(self, key: str, prices: _Prices) -> Array:
        """Return the moments of one stake on a bet, for each cut card and then for each trigger."""
        dealt, coups, added = self.dealt, prices.coups, dict(enumerate(prices.added, PLACED))
        columns = {net: column for column, net in enumerate(self.job.nets(key), NETS)}
        idle = np.zeros((self.cuts, NETS + len(columns), dealt.shoes))
        idle[:, COUPS] = self._idle[None]
        for net in self.wagered or [Fraction(0)]:
            idle[:, columns[net]] = self._idle[net if self.wagered else None]
        rows = np.where(self.stakes[key][coups], self.cut_rows[coups], -1)
        tables = [_moments(idle, _by_row(added, rows, dealt.shoe[coups], self.cuts, dealt.shoes))]
        if key in self.trigger_rows:
            rows = self.trigger_rows[key][coups].astype(np.int64)
            size = min(rows.max(initial=-1) + 2, MAX_TRIGGERS)  # one empty row stands for the rest
            table = _moments(idle[:1], _by_row(added, rows, dealt.shoe[coups], size, dealt.shoes))
            tables += [table, table[-1:].repeat(MAX_TRIGGERS - size, axis=0)]
        return np.concatenate(tables)

    @cached_property
    def _idle(self) -> dict[Fraction | None, Array]:
        """By cut card and shoe: the expected coups on each net of the wagers; under None, all."""
        columns = dict(enumerate([None, *self.wagered.values()]))
        table = _by_row(columns, self.cut_rows, self.dealt.shoe, self.cuts, self.dealt.shoes)
        return dict(zip([None, *self.wagered], table.swapaxes(0, 1), strict=True))

    def joint_sums(self, bets: Mapping[str, _Placed]) -> tuple[Array, dict[Fraction, Array]]:
        """Return the moments of these bets and the wagers by cut card, and the coups on each net.

        If the bets are too costly to price together, only the mean is kept, and no nets.
        """
        dealt, stake = self.dealt, float(self.job.assumptions.terms.stake or 1)
        columns = np.zeros((STAKED + 1, len(dealt.shoe)))
        stakes = np.zeros((len(dealt.shoe), len(bets)), np.int16)
        for place, (coups, numbers, offered, gains) in enumerate(bets.values()):
            stakes[coups, place] = numbers
            columns[PLACED, coups] = np.maximum(columns[PLACED, coups], offered)
            columns[GAIN, coups] += numbers * gains
            columns[STAKED, coups] += numbers * offered
        columns[COUPS] = 1
        columns[NETS] = stake * columns[GAIN] + sum(float(n) * p for n, p in self.wagered.items())
        try:
            coups_by_net = self._add_the_law([*bets], stakes, columns)
        except LimitError:
            coups_by_net = {}
        table = _by_row(dict(enumerate(columns)), self.cut_rows, dealt.shoe, self.cuts, dealt.shoes)
        return _moments(table[:, :0], table), coups_by_net

    def _add_the_law(self, keys: list[str], stakes: Array, columns: Array) -> dict[Fraction, Array]:
        """Fill in the higher powers of each coup's net, and count the coups on each net."""
        outcomes, _ = self._outcomes(keys, np.zeros(0, int))
        is_idle, counted = ~stakes.any(axis=1), []
        for net, chances in (self.wagered or {Fraction(0): np.ones(1)}).items():
            counted.append((net, np.bincount(self.cut_rows, is_idle * chances, self.cuts)))
            for column, power in enumerate(POWERS[1:], NETS + 1):
                columns[column] += is_idle * chances * float(net) ** power
        # Coups with the same stakes have the same nets, which are kept exact as whole numbers.
        coups = np.flatnonzero(~is_idle)
        patterns, pattern_of = numbered(list(stakes.T))
        pattern_of = np.broadcast_to(pattern_of, len(stakes))[coups]
        nets, scale = self.job.whole_nets(keys, outcomes, patterns)
        amounts, expected = (nets / scale).astype(float), np.zeros((*nets.shape, self.cuts))
        for some, patterns_here in zip(_batches(coups), _batches(pattern_of), strict=True):
            draws, cells = self._draws[some], patterns_here * self.cuts + self.cut_rows[some]
            for outcome, ways in enumerate(self._outcomes(keys, some)[1]):
                chances, won = ways / draws, amounts[patterns_here, outcome]
                columns[NETS + 1, some] += chances * won * won
                columns[NETS + 2, some] += chances * won * won * won
                by_cell = np.bincount(cells, chances, len(patterns) * self.cuts)
                expected[:, outcome] += by_cell.reshape(-1, self.cuts)
        distinct, which = np.unique(nets.ravel(), return_inverse=True)
        by_cut = [
            np.bincount(which, expected[:, :, cut].ravel(), len(distinct))
            for cut in range(self.cuts)
        ]
        counted += zip((Fraction(net, scale) for net in distinct), np.array(by_cut).T, strict=True)
        # A coup that is dealt under one cut card is dealt under every deeper one.
        return {net: by_row[::-1].cumsum()[::-1] for net, by_row in added_up(counted).items()}


def _batches(rows: Array) -> list[Array]:
    return np.split(rows, range(_COUPS_A_BATCH, len(rows), _COUPS_A_BATCH))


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
    positive[too_close] = payoffs[too_close].edge_ratios()[0] < 0
    return stakes * positive, won / draws * positive
