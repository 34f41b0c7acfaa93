"""Generates hand logs from a dealer who can be told to make one mistake throughout."""

import csv
from random import Random

from tests import naive
from tests.naive import VALUE, total

SHOE = naive.DECK * 8
AGAINST = naive.STANDARD["banker_draws_against"]
FAULTS = {  # the mistake, and the kind that the audit should call it
    "draws after a natural": "draw-after-natural",
    "three-card natural": "three-card-natural",
    "reads Player's total": "rule-from-player-total",
    "tens are 10": "ten-as-10",
    "never draws on 6": "banker-stood-on-6",
    "stands on 4 and 5": "banker-stood-after-stand",
    "logs a stale card": "stale-third-card",
    "decides by a stale card": "stale-third-card",
    "ends on a two-card tie": "two-card-tie",
    "Player stands on 5": "player-draw",
    "Banker 3 draws against 8": "banker-draw",
    "unreduced totals": "total-not-reduced",
    "Banker takes ties": "wrong-winner",
    "Tie pays for 1": "paid-for-1",
    "ties lose": "lost-on-tie",
    "whole commission": "commission-rounded",
    "pays double": "wrong-payout",
}


def banker_draws(player, b, fault, last_third):
    if len(player) == 2:
        if fault == "decides by a stale card" and last_third:
            return VALUE[last_third] in AGAINST[b]
        return b <= (3 if fault == "stands on 4 and 5" else 5)
    third = total(player) if fault == "reads Player's total" else VALUE[player[2]]
    if fault == "tens are 10" and third == 0:
        return b <= 4
    if fault == "three-card natural" and total(player) >= 8:
        return False
    if (fault, b) in (("never draws on 6", 6), ("Banker 3 draws against 8", 3)):
        return b == 3
    return third in AGAINST.get(b, [])


def hands(cards, fault, previous, last_third):
    player, banker, rest = [cards[0], cards[2]], [cards[1], cards[3]], cards[4:]
    p, b = total(player), total(banker)
    ended = max(p, b) >= 8 and fault != "draws after a natural"
    if not ended and not (p == b and fault == "ends on a two-card tie"):
        if p <= (4 if fault == "Player stands on 5" else 5):
            player.append(rest.pop(0))
        if banker_draws(player, b, fault, last_third):
            banker.append(rest.pop(0))
    if fault == "logs a stale card" and len(player) == 2:
        player += previous[2:]
    return player, banker


def row_for(player, banker, bet, stake, fault):
    totals = [total(player), total(banker)]
    winner = "Player" if totals[0] > totals[1] else "Banker" if totals[1] > totals[0] else "Tie"
    pays = {"Player": 100, "Banker": 95, "Tie": 700 if fault == "Tie pays for 1" else 800}
    pushes = winner == "Tie" and fault != "ties lose"
    cents = stake * (pays[bet] if bet == winner else 0 if pushes else -100)
    if fault == "whole commission" and bet == winner == "Banker":
        cents = 100 * (stake - stake // 20)
    if fault == "pays double" and bet == winner == "Player":
        cents *= 2
    if fault == "unreduced totals":
        totals = [sum(VALUE[card] for card in hand) for hand in (player, banker)]
    return {
        "player": " ".join(player),
        "banker": " ".join(banker),
        "player_total": totals[0],
        "banker_total": totals[1],
        "winner": "Banker" if winner == "Tie" and fault == "Banker takes ties" else winner,
        "bet": bet,
        "stake": stake,
        "profit": f"{cents / 100:.2f}",
    }


def generate(coups, fault=None, seed=0):
    """Each row, and whether it differs from what a sound dealer would have logged."""
    random, previous, last_third = Random(seed), [], None
    for _ in range(coups):
        cards = random.sample(SHOE, 6)
        wager = random.choice(["Player", "Banker", "Tie"]), random.choice([10, 20, 25, 100])
        player, banker = hands(cards, fault, previous, last_third)
        row = row_for(player, banker, *wager, fault)
        yield row, fault is not None and row != row_for(*naive.deal(cards), *wager, None)
        previous, last_third = player, player[2] if player[2:] else last_third


def write_csv(path, rows, **dialect):
    rows = iter(rows)
    first = next(rows)
    with open(path, "w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(first), **dialect)
        writer.writeheader()
        writer.writerow(first)
        writer.writerows(rows)
    return str(path)
