"""Finds how likely a patron's result was, and whether the timing of the bets shows skill."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from fractions import Fraction
from functools import cache
from itertools import repeat
from math import sqrt

import numpy as np

from exact_odds.bets.bet import NOT_OFFERED
from exact_odds.bets.settlement import Payoff
from exact_odds.document import Block, Document, Fact, Result, Table, data_of, shown
from exact_odds.document.assumed import AFRESH, document_on
from exact_odds.document.bounded import figure_records, money, tails_in_words
from exact_odds.document.figures import Figure, Numeral, Root, Share, Style, amount_text
from exact_odds.enclosed import Enclosed
from exact_odds.errors import InputError, LimitError, NoEffectWarning, warn
from exact_odds.game.cards import BY_VALUE, DECK, Detail, finest
from exact_odds.game.shoe import DRAW_SIZE
from exact_odds.logs import read_log
from exact_odds.logs.cells import NO_AMOUNT, UNIT
from exact_odds.logs.coups import PLACES
from exact_odds.logs.files import about_log
from exact_odds.logs.log import HowRead, Log
from exact_odds.logs.options import LogOptions, assume_for_a_log, warn_of_idle_terms
from exact_odds.logs.order import unknown_order
from exact_odds.logs.wagers import Wagers
from exact_odds.numeric import Array
from exact_odds.options import Amount, Option, taking
from exact_odds.options.shared import StakeOption
from exact_odds.pricing.assumptions import Assumptions, check_playable, is_capped, read_bets
from exact_odds.pricing.many_shoes import Pricer
from exact_odds.pricing.odds import Weights, bet_odds, counted_hits
from exact_odds.pricing.wagers import net_of
from exact_odds.questions import Question
from exact_odds.reading.numbers import read_number
from exact_odds.sessions.sums import tails
from exact_odds.wording import Phrase, counted, listed

_FEWEST_RAISED = 10
MAX_SETS_OF_STAKES = 50_000

Stakes = Counter[tuple[tuple[str, int], ...]]  # how many coups had each set of stakes, in UNITs


@dataclass(frozen=True)
class BetAsPlaced:
    count: int
    staked: Fraction
    expectation: float


@dataclass(frozen=True)
class AsPlaced:
    expectation: float
    bets: Mapping[str, BetAsPlaced]
    # For a bet whose larger stakes favored the bettor: the least such stake, and those bets.
    raised: Mapping[str, tuple[Fraction, BetAsPlaced]]


def as_placed(log: Log, wagers: Sequence[Wagers]) -> AsPlaced | str:
    """Find what the bets were worth, given the cards left when each was placed.

    Wins are taken as unrounded. If the log cannot show the worth, the reason is returned instead.
    """
    assumptions = log.assumptions._replace(
        bets={bet.key: log.assumptions.bets[bet.key] for bet in wagers},
        terms=log.assumptions.terms._replace(stake=None, chip=None, max_win=None),
    )
    detail = finest(bet.detail_needed for bet in assumptions.bets.values())
    if not log.shows_coups:
        return "the file shows no cards"
    largest = {bet.key: Fraction(int(bet.stakes.max()), UNIT) for bet in wagers}
    at_largest = log.assumptions._replace(wagers=largest)
    if any(is_capped(key, at_largest) or bet.multipliers for key, bet in assumptions.bets.items()):
        return "capped or multiplied wins are not priced coup by coup"
    if "shoe" not in log.fields:
        return "the log has no shoe column"
    if assumptions.shoe.infinite:
        return "the infinite shoe never changes"
    if not log.coups.known_to(detail).all():
        return f"some coups lack {BY_VALUE.lacks(detail) or 'their cards'}"
    if any(bet.pays_amounts for bet in assumptions.bets.values()):
        return "a bet pays fixed amounts"
    if any(log.lacks_coups_before(bet.rows) for bet in wagers):
        return "the coups' numbers show that some are missing before a bet"
    if log.order_doubt:
        raise unknown_order(log.order_doubt)
    unseen, coup_of = _cards_left(log, detail), np.cumsum(log.coups.is_new) - 1
    if unseen.min() < 0 or unseen.sum(axis=1).min() < DRAW_SIZE:
        return "a shoe in the log deals more cards than the stated shoe holds"
    bets, raised = {}, {}
    for key, rows, stakes, _ in wagers:
        pricer = Pricer(assumptions._replace(bets={key: assumptions.bets[key]}), detail)
        shoes = unseen[coup_of[rows]]
        edges = np.nan_to_num(pricer.payoffs(shoes)[key].nearest_edges())
        bets[key] = _summed(stakes, edges)
        # A counter may hide among small bets on every coup.
        levels, level_of = np.unique(stakes, return_inverse=True)
        least = levels[np.bincount(level_of, edges * stakes)[::-1].cumsum()[::-1].argmin()]
        large = _summed(stakes[stakes >= least], edges[stakes >= least])
        if large.expectation > 0 and large.count >= _FEWEST_RAISED:
            raised[key] = Fraction(int(least), UNIT), large
    return AsPlaced(sum(bet.expectation for bet in bets.values()), bets, raised)


def _summed(stakes: Array, edges: Array) -> BetAsPlaced:
    staked = Fraction(sum(stakes.tolist()), UNIT)
    return BetAsPlaced(len(stakes), staked, -float((edges * stakes).sum()) / UNIT)


def _cards_left(log: Log, detail: Detail) -> Array:
    """Count the cards left in the shoe before each coup: a row per coup, a column per label."""
    coups, labels = np.flatnonzero(log.coups.is_new), list(detail.labels().values())
    label_of = np.array([labels.index(detail.blur(card)) for card in DECK])
    dealt = np.zeros((len(coups), len(labels)), np.int32)
    for digits in log.coups.from_shoe(coups).values():
        np.add.at(dealt, (np.flatnonzero(digits), label_of[PLACES[digits[digits > 0]]]), 1)
    before, shoes = dealt.cumsum(axis=0, dtype=np.int32) - dealt, log.fields["shoe count"][coups]
    whole = np.bincount(label_of, log.assumptions.shoe.counts).astype(np.int64)
    return np.asarray(whole - before + before[np.searchsorted(shoes, shoes)])


@dataclass(frozen=True)
class Luck(Result):
    """How likely a patron's net was. `edges` has each bet's house edge on the whole shoe."""

    assumptions: Assumptions
    bettor: str | None
    coups: int
    staked: Fraction
    net: Fraction
    expectation: Fraction
    variance: Fraction
    at_least: Enclosed
    at_most: Enclosed
    edges: Mapping[str, Fraction]
    as_placed: AsPlaced | None
    why_not_as_placed: str | None
    how_read: HowRead

    @property
    def standard_deviation(self) -> float:
        return sqrt(self.variance)

    def document(self, style: Style) -> Document:
        amounts: list[tuple[str, str, Fraction | Root]] = [
            ("staked", "Staked", self.staked),
            ("net", "Net", self.net),
            ("expectation", "Expected net", self.expectation),
            ("standard_deviation", "Standard deviation", Root(self.variance)),
        ]
        facts = [Fact("coups", "Coups bet on", self.coups, Numeral(f"{self.coups:,}"))]
        facts += [Fact(key, label, size, money(size, style)) for key, label, size in amounts]
        data = data_of(facts) | {
            "at_least": Share(self.at_least),
            "at_most": Share(self.at_most),
            "as_placed": self.as_placed
            and {key: part for key, part in asdict(self.as_placed).items() if key != "raised"},
        }
        words = list(self.in_words(style))
        blocks: list[Block] = [*words, *self.how_read.in_words(), shown(facts)]
        if self.as_placed:
            columns = ("Bet", "Bets", "Staked", "Worth as placed", "Worth at random")
            rows: list[list[Figure]] = [
                [key, bet.count, money(bet.staked, style), *self._worth(key, bet)]
                for key, bet in self.as_placed.bets.items()
            ]
            blocks.append(Table(columns, rows))
        stated = [
            Fact("bettor", "Bettor", self.bettor),
            Fact("stakes", "Stakes", "fixed beforehand", "taken as fixed beforehand"),
            AFRESH,
        ]
        whole = data | {"summary": words} | self.how_read.data()
        return document_on(self.assumptions, whole, blocks, figure_records(data), more=stated)

    def _worth(self, key: str, bet: BetAsPlaced) -> tuple[Share, Share]:
        """The expected net per unit staked: as the bets were timed, and at random times."""
        return Share(bet.expectation / bet.staked), Share(-self.edges[key])

    def in_words(self, style: Style) -> Iterator[str]:
        yield tails_in_words(self.net, self.at_least, self.at_most, style)
        yield (
            "That takes the stakes as fixed beforehand. If they followed the results, or play"
            f" stopped at a chosen win, the chance differs: {style.tool('session')} answers for"
            " such a plan."
        )
        if not self.as_placed:
            yield f"Skill in timing the bets cannot be judged: {self.why_not_as_placed}."
            return
        good = {
            key: (f" of {amount_text(least)} or more", bet)
            for key, (least, bet) in self.as_placed.raised.items()
        }
        good |= {key: ("", bet) for key, bet in self.as_placed.bets.items() if bet.expectation > 0}
        good = {key: good[key] for key in good if self.edges[key] >= 0}
        for key, (which, bet) in good.items():
            worth, usual = map(Style(1).text, self._worth(key, bet))
            yield (
                f"On the cards then unseen, the {counted(bet.count, f'{key} bet')}{which}"
                f" favored the bettor by {worth} of the stakes, against {usual} at random times. A"
                " counter's bets look so; a handful may also by chance."
            )
        if not good:
            yield (
                "On the cards that the log leaves unseen, no bet's timing turned the edge to the"
                " bettor, at its larger stakes or in all. That holds only if the log has every coup"
                " of each shoe."
            )


class LuckOptions(LogOptions):
    log = LogOptions.log.but(
        metavar="FILE",
        help="A log with bets and stakes, or a tally with the columns bet, stake and coups.",
    )
    result: Amount = Option(
        "Result", "NET", "The patron's net; by default, the log's.", read_number
    )
    bettor: Option[str | int, str | None] = Option(
        "Bettor", "NAME", "Which seat or patron, if the log has several.", str
    )
    stake = StakeOption.stake.but(help="The stake on every bet, if the log has none.")


@taking(LuckOptions)
def luck(options: LuckOptions) -> Luck:
    """Find the chance of a patron's net or more, with the stakes taken as fixed beforehand.

    `log` is a file, a frame or an iterable of mappings: a log of coups, or a tally of stakes.

    >>> result = luck([{"bet": "banker", "stake": 10_000, "coups": 600}], result=400_000)
    >>> f"{result.at_least.decimal:.4%}"
    '2.0839%'
    """
    log = read_log(options.log, options, assume_for_a_log(options), needs_coups=False)
    with about_log(options.log):
        wagers, net = _wagers_of(log, options.bettor), options.result
        if net is None and log.shows_coups:
            net = _net_by_the_paytables(log, wagers)
        elif net is None:
            net = _net_as_logged(log, wagers)
        placed = as_placed(log, wagers)
    if faults := sum(len(finding.rows) for finding in log.findings):
        warn(
            f"the log has {counted(faults, 'fault')} in its amounts or results (see audit)."
            " Its bets are settled here by the cards and the paytables, whatever was paid."
        )
    staked = {bet.key: log.assumptions.bets[bet.key] for bet in wagers}
    warn_of_idle_terms(options, staked, has_stakes=True)
    if options.bets and staked.keys().isdisjoint(read_bets(options.bets, options.game)):
        warn(Phrase("{bets} has no effect: the log has no such bet."), NoEffectWarning)
    return _luck_of(_stakes_in(log, wagers), net, log, options.bettor, placed)


def _wagers_of(log: Log, bettor: object) -> list[Wagers]:
    """Collect one bettor's wagers, refusing a log in which any of them cannot be read."""
    log.require_sound_rows()
    if missing := [role for role in log.book.missing if role != "profit"]:
        raise InputError.phrased(
            "luck needs the bets and their stakes, and the log has no {} column. Name one with"
            " {columns:{}=HEADING}.",
            listed(missing, "or"),
            missing[0],
        )
    is_own = log.rows_of(bettor)
    for finding in log.book.findings:
        if len(rows := finding.only(is_own).rows):
            raise InputError(f"line {log.coups.lines[rows[0]]}: {finding.message(int(rows[0]))}")
    wagers = []
    for key, rows, stakes, lines in log.book.wagers:
        if (kept := is_own[rows]).any():
            wagers.append(Wagers(key, rows[kept], stakes[kept], lines[kept]))
    if not wagers:
        raise InputError("it holds no bet with a stake. Check that this is the right file.")
    return wagers


