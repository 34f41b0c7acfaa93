"""Shows a session: a summary in words, a chart of the final net, and then each figure."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby
from typing import Any

from exact_odds.document import (
    Block,
    Chart,
    Document,
    Fact,
    Facts,
    Heading,
    Result,
    Table,
    Tiles,
    data_of,
    shown,
)
from exact_odds.document.assumed import AFRESH, amount_fact, document_on, rate_fact
from exact_odds.document.bounded import (
    BOUNDS_NOTE,
    chance_text,
    fee_stated,
    figure_records,
    money,
    positive_money,
    rebate_stated,
    tails_in_words,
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
from exact_odds.enclosed import Enclosed
from exact_odds.logs.log import HowRead
from exact_odds.pricing.assumptions import Assumptions
from exact_odds.pricing.wagers import CoupNets
from exact_odds.questions.session.figures import Asked, SessionFigures
from exact_odds.questions.session.replay import Replay, replay_in_words
from exact_odds.sessions.ending import ZERO, Bar
from exact_odds.sessions.play import Play
from exact_odds.sessions.rebates import flat_rate

_LONGEST_BAR = 30
_MOST_NETS_SHOWN = 16


@dataclass(frozen=True)
class Session(Result):
    assumptions: Assumptions
    play: Play
    asked: Asked
    coup: CoupNets
    session: SessionFigures
    replay: Replay | None
    how_read: HowRead | None  # of the log that was replayed

    @property
    def rebate(self) -> Fraction | None:
        return flat_rate(self.asked.tiers)

    def document(self, style: Style) -> Document:
        words, data = list(in_words(self, style)), _data(self, style)
        chart = final_nets(self.session.histogram, style)
        of_log = self.how_read.data() if self.how_read else {}
        left_out = self.how_read.in_words() if self.how_read else []
        return document_on(
            self.assumptions,
            {**data, "summary": words, **of_log},
            [*words, *left_out, chart, *detail_blocks(self, style)],
            figure_records(data),
            more=plan_stated(self.assumptions, self.play, self.asked),
        )


def _figures(result: Session, style: Style) -> list[Fact]:
    """List the session's main figures. Those that cannot matter here are hidden from a reader."""
    session, play = result.session, result.play

    def amount(
        key: str, label: str, figure: Enclosed | Root | None, matters: object = True
    ) -> Fact:
        return Fact(key, label, figure, money(figure, style) if figure and matters else None)

    def chance(key: str, label: str, matters: object = True) -> Fact:
        figure = getattr(session, key)
        return Fact(key, label, share(figure), chance_text(figure, style) if matters else None)

    deviation, may_stop = session.variance and Root(session.variance), play.has_barriers
    return [
        amount("expectation", "Expected net", session.expectation),
        amount("standard_deviation", "Standard deviation", deviation),
        chance("ahead", "Ends ahead"),
        chance("even", "Ends even"),
        chance("behind", "Ends behind"),
        chance("ruin", "Ruin", play.bankroll),
        chance("goal", "Goal reached", play.goal),
        amount("expected_coups", "Coups played, on average", session.expected_coups, may_stop),
        amount("expected_staked", "Total staked, on average", session.expected_staked),
    ]


def _data(result: Session, style: Style) -> dict[str, Any]:
    session, coup = result.session, result.coup
    bars = [bar._asdict() | {"probability": Share(bar.probability)} for bar in session.histogram]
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
            "at_least": share(session.at_least),
            "at_most": share(session.at_most),
            "rebate_cost": session.rebate_cost,
            "rolling_cost": session.rolling_cost,
            "break_even_rebate": share(session.break_even_rebate),
            "bankroll_needed": session.bankroll_needed,
            "percentiles": session.percentiles,
            "histogram": bars,
        },
        "replay": result.replay and vars(result.replay),
    }


def detail_blocks(result: Session, style: Style) -> list[Block]:
    """Lay out the figures, the percentiles and one coup's nets, which follow the chart."""
    percentiles = result.session.percentiles
    unknown = "in doubt" if result.session.expectation else "no end"
    nets = [Numeral(unknown if n is None else amount_text(n)) for n in percentiles.values()]
    return [
        shown(_figures(result, style)),
        Table(("Percentile", *percentiles), [["Final net", *nets]]),
        *([BOUNDS_NOTE] if result.session.ahead.bound else []),
        *_coup_blocks(result, style),
    ]


