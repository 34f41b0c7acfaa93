"""The solvers for money over many coups. They start from a `Payoff`, and never sample.

`play` states the problem and `methods` chooses how to solve it. Each method gives an `Ending`.
"""
