"""How likely a patron's result was, and whether skill shows."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from fractions import Fraction
from functools import cache
from math import sqrt

import numpy as np

from exact_odds.bets.bet import NOT_OFFERED, detail_needed, pays_amounts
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
from exact_odds.pricing.assumptions import Assumptions, check_playable, read_bets
from exact_odds.pricing.line_weights import Weights
from exact_odds.pricing.many_shoes import Pricer
from exact_odds.pricing.odds import bet_odds, counted_hits
from exact_odds.pricing.wagers import net_of
from exact_odds.questions import Question
from exact_odds.reading.numbers import read_number
from exact_odds.sessions.sums import tails
from exact_odds.wording import Phrase, counted, listed

_FEWEST_RAISED = 10
MAX_SETS_OF_STAKES = 50_000

Stakes = Counter[tuple[tuple[str, Fraction], ...]]  # how many coups had each set of wagers


@dataclass(frozen=True)
class BetAsPlaced:
    count: int
    staked: Fraction
    expectation: float


@dataclass(frozen=True)
class AsPlaced:
    expectation: float
    bets: Mapping[str, BetAsPlaced]
    raised: Mapping[str, tuple[Fraction, BetAsPlaced]]  # the best stake from which up bets gain


def as_placed(log: Log, wagers: Sequence[Wagers]) -> AsPlaced | str:
    """Or why it cannot be told. Wins are taken as unrounded."""
    assumptions = log.assumptions._replace(
        bets={each.key: log.assumptions.bets[each.key] for each in wagers},
        terms=log.assumptions.terms._replace(stake=None, chip=None),
    )
    detail = finest(map(detail_needed, assumptions.bets.values()))
    if not log.shows_coups:
        return "the file shows no cards"
    if "shoe" not in log.fields:
        return "the log has no shoe column"
    if assumptions.shoe.infinite:
        return "the infinite shoe never changes"
    if not log.coups.known_to(detail).all():
        return f"some coups lack {BY_VALUE.lacks(detail) or 'their cards'}"
    if any(map(pays_amounts, assumptions.bets.values())):
        return "a bet pays fixed amounts"
    if any(log.lacks_coups_before(each.rows) for each in wagers):
        return "the coups' numbers show that some are missing before a bet"
    if log.order_doubt:
        raise unknown_order(log.order_doubt)
    unseen, coup_of = _unseen(log, detail), np.cumsum(log.coups.is_new) - 1
    if unseen.min() < 0 or unseen.sum(axis=1).min() < DRAW_SIZE:
        return "a shoe in the log deals more cards than the stated shoe holds"
    bets, raised = {}, {}
    for key, rows, stakes, _ in wagers:
        pricer = Pricer(assumptions._replace(bets={key: assumptions.bets[key]}), detail)
        shoes = unseen[coup_of[rows]]
        edges = np.array([edge or 0 for edge in pricer.payoffs(shoes)[key].nearest_edges()])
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


def _unseen(log: Log, detail: Detail) -> Array:
    """The cards left in its shoe before each coup, by label."""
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
    """`edges` has each bet's house edge on the whole shoe."""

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
        facts += [Fact(key, label, each, money(each, style)) for key, label, each in amounts]
        data = data_of(facts) | {
            "at_least": Share(self.at_least),
            "at_most": Share(self.at_most),
            "as_placed": self.as_placed
            and {key: each for key, each in asdict(self.as_placed).items() if key != "raised"},
        }
        words = list(self.in_words(style))
        blocks: list[Block] = [*words, *self.how_read.in_words(), shown(facts)]
        if self.as_placed:
            rows: list[list[Figure]] = [
                [
                    key,
                    bet.count,
                    money(bet.staked, style),
                    Share(bet.expectation / bet.staked),
                    Share(-self.edges[key]),
                ]
                for key, bet in self.as_placed.bets.items()
            ]
            blocks.append(
                Table(("Bet", "Bets", "Staked", "Worth as placed", "Worth at random"), rows)
            )
        stated = [
            Fact("bettor", "Bettor", self.bettor),
            Fact("stakes", "Stakes", "fixed beforehand", "taken as fixed beforehand"),
            AFRESH,
        ]
        return document_on(
            self.assumptions,
            data | {"summary": words} | self.how_read.data(),
            blocks,
            figure_records(data),
            more=stated,
        )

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
        good = {key: each for key, each in good.items() if self.edges[key] >= 0}
        for key, (which, bet) in good.items():
            worth, usual = (
                Style(1).text(Share(x)) for x in (bet.expectation / bet.staked, -self.edges[key])
            )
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
    """The chance of a patron's net or more, with the stakes taken as fixed beforehand.

    `log` is a file, a frame or an iterable of mappings: a log of coups, or a tally of stakes.

    >>> found = luck([{"bet": "banker", "stake": 10_000, "coups": 600}], result=400_000)
    >>> f"{found.at_least.decimal:.4%}"
    '2.0839%'
    """
    read = read_log(options.log, options, assume_for_a_log(options), needs_coups=False)
    with about_log(options.log):
        wagers, net = _wagers_of(read, options.bettor), options.result
        if net is None and read.shows_coups:
            net = _net_by_the_paytables(wagers, read.assumptions)
        elif net is None:
            net = _net_as_logged(read, wagers)
        placed = as_placed(read, wagers)
    if faults := sum(len(each.rows) for each in read.findings):
        warn(
            f"the log has {counted(faults, 'fault')} in its amounts or results (see audit)."
            " Its bets are settled here by the cards and the paytables, whatever was paid."
        )
    staked = {each.key: read.assumptions.bets[each.key] for each in wagers}
    warn_of_idle_terms(options, staked, has_stakes=True)
    if options.bets and staked.keys().isdisjoint(read_bets(options.bets, options.game)):
        warn(Phrase("{bets} has no effect: the log has no such bet."), NoEffectWarning)
    return _luck_of(_stakes_in(read, wagers), net, read, options.bettor, placed)


