"""Any session of a few coups, in whole numbers: the weight of each net on each rung."""

from collections import Counter
from fractions import Fraction

import numpy as np

from exact_odds.enclosed import Enclosed
from exact_odds.sessions.ending import Ending, Slack, integers
from exact_odds.sessions.play import Play

_BITS_PER_UNIT_OF_WORK = 2_000
_WORK_A_RUNG, _FEW_RUNGS = 100, 1_000  # a system with lines may have a new rung for every path


def by_listing(play: Play, coups: int, most_work: int) -> Ending | None:
    """None, and soon, if it would take more than so many multiplications."""
    total = play.payoff.total
    playing: dict[int, Counter[int]] = {0: Counter({0: 1})}
    stopped: list[Counter[int]] = []  # after each coup
    ruin = goal = played = 0
    multiples, second, work, before = Fraction(0), Fraction(0), 0, 1
    for coup in range(coups + 1):
        # Weights are out of total ** coup, so the sums so far are scaled up as they go.
        ruin, goal, played = ruin * total, goal * total, played * total
        multiples, second = multiples * total, second * total
        stopped.append(Counter())
        for rung, weights in playing.items():
            floor = play.floor(rung)
            for net, weight in list(weights.items()):
                if play.ceiling is not None and net >= play.ceiling:
                    goal += weight
                elif floor is not None and net < floor:
                    ruin += weight
                elif coup < coups:
                    continue
                stopped[-1][net] += weights.pop(net)
        cost = sum(map(len, playing.values())) * len(play.payoff.weights)
        cost += _WORK_A_RUNG * max(len(playing) - _FEW_RUNGS, 0)
        cost *= 1 + coup * total.bit_length() // _BITS_PER_UNIT_OF_WORK
        # Costs grow at least as they just did, unless play is hemmed in.
        growth, left, before = max(cost - before, 0), coups - coup, cost
        work += cost
        if work + left * cost + growth * min(left, 4 * coup) * left // 2 > most_work:
            return None
        moved: dict[int, Counter[int]] = {}
        for rung, weights in playing.items():
            played += weights.total()
            multiples += (staked := weights.total() * play.multiple(rung))
            second += staked if play.is_on_second_side(rung) else 0
            for shift, next_rung, ways in play.steps(rung) if weights else ():
                into = moved.setdefault(next_rung, Counter())
                for net, weight in weights.items():
                    into[net + shift] = into.get(net + shift, 0) + weight * ways
        if not (playing := moved):
            break
    final: Counter[int] = Counter()
    scale = 1
    for weights in reversed(stopped):
        final.update({net: weight * scale for net, weight in weights.items()})
        scale *= total
    slack, nets = Slack(scale // total), sorted(final)
    return Ending(
        integers(nets),
        np.array([final[net] for net in nets], object),
        play.unit,
        slack,
        reach=Fraction(0),  # it matters only where something is missing
        coups=slack.enclose(played),
        multiples=Enclosed(multiples / slack.total),
        ruin=slack.enclose(ruin),
        goal=slack.enclose(goal),
        on_second_side=Enclosed(second / slack.total),
    )
