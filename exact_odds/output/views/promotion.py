"""What promotions are worth."""

from fractions import Fraction
from typing import Any

from exact_odds.analysis.promotion import Promotion, Rebate
from exact_odds.output.document import Block, Document, Facts, Heading
from exact_odds.output.figures import Figure, Share, Style, amount_text, percent_in_full, share
from exact_odds.output.views.assumed import AFRESH, document
from exact_odds.output.views.enclosed import fee_stated, figure_records, positive_money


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


def promotion_document(result: Promotion, style: Style) -> Document:
    chips = (
        {key: Share(v) for key, v in vars(result.dead_chips).items()} if result.dead_chips else None
    )
    data = {
        "free_bet": Share(result.free_bet),
        "match_play": Share(result.match_play),
        "dead_chips": chips,
        "rebate": vars(result.rebate) if result.rebate else None,
    }
    once: list[tuple[str, Figure]] = [
        ("Free bet", Share(result.free_bet)),
        ("Match play, riding with equal cash", Share(result.match_play)),
    ]
    blocks: list[Block] = (
        [_rebate_in_words(result.rebate, result.rolling, style)] if result.rebate else []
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
            "As a share of the chips bought. They are played until lost; wins are paid in cash.",
            Facts(list(zip(labels, chips.values(), strict=True))),
        ]
    if result.dead_chips and result.dead_chips.house_edge < 0:
        even_so = ", even with no rolling" * (result.dead_chips.break_even_rolling < 0)
        blocks.append(f"The house edge is negative: these chips favor the bettor{even_so}.")
    rate = result.rebate_rate
    stated: list[tuple[str, str | None, Any]] = [
        fee_stated(result.assumptions),
        ("Rolling", percent_in_full(result.rolling), Share(result.rolling)),
        ("Rebate", None if rate is None else percent_in_full(rate), share(rate)),
        AFRESH,
    ]
    return document(result.assumptions, data, blocks, figure_records(data), more=stated)
