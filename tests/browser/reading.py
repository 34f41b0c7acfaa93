"""What is on the screen, and what the library says should be."""

import shlex
from decimal import ROUND_HALF_UP, Decimal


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


def tile(page, label):
    return page.locator(".tiles div:visible", has_text=label).locator("dd")


def command_in(page, panel):
    program, *arguments = shlex.split(settled(page).locator(f"#{panel} .command").inner_text())
    assert program == "baccarat-odds"
    return shlex.join(arguments)
