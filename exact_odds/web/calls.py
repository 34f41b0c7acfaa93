"""From a request's JSON object to a library call, and to the command line that does the same."""

import inspect
import os
import re
import shlex
from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
from functools import cache
from typing import Any, get_args

from exact_odds.assumptions import flag
from exact_odds.catalog import load_bet
from exact_odds.errors import KEYWORDS, InputError, quoted, suggestion
from exact_odds.inputs.inline import Inline
from exact_odds.inputs.shoes import chosen_shoe

Request = dict[str, Any]

_OFF_LIMITS = ("output", "jobs", "scheduler", "progress", "save_bet", "save_tableau")
_FILES = {
    "shoe": "shoe.csv",
    "tableau": "tableau.toml",
    "against": "against.toml",
    "system": "system.toml",
}
_SWITCHES = ("exact", "strict")
_LISTS = ("knowing", "line", "card_order", "player", "banker")
_STRUCTURED = ("bets", "wagers", "wager", "remove", "tags", "columns", "log", *_FILES)
_TEXTS = ("condition", "ignore", "given", "rows", "pattern", "name", "format")
_FLAGS = {keyword: name for name, keyword in KEYWORDS.items()}


@cache
def _keywords(function: Callable[..., Any]) -> dict[str, bool]:
    """Those that a call takes, with whether it needs each."""
    found: dict[str, bool] = {}
    for name, parameter in inspect.signature(function).parameters.items():
        if parameter.kind is parameter.VAR_KEYWORD:
            found |= dict.fromkeys(get_args(parameter.annotation)[0].__annotations__, False)
        else:
            found[name] = parameter.default is parameter.empty
    return found | {"decks": False} if "shoe" in found else found


def call(function: Callable[..., Any], request: Request, **fixed: Any) -> Any:
    """`fixed` has the keywords that are the server's to choose."""
    known = {
        name: needed for name, needed in _keywords(function).items() if name not in _OFF_LIMITS
    }
    options: Request = {}
    for name, value in request.items():
        keyword = name if name in known else KEYWORDS.get(name, name.replace("-", "_"))
        if keyword in _OFF_LIMITS:
            raise InputError(f"{keyword} names a file, a process or a host. Leave it out.")
        if keyword not in known:
            raise InputError(f"there is no keyword {quoted(name)}. {suggestion(name, known)}")
        if keyword in options:
            raise InputError(f"{keyword} is given twice. Keep one.")
        if value is not None:
            _check_type(keyword, value)
            options[keyword] = _inlined(keyword, value)
    for name, needed in known.items():
        if needed and name not in options:
            raise InputError(f"{name} is missing. Add it to the request.")
    if "shoe" in known:
        options["shoe"] = chosen_shoe(options.pop("decks", None), options.get("shoe"))
    return function(**options, **fixed)


def _check_type(keyword: str, value: object) -> None:
    single = isinstance(value, str | int | Decimal) and not isinstance(value, bool)
    if keyword in _SWITCHES:
        fits, wanted = isinstance(value, bool), "true or false"
    elif keyword in _TEXTS:
        fits, wanted = isinstance(value, str), "text"
    elif keyword in _LISTS:
        fits, wanted = single or isinstance(value, list), "text or a list"
    elif keyword in _STRUCTURED:
        fits, wanted = not isinstance(value, bool), "text, a list or an object"
    else:
        fits, wanted = single, "text or a number"
    if not fits:
        raise InputError(f"{keyword} cannot be {quoted(value)}. Give {wanted}.")


def _inlined(keyword: str, value: Any) -> Any:
    """Text of several lines is a file's content. So is any text that is given as the log."""
    if keyword == "log" and isinstance(value, str):
        return Inline("the log", _encoded(value))
    if keyword in _FILES and _is_content(value):
        return Inline(_FILES[keyword], _encoded(value))
    if keyword == "bets" and isinstance(value, dict) and "line" not in value:
        return {key: _bet(each) for key, each in value.items()}
    if keyword == "bets":
        return list(map(_bet, value)) if isinstance(value, list) else _bet(value)
    if keyword in ("wagers", "wager") and isinstance(value, list):
        return [[_bet(w[0]), *w[1:]] if isinstance(w, list) and w else w for w in value]
    return value


def _is_content(value: object) -> bool:
    return isinstance(value, str) and "\n" in value


def _encoded(text: str) -> bytes:
    return text.encode(errors="replace")


def _bet(source: Any) -> Any:
    return bet_file(source) if _is_content(source) else source


def bet_file(text: str) -> Inline:
    """Named after the bet, which is then its key too."""
    name = load_bet(Inline("bet.toml", _encoded(text))).name
    stem = "-".join(re.findall(r"\w+", name.lower()))[:60] or "bet"
    return Inline(f"{stem}.toml", _encoded(text))


def command_line(command: str, request: Mapping[str, Any]) -> str:
    """For a request of the page's, whose values are text, files or lists of those."""
    words = ["baccarat-odds", *([] if command == "edges" else [command])]
    for keyword, value in request.items():
        words += _arguments(keyword, value)
    return shlex.join(words)


def _arguments(keyword: str, value: Any) -> Iterator[str]:
    for each in value if isinstance(value, list) else [value]:
        text = os.fspath(each) if isinstance(each, Inline) else str(each)
        if keyword == "log":
            yield f"./{text}" if text.startswith("-") else text
        elif each is not None:
            yield flag(_FLAGS.get(keyword, keyword))
            yield from [] if each is True else [text]
