"""Several bets on the same coup, and the amounts that ride on them."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from math import sqrt
from numbers import Rational
from operator import mul

from exact_odds.bets.bet import Bet, Hit
from exact_odds.bets.settlement import Payoff
from exact_odds.catalog import BetSource, load_bet
from exact_odds.errors import InputError, LimitError, about, blaming, located, under
from exact_odds.options import as_list, taking
from exact_odds.options.shared import OddsOptions, WagerOption, WagerOptions, Wagers
from exact_odds.pricing.assumptions import (
    Assumptions,
    assume,
    assume_coups,
    keyed,
    read_bets,
    with_bets,
    with_mean_meter,
)
from exact_odds.pricing.odds import bet_odds, counted_hits
from exact_odds.pricing.paytables import repriced_for_money
from exact_odds.reading.numbers import Number, read_amount
from exact_odds.wording import quoted

Nets = tuple[Fraction, ...]
MAX_WAGERS = 20


@taking(OddsOptions)
def joint(options: OddsOptions) -> dict[Nets, Fraction]:
    """The probability of each tuple of nets, with one net for each bet and per unit staked.

    A bet that is not offered nets 0.

    >>> for nets, chance in joint("5=4 9=2", bets=["player", "tie"]).items():
    ...     print(*nets, chance)
    -1 -1 1/5
    0 8 7/15
    1 -1 1/3
    """
    assumptions, asked = assume(options), options.bets
    if isinstance(asked, list | tuple) and len(assumptions.bets) < len(asked):
        raise InputError.phrased(
            "{bets}: a bet stands twice. Name each once, or give it a key, as KEY=NAME."
        )
    weights = joint_nets(assumptions)
    total = sum(weight for _, weight in weights)
    return {nets: Fraction(weight, total) for nets, weight in weights}


def joint_nets(assumptions: Assumptions) -> list[tuple[Nets, int]]:
    """List each combination of the bets' nets on one coup, in ascending order, with its weight."""
    with located("cannot count these bets together"):
        by_hits = counted_hits([*assumptions.bets], assumptions)

    @cache
    def net(key: str, hit: Hit) -> Fraction:
        return assumptions.terms_for(key).net(assumptions.bets[key], *hit)

    weights = Counter[Nets]()
    for (_, hits), weight in by_hits.items():
        weights[tuple(map(net, assumptions.bets, hits))] += weight
    return sorted(weights.items())


@dataclass(frozen=True)
class CoupNets:
    """What all the wagers net on one coup, in money. `covariance` is per unit staked."""

    payoff: Payoff
    covariance: Mapping[str, Mapping[str, Fraction]]
    staked: Fraction  # on average, since a bet that is not offered takes no stake

    @property
    def nets(self) -> dict[Fraction, Fraction]:
        """The probability of each net, from the worst to the best."""
        return dict(self.payoff)

    @property
    def expectation(self) -> Fraction:
        return self.payoff.mean

    @property
    def variance(self) -> Fraction:
        return self.payoff.variance

    @property
    def standard_deviation(self) -> float:
        return sqrt(self.variance)


def read_wagers(
    options: WagerOption, assumptions: Assumptions, default: Wagers
) -> tuple[dict[str, Bet], dict[str, Fraction]]:
    """Return the bets that are wagered on, and the amount on each."""
    if "wager" in options and "wagers" in options:
        raise InputError.phrased("{wager} is another spelling of {wagers}. Keep one.")
    keyword = "wager" if "wager" in options else "wagers"
    bets: dict[str, BetSource] = {}
    amounts: dict[str, Fraction] = {}
    with about(keyword):
        for place, (source, amount) in enumerate(_pairs(options.as_given.get(keyword, default))):
            key, bet = keyed(source, assumptions.game)
            if key == "all" or bets.setdefault(key, bet) != bet:
                raise InputError(
                    f"{quoted(key)} is not one bet. Name each, or use KEY=FILE=AMOUNT."
                )
            with under(place):
                amounts[key] = amounts.get(key, 0) + read_amount(amount)
        if len(bets) > MAX_WAGERS:
            raise LimitError(f"the limit is {MAX_WAGERS} wagers on one coup. Use fewer.")
    with blaming(keyword):
        loaded = {key: load_bet(bet, game=assumptions.game) for key, bet in bets.items()}
        read = read_bets(loaded, assumptions.game, assumptions.shoe.detail) if bets else {}
    return read, dict(zip(read, amounts.values(), strict=True))


