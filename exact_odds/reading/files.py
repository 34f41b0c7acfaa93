"""Opens a file, standard input or the content that a request sends, and guards what is read."""

import io
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import BinaryIO, TextIO

from exact_odds.errors import InputError, LimitError, WriteError, located
from exact_odds.reading import MAX_DOCUMENT, MAX_FILE_BYTES, MAX_LINE, MAX_PIPED_BYTES, over_limit
from exact_odds.wording import named, quoted

_sealed = ContextVar("sealed", default=False)
STANDARD_OUTPUT = ("-", "/dev/stdout", "/dev/fd/1")

# Each file to be written: by its device and inode, or by its real path if it is new.
_claimed: ContextVar[dict[object, tuple[str, str]]] = ContextVar("claimed")
Source = str | os.PathLike[str]

_CHUNK = 65_536
# A tie goes to the earlier. Latin-1 takes any byte, so a title in another code page does no harm.
_BYTE_ENCODINGS = ["utf_8", "cp1252", "latin_1"]
_MARKED_ENCODINGS = ["utf_16", "utf_32"]
_WIDE_ENCODINGS = ["utf_16_le", "utf_16_be"]


class Inline(os.PathLike[str]):
    """A file's content in memory, usable wherever a path is. Its name is never opened."""

    def __init__(self, name: str, content: bytes) -> None:
        self.name, self.content = name, content

    @classmethod
    def of(cls, name: str, text: str) -> "Inline":
        return cls(name, text.encode(errors="replace"))

    def __fspath__(self) -> str:
        return self.name


def is_content(value: object) -> bool:
    """Whether a value is the text of a file rather than its name: it has a line break."""
    return isinstance(value, str) and "\n" in value


@contextmanager
def sealed() -> Iterator[None]:
    """Forbid opening or looking for any path inside this block, as a server must."""
    token = _sealed.set(True)
    try:
        yield
    finally:
        _sealed.reset(token)


def is_sealed() -> bool:
    return _sealed.get()


def exists(path: str) -> bool:
    return not _sealed.get() and os.path.exists(path)


@contextmanager
def guarded() -> Iterator[None]:
    """Run a job whose outputs may not overwrite its inputs. It must `claim` them first."""
    token = _claimed.set(dict(_claimed.get({})))
    try:
        yield
    finally:
        _claimed.reset(token)


def claim(keyword: str, path: str | os.PathLike[str] | None) -> None:
    """Reserve an option's output path, refusing one that is unusable or already reserved."""
    if path is None or (name := os.fspath(path)) in STANDARD_OUTPUT:
        return
    if not name or os.path.isdir(name) or not os.path.isdir(os.path.dirname(name) or "."):
        problem = f"cannot write {quoted(name)}. Name a file in a folder that exists."
        raise InputError(problem).at(named(keyword))
    key = _identity(os.stat(name)) if os.path.exists(name) else os.path.realpath(name)
    other, _ = _claimed.get().setdefault(key, (keyword, name))
    if key and other != keyword:
        both = named(other), named(keyword), quoted(name)
        raise InputError.phrased("{} and {} both write {}. Give each its own file.", *both)


def _check_input(stream: BinaryIO) -> None:
    """Refuse an open input that is also a claimed output, by whatever name or link."""
    with suppress(io.UnsupportedOperation):  # a stream in memory is no file
        key = _identity(os.fstat(stream.fileno()))
        if key and key in (claimed := _claimed.get({})):
            keyword, name = claimed[key]
            problem = "{}: {} is one of the inputs. Choose another name."
            raise WriteError.phrased(problem, named(keyword), quoted(name))


def _identity(status: os.stat_result) -> tuple[int, int] | None:
    """Identify a file by device and inode. A device or a pipe has nothing to lose: None."""
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def names_a_file(source: Source) -> bool:
    """Whether a bet or tableau argument is a file, and not a name in the catalog."""
    if isinstance(source, str):
        return source == "-" or "." in source or "/" in source or "\\" in source
    if not isinstance(source, os.PathLike):
        raise InputError(f"{quoted(source)} is not a name or a path. Give one of those, as text.")
    return True


def refuse_sheet(sheet: str | None) -> None:
    if sheet is not None:
        raise InputError.phrased(
            "{sheet} chooses a workbook's sheet, and no workbook is given. Drop it."
        )


def shown_name(source: Source) -> str:
    name = os.fspath(source)
    return "standard input" if name == "-" else name if name.isprintable() else repr(name)


def extension(source: Source) -> str:
    return os.path.splitext(source)[1].lower()


@contextmanager
def _opened(source: Source) -> Iterator[BinaryIO]:
    if isinstance(source, Inline):
        content = io.BytesIO(source.content)
        content.name = None  # so that nothing is looked for beside it
        yield content
        return
    if is_sealed():
        raise InputError(
            f"{quoted(source)} reads as a path, and a request cannot name a file."
            " Send a catalog name, or the content itself."
        )
    if os.fspath(source) == "-":
        if sys.stdin is None:
            raise InputError("standard input is closed. Name a file, or pipe one in.")
        _check_input(sys.stdin.buffer)
        yield sys.stdin.buffer
        return
    try:
        file = open(source, "rb")  # noqa: SIM115 - only errors in opening are the user's
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"{shown_name(source)}: {reason}. Check the path.") from None
    with file:
        _check_input(file)
        yield file


@contextmanager
def open_bytes(source: Source) -> Iterator[BinaryIO]:
    """Open a source as a seekable stream of bytes. A pipe is first copied to disk."""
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
    """Decode a stream in its detected encoding, turning every line end into a newline."""
    encoding = _encoding_of(stream)
    stream.seek(0)
    return io.TextIOWrapper(stream, encoding, errors="replace")


def _first_chunk_beyond_ascii(stream: BinaryIO) -> bytes:
    """Find the first chunk that is not ASCII, and so shows the encoding. Most files give b""."""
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
    ascii_shown = {match.encoding: len(str(match).encode("ascii", "ignore")) for match in matches}
    best = max(sorted(ascii_shown, key=candidates.index), key=ascii_shown.__getitem__)
    return "utf_8_sig" if best == "utf_8" else best


def lines_of(text: TextIO) -> Iterator[str]:
    """Iterate over a text's lines, refusing an endless one before it fills memory."""
    count = 0
    while chunk := text.read(_CHUNK):
        lines = io.StringIO(chunk + text.readline(MAX_LINE + 1)).readlines()
        count += len(lines)
        if len(lines[-1].rstrip("\n")) > MAX_LINE:
            raise over_limit(f"line {count}", MAX_LINE, "characters")
        yield from lines


def read_small_file(source: Source) -> BinaryIO:
    """Read a whole bet, tableau or shoe file into memory, refusing one over 1 MB."""
    with _opened(source) as stream:
        content = stream.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise LimitError(
            f"{shown_name(source)}: a bet, tableau or shoe file may be up to 1 MB."
            " Check that this is the right file."
        )
    return io.BytesIO(content)
