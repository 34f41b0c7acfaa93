"""The best bet for someone who knows about the next cards."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from fractions import Fraction
from math import prod
from typing import Any, Unpack

from exact_odds.bets.bet import NOT_OFFERED, Hit
from exact_odds.bets.knowledge import Knowledge, parse_knowledge
from exact_odds.bets.payoff import Payoff
from exact_odds.bets.traversal import require_detail
from exact_odds.engine.joint import bundles
from exact_odds.engine.totals import Values
from exact_odds.errors import LimitError, about, located
from exact_odds.options import BETS, COUP, GAME, LIST, MONEY, Option
from exact_odds.pricing.assumptions import Assumptions, Options, assume
from exact_odds.pricing.odds import counted_hits, ways_of
from exact_odds.questions import Question
from exact_odds.questions.advantage.result import Advantage, Case
from exact_odds.reading.shoes import ShoeSource
from exact_odds.wording import Phrase, quoted

TOPIC = "See what skill is worth"

MAX_CASES = 30_000
MAX_EXPECTATIONS = 200_000  # cases times bets

_KNOWING: Option[Any] = Option(
    "knowing",
    "Knowing",
    "EXPRESSION",
    'What the bettor knows: card1.value, "card1.value >= 6".',
    types=LIST,
    repeatable=True,
)


def advantage(
    shoe: ShoeSource | None = None,
    *,
    knowing: str | Iterable[str] | None = None,
    **options: Unpack[Options],
) -> Advantage:
    """Rank the bets for a bettor who knows the value of each expression, and may sit out.

    >>> case = advantage(knowing="card1.value >= 6").cases[1]
    >>> case.known, case.best, f"{float(case.expectations['player']):.4%}", f"{case.kelly:.4%}"
    ((True,), 'player', '11.7357%', '13.0657%')
    """
    assumptions = assume(shoe, options)
    several = isinstance(knowing, Iterable) and not isinstance(knowing, str)
    texts = [] if knowing is None else list(knowing) if several else [knowing]
    knowledge = [_read(text, assumptions) for text in texts]
    weights = _weights_by_case(knowledge, assumptions)
    first, terms = next(iter(assumptions.bets)), assumptions.terms
    total = sum(hits[first].total() for hits in weights.values())
    cases, gain, placed = [], Fraction(0), Fraction(0)
    for values, hits in sorted(weights.items()):
        payoffs = {
            key: terms.payoff(bet, hits[key], per_coup=True)
            for key, bet in assumptions.bets.items()
        }
        expectations = {key: payoff.mean for key, payoff in payoffs.items()}
        best: str | None = max(expectations, key=expectations.__getitem__)
        probability, kelly = Fraction(hits[first].total(), total), 0.0
        if best and expectations[best] > 0:
            gain += probability * expectations[best]
            placed += probability * (1 - Fraction(hits[best][NOT_OFFERED, 1], hits[best].total()))
            kelly = kelly_stake(payoffs[best])
        else:
            best = None
        known = tuple(each.meaning(value) for each, value in zip(knowledge, values, strict=True))
        cases.append(Case(known, probability, expectations, best, kelly))
    stated = tuple(each.text for each in knowledge)
    return Advantage(assumptions, stated, gain, placed, tuple(cases))


def _read(text: object, assumptions: Assumptions) -> Knowledge:
    with located(Phrase("{knowing} {}", quoted(text))):
        knowledge = parse_knowledge(text, assumptions.game)
        require_detail(knowledge.expression, assumptions.shoe.detail)
    return knowledge


def _weights_by_case(
    knowledge: list[Knowledge], assumptions: Assumptions
) -> dict[Values, dict[str, Counter[Hit]]]:
    """For each case and bet, the weight of each hit. Bets that share a plan take one count."""
    known = [each.expression for each in knowledge]
    selectors = {key: b.selector for key, b in assumptions.bets.items() if not b.multipliers}
    multiplied = [[key] for key in assumptions.bets if key not in selectors]
    most = min(MAX_CASES, MAX_EXPECTATIONS // len(assumptions.bets))
    weights: dict[Values, dict[str, Counter[Hit]]] = defaultdict(lambda: defaultdict(Counter))
    with about("knowing"):
        # Too many cases show soonest in the fewest expressions that could make them.
        for some in (known[:size] for size in range(1, len(known) + 1)):
            at_most = prod(each.high - each.low + 1 for each in some)
            if at_most > most and (cases := len(ways_of(some, assumptions))) > most:
                raise LimitError(
                    f"that makes {cases:,} cases or more, and with these bets the limit is"
                    f" {most:,}. Know groups, as in 'card1.value >= 6', or fewer cards."
                )
        for keys in bundles(selectors) + multiplied:
            for (values, hits), weight in counted_hits(keys, assumptions, known).items():
                case = weights[values]
                for key, hit in zip(keys, hits, strict=True):
                    case[key][hit] += weight
    return weights


def kelly_stake(payoff: Payoff) -> float:
    """The share of a bankroll, at most all of it, with the highest expected log growth."""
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
    [_KNOWING, *GAME, *BETS, *MONEY, *COUP],
    help="The bets are ranked for each thing that could be known. The bettor may sit out.",
    examples=[
        '--knowing "card1.value >= 6"',
        '--remove "5=20 6=22 7=20" --bet all',
    ],
)
