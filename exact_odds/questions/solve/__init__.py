"""The payout, jackpot or paytable that gives an edge.

The edge is linear in each payout, in the commission and in the jackpot.
"""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from math import ceil, floor
from typing import Any, Literal, Unpack, overload

from exact_odds.bets.bet import has_jackpot, pays_amounts
from exact_odds.document.definitions import as_toml, bet_fields
from exact_odds.document.figures import Share, Style
from exact_odds.document.files import whole_file
from exact_odds.errors import InputError
from exact_odds.game.shoe import Shoe
from exact_odds.options import BETS, COUP, GAME, LIST, STAKE, Option, whole
from exact_odds.pricing.assumptions import Assumptions, Options, assume, chosen_game
from exact_odds.pricing.chosen_bets import read_bets
from exact_odds.pricing.line_weights import hits_of
from exact_odds.pricing.meters import refuse_a_mean_meter
from exact_odds.pricing.odds import BetOdds, bet_odds, odds_from
from exact_odds.questions import Question
from exact_odds.questions.solve.result import Paytables, Practical, Solution
from exact_odds.questions.solve.round_numbers import round_payouts
from exact_odds.questions.solve.search import Price, find_line, paying, search
from exact_odds.reading.files import Source
from exact_odds.reading.guard import claim, guarded
from exact_odds.reading.numbers import Number, read_rate, read_share, text_of
from exact_odds.reading.shoes import ShoeSource
from exact_odds.wording import Phrase as Phrase, named, quoted, suggestion

TOPIC = "Design a bet"

_DEFAULT_BETS = {
    "tie-pays": ["tie"],
    "commission": ["banker"],
    "pays": [],
    "jackpot": [],
    "paytable": [],
}
_IN_WORDS = {"tie-pays": "the Tie payout", "commission": "the commission", "jackpot": "the jackpot"}


_UNKNOWN: Option[str] = Option(
    "unknown",
    "Solve for",
    "WHAT",
    "tie-pays, commission, jackpot, pays (of one line) or paytable.",
    flag="--for",
    required=True,
)
_EDGE = Option(
    "edge",
    "Target house edge",
    "RATE",
    "The house edge to reach: 5%, 1/20, 0 or -1%.",
    read_rate,
    required=True,
)
_LINE: Option[Any] = Option(
    "line",
    "Lines that move",
    "NAME",
    "A line whose payout moves; by default all that win.",
    types=LIST,
    repeatable=True,
)
_WITHIN = Option(
    "within",
    "Within",
    "RATE",
    "How near a paytable must come to the edge; 0.5% by default.",
    read_share,
)
_SAVE_BET: Option[str] = Option(
    "save_bet", "Save as", "FILE", "Write a paytable that is found as a bet file.", local=True
)
_CHOOSE: Option[int] = Option(
    "choose", "Paytable to save", "N", "Which paytable to save; the first by default.", local=True
)
_STAKE = STAKE.but(help="The stake that a jackpot is won on; 1 by default.")


@overload
def solve(  # type: ignore[overload-overlap]
    shoe: ShoeSource | None = None,
    *,
    unknown: Literal["paytable"],
    edge: Number,
    line: str | Iterable[str] | None = None,
    within: Number | None = None,
    save_bet: Source | None = None,
    choose: int | str | None = None,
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
    save_bet: Source | None = None,
    choose: int | str | None = None,
    **options: Unpack[Options],
) -> Solution | Paytables:
    """The "tie-pays", "commission", "jackpot", or "pays" of one `line` that gives this house edge.

    For a "paytable", round payouts for those lines that come `within` a rate of it, nearest first.

    >>> solve(decks=6, unknown="commission", edge=0).solution
    Fraction(2360082141, 87477376570)
    """
    unknown = text_of(unknown).replace("_", "-").replace(" ", "-")
    several = isinstance(line, Iterable) and not isinstance(line, str)
    names = [] if line is None else list(map(str, line)) if several else [str(line)]
    _check_options(
        unknown, names, {**options, "within": within, "save_bet": save_bet, "choose": choose}
    )
    target = _EDGE.read(edge)
    with guarded():
        claim("save_bet", save_bet)
        assumptions = _assume(shoe, unknown, options)
    ((key, bet),) = assumptions.bets.items()
    bet_odds(key, assumptions)  # refuses a bet that is never placed
    hits = hits_of(key, assumptions, assumptions.shoe)

    def price(pays: Mapping[int, Fraction], **terms: Any) -> BetOdds:
        return odds_from(hits, paying(bet, pays), assumptions.terms._replace(**terms))

    if unknown != "paytable":
        return _one_unknown(unknown, names, target, price, assumptions)
    reach = _WITHIN.read("0.5%" if within is None else within)
    found = search(bet, price, names, target, reach)
    if save_bet is not None:
        number = _CHOOSE.but(reader=whole(1, len(found))).optional(choose) or 1
        with whole_file(save_bet) as stream:
            stream.write(as_toml(bet_fields(found[number - 1].bet)).encode())
    return Paytables(assumptions, target, reach, found)


