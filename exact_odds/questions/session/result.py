"""A session: first in plain words, then drawn, then figure by figure."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from exact_odds.document.assumed import AFRESH, amount_fact, document_on, rate_fact
from exact_odds.document.blocks import Block, Document, Fact, Facts, Heading, Table, data_of, shown
from exact_odds.document.bounded import (
    BOUNDS_NOTE,
    chance_text,
    fee_stated,
    figure_records,
    money,
    rebate_stated,
)
from exact_odds.document.figures import (
    Figure,
    Numeral,
    Root,
    Share,
    Style,
    amount_text,
    share,
)
from exact_odds.document.result import Result
from exact_odds.enclosed import Enclosed
from exact_odds.logs.log import HowRead
from exact_odds.pricing.assumptions import Assumptions
from exact_odds.pricing.wagers import CoupNets
from exact_odds.questions.session.figures import Asked, SessionFigures
from exact_odds.questions.session.replay import Replay
from exact_odds.questions.session.words import in_words
from exact_odds.sessions.deals import Tiers, flat_rate
from exact_odds.sessions.histogram import Bar
from exact_odds.sessions.play import Play

_LONGEST_BAR = 30
_MOST_NETS_SHOWN = 16


@dataclass(frozen=True)
class Session(Result):
    assumptions: Assumptions
    play: Play
    risk: Fraction | None
    result: Fraction | None
    tiers: Tiers
    rolling: Fraction | None
    coup: CoupNets
    session: SessionFigures
    replay: Replay | None
    how_read: HowRead | None  # of the log that was replayed

    @property
    def rebate(self) -> Fraction | None:
        return flat_rate(self.tiers)

    def document(self, style: Style) -> Document:
        words, data = list(in_words(self, style)), _data(self, style)
        chart = _chart(self.session.histogram, "Final net", style)
        of_log, left_out = (
            (self.how_read.data(), self.how_read.in_words()) if self.how_read else ({}, [])
        )
        return document_on(
            self.assumptions,
            {**data, "summary": words, **of_log},
            [*words, *left_out, chart, *detail_blocks(self, style)],
            figure_records(data),
            more=plan_stated(
                self.assumptions, self.play, Asked(self.risk, self.result, self.tiers, self.rolling)
            ),
        )


def _figures(result: Session, style: Style) -> list[Fact]:
    """One that cannot matter in this session is in the data alone."""
    found, play = result.session, result.play

    def amount(
        key: str, label: str, figure: Enclosed | Root | None, matters: object = True
    ) -> Fact:
        return Fact(key, label, figure, money(figure, style) if figure and matters else None)

    def chance(key: str, label: str, matters: object = True) -> Fact:
        figure = getattr(found, key)
        return Fact(key, label, share(figure), chance_text(figure, style) if matters else None)

    may_stop = play.bankroll or play.goal
    return [
        amount("expectation", "Expected net", found.expectation),
        amount("standard_deviation", "Standard deviation", found.variance and Root(found.variance)),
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
            "rolling_cost": found.rolling_cost,
            "break_even_rebate": share(found.break_even_rebate),
            "bankroll_needed": found.bankroll_needed,
            "percentiles": found.percentiles,
            "histogram": bars,
        },
        "replay": result.replay and vars(result.replay),
    }


def detail_blocks(result: Session, style: Style) -> list[Block]:
    """What follows the sentences and the chart."""
    percentiles = result.session.percentiles
    unknown = "in doubt" if result.session.expectation else "no end"
    nets = [Numeral(unknown if n is None else amount_text(n)) for n in percentiles.values()]
    return [
        shown(_figures(result, style)),
        Table(("Percentile", *percentiles), [["Final net", *nets]]),
        *([BOUNDS_NOTE] if result.session.ahead.bound else []),
        *_coup_blocks(result, style),
    ]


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


def plan_stated(assumptions: Assumptions, play: Play, asked: Asked) -> list[Fact]:
    system = play.system
    ends = "at most " if play.bankroll or play.goal else ""
    patterns = play.sides.rule.patterns if play.sides else None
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
        Fact(
            "side",
            "Side",
            patterns,
            " ".join(f"{k}={v}" for k, v in patterns.items()) if patterns else None,
        ),
        Fact("system", "System", system.definition(), None if system.is_flat else text),
        AFRESH,
    ]