def _range_text(bar: Bar) -> Numeral:
    if bar.low is None or bar.high is None:
        if bar.high is not None:
            return Numeral(f"under {amount_text(bar.high)}")
        return Numeral("any" if bar.low is None else f"{amount_text(bar.low)} or more")
    low, high = amount_text(bar.low), amount_text(bar.high)
    return Numeral(low if low == high else f"{low} to under {high}")


def final_nets(histogram: tuple[Bar, ...], style: Style) -> Chart:
    """Chart the final net. In text, a row of # stands for each bar."""
    tallest = max(bar.probability.value for bar in histogram)
    rows: list[list[Figure]] = []
    sizes: list[float | None] = []
    losses = 0
    for is_possible, some in groupby(histogram, lambda bar: bool(bar.probability.value)):
        for bar in some if is_possible else ():
            length = round(_LONGEST_BAR * bar.probability.value / tallest)
            rows.append([_range_text(bar), chance_text(bar.probability, style), "#" * length])
            sizes.append(bar.probability.decimal)
            losses = len(rows) if _is_a_loss(bar) else losses
        if rows and not is_possible:  # one row stands for a gap of any width
            rows.append([Numeral("..."), None, ""])
            sizes.append(None)
    kept = len(rows) - (sizes[-1] is None)
    table = Table(("Final net", "Chance", ""), rows[:kept])
    return Chart("bars", table, sizes=sizes[:kept], losses=losses)


def _is_a_loss(bar: Bar) -> bool:
    """Whether every net in this bar is below 0."""
    return bar.high is not None and (bar.high < 0 if bar.low == bar.high else bar.high <= 0)


def session_tiles(result: Session, style: Style) -> Tiles:
    keys = ("ahead", "ruin", "goal", "expectation")
    facts = {fact.key: fact for fact in _figures(result, style)}
    net = _net_after_deal(result)
    with_deal = [("With the deal", money(net, style))] if net else []
    return Tiles([*shown(facts[key] for key in keys).pairs, *with_deal])


def _coup_blocks(result: Session, style: Style) -> list[Block]:
    coup, nets = result.coup, result.coup.nets
    facts: list[tuple[str, Figure]] = [
        ("Expected net", money(coup.expectation, style)),
        ("Standard deviation", money(Root(coup.variance), style)),
        ("Worst case", Numeral(amount_text(min(nets)))),
        ("Best case", Numeral(amount_text(max(nets)))),
    ]
    only_one = result.play.coups == 1  # then the session's figures have said most of it
    blocks: list[Block] = [Facts(facts[2:])] if only_one else [Heading("One coup"), Facts(facts)]
    if len(nets) > _MOST_NETS_SHOWN:
        blocks.append(f"One coup has {len(nets):,} nets, which JSON and CSV list.")
    elif not only_one or len(result.session.histogram) != len(nets):
        chances = [[Numeral(amount_text(net)), chance_text(p, style)] for net, p in nets.items()]
        blocks.append(Table(("Net", "Chance"), chances))
    if len(coup.covariance) > 1:
        rows: list[list[Figure]] = [[key, *row.values()] for key, row in coup.covariance.items()]
        blocks.append(Table(("Covariance per unit", *coup.covariance), rows))
    return blocks


def plan_stated(assumptions: Assumptions, play: Play, asked: Asked) -> list[Fact]:
    system = play.system
    ends = "at most " if play.has_barriers else ""
    patterns = play.sides.patterns if play.sides else None
    side_text = " ".join(f"{last}={hand}" for last, hand in patterns.items()) if patterns else None
    text = f"{system.name}. {system.rule}" if system.rule else system.name
    return [
        fee_stated(assumptions),
        Fact("coups", "Coups", play.coups, f"{ends}{play.coups:,}" if play.coups else "no limit"),
        amount_fact("bankroll", "Bankroll", play.bankroll),
        amount_fact("goal", "Goal", play.goal),
        amount_fact("table_limit", "Table limit", play.table_limit),
        amount_fact("result", "Result", asked.result),
        rate_fact("risk", "Risk", asked.risk),
        *rebate_stated(asked.tiers),
        rate_fact("rolling", "Rolling", asked.rolling),
        Fact("side", "Side", patterns, side_text),
        Fact("system", "System", system.definition(), None if system.is_flat else text),
        AFRESH,
    ]


