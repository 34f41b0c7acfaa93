"""Amounts on bets, all riding on the same coup."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import sqrt
from numbers import Rational
from operator import mul
from typing import Any

from exact_odds.bets.bet import Bet, Hit, has_jackpot
from exact_odds.bets.payoff import Payoff
from exact_odds.catalog import BetSource, load_bet
from exact_odds.errors import InputError, LimitError, about, blaming, under
from exact_odds.game.game import Game
from exact_odds.game.shoe import Shoe
from exact_odds.pricing.assumptions import (
    Assumptions,
    CoupOptions,
    assume,
    check_keywords,
    chosen_game,
)
from exact_odds.pricing.chosen_bets import keyed, read_bets
from exact_odds.pricing.meters import with_mean_meter
from exact_odds.pricing.odds import bet_odds
from exact_odds.pricing.together import joint_nets
from exact_odds.reading.numbers import Number, read_amount
from exact_odds.reading.shoes import ShoeSource
from exact_odds.wording import quoted

MAX_WAGERS = 20
_SPELLINGS = ("wagers", "wager")

Wager = str | tuple[BetSource, Number]
Wagers = str | Iterable[Wager] | Mapping[Any, Number]


class WagerOptions(CoupOptions, total=False):
    wagers: Wagers | None
    wager: Wagers | None  # the same, as the command line spells it
    tie_pays: Number | None
    commission: Number | None
    chip: Number | None
    rounding: str | None
    jackpot: Number | None
    meter_seed: Number | None
    contribution: Number | None
    seats: int | str | None


@dataclass(frozen=True)
class CoupNets:
    """One coup at the wagers, in money. `covariance` is per unit staked on each bet."""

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
    options: Mapping[str, Any], game: Game, default: Wagers
) -> tuple[dict[str, Bet], dict[str, Fraction]]:
    """The bets of `wagers`, or of `wager` as the command line spells it; and the amount on each."""
    given = {key: each for key in _SPELLINGS if (each := options.get(key)) is not None}
    if len(given) > 1:
        raise InputError.phrased("{wager} is another spelling of {wagers}. Keep one.")
    keyword, written = next(iter(given.items()), ("wagers", default))
    bets: dict[str, BetSource] = {}
    amounts: dict[str, Fraction] = {}
    with about(keyword):
        for place, (source, amount) in enumerate(_pairs(written)):
            key, bet = keyed(source, game)
            if key == "all" or bets.setdefault(key, bet) != bet:
                raise InputError(
                    f"{quoted(key)} is not one bet. Name each, or use KEY=FILE=AMOUNT."
                )
            with under(place):
                amounts[key] = amounts.get(key, 0) + read_amount(amount)
        if len(bets) > MAX_WAGERS:
            raise LimitError(f"the limit is {MAX_WAGERS} wagers on one coup. Use fewer.")
    with blaming(keyword):
        read = read_bets(bets, Shoe.from_decks(1), game) if bets else {}
    return read, dict(zip(read, amounts.values(), strict=True))


def assume_wagers(
    shoe: ShoeSource | None, options: Mapping[str, Any], *, either_side: bool = False
) -> Assumptions:
    check_keywords(options, WagerOptions)
    game = chosen_game(options)
    bets, amounts = read_wagers(options, game, f"{game.hands[1]}=1")
    if options.get("rounding") is not None and options.get("chip") is None:
        raise InputError.phrased(
            "{rounding} needs {chip}, the smallest amount that the table pays."
        )
    others = {key: each for key, each in options.items() if key not in _SPELLINGS}
    # Each bet has a stake of its own; 1 stands in while the other options are read.
    beside = {hand: load_bet(hand, game=game) for hand in game.hands} if either_side else {}
    assumptions = assume(
        shoe, {**others, "game": game, "bets": bets, "stake": 1}, in_money=True, beside=beside
    )
    staked = assumptions._replace(terms=assumptions.terms._replace(stake=None), wagers=amounts)
    return with_meter_fed_by_wagers(staked)


def with_meter_fed_by_wagers(assumptions: Assumptions) -> Assumptions:
    """The same, with the mean meter that the amount on the jackpot bet leads to."""
    terms, bets = assumptions.terms, assumptions.bets
    fed = [key for key, bet in bets.items() if has_jackpot(bet)]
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
    for each in (
        wagers if isinstance(wagers, Iterable) and not isinstance(wagers, str) else [wagers]
    ):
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
    """On one coup, if every bet is offered."""
    each = (amount * assumptions.bets[key].fee for key, amount in assumptions.wagers.items())
    return sum(each, Fraction(0))


def coup_nets(assumptions: Assumptions) -> CoupNets:
    amounts = assumptions.wagers
    staked = sum(
        amount * bet_odds(key, assumptions).offer_frequency for key, amount in amounts.items()
    )
    found = joint_nets(assumptions)
    weights = [weight for _, weight in found]
    columns = dict(zip(amounts, zip(*(nets for nets, _ in found), strict=True), strict=True))
    alone = {key: Payoff(zip(nets, weights, strict=True)) for key, nets in columns.items()}
    whole = {key: [int(net * alone[key].scale) for net in nets] for key, nets in columns.items()}

    def covariance(one: str, other: str) -> Fraction:
        first, second = alone[one], alone[other]
        products = sum(map(mul, map(mul, whole[one], whole[other]), weights))
        return (
            Fraction(products, first.total * first.scale * second.scale) - first.mean * second.mean
        )

    return CoupNets(
        Payoff((sum(map(mul, nets, amounts.values())), weight) for nets, weight in found),
        {one: {other: covariance(one, other) for other in amounts} for one in amounts},
        Fraction(staked),
    )


def net_of(assumptions: Assumptions, hits: Iterable[Hit]) -> Fraction:
    """Of all the wagers, in money, where each has its hit."""
    nets = (
        amount * assumptions.terms_for(key).net(assumptions.bets[key], *hit)
        for (key, amount), hit in zip(assumptions.wagers.items(), hits, strict=True)
    )
    return sum(nets, Fraction(0))
