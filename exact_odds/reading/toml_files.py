"""Parses the TOML of bet, game and tableau files, and checks their keys and simple values."""

import re
import tomllib
from collections.abc import Collection, Mapping
from decimal import Decimal, InvalidOperation
from typing import Any

from exact_odds.errors import InputError
from exact_odds.reading import MAX_LEVELS, check_nesting, too_deep
from exact_odds.reading.numbers import MAX_DIGITS
from exact_odds.wording import quoted, suggestion

FORMAT = 1
_MAX_MAPPING_DEPTH = 8
_DOTTED_PART = r"""\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
SHARED_KEYS = ("format", "name", "rule", "source")

Fields = dict[str, Any]


def fields_of(source: str | Mapping[str, Any]) -> Fields:
    return parse_toml(source) if isinstance(source, str) else dict(_as_in_toml(source))


def _as_in_toml(value: Any, depth: int = 0) -> Any:
    """Convert nested Python collections to TOML's dicts and lists, dropping keys set to None."""
    if depth > _MAX_MAPPING_DEPTH:
        raise InputError("it nests too deeply. Flatten it.")
    if isinstance(value, Mapping):
        return {str(k): _as_in_toml(v, depth + 1) for k, v in value.items() if v is not None}
    if isinstance(value, list | tuple | set | frozenset | range):
        return [_as_in_toml(item, depth + 1) for item in value]
    return value


def parse_toml(text: str) -> Fields:
    # Pasting from a web page or from Markdown brings these, and neither can change a figure.
    text = re.sub(r"(?m)^```\w*$", "", text.replace("\xa0", " "))
    # tomllib takes quadratic time over the parts of a dotted key.
    if key := re.search(f"(?:{_DOTTED_PART}){{{MAX_LEVELS}}}", text):
        raise too_deep().at("line {}".format(text.count("\n", 0, key.start()) + 1))
    try:
        fields = tomllib.loads(text.rstrip("\x1a"), parse_float=Decimal)
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1] if place else ""
        if set(line) & set("\u201c\u201d\u2018\u2019"):
            fix = "Replace the curly quotes with straight ones."
        else:
            fix = "Check that text is in quotes, brackets close and no key is repeated."
        raise InputError(f"not valid TOML: {error}. {fix}") from None
    except (ValueError, InvalidOperation):
        raise InputError(f"a number is too long. Use up to {MAX_DIGITS} digits.") from None
    except RecursionError:
        raise too_deep() from None
    check_nesting(fields)
    return fields


def check_keys(fields: Fields, known: Collection[str]) -> None:
    version = fields.get("format", FORMAT) if "format" in known else FORMAT
    if version != FORMAT or isinstance(version, bool):
        raise InputError(
            f"this release reads format {FORMAT}, not {quoted(version)}."
            f" Write format = {FORMAT}, or upgrade baccarat-odds."
        )
    for key in fields:
        if key not in known:
            raise InputError(f"unknown key {quoted(key)}. {suggestion(key, known)}")


def required(fields: Fields, key: str, example: str) -> Any:
    if key not in fields:
        raise InputError(f"'{key}' is missing. Add it, as in: {example}")
    return fields[key]


def text_field(fields: Fields, key: str) -> str | None:
    """Read an optional text field as one line, refusing control characters. Empty is None."""
    value = fields.get(key)
    if value is None:
        return None
    if not isinstance(value, str):
        raise InputError(f"'{key}' must be text. Put it in quotes.")
    return plain_text(value, f"'{key}'") or None


def plain_text(value: str, what: str) -> str:
    text = " ".join(value.split())
    for char in text:
        if char < " " or "\x7f" <= char <= "\x9f" or "\ud800" <= char <= "\udfff":
            raise InputError(f"{what} holds the control character {char!r}. Take it out.")
    return text


def flag_field(fields: Fields, key: str) -> bool:
    value = fields.get(key, False)
    if not isinstance(value, bool):
        raise InputError(f"'{key}' is {quoted(value)}. Write true or false, without quotes.")
    return value


def as_toml(fields: dict[str, Any]) -> str:
    """Write a mapping that is shaped like a bet's file as the text of that file."""
    from tomli_w import dumps

    # Written one by one, so that each is a [[line]] as in the catalog, however short.
    lines = (f"\n[[line]]\n{dumps(line)}" for line in fields.get("line", ()))
    return dumps({key: value for key, value in fields.items() if key != "line"}) + "".join(lines)
