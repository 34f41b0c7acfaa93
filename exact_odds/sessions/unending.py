"""Play with no limit on the coups: the expected visits to each state solve a linear system."""

from collections import Counter
from fractions import Fraction
from math import ceil, expm1, lcm, log
from typing import NamedTuple

import numpy as np

from exact_odds.bets.payoff import Payoff
from exact_odds.enclosed import Enclosed
from exact_odds.sessions import banded
from exact_odds.sessions.ending import ZERO, Ending, Slack, integers
from exact_odds.sessions.play import Play

_MOST_MOVES = 1_000_000
_CHANCE_OF_SOARING = 1e-12  # of ever reaching the ceiling that stands in for a missing goal

State = tuple[int, int]  # the net in units, and the rung


class Bounds(NamedTuple):
    """From whatever state play is in: the most that each can come to, the last two on average."""

    reach: Fraction
    coups: Fraction
    multiples: Fraction


def bounds_of(play: Play, top: Fraction) -> Bounds:
    """For play below a net of `top`, by Wald's identities: the net has only so far to drift."""
    assert play.bankroll is not None and play.largest_multiple
    span = play.bankroll + top + play.largest_multiple * play.swing
    least = min(play.multiple(0), Fraction(1))
    payoff = play.payoff
    multiples = span / abs(payoff.mean) if payoff.mean else span**2 / (payoff.variance * least)
    return Bounds(span if play.goal else play.bankroll, multiples / least, multiples)


def _height_out_of_reach(payoff: Payoff) -> float:
    """By Lundberg's inequality, a losing game ever gains h with a chance under e^(-rate h)."""
    chances = [(float(net), float(chance)) for net, chance in payoff]
    if (best := chances[-1][0]) <= 0:
        return 0
    low, high = 0.0, 500 / best
    for _ in range(100):
        rate = (low + high) / 2
        shrinks = sum(chance * expm1(rate * net) for net, chance in chances) <= 0
        low, high = (rate, high) if shrinks else (low, rate)
    return -log(_CHANCE_OF_SOARING) / max(low, 1e-100)


def _states(play: Play, ceiling: int) -> list[State] | None:
    """Those in which play goes on, in order of net; None if there are too many."""
    floors: dict[int, int] = {}

    def goes_on(net: int, rung: int) -> bool:
        if rung not in floors:
            floors[rung] = play.floor(rung) or 0
        return floors[rung] <= net < ceiling

    found = [(0, 0)] if goes_on(0, 0) else []
    seen, most = set(found), _MOST_MOVES // len(play.payoff.weights)
    for net, rung in found:  # the list grows as it is read
        for shift, next_rung, _ in play.steps(rung):
            if (state := (net + shift, next_rung)) not in seen and goes_on(*state):
                seen.add(state)
                found.append(state)
        if len(found) > most:
            return None
    return sorted(found)


def solved(play: Play, work_for_fractions: int, *, or_enclosed: bool) -> Ending | None:
    """In fractions, if they take no more work than that. None if the system is too large."""
    if not play.largest_multiple:
        return None
    ceiling = play.ceiling
    if ceiling is None:
        height = Fraction(_height_out_of_reach(play.payoff)) * play.largest_multiple
        ceiling = ceil(height / play.unit) + 1
    if (states := _states(play, ceiling)) is None:
        return None
    place_of = {state: place for place, state in enumerate(states)}
    within: list[list[tuple[int, int]]] = [[] for _ in play.payoff.weights]
    leaving: list[tuple[int, int, int]] = []  # from a place, to a final net, with a weight
    for place, (net, rung) in enumerate(states):
        for pairs, (shift, next_rung, weight) in zip(within, play.steps(rung), strict=True):
            if (target := place_of.get((net + shift, next_rung))) is None:
                leaving.append((place, net + shift, weight))
            else:
                pairs.append((place, target))
    moves = [
        banded.Moves(np.array(pairs)[:, 0], np.array(pairs)[:, 1], weight)
        for pairs, weight in zip(within, play.payoff.weights.values(), strict=True)
        if pairs
    ]
    total, start = play.payoff.total, place_of[0, 0]
    soars = play.goal is None and any(net >= ceiling for _, net, _ in leaving)
    if not soars and banded.work_for_fractions(len(states), moves) <= work_for_fractions:
        fractions = banded.exactly(start, len(states), moves, total)
        scale = lcm(*(each.denominator for each in fractions))
        visits, residual = [int(each * scale) for each in fractions], Fraction(0)
    elif or_enclosed and banded.affordable(len(states), moves):
        constants, scale = np.zeros(len(states), object), banded.SCALE
        constants[start] = scale
        found, residual = banded.solved(constants, moves, total)
        visits = found.tolist()
    else:
        return None
    final: Counter[int] = Counter()
    for place, net, weight in leaving:
        final[net] += visits[place] * weight
    # A residual is like players who start from other states, or are missing from them.
    missing = residual / scale
    if play.goal is None:
        missing += Fraction(sum(abs(final.pop(n)) for n in [*final] if n >= ceiling), scale * total)
    slack, nets = Slack(scale * total, missing=missing), sorted(final)
    bounds = bounds_of(play, ceiling * play.unit)
    by_rung: Counter[int] = Counter()
    for (_, rung), each in zip(states, visits, strict=True):
        by_rung[rung] += each * total
    reached_goal = sum(final[net] for net in nets if net >= ceiling)
    return Ending(
        integers(nets),
        np.array([final[net] for net in nets], object),
        play.unit,
        slack,
        bounds.reach,
        coups=slack.enclose(by_rung.total(), bounds.coups),
        multiples=slack.enclose(
            sum(each * play.multiple(rung) for rung, each in by_rung.items()), bounds.multiples
        ),
        ruin=slack.enclose(final.total() - reached_goal) if play.goal else Enclosed(1),
        goal=slack.enclose(reached_goal) if play.goal else ZERO,
    )
