"""The games, bets and tableaux that ship with the package, read just as a user's files are."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any, TypeVar

from exact_odds.bets.bet import Bet
from exact_odds.errors import InputError, located
from exact_odds.game.game import PUNTO_BANCO, Game
from exact_odds.game.tableau import Tableau
from exact_odds.reading.bets import key_in, parse_bet
from exact_odds.reading.files import (
    Inline,
    Source,
    as_text,
    is_content,
    is_sealed,
    names_a_file,
    read_small_file,
    shown_name,
)
from exact_odds.reading.rules import parse_game, parse_tableau
from exact_odds.reading.toml_files import as_toml, fields_of, text_field
from exact_odds.wording import Phrase, listed, quoted, suggestion

BetSource = Bet | Source | Mapping[str, Any]
GameSource = Game | Source | Mapping[str, Any]
TableauSource = Tableau | Source | Mapping[str, Any]
Rules = TypeVar("Rules")

_MOST_SUGGESTED = 10
_DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_RANKS = {"a": "1", "10": "9a", "j": "9b", "q": "9c", "k": "9d"}  # as they sort among digits
_PUNTO_BANCO = "punto-banco"
# Not importlib.resources, which would add a fifth to the plain command's start-up.
_HOME = os.path.dirname(__file__)


@cache
def _names(folder: str) -> list[str]:
    files = os.listdir(os.path.join(_HOME, folder))
    names = [name.removesuffix(".toml") for name in files if name.endswith(".toml")]
    return sorted(names, key=lambda name: [_RANKS.get(word, word) for word in name.split("-")])


def bet_names(*, all: bool = False, game: GameSource = PUNTO_BANCO) -> list[str]:
    """The names of a game's bets in the catalog, the main ones first.

    Only with `all` do they include those that need their own tableau or a jackpot.

    >>> bet_names()[:3]
    ['player', 'banker', 'tie']
    """
    game = load_game(game)
    if not all:
        return list(catalog_bets(game))
    folder = _folder_of(game)
    others = _names(folder) if folder and os.path.isdir(os.path.join(_HOME, folder)) else []
    return [*game.outcomes, *(name for name in others if name not in game.outcomes)]


def game_names() -> list[str]:
    return [_PUNTO_BANCO, *_names("games")]


def catalog_name(game: Game) -> str | None:
    """The game's name in the catalog, or None if the game is a user's own."""
    return next((name for name in game_names() if _catalog_game(name) == game), None)


def _folder_of(game: Game) -> str | None:
    return "bets" if game.draws else (name := catalog_name(game)) and os.path.join("bets", name)


def system_names() -> list[str]:
    return sorted(_names("systems"), key=lambda name: name != "flat")


def tableau_names() -> list[str]:
    return sorted(_names("tableaux"), key=lambda name: name != "standard")


def every_bet(game: Game) -> dict[str, Bet]:
    """All of a game's catalog bets by name, also those that need a tableau or a jackpot."""
    return {key: _catalog_bet(key, game) for key in bet_names(all=True, game=game)}


@lru_cache(maxsize=8)
def catalog_bets(game: Game = PUNTO_BANCO) -> Mapping[str, Bet]:
    """A game's catalog bets by name, less those that need a tableau or a jackpot."""
    return {name: bet for name, bet in every_bet(game).items() if not bet.options_needed}


def _bets_that_mention(name: str, game: Game) -> list[str]:
    """Find the few bets whose keys or other names hold these words, or else whose rules do."""
    in_digits = sorted(str(_DIGITS.index(w)) if w in _DIGITS else w for w in name.split("-"))

    def holds(text: str) -> bool:
        words = re.sub(r"\W+", "-", text.lower().replace("without", "no"))
        return f"-{name}-" in f"-{words}-" or sorted(words.split("-")) == in_digits

    bets = every_bet(game)
    by_name = [key for key, bet in bets.items() if any(map(holds, (key, *bet.other_names)))]
    keys = by_name or [key for key, bet in bets.items() if holds(bet.rule or "")]
    return keys if len(keys) <= _MOST_SUGGESTED else []


def catalog_text(folder: str, name: str, kind: str) -> str:
    if name not in (names := _names(folder)):
        raise _not_in_the_catalog(kind, name, suggestion(name, names))
    with open(os.path.join(_HOME, folder, f"{name}.toml"), encoding="utf-8") as file:
        return file.read()


