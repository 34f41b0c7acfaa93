"""A session, in plain words. The answer to what was asked comes first."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from exact_odds.document.bounded import chance_text, positive_money, tails_in_words
from exact_odds.document.figures import Share, Style, amount_text, percent_in_full
from exact_odds.enclosed import Enclosed
from exact_odds.questions.session.replay import replay_in_words
from exact_odds.sessions.deals import flat_rate
from exact_odds.sessions.ending import ZERO

if TYPE_CHECKING:
    from exact_odds.questions.session.result import Session


def in_words(result: "Session", style: Style) -> Iterator[str]:
    found, play = result.session, result.play
    if found.bankroll_needed is not None and result.risk is not None:
        yield (
            f"A bankroll of {amount_text(found.bankroll_needed)} keeps the risk of ruin within"
            f" {percent_in_full(result.risk)}."
        )
    if replay := result.replay:
        yield replay_in_words(replay)
    if found.at_least and found.at_most and result.result is not None:
        yield tails_in_words(result.result, found.at_least, found.at_most, style)
    if play.bankroll is not None and play.bankroll < play.first_outlay:
        outlay = f"{amount_text(play.first_outlay)}{' with fees' if play.fee else ''}"
        too_little = f"A bankroll of {amount_text(play.bankroll)} does not cover the first"
        if play.sides:
            yield (
                f"{too_little} bet, which takes {outlay}, so nothing is staked. That counts as ruin"
                " once the rule for sides calls for a bet, as it does"
                f" {chance_text(found.ruin, style)} of the time."
            )
        else:
            yield (
                f"{too_little} coup, which takes {outlay}. That counts as ruin, and nothing is"
                " played."
            )
        return
    yield from _deal_in_words(result, style)
    # A system can ask for more than is left, long before all is lost.
    ruin = "the money runs out" if play.system.is_flat else "the next stake cannot be covered"
    ends = (
        [f"the goal is reached {chance_text(found.goal, style)} of the time"] if play.goal else []
    )
    ends += [f"{ruin} {chance_text(found.ruin, style)} of the time"] if play.bankroll else []
    if not (found.expectation and found.expected_coups and found.expected_staked):
        yield f"These wagers favor the bettor, yet {ends[0]}. Otherwise the win grows without end."
        return
    if ends:
        lasts = f"Play lasts {style.money(found.expected_coups)} coups on average."
        yield f"{', and '.join(ends).capitalize()}. {lasts}"
    span = "the session" if ends else "one coup" if play.coups == 1 else f"{play.coups:,} coups"
    sign = _sign(result, found.expectation)
    change = f"{'wins' if sign > 0 else 'loses'} {positive_money(found.expectation * sign, style)}"
    words = (
        f"Over {span} the bettor {change if sign else 'breaks even'} on average, and ends ahead"
        f" {chance_text(found.ahead, style)} of the time."
    )
    if found.likely_range and play.coups != 1:
        low, high = map(amount_text, found.likely_range)
        nets = f"at {low}" if low == high else f"between {low} and {high}"
        words += f" At least nine sessions in ten end {nets}."
    if net := net_after_deal(result):
        words += f" That is before the deal; with it, the average net is {style.money(net)}."
    yield words
    yield _edge_in_words(result, found.expected_staked, sign, style)


def net_after_deal(result: "Session") -> Enclosed | None:
    """On average; None if there is no deal."""
    found = result.session
    if not found.expectation or not (found.rebate_cost or found.rolling_cost):
        return None
    return found.expectation + (found.rebate_cost or ZERO) + (found.rolling_cost or ZERO)


def _sign(result: "Session", expectation: Enclosed) -> int:
    # One coup's expectation is exact, so its sign is never in doubt.
    mean = result.play.least_drift if expectation.exact != 0 else 0
    return (mean > 0) - (mean < 0) or (expectation.low > 0) - (expectation.high < 0)


def _deal_in_words(result: "Session", style: Style) -> Iterator[str]:
    found, rate = result.session, flat_rate(result.tiers)
    costs = []
    if found.rebate_cost:
        name = "the rebate" if rate is None else f"a rebate of {percent_in_full(rate)}"
        costs.append(f"{name} costs the house {style.money(found.rebate_cost)}")
    if found.rolling_cost:
        whom = "" if costs else " the house"
        costs.append(f"rolling costs{whom} {style.money(found.rolling_cost)}")
    if result.rolling and not found.rolling_cost:
        yield "Rolling is paid without end, so its cost has no bound."
    if not costs:
        return
    words = f"{' and '.join(costs).capitalize()} on average"
    if not found.expectation or not (sign := _sign(result, found.expectation)):
        yield f"{words}, and it has no edge to pay for that."
        return
    amount = positive_money(found.expectation * sign, style)
    if sign > 0:
        yield f"{words}, on top of the {amount} that it expects to lose."
    elif (net := net_after_deal(result)) and net.low > 0:
        yield (f"{words}, against a theoretical win of {amount}. So the house loses on this deal.")
    elif (even := found.break_even_rebate) and even.low > 0:
        yield (
            f"{words}, against a theoretical win of {amount}. The house breaks even at a rebate of"
            f" {style.text(Share(even))}."
        )
    else:
        yield f"{words}, against a theoretical win of {amount}."


def _edge_in_words(result: "Session", total: Enclosed, sign: int, style: Style) -> str:
    staked = f"the total staked, {style.money(total)}"
    if result.play.sides:
        return (
            f"That is each bet's edge on its part of {staked}. No pattern changes an edge; it only"
            " changes which is paid, and how often."
        )
    rate = style.text(Share(abs(result.coup.expectation) / result.coup.staked))
    words = {
        -1: f"The expected loss is the edge, {rate}, times {staked}.",
        0: f"There is no edge, so nothing is won or lost on average on {staked}.",
        1: f"These wagers favor the bettor: the expected win is {rate} of {staked}.",
    }[sign]
    if not result.play.system.is_flat:
        words += " No system changes that; it only changes how much is staked."
    return words
