"""When most rows are at fault, and no known mistake explains it, the reading is the suspect."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from exact_odds.engine.arrays import Array
from exact_odds.engine.rules import rules_of
from exact_odds.game.coup import HANDS
from exact_odds.questions.audit.coups import LoggedCoups
from exact_odds.questions.audit.findings import Finding
from exact_odds.questions.audit.logs import FEWEST_TO_DOUBT
from exact_odds.questions.audit.logs.cells import BLANK
from exact_odds.questions.audit.logs.headings import AMOUNTS, PAYOUT_ON
from exact_odds.questions.audit.logs.log import Layout, Log
from exact_odds.questions.audit.settlement import Settlement
from exact_odds.wording import Phrase, listed, quoted

_DRAWS = ("draw-after-natural", "player-draw", "banker-draw", "two-card-tie")


class _Doubt(NamedTuple):
    kinds: Sequence[str]  # of fault
    roles: list[str]  # whose misreading would cause them
    rows: Array
    what: str = "rows"


def check_reading(
    settlement: Settlement, found: Sequence[Finding], layout: Layout, explained: bool
) -> None:
    """Refuse; or only warn, where the user named the columns. `explained` is said of the draws."""
    log, coups = settlement.book.log, settlement.book.coups
    warned = set()
    for kinds, roles, rows, what in _doubts(settlement, explained):
        faulty = np.zeros(len(rows), bool)
        for finding in found:
            faulty[finding.rows] |= finding.kind in kinds
        wrong, checked = int((faulty & rows).sum()), int(rows.sum())
        if not roles or checked < FEWEST_TO_DOUBT or 2 * wrong <= checked:
            continue
        reading = listed(f"{quoted(log.columns[role])} as {role}" for role in roles)
        cause = f"with {reading}, {wrong:,} of {checked:,} {what} are at fault ({kinds[0]})."
        named = {*roles, *(("bet", "stake") if kinds[0] == "wrong-payout" else ())}
        if layout.pattern or named & layout.choices.keys():
            if kinds[0] not in warned:
                settlement.book.warn(f"{cause} Check that reading{_other_way(log, coups)}.")
            warned.add(kinds[0])
            continue
        role = "payout" if roles[0].startswith(PAYOUT_ON) else roles[0]
        heading = log.columns[roles[0]]
        fix = Phrase(
            "Name another column with {columns:{0}=HEADING}, leave it out with {columns:{0}=}, or"
            " insist with {columns:{0}={1}}.",
            role,
            heading,
        )
        if layout.suits:
            fix = Phrase(
                "{} Check {card_numbers} too: 1 is an ace, and 2 the two of its suit.", fix
            )
        if role == "profit":
            fix = Phrase("{} If it shows a loss as 0, say {columns:winnings={}}.", fix, heading)
        raise log.refusal(
            f"{cause} That is likelier a wrong reading than a wrong game{_other_way(log, coups)}.",
            fix,
        )


def _doubts(settlement: Settlement, explained: bool) -> Iterator[_Doubt]:
    book, log, coups = settlement.book, settlement.book.log, settlement.book.coups
    totals = [f"{hand}_total" for hand in HANDS if f"{hand}_total" in log.fields]
    if not explained and coups.game.draws:
        cards = [r for r in log.columns if r.startswith((*HANDS, "cards")) and r not in totals]
        yield _Doubt(_DRAWS, cards, coups.has_cards & coups.starts_record)
    for role in totals:
        hand = coups.hands[role.partition("_")[0]]
        rows = coups.has_cards & coups.starts_record & (log.fields[role] != BLANK)
        if 2 * (rows & (log.fields[role] % 10 != hand.total)).sum() > rows.sum():
            yield _Doubt(["wrong-total"], [role], rows)
    if "winner" in log.fields:
        logged = log.fields["winner"] != BLANK
        yield _Doubt(["wrong-winner"], ["winner"], coups.has_totals & coups.starts_record & logged)
    amounts = [role for role in log.columns if role in AMOUNTS or role.startswith(PAYOUT_ON)]
    staked = np.zeros(len(book.checked), bool)
    for wagers in book.wagers:
        staked[wagers.rows] = True
    yield _Doubt(["wrong-payout"], amounts, book.checked & staked)
    # Losses are under half of all bets, and many logs write them as 0 or without their sign.
    yield _Doubt(["wrong-payout"], amounts, book.checked & settlement.lost, "losing bets")


def _other_way(log: Log, coups: LoggedCoups) -> str:
    """Says so if the hands make more sense the other way round."""
    banker, player = coups.player, coups.banker
    if not coups.has_totals.any() or not coups.game.draws:
        return ""
    fits = coups.logged_outcome == np.array([1, 0, 2])[coups.outcome]
    if coups.has_cards.any():
        draws = rules_of(coups.tableau).banker[player.initial, banker.initial, player.third]
        fits = (fits | ("winner" not in log.fields)) & (draws == banker.drew)
    elif "winner" not in log.fields:
        return ""
    return (
        "; it fits with Player and Banker exchanged" if fits[coups.has_totals].mean() > 0.9 else ""
    )