def assume_wagers(options: WagerOptions, *, either_side: bool = False) -> Assumptions:
    """Read the options. With `either_side`, the main wager may move to either hand."""
    assumptions, game = assume_coups(options), options.game
    bets, amounts = read_wagers(options, assumptions, f"{game.hands[1]}=1")
    if not bets:
        raise InputError("no bet is chosen. Name at least one.")
    priced = repriced_for_money(bets, options)
    beside = {hand: load_bet(hand, game=game) for hand in game.hands} if either_side else {}
    assumptions = with_bets(assumptions._replace(wagers=amounts), priced, options, beside)
    return with_meter_fed_by_wagers(assumptions)


def with_meter_fed_by_wagers(assumptions: Assumptions) -> Assumptions:
    """Set the jackpot to its long-run mean, given the amount that is wagered on the jackpot bet."""
    terms, bets = assumptions.terms, assumptions.bets
    fed = [key for key, bet in bets.items() if bet.has_jackpot]
    if not fed or terms.contribution is None:
        return assumptions
    staked = assumptions.terms_for(fed[0])
    mean = with_mean_meter(staked, bets, assumptions.full_shoe, assumptions.tableau).jackpot
    in_cents = round(mean or Fraction(0), 2)  # or the nets would have no common unit to speak of
    return assumptions._replace(terms=terms._replace(jackpot=in_cents))


def _pairs(wagers: Wagers) -> Iterable[tuple[BetSource, Number]]:
    if isinstance(wagers, Mapping):
        yield from wagers.items()
        return
    if isinstance(wagers, tuple) and len(wagers) == 2 and isinstance(wagers[1], Rational | float):
        wagers = [wagers]
    for each in as_list(wagers):
        if isinstance(each, str) and re.search(r"=\s*[\d.]+[\s,;]+[a-z][\w-]*=", each):
            raise InputError(f"{quoted(each)} is more than one wager. Give each on its own.")
        if isinstance(each, str) and "=" in each:
            bet, _, amount = each.rpartition("=")
            yield bet.strip(), amount
        elif isinstance(each, tuple | list) and len(each) == 2:
            yield each[0], each[1]
        else:
            raise InputError(f"{quoted(each)} is not BET=AMOUNT. Write one like banker=100.")


def fees(assumptions: Assumptions) -> Fraction:
    """The total of the fees on one coup, if every bet is offered."""
    by_bet = (amount * assumptions.bets[key].fee for key, amount in assumptions.wagers.items())
    return sum(by_bet, Fraction(0))


def coup_nets(assumptions: Assumptions) -> CoupNets:
    amounts = assumptions.wagers
    staked = sum(amounts[key] * bet_odds(key, assumptions).offer_frequency for key in amounts)
    outcomes = joint_nets(assumptions)
    weights = [weight for _, weight in outcomes]
    columns = {key: [nets[at] for nets, _ in outcomes] for at, key in enumerate(amounts)}
    alone = {key: Payoff(zip(nets, weights, strict=True)) for key, nets in columns.items()}
    whole = {key: [int(net * alone[key].scale) for net in nets] for key, nets in columns.items()}

    def covariance(one: str, other: str) -> Fraction:
        first, second = alone[one], alone[other]
        products = sum(map(mul, map(mul, whole[one], whole[other]), weights))
        mean_product = Fraction(products, first.total * first.scale * second.scale)
        return mean_product - first.mean * second.mean

    return CoupNets(
        Payoff((sum(map(mul, nets, amounts.values())), weight) for nets, weight in outcomes),
        {one: {other: covariance(one, other) for other in amounts} for one in amounts},
        Fraction(staked),
    )


def net_of(assumptions: Assumptions, hits: Iterable[Hit]) -> Fraction:
    """The money that all the wagers net together, given the hit of each."""
    nets = (
        amount * assumptions.terms_for(key).net(assumptions.bets[key], *hit)
        for (key, amount), hit in zip(assumptions.wagers.items(), hits, strict=True)
    )
    return sum(nets, Fraction(0))
