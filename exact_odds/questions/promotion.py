"""Prices free bets, match play and dead chips, and finds when to leave under a loss rebate."""

from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil
from typing import Annotated

import numpy as np

from exact_odds.document import (
    Block,
    Document,
    Fact,
    Heading,
    Result,
    figures_data,
    labelled,
    shown,
)
from exact_odds.document.assumed import AFRESH, document_on, rate_fact
from exact_odds.document.bounded import fee_stated, figure_records, positive_money, rebate_stated
from exact_odds.document.figures import Share, Style, amount_text
from exact_odds.enclosed import Enclosed
from exact_odds.errors import InputError, LimitError
from exact_odds.numeric import Array
from exact_odds.options import Option, Whole, taking, whole
from exact_odds.options.shared import ExactOption, RebateOptions, WagerOption, WagerOptions
from exact_odds.pricing.assumptions import Assumptions
from exact_odds.pricing.odds import bet_odds, stake_lost
from exact_odds.pricing.wagers import assume_wagers, fees
from exact_odds.questions import Question
from exact_odds.sessions.ending import ROUNDOFF, ZERO
from exact_odds.sessions.methods import ending_of
from exact_odds.sessions.play import Play
from exact_odds.sessions.rebates import Tiers, flat_rate
from exact_odds.sessions.unending import SCALE, Moves, is_affordable, solve_banded
from exact_odds.wording import counted

_MAX_WORK = 2_000_000  # states times nets, over all rounds and for each tier: two seconds or so
_MAX_INDUCTION = 1_000_000_000  # the same, in doubles
_LEAST_GAIN = 2**-70  # in units: far above the solver's error, and anything less is a tie


class PromotionOptions(RebateOptions, WagerOptions, ExactOption):
    wager = WagerOption.wagers.but(
        repeatable=False, help="The bet played, and its amount; banker=1 by default."
    )
    wagers = WagerOption.wager.but()
    min_coups: Whole = Option(
        "Minimum coups", "N", "No rebate is paid on fewer; pushes count.", whole(0, 10_000)
    )


@dataclass(frozen=True)
class DeadChips:
    """What dead chips are worth per unit bought. `value` is the cash won, before any rolling."""

    value: Annotated[Fraction, "Cash that they win", Share]
    house_edge: Annotated[Fraction, "House edge, after rolling", Share]
    break_even_rolling: Annotated[Fraction, "Break-even rolling", Share]


@dataclass(frozen=True)
class Rebate:
    """The best play of a loss rebate: leave when down `quit_loss`, or up `quit_win`, or more.

    All amounts are money. The limits are on the net before rolling; `expectation` includes rolling.
    """

    quit_loss: Fraction
    quit_win: Fraction
    expectation: Enclosed
    expected_coups: Enclosed
    play_on: list[dict[str, Fraction]]  # every range of nets, `above` one and `below` another
    early_quit_wins: list[Fraction | None]  # after 0, 1, 2 and more coups, short of the minimum


@dataclass(frozen=True)
class Promotion(Result):
    assumptions: Assumptions
    rolling: Fraction
    tiers: Tiers
    min_coups: int | None
    free_bet: Annotated[Fraction, "Free bet", Share]
    match_play: Annotated[Fraction, "Match play, riding with equal cash", Share]
    dead_chips: Annotated[DeadChips | None, ""]  # None if the bet never loses
    rebate: Annotated[Rebate | None, ""]

    def document(self, style: Style) -> Document:
        data = figures_data(self)
        blocks: list[Block] = [
            Heading("One-use chips"),
            "Worth to the bettor, as a share of face value. A chip is kept on a push.",
            shown(labelled(self)),
        ]
        if self.rebate:
            blocks.insert(0, _rebate_in_words(self.rebate, self.rolling, style))
        if self.dead_chips:
            blocks += [
                Heading("Dead chips"),
                "As a share of the chips bought. They are played until lost; wins are paid in"
                " cash.",
                shown(labelled(self.dead_chips)),
            ]
        if self.dead_chips and self.dead_chips.house_edge < 0:
            even_so = ", even with no rolling" if self.dead_chips.break_even_rolling < 0 else ""
            blocks.append(f"The house edge is negative: these chips favor the bettor{even_so}.")
        stated = [
            fee_stated(self.assumptions),
            rate_fact("rolling", "Rolling", self.rolling),
            *rebate_stated(self.tiers),
            Fact("min_coups", "Minimum coups", self.min_coups),
            AFRESH,
        ]
        return document_on(self.assumptions, data, blocks, figure_records(data), more=stated)


