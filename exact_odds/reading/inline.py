"""Content that stands in for a file, for callers that must not reach the disk."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import BinaryIO

from exact_odds.errors import InputError
from exact_odds.wording import quoted

_sealed = ContextVar("sealed", default=False)


class Inline(os.PathLike[str]):
    """Goes wherever a path does. Its name is only for messages and keys."""

    def __init__(self, name: str, content: bytes) -> None:
        self.name, self.content = name, content

    @classmethod
    def of(cls, name: str, text: str) -> "Inline":
        return cls(name, text.encode(errors="replace"))

    def __fspath__(self) -> str:
        return self.name

    def open(self) -> BinaryIO:
        stream = io.BytesIO(self.content)
        stream.name = None
        return stream


def is_content(value: object) -> bool:
    """Whether this is the text of a file, and not a name."""
    return isinstance(value, str) and "\n" in value


@contextmanager
def sealed() -> Iterator[None]:
    """Inside, no path is opened or even looked for."""
    token = _sealed.set(True)
    try:
        yield
    finally:
        _sealed.reset(token)


def is_sealed() -> bool:
    return _sealed.get()


def exists(path: str) -> bool:
    return not _sealed.get() and os.path.exists(path)


def check_unsealed(path: str | os.PathLike[str]) -> None:
    if _sealed.get():
        raise InputError(
            f"{quoted(path)} reads as a path, and a request cannot name a file."
            " Send a catalog name, or the content itself."
        )
