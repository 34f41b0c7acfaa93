"""Checks the house edges that baccarat-odds 0.3.0 claims, with Python alone."""
# Shoe: 6 decks (312 cards); Tableau: standard; Tie pays: 8 to 1; Commission: 5%
import sys
from collections import Counter
from fractions import Fraction
from itertools import product
from math import perm

CLAIMS = {
    "player": "18880657128/1525814595305",
    "banker": "460294100/43594702723",
    "tie": "220299549488/1525814595305",
}
SHOE = {  # the count of each card, with all tens and faces taken together
    0: 96, 1: 24, 2: 24, 3: 24, 4: 24, 5: 24, 6: 24, 7: 24, 8: 24, 9: 24,
}
SIZE = sum(SHOE.values())
NATURALS = [8, 9]
PLAYER_DRAWS_ON = [0, 1, 2, 3, 4, 5]
BANKER_DRAWS_ON = [0, 1, 2, 3, 4, 5]  # if Player stood
BANKER_DRAWS_AGAINST = {  # Banker's total: Player's third card
    0: range(10), 1: range(10), 2: range(10), 3: [0, 1, 2, 3, 4, 5, 6, 7, 9], 4: [2, 3, 4, 5, 6, 7],
    5: [4, 5, 6, 7], 6: [6, 7], 7: [],
}

def total(cards):
    return sum(cards) % 10

def draw(number, gone=()):
    """Each way to deal so many cards after those that are gone, and how often it happens."""
    for cards in product(SHOE, repeat=number):
        ways = 1
        for place, card in enumerate(cards):
            ways *= SHOE[card] - (gone + cards[:place]).count(card)
        if ways:
            yield cards, ways

def coups():
    """Each Player hand against each Banker hand, with the cards used and their ways."""
    for opening, ways in draw(4):
        player, banker = opening[0::2], opening[1::2]
        p, b = total(player), total(banker)
        is_over = p in NATURALS or b in NATURALS
        for third, third_ways in draw(int(not is_over and p in PLAYER_DRAWS_ON), opening):
            draws = total(third) in BANKER_DRAWS_AGAINST[b] if third else b in BANKER_DRAWS_ON
            for last, last_ways in draw(int(not is_over and draws), opening + third):
                used = opening + third + last
                yield player + third, banker + last, used, ways * third_ways * last_ways

class Hand:
    def __init__(self, cards):
        self.total = total(cards)

def paytables(player, banker):
    """Each bet's lines: a condition, and the net on one unit. The first that holds pays."""
    tie = not player.wins and not banker.wins
    return {
        "player": [(player.wins, 1), (tie, 0), (True, -1)],
        "banker": [(banker.wins, "0.95"), (tie, 0), (True, -1)],
        "tie": [(tie, 8), (True, -1)],
    }

tally = {bet: Counter() for bet in CLAIMS}  # the ways of each net
for one, other, used, ways in coups():
    ways *= perm(SIZE - len(used), 6 - len(used))  # so that every draw has six cards
    one, other = Hand(one), Hand(other)
    one.wins, other.wins = one.total > other.total, other.total > one.total
    for bet, lines in paytables(one, other).items():
        tally[bet][next(net for holds, net in lines if holds)] += ways

for bet, ways_by_net in tally.items():
    placed = {net: ways for net, ways in ways_by_net.items() if net is not None}
    edge = -sum(Fraction(net) * ways for net, ways in placed.items()) / sum(placed.values())
    print(bet, edge)
    if edge != Fraction(CLAIMS[bet]):
        sys.exit(f"That is NOT what was claimed, which is {CLAIMS[bet]}.")
print("Every claim holds.", file=sys.stderr)
