"""The chance of a run."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Unpack

from exact_odds.bets.expression import FALSE, first_match
from exact_odds.document.assumed import AFRESH, document_on
from exact_odds.document.blocks import Block, Document, Fact, Facts, data_of, shown
from exact_odds.document.bounded import figure_records, how_likely
from exact_odds.document.figures import Share, Style
from exact_odds.document.result import Result
from exact_odds.enclosed import Enclosed
from exact_odds.errors import InputError, warn
from exact_odds.options import CONDITION, COUP, COUPS, EXACT, GAME, TEXT, Option, whole
from exact_odds.pricing.assumptions import Assumptions, CoupOptions, assume
from exact_odds.pricing.events import read_event
from exact_odds.pricing.odds import ways_of
from exact_odds.questions import Question
from exact_odds.reading.shoes import ShoeSource
from exact_odds.sessions.runs import MAX_COUPS, runs
from exact_odds.wording import Phrase

TOPIC = "Plan or judge a session"

_LENGTH = Option(
    "length",
    "Length",
    "K",
    "A run has at least this many coups.",
    whole(1, MAX_COUPS),
    required=True,
)
_COUPS = COUPS.but(reader=whole(1, MAX_COUPS), required=True)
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
    condition: str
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
        ignored = self.ignore and f"{self.ignore}, which neither extends nor breaks a run"
        stated = [
            Fact("condition", "Condition", self.condition),
            Fact("ignore", "Ignore", self.ignore, ignored),
            Fact("length", "Length", self.length, f"{self.length:,}"),
            Fact("coups", "Coups", self.coups, f"{self.coups:,}"),
            AFRESH,
        ]
        data = data_of(facts)
        blocks: list[Block] = [answer, Facts(pairs)]
        return document_on(self.assumptions, data, blocks, figure_records(data), more=stated)


def streak(
    shoe: ShoeSource | None = None,
    *,
    condition: str,
    length: int | str,
    coups: int | str,
    ignore: str | None = None,
    exact: bool = False,
    **options: Unpack[CoupOptions],
) -> Streak:
    """The chance of a run of `length` or more coups that meet `condition`, within `coups`.

    A coup that meets `ignore` counts toward `coups`, but neither extends nor breaks a run.

    >>> found = streak(condition="banker.wins", length=8, coups=80, ignore="tie")
    >>> f"{found.probability.decimal:.4%}"
    '13.5059%'
    """
    needed, dealt = _LENGTH.read(length), _COUPS.read(coups)
    assumptions = assume(shoe, options, CoupOptions)
    event = read_event(condition, assumptions, "condition")
    skipped = None if ignore is None else read_event(ignore, assumptions, "ignore")
    kind = first_match([skipped.expression if skipped else FALSE, event.expression])
    ways = ways_of([kind], assumptions)
    ignored, extends = (Fraction(ways.get((at,), 0), sum(ways.values())) for at in (0, 1))
    if ignored == 1:
        raise InputError(
            Phrase("{ignore} holds on every coup, so there is nothing to count. Narrow it.")
        )
    if (
        ignored
        and not extends
        and ways_of([first_match([event.expression])], assumptions).get((0,))
    ):
        warn(
            Phrase(
                "{ignore} holds on every coup that meets the condition, so no run starts. Narrow"
                " it."
            )
        )
    figures = runs(extends, ignored, needed, dealt, exact=exact)
    text = skipped.text if skipped else None
    return Streak(assumptions, event.text, text, needed, dealt, extends, ignored, *figures)


QUESTION = Question(
    "streak",
    streak,
    [CONDITION, _LENGTH, _COUPS, _IGNORE, *GAME, *COUP, EXACT],
    examples=[
        "banker.wins --length 8 --coups 80 --ignore tie",
    ],
)
