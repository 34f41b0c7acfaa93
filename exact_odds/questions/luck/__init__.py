"""How likely a patron's result was, and whether skill shows."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from typing import Unpack

import numpy as np

from exact_odds.bets.bet import NOT_OFFERED
from exact_odds.bets.payoff import Payoff
from exact_odds.errors import InputError, LimitError, NoEffectWarning, warn
from exact_odds.game.shoe import Shoe
from exact_odds.logs import Log, LogSource, about_log, read_log
from exact_odds.logs.cells import NO_AMOUNT, UNIT
from exact_odds.logs.options import (
    LOG,
    READING,
    LogOptions,
    assume_for_a_log,
    reading_taken_from,
    warn_of_idle_terms,
)
from exact_odds.logs.wagers import Wagers
from exact_odds.options import BETS, CHIPS, GAME, STAKE, Option
from exact_odds.pricing.assumptions import Assumptions, check_playable
from exact_odds.pricing.chosen_bets import read_bets
from exact_odds.pricing.line_weights import Weights
from exact_odds.pricing.odds import bet_odds, counted_hits
from exact_odds.pricing.wagers import net_of
from exact_odds.questions import Question
from exact_odds.questions.luck.placed import AsPlaced, as_placed
from exact_odds.questions.luck.result import Luck
from exact_odds.reading.numbers import Number, read_number
from exact_odds.reading.shoes import ShoeSource
from exact_odds.sessions.sums import tails
from exact_odds.wording import Phrase, counted, listed

TOPIC = "Plan or judge a session"

MAX_SETS_OF_STAKES = 50_000

Stakes = Counter[tuple[tuple[str, Fraction], ...]]  # how many coups had each set of wagers

_FILE = LOG.but(
    metavar="FILE",
    help="A log with bets and stakes, or a tally with the columns bet, stake and coups.",
)
_RESULT = Option("result", "Result", "NET", "The patron's net; by default, the log's.", read_number)
_BETTOR: Option[str] = Option(
    "bettor", "Bettor", "NAME", "Which seat or patron, if the log has several."
)
_STAKE = STAKE.but(help="The stake on every bet, if the log has none.")


def luck(
    log: LogSource,
    *,
    shoe: ShoeSource | None = None,
    result: Number | None = None,
    bettor: str | int | None = None,
    **options: Unpack[LogOptions],
) -> Luck:
    """The chance of a patron's net or more, with the stakes taken as fixed beforehand.

    `log` is a file, a frame or an iterable of mappings: a log of coups, or a tally of stakes.

    >>> found = luck([{"bet": "banker", "stake": 10_000, "coups": 600}], result=400_000)
    >>> f"{found.at_least.decimal:.4%}"
    '2.0839%'
    """
    net, reading = _RESULT.optional(result), reading_taken_from(others := dict(options))
    read = read_log(log, reading, assume_for_a_log(shoe, others), needs_coups=False)
    with about_log(log):
        wagers = _wagers_of(read, bettor)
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
    chosen = options.get("bets")
    if chosen and staked.keys().isdisjoint(read_bets(chosen, Shoe.from_decks(1), read.coups.game)):
        warn(Phrase("{bets} has no effect: the log has no such bet."), NoEffectWarning)
    name = None if bettor is None else str(bettor)
    return _luck_of(_stakes_in(read, wagers), net, read, name, placed)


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
    stakes: Stakes,
    net: Fraction,
    log: Log,
    bettor: str | None,
    placed: AsPlaced | str,
) -> Luck:
    if len(stakes) > MAX_SETS_OF_STAKES:
        raise LimitError(f"the limit is {MAX_SETS_OF_STAKES:,} different stakes. Round them.")
    assumptions = log.assumptions
    keys = dict.fromkeys(key for wagers in stakes for key, _ in wagers)
    bets = read_bets(
        {key: assumptions.bets.get(key, key) for key in keys}, assumptions.shoe, assumptions.game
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
    [_FILE, _RESULT, _BETTOR, *READING, *GAME, *BETS, _STAKE, *CHIPS],
    help="A log with every coup's cards and a shoe id also shows what the bets were worth as"
    " placed.",
    examples=["patron.csv", "tally.csv --result 1500000"],
)
