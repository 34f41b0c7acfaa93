"""The command line. Each command is a module here that parses, calls the library and writes."""

import gc
import os
import sys
import warnings
from collections.abc import Sequence

from exact_odds.errors import OddsError, OddsWarning

BAD_INPUT, INTERRUPTED, PIPE_CLOSED = 2, 130, 141
_OBJECTS_BEFORE_COLLECTING = 100_000


def main() -> None:
    # Otherwise numpy starts a thread per core as it loads, and no command uses them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if reconfigure := getattr(sys.stdout, "reconfigure", None):
        reconfigure(errors="backslashreplace")
    # Start-up makes many objects and no garbage, so collecting then, or on the way out, is waste.
    gc.set_threshold(_OBJECTS_BEFORE_COLLECTING)
    status = exit_status(sys.argv[1:])
    gc.freeze()
    sys.exit(status)


def exit_status(arguments: Sequence[str]) -> int:
    """Run a command line, and turn whatever stops it into one line and a status."""
    from exact_odds.cli.dispatch import invoke  # here, so that `main` can first set the collector

    try:
        with warnings.catch_warnings(action="always", category=OddsWarning):
            warnings.showwarning = _show_warning
            status = invoke(arguments)
        sys.stdout.flush()
    except OddsError as error:
        print(f"Error: {error.with_flags}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        print("Interrupted; nothing was written.", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:  # as under `| head`; Python would complain again on its way out
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    return status


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    print(f"Warning: {getattr(message, 'with_flags', message)}", file=sys.stderr)