def _not_in_the_catalog(kind: str, name: str, fix: str) -> InputError:
    files = "" if is_sealed() else " A file needs an extension or a path."
    return InputError(f"the catalog has no {kind} {quoted(name)}. {fix}{files}")


@lru_cache(maxsize=16)
def _keys_by(field: str, game: Game) -> dict[str, list[str]]:
    """Group a game's bets by a field, such as "family". This spares reading their conditions."""
    keys: dict[str, list[str]] = {}
    for key in bet_names(all=True, game=game):
        names = _fields(key, game).get(field, [])
        for name in [names] if isinstance(names, str) else names:
            keys.setdefault(key_in(name), []).append(key)
    return keys


def families(game: Game) -> dict[str, list[str]]:
    """Map the key of each family to the keys of its bets."""
    return _keys_by("family", game)


def other_names(game: Game) -> dict[str, str]:
    """Map each other name that just one catalog bet has to that bet's key."""
    return {name: key for name, (key, *more) in _keys_by("other_names", game).items() if not more}


def keys_named(name: str, game: Game) -> list[str]:
    """Find the keys for a bet's key, another name or a family, tried in that order; or refuse."""
    name, keys = key_in(name), bet_names(all=True, game=game)
    if name in keys:
        return [name]
    groups = families(game) | _keys_by("other_names", game)
    if group := groups.get(name) or _keys_by("name", game).get(name):
        return group
    for other in game_names():
        if name in bet_names(all=True, game=other):
            raise of_another_game(name, _catalog_game(other), game)
    fix = suggestion(name, [*keys, *groups], "'baccarat-odds bets' lists them.")
    if near := _bets_that_mention(name, game):
        fix = f"Did you mean {listed(map(repr, near), 'or')}?"
    key, _, paytable = name.rpartition("-")
    if key in keys and paytable in map(key_in, _fields(key, game).get("paytables", ())):
        problem = "{0} is {1} at a paytable. Choose {1}, with {pays:{2}}."
        raise InputError.phrased(problem, name, key, paytable.upper())
    raise _not_in_the_catalog("bet", name, fix)


def is_like_a_name(name: str, game: Game) -> bool:
    """Tell whether this is a bet's key, other name or family, or would be but for its hyphens."""
    names = [*bet_names(all=True, game=game), *families(game), *_keys_by("other_names", game)]
    return name.replace("-", "") in (each.replace("-", "") for each in names)


def one_key(name: str, game: Game) -> str:
    if len(keys := keys_named(name, game)) > 1:
        raise InputError(f"{quoted(name)} is {len(keys)} bets. Choose one: {listed(keys, 'or')}.")
    return keys[0]


@lru_cache(maxsize=512)
def _fields(key: str, game: Game) -> dict[str, Any]:
    """The keys and values in a catalog bet's file."""
    if key in game.outcomes and not game.draws:
        return _main_bet_fields(key, game)
    return fields_of(catalog_text(_folder_of(game) or "", key, "bet"))


def of_another_game(key: str, own: Game, chosen: Game) -> InputError:
    use_its_game = Phrase("Use {game:{}}", catalog_name(own) or "FILE")
    fix = Phrase("Drop {game}") if own.draws else use_its_game
    problem = "{} is a bet of {}, not of {}. {}, or choose another bet."
    return InputError.phrased(problem, key, own.name, chosen.name, fix)


def bet_text(name: str, game: Game = PUNTO_BANCO) -> str:
    """The text of a catalog bet's file."""
    if names_a_file(name):
        problem = "{} is a file, not a catalog name. Use paytable {bets:FILE}."
        raise InputError.phrased(problem, quoted(name))
    if (key := one_key(name, game)) in game.outcomes and not game.draws:
        return as_toml(_main_bet_fields(key, game))
    return catalog_text(_folder_of(game) or "", key, "bet")


def file_text(source: Source) -> str:
    stream = read_small_file(source)
    with located(shown_name(source)):
        return as_text(stream).read()


def key_of(source: Source) -> str:
    """The key of a bet: its name as the catalog spells it, or else its file's stem."""
    if not names_a_file(source):
        return key_in(str(source))
    return "stdin" if source == "-" else os.path.splitext(os.path.basename(source))[0]


