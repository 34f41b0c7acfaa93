"""Writes a file whole, or not at all."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, NamedTuple

from exact_odds.errors import WriteError
from exact_odds.reading.files import STANDARD_OUTPUT, Source, extension, shown_name

MEDIA_TYPES = {
    ".csv": "text/csv",
    ".html": "text/html; charset=utf-8",
    ".py": "text/x-python; charset=utf-8",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


class Download(NamedTuple):
    """A file that a request is answered with."""

    name: str
    content: bytes

    @property
    def media_type(self) -> str:
        return MEDIA_TYPES[extension(self.name)]


@contextmanager
def writing(path: Source) -> Iterator[None]:
    """Turn an OSError raised inside into an error that says `path` could not be written."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        name = "standard output" if path == "-" else shown_name(path)
        raise WriteError(f"cannot write {name}: {error.strerror}. Choose another place.") from None


@contextmanager
def whole_file(path: Source) -> Iterator[IO[bytes]]:
    """Open a stream whose bytes reach `path` ("-" is standard output) only if nothing fails."""
    import tempfile

    # If standard output is redirected to a file, these names must not replace that file.
    path = "-" if path in STANDARD_OUTPUT else path
    with writing(path):
        if path == "-" or (os.path.exists(path) and not os.path.isfile(path)):
            with tempfile.TemporaryFile() as spool:
                yield spool
                spool.seek(0)
                _copy_out(spool, path)
        else:
            with _replacing(os.path.realpath(path)) as stream:
                yield stream


def _copy_out(spool: IO[bytes], path: Source) -> None:
    import shutil

    if path == "-":
        sys.stdout.flush()
        shutil.copyfileobj(spool, sys.stdout.buffer)
        sys.stdout.flush()
    else:
        with open(path, "wb") as device:
            shutil.copyfileobj(spool, device)


@contextmanager
def _replacing(target: str) -> Iterator[IO[bytes]]:
    draft = os.path.join(os.path.dirname(target), f".baccarat-odds-{os.urandom(6).hex()}.part")
    try:
        with open(draft, "xb") as stream:
            yield stream
        if os.path.exists(target):
            os.chmod(draft, os.stat(target).st_mode)
        os.replace(draft, target)
    finally:
        if os.path.exists(draft):
            os.unlink(draft)
