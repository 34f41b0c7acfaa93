"""Checks the logged totals and winners against the cards."""

import numpy as np

from exact_odds.engine.arrays import Array
from exact_odds.game.coup import HANDS, OUTCOMES
from exact_odds.logs.cells import BLANK
from exact_odds.logs.coups import LoggedCoups, winners
from exact_odds.logs.findings import Finding
from exact_odds.logs.hands import LOGGED_CARDS, Hand
from exact_odds.logs.log import Log


def _unreduced(hand: Hand) -> list[Array]:
    """The sums that programs leave: of all values, with tens as 10, and before the third card."""
    tens = 10 * ((hand.values == 0) & (hand.cards > 0)).sum(axis=0, dtype=np.int8)
    whole = hand.values.sum(axis=0, dtype=np.int8)
    return [whole, whole + tens, hand.initial + hand.values[2]]


def _printed_card(coups: LoggedCoups) -> list[Finding]:
    if not (printed := coups.tableau.printed):
        return []
    fits = np.array([True, *(c.covers(printed) or printed.covers(c) for c in LOGGED_CARDS)])

    def message(row: int) -> str:
        return f"Player's first card should be the printed {printed} ({coups.text(row)})."

    return [Finding("wrong-printed-card", np.flatnonzero(~fits[coups.player.cards[0]]), message)]


def findings(log: Log, checked: Array) -> list[Finding]:
    coups = log.coups
    found, totals = _printed_card(coups), []
    checked = checked & coups.has_totals
    for name, title in zip(HANDS, coups.titles, strict=False):
        hand = coups.hands[name]
        logged = log.fields.get(f"{name}_total", hand.total)
        totals.append(np.where(logged == BLANK, hand.total, logged))
        found += _total_findings(title, hand, totals[-1], checked)
    if "winner" not in log.fields:
        return found
    winner = log.fields["winner"]
    wrong = checked & (coups.logged_outcome != coups.outcome)
    if not coups.game.draws:
        return [*found, _wrongly_ranked(coups, winner, wrong)]
    wrong &= winner != winners(*totals)  # then the totals are the fault, and are reported

    def message(row: int) -> str:
        score = f"{coups.player.total[row]} to {coups.banker.total[row]}"
        logged, right = (OUTCOMES[each[row]].title() for each in (winner, coups.outcome))
        return f"The log says {logged}, but {score} is {right} ({coups.text(row)})."

    kind = "wrong-winner"
    for sums in zip(*map(_unreduced, (coups.player, coups.banker)), strict=True):
        follows = (winners(*sums) == winner)[checked & coups.has_cards & (winner != BLANK)].all()
        if follows and (wrong & coups.has_cards).sum() > 2:
            kind = "total-not-reduced"
    return [*found, Finding(kind, np.flatnonzero(wrong), message)]


def _wrongly_ranked(coups: LoggedCoups, winner: Array, wrong: Array) -> Finding:
    def message(row: int) -> str:
        logged, right = (coups.titles[each[row]] for each in (winner, coups.outcome))
        return f"The log says {logged}, but it is {right} ({coups.text(row)})."

    return Finding("wrong-winner", np.flatnonzero(wrong), message)


def _total_findings(name: str, hand: Hand, logged: Array, checked: Array) -> list[Finding]:
    def message(row: int) -> str:
        cards = hand.text(row) or "hand"
        return f"{name.title()}'s {cards} totals {hand.total[row]}, not {logged[row]}."

    wrong, same_digit = checked & (logged != hand.total), logged % 10 == hand.total
    return [
        Finding("total-not-reduced", np.flatnonzero(wrong & same_digit), message),
        Finding("wrong-total", np.flatnonzero(wrong & ~same_digit), message),
    ]
