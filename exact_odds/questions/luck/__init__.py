"""How likely a patron's result was, and whether skill shows."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from typing import Unpack, cast

from exact_odds.bets.bet import NOT_OFFERED
from exact_odds.bets.payoff import Payoff
from exact_odds.errors import InputError, LimitError, NoEffectWarning, warn
from exact_odds.options import BETS, CHIPS, GAME, STAKE, Option
from exact_odds.pricing.assumptions import Assumptions, check_playable
from exact_odds.pricing.chosen_bets import read_bets
from exact_odds.pricing.line_weights import Weights
from exact_odds.pricing.odds import bet_odds, counted_hits
from exact_odds.pricing.wagers import net_of
from exact_odds.questions import Question
from exact_odds.questions.audit import LogOptions, assume_for_a_log
from exact_odds.questions.audit.logs import LogSource, opened_rows
from exact_odds.questions.audit.logs.cells import UNIT
from exact_odds.questions.audit.logs.log import Log
from exact_odds.questions.audit.logs.options import LOG, READING, layout_of, reading_taken_from
from exact_odds.questions.audit.trials import replayed
from exact_odds.questions.audit.wagers import Wagers
from exact_odds.questions.luck.placed import AsPlaced, as_placed
from exact_odds.questions.luck.result import Luck
from exact_odds.questions.luck.stakes import Stakes, stakes_in, wagers_of
from exact_odds.questions.luck.tally import tally_or_log
from exact_odds.reading.numbers import Number, read_number
from exact_odds.reading.shoes import ShoeSource
from exact_odds.sessions.sums import tails
from exact_odds.wording import Phrase, counted

TOPIC = "Plan or judge a session"

MAX_SETS_OF_STAKES = 50_000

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

    `log` is a file or an iterable of mappings: a log of coups, or a tally of stakes.

    >>> found = luck([{"bet": "banker", "stake": 10_000, "coups": 600}], result=400_000)
    >>> f"{found.at_least.decimal:.4%}"
    '2.0839%'
    """
    net, reading = _RESULT.optional(result), reading_taken_from(others := dict(options))
    assumptions = assume_for_a_log(shoe, others)
    layout = layout_of(reading, assumptions)
    placed: AsPlaced | str = "the file shows no cards"
    with opened_rows(list(log) if isinstance(log, Iterator) else log, tally_or_log) as read:
        if not isinstance(first := read(layout), Log):
            stakes, listed_net = first.of(bettor)
            if (net := listed_net if net is None else net) is None:
                raise InputError(
                    Phrase(
                        "it shows no cards or winners, and no profit on every row. Give the"
                        " patron's net with {result}, or name those columns with {columns}."
                    )
                )
            if assumptions.terms.stake:
                raise InputError(Phrase("it has its own stakes. Drop {stake}."))
        else:
            replay = replayed(
                lambda again: cast(Log, first if again is layout else read(again)),
                layout,
                assumptions,
                can_reread=True,
            )
            book = replay.settlement.book
            wagers, assumptions = wagers_of(book, layout, bettor), book.assumptions
            stakes = stakes_in(book, wagers)
            net = _net_by_the_paytables(wagers, assumptions) if net is None else net
            placed = as_placed(book, wagers) if wagers else placed
            for idle in (each for each in book.log.warnings if isinstance(each, NoEffectWarning)):
                warn(idle.problem, NoEffectWarning)
            if replay.faults:
                warn(
                    f"the log has {counted(len(replay.faults), 'fault')}, which an audit lists."
                    " Its bets are settled here by the cards and the paytables, whatever was paid."
                )
        if not stakes:
            raise InputError("it holds no bet with a stake. Check the file.")
    return _luck_of(stakes, net, assumptions, None if bettor is None else str(bettor), placed)


def _net_by_the_paytables(wagers: Sequence[Wagers], assumptions: Assumptions) -> Fraction:
    net = Fraction(0)
    for key, _, stakes, lines in wagers:
        for (stake, line), times in Counter(
            zip(stakes.tolist(), lines.tolist(), strict=True)
        ).items():
            net += times * net_of(
                assumptions._replace(wagers={key: Fraction(stake, UNIT)}), [(line, 1)]
            )
    return net


def _luck_of(
    stakes: Stakes,
    net: Fraction,
    assumptions: Assumptions,
    bettor: str | None,
    placed: AsPlaced | str,
) -> Luck:
    if len(stakes) > MAX_SETS_OF_STAKES:
        raise LimitError(f"the limit is {MAX_SETS_OF_STAKES:,} different stakes. Round them.")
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
    )


QUESTION = Question(
    "luck",
    luck,
    [_FILE, _RESULT, _BETTOR, *READING, *GAME, *BETS, _STAKE, *CHIPS],
    help="A log with every coup's cards and a shoe id also shows what the bets were worth as"
    " placed.",
    examples=["patron.csv", "tally.csv --result 1500000"],
)