def _assume(shoe: ShoeSource | None, unknown: str, options: Options) -> Assumptions:
    # The bet is read first, so that no message names an option that solve does not take.
    chosen = options.get("bets")
    game = chosen_game(options)
    usual = [game.hands[1] if name == "banker" else name for name in _DEFAULT_BETS[unknown]]
    bets = read_bets(usual if chosen is None else chosen, Shoe.from_decks(1), game)
    if len(bets) > 1:
        raise InputError.phrased("solve takes one bet. Give one {bets}.")
    ((key, bet),) = bets.items()
    if unknown == "jackpot" and not has_jackpot(bet):
        raise InputError(f"{key} pays no jackpot. Choose a bet that does, such as dragon-dragon.")
    if options.get("stake") is not None and not pays_amounts(bet):
        raise InputError.phrased(
            "{} pays no jackpot or envy, so {stake} changes nothing. Drop it.", key
        )
    if unknown == "jackpot":
        refuse_a_mean_meter(options, "and the jackpot is what is solved for")
    stand_in = {"jackpot": 1} if unknown == "jackpot" else {}
    return assume(shoe, {**options, **stand_in, "game": game, "bets": bets})


def _one_unknown(
    unknown: str, names: list[str], target: Fraction, price: Price, assumptions: Assumptions
) -> Solution:
    ((key, bet),) = assumptions.bets.items()
    place = find_line(bet, names[0] if names else None) if unknown == "pays" else None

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


def _percent(share: Fraction) -> str:
    return f"about {Style().text(Share(share))}"


def _check_options(unknown: str, lines: list[str], options: dict[str, object]) -> None:
    if unknown not in _DEFAULT_BETS:
        raise InputError.phrased(
            "{unknown}: cannot solve for {}. {}",
            quoted(unknown),
            suggestion(unknown, _DEFAULT_BETS),
        )
    if options.get(unknown.replace("-", "_")) is not None:
        raise InputError.phrased(
            "{} is what {unknown} solves for. Drop it.", named(unknown.replace("-", "_"))
        )
    if options.get("chip") is not None:
        raise InputError.phrased(
            "with rounding to chips the edge moves in steps. Drop {stake} and {chip}."
        )
    if lines and unknown not in ("pays", "paytable"):
        raise InputError.phrased(
            "{line} goes with {unknown} pays or paytable. Drop it, or solve for that."
        )
    if unknown == "pays" and len(set(lines)) > 1:
        raise InputError.phrased(
            "{unknown} pays moves one {line}. Keep one, or solve for a paytable."
        )
    if options["within"] is not None and unknown != "paytable":
        raise InputError.phrased(
            "{within} goes with {unknown:paytable}. Drop it, or solve for that."
        )
    if options["choose"] is not None and options["save_bet"] is None:
        raise InputError.phrased("{choose} says which paytable to save. Add {save_bet:FILE}.")
    if options["save_bet"] is not None and unknown != "paytable":
        raise InputError.phrased(
            "{save_bet} goes with {unknown:paytable}. Drop it, or solve for that."
        )
    if not _DEFAULT_BETS[unknown] and options.get("bets") is None:
        raise InputError.phrased("{unknown} {} needs a bet. Add {bets}.", unknown)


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


QUESTION = Question(
    "solve",
    solve,
    [_UNKNOWN, _EDGE, _LINE, _WITHIN, _SAVE_BET, _CHOOSE, _STAKE, *GAME, *BETS, *COUP],
    examples=[
        "--for tie-pays --edge 0",
        '--bet lucky-6 --for pays --line "Three cards" --edge 5%',
        "--bet lucky-6 --for paytable --edge 5% --save-bet mine.toml",
        "--bet dragon-dragon --for jackpot --edge 0",
    ],
)
