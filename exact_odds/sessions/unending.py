"""Play with no limit on the coups: the expected visits to each state solve a linear system."""

from collections import Counter
from fractions import Fraction
from math import ceil, exp, expm1, inf, lcm, log
from typing import NamedTuple

import numpy as np

from exact_odds.bets.payoff import Payoff
from exact_odds.enclosed import Enclosed
from exact_odds.sessions import banded
from exact_odds.sessions.ending import ZERO, Ending, Slack, integers
from exact_odds.sessions.play import Play

_MOST_MOVES = 1_000_000
_MOST_RUNGS = 20_000
CHANCE_OF_SOARING = 1e-12  # of ever reaching the ceiling that stands in for a missing goal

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
    least, drift = min(play.first_multiple, Fraction(1)), abs(play.least_drift)
    multiples = span / drift if drift else span**2 / (play.payoff.variance * least)
    coups = multiples / least
    if play.sides:
        coups += (coups + 1) * play.sides.longest_wait()
    return Bounds(span if play.goal else play.bankroll, coups, multiples)


def height_out_of_reach(payoff: Payoff) -> float:
    """By Lundberg's inequality, a losing game ever gains h with a chance under e^(-rate h)."""
    chances = [(float(net), float(chance)) for net, chance in payoff]
    if (best := chances[-1][0]) <= 0:
        return 0
    low, high = 0.0, 500 / best
    for _ in range(100):
        rate = (low + high) / 2
        shrinks = sum(chance * expm1(rate * net) for net, chance in chances) <= 0
        low, high = (rate, high) if shrinks else (low, rate)
    return -log(CHANCE_OF_SOARING) / max(low, 1e-100)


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
        if len(found) > most or len(floors) > _MOST_RUNGS:
            return None
    return sorted(found)


def solved(play: Play, work_for_fractions: int, *, or_enclosed: bool) -> Ending | None:
    """In fractions, if they take no more work than that. None if the system is too large."""
    if not play.largest_multiple:
        return None
    ceiling = play.ceiling
    if ceiling is None:
        height = Fraction(max(map(height_out_of_reach, play.payoffs))) * play.largest_multiple
        ceiling = ceil(height / play.unit) + 1
    if (states := _states(play, ceiling)) is None:
        return None
    place_of = {state: place for place, state in enumerate(states)}
    within: dict[tuple[int, int], list[tuple[int, int]]] = {}  # by a result's turn and weight
    leaving: list[tuple[int, int, int]] = []  # from a place, to a final net, with a weight
    for place, (net, rung) in enumerate(states):
        for turn, (shift, next_rung, weight) in enumerate(play.steps(rung)):
            if (target := place_of.get((net + shift, next_rung))) is None:
                leaving.append((place, net + shift, weight))
            else:
                within.setdefault((turn, weight), []).append((place, target))
    moves = [
        banded.Moves(np.array(pairs)[:, 0], np.array(pairs)[:, 1], weight)
        for (_, weight), pairs in within.items()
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
    staked = {rung: each * play.multiple(rung) for rung, each in by_rung.items()}
    second = sum(each for rung, each in staked.items() if play.is_on_second_side(rung))
    reached_goal = sum(final[net] for net in nets if net >= ceiling)
    return Ending(
        integers(nets),
        np.array([final[net] for net in nets], object),
        play.unit,
        slack,
        bounds.reach,
        coups=slack.enclose(by_rung.total(), bounds.coups),
        multiples=slack.enclose(sum(staked.values()), bounds.multiples),
        on_second_side=slack.enclose(second, bounds.multiples) if play.sides else ZERO,
        ruin=slack.enclose(final.total() - reached_goal) if play.goal else Enclosed(1),
        goal=slack.enclose(reached_goal) if play.goal else ZERO,
    )


def chance_of_lasting(play: Play, coups: int) -> tuple[float, float]:
    """Chernoff's bounds, for steady wagers that lose: on the chance of still playing after so many
    coups, and on how many more are played on average.
    """
    assert play.bankroll is not None
    nets, chances = np.array([(net * play.first_multiple, p) for net, p in play.payoff], float).T
    rates = np.geomspace(1e-7, 10, 400) / abs(nets).max()
    shrinks = np.log1p((chances * np.expm1(rates[:, None] * nets)).sum(axis=1))
    best = int(np.argmin(logs := rates * float(play.bankroll) + coups * shrinks))
    if logs[best] >= 0:
        return 1.0, inf
    chance = 2 * exp(max(logs[best], -600))  # doubled, which covers any rounding
    return chance, chance / -expm1(shrinks[best])