def _stakes_in(log: Log, wagers: Sequence[Wagers]) -> Stakes:
    """Count the coups that had each set of stakes. A tally's row says how many it stands for."""
    counts = log.fields.get("coups")
    by_coup: dict[int, Counter[str]] = {}
    for key, rows, stakes, _ in wagers:
        coups = log.coups.first_row[rows] if counts is None else rows
        for coup, stake in zip(coups.tolist(), stakes.tolist(), strict=True):
            by_coup.setdefault(coup, Counter())[key] += stake
    sets: Stakes = Counter()
    for coup, placed in by_coup.items():
        sets[tuple(sorted(placed.items()))] += 1 if counts is None else int(counts[coup])
    return +sets  # without those on no coups


def _net_as_logged(log: Log, wagers: Sequence[Wagers]) -> Fraction:
    rows = np.unique(np.concatenate([bet.rows for bet in wagers]))
    if "profit" not in log.fields or (profits := log.fields["profit"][rows]).min() == NO_AMOUNT:
        raise InputError.phrased(
            "the log shows no cards or winners, and not every row has a profit. Give the patron's"
            " net with {result}, or name its column with {columns}."
        )
    return Fraction(sum(profits.tolist()), UNIT)


def _net_by_the_paytables(log: Log, wagers: Sequence[Wagers]) -> Fraction:
    net = Fraction(0)
    for key, rows, stakes, lines in wagers:
        groups = log.book.multiples.get(key, {})
        multiples = {row: multiple for multiple in groups for row in groups[multiple].tolist()}
        hits = zip(lines.tolist(), map(multiples.get, rows.tolist(), repeat(1)), strict=True)
        for (stake, hit), times in Counter(zip(stakes.tolist(), hits, strict=True)).items():
            staked = log.assumptions._replace(wagers={key: Fraction(stake, UNIT)})
            net += times * net_of(staked, [hit])
    return net