@taking(PromotionOptions)
def promotion(options: PromotionOptions) -> Promotion:
    """The worth of promotional chips on one wager, per unit; and the best play of a `rebate`.

    >>> best = promotion(wager="banker=1", rebate="20%").rebate
    >>> float(best.quit_loss), float(best.quit_win), round(best.expectation.decimal, 6)
    (4.25, 3.95, 0.225319)
    """
    rolling, tiers, least = options.rolling or Fraction(0), options.rebate, options.min_coups
    if least is not None and not tiers:
        raise InputError.phrased("{min_coups} is a term of a rebate. Add {rebate}, or drop it.")
    assumptions = assume_wagers(options)
    if len(assumptions.wagers) > 1:
        raise InputError("a promotion is priced on one bet. Give one wager.")
    ((key, amount),) = assumptions.wagers.items()
    odds = bet_odds(key, assumptions)
    if not (resolved := 1 - odds.push_frequency):
        raise InputError(f"{key} always pushes, so no chip is ever used. Choose another bet.")
    won = odds.before_fee.map(lambda net: max(net, Fraction(0))).mean - odds.fee  # paid in cash
    lost = stake_lost(odds)
    chips = DeadChips(won / lost, 1 - won / lost - rolling, 1 - won / lost) if lost else None
    play = Play(odds.payoff.map(lambda net: net * amount), amount, fees(assumptions))
    rolled = rolling * lost * amount
    best = _best_play(play, tiers, rolled, least or 0, options.exact) if tiers else None
    free_bet = won / resolved
    match_play = free_bet - odds.house_edge / resolved
    return Promotion(assumptions, rolling, tiers, least, free_bet, match_play, chips, best)


def _best_play(play: Play, tiers: Tiers, rolling: Fraction, min_coups: int, exact: bool) -> Rebate:
    """Find when to leave under a rebate. `rolling` is the commission paid on an average coup."""
    _refuse_an_endless_deal(play.payoff.mean, tiers[-1].rate, rolling)
    rate, stopping = flat_rate(tiers), Stopping(play, tiers, rolling)
    if exact and (rate is None or min_coups):
        raise InputError.phrased(
            "{exact} needs a single rate and no {min_coups}. Drop {exact}: the bounds are proved."
        )
    best = stopping.policy(min_coups)
    if rate is None or min_coups or not best.quit_win:
        return best
    # A session can give exact fractions. Its bankroll just fails to cover a coup at that loss.
    bankroll = best.quit_loss + play.wagered + play.fee - play.unit
    ending = ending_of(replace(play, bankroll=bankroll, goal=best.quit_win), exact=exact)
    worth = ending.coups * (play.payoff.mean + rolling) + ending.expected_loss * rate
    return replace(best, expectation=worth, expected_coups=ending.coups)


def _refuse_an_endless_deal(mean: Fraction, rate: Fraction, rolling: Fraction) -> None:
    if mean >= 0 or rate == 1:
        cause = "all of a loss comes back" if rate == 1 else "this bet does not lose on average"
        raise InputError.phrased(
            "{rebate}: {}, so it is never best to stop. Use other terms.", cause
        )
    if mean + rolling >= 0:
        raise InputError.phrased(
            "{rolling} alone gives back all of the edge, so this deal favors the bettor without"
            " end. Lower it."
        )
    if mean * (1 - rate) + rolling >= 0:
        raise InputError.phrased(
            "{rolling} and {rebate} together give back all of the edge, so this deal favors the"
            " bettor without end: once behind, it is never best to stop. Lower one of them."
        )


