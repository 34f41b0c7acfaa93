"""The chance of a run, or the edge of a bet on one."""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from decimal import MIN_EMIN, Decimal, localcontext
from fractions import Fraction
from itertools import pairwise
from math import lcm, log10
from typing import Annotated, Any, TypeVar

from exact_odds.bets.bet import LOSE, REMAINDER
from exact_odds.bets.condition import Condition
from exact_odds.bets.expression import FALSE, apply, first_match, negation
from exact_odds.bets.facts import how_many
from exact_odds.document import (
    Block,
    Document,
    Fact,
    Facts,
    Result,
    Table,
    data_of,
    facts_of,
    figures_data,
    shown,
)
from exact_odds.document.analysis import favor_notes, line_data, statistics, statistics_facts
from exact_odds.document.assumed import AFRESH, document_on
from exact_odds.document.bounded import figure_records, how_likely
from exact_odds.document.figures import Chance, Figure, Fine, Share, Style, payout_text
from exact_odds.enclosed import Enclosed, as_decimal
from exact_odds.errors import InputError, LimitError, warn
from exact_odds.options import Option, Whole, Words, as_list, taking, whole
from exact_odds.options.shared import EventOptions, ExactOption, coups_option
from exact_odds.pricing.assumptions import Assumptions, assume_coups
from exact_odds.pricing.odds import EVENT_HELP, BetOdds, read_event, ways_of
from exact_odds.questions import Question
from exact_odds.reading.cards import split_labelled
from exact_odds.reading.numbers import Number, read_integer, read_payout
from exact_odds.wording import Phrase, quoted

MAX_COUPS = 1_000_000
MAX_EXACT_COUPS = 400
_SHORT_COUPS = 100
# An error made on one coup grows at most as the square of the coups after it, and a figure is at
# most the number of coups. So with 60 digits, a million coups err by far less than this.
_DIGITS, _BOUND = 60, Fraction(1, 10**35)

Real = TypeVar("Real", Fraction, Decimal)
MAX_CONDITIONS, LONGEST_PAID = 10, 100


def runs(
    extends: Sequence[Fraction], ignored: Fraction, length: int, coups: int, *, exact: bool = False
) -> tuple[Enclosed, Enclosed]:
    """The chance of a run of `length` or more, and the expected number of such runs.

    Each coup `extends` a run of one kind, is `ignored`, or breaks every run.
    """
    if length > coups or not any(extends):
        return Enclosed(0), Enclosed(0)
    if exact and coups > MAX_EXACT_COUPS:
        digits = round(coups * log10(max(extend.denominator for extend in extends)))
        raise LimitError.phrased(
            "{exact}: the fractions would have about {:,} digits, and the limit for them is {}"
            " coups. Drop it: the bounds are proved.",
            digits,
            MAX_EXACT_COUPS,
        )
    if exact or coups <= _SHORT_COUPS:
        chance, expected = _runs(extends, ignored, length, coups, Fraction)
        return Enclosed(chance), Enclosed(expected)
    with localcontext(prec=_DIGITS, Emin=MIN_EMIN):
        figures = _runs(extends, ignored, length, coups, as_decimal)
        chance, expected = (Fraction(round(figure, 45)) for figure in figures)
    return Enclosed(min(chance, Fraction(1)), _BOUND), Enclosed(expected, _BOUND)


def _runs(
    extends: Sequence[Fraction],
    ignored: Fraction,
    length: int,
    coups: int,
    real: Callable[[Fraction], Real],
) -> tuple[Real, Real]:
    """Compute what `runs` returns, in the kind of number that `real` makes.

    It solves each count of coups with none ignored, and averages over how many are not ignored.
    """
    zero, one = real(Fraction(0)), real(Fraction(1))
    hits = [real(extend / (1 - ignored)) for extend in extends if extend]
    rests = [hit ** (length - 1) for hit in hits]  # of a run, after its first coup
    whole = sum((hit * rest for hit, rest in zip(hits, rests, strict=True)), zero)
    fresh = sum((hit * rest * (one - hit) for hit, rest in zip(hits, rests, strict=True)), zero)
    odds = real((1 - ignored) / ignored) if ignored else zero
    weight = real(ignored) ** coups  # the binomial chance that just so many coups count
    # By kind, with no run as yet: the chance that one began at each recent coup, and is under way.
    began = [deque([zero] * length, maxlen=length) for _ in hits]
    under_way = [zero] * len(hits)
    so_far = chance = expected = zero
    for counted in range(1, coups + 1):
        if ignored:
            weight = weight * odds * (coups - counted + 1) / counted
        else:
            weight = one if counted == coups else zero
        none_yet = one - so_far
        for kind, hit in enumerate(hits):
            began[kind].append(hit * (none_yet - under_way[kind]))
            completed = began[kind][0] * rests[kind]
            under_way[kind], so_far = hit * none_yet - completed, so_far + completed
        if counted >= length:
            chance += weight * so_far
            expected += weight * (whole + fresh * (counted - length))
    return chance, expected


