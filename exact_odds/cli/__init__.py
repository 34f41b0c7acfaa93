"""The command line. Each command is a module here that parses, calls the library and writes."""

import atexit
import gc
import os
import signal
import sys
import warnings
from collections.abc import Sequence
from contextlib import suppress

from exact_odds.errors import OddsError, OddsWarning, quoted

FAILED = 2  # never 1, which means that a check found differences
KILLED_BY = 128  # plus the signal's number, as shells report it
PIPE_CLOSED = 141
_OBJECTS_BEFORE_COLLECTING = 100_000


class _Terminated(KeyboardInterrupt):
    """A signal, raised like Ctrl-C so that drafts are removed and workers stopped on the way."""


def _terminate(number: int, _: object) -> None:
    raise _Terminated(number)


def script() -> None:
    """`main`, for a process that ends with it, and so need not free its objects one by one."""
    ended: list[int] = []
    # The first handler runs last, once threads are joined and the others have cleaned up.
    atexit.register(lambda: os._exit(ended[0]) if ended else None)
    ended.append(_run())
    sys.exit(ended[0])


def main() -> None:
    sys.exit(_run())


def _run() -> int:
    # Otherwise numpy starts a thread per core as it loads, and no command uses them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if reconfigure := getattr(sys.stdout, "reconfigure", None):
        reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="backslashreplace")
    for name in ("SIGTERM", "SIGHUP"):
        if (number := getattr(signal, name, None)) and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, _terminate)
    # Start-up makes many objects and no garbage, so collecting then, or on the way out, is waste.
    gc.set_threshold(_OBJECTS_BEFORE_COLLECTING)
    status = exit_status(sys.argv[1:])
    gc.freeze()
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:  # already reported; Python would try again, and change the status
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    return status


def exit_status(arguments: Sequence[str]) -> int:
    """Run a command line, and turn whatever stops it into one line and a status."""
    try:
        from exact_odds.cli.dispatch import invoke  # here, so that `main` can set up first

        if sys.stdout is None:
            raise OddsError("standard output is closed. Redirect it to a file instead.")
        with warnings.catch_warnings(action="always", category=OddsWarning):
            warnings.showwarning = _show_warning
            status = invoke(arguments)
        sys.stdout.flush()
    except KeyboardInterrupt as stop:
        _say("Interrupted; nothing was written.")
        return KILLED_BY + int(stop.args[0] if isinstance(stop, _Terminated) else signal.SIGINT)
    except BrokenPipeError:  # as under `| head`
        return PIPE_CLOSED
    except Exception as error:
        _say(f"Error: {_reason(error)}")
        return FAILED
    return status


def _reason(error: Exception) -> str:
    if isinstance(error, OddsError):
        return error.with_flags
    if isinstance(error, MemoryError):
        return "this job ran out of memory. Give it more, or split the input."
    if isinstance(error, OSError):
        place = "reading or writing" if error.filename is None else quoted(error.filename)
        return f"{place} failed: {error.strerror or error}. Check the disk and any redirection."
    cause = f"{type(error).__name__}: {quoted(error, limit=200)}"
    return f"a fault in baccarat-odds ({cause}). Please report it, with this command line."


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    _say(f"Warning: {getattr(message, 'with_flags', message)}")


def _say(line: str) -> None:
    if sys.stderr is not None:
        with suppress(OSError):  # there is nowhere left to say it
            print(line, file=sys.stderr)
