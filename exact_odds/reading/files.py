"""Opens a file, or standard input, in whatever encoding it was saved."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from typing import BinaryIO, TextIO

from exact_odds.errors import InputError, LimitError, located
from exact_odds.reading.guard import check_input
from exact_odds.reading.inline import Inline, check_unsealed
from exact_odds.reading.limits import (
    MAX_DOCUMENT,
    MAX_FILE_BYTES,
    MAX_LINE,
    MAX_PIPED_BYTES,
    over_limit,
)
from exact_odds.wording import quoted

Source = str | os.PathLike[str]

_CHUNK = 65_536
# A tie goes to the earlier. Latin-1 takes any byte, so a title in another code page does no harm.
_BYTE_ENCODINGS = ["utf_8", "cp1252", "latin_1"]
_MARKED_ENCODINGS = ["utf_16", "utf_32"]
_WIDE_ENCODINGS = ["utf_16_le", "utf_16_be"]


def names_a_file(source: Source) -> bool:
    """Whether a bet or tableau argument is a file, and not a name in the catalog."""
    if isinstance(source, str):
        return source == "-" or "." in source or "/" in source or "\\" in source
    if not isinstance(source, os.PathLike):
        raise InputError(f"{quoted(source)} is no name. Give a name, or a file.")
    return True


def shown_name(source: Source) -> str:
    name = os.fspath(source)
    return "standard input" if name == "-" else name if name.isprintable() else repr(name)


def extension(source: Source) -> str:
    return os.path.splitext(source)[1].lower()


@contextmanager
def _opened(source: Source) -> Iterator[BinaryIO]:
    if isinstance(source, Inline):
        yield source.open()
        return
    check_unsealed(source)
    if os.fspath(source) == "-":
        if sys.stdin is None:
            raise InputError("standard input is closed. Name a file, or pipe one in.")
        check_input(sys.stdin.buffer)
        yield sys.stdin.buffer
        return
    try:
        file = open(source, "rb")  # noqa: SIM115 - only errors in opening are the user's
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"{shown_name(source)}: {reason}. Check the path.") from None
    with file:
        check_input(file)
        yield file


@contextmanager
def open_bytes(source: Source) -> Iterator[BinaryIO]:
    """A seekable stream, so that its start can be sniffed. Pipes are spooled to disk."""
    with _opened(source) as stream:
        if os.fspath(source) != "-" and stream.seekable():
            yield stream
            return
        import tempfile

        with tempfile.TemporaryFile() as spool:
            with located(shown_name(source)):
                spool.writelines(_piped_chunks(stream))
            spool.seek(0)
            yield spool


def _piped_chunks(pipe: BinaryIO) -> Iterator[bytes]:
    size = last_line_end = 0
    while chunk := pipe.read(_CHUNK):
        size += len(chunk)
        if b"\n" in chunk or b"\r" in chunk:
            last_line_end = size
        if size - last_line_end > MAX_DOCUMENT:  # a JSON document may be one line
            limit = f"characters ({MAX_DOCUMENT:,} in a JSON document)"
            raise over_limit("a line", MAX_LINE, limit)
        if size > MAX_PIPED_BYTES:
            raise over_limit("the pipe", MAX_PIPED_BYTES, "bytes", "Save it, and name the file.")
        yield chunk


def as_text(stream: BinaryIO) -> io.TextIOWrapper:
    """The stream as text, with every kind of line end turned into a newline."""
    encoding = _encoding_of(stream)
    stream.seek(0)
    return io.TextIOWrapper(stream, encoding, errors="replace")


def _first_chunk_beyond_ascii(stream: BinaryIO) -> bytes:
    """The part that tells encodings apart, however late it comes. Most files have none."""
    while (chunk := stream.read(_CHUNK)) and chunk.isascii() and b"\0" not in chunk:
        pass
    # Do not stop inside a character.
    while not chunk[-4:].isascii() and len(chunk) < 2 * _CHUNK and (more := stream.read(4)):
        chunk += more
    return chunk


def _encoding_of(stream: BinaryIO) -> str:
    if not (sample := _first_chunk_beyond_ascii(stream)):
        return "ascii"
    from charset_normalizer import from_bytes

    stream.seek(0)
    head = stream.read(1_024).rstrip(b"\0")
    is_wide = head.count(0) * 10 > len(head)  # more zero bytes than a stray one or two
    candidates = _MARKED_ENCODINGS + (_WIDE_ENCODINGS if is_wide else _BYTE_ENCODINGS)
    # By the measure of prose a table of suit symbols is noise, so no threshold is set.
    matches = from_bytes(
        sample, cp_isolation=candidates, threshold=float("inf"), preemptive_behaviour=False
    )
    if not matches:
        raise InputError("it is not text. Save it as UTF-8.")
    # Short texts fit several encodings. The right one shows the digits and delimiters.
    best = min(
        matches,
        key=lambda m: (-len(str(m).encode("ascii", "ignore")), candidates.index(m.encoding)),
    )
    return "utf_8_sig" if best.encoding == "utf_8" else best.encoding


def lines_of(text: TextIO) -> Iterator[str]:
    """The lines, read so that an endless one is refused before it fills memory."""

    def by_chunk() -> Iterator[list[str]]:
        count = 0
        while chunk := text.read(_CHUNK):
            lines = io.StringIO(chunk + text.readline(MAX_LINE + 1)).readlines()
            count += len(lines)
            if len(lines[-1].rstrip("\n")) > MAX_LINE:
                raise over_limit(f"line {count}", MAX_LINE, "characters")
            yield lines

    return chain.from_iterable(by_chunk())


def read_small_file(source: Source) -> BinaryIO:
    """A bet, tableau or shoe file, in memory."""
    with _opened(source) as stream:
        content = stream.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise LimitError(
            f"{shown_name(source)}: a bet, tableau or shoe file may be up to 1 MB."
            " Check that this is the right file."
        )
    return io.BytesIO(content)
