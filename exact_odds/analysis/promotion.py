"""What a casino's gifts are worth: free bets, match play, dead chips and loss rebates."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Unpack

from exact_odds.analysis.edges import bet_odds
from exact_odds.analysis.wagers import WagerOptions, assume_wagers, fees
from exact_odds.assumptions import Assumptions, read_option
from exact_odds.enclosed import Enclosed
from exact_odds.errors import InputError
from exact_odds.inputs.numbers import Number, read_share
from exact_odds.inputs.shoes import ShoeSource
from exact_odds.result import Result
from exact_odds.sessions.methods import ending_of
from exact_odds.sessions.play import Play
from exact_odds.sessions.stopping import best_limits


@dataclass(frozen=True)
class DeadChips:
    """Per unit bought. `value` is the cash that the chips win, before the rolling commission."""

    value: Fraction
    house_edge: Fraction
    break_even_rolling: Fraction


@dataclass(frozen=True)
class Rebate:
    """In money. Leave when down `quit_loss` or more, or up `quit_win` or more.

    The limits are on the net before rolling; `expectation` includes the rolling.
    """

    quit_loss: Fraction
    quit_win: Fraction
    expectation: Enclosed
    expected_coups: Enclosed


@dataclass(frozen=True)
class Promotion(Result):
    assumptions: Assumptions
    rolling: Fraction
    rebate_rate: Fraction | None
    free_bet: Fraction
    match_play: Fraction
    dead_chips: DeadChips | None  # None if the bet never loses
    rebate: Rebate | None


def promotion(
    shoe: ShoeSource | None = None,
    *,
    rolling: Number | None = None,
    rebate: Number | None = None,
    exact: bool = False,
    **options: Unpack[WagerOptions],
) -> Promotion:
    """The worth of promotional chips on one wager, per unit; and the best play of a `rebate`.

    >>> found = promotion(wager="banker=1", rebate="20%").rebate
    >>> float(found.quit_loss), float(found.quit_win), round(found.expectation.decimal, 6)
    (4.25, 3.95, 0.225319)
    """
    cash_back = read_option("rolling", rolling, read_share) or Fraction(0)
    rate = read_option("rebate", rebate, read_share)
    assumptions = assume_wagers(shoe, options)
    if len(assumptions.wagers) > 1:
        raise InputError("a promotion is priced on one bet. Give one wager.")
    ((key, amount),) = assumptions.wagers.items()
    odds = bet_odds(key, assumptions)
    if not (resolved := 1 - odds.push_frequency):
        raise InputError(f"{key} always pushes, so no chip is ever used. Choose another bet.")
    won = odds.before_fee.map(lambda net: max(net, Fraction(0))).mean - odds.fee  # paid in cash
    lost = won + odds.house_edge
    chips = DeadChips(won / lost, 1 - won / lost - cash_back, 1 - won / lost) if lost else None
    play = Play(odds.payoff.map(lambda net: net * amount), amount, fees(assumptions))
    best = None if rate is None else _best_play(play, rate, cash_back * lost * amount, exact)
    free_bet = won / resolved
    return Promotion(
        assumptions, cash_back, rate, free_bet, free_bet - odds.house_edge / resolved, chips, best
    )


def _best_play(play: Play, rate: Fraction, rolling: Fraction, exact: bool) -> Rebate:
    """`rolling` is what that earns on a coup, on average and in money."""
    if play.payoff.mean >= 0 or rate == 1:
        cause = "all of a loss comes back" if rate == 1 else "this bet does not lose on average"
        raise InputError(f"--rebate: {cause}, so it is never best to stop. Use other terms.")
    if play.payoff.mean * (1 - rate) + rolling >= 0:
        raise InputError(
            "--rolling and --rebate together give back all of the edge, so this deal favors the"
            " bettor without end: once behind, it is never best to stop. Lower one of them."
        )
    quit_loss, quit_win = best_limits(play, rate, rolling)
    if not quit_win:
        return Rebate(quit_loss, quit_win, Enclosed(0), Enclosed(0))
    # The bankroll that just fails to cover a coup at that loss.
    bankroll = quit_loss + play.wagered + play.fee - play.unit
    ending = ending_of(replace(play, bankroll=bankroll, goal=quit_win), exact=exact)
    expectation = ending.coups * (play.payoff.mean + rolling) + ending.expected_loss * rate
    return Rebate(quit_loss, quit_win, expectation, ending.coups)
