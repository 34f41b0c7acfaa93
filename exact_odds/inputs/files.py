"""Opens a file, or standard input, in whatever encoding it was saved."""

import codecs
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from exact_odds.errors import InputError, LimitError, quoted
from exact_odds.inputs.guard import check_input

Source = str | os.PathLike[str]

MAX_FILE_BYTES = 1_000_000
_SNIFFED_BYTES = 65_536
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # before UTF-16, whose mark it starts with
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def _as_windows_text(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeDecodeError):
        raise error
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("exact_odds.cp1252", _as_windows_text)


def names_a_file(source: Source) -> bool:
    """Whether a bet or tableau argument is a file, and not a name in the catalog."""
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"{quoted(source)} is neither a name nor a path. Give one of those.")
    return not isinstance(source, str) or source == "-" or any(mark in source for mark in "/\\.")


def shown_name(source: Source) -> str:
    name = os.fspath(source)
    return "standard input" if name == "-" else name if name.isprintable() else repr(name)


def extension(source: Source) -> str:
    return os.path.splitext(source)[1].lower()


@contextmanager
def open_bytes(source: Source) -> Iterator[BinaryIO]:
    """A seekable stream, so that its start can be sniffed. Pipes are spooled to disk."""
    if os.fspath(source) == "-":
        if sys.stdin is None:
            raise InputError("standard input is closed. Name a file, or pipe one in.")
        check_input(sys.stdin.buffer)
        with _spooled(sys.stdin.buffer) as stream:
            yield stream
        return
    try:
        file = open(source, "rb")  # noqa: SIM115 - only errors in opening are the user's
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"{shown_name(source)}: {reason}. Check the path.") from None
    with file:
        check_input(file)
        if file.seekable():
            yield file
        else:
            with _spooled(file) as stream:
                yield stream


@contextmanager
def _spooled(pipe: BinaryIO) -> Iterator[BinaryIO]:
    import shutil
    import tempfile

    with tempfile.TemporaryFile() as spool:
        shutil.copyfileobj(pipe, spool)
        spool.seek(0)
        yield spool


def head_of(stream: BinaryIO) -> bytes:
    head = stream.read(_SNIFFED_BYTES)
    stream.seek(0)
    return head


def as_text(stream: BinaryIO) -> io.TextIOWrapper:
    """The stream as text, with every kind of line end turned into a newline."""
    head = head_of(stream)
    encoding = next((name for mark, name in _MARKS if head.startswith(mark)), None)
    if encoding is None and head.count(0) * 4 > len(head):
        encoding = "utf-16-le" if head[1::2].count(0) > head[0::2].count(0) else "utf-16-be"
    if encoding:
        return io.TextIOWrapper(stream, encoding, errors="replace")
    return io.TextIOWrapper(stream, "utf-8-sig", errors="exact_odds.cp1252")


def read_small_file(source: Source) -> BinaryIO:
    """A bet, tableau or shoe file, in memory."""
    with open_bytes(source) as stream:
        content = stream.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise LimitError(
            f"{shown_name(source)}: a bet, tableau or shoe file may be up to 1 MB."
            " Check that this is the right file."
        )
    return io.BytesIO(content)
