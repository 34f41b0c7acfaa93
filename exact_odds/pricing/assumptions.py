"""Turns the options of a question into everything that its figures rest on."""

from collections.abc import Container, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, TypedDict

from exact_odds.bets.bet import (
    Bet,
    follows_tie_pays,
    has_envy,
    has_jackpot,
    pays_amounts,
    takes_commission,
)
from exact_odds.bets.condition import Condition, parse_condition, vocabulary_of
from exact_odds.bets.expression import TRUE
from exact_odds.bets.settlement import Terms
from exact_odds.bets.traversal import require_detail
from exact_odds.bets.vocabulary import Vocabulary
from exact_odds.catalog import (
    GameSource,
    TableauSource,
    catalog_tableau,
    load_game,
    load_tableau,
    of_another_game,
)
from exact_odds.engine.joint import Coups
from exact_odds.errors import InputError, NoEffectWarning, about, blaming, located, warn
from exact_odds.game.cards import Card
from exact_odds.game.coup import NO_CARDS, Coup
from exact_odds.game.game import PUNTO_BANCO, Game
from exact_odds.game.shoe import DRAW_SIZE, Shoe, draws, without
from exact_odds.game.tableau import Tableau
from exact_odds.options import DECKS, MONEY, PAYOUTS
from exact_odds.pricing.chosen_bets import Bets, read_bets
from exact_odds.pricing.meters import with_mean_meter
from exact_odds.reading.cards import Cards, read_removed
from exact_odds.reading.hands import read_start
from exact_odds.reading.numbers import (
    Number,
)
from exact_odds.reading.shoes import ShoeSource, load_shoe
from exact_odds.wording import Phrase, Text, listed, listed_phrases, named, suggestion

_MOST_NAMED = 6

Removed = Cards | Mapping[str, int]


class GameOptions(TypedDict, total=False):
    decks: Number | None
    sheet: str | None
    remove: Removed | None
    tableau: TableauSource | None
    game: GameSource | None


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
    meter_seed: Number | None
    contribution: Number | None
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
    game: Game = PUNTO_BANCO  # only that one has a use for the tableau

    @property
    def vocabulary(self) -> Vocabulary:
        return vocabulary_of(self.game)

    def shown_ways(self, ways: int) -> int | None:
        """Ordered draws of as many cards as a coup can use. The infinite shoe has none."""
        return None if self.shoe.infinite else ways // self._ways_to_fill

    @property
    def _ways_to_fill(self) -> int:
        used = self.game.most_cards
        return draws(self.shoe, DRAW_SIZE - used, after=used)

    def terms_for(self, key: str) -> Terms:
        return self.terms._replace(stake=self.wagers[key]) if self.wagers else self.terms

    @property
    def coups(self) -> Coups:
        return Coups(self.tableau, self.given.expression if self.given else TRUE, self.start)


