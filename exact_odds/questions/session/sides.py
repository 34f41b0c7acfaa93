"""The wagers on each side, for a rule that moves the main one."""

from collections import Counter
from fractions import Fraction

from exact_odds.catalog import load_bet
from exact_odds.errors import InputError, about
from exact_odds.game.game import Game
from exact_odds.pricing.assumptions import Assumptions
from exact_odds.pricing.odds import counted_hits
from exact_odds.pricing.wagers import net_of
from exact_odds.reading.sides import read_side_rule
from exact_odds.sessions.sides import Result, Sides
from exact_odds.wording import listed


def sides_of(rule: object, assumptions: Assumptions) -> tuple[dict[str, Assumptions], Sides]:
    game = assumptions.game
    with about("side"):
        read = read_side_rule(rule, game.hands)
        main = [
            hand for hand in game.hands if assumptions.bets.get(hand) == load_bet(hand, game=game)
        ]
        if len(main) != 1:
            raise InputError(f"it moves one wager on {listed(game.hands, 'or')}. Give exactly one.")
    by_side = {}
    for hand in sorted(set(read.patterns.values())):
        keys = {hand if key == main[0] else key: key for key in assumptions.bets}
        by_side[hand] = assumptions._replace(
            bets={
                new: load_bet(new, game=game) if new == hand else assumptions.bets[old]
                for new, old in keys.items()
            },
            wagers={new: assumptions.wagers[old] for new, old in keys.items()},
        )
    sides = Sides(read, {hand: _results(each) for hand, each in by_side.items()})
    winners = {each.winner for results in sides.results.values() for each in results}
    if not winners >= set("".join(read.patterns)):
        raise InputError.phrased(
            "{side}: a hand in its patterns never wins here. Use another rule."
        )
    return by_side, sides


def initials(game: Game) -> list[str]:
    """For each outcome, as patterns write it. A tie has none."""
    return [*(hand[0].upper() for hand in game.hands), ""]


def _results(assumptions: Assumptions) -> list[Result]:
    found: Counter[tuple[Fraction, str]] = Counter()
    for ((outcome,), hits), weight in counted_hits(
        [*assumptions.bets], assumptions, [assumptions.vocabulary.outcome]
    ).items():
        found[net_of(assumptions, hits), initials(assumptions.game)[outcome]] += weight
    return [Result(net, winner, weight) for (net, winner), weight in sorted(found.items())]
