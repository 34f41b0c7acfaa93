"""What is on the screen, and what the library says should be."""

import shlex
from decimal import ROUND_HALF_UP, Decimal

from exact_odds import analyze

# The bets that Live odds opens on, by the least that a shoe must know to price them.
ON_VALUES = [
    "player",
    "banker",
    "tie",
    "banker-ez",
    "banker-super-6",
    "dragon-7",
    "panda-8",
    "player-dragon-bonus",
    "banker-dragon-bonus",
    "lucky-6",
    "lucky-7",
    "super-lucky-7",
    "big-tiger",
    "small-tiger",
    "tiger-tie",
    "big",
    "small",
]
ON_RANKS = [*ON_VALUES, "player-pair", "banker-pair", "either-pair", "tiger-pair"]
COMMON = [*ON_RANKS, "perfect-pair"]


def percent(share):
    exact = Decimal(share.numerator) * 100 / Decimal(share.denominator)
    return f"{exact.quantize(Decimal('0.0001'), ROUND_HALF_UP)}%"


def settled(page):
    page.locator("[aria-busy]").first.wait_for(state="detached")
    return page


def edges_shown(page):
    rows = "rows => rows.map(row => [row.dataset.bet, row.querySelector('.edge').textContent])"
    return dict(settled(page).locator("#bets tbody tr").evaluate_all(rows))


def edges_of(analysis):
    return {key: percent(odds.house_edge) for key, odds in analysis.bets.items()}


def common(*shoe, **options):
    """The odds of the bets that Live odds opens on, as far as this shoe can price them."""
    known = analyze(*shoe, **options).assumptions.shoe.detail
    bets = COMMON if known.suits else ON_RANKS if known.ranks else ON_VALUES
    return analyze(*shoe, **options, bets=bets)


def tile(page, label):
    return page.locator(".tiles div:visible", has_text=label).locator("dd")


def command_in(page, panel):
    program, *arguments = shlex.split(settled(page).locator(f"#{panel} .command").inner_text())
    assert program == "baccarat-odds"
    return shlex.join(arguments)
