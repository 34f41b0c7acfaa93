"""The command line: a process's signals, streams and exit status."""

import gc
import os
import signal
import sys
import warnings
from collections.abc import Sequence
from contextlib import suppress

from exact_odds.errors import OddsError, OddsWarning
from exact_odds.wording import Naming, as_flag, quoted, visible

FAILED = 2  # never 1, which means that a check found differences
KILLED_BY = 128  # plus the signal's number, as shells report it
PIPE_CLOSED = 141
_OBJECTS_BEFORE_COLLECTING = 100_000


class _Terminated(KeyboardInterrupt):
    """A signal, raised like Ctrl-C so that drafts are removed and workers stopped on the way."""


def _terminate(number: int, _: object) -> None:
    raise _Terminated(number)


def main() -> None:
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
    sys.exit(status)


def exit_status(arguments: Sequence[str]) -> int:
    """Run a command line, and turn whatever stops it into one line and a status."""
    from exact_odds.fronts.cli.dispatch import Line  # here, so that `main` can set up first

    naming: Naming = as_flag

    def show_warning(message: Warning | str, *_: object, **__: object) -> None:
        text = message.problem.worded(naming) if isinstance(message, OddsWarning) else message
        _say(f"Warning: {text}")

    try:
        if sys.stdout is None:
            raise OddsError("standard output is closed. Redirect it to a file instead.")
        line = Line(arguments)
        naming = line.naming
        with warnings.catch_warnings(action="always", category=OddsWarning):
            warnings.showwarning = show_warning
            status = line.run()
        sys.stdout.flush()
    except KeyboardInterrupt as stop:
        _say("Interrupted; nothing was written.")
        return KILLED_BY + int(stop.args[0] if isinstance(stop, _Terminated) else signal.SIGINT)
    except BrokenPipeError:  # as under `| head`
        return PIPE_CLOSED
    except Exception as error:
        _say(f"Error: {_reason(error, naming)}")
        return FAILED
    return status


def _reason(error: Exception, naming: Naming) -> str:
    if isinstance(error, OddsError):
        return error.problem.worded(naming)
    if isinstance(error, MemoryError):
        return "this job ran out of memory. Give it more, or split the input."
    if isinstance(error, OSError):
        place = "reading or writing" if error.filename is None else quoted(error.filename)
        return f"{place} failed: {error.strerror or error}. Check the disk and any redirection."
    cause = f"{type(error).__name__}: {quoted(error, limit=200)}"
    return f"a fault in baccarat-odds ({cause}). Please report it, with this command line."


def _say(line: str) -> None:
    if sys.stderr is not None:
        with suppress(OSError):  # there is nowhere left to say it
            print(visible(line), file=sys.stderr)
