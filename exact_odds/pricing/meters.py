"""A progressive's meter in the long run."""

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from exact_odds.bets.bet import NOT_OFFERED, Bet, has_jackpot
from exact_odds.bets.settlement import Terms
from exact_odds.engine.joint import Coups, joint
from exact_odds.errors import InputError
from exact_odds.game.shoe import Shoe
from exact_odds.game.tableau import Tableau
from exact_odds.wording import listed


class Meter(NamedTuple):
    """Per bet placed."""

    paid_out: Fraction  # the share of the meter, on average
    starts_again: Fraction  # the chance of a line that takes it all

    def mean(self, seed: Fraction, fed: Fraction) -> Fraction:
        """As a bet is settled, with its own part `fed` in: what goes in must come out."""
        return (self.starts_again * seed + fed) / self.paid_out


def meter_of(key: str, bet: Bet, shoe: Shoe, tableau: Tableau) -> Meter:
    ways = {line: each for (line,), each in joint([bet.selector], shoe, Coups(tableau)).items()}
    placed = sum(each for line, each in ways.items() if line != NOT_OFFERED) or 1
    shares = [
        (line.jackpot, Fraction(ways.get(at, 0), placed)) for at, line in enumerate(bet.lines)
    ]
    if not (paid_out := sum(part * chance for part, chance in shares)):
        raise InputError.phrased(
            "{} never pays from its meter here, so that has no mean. Give {jackpot}.", key
        )
    return Meter(paid_out, sum((chance for part, chance in shares if part == 1), Fraction(0)))


def with_mean_meter(terms: Terms, bets: Mapping[str, Bet], shoe: Shoe, tableau: Tableau) -> Terms:
    if terms.meter_seed is None or terms.contribution is None:
        return terms
    if not (fed := [key for key, bet in bets.items() if has_jackpot(bet)]):
        return terms
    if fed[1:]:
        raise InputError.phrased(
            "{} each have their own meter. With {meter_seed}, price one at a time.", listed(fed)
        )
    meter = meter_of(fed[0], bets[fed[0]], shoe, tableau)
    return terms._replace(
        jackpot=meter.mean(terms.meter_seed, terms.contribution * (terms.stake or 1))
    )


def refuse_a_mean_meter(
    options: Mapping[str, object], why: str = "and a coup is paid from the meter as it stands"
) -> None:
    if options.get("meter_seed") is not None or options.get("contribution") is not None:
        raise InputError.phrased(
            "{meter_seed} and {contribution} give a long-run mean, {}. Give {jackpot}.", why
        )