def _read_pays(written: object) -> dict[int, Fraction]:
    if isinstance(written, Mapping):
        pairs, rest = list(written.items()), ""
    else:
        pairs, rest = split_labelled(str(written))
    pays = {read_integer(length, 1, LONGEST_PAID): read_payout(win) for length, win in pairs}
    if rest or not pays or len(pays) < len(pairs):
        raise InputError(
            f'{quoted(written)} does not give each length one payout. Write "4=10 5=15".'
        )
    return dict(sorted(pays.items()))


class StreakOptions(EventOptions, ExactOption):
    condition: Option[str | Sequence[str], Sequence[str]] = Option(
        "Condition",
        "CONDITION...",
        f"{EVENT_HELP} With several, a run of any one.",
        as_list,
        required=True,
        positional=True,
        repeatable=True,
    )
    length: Whole = Option(
        "Length", "K", "A run has at least this many coups.", whole(1, MAX_COUPS)
    )
    coups: Whole = coups_option("How many coups are dealt.", MAX_COUPS)
    pays: Option[str | Mapping[Any, Number], Mapping[int, Fraction] | None] = Option(
        "Pays",
        "TABLE",
        'Prices a bet on the next run, by length and to 1: "4=10 5=15".',
        _read_pays,
    )
    ignore: Words = Option(
        "Ignore", "CONDITION", "Coups that neither extend nor break a run, usually tie."
    )


@dataclass(frozen=True)
class Streak(Result):
    assumptions: Assumptions
    condition: str | list[str]
    ignore: str | None
    length: int
    coups: int
    probability: Annotated[Enclosed, "Probability", Share]
    expected_runs: Annotated[Enclosed, "Expected runs, a longer one counting once"]
    per_coup: Annotated[Fraction, "A coup extends a run", Share]
    ignored: Fraction  # the chance that one coup meets `ignore`

    def document(self, style: Style) -> Document:
        pairs = list(shown(facts_of(self)).pairs)
        if self.ignore:
            pairs.append(("A coup is ignored", Share(self.ignored)))
            pairs.append(("A coup breaks a run", Share(1 - self.per_coup - self.ignored)))
        answer = (
            f"A run of {self.length:,} or more within {self.coups:,} coups has a chance of"
            f" {how_likely(self.probability, style)}."
        )
        stated = [
            *_stated(self.condition, self.ignore),
            Fact("length", "Length", self.length, f"{self.length:,}"),
            Fact("coups", "Coups", self.coups, f"{self.coups:,}"),
            AFRESH,
        ]
        data = figures_data(self)
        blocks: list[Block] = [answer, Facts(pairs)]
        return document_on(self.assumptions, data, blocks, figure_records(data), more=stated)


@dataclass(frozen=True)
class StreakBet(Result):
    """The odds of a bet on the run that starts with the next coup. They are `bets["streak"]`."""

    assumptions: Assumptions
    condition: str | list[str]
    ignore: str | None
    bets: Mapping[str, BetOdds]

    def document(self, style: Style) -> Document:
        odds = self.bets["streak"]
        lines = list(map(line_data, odds.lines))
        rows: list[list[Figure]] = [
            [line.name, payout_text(line.pays), Chance(line.probability), Fine(line.contribution)]
            for line in odds.lines
        ]
        table = Table(("Line", "Pays", "Probability", "Contribution"), rows)
        blocks: list[Block] = [table, Facts(statistics_facts(odds)), *favor_notes(self.bets, style)]
        figures = data_of(statistics(odds))
        data = {"bets": {"streak": figures | {"lines": lines}}}
        records = ({"bet": "streak", **line, **figures} for line in lines)
        stated = [*_stated(self.condition, self.ignore), AFRESH]
        return document_on(self.assumptions, data, blocks, records, more=stated)


