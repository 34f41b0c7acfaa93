"""Keeps a job from writing over a file that it reads, or writing one file twice."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from io import UnsupportedOperation
from typing import BinaryIO

from exact_odds.errors import InputError, WriteError
from exact_odds.wording import named, quoted

STANDARD_OUTPUT = ("-", "/dev/stdout", "/dev/fd/1")

# Each file to be written: by its device and inode, or by its real path if it is new.
_claimed: ContextVar[dict[object, tuple[str, str]]] = ContextVar("claimed")


@contextmanager
def guarded() -> Iterator[None]:
    """A job, which must `claim` its outputs before it opens its inputs."""
    token = _claimed.set(dict(_claimed.get({})))
    try:
        yield
    finally:
        _claimed.reset(token)


def claim(keyword: str, path: str | os.PathLike[str] | None) -> None:
    """Refuse at once to write where the result cannot go."""
    if path is None or (name := os.fspath(path)) in STANDARD_OUTPUT:
        return
    if not name or os.path.isdir(name) or not os.path.isdir(os.path.dirname(name) or "."):
        raise InputError(f"cannot write {quoted(name)}. Name a file in a folder that exists.").at(
            named(keyword)
        )
    key = _identity(os.stat(name)) if os.path.exists(name) else os.path.realpath(name)
    other, _ = _claimed.get().setdefault(key, (keyword, name))
    if key and other != keyword:
        both = named(other), named(keyword), quoted(name)
        raise InputError.phrased("{} and {} both write {}. Give each its own file.", *both)


def check_input(stream: BinaryIO) -> None:
    """The file that is open counts, whatever name, link or redirection led to it."""
    with suppress(UnsupportedOperation):  # a stream in memory is no file
        key = _identity(os.fstat(stream.fileno()))
        if key and key in (claimed := _claimed.get({})):
            keyword, name = claimed[key]
            raise WriteError.phrased(
                "{}: {} is one of the inputs. Choose another name.", named(keyword), quoted(name)
            )


def _identity(status: os.stat_result) -> tuple[int, int] | None:
    """None for a device or a pipe, which holds nothing to lose."""
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None
