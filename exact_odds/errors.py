"""What bad input raises. The problem is data, which each front words in its own terms."""

import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any, NamedTuple, Self
from warnings import WarningMessage, warn as _warn

from exact_odds.wording import Naming, Phrase, Text, as_keyword, named

Suggested = tuple[tuple[str, str], ...]  # keywords, with values that would settle a problem


class Problem(NamedTuple):
    text: Text  # the cause, and then the fix
    places: tuple[Text, ...] = ()  # outermost first: an option, a file, a line
    blamed: str | None = None  # the option at fault, where the words do not name it first
    key: tuple[str | int, ...] = ()  # the part of that option's value, such as a bet's line
    suggested: Suggested = ()

    @property
    def field(self) -> str | None:
        """The keyword of the option that is at fault, if one is."""
        phrases = (part for part in (*self.places, self.text) if isinstance(part, Phrase))
        return self.blamed or next((name for phrase in phrases for name in phrase.options()), None)

    def worded(self, naming: Naming, key_naming: Naming | None = None) -> str:
        parts = [*self.places, self.text]
        if self.suggested:
            parts.insert(-1, "add " + " ".join(naming(*option) for option in self.suggested))
        words = (p.worded(naming, key_naming) if isinstance(p, Phrase) else p for p in parts)
        return ": ".join(words)


class _Raised(Exception):  # noqa: N818 - a warning is one too
    """The base of our errors and warnings. Its text names options by their Python keywords."""

    def __init__(self, problem: Text | Problem = "") -> None:
        self.problem = problem if isinstance(problem, Problem) else Problem(problem)
        super().__init__(self.problem.worded(as_keyword))

    @classmethod
    def phrased(cls, template: str, *values: object) -> Self:
        """Make one from the template of a `Phrase`, which may name options."""
        return cls(Phrase(template, *values))

    @property
    def field(self) -> str | None:
        return self.problem.field

    def but(self, **changes: Any) -> Self:
        return type(self)(self.problem._replace(**changes))

    def at(self, place: Text) -> Self:
        return self.but(places=(place, *self.problem.places))


class OddsError(_Raised, ValueError):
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

    def at(self, place: Text) -> Self:
        return self


class OddsWarning(_Raised, UserWarning):
    """The figures are right, but part of the input had no effect on them."""


class NoEffectWarning(OddsWarning):
    """An option reaches none of the chosen bets."""


def warn(problem: Text | Problem, kind: type[OddsWarning] = OddsWarning) -> None:
    frame, level = sys._getframe(), 1  # it is told of the caller's line, not of one of ours
    while frame.f_back and frame.f_globals.get("__name__", "").startswith(f"{__package__}."):
        frame, level = frame.f_back, level + 1
    _warn(kind(problem), stacklevel=level)


def our_warnings(caught: list[WarningMessage]) -> list[OddsWarning]:
    return [warning.message for warning in caught if isinstance(warning.message, OddsWarning)]


@contextmanager
def _amending(amend: Callable[[OddsError], OddsError]) -> Iterator[None]:
    try:
        yield
    except OddsError as error:
        raise amend(error) from None


def located(place: Text) -> AbstractContextManager[None]:
    """Put `place` in front of any error raised inside."""
    return _amending(lambda error: error.at(place))


def about(keyword: str) -> AbstractContextManager[None]:
    """Put an option's name in front of any error raised inside."""
    return located(named(keyword))


def blaming(keyword: str) -> AbstractContextManager[None]:
    """Blame an option for any error raised inside, without adding its name to the message."""
    return _amending(lambda error: error.but(blamed=keyword))


def under(*key: str | int) -> AbstractContextManager[None]:
    """Record which part of an option's value, such as a bet's line, caused any error inside."""
    return _amending(lambda error: error.but(key=(*key, *error.problem.key)))


@contextmanager
def extra(name: str, purpose: Text) -> Iterator[None]:
    """Turn a failed import of an optional dependency into the command that installs it."""
    try:
        yield
    except ImportError as error:
        if sys.platform == "emscripten":
            fix = "Use CSV, or the installed command."
            raise InputError.phrased("{} cannot be done in a browser. {}", purpose, fix) from None
        raise InputError.phrased(
            "{0} needs the '{1}' extra ({2} is missing). Run: pip install"
            ' "baccarat-odds[{1}]" (or, in a clone: pip install ".[{1}]")',
            purpose,
            name,
            error.name,
        ) from None
