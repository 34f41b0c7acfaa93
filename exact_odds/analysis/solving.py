"""The payout, commission, jackpot or paytable that gives a target edge, which is linear in each."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import compress
from math import ceil, floor, sqrt
from typing import Any, Literal, Unpack, overload

from exact_odds.analysis.edges import BetOdds, bet_odds, odds_from
from exact_odds.analysis.round_numbers import Movable, in_shape, paytables, round_payouts
from exact_odds.assumptions import Assumptions, Options, assume, flag, read_bets, read_option
from exact_odds.bets.bet import Bet, has_jackpot, pays_amounts
from exact_odds.errors import InputError, LimitError, located, quoted, suggestion
from exact_odds.game.shoe import Shoe
from exact_odds.hits import hits_of
from exact_odds.inputs.numbers import Number, read_rate, read_share, text_of
from exact_odds.inputs.shoes import ShoeSource
from exact_odds.result import Result

MAX_MOVED = 20
_PAYTABLES_LISTED = 10
_DEFAULT_BETS = {
    "tie-pays": ["tie"],
    "commission": ["banker"],
    "pays": [],
    "jackpot": [],
    "paytable": [],
}
_IN_WORDS = {"tie-pays": "the Tie payout", "commission": "the commission", "jackpot": "the jackpot"}

Price = Callable[..., BetOdds]  # of the bet with some lines' payouts, or some terms, changed


@dataclass(frozen=True)
class Practical:
    value: Fraction
    house_edge: Fraction


@dataclass(frozen=True)
class Paytable:
    """`pays` has the lines that were moved, to 1; `bet` is the whole bet with them."""

    pays: Mapping[str, Fraction]
    house_edge: Fraction
    hit_frequency: Fraction
    variance: Fraction
    bet: Bet

    @property
    def standard_deviation(self) -> float:
        return sqrt(self.variance)


@dataclass(frozen=True)
class Solution(Result):
    """A payout is to 1, before any commission; a commission is a share; a jackpot is an amount."""

    assumptions: Assumptions
    unknown: str
    line: str | None
    edge: Fraction
    solution: Fraction
    practical: tuple[Practical, ...]
    round: tuple[Practical, ...] = ()


@dataclass(frozen=True)
class Paytables(Result):
    assumptions: Assumptions
    edge: Fraction
    within: Fraction
    paytables: tuple[Paytable, ...]


@overload
def solve(  # type: ignore[overload-overlap]
    shoe: ShoeSource | None = None,
    *,
    unknown: Literal["paytable"],
    edge: Number,
    line: str | Iterable[str] | None = None,
    within: Number | None = None,
    **options: Unpack[Options],
) -> Paytables: ...


@overload
def solve(
    shoe: ShoeSource | None = None,
    *,
    unknown: str,
    edge: Number,
    line: str | None = None,
    **options: Unpack[Options],
) -> Solution: ...


def solve(
    shoe: ShoeSource | None = None,
    *,
    unknown: str,
    edge: Number,
    line: str | Iterable[str] | None = None,
    within: Number | None = None,
    **options: Unpack[Options],
) -> Solution | Paytables:
    """The "tie-pays", "commission", "jackpot", or "pays" of one `line` that gives this house edge.

    For a "paytable", round payouts for those lines that come `within` a rate of it, nearest first.

    >>> solve(Shoe.from_decks(6), unknown="commission", edge=0).solution
    Fraction(2360082141, 87477376570)
    """
    unknown = text_of(unknown).replace("_", "-").replace(" ", "-")
    several = isinstance(line, Iterable) and not isinstance(line, str)
    names = [] if line is None else list(map(str, line)) if several else [str(line)]
    _check_options(unknown, names, {**options, "within": within})
    with located("--edge"):
        target = read_rate(edge)
    assumptions = _assume(shoe, unknown, options)
    ((key, bet),) = assumptions.bets.items()
    bet_odds(key, assumptions)  # refuses a bet that is never placed
    hits = hits_of(key, assumptions, assumptions.shoe)

    def price(pays: Mapping[int, Fraction], **terms: Any) -> BetOdds:
        return odds_from(hits, _paying(bet, pays), assumptions.terms._replace(**terms))

    if unknown == "paytable":
        reach = read_option("within", within, read_share)
        reach = Fraction(1, 200) if reach is None else reach
        return Paytables(assumptions, target, reach, _search(bet, price, names, target, reach))
    return _one_unknown(unknown, names, target, price, assumptions)


def _assume(shoe: ShoeSource | None, unknown: str, options: Options) -> Assumptions:
    # The bet is read first, so that no message names an option that solve does not take.
    chosen = options.get("bets")
    bets = read_bets(_DEFAULT_BETS[unknown] if chosen is None else chosen, Shoe.from_decks(1))
    if len(bets) > 1:
        raise InputError("solve takes one bet. Give one --bet.")
    ((key, bet),) = bets.items()
    if unknown == "jackpot" and not has_jackpot(bet):
        raise InputError(f"{key} pays no jackpot. Choose a bet that does, such as dragon-dragon.")
    if options.get("stake") is not None and not pays_amounts(bet):
        raise InputError(f"{key} pays no jackpot or envy, so --stake changes nothing. Drop it.")
    stand_in = {"jackpot": 1} if unknown == "jackpot" else {}
    return assume(shoe, {**options, **stand_in, "bets": bets})


def _paying(bet: Bet, pays: Mapping[int, Fraction]) -> Bet:
    lines = (ln._replace(pays=pays[at]) if at in pays else ln for at, ln in enumerate(bet.lines))
    return replace(bet, lines=tuple(lines))


def _one_unknown(
    unknown: str, names: list[str], target: Fraction, price: Price, assumptions: Assumptions
) -> Solution:
    ((key, bet),) = assumptions.bets.items()
    place = _find_line(bet, names[0] if names else None) if unknown == "pays" else None

    def edge_at(value: Fraction) -> Fraction:
        if place is None:
            return price({}, **{unknown.replace("-", "_"): value}).house_edge
        return price({place: value}).house_edge

    name = None if place is None else bet.lines[place].name
    what = _IN_WORDS.get(unknown) or f"the payout of {quoted(name)}"
    at_zero, at_one = edge_at(Fraction(0)), edge_at(Fraction(1))
    if at_zero == at_one:
        raise InputError(
            f"no solution: the edge of {key} is {_percent(at_zero)} whatever {what}, since no coup"
            " here is paid by it. Solve for something else."
        )
    value = (target - at_zero) / (at_one - at_zero)
    most = 1 if unknown == "commission" else None
    if value < 0 or (most and value > most):
        cause, bound = ("negative", at_zero) if value < 0 else ("over 100%", at_one)
        raise InputError(
            f"no solution: {what} would have to be {cause}. Choose an edge of"
            f" {'at most' if target > bound else 'at least'} {_percent(bound)}."
        )
    nearby = (each for each in _practical_values(value, unknown) if 0 <= each <= (most or each))
    printed = [] if place is None else round_payouts(bet.lines[place])
    rounded = [p for p in printed if p <= value][-2:] + [p for p in printed if p > value][:2]
    priced = (tuple(Practical(v, edge_at(v)) for v in values) for values in (nearby, rounded))
    return Solution(assumptions, unknown, name, target, value, *priced)


def _search(
    bet: Bet, price: Price, names: list[str], target: Fraction, within: Fraction
) -> tuple[Paytable, ...]:
    lines = price({}).lines
    winning = [at for at, ln in enumerate(bet.lines) if ln.pays is None or ln.pays > 0]
    moved = sorted({_find_line(bet, name) for name in names}) or winning
    if not (moved := [at for at in moved if lines[at].probability]):
        raise InputError("no line that could be moved ever matches. Name another with --line.")
    if len(moved) > MAX_MOVED:
        raise LimitError(f"a search moves up to {MAX_MOVED} lines. Name some with --line.")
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
                own = replace(_paying(bet, pays), source=None)  # it is no longer the published one
                found.append(
                    Paytable(named, odds.house_edge, odds.hit_frequency, odds.variance, own)
                )
    if not found:
        raise InputError(
            "found no paytable of round payouts, with rarer lines paying no less, that comes so"
            " near that edge. Widen --within, move more lines, or choose another --edge."
        )
    # Where few fit, a freak would otherwise be listed, and could come first by its edge.
    kept = compress(found, in_shape(movables, [list(each.pays.values()) for each in found]))
    return tuple(sorted(kept, key=lambda paytable: abs(paytable.house_edge - target)))


def _percent(share: Fraction) -> str:
    return f"about {float(share):.4%}"


def _check_options(unknown: str, lines: list[str], options: dict[str, object]) -> None:
    if unknown not in _DEFAULT_BETS:
        raise InputError(
            f"--for: cannot solve for {quoted(unknown)}. {suggestion(unknown, _DEFAULT_BETS)}"
        )
    if options.get(unknown.replace("-", "_")) is not None:
        raise InputError(f"{flag(unknown)} is what --for solves for. Drop it.")
    if options.get("chip") is not None:
        raise InputError("with rounding to chips the edge moves in steps. Drop --stake and --chip.")
    if lines and unknown not in ("pays", "paytable"):
        raise InputError("--line goes with --for pays or paytable. Drop it, or solve for that.")
    if unknown == "pays" and len(set(lines)) > 1:
        raise InputError("--for pays moves one --line. Keep one, or solve for a paytable.")
    if options["within"] is not None and unknown != "paytable":
        raise InputError("--within goes with --for paytable. Drop it, or solve for that.")
    if not _DEFAULT_BETS[unknown] and options.get("bets") is None:
        raise InputError(f"--for {unknown} needs a bet. Add --bet.")


def _find_line(bet: Bet, name: str | None) -> int:
    names = [line.name for line in bet.lines]
    choices = f"Its lines are: {', '.join(map(quoted, names[:12]))}."
    if name is None:
        if len(names) > 1:
            raise InputError(f"--for pays needs --line, since the bet has several. {choices}")
        return 0
    if text_of(name) not in (known := list(map(text_of, names))):
        raise InputError(f"--line: the bet has no line {quoted(name)}. {choices}")
    return known.index(text_of(name))


def _practical_values(value: Fraction, unknown: str) -> list[Fraction]:
    """The values that a table could post, next below and next above, at two grains."""
    if unknown == "commission":
        steps = [Fraction(1, 100), Fraction(1, 400)]
    elif unknown == "jackpot":
        steps = [Fraction(1), Fraction(10 ** max(len(str(int(value))) - 2, 0))]
    elif value < 2:
        steps = [Fraction(1, 2), Fraction(1, 20)]
    else:
        steps = [Fraction(1), Fraction(1, 2) if value < 20 else Fraction(5)]
    below = {(ceil(value / step) - 1) * step for step in steps}
    return sorted(below | {(floor(value / step) + 1) * step for step in steps})