def assume(
    shoe: ShoeSource | None,
    options: Mapping[str, Any],
    accepted: type[Any] = Options,
    default_bets: Iterable[str] | None = None,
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
    game = chosen_game(chosen)
    full_shoe = chosen_shoe(shoe, chosen)
    with about("remove"):
        removed = read_removed(chosen.get("remove", ()))
        left = without(full_shoe, removed) if removed else full_shoe
    if not game.draws:
        with located(f"cannot rank the hands of {game.name}"):
            require_detail(vocabulary_of(game).outcome, left.detail)
    with blaming("tableau"):
        tableau = load_tableau(chosen.get("tableau", "standard"))
    terms = read_terms(chosen, game)
    given, start = _conditions(chosen, left, tableau, game)
    bets = {}
    if "bets" in accepted.__annotations__:
        with blaming("bets"):
            bets = read_bets(chosen.get("bets", default_bets or game.outcomes), left, game)
    terms = with_mean_meter(terms, {**beside, **bets}, full_shoe, tableau)
    for key, bet in (
        [*bets.items(), *read_bets(beside, left, game).items()] if beside else bets.items()
    ):
        check_playable(key, bet, tableau, terms, game)
    if terms.stake and not (terms.chip or in_money or any(map(pays_amounts, bets.values()))):
        raise InputError.phrased(
            "{stake} needs {chip} here: these figures are per unit staked, so a stake matters"
            " only if wins are rounded, as in {stake:10} {chip:0.25}."
        )
    for option in options_without_effect(chosen, [*bets.values(), *beside.values()]):
        which = listed(bets, "or") if len(bets) <= _MOST_NAMED else f"these {len(bets)} bets"
        warn(Phrase("{} has no effect on {}.", named(option), which), NoEffectWarning)
    return Assumptions(left, full_shoe, removed, tableau, bets, terms, given, start, game=game)


def chosen_game(options: Mapping[str, Any]) -> Game:
    with blaming("game"):
        game = load_game(options.get("game"))
    for keyword, fix in _OF_PUNTO_BANCO.items():
        if options.get(keyword) is not None and not game.draws:
            raise InputError.phrased(
                "{} is for punto banco, and in {} no hand draws. {}", named(keyword), game.name, fix
            )
    return game


_USE_GIVEN = Phrase("Name the cards with {given}.")
_OF_PUNTO_BANCO: dict[str, Text] = {
    "tableau": "Drop it.",
    "player": _USE_GIVEN,
    "banker": _USE_GIVEN,
}


def check_keywords(options: Mapping[str, Any], accepted: type[Any]) -> None:
    if unknown := min(options.keys() - accepted.__annotations__.keys(), default=None):
        hint = suggestion(unknown, accepted.__annotations__, "See its docstring.")
        raise TypeError(f"unexpected keyword argument {unknown!r}. {hint}")


def chosen_shoe(shoe: ShoeSource | None, options: Mapping[str, Any]) -> Shoe:
    """The whole shoe, before any cards are removed."""
    if shoe is not None and options.get("decks") is not None:
        raise InputError.phrased(
            "{decks} and {shoe} each give the whole shoe. Keep one, or use {remove}."
        )
    if shoe is None:
        shoe = DECKS.optional(options.get("decks")) or Shoe.from_decks(chosen_game(options).decks)
    with blaming("sheet" if isinstance(shoe, Shoe) else "shoe"):
        return load_shoe(shoe, sheet=options.get("sheet"))


_BETS_REACHED = {
    "tie_pays": follows_tie_pays,
    "commission": takes_commission,
    "jackpot": has_jackpot,
    "meter_seed": has_jackpot,
    "contribution": has_jackpot,
    "seats": has_envy,
}


def options_without_effect(chosen: Container[str], bets: Sequence[Bet]) -> list[str]:
    return [
        key
        for key, reaches in _BETS_REACHED.items()
        if key in chosen and not any(map(reaches, bets))
    ]


def check_playable(key: str, bet: Bet, tableau: Tableau, terms: Terms, game: Game) -> None:
    if bet.game != game:
        raise of_another_game(key, bet.game, game)
    if bet.tableau and not game.draws:
        raise of_another_game(key, PUNTO_BANCO, game)
    if terms.jackpot is None and has_jackpot(bet):
        raise InputError.phrased(
            "{} pays from a jackpot. Give its meter with {jackpot:AMOUNT}.", key
        )
    if bet.tableau:
        with located(f"{key}, tableau"):
            own = catalog_tableau(bet.tableau)
        if tableau._replace(name=own.name, rule=own.rule, source=own.source) != own:
            raise InputError.phrased(
                "{} belongs to another tableau. Add {tableau:{}}, or take 'tableau' out of a"
                " copy of the bet.",
                key,
                bet.tableau,
            )


def read_terms(chosen: Mapping[str, Any], game: Game) -> Terms:
    given = (option for option in (*PAYOUTS, *MONEY) if chosen.get(option.keyword) is not None)
    read = {option.keyword: option.read(chosen[option.keyword]) for option in given}
    present = [named(option) for option in ("chip", "rounding") if option in read]
    absent = [named(option) for option in ("stake", "chip") if option not in read]
    if present and absent:
        raise InputError.phrased(
            "{} needs {}: the win on a stake is rounded to whole chips, as in {stake:10}"
            " {chip:0.25}.",
            present[0],
            listed_phrases(absent),
        )
    if len(metered := read.keys() & {"meter_seed", "contribution"}) == 1 or (
        metered and "jackpot" in read
    ):
        raise InputError.phrased(
            "give both {meter_seed} and {contribution}, or {jackpot} in their place."
        )
    return Terms(game.tie_pays, game.commission)._replace(**read)


def _conditions(
    chosen: Mapping[str, Any], shoe: Shoe, tableau: Tableau, game: Game
) -> tuple[Condition | None, Coup]:
    given, start = None, NO_CARDS
    if "given" in chosen:
        with about("given"):
            given = parse_condition(chosen["given"], game)
            require_detail(given.expression, shoe.detail)
    if "player" in chosen or "banker" in chosen:
        start = read_start(chosen.get("player"), chosen.get("banker"), shoe, tableau)
    return given, start
