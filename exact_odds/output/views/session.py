"""A session: first in plain words, then drawn, then figure by figure."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from exact_odds.analysis.session import Session
from exact_odds.enclosed import Enclosed
from exact_odds.output.document import Block, Document, Facts, Heading, Table
from exact_odds.output.figures import (
    Figure,
    Numeral,
    Root,
    Share,
    Style,
    amount_text,
    percent_in_full,
    share,
)
from exact_odds.output.views.assumed import AFRESH, document
from exact_odds.output.views.enclosed import (
    BOUNDS_NOTE,
    chance_text,
    fee_stated,
    figure_records,
    how_likely,
    money,
    positive_money,
)
from exact_odds.sessions.histogram import Bar

_LONGEST_BAR = 30
_MOST_NETS_SHOWN = 16
_LABELS = {
    "expectation": "Expected net",
    "standard_deviation": "Standard deviation",
    "ahead": "Ends ahead",
    "even": "Ends even",
    "behind": "Ends behind",
    "ruin": "Ruin",
    "goal": "Goal reached",
    "expected_coups": "Coups played, on average",
    "expected_staked": "Total staked, on average",
}


def _session_data(result: Session) -> dict[str, Any]:
    found = result.session
    chances = ("ahead", "even", "behind", "ruin", "goal")
    return {
        "expectation": found.expectation,
        "standard_deviation": Root(found.variance),
        **{name: Share(getattr(found, name)) for name in chances},
        "expected_coups": found.expected_coups,
        "expected_staked": found.expected_staked,
        "at_least": share(found.at_least),
        "at_most": share(found.at_most),
        "rebate_cost": found.rebate_cost,
        "break_even_rebate": share(found.break_even_rebate),
        "bankroll_needed": found.bankroll_needed,
        "percentiles": found.percentiles,
    }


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
            f" {amount_text(play.first_outlay)}{' with fees' * bool(play.fee)}. That counts as"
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


def _stated(result: Session) -> Iterator[tuple[str, str | None, Any]]:
    play, system = result.play, result.play.system
    yield fee_stated(result.assumptions)
    ends = "at most " if play.bankroll or play.goal else ""
    yield "Coups", f"{ends}{play.coups:,}" if play.coups else "no limit", play.coups
    amounts = {"Bankroll": play.bankroll, "Goal": play.goal, "Table limit": play.table_limit}
    for label, amount in (amounts | {"Result": result.result}).items():
        yield label, None if amount is None else amount_text(amount), amount
    for label, rate in (("Risk", result.risk), ("Rebate", result.rebate)):
        yield label, None if rate is None else percent_in_full(rate), share(rate)
    moves = {key: "restart" if m is None else m for key, m in vars(system).items() if "on_" in key}
    definition = {"name": system.name, "stakes": system.stakes, "beyond": system.beyond, **moves}
    text = f"{system.name}. {system.rule}" if system.rule else system.name
    yield "System", None if system.is_flat else text, definition
    yield AFRESH


def _shown(figure: Any, style: Style) -> Numeral:
    is_chance = isinstance(figure, Share) and isinstance(figure.value, Enclosed)
    return chance_text(figure.value, style) if is_chance else money(figure, style)


def session_document(result: Session, style: Style) -> Document:
    found, coup, play = result.session, result.coup, result.play
    figures = _session_data(result)
    idle = {"ruin": play.bankroll is None, "goal": play.goal is None}
    idle["expected_coups"] = all(idle.values())
    facts = [
        (label, _shown(figures[key], style)) for key, label in _LABELS.items() if not idle.get(key)
    ]
    percentiles: Mapping[str, Fraction | None] = found.percentiles
    nets = [
        Numeral("in doubt" if net is None else amount_text(net)) for net in percentiles.values()
    ]
    words = list(in_words(result, style))
    blocks: list[Block] = [
        *words,
        _chart(found.histogram, "Final net", style),
        Facts(facts),
        Table(("Percentile", *percentiles), [["Final net", *nets]]),
        *([BOUNDS_NOTE] if found.ahead.bound else []),
        *_coup_blocks(result, style),
    ]
    coup_figures: dict[str, Figure] = {
        "expectation": coup.expectation,
        "variance": coup.variance,
        "standard_deviation": Root(coup.variance),
    }
    bars = [bar._asdict() | {"probability": Share(bar.probability)} for bar in found.histogram]
    coup_nets = [{"net": net, "probability": Share(chance)} for net, chance in coup.payoff]
    data = {
        "coup": {**coup_figures, "nets": coup_nets, "covariance": coup.covariance},
        "session": {**figures, "histogram": bars},
    }
    records = figure_records(data)
    return document(
        result.assumptions, {**data, "summary": words}, blocks, records, more=list(_stated(result))
    )
