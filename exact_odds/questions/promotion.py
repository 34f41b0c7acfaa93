"""Free bets, match play, dead chips and loss rebates."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Annotated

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
from exact_odds.errors import InputError
from exact_odds.options import Option, Whole, taking, whole
from exact_odds.options.shared import ExactOption, RebateOptions, WagerOption, WagerOptions
from exact_odds.pricing.assumptions import Assumptions
from exact_odds.pricing.odds import bet_odds, stake_lost
from exact_odds.pricing.wagers import assume_wagers, fees
from exact_odds.questions import Question
from exact_odds.sessions.methods import ending_of
from exact_odds.sessions.play import Play
from exact_odds.sessions.rebates import Tiers, flat_rate
from exact_odds.sessions.stopping import Stopping
from exact_odds.wording import counted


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

    >>> found = promotion(wager="banker=1", rebate="20%").rebate
    >>> float(found.quit_loss), float(found.quit_win), round(found.expectation.decimal, 6)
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
    is_plain = rate is not None and not min_coups
    if exact and not is_plain:
        raise InputError.phrased(
            "{exact} needs a single rate and no {min_coups}. Drop {exact}: the bounds are proved."
        )
    ranges, worth, coups, early_wins = stopping.policy(min_coups)
    low, high = next(((a, b) for a, b in ranges if a < 0 < b), (Fraction(0), Fraction(0)))
    if rate is not None and is_plain and high:  # then a session can give exact fractions
        # The bankroll that just fails to cover a coup at that loss.
        bankroll = play.wagered + play.fee - play.unit - low
        ending = ending_of(replace(play, bankroll=bankroll, goal=high), exact=exact)
        coups = ending.coups
        worth = coups * (play.payoff.mean + rolling) + ending.expected_loss * rate
    play_on = [{"above": above, "below": below} for above, below in ranges]
    return Rebate(-low, high, worth, coups, play_on, early_wins)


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
