"""Money over many coups, from a `Payoff` alone: nothing here sees a card, and nothing is sampled.

`play` states the problem and `methods` chooses how to solve it. Each method gives an `Ending`.
"""
