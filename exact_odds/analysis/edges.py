"""The odds of the outcomes, and each bet's edge and statistics."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import sqrt

from exact_odds.assumptions import Assumptions, Bets, Removed, assume
from exact_odds.bets.bet import FIRST_LINE, NOT_OFFERED, Bet, line_names, selector
from exact_odds.bets.expression import Expression, apply
from exact_odds.bets.facts import OUTCOME
from exact_odds.engine.tally import tally
from exact_odds.errors import InputError, LimitError, listed, located, quoted, warn
from exact_odds.game.coup import HANDS, OUTCOMES
from exact_odds.game.shoe import Shoe
from exact_odds.game.tableau import Tableau
from exact_odds.inputs.cards import Cards
from exact_odds.inputs.files import Source
from exact_odds.inputs.numbers import Number
from exact_odds.inputs.shoes import ShoeSource


@dataclass(frozen=True)
class Odds:
    """How likely an event is. The infinite shoe has no ways."""

    ways: int | None
    probability: Fraction


@dataclass(frozen=True)
class LineOdds:
    """A line of a paytable. `pays` is the net win to 1, after commission and rounding."""

    name: str
    pays: Fraction
    ways: int | None
    probability: Fraction

    @property
    def contribution(self) -> Fraction:
        return self.probability * self.pays

    @property
    def odds_against(self) -> Fraction | None:
        """The true odds, to 1; None if the line never matches."""
        return 1 / self.probability - 1 if self.probability else None


@dataclass(frozen=True)
class BetOdds:
    """A bet's figures, per unit staked and per bet placed. The last line is the losing rest."""

    lines: tuple[LineOdds, ...]
    offer_frequency: Fraction

    @property
    def house_edge(self) -> Fraction:
        """The house's expected win; negative if the bet favors the bettor."""
        return -sum((line.contribution for line in self.lines), Fraction())

    @property
    def house_edge_resolved(self) -> Fraction | None:
        """The house's expected win on coups that do not push; None if all do."""
        resolved = 1 - self.push_frequency
        return self.house_edge / resolved if resolved else None

    @property
    def rtp(self) -> Fraction:
        return 1 - self.house_edge

    @property
    def hit_frequency(self) -> Fraction:
        return sum((line.probability for line in self.lines if line.pays > 0), Fraction())

    @property
    def push_frequency(self) -> Fraction:
        return sum((line.probability for line in self.lines if line.pays == 0), Fraction())

    @property
    def variance(self) -> Fraction:
        """The variance of the net win, pushes included."""
        return sum(line.contribution * line.pays for line in self.lines) - self.house_edge**2

    @property
    def standard_deviation(self) -> float:
        return sqrt(self.variance)


@dataclass(frozen=True)
class Analysis:
    assumptions: Assumptions
    total_ways: int | None
    outcomes: Mapping[str, Odds]
    bets: Mapping[str, BetOdds]


def analyze(
    shoe: ShoeSource | None = None,
    *,
    remove: Removed | None = None,
    tableau: Tableau | Source | None = None,
    bets: Bets | None = None,
    tie_pays: Number | None = None,
    commission: Number | None = None,
    stake: Number | None = None,
    chip: Number | None = None,
    rounding: str | None = None,
    given: str | None = None,
    player: Cards | None = None,
    banker: Cards | None = None,
) -> Analysis:
    """The exact odds of one coup, and of each bet on it.

    The defaults are eight decks, the standard tableau, the Player, Banker and Tie bets, Tie at
    8 to 1 and 5% commission. Each option reads what the command-line option of its name reads.
    """
    options = dict(locals())
    return analysis_of(assume(options.pop("shoe"), options))


def analysis_of(assumptions: Assumptions) -> Analysis:
    ways, total = tally_coups(OUTCOME, assumptions)
    outcomes = {
        name: odds_of(ways.get(place, 0), total, assumptions.shoe)
        for place, name in enumerate(OUTCOMES, 1)
    }
    bets = {key: bet_odds(key, assumptions) for key in assumptions.bets}
    for key, odds in bets.items():
        _warn_of_unreachable_lines(key, odds, assumptions)
    return Analysis(assumptions, shown_ways(total, assumptions.shoe), outcomes, bets)


def tally_coups(expression: Expression, assumptions: Assumptions) -> tuple[dict[int, int], int]:
    """The ways of each value of a positive expression on the assumed coups, and their sum."""
    counted = apply("mul", assumptions.coups, expression)
    ways = tally(counted, assumptions.shoe, assumptions.tableau)
    if not ways:
        raise _no_such_coup(assumptions)
    return ways, sum(ways.values())


def _no_such_coup(assumptions: Assumptions) -> InputError:
    parts = [f"--{hand}" for hand, cards in zip(HANDS, assumptions.start, strict=True) if cards]
    if assumptions.given:
        parts.insert(0, f"--given {quoted(assumptions.given.text)}")
    return InputError(
        f"{listed(parts)} cannot occur: no coup from this shoe, under this tableau, fits."
        " Loosen the condition."
    )


def shown_ways(ways: int, shoe: Shoe) -> int | None:
    return None if shoe.infinite else ways


def odds_of(ways: int, total: int, shoe: Shoe) -> Odds:
    return Odds(shown_ways(ways, shoe), Fraction(ways, total))


def line_ways(key: str, assumptions: Assumptions, shoe: Shoe) -> tuple[list[int], int]:
    """The ways of each line, ending with the remainder; and the ways where it is not offered."""
    bet = assumptions.bets[key]
    with located(f"cannot price {key}"):
        ways = tally(selector(bet, assumptions.coups), shoe, assumptions.tableau)
    by_line = [ways.get(FIRST_LINE + place, 0) for place in range(len(bet.lines) + 1)]
    return by_line, ways.get(NOT_OFFERED, 0)


def bet_odds(key: str, assumptions: Assumptions) -> BetOdds:
    bet, shoe = assumptions.bets[key], assumptions.shoe
    by_line, withheld = line_ways(key, assumptions, shoe)
    placed = sum(by_line)
    if not placed and not withheld:
        raise _no_such_coup(assumptions)
    if not placed:
        raise InputError(f"{key} is never offered: no coup here meets its 'offered'. Loosen it.")
    columns = zip(line_names(bet), assumptions.terms.payouts(bet), by_line, strict=True)
    lines = (
        LineOdds(name, pays, shown_ways(ways, shoe), Fraction(ways, placed))
        for name, pays, ways in columns
    )
    return BetOdds(tuple(lines), Fraction(placed, placed + withheld))


def _warn_of_unreachable_lines(key: str, odds: BetOdds, assumptions: Assumptions) -> None:
    """A line that this shoe or these conditions rule out is no mistake; one that all do, is."""
    bet: Bet = assumptions.bets[key]
    unmatched = [place for place, line in enumerate(odds.lines[:-1]) if not line.probability]
    if not unmatched:
        return
    try:
        reachable = tally(selector(bet), Shoe.from_decks("inf"), assumptions.tableau)
    except LimitError:  # affordable only on this shoe, so its word must do
        reachable = {}
    for place in unmatched:
        if FIRST_LINE + place not in reachable:
            warn(
                f"{key}, line {place + 1} ({quoted(bet.lines[place].name)}): no coup can reach this"
                " line. Its condition never holds, or an earlier line always matches first."
            )
