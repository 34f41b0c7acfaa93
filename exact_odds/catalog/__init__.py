"""The bets and tableaux that ship with the package, read by the same loaders as a user's files."""

import os
import re
from collections.abc import Mapping
from functools import cache
from typing import Any

from exact_odds.bets.bet import Bet, options_needed
from exact_odds.errors import InputError, located
from exact_odds.game.coup import OUTCOMES
from exact_odds.game.tableau import Tableau
from exact_odds.reading.bets import parse_bet
from exact_odds.reading.files import Source, as_text, names_a_file, read_small_file, shown_name
from exact_odds.reading.inline import Inline, is_content, is_sealed
from exact_odds.reading.tableaux import parse_tableau
from exact_odds.wording import Phrase, listed, quoted, suggestion

BetSource = Bet | Source | Mapping[str, Any]
TableauSource = Tableau | Source | Mapping[str, Any]

_MOST_SUGGESTED = 6
# Not importlib.resources, which would add a fifth to the plain command's start-up.
_HOME = os.path.dirname(__file__)


@cache
def _names(folder: str) -> list[str]:
    files = os.listdir(os.path.join(_HOME, folder))
    return sorted(name.removesuffix(".toml") for name in files if name.endswith(".toml"))


def bet_names(*, all: bool = False) -> list[str]:
    """The names of the catalog's bets, the main ones first.

    Only with `all` do they include those that need their own tableau or a jackpot.

    >>> bet_names()[:4]
    ['player', 'banker', 'tie', 'banker-dragon-bonus']
    """
    names = [*OUTCOMES, *(name for name in _names("bets") if name not in OUTCOMES)]
    return names if all else list(catalog_bets())


def system_names() -> list[str]:
    return sorted(_names("systems"), key=lambda name: name != "flat")


def tableau_names() -> list[str]:
    return sorted(_names("tableaux"), key=lambda name: name != "standard")


@cache
def catalog_bets() -> Mapping[str, Bet]:
    """Those that need no further option."""
    bets = {name: _catalog_bet(name) for name in bet_names(all=True)}
    return {name: bet for name, bet in bets.items() if not options_needed(bet)}


def _bets_that_mention(name: str) -> list[str]:
    """The few bets whose names hold these words, or else whose rules do."""

    def holds(text: str) -> bool:
        words = re.sub(r"\W+", "-", text.lower().replace("without", "no"))
        return f"-{name}-" in f"-{words}-"

    bets = {key: _catalog_bet(key) for key in bet_names(all=True)}
    found = list(filter(holds, bets)) or [key for key in bets if holds(bets[key].rule or "")]
    return found if len(found) <= _MOST_SUGGESTED else []


def catalog_text(folder: str, name: str, kind: str) -> str:
    if name not in (names := _names(folder)):
        listing = "'baccarat-odds bets' lists them." if kind == "bet" else ""
        fix = suggestion(name, names, listing)
        if kind == "bet" and (near := _bets_that_mention(name)):
            fix = f"Did you mean {listed(map(repr, near), 'or')}?"
        files = "" if is_sealed() else " A file needs an extension or a path."
        raise InputError(f"the catalog has no {kind} {quoted(name)}. {fix}{files}")
    with open(os.path.join(_HOME, folder, f"{name}.toml"), encoding="utf-8") as file:
        return file.read()


def bet_text(name: str) -> str:
    """The file of a catalog bet."""
    if names_a_file(name):
        raise InputError(
            Phrase("{} is a file, not a catalog name. Use paytable {bets:FILE}.", quoted(name))
        )
    return catalog_text("bets", key_of(name), "bet")


def file_text(source: Source) -> str:
    stream = read_small_file(source)
    with located(shown_name(source)):
        return as_text(stream).read()


def key_of(source: Source) -> str:
    """A catalog name as the catalog spells it, or a file's stem."""
    if not names_a_file(source):
        return "-".join(str(source).lower().split())
    return "stdin" if source == "-" else os.path.splitext(os.path.basename(source))[0]


@cache
def _catalog_bet(name: str) -> Bet:
    return parse_bet(bet_text(name), name, name)


@cache
def catalog_tableau(name: str) -> Tableau:
    return parse_tableau(catalog_text("tableaux", name, "tableau"), name)


def load_bet(source: BetSource) -> Bet:
    """A bet from the catalog, by name; from a TOML file; or from a mapping shaped like the file.

    >>> load_bet({"name": "Big Tie", "line": [{"when": "tie and cards == 6", "pays": 25}]})
    <Bet: Big Tie>
    """
    if isinstance(source, Bet):
        return source
    if isinstance(source, Mapping):
        return parse_bet(source, "the bet", "bet")
    if not names_a_file(source):
        return _catalog_bet(key_of(source))
    return parse_bet(file_text(source), shown_name(source), key_of(source))


def load_tableau(source: TableauSource) -> Tableau:
    """A tableau from the catalog, by name; from a TOML file; or from a mapping shaped like it.

    >>> sorted(load_tableau("standard").banker_draws_against[6])
    [6, 7]
    """
    if isinstance(source, Tableau):
        return source
    if isinstance(source, Mapping):
        with located("the tableau"):
            return parse_tableau(source, "custom")
    if not names_a_file(source):
        return catalog_tableau(key_of(source))
    text = file_text(source)
    with located(shown_name(source)):
        return parse_tableau(text, key_of(source))


def sent_bet(source: Any) -> Any:
    """A bet file's text becomes a file that is named after the bet, which is then its key too."""
    if not is_content(source):
        return source
    name = load_bet(Inline.of("bet.toml", source)).name
    stem = "-".join(re.findall(r"\w+", name.lower()))[:60] or "bet"
    return Inline.of(f"{stem}.toml", source)