def in_words(result: Session, style: Style) -> Iterator[str]:
    session, play, asked = result.session, result.play, result.asked
    if session.bankroll_needed is not None and asked.risk is not None:
        yield (
            f"A bankroll of {amount_text(session.bankroll_needed)} keeps the risk of ruin within"
            f" {percent_in_full(asked.risk)}."
        )
    if result.replay:
        yield replay_in_words(result.replay)
    if session.at_least and session.at_most and asked.result is not None:
        yield tails_in_words(asked.result, session.at_least, session.at_most, style)
    if play.bankroll is not None and play.bankroll < play.first_outlay:
        takes = f"which takes {amount_text(play.first_outlay)}{' with fees' if play.fee else ''}"
        too_little = f"A bankroll of {amount_text(play.bankroll)} does not cover the first"
        if play.sides:
            yield (
                f"{too_little} bet, {takes}, so nothing is staked. That counts as ruin"
                " once the rule for sides calls for a bet, as it does"
                f" {chance_text(session.ruin, style)} of the time."
            )
        else:
            yield f"{too_little} coup, {takes}. That counts as ruin, and nothing is played."
        return
    yield from _deal_in_words(result, style)
    # A system can ask for more than is left, long before all is lost.
    ruin = "the money runs out" if play.system.is_flat else "the next stake cannot be covered"
    ends = []
    if play.goal:
        ends.append(f"the goal is reached {chance_text(session.goal, style)} of the time")
    if play.bankroll:
        ends.append(f"{ruin} {chance_text(session.ruin, style)} of the time")
    if not (session.expectation and session.expected_coups and session.expected_staked):
        yield f"These wagers favor the bettor, yet {ends[0]}. Otherwise the win grows without end."
        return
    if ends:
        lasts = f"Play lasts {style.money(session.expected_coups)} coups on average."
        yield f"{', and '.join(ends).capitalize()}. {lasts}"
    span = "the session" if ends else "one coup" if play.coups == 1 else f"{play.coups:,} coups"
    sign = _sign(result, session.expectation)
    amount = positive_money(session.expectation * sign, style)
    change = f"{'wins' if sign > 0 else 'loses'} {amount}"
    words = (
        f"Over {span} the bettor {change if sign else 'breaks even'} on average, and ends ahead"
        f" {chance_text(session.ahead, style)} of the time."
    )
    if session.likely_range and play.coups != 1:
        low, high = map(amount_text, session.likely_range)
        nets = f"at {low}" if low == high else f"between {low} and {high}"
        words += f" At least nine sessions in ten end {nets}."
    if net := _net_after_deal(result):
        words += f" That is before the deal; with it, the average net is {style.money(net)}."
    yield words
    yield _edge_in_words(result, session.expected_staked, sign, style)


def _net_after_deal(result: Session) -> Enclosed | None:
    """The average net with the rebate and rolling added; None if there is neither."""
    session = result.session
    if not session.expectation or not (session.rebate_cost or session.rolling_cost):
        return None
    return session.expectation + (session.rebate_cost or ZERO) + (session.rolling_cost or ZERO)


def _sign(result: Session, expectation: Enclosed) -> int:
    # One coup's expectation is exact, so its sign is never in doubt.
    mean = result.play.least_drift if expectation.exact != 0 else 0
    return (mean > 0) - (mean < 0) or (expectation.low > 0) - (expectation.high < 0)


def _deal_in_words(result: Session, style: Style) -> Iterator[str]:
    session, rate = result.session, flat_rate(result.asked.tiers)
    costs = []
    if session.rebate_cost:
        name = "the rebate" if rate is None else f"a rebate of {percent_in_full(rate)}"
        costs.append(f"{name} costs the house {style.money(session.rebate_cost)}")
    if session.rolling_cost:
        whom = "" if costs else " the house"
        costs.append(f"rolling costs{whom} {style.money(session.rolling_cost)}")
    if result.asked.rolling and not session.rolling_cost:
        yield "Rolling is paid without end, so its cost has no bound."
    if not costs:
        return
    words = f"{' and '.join(costs).capitalize()} on average"
    if not session.expectation or not (sign := _sign(result, session.expectation)):
        yield f"{words}, and it has no edge to pay for that."
        return
    amount = positive_money(session.expectation * sign, style)
    if sign > 0:
        yield f"{words}, on top of the {amount} that it expects to lose."
        return
    words += f", against a theoretical win of {amount}."
    if (net := _net_after_deal(result)) and net.low > 0:
        words += " So the house loses on this deal."
    elif (even := session.break_even_rebate) and even.low > 0:
        words += f" The house breaks even at a rebate of {style.text(Share(even))}."
    yield words


def _edge_in_words(result: Session, total: Enclosed, sign: int, style: Style) -> str:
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
