"""What bad input raises, and the helpers that word its message."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Self
from warnings import warn as _warn

KEYWORDS = {  # by flag, where the library has another word
    "bet": "bets",
    "column": "columns",
    "wager": "wagers",
    "for": "unknown",
    "in": "symbols",
}
# A user's own text, in quotes; or a flag, with any value after it.
_QUOTED_OR_FLAG = (
    r"""(?<!\w)(?:'[^']*'|"[^"]*")|(?<![^\s(])--([a-z][a-z-]*)( (?=[A-Z\d'][^a-z]|\d))?"""
)


def in_keywords(message: str) -> str:
    """A message about the command line's flags, as a caller of the library should read it."""

    def keyword(match: re.Match[str]) -> str:
        if not match[1]:
            return match[0]
        return KEYWORDS.get(match[1], match[1].replace("-", "_")) + ("=" if match[2] else "")

    return re.sub(_QUOTED_OR_FLAG, keyword, message)


class _Message(Exception):  # noqa: N818 - a warning is one too
    """Written in the command line's flags, which `with_flags` keeps; its text names keywords."""

    def __init__(self, message: str = "") -> None:
        super().__init__(in_keywords(str(message)))
        self.with_flags = message

    def at(self, place: str) -> Self:
        return type(self)(f"{place}: {self.with_flags}")


class OddsError(_Message, ValueError):
    """Bad input. The message is one line that names the place, the cause and the fix."""


class InputError(OddsError):
    """An option or a file that cannot be read, or that asks for something impossible."""


class ConditionError(OddsError):
    """A condition that does not parse or does not type-check."""


class DetailError(OddsError):
    """A question about ranks or suits, put to a shoe that does not know them."""


class LimitError(OddsError):
    """An input or a job beyond one of the stated limits."""


class WriteError(InputError):
    """An output that could not be written. Whichever input was being read is not to blame."""

    def at(self, place: str) -> Self:
        return self


class OddsWarning(_Message, UserWarning):
    """The figures are right, but part of the input had no effect on them."""


def warn(message: str) -> None:
    _warn(message, OddsWarning, stacklevel=2)


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put `place` in front of any error raised inside."""
    try:
        yield
    except OddsError as error:
        raise error.at(place) from None


def quoted(text: object, limit: int = 60) -> str:
    """A user's text, made short and safe for a one-line message."""
    shown = str(text)
    return repr(shown if len(shown) <= limit else shown[: limit - 3] + "...")


def suggestion(
    word: str, choices: Iterable[str], otherwise: str = "", likeness: float = 0.6
) -> str:
    """A sentence that offers the nearest choice, or else `otherwise`, or else every choice."""
    from difflib import get_close_matches

    by_lowercase = {choice.lower(): choice for choice in choices}
    if nearest := get_close_matches(word.lower()[:100], by_lowercase, n=1, cutoff=likeness):
        return f"Did you mean {by_lowercase[nearest[0]]!r}?"
    return otherwise or f"Use one of: {', '.join(by_lowercase.values())}."


def listed(items: Iterable[object], conjunction: str = "and") -> str:
    """Items as a sentence lists them: "a, b and c"."""
    words = [str(item) for item in items]
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}" if words[1:] else "".join(words)


@contextmanager
def extra(name: str, purpose: str) -> Iterator[None]:
    """Turn a failed import of an optional dependency into the command that installs it."""
    try:
        yield
    except ImportError as error:
        raise InputError(
            f"{purpose} needs the '{name}' extra ({error.name} is missing). Run: pip install"
            f' "baccarat-odds[{name}]" (or, in a clone: pip install ".[{name}]")'
        ) from None
