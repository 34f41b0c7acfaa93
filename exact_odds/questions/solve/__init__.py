"""Finds the payout, commission, jackpot or paytable that gives a bet a chosen house edge.

The edge is linear in each payout, in the commission and in the jackpot.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain
from math import ceil, floor

from exact_odds.document import Block, Document, Fact, Facts, Result, Table, data_of
from exact_odds.document.assumed import document_on, rate_fact
from exact_odds.document.definitions import bet_fields
from exact_odds.document.figures import (
    Figure,
    InFull,
    Numeral,
    Root,
    Share,
    Style,
    amount_text,
    exact_text,
    payout_text,
    percent_in_full,
)
from exact_odds.document.files import whole_file
from exact_odds.errors import InputError
from exact_odds.options import OneOf, Option, as_list, taking, whole
from exact_odds.options.shared import (
    BetOption,
    EventOptions,
    MeterOptions,
    PayoutOptions,
    StakeOption,
)
from exact_odds.pricing.assumptions import (
    Assumptions,
    assume_coups,
    chosen_bets,
    warn_of_an_idle_cap,
    with_bets,
)
from exact_odds.questions import Question
from exact_odds.questions.solve.search import Paytable, find_line, pricer, round_payouts, search
from exact_odds.reading.files import Source
from exact_odds.reading.numbers import Number, read_rate, read_share
from exact_odds.reading.toml_files import as_toml
from exact_odds.wording import named, quoted

_LABELS = {"commission": "Commission", "tie-pays": "Tie pays", "jackpot": "Jackpot"}
_SLIGHT = Fraction(1, 10**200)  # less than any number that can be typed
_UNKNOWNS = ("tie-pays", "commission", "pays", "jackpot", "paytable")
_IN_WORDS = {"tie-pays": "the Tie payout", "commission": "the commission", "jackpot": "the jackpot"}


@dataclass(frozen=True)
class Practical:
    value: Fraction
    house_edge: Fraction


@dataclass(frozen=True)
class Solution(Result):
    """The value of the unknown that gives the target edge, with practical values near it.

    A payout is to 1, before any commission; a commission is a share; a jackpot is an amount.
    """

    assumptions: Assumptions
    unknown: str
    line: str | None
    edge: Fraction
    solution: Fraction
    practical: tuple[Practical, ...]
    round: tuple[Practical, ...] = ()

    def document(self, style: Style) -> Document:
        ((key, bet),) = self.assumptions.bets.items()
        is_rate, is_money = self.unknown == "commission", self.unknown == "jackpot"
        label, unit = _LABELS.get(self.unknown, "Line pays"), "" if is_rate or is_money else " to 1"
        for_one = any(line.for_one for line in bet.lines if line.name == self.line)

        def figure(value: Fraction) -> Figure:
            return Share(value) if is_rate else value

        def posted(value: Fraction) -> Numeral:
            if is_rate or is_money:
                return Numeral(percent_in_full(value) if is_rate else amount_text(value))
            return payout_text(value, for_one) if value else Numeral("0 to 1")

        def table(values: Sequence[Practical]) -> Table:
            rows: list[list[Figure]] = [[posted(p.value), Share(p.house_edge)] for p in values]
            return Table((label, "House edge"), rows)

        rounded = style.money(self.solution) if is_money else style.text(figure(self.solution))
        answer = [(label, rounded + unit), ("Exactly", exact_text(self.solution) + unit)]
        blocks: list[Block] = [
            Facts(answer[: 1 if style.exact and not is_money else 2]),
            "The nearest practical values:",
            table(self.practical),
        ]
        if self.round:
            blocks += ["The nearest round numbers:", table(self.round)]
        lists: dict[str, list[dict[str, Figure]]] = {
            kind: [{"value": figure(p.value), "house_edge": Share(p.house_edge)} for p in values]
            for kind, values in (("practical", self.practical), ("round", self.round))
            if values or self.line
        }
        records: list[dict[str, Figure]] = [
            {"kind": "solution", "value": figure(self.solution), "house_edge": Share(self.edge)},
            *({"kind": kind, **entry} for kind, values in lists.items() for entry in values),
        ]
        more = _target_facts(key, self.unknown, self.edge, self.line)
        data = {"solution": figure(self.solution), **lists}
        leave_out = [] if self.line else [self.unknown.replace("-", "_")]
        return document_on(self.assumptions, data, blocks, records, leave_out=leave_out, more=more)


@dataclass(frozen=True)
class Paytables(Result):
    assumptions: Assumptions
    edge: Fraction
    within: Fraction
    paytables: tuple[Paytable, ...]

    def table(self, without: str = "") -> Table:
        """Make a table with a row for each paytable, leaving out the statistic keyed `without`."""
        (bet,) = self.assumptions.bets.values()
        for_one = {line.name for line in bet.lines if line.for_one}
        names = [f"{name} (for 1)" if name in for_one else name for name in self.paytables[0].pays]
        rows: list[list[Figure]] = []
        for number, paytable in enumerate(self.paytables, 1):
            wins = [win + (name in for_one) for name, win in paytable.pays.items()]
            pays = [Numeral(amount_text(win)) for win in wins]
            facts = [fact for fact in _statistics(paytable) if fact.key != without]
            rows.append([str(number), *pays, *(fact.text for fact in facts)])
        return Table(("No.", *names, *(fact.label for fact in facts)), rows)

    def document(self, style: Style) -> Document:
        (key,) = self.assumptions.bets
        hint = "{save_bet:FILE} writes the first as a bet file, or the one that {choose:N} names."
        blocks: list[Block] = [
            self.table(),
            "Payouts are to 1 unless marked, and the nearest to the target comes first. Of all that"
            " fit, these best keep the shape of the present paytable.",
            *style.hint(hint),
        ]
        paytables, records = [], []
        for number, paytable in enumerate(self.paytables, 1):
            figures, file = data_of(_statistics(paytable)), as_toml(bet_fields(paytable.bet))
            paytables.append({"pays": paytable.pays, **figures, "bet_file": file})
            for name, pays in paytable.pays.items():
                records.append({"paytable": number, "line": name, "pays": InFull(pays), **figures})
        more = [
            *_target_facts(key, "paytable", self.edge),
            rate_fact("within", "Within", self.within),
        ]
        return document_on(self.assumptions, {"paytables": paytables}, blocks, records, more=more)


def _target_facts(key: str, unknown: str, edge: Fraction, line: str | None = None) -> list[Fact]:
    return [
        Fact("bet", "Bet", key),
        *([Fact("line", "Line", line)] if line else []),
        Fact("solved_for", "Solved for", unknown),
        rate_fact("target_edge", "Target edge", edge),
    ]


def _statistics(paytable: Paytable) -> list[Fact]:
    return [
        Fact("house_edge", "House edge", Share(paytable.house_edge)),
        Fact("hit_frequency", "Hit frequency", Share(paytable.hit_frequency)),
        Fact("standard_deviation", "Standard deviation", Root(paytable.variance)),
    ]


class SolveOptions(EventOptions, BetOption, PayoutOptions, MeterOptions, StakeOption):
    unknown: Option[str, str] = Option(
        "Solve for",
        "WHAT",
        "tie-pays, commission, jackpot, pays (of one line) or paytable.",
        OneOf(_UNKNOWNS),
        flag="--for",
        required=True,
    )
    edge: Option[Number, Fraction] = Option(
        "Target house edge",
        "RATE",
        "The house edge to reach: 5%, 1/20, 0 or -1%.",
        read_rate,
        required=True,
    )
    line: Option[str | int | Iterable[str], Sequence[object]] = Option(
        "Lines that move",
        "NAME",
        "A line whose payout moves; by default all that win.",
        as_list,
        default=(),
        repeatable=True,
    )
    within: Option[Number, Fraction] = Option(
        "Within",
        "RATE",
        "How near a paytable must come to the edge; 0.5% by default.",
        read_share,
        default=Fraction(1, 200),
    )
    save_bet: Option[Source, Source | None] = Option(
        "Save as", "FILE", "Write a paytable that is found as a bet file.", local=True
    )
    choose: Option[int | str, int] = Option(
        "Paytable to save",
        "N",
        "Which paytable to save; the first by default.",
        whole(1),
        default=1,
        local=True,
    )
    stake = StakeOption.stake.but(help="The stake that a jackpot is won on; 1 by default.")


@taking(SolveOptions)
def solve(options: SolveOptions) -> Solution | Paytables:
    """Find the value of `unknown` that gives a bet the house edge `edge`.

    `unknown` is "tie-pays", "commission", "jackpot", or "pays" for the payout of one `line`. With
    "paytable", it finds round payouts whose edge is `within` a rate of the target, nearest first.

    >>> solve(decks=6, unknown="commission", edge=0).solution
    Fraction(2360082141, 87477376570)
    """
    _check_options(options)
    assumptions, names = _assume(options), list(map(str, options.line))
    if options.unknown != "paytable":
        return _one_unknown(options.unknown, names, options.edge, assumptions)
    paytables = search(assumptions, names, options.edge, options.within)
    if options.choose > len(paytables):
        raise InputError.phrased("{choose}: the search found {0}. Choose 1 to {0}.", len(paytables))
    if options.save_bet is not None:
        with whole_file(options.save_bet) as stream:
            stream.write(as_toml(bet_fields(paytables[options.choose - 1].bet)).encode())
    return Paytables(assumptions, options.edge, options.within, paytables)


def _assume(options: SolveOptions) -> Assumptions:
    assumptions = assume_coups(options)
    usual = {"tie-pays": ["tie"], "commission": [options.game.hands[1]]}.get(options.unknown, [])
    if len(bets := chosen_bets(options, assumptions, usual)) > 1:
        raise InputError.phrased("solve takes one bet. Give one {bets}.")
    ((key, bet),) = bets.items()
    if options.stake and not bet.pays_amounts and not options.max_win:
        raise InputError.phrased(
            "{} pays no jackpot or envy, so {stake} changes nothing. Drop it.", key
        )
    if options.unknown == "pays" and options.pays and len(bet.lines) == 1:
        raise InputError.phrased("{pays} fixes what {unknown} solves for. Drop it.")
    if options.unknown == "jackpot":
        if not bet.has_jackpot:
            raise InputError(
                f"{key} pays no jackpot. Choose a bet that does, such as dragon-dragon."
            )
        empty_meter = assumptions.terms._replace(jackpot=Fraction(0))  # where the search starts
        assumptions = assumptions._replace(terms=empty_meter)
    return with_bets(assumptions, bets, options, wins_vary=True)


def _one_unknown(
    unknown: str, names: list[str], target: Fraction, assumptions: Assumptions
) -> Solution:
    ((key, bet),) = assumptions.bets.items()
    price = pricer(assumptions)
    place = find_line(bet, names[0] if names else None) if unknown == "pays" else None

    def edge_at(value: Fraction, **terms: None) -> Fraction:
        if place is None:
            return price({}, **{unknown.replace("-", "_"): value}, **terms).house_edge
        return price({place: value}, **terms).house_edge

    name = None if place is None else bet.lines[place].name
    what = _IN_WORDS.get(unknown) or f"the payout of {quoted(name)}"
    at_zero, at_one = edge_at(Fraction(0)), edge_at(Fraction(1))
    if at_zero == at_one:
        raise InputError(
            f"no solution: the edge of {key} is {_about_percent(at_zero)} whatever {what}, since no"
            " coup here is paid by it. Solve for something else."
        )
    most = 1 if unknown == "commission" else None
    # The edge is a straight line, which bends only where a win reaches its cap. So follow each
    # straight piece to the target, starting where the wins are smallest.
    value, step = (Fraction(1), -_SLIGHT) if most else (Fraction(0), _SLIGHT)
    while 0 <= value <= (most or value) and (edge := edge_at(value)) != target:
        if not (slope := (edge_at(value + step) - edge) / step):
            raise InputError.phrased(
                "no solution: {} would have to give a win over {max_win}. Raise that, or the edge.",
                what,
            )
        value += (target - edge) / slope
    if value < 0 or (most and value > most):
        cause, bound = ("negative", at_zero) if value < 0 else ("over 100%", at_one)
        raise InputError(
            f"no solution: {what} would have to be {cause}. Choose an edge of"
            f" {'at most' if target > bound else 'at least'} {_about_percent(bound)}."
        )
    nearby = (near for near in _practical_values(value, unknown) if 0 <= near <= (most or near))
    printed = [] if place is None else round_payouts(bet.lines[place])
    rounded = [p for p in printed if p <= value][-2:] + [p for p in printed if p > value][:2]
    priced = [tuple(Practical(v, edge_at(v)) for v in values) for values in (nearby, rounded)]
    shown = [Practical(value, target), *chain(*priced)]
    are_capped = (near.house_edge != edge_at(near.value, max_win=None) for near in shown)
    warn_of_an_idle_cap(assumptions, are_capped)
    return Solution(assumptions, unknown, name, target, value, *priced)


def _about_percent(share: Fraction) -> str:
    return f"about {Style().text(Share(share))}"


def _check_options(options: SolveOptions) -> None:
    unknown = options.unknown
    if options.max_win and unknown == "paytable":
        raise InputError.phrased("a search for a paytable cannot allow for {max_win}. Drop it.")
    solved = ["jackpot", "meter_seed"] if unknown == "jackpot" else [unknown.replace("-", "_")]
    for keyword in solved:
        if keyword in options and keyword != "pays":  # that also sets the other lines
            raise InputError.phrased("{} fixes what {unknown} solves for. Drop it.", named(keyword))
    if options.line and unknown not in ("pays", "paytable"):
        raise InputError.phrased(
            "{line} goes with {unknown} pays or paytable. Drop it, or solve for that."
        )
    if unknown == "pays" and len(set(options.line)) > 1:
        raise InputError.phrased(
            "{unknown} pays moves one {line}. Keep one, or solve for a paytable."
        )
    for keyword in ("within", "save_bet"):
        if keyword in options and unknown != "paytable":
            raise InputError.phrased(
                "{} goes with {unknown:paytable}. Drop it, or solve for that.", named(keyword)
            )
    if "choose" in options and "save_bet" not in options:
        raise InputError.phrased("{choose} says which paytable to save. Add {save_bet:FILE}.")
    if unknown not in ("tie-pays", "commission") and "bets" not in options:
        raise InputError.phrased("{unknown} {} needs a bet. Add {bets}.", unknown)


def _practical_values(value: Fraction, unknown: str) -> list[Fraction]:
    """List the values next below and above this one that a table could post, in two step sizes."""
    if unknown == "commission":
        steps = [Fraction(1, 100), Fraction(1, 400)]
    elif unknown == "jackpot":
        steps = [Fraction(1), Fraction(10 ** max(len(str(int(value))) - 2, 0))]
    elif value < 2:
        steps = [Fraction(1, 2), Fraction(1, 20)]
    else:
        steps = [Fraction(1), Fraction(1, 2) if value < 20 else Fraction(5)]
    below = {(ceil(value / step) - 1) * step for step in steps}
    return sorted(below | {(floor(value / step) + 1) * step for step in steps})


QUESTION = Question(
    "solve",
    solve,
    examples={
        "What would a fair Tie bet pay?": "--for tie-pays --edge 0",
        "What should Lucky 6 pay for an edge of 5%?": (
            '--bet lucky-6 --for pays --line "Three cards" --edge 5%'
        ),
        "Which paytable gives an edge of 5%?": (
            "--bet lucky-6 --for paytable --edge 5% --save-bet mine.toml"
        ),
        "When is a jackpot big enough to bet on?": "--bet dragon-dragon --for jackpot --edge 0",
    },
)