class Stopping:
    """Finds the nets at which to play on in a losing game with a rebate, by policy iteration.

    It adds each net at which one more coup gains, until no such net is left. Each coup played also
    earns `reward`, which does not move the net.

    Leaving is worth the net, plus the rebate on any loss. With one rate that is convex in the net,
    so the nets at which to play on form an interval around 0. Tiers can make several.
    """

    def __init__(self, play: Play, tiers: Tiers, reward: Fraction) -> None:
        self.play, self.tiers, self.total = play, tiers, play.payoff.total
        self.drift = (play.payoff.mean + reward) / play.unit
        self.steps = [(shift, weight) for shift, _, weight in play.steps(0)]
        self.bends = [-ceil(tier.loss / play.unit) for tier in tiers]
        shifts = [0, *(shift for shift, _ in self.steps)]
        self.down, self.up = -min(shifts), max(shifts)
        if self.down + self.up > _MAX_WORK or min(self.bends) < -(2**60):
            raise _too_wide()
        self.nets = np.zeros(0, np.int64)  # at which to play on, ascending
        self.extra, self.doubt = np.zeros(0, object), Fraction(0)  # what playing on adds there
        self._widen()

    def _widen(self) -> None:
        near = np.concatenate([np.arange(at - self.up, at + self.down + 2) for at in self.bends])
        work, most = 0, _MAX_WORK * len(self.tiers) ** 2
        while True:
            leading_in = (self.nets - shift for shift, _ in self.steps)
            tried = np.setdiff1d(np.concatenate([near, *leading_in]), self.nets)
            if (work := work + (len(tried) + len(self.nets)) * len(self.steps)) > most:
                raise _too_wide()
            later = sum(w * self._at(tried + shift, self.extra) for shift, w in self.steps)
            gaining = self._one_coup(tried) + later // self.total > _LEAST_GAIN * SCALE
            if not gaining.any():
                return
            self.nets = np.union1d(self.nets, tried[gaining.astype(bool)])
            self.extra, self.doubt = self._solved(self._one_coup(self.nets))

    def _places(self, nets: Array) -> tuple[Array, Array]:
        """Find which of these nets are played on, and the index of each such in `self.nets`."""
        inside = np.isin(nets, self.nets)
        return inside, np.searchsorted(self.nets, nets[inside])

    def _at(self, nets: Array, values: Array) -> Array:
        looked_up, (inside, places) = np.zeros(len(nets), values.dtype), self._places(nets)
        looked_up[inside] = values[places]
        return looked_up

    def _rebates(self, nets: Array) -> Array:
        """The rebate on leaving at each of these nets, in units times SCALE."""
        rates = np.zeros(len(nets), object)
        for bend, tier in zip(self.bends, self.tiers, strict=True):
            rates[nets <= bend] = int(tier.rate * SCALE)
        return np.asarray(-nets.astype(object) * rates)

    def _one_coup(self, nets: Array) -> Array:
        """What playing just one more coup gains over leaving now, from each of these nets."""
        later = sum(weight * self._rebates(nets + shift) for shift, weight in self.steps)
        return np.asarray(later // self.total - self._rebates(nets) + int(self.drift * SCALE))

    def _solved(self, constants: Array) -> tuple[Array, Fraction]:
        landings = ((*self._places(self.nets + shift), weight) for shift, weight in self.steps)
        moves = [Moves(to, np.flatnonzero(inside), w) for inside, to, w in landings if len(to)]
        if not is_affordable(len(self.nets), moves):
            raise _too_wide()
        return solve_banded(constants, moves, self.total)

    def policy(self, least_coups: int) -> Rebate:
        """Find the best rule when no rebate is paid on fewer than `least_coups` coups."""
        if least_coups**2 * (self.up + self.down) * len(self.steps) > _MAX_INDUCTION:
            raise LimitError.phrased("{min_coups}: so many would take too long. Use fewer.")
        nets = np.arange(-least_coups * self.down, least_coups * self.up + 1)
        lasts, residual = np.zeros(0, object), Fraction(0)
        if len(self.nets):
            lasts, residual = self._solved(np.full(len(self.nets), SCALE, object))
        # A residual, or a constant's rounding, is earned on each coup played.
        longest = Fraction(2 * max(lasts, default=0), SCALE)
        farthest = int(abs(self.nets).max(initial=0)) + self.up + self.down
        doubt = longest * (self.doubt + residual + 4 * farthest) / SCALE
        worth = ((self._rebates(nets) + self._at(nets, self.extra)) / SCALE).astype(float)
        coups = (self._at(nets, lasts) / SCALE).astype(float)
        rounding = 2 * (least_coups + 1) * (len(self.steps) + 4) * ROUNDOFF
        added = least_coups + abs(self.drift)
        worth_bound = doubt + rounding * (Fraction(worth.max()) + added)
        coups_bound = doubt + rounding * (Fraction(coups.max()) + added)
        early_wins: list[Fraction | None] = []
        for coup in reversed(range(least_coups)):
            gain = float(self.drift) + self._mean_after(worth)
            worth, coups = gain.clip(min=0), (1 + self._mean_after(coups)) * (gain > 0)
            leaves_from = (int((gain > 0).sum()) - coup * self.down) * self.play.unit
            early_wins.append(None if gain[-1] > 0 else leaves_from)
        if not coups[0]:
            return Rebate(Fraction(0), Fraction(0), ZERO, ZERO, [], [])
        money = Enclosed(Fraction(worth[0]), worth_bound) * self.play.unit
        played, ranges = Enclosed(Fraction(coups[0]), coups_bound), self._ranges()
        low, high = next(((a, b) for a, b in ranges if a < 0 < b), (Fraction(0), Fraction(0)))
        play_on = [{"above": above, "below": below} for above, below in ranges]
        return Rebate(-low, high, money, played, play_on, early_wins[::-1])

    def _ranges(self) -> list[tuple[Fraction, Fraction]]:
        """List the ranges of nets, without their ends, in which to play on."""
        runs = np.split(self.nets, np.flatnonzero(np.diff(self.nets) > 1) + 1)
        unit = self.play.unit
        return [((int(run[0]) - 1) * unit, (int(run[-1]) + 1) * unit) for run in runs if len(run)]

    def _mean_after(self, values: Array) -> Array:
        """Average the values of the nets after a coup, for each net that could come before it."""
        size = len(values) - self.down - self.up
        parts = (w / self.total * values[self.down + shift :][:size] for shift, w in self.steps)
        return np.asarray(sum(parts))


def _too_wide() -> LimitError:
    return LimitError.phrased(
        "{rebate}: the best play can reach too many different nets to compute. Use a smaller"
        " rebate, or a bet with rounder or smaller payouts."
    )


def _rebate_in_words(rebate: Rebate, rolling: Fraction, style: Style) -> str:
    if not rebate.expected_coups.high:
        return "The rebate is too small to overcome the edge: it is best not to play."
    ranges = [f"{amount_text(r['above'])} and {amount_text(r['below'])}" for r in rebate.play_on]
    rule = f"to leave when down {amount_text(rebate.quit_loss)} or more,"
    rule += f" or up {amount_text(rebate.quit_win)} or more"
    if ranges[1:] or not rebate.quit_win:
        rule = f"to play on while the net is strictly between {', or between '.join(ranges)}"
        rule = rule if ranges else "to leave"
    words = f"The best play of the rebate is {rule}."
    if least := len(rebate.early_quit_wins):
        words = f"After {counted(least, 'coup')}, the best play of the rebate is {rule}."
        if early := sorted({win for win in rebate.early_quit_wins if win is not None}):
            wins = " to ".join(map(amount_text, sorted({early[0], early[-1]})))
            words += f" Before that, leave only when up {wins} or more, by the coups still owed."
        else:
            words += " Before that, play on whatever happens."
    included = ", rolling included" if rolling else ""
    return (
        f"{words} That is worth {positive_money(rebate.expectation, style)} to the"
        f" bettor{included}, and takes {style.money(rebate.expected_coups)} coups on average."
    )


QUESTION = Question(
    "promotion",
    promotion,
    examples={
        "What are a rolling commission and a rebate worth?": (
            "--wager banker=1000 --rolling 1.25% --rebate 20%"
        ),
        "When should one quit a tiered rebate?": (
            "--wager banker=1000 --rebate 5%@1000 --rebate 10%@3000 --min-coups 20"
        ),
    },
)