@lru_cache(maxsize=512)
def _catalog_bet(name: str, game: Game) -> Bet:
    bet = parse_bet(_fields(one_key(name, game), game), name, name, game)
    return replace(bet, is_from_the_catalog=True)


@cache
def _catalog_game(name: str) -> Game:
    if name == _PUNTO_BANCO:
        return PUNTO_BANCO
    return parse_game(catalog_text("games", name, "game"), name)


@cache
def catalog_tableau(name: str) -> Tableau:
    return parse_tableau(catalog_text("tableaux", name, "tableau"), name)


def load_rules(
    source: Source | Mapping[str, Any],
    kind: str,
    parse: Callable[[str | Mapping[str, Any], str], Rules],
    from_catalog: Callable[[str], Rules],
) -> Rules:
    """Load a game, a tableau or a betting system from a mapping, the catalog or a file."""
    if isinstance(source, Mapping):
        with located(f"the {kind}"):
            return parse(source, "custom")
    if not names_a_file(source):
        return from_catalog(key_of(source))
    text = file_text(source)
    with located(shown_name(source)):
        return parse(text, key_of(source))


def load_game(source: GameSource | None) -> Game:
    """A game from the catalog, by name; from a TOML file; or from a mapping shaped like it.

    >>> load_game("dragon-tiger").hands
    ('dragon', 'tiger')
    """
    if source is None or isinstance(source, Game):
        return source or PUNTO_BANCO
    return load_rules(source, "game", parse_game, _catalog_game)


def load_bet(source: BetSource, *, game: GameSource = PUNTO_BANCO) -> Bet:
    """A bet from the catalog, by name; from a TOML file; or from a mapping shaped like the file.

    It is read in `game`, unless its file names another.

    >>> load_bet({"name": "Big Tie", "line": [{"when": "tie and cards == 6", "pays": 25}]})
    <Bet: Big Tie>
    """
    if isinstance(source, Bet):
        return source
    written: str | Mapping[str, Any]
    if isinstance(source, Mapping):
        written, place, name = source, "the bet", "bet"
    elif names_a_file(source):
        written, place, name = file_text(source), shown_name(source), key_of(source)
    else:
        return _catalog_bet(key_of(source), load_game(game))
    with located(place):
        fields = fields_of(written)
        game_name = text_field(fields, "game")
        with located("game"):
            own_game = _catalog_game(key_in(game_name)) if game_name else None
    return parse_bet(fields, place, name, own_game or load_game(game))


def load_tableau(source: TableauSource) -> Tableau:
    """A tableau from the catalog, by name; from a TOML file; or from a mapping shaped like it.

    >>> sorted(load_tableau("standard").banker_draws_against[6])
    [6, 7]
    """
    if isinstance(source, Tableau):
        return source
    return load_rules(source, "tableau", parse_tableau, catalog_tableau)


def sent_bet(source: Any) -> Any:
    """Wrap bet text from a request as a file named after the bet, which gives it its key."""
    if not is_content(source):
        return source
    with located("bet.toml"):
        name = text_field(fields_of(source), "name") or "bet"
    stem = "-".join(re.findall(r"\w+", name.lower()))[:60] or "bet"
    return Inline.of(f"{stem}.toml", source)


def _main_bet_fields(outcome: str, game: Game) -> dict[str, Any]:
    """Describe the bet on a hand, or on a tie, in a game without draws. It has no file."""
    of_game = {"family": "Main bets"} | ({"game": name} if (name := catalog_name(game)) else {})
    if outcome == "tie":
        line = {"name": "Tie", "when": "tie", "pays": "tie_pays"}
        return {"name": "Tie", "rule": "The hands rank alike.", **of_game, "line": [line]}
    hand, lost = outcome.title(), game.tie_loses
    rule = f"{hand} ranks higher; a tie {f'loses {lost} of the stake' if lost else 'pushes'}."
    win = {"name": f"{hand} wins", "when": f"{outcome}.wins", "pays": 1, "commission": True}
    on_a_tie = {"loses": f"{lost.numerator}/{lost.denominator}"} if lost else {"pays": "push"}
    tie = {"name": "Tie", "when": "tie", **on_a_tie}
    return {"name": hand, "rule": rule, **of_game, "line": [win, tie]}
