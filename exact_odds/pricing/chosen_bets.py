"""The bets that a question is asked of, by key."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import cast

from exact_odds.bets.bet import Bet, detail_needed
from exact_odds.bets.traversal import require_known
from exact_odds.catalog import BetSource, bet_names, catalog_bets, key_of, load_bet
from exact_odds.errors import InputError, located, warn
from exact_odds.game.cards import Detail
from exact_odds.game.game import PUNTO_BANCO, Game
from exact_odds.game.shoe import Shoe
from exact_odds.reading.files import names_a_file
from exact_odds.reading.toml_files import plain_text
from exact_odds.wording import listed, quoted

Bets = BetSource | Iterable[BetSource] | Mapping[str, BetSource]


def keyed(source: BetSource, game: Game = PUNTO_BANCO) -> tuple[str, BetSource]:
    if isinstance(source, Bet | Mapping):
        return (bet := load_bet(source, game=game)).name, bet
    key, equals, rest = source.partition("=") if isinstance(source, str) else ("", "", "")
    if equals and not {"/", "\\"} & set(key):
        return key, rest.strip()
    return key_of(source), source


def read_bets(sources: Bets, shoe: Shoe, game: Game) -> dict[str, Bet]:
    are_names = isinstance(sources, list | tuple) and all(type(each) is str for each in sources)
    if are_names and (known := _catalog_bets(tuple(cast(list[str], sources)), shoe.detail, game)):
        return dict(known)
    return _read_bets(sources, shoe, game)


@lru_cache(maxsize=16)
def _catalog_bets(names: tuple[str, ...], detail: Detail, game: Game) -> dict[str, Bet] | None:
    """A caller that prices shoe after shoe looks its bets up once. None if more is needed."""
    if not {*names} <= {*bet_names(all=True, game=game)}:
        return None
    bets = {name: load_bet(name, game=game) for name in names}
    return None if any(detail.lacks(detail_needed(bet)) for bet in bets.values()) else bets


def _read_bets(sources: Bets, shoe: Shoe, game: Game) -> dict[str, Bet]:
    if isinstance(sources, Mapping) and isinstance(sources.get("line"), list | tuple):
        pairs = [keyed(sources, game)]  # one bet, shaped like its file
    elif isinstance(sources, Mapping):
        pairs = list(sources.items())
    else:
        several = isinstance(sources, Iterable) and not isinstance(sources, str)
        pairs = [keyed(source, game) for source in (sources if several else [sources])]  # type: ignore
    bets: dict[str, Bet] = {}

    def add(key: str, bet: Bet) -> None:
        if bets.setdefault(key, bet) is not bet and bets[key] != bet:
            raise InputError.phrased(
                "{bets}: two bets have the key {}. Give one its own, with KEY=FILE.", quoted(key)
            )

    for written_key, source in pairs:
        if isinstance(source, str) and not names_a_file(source) and key_of(source) == "all":
            for name, bet in _priceable_catalog(shoe, game).items():
                add(name, bet)
            continue
        if not (key := plain_text(written_key, "a bet's key")):
            raise InputError.phrased("{bets}: the name is empty. Write NAME, FILE or KEY=FILE.")
        add(key, load_bet(source, game=game))
        with located(f"cannot price {key}"):
            require_known(detail_needed(bets[key]), shoe.detail)
    if not bets:
        raise InputError("no bet is chosen. Name at least one.")
    return bets


def _priceable_catalog(shoe: Shoe, game: Game) -> dict[str, Bet]:
    catalog = catalog_bets(game)
    lacking = {name: shoe.detail.lacks(detail_needed(bet)) for name, bet in catalog.items()}
    if left_out := [f"{name} (needs {what})" for name, what in lacking.items() if what]:
        warn(f"left out, since the shoe cannot price them: {listed(left_out)}.")
    return {name: bet for name, bet in catalog.items() if not lacking[name]}
