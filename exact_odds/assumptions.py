"""Turns the options of a question into everything that its figures rest on."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, TypedDict, TypeVar

from exact_odds.bets.bet import (
    Bet,
    detail_needed,
    follows_tie_pays,
    has_envy,
    has_jackpot,
    pays_amounts,
    takes_commission,
)
from exact_odds.bets.condition import Condition, parse_condition
from exact_odds.bets.expression import TRUE
from exact_odds.bets.settlement import ROUNDINGS, Terms
from exact_odds.bets.traversal import require_detail, require_known
from exact_odds.catalog import (
    BetSource,
    TableauSource,
    catalog_bets,
    catalog_tableau,
    key_of,
    load_bet,
    load_tableau,
)
from exact_odds.engine.joint import Coups
from exact_odds.errors import InputError, listed, located, quoted, warn
from exact_odds.game.cards import Card
from exact_odds.game.coup import NO_CARDS, OUTCOMES, Coup
from exact_odds.game.shoe import Shoe, without
from exact_odds.game.tableau import Tableau
from exact_odds.inputs.cards import Cards, read_removed
from exact_odds.inputs.files import names_a_file
from exact_odds.inputs.numbers import (
    Number,
    read_amount,
    read_commission,
    read_integer,
    read_payout,
    text_of,
)
from exact_odds.inputs.shoes import ShoeSource, load_shoe
from exact_odds.inputs.toml_files import plain_text

DEFAULT_DECKS = 8
MAX_SEATS = 1_000_000

Bets = BetSource | Iterable[BetSource] | Mapping[str, BetSource]
Value = TypeVar("Value")
Removed = Cards | Mapping[str, int]


class GameOptions(TypedDict, total=False):
    sheet: str | None
    remove: Removed | None
    tableau: TableauSource | None


class CoupOptions(GameOptions, total=False):
    given: str | None
    player: Cards | None
    banker: Cards | None


class TermsOptions(TypedDict, total=False):
    tie_pays: Number | None
    commission: Number | None
    stake: Number | None
    chip: Number | None
    rounding: str | None
    jackpot: Number | None
    seats: int | str | None


class BetOptions(GameOptions, TermsOptions, total=False):
    bets: Bets | None


class Options(CoupOptions, BetOptions, total=False):
    pass


@dataclass(frozen=True, eq=False)
class Assumptions:
    """What a result rests on."""

    shoe: Shoe  # after `removed`
    full_shoe: Shoe
    removed: Mapping[Card, int]
    tableau: Tableau
    bets: Mapping[str, Bet]
    terms: Terms
    given: Condition | None
    start: Coup
    wagers: Mapping[str, Fraction] = field(default_factory=dict)  # where each bet has its own stake

    def terms_for(self, key: str) -> Terms:
        return self.terms._replace(stake=self.wagers[key]) if self.wagers else self.terms

    @property
    def coups(self) -> Coups:
        return Coups(self.tableau, self.given.expression if self.given else TRUE, self.start)


def assume(
    shoe: ShoeSource | None,
    options: Mapping[str, Any],
    accepted: type[Any] = Options,
    default_bets: Iterable[str] = OUTCOMES,
    *,
    in_money: bool = False,
) -> Assumptions:
    """Read and check the options; `accepted` is the TypedDict of those that the caller takes.

    A caller that answers `in_money` has a use for a stake even where no win is rounded.
    """
    if unknown := options.keys() - accepted.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    chosen = {name: value for name, value in options.items() if value is not None}
    source = Shoe.from_decks(DEFAULT_DECKS) if shoe is None else shoe
    full_shoe = load_shoe(source, sheet=chosen.get("sheet"))
    with located("--remove"):
        removed = read_removed(chosen.get("remove", ()))
        left = without(full_shoe, removed) if removed else full_shoe
    tableau = load_tableau(chosen.get("tableau", "standard"))
    terms = read_terms(chosen)
    given, start = _conditions(chosen, left, tableau)
    bets = {}
    if "bets" in accepted.__annotations__:
        bets = read_bets(chosen.get("bets", default_bets), left)
    for key, bet in bets.items():
        check_playable(key, bet, tableau, terms)
    if terms.stake and not (terms.chip or in_money or any(map(pays_amounts, bets.values()))):
        raise InputError(
            "--stake needs --chip here: these figures are per unit staked, so a stake matters only"
            " if wins are rounded, as in --stake 10 --chip 0.25."
        )
    for option, reaches in _BETS_REACHED.items():
        if option in chosen and not any(map(reaches, bets.values())):
            warn(f"{flag(option)} has no effect on {listed(bets, 'or')}.")
    return Assumptions(left, full_shoe, removed, tableau, bets, terms, given, start)


_BETS_REACHED = {
    "tie_pays": follows_tie_pays,
    "commission": takes_commission,
    "jackpot": has_jackpot,
    "seats": has_envy,
}


def check_playable(key: str, bet: Bet, tableau: Tableau, terms: Terms) -> None:
    if terms.jackpot is None and has_jackpot(bet):
        raise InputError(f"{key} pays from a jackpot. Give its meter with --jackpot AMOUNT.")
    if bet.tableau:
        with located(f"{key}, tableau"):
            own = catalog_tableau(bet.tableau)
        if replace(tableau, name=own.name, rule=own.rule, source=own.source) != own:
            raise InputError(
                f"{key} belongs to another tableau. Add --tableau {bet.tableau}, or take 'tableau'"
                " out of a copy of the bet."
            )


def flag(option: str) -> str:
    """An option as the command line spells it."""
    return "--" + option.replace("_", "-")


def read_option(option: str, value: object, reader: Callable[[object], Value]) -> Value | None:
    """An option that may be left out."""
    with located(flag(option)):
        return None if value is None else reader(value)


def read_terms(chosen: Mapping[str, Any]) -> Terms:
    readers: dict[str, Callable[[object], object]] = {
        "tie_pays": read_payout,
        "commission": read_commission,
        "stake": read_amount,
        "chip": read_amount,
        "rounding": _read_rounding,
        "jackpot": _read_jackpot,
        "seats": lambda value: read_integer(value, 1, MAX_SEATS),
    }
    given = (option for option in readers if chosen.get(option) is not None)
    read: dict[str, Any] = {each: read_option(each, chosen[each], readers[each]) for each in given}
    present = [flag(option) for option in ("chip", "rounding") if option in read]
    if present and (absent := [flag(option) for option in ("stake", "chip") if option not in read]):
        raise InputError(
            f"{present[0]} needs {listed(absent)}: the win on a stake is rounded to whole chips,"
            " as in --stake 10 --chip 0.25."
        )
    return Terms(**read)


def _read_jackpot(value: object) -> Fraction:
    return Fraction(0) if text_of(value) == "0" else read_amount(value)


def _read_rounding(value: object) -> str:
    if text_of(value) not in ROUNDINGS:
        raise InputError(f"{quoted(value)} is no rounding. Use {listed(ROUNDINGS, 'or')}.")
    return text_of(value)


def _conditions(
    chosen: Mapping[str, Any], shoe: Shoe, tableau: Tableau
) -> tuple[Condition | None, Coup]:
    given, start = None, NO_CARDS
    if "given" in chosen:
        with located("--given"):
            given = parse_condition(chosen["given"])
            require_detail(given.expression, shoe.detail)
    if "player" in chosen or "banker" in chosen:
        from exact_odds.inputs.hands import read_start

        start = read_start(chosen.get("player"), chosen.get("banker"), shoe, tableau)
    return given, start


def keyed(source: BetSource) -> tuple[str, BetSource]:
    if isinstance(source, Bet | Mapping):
        return (bet := load_bet(source)).name, bet
    key, equals, rest = source.partition("=") if isinstance(source, str) else ("", "", "")
    if equals and not {"/", "\\"} & set(key):
        return key, rest.strip()
    return key_of(source), source


def read_bets(sources: Bets, shoe: Shoe) -> dict[str, Bet]:
    if isinstance(sources, Mapping) and isinstance(sources.get("line"), list | tuple):
        pairs = [keyed(sources)]  # one bet, shaped like its file
    elif isinstance(sources, Mapping):
        pairs = list(sources.items())
    else:
        several = isinstance(sources, Iterable) and not isinstance(sources, str)
        pairs = [keyed(source) for source in (sources if several else [sources])]  # type: ignore
    bets: dict[str, Bet] = {}

    def add(key: str, bet: Bet) -> None:
        if bets.setdefault(key, bet) is not bet and bets[key] != bet:
            raise InputError(
                f"--bet: two bets have the key {quoted(key)}. Give one its own, with KEY=FILE."
            )

    for written_key, source in pairs:
        if isinstance(source, str) and not names_a_file(source) and key_of(source) == "all":
            for name, bet in _priceable_catalog(shoe).items():
                add(name, bet)
            continue
        if not (key := plain_text(written_key, "a bet's key")):
            raise InputError("--bet: the name is empty. Write NAME, FILE or KEY=FILE.")
        add(key, load_bet(source))
        with located(f"cannot price {key}"):
            require_known(detail_needed(bets[key]), shoe.detail)
    if not bets:
        raise InputError("no bet is chosen. Name at least one.")
    return bets


def _priceable_catalog(shoe: Shoe) -> dict[str, Bet]:
    catalog = catalog_bets()
    lacking = {name: shoe.detail.lacks(detail_needed(bet)) for name, bet in catalog.items()}
    if left_out := [f"{name} (needs {what})" for name, what in lacking.items() if what]:
        warn(f"left out, since the shoe cannot price them: {listed(left_out)}.")
    return {name: bet for name, bet in catalog.items() if not lacking[name]}
