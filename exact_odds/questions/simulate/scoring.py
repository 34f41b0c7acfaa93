"""Deals and scores one chunk of shoes. Each chunk has its own seed, so any worker may play it."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import compress
from math import lcm
from typing import NamedTuple

import numpy as np

from exact_odds.bets.bet import NOT_OFFERED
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
        return finest(bet.detail_needed for bet in [*self.assumptions.bets.values(), *wagered])

    @property
    def stake(self) -> Fraction:
        return self.assumptions.terms.stake or Fraction(1)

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
            {number: _money(*source, number) for number in set(numbers.tolist())}
            for source, numbers in zip(sources, stakes.T, strict=True)
        ]  # by bet, stakes and line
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
        if not self.wagers:
            return sorted(set(_money(self.assumptions, key)))
        placed = self.nets_by_outcome([key], self.together([key]).outcomes)
        return sorted({*placed, *self.nets_by_outcome([], self.together([]).outcomes)})

    def spread_of(self, key: str) -> list[int]:
        """List the numbers of stakes that may be placed on this bet."""
        counter = self.counters[key]
        return [stakes for _, stakes in counter.steps] if counter and counter.steps else [1]

    def outlay(self, keys: Iterable[str]) -> Fraction:
        """The most that one coup takes, with the wagers and these bets."""
        wagered = sum(self.wagers.wagers.values()) + fees(self.wagers) if self.wagers else 0
        bets = self.assumptions.bets
        stakes = sum(max(self.spread_of(key)) * (1 + bets[key].fee) for key in keys)
        return wagered + stakes * self.stake

    def has_a_seed_per_shoe(self) -> bool:
        """Whether each shoe gets its own seed, as it does if a bet on suits has a wide grid.

        This rule must never change, or old seeds would deal other shoes.
        """
        tableau = self.assumptions.tableau
        selectors = (
            bet.selector for bet in self.assumptions.bets.values() if bet.detail_needed.suits
        )
        return any(plan_for((each,), tableau, TRUE).grid.widest > 13**6 for each in selectors)

    def chunks(self) -> range:
        """Return the number of the first shoe of each chunk."""
        if not self.has_a_seed_per_shoe():
            return range(0, self.shoes, _SHOES_A_CHUNK)
        slow = self.pricer(self.counters).batch.steps(self.assumptions.shoe)
        return range(0, self.shoes, 1 if slow else _SHOES_A_SLOW_CHUNK)


def _money(assumptions: Assumptions, key: str, stakes: int = 1) -> list[Fraction]:
    """Find what so many stakes net on each line, and last of all if the bet is not offered."""
    terms = assumptions.terms_for(key)
    stake = stakes * (terms.stake or Fraction(1))
    nets = terms._replace(stake=stake).nets(assumptions.bets[key])  # a cap or a chip does not scale
    return [*(net * stake for net in nets), Fraction(0)]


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
    scorer, sums, coups_by_net, placed = _Scorer(job, order), {}, {}, {}
    for key in job.counters:
        coups, added = prices = scorer.prices(key)
        if key not in job.joint_plays:
            sums[key] = scorer.flat_sums(key, prices)
        if job.joint_plays:  # which need only two columns, on the coups with a stake
            kept = np.flatnonzero(scorer.stakes[key][coups])
            placed[key] = _Prices(coups[kept], added[:2, kept])
    for play, keys in job.joint_plays.items():
        sums[play], coups_by_net[play] = scorer.joint_sums({key: placed[key] for key in keys})
    by_coups = np.bincount(np.bincount(scorer.dealt.shoe), minlength=order.shape[1])
    return Tally(by_coups, sums, coups_by_net)


class _Prices(NamedTuple):
    """The coups on which a bet may be placed, and what a stake adds to each column from PLACED."""

    coups: Array
    added: Array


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
        self._wagers = len(job.wagers.bets) if job.wagers else 0
        self._place_of = {key: place for place, key in enumerate(job.counters, self._wagers)}
        if TOGETHER in job.joint_plays:
            with suppress(LimitError):
                pricer = job.together(job.counters)
                ways = np.hstack([*map(pricer.ways, _batches(self._unseen))])
                self._joint = pricer.outcomes, ways
        ones = np.ones(len(dealt.shoe))
        self._wagered = {Fraction(0): ones}  # the chance of each net of the wagers, by coup
        if job.wagers:
            parts = [self._chances([], coups) for coups in _batches(np.arange(len(ones)))]
            self._wagered = {net: np.hstack([part[net] for part in parts]) for net in parts[0]}
        # The coups that are dealt, and then the expected coups on each net of the wagers.
        self._idle = self._by_cut_card([ones, *self._wagered.values()])

    def _by_cut_card(self, columns: Sequence[Array]) -> Array:
        """Sum these columns, which have a value for every coup, by cut card, column and shoe."""
        table = np.zeros((self.cuts, len(columns), self.dealt.shoes))
        _fill(table, columns, self.cut_rows, self.dealt.shoe)
        return table

    def _outcomes(self, keys: list[str], coups: Array) -> tuple[Array, Array]:
        """List outcomes, as the lines of the wagers and these bets, and their ways by coup."""
        if not self._joint:
            pricer = self.job.together(keys)
            return pricer.outcomes, pricer.ways(self._unseen[self._row_of[coups]])
        outcomes, ways = self._joint
        places = [*range(self._wagers), *(self._place_of[key] for key in keys)]
        return outcomes[:, places], ways.take(self._row_of[coups], axis=1)

    def _chances(self, keys: list[str], coups: Array) -> dict[Fraction, Array]:
        """Find the chance of each net, by coup, of the wagers and one stake on these bets."""
        outcomes, ways = self._outcomes(keys, coups)
        by_net = added_up(zip(self.job.nets_by_outcome(keys, outcomes), ways, strict=True))
        return {net: each / self._draws[coups] for net, each in by_net.items()}

    def _line_ways(self, key: str, coups: Array) -> list[Array]:
        """Count the ways of each line of a bet on these coups, ending with the losing remainder."""
        rows = self._row_of[coups]
        if not self._joint:
            return self.job.pricer([key]).line_ways(self._unseen[rows])[key]
        outcomes, ways = self._joint
        line_of = outcomes[:, self._place_of[key]]
        withheld, *by_line = (
            sum((each[rows] for each in compress(ways, line_of == line)), 0 * coups)
            for line in range(NOT_OFFERED, len(self.job.assumptions.bets[key].lines))
        )
        return [*by_line, self._draws[coups] - withheld - sum(by_line)]

    def prices(self, key: str) -> _Prices:
        stakes = np.maximum(self.stakes[key], 1) * self.to_price[key]
        parts = [
            self._priced(key, coups, number)
            for number in sorted({1, *self.job.spread_of(key)})
            for coups in _batches(np.flatnonzero(stakes == number))
        ]
        return _Prices(*map(np.hstack, zip(*parts, strict=True)))

    def _priced(self, key: str, coups: Array, stakes: int) -> _Prices:
        """Price a bet, per unit, where so many stakes are on it. Perfect play drops some coups."""
        job, bet = self.job, self.job.assumptions.bets[key]
        nets = job.assumptions.terms._replace(stake=stakes * job.stake).nets(bet)
        by_net = added_up(zip(nets, self._line_ways(key, coups), strict=True))
        if not job.counters[key]:
            kept = np.flatnonzero(_is_favorable(by_net, self._draws[coups]))
            coups, by_net = coups[kept], {net: ways[kept] for net, ways in by_net.items()}
        draws = self._draws[coups]
        offered = sum(by_net.values()) / draws
        if job.wagers:
            chances = self._chances([key], coups)
            replaced = {net: each[coups] for net, each in self._wagered.items()}
        else:
            chances = {net * job.stake: ways / draws for net, ways in by_net.items()}
            replaced = {Fraction(0): offered}
        never = np.zeros(len(coups))
        added = [chances.get(net, never) - replaced.get(net, 0) for net in job.nets(key)]
        return _Prices(coups, np.array([offered, _won(by_net) / draws, *added]))

    def flat_sums(self, key: str, prices: _Prices) -> Array:
        """Return the moments of one stake on a bet, for each cut card and then for each trigger."""
        (coups, added), nets = prices, self.job.nets(key)
        idle_columns = [COUPS, *(NETS + nets.index(net) for net in self._wagered)]

        def moments_by_row(rows: int, last_rows: Array, idle: Array) -> Array:
            table = np.zeros((rows, NETS + len(nets), self.dealt.shoes))
            _fill(table[:, PLACED:], added, last_rows, self.dealt.shoe[coups])
            for column, place in enumerate(idle_columns):
                table[:, place] += idle[:, column]
            return _moments(table)

        cut_rows = np.where(self.stakes[key][coups], self.cut_rows[coups], -1)
        by_cut = moments_by_row(self.cuts, cut_rows, self._idle)
        if key not in self.trigger_rows:
            return by_cut
        rows = self.trigger_rows[key][coups].astype(np.intp)
        size = min(rows.max(initial=-1) + 2, MAX_TRIGGERS)  # one empty row stands for the rest
        by_trigger = moments_by_row(size, rows, self._idle[:1])
        return np.vstack([by_cut, by_trigger, by_trigger[-1:].repeat(MAX_TRIGGERS - size, axis=0)])

    def joint_sums(self, bets: Mapping[str, _Prices]) -> tuple[Array, dict[Fraction, Array]]:
        """Return the moments of these bets and the wagers by cut card, and the coups on each net.

        If the bets are too costly to price together, only the mean is kept, and no nets.
        """
        columns = np.zeros((STAKED + 1, len(self._draws)))
        stakes = np.zeros((len(bets), len(self._draws)), np.int16)
        for place, (key, (coups, (offered, gains))) in enumerate(bets.items()):
            numbers = stakes[place, coups] = self.stakes[key][coups]
            columns[PLACED, coups] = np.maximum(columns[PLACED, coups], offered)
            columns[GAIN, coups] += numbers * gains
            columns[STAKED, coups] += numbers * offered
        columns[COUPS] = 1
        for column, power in enumerate(POWERS, NETS):
            columns[column] = sum(float(net**power) * p for net, p in self._wagered.items())
        columns[NETS] += float(self.job.stake) * columns[GAIN]
        try:
            coups_by_net = self._count_nets([*bets], stakes, columns)
        except LimitError:
            coups_by_net = {}
        return _moments(self._by_cut_card(list(columns))), coups_by_net

    def _count_nets(self, keys: list[str], stakes: Array, columns: Array) -> dict[Fraction, Array]:
        """Find the expected number of coups that end on each net, for each cut card.

        Where a bet is placed, also write the net's mean square and mean cube into `columns`.
        """
        outcomes, _ = self._outcomes(keys, np.zeros(0, int))
        # Coups with the same stakes have the same nets, which are kept exact as whole numbers.
        patterns, pattern_of = numbered(list(stakes))
        whole, scale = self.job.whole_nets(keys, outcomes, patterns)
        distinct, net_of = np.unique(whole.T, return_inverse=True)  # by outcome and pattern
        amounts, counted = (distinct / scale).astype(float), np.zeros((len(distinct), self.cuts))
        is_idle = ~stakes.any(axis=0)
        for coups in _batches(np.flatnonzero(~is_idle)):
            draws, cut_rows, pattern = self._draws[coups], self.cut_rows[coups], pattern_of[coups]
            squares, cubes = np.zeros((2, len(coups)))
            for ways, net_by_pattern in zip(self._outcomes(keys, coups)[1], net_of, strict=True):
                chances, nets = ways / draws, net_by_pattern[pattern]
                won = amounts[nets]
                squares += chances * won * won
                cubes += chances * won * won * won
                np.add.at(counted.ravel(), nets * self.cuts + cut_rows, chances)
            columns[NETS + 1, coups], columns[NETS + 2, coups] = squares, cubes
        by_net = added_up(zip(distinct * Fraction(1, scale), counted, strict=True))
        for net, chances in self._wagered.items():
            idle = np.bincount(self.cut_rows, is_idle * chances, self.cuts)
            by_net[net] = by_net.get(net, 0) + idle
        # A coup that is dealt under one cut card is dealt under every deeper one.
        return {net: by_row[::-1].cumsum()[::-1] for net, by_row in by_net.items()}


def _batches(rows: Array) -> list[Array]:
    return np.split(rows, range(_COUPS_A_BATCH, len(rows), _COUPS_A_BATCH))


def _fill(table: Array, columns: Iterable[Array], last_rows: Array, owners: Array) -> None:
    """Sum the coups' values into a table by row, column and shoe.

    Each coup belongs to the shoe in `owners`, and adds to every row up to the one in `last_rows`.
    """
    rows, _, shoes = table.shape
    cells = (last_rows + 1) * shoes + owners
    for column, values in enumerate(columns):
        table[:, column] = np.bincount(cells, values, (rows + 1) * shoes)[shoes:].reshape(rows, -1)
    for row in reversed(range(rows - 1)):
        table[row] += table[row + 1]


def _moments(table: Array) -> Array:
    table[:, SHOES], table[:, SHOES_BET_ON] = 1, table[:, PLACED] > 0
    return moments(table)


def _won(by_net: Mapping[Fraction, Array]) -> Array:
    """Sum each net times its ways: not by a matrix product, so that every machine rounds alike."""
    return np.asarray(sum(float(net) * ways for net, ways in by_net.items()))


def _is_favorable(by_net: Mapping[Fraction, Array], draws: Array) -> Array:
    """Tell on which coups a bet wins on average. Integers decide where doubles could be wrong."""
    won = _won(by_net)
    too_close = np.flatnonzero(abs(won) <= 1e-12 * float(max(map(abs, by_net))) * draws)
    lost, _ = Payoffs({net: ways[too_close] for net, ways in by_net.items()}).edge_ratios()
    won[too_close] = -np.sign(lost)
    return won > 0
