"""The command line: a process's signals, streams and exit status."""

import gc
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress

from exact_odds.errors import OddsError
from exact_odds.wording import quoted, visible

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
    status = exit_status()
    gc.freeze()
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:  # already reported; Python would try again, and change the status
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(status)


def exit_status(arguments: Sequence[str] | None = None) -> int:
    """Run a command line, and turn whatever stops it into one line and a status."""
    import click  # here, so that `main` can set up first

    from exact_odds.fronts.cli.commands import Program
    from exact_odds.questions import PROGRAM

    try:
        if sys.stdout is None:
            raise OddsError("standard output is closed. Redirect it to a file instead.")
        status = Program().main(arguments, PROGRAM, standalone_mode=False)
        sys.stdout.flush()
    except click.Abort as abort:
        say("Interrupted; nothing was written.")
        stop = abort.__cause__
        return KILLED_BY + int(stop.args[0] if isinstance(stop, _Terminated) else signal.SIGINT)
    except (BrokenPipeError, SystemExit) as stop:  # click exits by itself on a closed pipe
        if isinstance(stop, SystemExit) and not isinstance(stop.__context__, BrokenPipeError):
            raise
        return PIPE_CLOSED
    except Exception as error:
        say(f"Error: {_reason(error)}")
        return FAILED
    return int(status)


def _reason(error: Exception) -> str:
    if isinstance(error, OddsError):
        return str(error)
    if isinstance(error, MemoryError):
        return "this job ran out of memory. Give it more, or split the input."
    if isinstance(error, OSError):
        place = "reading or writing" if error.filename is None else quoted(error.filename)
        return f"{place} failed: {error.strerror or error}. Check the disk and any redirection."
    cause = f"{type(error).__name__}: {quoted(error, limit=200)}"
    return f"a fault in baccarat-odds ({cause}). Please report it, with this command line."


def say(line: str) -> None:
    if sys.stderr is not None:
        with suppress(OSError):  # there is nowhere left to say it
            print(visible(line), file=sys.stderr)
