"""Whole paytables, in round numbers, that come near an edge."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import compress

from exact_odds.bets.bet import Bet
from exact_odds.errors import InputError, LimitError
from exact_odds.pricing.odds import BetOdds
from exact_odds.questions.solve.result import Paytable
from exact_odds.questions.solve.round_numbers import Movable, in_shape, paytables, round_payouts
from exact_odds.reading.numbers import text_of
from exact_odds.wording import quoted

MAX_MOVED = 20
_PAYTABLES_LISTED = 10
Price = Callable[..., BetOdds]  # of the bet with some lines' payouts, or some terms, changed


def search(
    bet: Bet, price: Price, names: list[str], target: Fraction, within: Fraction
) -> tuple[Paytable, ...]:
    lines = price({}).lines
    winning = [at for at, ln in enumerate(bet.lines) if ln.pays is None or ln.pays > 0]
    moved = sorted({find_line(bet, name) for name in names}) or winning
    if not (moved := [at for at in moved if lines[at].probability]):
        raise InputError.phrased(
            "no line that could be moved ever matches. Name another with {line}."
        )
    if len(moved) > MAX_MOVED:
        raise LimitError.phrased("a search moves up to {} lines. Name some with {line}.", MAX_MOVED)
    unpaid, even = (price(dict.fromkeys(moved, Fraction(pays))) for pays in (0, 1))
    fixed = [
        ln for at, ln in enumerate(lines) if at not in moved and ln.pays > 0 and ln.probability
    ]

    def movable(at: int) -> Movable:
        own, line = lines[at].probability, bet.lines[at]
        least = max((ln.pays for ln in fixed if ln.probability > own), default=0)
        most = min((ln.pays for ln in fixed if ln.probability < own), default=None)
        choices = [pays for pays in round_payouts(line) if least <= pays <= (most or pays)]
        worth = even.lines[at].contribution - unpaid.lines[at].contribution
        now = lines[at].pays if line.pays is None else line.pays
        return Movable(own, worth, max(now, Fraction(1, 2)), choices)

    movables, found = list(map(movable, moved)), []
    if all(each.choices and each.worth for each in movables):
        for payouts in paytables(movables, unpaid.house_edge - target, within, _PAYTABLES_LISTED):
            pays = dict(zip(moved, payouts, strict=True))
            if abs((odds := price(pays)).house_edge - target) <= within:
                named = {bet.lines[at].name: each for at, each in pays.items()}
                # It is no longer the published bet.
                own = replace(paying(bet, pays), source=None, other_names=())
                found.append(
                    Paytable(named, odds.house_edge, odds.hit_frequency, odds.variance, own)
                )
    if not found:
        raise InputError.phrased(
            "found no paytable of round payouts, with rarer lines paying no less, that comes so"
            " near that edge. Widen {within}, move more lines, or choose another {edge}."
        )
    # Where few fit, a freak would otherwise be listed, and could come first by its edge.
    kept = compress(found, in_shape(movables, [list(each.pays.values()) for each in found]))
    return tuple(sorted(kept, key=lambda paytable: abs(paytable.house_edge - target)))


def paying(bet: Bet, pays: Mapping[int, Fraction]) -> Bet:
    lines = (ln._replace(pays=pays[at]) if at in pays else ln for at, ln in enumerate(bet.lines))
    return replace(bet, lines=tuple(lines))


def find_line(bet: Bet, name: str | None) -> int:
    names = [line.name for line in bet.lines]
    choices = f"Its lines are: {', '.join(map(quoted, names[:12]))}."
    if name is None:
        if len(names) > 1:
            raise InputError.phrased(
                "{unknown} pays needs {line}, since the bet has several. {}", choices
            )
        return 0
    if text_of(name) not in (known := list(map(text_of, names))):
        raise InputError.phrased("{line}: the bet has no line {}. {}", quoted(name), choices)
    return known.index(text_of(name))