def _wagers_of(log: Log, bettor: object) -> list[Wagers]:
    """One bettor's. All must be known."""
    log.require_sound_rows()
    if missing := [role for role in log.book.missing if role != "profit"]:
        raise InputError.phrased(
            "name a column with {columns:{}=HEADING}: luck goes by the bets and their stakes,"
            " and the log has no {} column.",
            missing[0],
            listed(missing, "or"),
        )
    is_own = log.rows_of(bettor)
    for finding in log.book.findings:
        if len(rows := finding.only(is_own).rows):
            raise InputError(f"line {log.coups.lines[rows[0]]}: {finding.message(int(rows[0]))}")
    own = (
        (key, [part[is_own[rows]] for part in (rows, *rest)])
        for key, rows, *rest in log.book.wagers
    )
    if not (wagers := [Wagers(key, *parts) for key, parts in own if len(parts[0])]):
        raise InputError("check the file: it holds no bet with a stake.")
    return wagers


def _stakes_in(log: Log, wagers: Sequence[Wagers]) -> Stakes:
    """In a tally, each row stands alone, for as many coups as it says."""
    counts = log.fields.get("coups")
    by_coup: dict[int, Counter[str]] = {}
    for key, rows, stakes, _ in wagers:
        coups = log.coups.first_row[rows] if counts is None else rows
        for coup, stake in zip(coups.tolist(), stakes.tolist(), strict=True):
            by_coup.setdefault(coup, Counter())[key] += stake
    alike: Counter[tuple[tuple[str, int], ...]] = Counter()
    for coup, own in by_coup.items():
        alike[tuple(sorted(own.items()))] += 1 if counts is None else int(counts[coup])
    return Counter(
        {
            tuple((key, Fraction(stake, UNIT)) for key, stake in own): n
            for own, n in alike.items()
            if n
        }
    )


def _net_as_logged(log: Log, wagers: Sequence[Wagers]) -> Fraction:
    rows = np.unique(np.concatenate([each.rows for each in wagers]))
    if "profit" not in log.fields or (profits := log.fields["profit"][rows]).min() == NO_AMOUNT:
        raise InputError.phrased(
            "give the patron's net with {result}, or name its column with {columns}: the log"
            " shows no cards or winners, and not every row has a profit."
        )
    return Fraction(sum(profits.tolist()), UNIT)


def _net_by_the_paytables(wagers: Sequence[Wagers], assumptions: Assumptions) -> Fraction:
    net = Fraction(0)
    for key, _, stakes, lines in wagers:
        alike = Counter(zip(stakes.tolist(), lines.tolist(), strict=True))
        for (stake, line), times in alike.items():
            staked = assumptions._replace(wagers={key: Fraction(stake, UNIT)})
            net += times * net_of(staked, [(line, 1)])
    return net


def _luck_of(
    stakes: Stakes, net: Fraction, log: Log, bettor: str | None, placed: AsPlaced | str
) -> Luck:
    if len(stakes) > MAX_SETS_OF_STAKES:
        raise LimitError(f"the limit is {MAX_SETS_OF_STAKES:,} different stakes. Round them.")
    assumptions = log.assumptions
    keys = dict.fromkeys(key for wagers in stakes for key, _ in wagers)
    bets = read_bets(
        {key: assumptions.bets.get(key, key) for key in keys},
        assumptions.game,
        assumptions.shoe.detail,
    )
    assumptions = assumptions._replace(bets=bets, terms=assumptions.terms._replace(stake=None))
    for key, bet in bets.items():
        check_playable(key, bet, assumptions.tableau, assumptions.terms, assumptions.game)

    @cache
    def hits_of_these(keys: tuple[str, ...]) -> Weights:
        """Bets are known to have been placed, so they were offered."""
        found = counted_hits(keys, assumptions).items()
        return {key: ways for key, ways in found if all(line != NOT_OFFERED for line, _ in key[1])}

    groups = []
    for wagers, coups in stakes.items():
        staked = assumptions._replace(wagers=dict(wagers))
        hits = hits_of_these(tuple(staked.wagers)).items()
        groups.append((Payoff((net_of(staked, each), ways) for (_, each), ways in hits), coups))
    return Luck(
        assumptions,
        bettor,
        stakes.total(),
        sum(
            (coups * amount for wagers, coups in stakes.items() for _, amount in wagers),
            Fraction(0),
        ),
        net,
        sum((coups * payoff.mean for payoff, coups in groups), Fraction(0)),
        sum((coups * payoff.variance for payoff, coups in groups), Fraction(0)),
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
    examples=["patron.csv", "tally.csv --result 1500000"],
)
