"""The `advantage` command: the best bet for someone who knows something about the next cards."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import prod
from typing import Annotated

from exact_odds.bets.bet import NOT_OFFERED, Hit
from exact_odds.bets.condition import Knowledge, Known, parse_knowledge
from exact_odds.bets.expression import require_detail
from exact_odds.bets.settlement import Payoff
from exact_odds.document import Block, Document, Fact, Facts, Result, Table, figures_data
from exact_odds.document.assumed import document_on
from exact_odds.document.figures import Figure, Numeral, Share, Style
from exact_odds.engine import bundles
from exact_odds.engine.totals import Values
from exact_odds.errors import LimitError, about, located
from exact_odds.options import Option, as_list, taking
from exact_odds.options.shared import OddsOptions
from exact_odds.pricing.assumptions import Assumptions, assume
from exact_odds.pricing.odds import counted_hits, ways_of
from exact_odds.questions import Question
from exact_odds.wording import Phrase, quoted

_MOST_CASES_SHOWN = 20
_MOST_BETS_SHOWN = 4
_NOTHING_KNOWN = "Only the shoe is known here. For a known card, add {knowing:card1.value}."
_NOTHING_LEARNED = (
    "What is known is the same on every coup, so it tells nothing. To know whether the first card"
    " is a 9, write {knowing:card1.value == 9}."
)
MAX_CASES = 30_000
MAX_EXPECTATIONS = 200_000  # cases times bets


@dataclass(frozen=True)
class Case:
    """The odds in one state of knowledge. If no bet is favorable, `best` is None and `kelly` 0."""

    known: tuple[Known, ...]
    probability: Annotated[Fraction, Share]
    expectations: Annotated[Mapping[str, Fraction], Share]
    best: str | None
    kelly: Annotated[float, Share]


@dataclass(frozen=True)
class Advantage(Result):
    """What knowledge gains per coup dealt, with one unit on the best bet when it is favorable."""

    assumptions: Assumptions
    knowing: tuple[str, ...]
    expectation: Annotated[Fraction, Share]
    bet_frequency: Annotated[Fraction, Share]
    cases: Annotated[tuple[Case, ...], "Cases"]

    def document(self, style: Style) -> Document:
        gain, frequency = Share(self.expectation), Share(self.bet_frequency)
        only = self.cases[0]
        if not self.expectation:
            answer = "No bet favors the bettor, so it is best to sit out."
        elif self.knowing:
            answer = (
                f"With one unit on the best bet wherever it favors the bettor, this knowledge gains"
                f" {style.text(gain)} of a unit per coup dealt. There is a bet on"
                f" {style.text(frequency)} of coups."
            )
        else:
            answer = f"The best bet is {only.best}, which gains {style.text(gain)} of the stake."
        blocks: list[Block] = [answer, *(_cases_blocks(self) if self.knowing else [_ranking(only)])]
        if len(self.cases) == 1:
            blocks += style.hint(_NOTHING_LEARNED if self.knowing else _NOTHING_KNOWN)
        if self.expectation:
            if not self.knowing:
                blocks.append(Facts([("Kelly", Share(only.kelly))]))
            blocks.append("Kelly is the share of a bankroll with the highest expected log growth.")
        data = figures_data(self)
        records = (
            dict(zip(self.knowing, map(_known_text, case["known"]), strict=True))
            | {"probability": case["probability"]}
            | {f"{key}_expectation": value for key, value in case["expectations"].items()}
            | {"best": case["best"], "kelly": case["kelly"]}
            for case in data["cases"]
        )
        stated = [Fact("knowing", "Knowing", self.knowing, "; ".join(self.knowing) or None)]
        return document_on(self.assumptions, data, blocks, records, more=stated)


def _known_text(value: Known) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value is None else Numeral(value) if isinstance(value, int) else value


def _gain(case: Case) -> Fraction:
    return case.probability * case.expectations[case.best] if case.best else Fraction(0)


def _ranking(case: Case) -> Table:
    ranked = sorted(case.expectations.items(), key=lambda item: -item[1])
    return Table(("Bet", "Expectation"), [[key, Share(value)] for key, value in ranked])


def _cases_blocks(result: Advantage) -> list[Block]:
    cases, bets = list(result.cases), list(result.assumptions.bets)
    blocks: list[Block] = []
    if len(cases) > _MOST_CASES_SHOWN:
        cases.sort(key=lambda case: (-_gain(case), -case.probability))
        del cases[_MOST_CASES_SHOWN:]
        blocks.append(
            f"Of {len(result.cases):,} cases, these gain the most. JSON and CSV have them all."
        )
    shows_all = len(bets) <= _MOST_BETS_SHOWN

    def row(case: Case) -> list[Figure]:
        shown = case.expectations.values() if shows_all else [max(case.expectations.values())]
        stake = Share(case.kelly) if case.best else None
        known = ", ".join(map(_known_text, case.known))
        return [known, Share(case.probability), *map(Share, shown), case.best or "sit out", stake]

    headings = bets if shows_all else ["Best expectation"]
    blocks.append(Table(["Known", "Chance", *headings, "Best bet", "Kelly"], list(map(row, cases))))
    if shows_all:
        blocks.append("Under each bet is its expectation: a positive one favors the bettor.")
    by_bet = {key: [case for case in result.cases if case.best == key] for key in bets}
    shares: list[list[Figure]] = [
        [key, Share(sum(case.probability for case in best_on)), Share(sum(map(_gain, best_on)))]
        for key, best_on in by_bet.items()
        if best_on
    ]
    return [*blocks, Table(("Bet", "Best on", "Gain per coup"), shares)] if shares else blocks


class AdvantageOptions(OddsOptions):
    knowing: Option[str | Iterable[str], Sequence[str]] = Option(
        "Knowing",
        "EXPRESSION",
        'What the bettor knows: card1.value, "card1.value >= 6".',
        as_list,
        default=(),
        repeatable=True,
    )


@taking(AdvantageOptions)
def advantage(options: AdvantageOptions) -> Advantage:
    """Rank the bets for a bettor who knows the value of each expression, and may sit out.

    >>> case = advantage(knowing="card1.value >= 6").cases[1]
    >>> case.known, case.best, f"{float(case.expectations['player']):.4%}", f"{case.kelly:.4%}"
    ((True,), 'player', '11.7357%', '13.0657%')
    """
    assumptions = assume(options)
    knowledge = [_read(text, assumptions) for text in options.knowing]
    weights = _weights_by_case(knowledge, assumptions)
    first, terms = next(iter(assumptions.bets)), assumptions.terms
    total = sum(hits[first].total() for hits in weights.values())
    cases, placed = [], Fraction(0)
    for values, hits in sorted(weights.items()):
        payoffs = {
            key: terms.payoff(bet, hits[key], per_coup=True)
            for key, bet in assumptions.bets.items()
        }
        expectations = {key: payoff.mean for key, payoff in payoffs.items()}
        best: str | None = max(expectations, key=expectations.__getitem__)
        probability, kelly = Fraction(hits[first].total(), total), 0.0
        if best and expectations[best] > 0:
            placed += probability * (1 - Fraction(hits[best][NOT_OFFERED, 1], hits[best].total()))
            kelly = kelly_stake(payoffs[best])
        else:
            best = None
        known = tuple(fact.meaning(value) for fact, value in zip(knowledge, values, strict=True))
        cases.append(Case(known, probability, expectations, best, kelly))
    stated, gain = tuple(fact.text for fact in knowledge), sum(map(_gain, cases), Fraction(0))
    return Advantage(assumptions, stated, gain, placed, tuple(cases))


def _read(text: object, assumptions: Assumptions) -> Knowledge:
    with located(Phrase("{knowing} {}", quoted(text))):
        knowledge = parse_knowledge(text, assumptions.game)
        require_detail(knowledge.expression, assumptions.shoe.detail)
    return knowledge


def _weights_by_case(
    knowledge: list[Knowledge], assumptions: Assumptions
) -> dict[Values, dict[str, Counter[Hit]]]:
    """Weigh each hit of each bet, for each combination of values that may be known."""
    known = [fact.expression for fact in knowledge]
    selectors = {key: b.selector for key, b in assumptions.bets.items() if not b.multipliers}
    multiplied = [[key] for key in assumptions.bets if key not in selectors]
    most = min(MAX_CASES, MAX_EXPECTATIONS // len(assumptions.bets))
    weights: dict[Values, dict[str, Counter[Hit]]] = defaultdict(lambda: defaultdict(Counter))
    with about("knowing"):
        # Too many cases show soonest in the fewest expressions that could make them.
        for some in (known[:size] for size in range(1, len(known) + 1)):
            at_most = prod(expression.high - expression.low + 1 for expression in some)
            if at_most > most and (cases := len(ways_of(some, assumptions))) > most:
                raise LimitError(
                    f"that makes {cases:,} cases or more, and with these bets the limit is"
                    f" {most:,}. Name fewer cards, or group values, as in 'card1.value >= 6'."
                )
        for keys in bundles(selectors) + multiplied:
            for (values, hits), weight in counted_hits(keys, assumptions, known).items():
                case = weights[values]
                for key, hit in zip(keys, hits, strict=True):
                    case[key][hit] += weight
    return weights


def kelly_stake(payoff: Payoff) -> float:
    """Find the share of a bankroll, at most all of it, with the highest expected log growth."""
    chances = [(float(net), weight / payoff.total) for net, weight in payoff.weights.items() if net]
    worst, best = min(chances)[0], max(chances)[0]
    low, high = 0.0, 1 / max(1, -worst)
    if worst > 0:
        return high
    if len(chances) == 2:
        return min(high, float(payoff.mean) / (-worst * best * sum(p for _, p in chances)))
    # The slope of the growth is the mean, less a sum of positive terms, so no digits cancel.
    mean = float(payoff.mean)
    while high - low > 1e-15 * high:
        stake = (low + high) / 2
        rising = mean > stake * sum(chance * net**2 / (1 + stake * net) for net, chance in chances)
        low, high = (stake, high) if rising else (low, stake)
    return (low + high) / 2


QUESTION = Question(
    "advantage",
    advantage,
    help="The bets are ranked for each thing that could be known. The bettor may sit out.",
    examples={
        "What is seeing a card worth?": '--knowing "card1.value >= 6"',
        "Which bet is best on a lopsided shoe?": '--remove "5=20 6=22 7=20" --bet all',
    },
)
