"""Writes a file whole, or not at all."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from exact_odds.errors import InputError
from exact_odds.inputs.files import Source, shown_name
from exact_odds.inputs.guard import STANDARD_OUTPUT


@contextmanager
def whole_file(path: Source) -> Iterator[IO[bytes]]:
    """A stream whose bytes reach `path`, or standard output for "-", only if nothing fails."""
    # If standard output is redirected to a file, these names must not replace that file.
    path = "-" if path in STANDARD_OUTPUT else path
    try:
        if path == "-" or (os.path.exists(path) and not os.path.isfile(path)):
            with tempfile.TemporaryFile() as spool:
                yield spool
                spool.seek(0)
                _copy_out(spool, path)
        else:
            with _replacing(os.path.realpath(path)) as stream:
                yield stream
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(
            f"cannot write {shown_name(path)}: {error.strerror}. Choose another place."
        ) from None


def _copy_out(spool: IO[bytes], path: Source) -> None:
    if path == "-":
        sys.stdout.flush()
        shutil.copyfileobj(spool, sys.stdout.buffer)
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
            shutil.copymode(target, draft)
        os.replace(draft, target)
    finally:
        if os.path.exists(draft):
            os.unlink(draft)
