"""A session: first in plain words, then drawn, then figure by figure."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from math import sqrt
from typing import Any

from exact_odds.document.assumed import AFRESH, amount_fact, document_on, rate_fact
from exact_odds.document.blocks import Block, Document, Fact, Facts, Heading, Table, data_of, shown
from exact_odds.document.bounded import (
    BOUNDS_NOTE,
    chance_text,
    fee_stated,
    figure_records,
    how_likely,
    money,
    positive_money,
)
from exact_odds.document.figures import (
    Figure,
    Numeral,
    Root,
    Share,
    Style,
    amount_text,
    percent_in_full,
    share,
)
from exact_odds.document.result import Result
from exact_odds.enclosed import Enclosed
from exact_odds.pricing.assumptions import Assumptions
from exact_odds.pricing.wagers import CoupNets
from exact_odds.sessions.histogram import Bar
from exact_odds.sessions.play import Play

_LONGEST_BAR = 30
_MOST_NETS_SHOWN = 16


@dataclass(frozen=True)
class SessionFigures:
    """Of the final net, before any rebate. A figure whose option was left out is None."""

    expectation: Enclosed
    ahead: Enclosed
    even: Enclosed
    behind: Enclosed
    ruin: Enclosed
    goal: Enclosed
    expected_coups: Enclosed
    expected_staked: Enclosed
    at_least: Enclosed | None
    at_most: Enclosed | None
    rebate_cost: Enclosed | None
    break_even_rebate: Enclosed | None
    variance: Enclosed
    percentiles: Mapping[str, Fraction | None]
    bankroll_needed: Fraction | None
    histogram: tuple[Bar, ...] = field(repr=False)

    @property
    def standard_deviation(self) -> float:
        return sqrt(max(self.variance.decimal, 0))


@dataclass(frozen=True)
class Session(Result):
    assumptions: Assumptions
    play: Play
    risk: Fraction | None
    result: Fraction | None
    rebate: Fraction | None
    coup: CoupNets
    session: SessionFigures

    def document(self, style: Style) -> Document:
        words, data = list(in_words(self, style)), _data(self, style)
        chart = _chart(self.session.histogram, "Final net", style)
        return document_on(
            self.assumptions,
            {**data, "summary": words},
            [*words, chart, *detail_blocks(self, style)],
            figure_records(data),
            more=_stated(self),
        )


def _figures(result: Session, style: Style) -> list[Fact]:
    """One that cannot matter in this session is in the data alone."""
    found, play = result.session, result.play

    def amount(key: str, label: str, figure: Enclosed | Root, matters: object = True) -> Fact:
        return Fact(key, label, figure, money(figure, style) if matters else None)

    def chance(key: str, label: str, matters: object = True) -> Fact:
        figure = getattr(found, key)
        return Fact(key, label, share(figure), chance_text(figure, style) if matters else None)

    may_stop = play.bankroll or play.goal
    return [
        amount("expectation", "Expected net", found.expectation),
        amount("standard_deviation", "Standard deviation", Root(found.variance)),
        chance("ahead", "Ends ahead"),
        chance("even", "Ends even"),
        chance("behind", "Ends behind"),
        chance("ruin", "Ruin", play.bankroll),
        chance("goal", "Goal reached", play.goal),
        amount("expected_coups", "Coups played, on average", found.expected_coups, may_stop),
        amount("expected_staked", "Total staked, on average", found.expected_staked),
    ]


def _data(result: Session, style: Style) -> dict[str, Any]:
    found, coup = result.session, result.coup
    bars = [bar._asdict() | {"probability": Share(bar.probability)} for bar in found.histogram]
    return {
        "coup": {
            "expectation": coup.expectation,
            "variance": coup.variance,
            "standard_deviation": Root(coup.variance),
            "nets": [{"net": net, "probability": Share(chance)} for net, chance in coup.payoff],
            "covariance": coup.covariance,
        },
        "session": {
            **data_of(_figures(result, style)),
            "at_least": share(found.at_least),
            "at_most": share(found.at_most),
            "rebate_cost": found.rebate_cost,
            "break_even_rebate": share(found.break_even_rebate),
            "bankroll_needed": found.bankroll_needed,
            "percentiles": found.percentiles,
            "histogram": bars,
        },
    }


def detail_blocks(result: Session, style: Style) -> list[Block]:
    """What follows the sentences and the chart."""
    percentiles = result.session.percentiles
    nets = [Numeral("in doubt" if n is None else amount_text(n)) for n in percentiles.values()]
    return [
        shown(_figures(result, style)),
        Table(("Percentile", *percentiles), [["Final net", *nets]]),
        *([BOUNDS_NOTE] if result.session.ahead.bound else []),
        *_coup_blocks(result, style),
    ]


def _gain_or_loss(result: Session, style: Style) -> str:
    # One coup's expectation is exact, so its sign is never in doubt.
    if not (sign := _sign(result)):
        return "breaks even"
    amount = positive_money(result.session.expectation * sign, style)
    return f"{'wins' if sign > 0 else 'loses'} {amount}"


def _sign(result: Session) -> int:
    return (result.coup.expectation > 0) - (result.coup.expectation < 0)


def _rebate_in_words(result: Session, cost: Enclosed, rate: Fraction, style: Style) -> str:
    words = f"A rebate of {percent_in_full(rate)} costs the house {style.money(cost)} on average"
    if not (sign := _sign(result)):
        return f"{words}, and it has no edge to pay for that."
    amount = positive_money(result.session.expectation * sign, style)
    if sign > 0:
        return f"{words}, on top of the {amount} that it expects to lose."
    words += f", against a theoretical win of {amount}."
    if (even := result.session.break_even_rebate) and even.low > 0:
        words += f" The house breaks even at a rebate of {style.text(Share(even))}."
    return words


def _edge_in_words(result: Session, style: Style) -> str:
    rate = style.text(Share(abs(result.coup.expectation) / result.coup.staked))
    staked = f"the total staked, {style.money(result.session.expected_staked)}"
    words = {
        -1: f"The expected loss is the edge, {rate}, times {staked}.",
        0: f"There is no edge, so nothing is won or lost on average on {staked}.",
        1: f"These wagers favor the bettor: the expected win is {rate} of {staked}.",
    }[_sign(result)]
    if not result.play.system.is_flat:
        words += " No system changes that; it only changes how much is staked."
    return words


def in_words(result: Session, style: Style) -> Iterator[str]:
    """The answer to what was asked comes first."""
    found, play = result.session, result.play
    if found.bankroll_needed is not None and result.risk is not None:
        yield (
            f"A bankroll of {amount_text(found.bankroll_needed)} keeps the risk of ruin within"
            f" {percent_in_full(result.risk)}."
        )
    if found.at_least and found.at_most and result.result is not None:
        yield (
            f"A net of {amount_text(result.result)} or more has a chance of"
            f" {how_likely(found.at_least, style)}; that net or less,"
            f" {how_likely(found.at_most, style)}."
        )
    if play.bankroll is not None and play.bankroll < play.first_outlay:
        yield (
            f"A bankroll of {amount_text(play.bankroll)} does not cover the first coup, which takes"
            f" {amount_text(play.first_outlay)}{' with fees' if play.fee else ''}. That counts as"
            " ruin, and nothing is played."
        )
        return
    if found.rebate_cost and result.rebate is not None:
        yield _rebate_in_words(result, found.rebate_cost, result.rebate, style)
    ends = []
    if play.goal is not None:
        ends.append(f"the goal is reached {chance_text(found.goal, style)} of the time")
    if play.bankroll is not None:
        # A system can ask for more than is left, long before all is lost.
        ruin = "the money runs out" if play.system.is_flat else "the next stake cannot be covered"
        ends.append(f"{ruin} {chance_text(found.ruin, style)} of the time")
    if ends:
        lasts = f"Play lasts {style.money(found.expected_coups)} coups on average."
        yield f"{', and '.join(ends).capitalize()}. {lasts}"
    span = "the session" if ends else "one coup" if play.coups == 1 else f"{play.coups:,} coups"
    yield (
        f"Over {span} the bettor {_gain_or_loss(result, style)} on average, and ends ahead"
        f" {chance_text(found.ahead, style)} of the time."
    )
    yield _edge_in_words(result, style)


def range_text(bar: Bar) -> Numeral:
    if bar.low is None or bar.high is None:
        if bar.high is not None:
            return Numeral(f"under {amount_text(bar.high)}")
        return Numeral("any" if bar.low is None else f"{amount_text(bar.low)} or more")
    low, high = amount_text(bar.low), amount_text(bar.high)
    return Numeral(low if low == high else f"{low} to under {high}")


def _chart(bars: tuple[Bar, ...], heading: str, style: Style) -> Table:
    tallest = max(bar.probability.value for bar in bars)
    rows: list[list[Figure]] = []
    for bar in bars:
        length = round(_LONGEST_BAR * bar.probability.value / tallest)
        if bar.probability.value:
            rows.append([range_text(bar), chance_text(bar.probability, style), "#" * length])
        elif rows and rows[-1][1] is not None:  # one row stands for a gap of any width
            rows.append([Numeral("..."), None, ""])
    return Table((heading, "Chance", ""), rows[:-1] if rows[-1][1] is None else rows)


def _coup_blocks(result: Session, style: Style) -> list[Block]:
    coup = result.coup
    nets = coup.nets
    worst, best = min(nets), max(nets)
    facts: list[tuple[str, Figure]] = [
        ("Expected net", money(coup.expectation, style)),
        ("Standard deviation", money(Root(coup.variance), style)),
        ("Worst case", Numeral(amount_text(worst))),
        ("Best case", Numeral(amount_text(best))),
    ]
    only_one = result.play.coups == 1  # then the session's figures have said most of it
    blocks: list[Block] = [Facts(facts[2:])] if only_one else [Heading("One coup"), Facts(facts)]
    if len(nets) > _MOST_NETS_SHOWN:
        blocks.append(f"One coup has {len(nets):,} nets, which JSON and CSV list.")
    elif not only_one or len(result.session.histogram) != len(nets):
        blocks.append(
            Table(
                ("Net", "Chance"),
                [[Numeral(amount_text(n)), chance_text(p, style)] for n, p in nets.items()],
            )
        )
    if len(coup.covariance) > 1:
        rows: list[list[Figure]] = [[key, *row.values()] for key, row in coup.covariance.items()]
        blocks.append(Table(("Covariance per unit", *coup.covariance), rows))
    return blocks


def _stated(result: Session) -> list[Fact]:
    play, system = result.play, result.play.system
    ends = "at most " if play.bankroll or play.goal else ""
    moves = {key: "restart" if m is None else m for key, m in vars(system).items() if "on_" in key}
    definition = {"name": system.name, "stakes": system.stakes, "beyond": system.beyond, **moves}
    text = f"{system.name}. {system.rule}" if system.rule else system.name
    return [
        fee_stated(result.assumptions),
        Fact("coups", "Coups", play.coups, f"{ends}{play.coups:,}" if play.coups else "no limit"),
        amount_fact("bankroll", "Bankroll", play.bankroll),
        amount_fact("goal", "Goal", play.goal),
        amount_fact("table_limit", "Table limit", play.table_limit),
        amount_fact("result", "Result", result.result),
        rate_fact("risk", "Risk", result.risk),
        rate_fact("rebate", "Rebate", result.rebate),
        Fact("system", "System", definition, None if system.is_flat else text),
        AFRESH,
    ]
