"""Free bets, match play, dead chips and loss rebates."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Unpack

from exact_odds.document.assumed import AFRESH, document_on, rate_fact
from exact_odds.document.blocks import Block, Document, Facts, Heading
from exact_odds.document.bounded import fee_stated, figure_records, positive_money
from exact_odds.document.figures import Figure, Share, Style, amount_text
from exact_odds.document.result import Result
from exact_odds.enclosed import Enclosed
from exact_odds.errors import InputError
from exact_odds.options import CHIPS, COUP, EXACT, GAME, PAYOUTS, WAGERS, Option
from exact_odds.pricing.assumptions import Assumptions
from exact_odds.pricing.odds import bet_odds
from exact_odds.pricing.wagers import WagerOptions, assume_wagers, fees
from exact_odds.questions import Question
from exact_odds.reading.numbers import Number, read_share
from exact_odds.reading.shoes import ShoeSource
from exact_odds.sessions.methods import ending_of
from exact_odds.sessions.play import Play
from exact_odds.sessions.stopping import best_limits
from exact_odds.wording import Phrase

TOPIC = "Plan or judge a session"

_WAGER = WAGERS.but(
    keyword="wager", repeatable=False, help="The bet played, and its amount; banker=1 by default."
)
_ROLLING = Option(
    "rolling", "Rolling", "RATE", "Cash back on the purchase of dead chips.", read_share
)
_REBATE = Option(
    "rebate",
    "Rebate",
    "RATE",
    "The share of a final loss that is returned: finds when to leave.",
    read_share,
)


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

    def document(self, style: Style) -> Document:
        chips = (
            {key: Share(v) for key, v in vars(self.dead_chips).items()} if self.dead_chips else None
        )
        data = {
            "free_bet": Share(self.free_bet),
            "match_play": Share(self.match_play),
            "dead_chips": chips,
            "rebate": vars(self.rebate) if self.rebate else None,
        }
        once: list[tuple[str, Figure]] = [
            ("Free bet", Share(self.free_bet)),
            ("Match play, riding with equal cash", Share(self.match_play)),
        ]
        blocks: list[Block] = (
            [_rebate_in_words(self.rebate, self.rolling, style)] if self.rebate else []
        )
        blocks += [
            Heading("One-use chips"),
            "Worth to the bettor, as a share of face value. A chip is kept on a push.",
            Facts(once),
        ]
        if chips:
            labels = ("Cash that they win", "House edge, after rolling", "Break-even rolling")
            blocks += [
                Heading("Dead chips"),
                "As a share of the chips bought. They are played until lost; wins are paid in"
                " cash.",
                Facts(list(zip(labels, chips.values(), strict=True))),
            ]
        if self.dead_chips and self.dead_chips.house_edge < 0:
            even_so = ", even with no rolling" if self.dead_chips.break_even_rolling < 0 else ""
            blocks.append(f"The house edge is negative: these chips favor the bettor{even_so}.")
        stated = [
            fee_stated(self.assumptions),
            rate_fact("rolling", "Rolling", self.rolling),
            rate_fact("rebate", "Rebate", self.rebate_rate),
            AFRESH,
        ]
        return document_on(self.assumptions, data, blocks, figure_records(data), more=stated)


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
    cash_back = _ROLLING.optional(rolling) or Fraction(0)
    rate = _REBATE.optional(rebate)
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
        raise InputError(
            Phrase("{rebate}: {}, so it is never best to stop. Use other terms.", cause)
        )
    if play.payoff.mean + rolling >= 0:
        raise InputError(
            Phrase(
                "{rolling} alone gives back all of the edge, so this deal favors the bettor without"
                " end. Lower it."
            )
        )
    if play.payoff.mean * (1 - rate) + rolling >= 0:
        raise InputError(
            Phrase(
                "{rolling} and {rebate} together give back all of the edge, so this deal favors the"
                " bettor without end: once behind, it is never best to stop. Lower one of them."
            )
        )
    quit_loss, quit_win = best_limits(play, rate, rolling)
    if not quit_win:
        return Rebate(quit_loss, quit_win, Enclosed(0), Enclosed(0))
    # The bankroll that just fails to cover a coup at that loss.
    bankroll = quit_loss + play.wagered + play.fee - play.unit
    ending = ending_of(replace(play, bankroll=bankroll, goal=quit_win), exact=exact)
    expectation = ending.coups * (play.payoff.mean + rolling) + ending.expected_loss * rate
    return Rebate(quit_loss, quit_win, expectation, ending.coups)


def _rebate_in_words(rebate: Rebate, rolling: Fraction, style: Style) -> str:
    if not rebate.quit_win:
        return "The rebate is too small to overcome the edge: it is best not to play."
    included = ", rolling included" if rolling else ""
    return (
        f"The best play of the rebate is to leave when down {amount_text(rebate.quit_loss)} or"
        f" more, or up {amount_text(rebate.quit_win)} or more. That is worth"
        f" {positive_money(rebate.expectation, style)} to the bettor{included}, and takes"
        f" {style.money(rebate.expected_coups)} coups on average."
    )


QUESTION = Question(
    "promotion",
    promotion,
    [_WAGER, _ROLLING, _REBATE, *GAME, *PAYOUTS, *CHIPS, *COUP, EXACT],
    examples=["--wager banker=1000 --rolling 1.25% --rebate 20%"],
)