def _stated(condition: str | list[str], ignore: str | None) -> list[Fact]:
    text = condition if isinstance(condition, str) else f"a run of {'; or of '.join(condition)}"
    note = ignore and f"{ignore}, which neither extends nor breaks a run"
    return [Fact("condition", "Condition", condition, text), Fact("ignore", "Ignore", ignore, note)]


@taking(StreakOptions)
def streak(options: StreakOptions) -> Streak | StreakBet:
    """The chance of a run of `length` or more coups that meet `condition`, within `coups`.

    A coup that meets `ignore` counts toward `coups`, but neither extends nor breaks a run. With
    `pays` instead, the longest length that the next run reaches pays, and a shorter run loses.

    >>> run = streak(condition="banker.wins", length=8, coups=80, ignore="tie")
    >>> f"{run.probability.decimal:.4%}"
    '13.5059%'
    """
    needed, dealt, paid = options.length, options.coups, options.pays
    if (needed or dealt) if paid else not (needed and dealt):
        raise InputError.phrased("give both {length} and {coups}; or, for a bet, {pays} alone.")
    assumptions, written, ignore = assume_coups(options), options.condition, options.ignore
    if not 1 <= len(written) <= MAX_CONDITIONS:
        raise InputError.phrased("{condition}: give from 1 to {} conditions.", MAX_CONDITIONS)
    events = [read_event(text, assumptions, "condition") for text in written]
    skipped = None if ignore is None else read_event(ignore, assumptions, "ignore")
    ignored, extends = _chances(events, skipped, assumptions)
    texts = [event.text for event in events] if events[1:] else events[0].text
    stated = assumptions, texts, skipped.text if skipped else None
    if paid:
        odds = _bet([chance / (1 - ignored) for chance in extends], paid)
        return StreakBet(*stated, {"streak": odds})
    assert needed and dealt
    figures = runs(extends, ignored, needed, dealt, exact=options.exact)
    return Streak(*stated, needed, dealt, *figures, sum(extends, Fraction(0)), ignored)


def _chances(
    events: Sequence[Condition], skipped: Condition | None, assumptions: Assumptions
) -> tuple[Fraction, list[Fraction]]:
    """Find the chance that a coup is ignored, and that it counts and meets each condition."""
    met = [event.expression for event in events]
    clash = apply("lt", 1, how_many(met))
    first_met = first_match([skipped.expression if skipped else FALSE, clash, *met])
    ways = ways_of([first_met], assumptions)
    total = sum(ways.values())
    ignored, both, *extends = (Fraction(ways.get((at,), 0), total) for at in range(len(met) + 2))
    if both:
        raise InputError.phrased(
            "{condition}: one coup can meet two of these. Make them exclusive, or ask of each"
            " alone."
        )
    if ignored == 1:
        raise InputError.phrased(
            "{ignore} holds on every coup, so there is nothing to count. Narrow it."
        )
    for event, chance in zip(events, extends, strict=True):
        if ignored and not chance and ways_of([negation(event.expression)], assumptions).get((0,)):
            words = "{ignore} holds on every coup that meets {}, so no such run starts. Narrow it."
            warn(Phrase(words, quoted(event.text)))
    return ignored, extends


def _bet(extends: Sequence[Fraction], pays: Mapping[int, Fraction]) -> BetOdds:
    names, reached, longer = [], [Fraction(0)], None
    for length in reversed([*pays]):
        span = " or more" if longer is None else f" to {longer - 1}" if longer > length + 1 else ""
        names.append(f"A run of {length}{span}")
        reached.append(sum((extend**length for extend in extends), Fraction(0)))
        longer = length
    scale = lcm(*(chance.denominator for chance in reached))
    weights = [int((high - low) * scale) for low, high in pairwise([*reached, Fraction(1)])]
    return BetOdds([*names, REMAINDER], [*reversed([*pays.values()]), LOSE], weights)


QUESTION = Question(
    "streak",
    streak,
    examples={
        "How often do eight Bankers come in a row?": (
            "banker.wins --length 8 --coups 80 --ignore tie"
        ),
        "How often does either hand win ten in a row?": (
            "banker.wins player.wins --length 10 --coups 81 --ignore tie"
        ),
        "What is the edge of a bet on a streak?": (
            'banker.wins --pays "4=10 5=15 6=25 7=40 8=60 9=150 10=250"'
        ),
    },
)