def _luck_of(
    stakes: Stakes, net: Fraction, log: Log, bettor: str | None, placed: AsPlaced | str
) -> Luck:
    if len(stakes) > MAX_SETS_OF_STAKES:
        raise LimitError(f"the limit is {MAX_SETS_OF_STAKES:,} different stakes. Round them.")
    assumptions = log.assumptions
    chosen = {key: assumptions.bets[key] for wagers in stakes for key, _ in wagers}
    bets = read_bets(chosen, assumptions.game, assumptions.shoe.detail)
    assumptions = assumptions._replace(bets=bets, terms=assumptions.terms._replace(stake=None))
    for key, bet in bets.items():
        check_playable(key, bet, assumptions.tableau, assumptions.terms, assumptions.game)

    @cache
    def hits_of_these(keys: tuple[str, ...]) -> Weights:
        """Count the ways that these bets can end together, given that all were offered."""
        hits = counted_hits(keys, assumptions).items()
        return {key: ways for key, ways in hits if all(line != NOT_OFFERED for line, _ in key[1])}

    groups = []
    total_staked = expectation = variance = Fraction(0)
    for wagers, coups in stakes.items():
        staked = assumptions._replace(wagers={key: Fraction(size, UNIT) for key, size in wagers})
        endings = hits_of_these(tuple(staked.wagers)).items()
        payoff = Payoff((net_of(staked, hits), ways) for (_, hits), ways in endings)
        groups.append((payoff, coups))
        total_staked += coups * sum(staked.wagers.values())
        expectation += coups * payoff.mean
        variance += coups * payoff.variance
    return Luck(
        assumptions,
        bettor,
        stakes.total(),
        total_staked,
        net,
        expectation,
        variance,
        *tails(groups, net),
        {key: bet_odds(key, assumptions).house_edge for key in bets},
        None if isinstance(placed, str) else placed,
        placed if isinstance(placed, str) else None,
        log.how_read,
    )


QUESTION = Question(
    "luck",
    luck,
    help="A log with every coup's cards and a shoe id also shows what the bets were worth as"
    " placed.",
    examples={
        "Was this patron just lucky?": "patron.csv",
        "How likely was this win?": "tally.csv --result 1500000",
    },
)
