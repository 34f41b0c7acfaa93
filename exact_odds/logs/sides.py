"""Player, Banker and Tie, as logs name them: by a letter, in a phrase, or in another language."""

import re
import tomllib
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files

from exact_odds.game.coup import OUTCOMES
from exact_odds.reading.tables import words_of

_LETTERS = {outcome[0]: outcome for outcome in OUTCOMES} | {"e": "tie"}  # empate
_FILLER = {"hand", "bet", "game", "natural", "result", "outcome"}
_LONGEST = 200


def _plain(text: str) -> str:
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", bare)


@cache
def meanings() -> dict[str, str]:
    """Each word of the table, with its key there."""
    table = tomllib.loads(files(__package__).joinpath("sides.toml").read_text("utf-8"))
    table |= table.pop("headings")
    return {_plain(word): key for key, words in table.items() for word in words}


@cache
def _unspaced() -> re.Pattern[str]:
    """The words of scripts that leave no space between them, longest first."""
    words = sorted((word for word in meanings() if not word.isascii()), key=len, reverse=True)
    return re.compile(f"({'|'.join(words)})")


def _words(cell: str) -> list[str]:
    """Each word's meaning, or the word itself."""
    words = words_of(_unspaced().sub(r" \1 ", _plain(cell[:_LONGEST])))
    split = (re.sub(r"(?<=.)(wins?)$", r" \1", word) for word in words)  # as in BANKERWIN
    return [meanings().get(part, part) for word in split for part in word.split()]


@lru_cache(maxsize=4_096)
def in_english(heading: str) -> str:
    """In lowercase, and with no spaces."""
    return "".join(words_of(heading) if heading.isascii() else _words(heading))


@lru_cache(maxsize=4_096)
def side_named(cell: str) -> str | None:
    """The outcome, if the cell names one and says nothing else: "Player Pair" is no side."""
    words = _words(cell.rstrip(". ").rpartition(".")[2])
    match [word for word in words if word not in (*_FILLER, "wins")]:
        case [word]:
            return word if word in OUTCOMES else _LETTERS.get(word)
    return None


def winner_named(cell: str) -> str | None:
    """Also in a phrase, such as "Banker wins 7 to 5 over Player"."""
    if side := side_named(cell):
        return side
    words = _words(cell)
    if "push" in words and not {*OUTCOMES} & {*words}:
        return "tie"
    if "loses" in words:
        return None
    around = zip(["", *words], words, [*words[1:], ""], strict=False)
    named = [(before, w, after) for before, w, after in around if w in OUTCOMES and after != "pair"]
    for chosen in (
        {side for _, side, _ in named},
        {side for _, side, after in named if after == "wins"},
        {side for before, side, _ in named if before == "wins" or side == "tie"},
    ):
        if len(chosen) == 1:
            return chosen.pop()
    return None
