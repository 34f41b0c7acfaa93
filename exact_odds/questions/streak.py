"""The chance of a run, or the edge of a bet on one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Unpack

from exact_odds.bets.bet import LOSE, REMAINDER
from exact_odds.bets.condition import Condition
from exact_odds.bets.expression import FALSE, apply, first_match, negation
from exact_odds.bets.facts import how_many
from exact_odds.document.assumed import AFRESH, document_on
from exact_odds.document.blocks import Block, Document, Fact, Facts, Table, data_of, shown
from exact_odds.document.bounded import figure_records, how_likely
from exact_odds.document.figures import Chance, Figure, Fine, Share, Style, payout_text
from exact_odds.document.result import Result
from exact_odds.enclosed import Enclosed
from exact_odds.errors import InputError, warn
from exact_odds.options import CONDITION, COUP, COUPS, EXACT, GAME, TEXT, Option, whole
from exact_odds.pricing.assumptions import Assumptions, CoupOptions, assume
from exact_odds.pricing.events import read_event
from exact_odds.pricing.odds import BetOdds, LineOdds, ways_of
from exact_odds.questions import Question
from exact_odds.questions.edges.result import favor_notes, line_data, statistics
from exact_odds.questions.paytable import statistics_facts
from exact_odds.reading.cards import split_labelled
from exact_odds.reading.numbers import Number, read_integer, read_payout
from exact_odds.reading.shoes import ShoeSource
from exact_odds.sessions.runs import MAX_COUPS, runs
from exact_odds.wording import Phrase, quoted

TOPIC = "Plan or judge a session"

MAX_CONDITIONS, LONGEST_PAID = 10, 100


def _read_pays(written: object) -> dict[int, Fraction]:
    pairs, rest = (
        (list(written.items()), "")
        if isinstance(written, Mapping)
        else split_labelled(str(written))
    )
    pays = {read_integer(length, 1, LONGEST_PAID): read_payout(win) for length, win in pairs}
    if rest or not pays or len(pays) < len(pairs):
        raise InputError(
            f'{quoted(written)} does not give each length one payout. Write "4=10 5=15".'
        )
    return dict(sorted(pays.items()))


_CONDITIONS = CONDITION.but(
    metavar="CONDITION...",
    help=f"{CONDITION.help} With several, a run of any one.",
    repeatable=True,
    types=("string", "array"),
)
_PAYS = Option(
    "pays",
    "Pays",
    "TABLE",
    'Prices a bet on the next run, by length and to 1: "4=10 5=15".',
    _read_pays,
    types=("string", "object"),
)
_LENGTH = Option(
    "length",
    "Length",
    "K",
    "A run has at least this many coups.",
    whole(1, MAX_COUPS),
)
_COUPS = COUPS.but(reader=whole(1, MAX_COUPS))
_IGNORE: Option[str] = Option(
    "ignore",
    "Ignore",
    "CONDITION",
    "Coups that neither extend nor break a run, usually tie.",
    types=TEXT,
)


@dataclass(frozen=True)
class Streak(Result):
    assumptions: Assumptions
    condition: str | list[str]
    ignore: str | None
    length: int
    coups: int
    per_coup: Fraction  # the chance that one coup extends a run
    ignored: Fraction  # the chance that one coup meets `ignore`
    probability: Enclosed
    expected_runs: Enclosed

    def document(self, style: Style) -> Document:
        facts = [
            Fact("probability", "Probability", Share(self.probability)),
            Fact("expected_runs", "Expected runs, a longer one counting once", self.expected_runs),
            Fact("per_coup", "A coup extends a run", Share(self.per_coup)),
        ]
        pairs = list(shown(facts).pairs)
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
        data = data_of(facts)
        blocks: list[Block] = [answer, Facts(pairs)]
        return document_on(self.assumptions, data, blocks, figure_records(data), more=stated)


@dataclass(frozen=True)
class StreakBet(Result):
    """A bet on the run that starts with the next coup, as `bets["streak"]`."""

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
    return [
        Fact("condition", "Condition", condition, text),
        Fact(
            "ignore",
            "Ignore",
            ignore,
            ignore and f"{ignore}, which neither extends nor breaks a run",
        ),
    ]


def streak(
    shoe: ShoeSource | None = None,
    *,
    condition: str | Sequence[str],
    length: int | str | None = None,
    coups: int | str | None = None,
    pays: str | Mapping[Any, Number] | None = None,
    ignore: str | None = None,
    exact: bool = False,
    **options: Unpack[CoupOptions],
) -> Streak | StreakBet:
    """The chance of a run of `length` or more coups that meet `condition`, within `coups`.

    A coup that meets `ignore` counts toward `coups`, but neither extends nor breaks a run. With
    `pays` instead, the longest length that the next run reaches pays, and a shorter run loses.

    >>> found = streak(condition="banker.wins", length=8, coups=80, ignore="tie")
    >>> f"{found.probability.decimal:.4%}"
    '13.5059%'
    """
    needed, dealt, paid = _LENGTH.optional(length), _COUPS.optional(coups), _PAYS.optional(pays)
    if (needed or dealt) if paid else not (needed and dealt):
        raise InputError.phrased("give both {length} and {coups}; or, for a bet, {pays} alone.")
    assumptions = assume(shoe, options, CoupOptions)
    written: Sequence[Any] = condition if isinstance(condition, list | tuple) else [condition]
    if not 1 <= len(written) <= MAX_CONDITIONS:
        raise InputError.phrased("{condition}: give from 1 to {}.", MAX_CONDITIONS)
    events = [read_event(each, assumptions, "condition") for each in written]
    skipped = None if ignore is None else read_event(ignore, assumptions, "ignore")
    ignored, extends = _chances(events, skipped, assumptions)
    texts = [event.text for event in events] if events[1:] else events[0].text
    stated = assumptions, texts, skipped.text if skipped else None
    if paid:
        return StreakBet(
            *stated, {"streak": _bet([each / (1 - ignored) for each in extends], paid)}
        )
    assert needed and dealt
    figures = runs(extends, ignored, needed, dealt, exact=exact)
    return Streak(*stated, needed, dealt, sum(extends, Fraction(0)), ignored, *figures)


def _chances(
    events: Sequence[Condition], skipped: Condition | None, assumptions: Assumptions
) -> tuple[Fraction, list[Fraction]]:
    """That a coup is ignored; and that it is not, and meets each condition."""
    met = [event.expression for event in events]
    clash = apply("lt", 1, how_many(met))
    ways = ways_of(
        [first_match([skipped.expression if skipped else FALSE, clash, *met])], assumptions
    )
    ignored, both, *extends = (
        Fraction(ways.get((at,), 0), sum(ways.values())) for at in range(len(met) + 2)
    )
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
            warn(
                Phrase(
                    "{ignore} holds on every coup that meets {}, so no such run starts. Narrow it.",
                    quoted(event.text),
                )
            )
    return ignored, extends


def _bet(extends: Sequence[Fraction], pays: Mapping[int, Fraction]) -> BetOdds:
    lines, longer, reached = [], None, Fraction(0)
    for length in reversed([*pays]):
        chance = sum((each**length for each in extends), Fraction(0))
        span = " or more" if longer is None else f" to {longer - 1}" if longer > length + 1 else ""
        lines.append(LineOdds(f"A run of {length}{span}", pays[length], None, chance - reached))
        longer, reached = length, chance
    return BetOdds((*lines, LineOdds(REMAINDER, LOSE, None, 1 - reached)), Fraction(1))


QUESTION = Question(
    "streak",
    streak,
    [_CONDITIONS, _LENGTH, _COUPS, _PAYS, _IGNORE, *GAME, *COUP, EXACT],
    examples=[
        "banker.wins --length 8 --coups 80 --ignore tie",
        "banker.wins player.wins --length 10 --coups 81 --ignore tie",
        'banker.wins --pays "4=10 5=15 6=25 7=40 8=60 9=150 10=250"',
    ],
)
