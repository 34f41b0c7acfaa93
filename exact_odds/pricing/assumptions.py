"""Turns the options of a question into everything that its figures rest on."""

from collections.abc import Container, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, TypedDict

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
from exact_odds.bets.settlement import Terms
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
from exact_odds.errors import InputError, NoEffectWarning, about, blaming, located, warn
from exact_odds.game.cards import Card
from exact_odds.game.coup import NO_CARDS, OUTCOMES, Coup
from exact_odds.game.shoe import Shoe, without
from exact_odds.game.tableau import Tableau
from exact_odds.options import DECKS, MONEY, PAYOUTS
from exact_odds.reading.cards import Cards, read_removed
from exact_odds.reading.files import names_a_file
from exact_odds.reading.hands import read_start
from exact_odds.reading.numbers import (
    Number,
)
from exact_odds.reading.shoes import ShoeSource, load_shoe
from exact_odds.reading.toml_files import plain_text
from exact_odds.wording import Phrase, listed, listed_phrases, named, quoted, suggestion

DEFAULT_DECKS = 8

Bets = BetSource | Iterable[BetSource] | Mapping[str, BetSource]
Removed = Cards | Mapping[str, int]


class GameOptions(TypedDict, total=False):
    decks: Number | None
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


class Assumptions(NamedTuple):
    """What a result rests on."""

    shoe: Shoe  # after `removed`
    full_shoe: Shoe
    removed: Mapping[Card, int]
    tableau: Tableau
    bets: Mapping[str, Bet]
    terms: Terms
    given: Condition | None
    start: Coup
    wagers: Mapping[str, Fraction] = {}  # where each bet has its own stake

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
    beside: Mapping[str, Bet] = {},
) -> Assumptions:
    """Read and check the options; `accepted` is the TypedDict of those that the caller takes.

    A caller that answers `in_money` has a use for a stake even where no win is rounded.
    Bets that stand `beside` the chosen ones are played under the same options.
    """
    check_keywords(options, accepted)
    chosen = {name: value for name, value in options.items() if value is not None}
    full_shoe = chosen_shoe(shoe, chosen)
    with about("remove"):
        removed = read_removed(chosen.get("remove", ()))
        left = without(full_shoe, removed) if removed else full_shoe
    with blaming("tableau"):
        tableau = load_tableau(chosen.get("tableau", "standard"))
    terms = read_terms(chosen)
    given, start = _conditions(chosen, left, tableau)
    bets = {}
    if "bets" in accepted.__annotations__:
        with blaming("bets"):
            bets = read_bets(chosen.get("bets", default_bets), left)
    for key, bet in [*bets.items(), *read_bets(beside, left).items()] if beside else bets.items():
        check_playable(key, bet, tableau, terms)
    if terms.stake and not (terms.chip or in_money or any(map(pays_amounts, bets.values()))):
        raise InputError(
            Phrase(
                "{stake} needs {chip} here: these figures are per unit staked, so a stake matters"
                " only if wins are rounded, as in {stake:10} {chip:0.25}."
            )
        )
    for option in options_without_effect(chosen, [*bets.values(), *beside.values()]):
        warn(Phrase("{} has no effect on {}.", named(option), listed(bets, "or")), NoEffectWarning)
    return Assumptions(left, full_shoe, removed, tableau, bets, terms, given, start)


def check_keywords(options: Mapping[str, Any], accepted: type[Any]) -> None:
    if unknown := min(options.keys() - accepted.__annotations__.keys(), default=None):
        hint = suggestion(unknown, accepted.__annotations__, "See its docstring.")
        raise TypeError(f"unexpected keyword argument {unknown!r}. {hint}")


def chosen_shoe(shoe: ShoeSource | None, options: Mapping[str, Any]) -> Shoe:
    """The whole shoe, before any cards are removed."""
    if shoe is not None and options.get("decks") is not None:
        raise InputError(
            Phrase("{decks} and {shoe} each give the whole shoe. Keep one, or use {remove}.")
        )
    if shoe is None:
        shoe = DECKS.optional(options.get("decks")) or Shoe.from_decks(DEFAULT_DECKS)
    with blaming("sheet" if isinstance(shoe, Shoe) else "shoe"):
        return load_shoe(shoe, sheet=options.get("sheet"))


_BETS_REACHED = {
    "tie_pays": follows_tie_pays,
    "commission": takes_commission,
    "jackpot": has_jackpot,
    "seats": has_envy,
}


def options_without_effect(chosen: Container[str], bets: Sequence[Bet]) -> list[str]:
    return [
        key
        for key, reaches in _BETS_REACHED.items()
        if key in chosen and not any(map(reaches, bets))
    ]


def check_playable(key: str, bet: Bet, tableau: Tableau, terms: Terms) -> None:
    if terms.jackpot is None and has_jackpot(bet):
        raise InputError(
            Phrase("{} pays from a jackpot. Give its meter with {jackpot:AMOUNT}.", key)
        )
    if bet.tableau:
        with located(f"{key}, tableau"):
            own = catalog_tableau(bet.tableau)
        if tableau._replace(name=own.name, rule=own.rule, source=own.source) != own:
            raise InputError(
                Phrase(
                    "{} belongs to another tableau. Add {tableau:{}}, or take 'tableau' out of a"
                    " copy of the bet.",
                    key,
                    bet.tableau,
                )
            )


def read_terms(chosen: Mapping[str, Any]) -> Terms:
    given = (option for option in (*PAYOUTS, *MONEY) if chosen.get(option.keyword) is not None)
    read = {option.keyword: option.read(chosen[option.keyword]) for option in given}
    present = [named(option) for option in ("chip", "rounding") if option in read]
    absent = [named(option) for option in ("stake", "chip") if option not in read]
    if present and absent:
        raise InputError(
            Phrase(
                "{} needs {}: the win on a stake is rounded to whole chips, as in {stake:10}"
                " {chip:0.25}.",
                present[0],
                listed_phrases(absent),
            )
        )
    return Terms(**read)


def _conditions(
    chosen: Mapping[str, Any], shoe: Shoe, tableau: Tableau
) -> tuple[Condition | None, Coup]:
    given, start = None, NO_CARDS
    if "given" in chosen:
        with about("given"):
            given = parse_condition(chosen["given"])
            require_detail(given.expression, shoe.detail)
    if "player" in chosen or "banker" in chosen:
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
                Phrase(
                    "{bets}: two bets have the key {}. Give one its own, with KEY=FILE.",
                    quoted(key),
                )
            )

    for written_key, source in pairs:
        if isinstance(source, str) and not names_a_file(source) and key_of(source) == "all":
            for name, bet in _priceable_catalog(shoe).items():
                add(name, bet)
            continue
        if not (key := plain_text(written_key, "a bet's key")):
            raise InputError(Phrase("{bets}: the name is empty. Write NAME, FILE or KEY=FILE."))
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
