"""Sentences for people. One that names an option leaves its spelling to whoever shows it."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from string import Formatter
from typing import Any

Naming = Callable[[str, str], str]  # from an option's keyword, and an example of it or ""
_CONTROLS = (*range(0x20), *range(0x7F, 0xA0), 0x2028, 0x2029, 0xFFFE, 0xFFFF)
_BIDI_CONTROLS = (0x061C, 0x200E, 0x200F, *range(0x202A, 0x202F), *range(0x2066, 0x206A))
_VISIBLE = {code: ascii(chr(code))[1:-1] for code in (*_CONTROLS, *_BIDI_CONTROLS)}


class Phrase:
    """A template in which `{}` takes the next value, `{goal}` is an option, `{goal:50}` its use.

    Users' text goes among the values, where nothing reads it.

    >>> Phrase("{} needs {chip}, as in {chip:0.25}.", "'down'").worded(as_flag)
    "'down' needs --chip, as in --chip 0.25."
    """

    def __init__(self, template: str, *values: object) -> None:
        self.template, self.values = template, values

    def worded(self, naming: Naming, key_naming: Naming | None = None) -> str:
        return _Wording(naming, key_naming or _as_in_a_file).format(self.template, *self.values)

    def options(self) -> list[str]:
        """List the keywords of the options that the phrase names, in order."""
        keywords = []

        def note(keyword: str, _: str) -> str:
            keywords.append(keyword)
            return keyword

        self.worded(note)
        return keywords


Text = str | Phrase


class FileKey:
    """A key of a bet's file, as a value in a phrase. A form shows it by the label of its field."""

    def __init__(self, key: str) -> None:
        self.key = key


def _as_in_a_file(key: str, example: str) -> str:
    return f"{key} = {example}" if example else f"'{key}'"


class _Keyword(str):
    """The name in a field such as `{goal}`, which stands for that option."""


class _Wording(Formatter):
    def __init__(self, naming: Naming, key_naming: Naming) -> None:
        self.naming, self.key_naming = naming, key_naming

    def get_value(self, key: int | str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
        return args[key] if isinstance(key, int) else _Keyword(key)

    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, _Keyword):
            return self.naming(str(value), format_spec)
        if isinstance(value, Phrase):
            return value.worded(self.naming, self.key_naming)
        if isinstance(value, FileKey):
            return self.key_naming(value.key, format_spec)
        return format(value, format_spec)


def named(keyword: str, example: str = "") -> Phrase:
    return Phrase("{" + keyword + ":{}}", example)


def as_keyword(keyword: str, example: str) -> str:
    """Spell an option as the library and HTTP take it, such as `decks=6`."""
    if not example:
        return keyword
    is_bare = example.isupper() or example.replace(".", "", 1).isdigit()
    return f"{keyword}={example if is_bare and ' ' not in example else repr(example)}"


def as_flag(keyword: str, example: str) -> str:
    flag = "--" + keyword.replace("_", "-")
    return f"{flag} {shell_word(example)}" if example else flag


def shell_word(text: str) -> str:
    """Quote a word for a shell if need be, in double quotes where safe: cmd.exe needs those."""
    if re.fullmatch(r"[\w@%+=:,./-]+", text):
        return text
    if not re.search(r'["$`!\\]', text):
        return f'"{text}"'
    return "'" + text.replace("'", "'\"'\"'") + "'"


def quoted(text: object, limit: int = 60) -> str:
    """Quote a user's text, shortened and escaped to suit a one-line message."""
    shown = _as_typed(text)
    return repr(shown if len(shown) <= limit else shown[: limit - 3] + "...")


def _as_typed(value: object) -> str:
    """Write a value as a user typed it. `str` of a list would show Decimal('1') for 1."""
    if isinstance(value, list):
        return f"[{', '.join(map(_as_typed, value[:20]))}]"
    return str(value)


def suggestion(
    word: str, choices: Iterable[str], otherwise: str = "", likeness: float = 0.6
) -> str:
    """Write a sentence that offers the nearest choice; or else `otherwise`, or every choice."""
    choices = list(choices)
    if found := nearest(word, choices, likeness):
        return f"Did you mean {found!r}?"
    return otherwise or f"Use one of: {', '.join(choices)}."


def nearest(word: str, choices: Iterable[str], likeness: float = 0.6) -> str | None:
    from difflib import get_close_matches

    by_lowercase = {choice.lower(): choice for choice in choices}
    found = get_close_matches(word.lower()[:100], by_lowercase, n=1, cutoff=likeness)
    return by_lowercase[found[0]] if found else None


def listed(items: Iterable[object], conjunction: str = "and") -> str:
    """Join items as a sentence does: "a, b and c"."""
    words = [str(item) for item in items]
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}" if words[1:] else "".join(words)


def listed_phrases(items: Sequence[Text], conjunction: str = "and") -> Phrase:
    return Phrase(listed(["{}"] * len(items), conjunction), *items)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def visible(text: str) -> str:
    """Escape, as \\x1b, each character that could hide or move others on a terminal."""
    return text if text.isprintable() else text.translate(_VISIBLE)
