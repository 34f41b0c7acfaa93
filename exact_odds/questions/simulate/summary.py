"""Sums up a simulation in a few sentences."""

from collections.abc import Iterator
from decimal import Decimal
from typing import TYPE_CHECKING

from exact_odds.document.figures import amount_text, percent_in_full
from exact_odds.questions.simulate.estimates import LEAST_SHOES, Estimate, Purse, estimate_of
from exact_odds.questions.simulate.scoring import TOGETHER

if TYPE_CHECKING:
    from exact_odds.questions.simulate.result import BetSimulation, Simulation


def _rough(number: float) -> str:
    """Write a number to three significant digits."""
    return f"{Decimal(f'{number:.3g}'):,f}"


def give_or_take(figure: Estimate) -> str:
    error = figure.standard_error
    return "" if error is None else f" (standard error {Decimal(f'{error:.2g}'):,f})"


def in_words(result: "Simulation", key: str) -> Iterator[str]:
    """Sum up the play of one bet, or of all TOGETHER, in a few sentences."""
    job, purse, bet = result.job, result.purse, result.bets.get(key) or result.together
    assert bet
    if not bet.shoes_bet_on:
        yield from _never_placed_in_words(result, key, bet)
        return
    net, error = estimate_of(bet.net_per_shoe), bet.net_per_shoe.standard_error
    keys = job.joint_plays.get(key, [key])
    counters = [job.counters[each] for each in keys]
    bets = _rough(estimate_of(bet.bet_frequency) * estimate_of(result.coups_per_shoe))
    noun = ("bet" if key else "coup") + "s" * (bets != "1") + " a shoe" * bool(purse.pace)
    numbers = [n for each in keys for n in job.spread_of(each)]
    stake = " to ".join(amount_text(n * job.stake) for n in sorted({min(numbers), max(numbers)}))
    hourly = f", or {_rough(abs(estimate_of(bet.net_per_hour)))} an hour" if purse.pace else ""
    is_alike = len({tuple(job.spread_of(each)) for each in keys}) == 1
    several = f"{'each of ' if is_alike else ''}these {len(counters)} bets"
    yield (
        f"{'A counter' if any(counters) else 'A perfect player'} who stakes {stake} on"
        f" {key or several} {'wins' if net > 0 else 'loses'} about"
        f" {_rough(abs(net))} a shoe{give_or_take(bet.net_per_shoe)}{hourly}, on {bets} {noun}"
        f"{', counting the wagers on every coup' if job.wagers else ''}."
    )
    if error is None:
        yield (
            f"Only {bet.shoes_bet_on} of the shoes held a bet, and a standard error needs"
            f" {LEAST_SHOES}: these estimates may be far off. Deal more shoes."
        )
    elif abs(net) < 2 * error:
        yield "That is within two standard errors of 0: deal more shoes to tell a win from a loss."
    elif not bet.standard_deviation:
        yield "These bets take too long to price together, so their joint risk is not given."
    elif net > 0:
        yield from _risks_in_words(bet, purse)
    elif bet.best_trigger is not None:
        won = estimate_of(bet.by_trigger[bet.best_trigger].net_per_shoe)
        yield (
            f"A trigger of {bet.best_trigger}, which has the best desirability index, would win"
            f" about {_rough(won)}."
        )
    if net < 0 and (purse.bankroll is not None or purse.risk is not None):
        yield "In endless play a loss ruins any bankroll."
    outlay = job.outlay(job.counters)
    if key == TOGETHER and purse.bankroll is not None and purse.bankroll < outlay:
        yield f"That bankroll is short of the {amount_text(outlay)} that one coup can take."


def _never_placed_in_words(result: "Simulation", key: str, bet: "BetSimulation") -> Iterator[str]:
    counter, purse = result.job.counters.get(key), result.purse
    if key == TOGETHER:
        yield "In these shoes, none of these bets was ever placed."
    elif counter and counter.trigger is None:
        yield (
            f"With these tags no count favors the bettor on {key} as often as once in a billion"
            f" coups, {counter.depth} cards in, so it is never bet."
        )
    else:
        cause = "the count never reached the trigger" if counter else "it never favored the bettor"
        cause += " while the bet was open" if result.job.last_coup else ""
        yield f"The {key} bet was never placed: in these shoes {cause}."
    asks_of_ruin = purse.bankroll is not None or purse.risk is not None
    if not (net := estimate_of(bet.net_per_shoe)):
        if asks_of_ruin and not result.job.wagers:
            yield "So nothing is at risk, and no bankroll is needed."
        return
    change = "win" if net > 0 else "lose"
    yield f"The wagers on every coup {change} about {_rough(abs(net))} a shoe."
    if bet.n0:
        yield from _risks_in_words(bet, purse)
    elif net < 0 and asks_of_ruin:
        yield "In endless play that ruins any bankroll."


def _risks_in_words(bet: "BetSimulation", purse: Purse) -> Iterator[str]:
    n0 = _rough(estimate_of(bet.n0))
    parts = [f"It takes about {n0} coups for the win to equal its own spread (N0)"]
    if purse.bankroll is not None:
        chance = estimate_of(bet.ruin)
        risk = f"about {_rough(100 * chance)}%" if chance >= 1e-6 else "under 0.0001%"
        parts.append(f"a bankroll of {amount_text(purse.bankroll)} is lost {risk} of the time")
    if purse.risk is not None:
        needed = _rough(estimate_of(bet.bankroll_needed))
        parts.append(f"a {percent_in_full(purse.risk)} risk of ruin needs about {needed}")
    yield f"{'; '.join(parts)}."
    shallower = {at: estimate_of(row.net_per_shoe) for at, row in [*bet.by_cut_card.items()][1:]}
    if (ends := next((at for at, net in shallower.items() if net <= 0), None)) is not None:
        yield f"A cut card {ends} cards from the end leaves this play no win."
    elif shallower:
        yield (
            f"With the cut card {max(shallower)} cards from the end, this play still wins about"
            f" {_rough(shallower[max(shallower)])} a shoe."
        )
