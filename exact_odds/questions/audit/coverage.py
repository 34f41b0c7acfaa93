"""What the audit could check, and what it could not."""

from dataclasses import dataclass

from exact_odds.engine.arrays import Array
from exact_odds.engine.rules import STOOD
from exact_odds.game.tableau import cells_reached, chart, choices_by_totals
from exact_odds.logs import Log
from exact_odds.logs.cells import BLANK
from exact_odds.logs.coups import LoggedCoups
from exact_odds.logs.entries import NO_RESULT
from exact_odds.questions.audit.followed import plays_in
from exact_odds.questions.tableau import situations
from exact_odds.wording import listed


def checks_made(log: Log) -> tuple[list[str], list[str]]:
    """What was checked; and what was not, each with its reason."""
    book, coups, roles = log.book, log.coups, log.settlement.roles_checked
    cardless = int((coups.is_new & ~coups.has_cards).sum())
    has_cards, has_winners = bool(coups.has_cards.any()), "winner" in log.fields
    has_totals = any(role.endswith("_total") for role in log.fields)
    done = {
        "the drawing rules": has_cards and coups.game.draws,
        "totals": has_cards and has_totals,
        "winners": has_winners and bool(coups.has_totals.any()),
        "settlement": bool(roles),
        "the balance": "balance" in roles,
    }
    missed, rules = [], "the drawing rules" if coups.game.draws else "the ranking"
    if not has_cards:
        missed.append(f"{rules}, since the log has no cards")
    elif cardless:
        missed.append(f"{rules} on {cardless:,} coups that have no cards")
    if not has_winners:
        missed.append("winners, since no column names them")
    elif not done["winners"]:
        missed.append("winners, since there are no totals to hold them against")
    elif blank := int(((log.fields["winner"] == BLANK) & coups.is_new).sum()):
        missed.append(f"winners on {blank:,} coups that name none")
    if book.missing:
        missed.append(f"settlement, since there is no {listed(book.missing, 'or')} column")
    elif roles == ["winnings"]:
        missed.append("what losses and pushes cost, since the amounts show only wins")
    if "balance" in log.fields and not done["the balance"]:
        reason = "it does not follow the bets" if book.is_logged else "the bets are not all logged"
        missed.append(f"the balance, since {reason}")
    if empty := log.how_read.reading.passed_over.get(NO_RESULT):
        missed.append(f"{len(empty):,} of the rows, which have no cards and no result")
    return [name for name, is_done in done.items() if is_done], missed


@dataclass(frozen=True)
class Coverage:
    """How much of the drawing chart came up. A wrong rule cannot show in a cell that did not."""

    cells: int
    seen: int
    unseen: tuple[str, ...]


def coverage_of(coups: LoggedCoups, rows: Array) -> Coverage:
    if not coups.game.draws:
        return Coverage(0, 0, ())
    tableau = coups.tableau
    possible = cells_reached(
        tableau,
        (
            (*totals, third)
            for totals, own in choices_by_totals(tableau).items()
            for third, _ in own
        ),
    )
    played = (
        (player, banker, None if third == STOOD else third)
        for player, banker, third, _ in plays_in(coups, rows)
    )
    seen = cells_reached(tableau, played) & possible
    unseen = (situations([cell])[0] for cell in chart(tableau) if cell in possible - seen)
    return Coverage(len(possible), len(seen), tuple(unseen))
