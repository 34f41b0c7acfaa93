"""The command line. Each command is a module here that parses, calls the library and writes."""

import os
import sys
import warnings
from collections.abc import Sequence

import click

from exact_odds.cli.dispatch import invoke
from exact_odds.errors import OddsError, OddsWarning

BAD_INPUT, INTERRUPTED, PIPE_CLOSED = 2, 130, 141


def main() -> None:
    # Otherwise numpy starts a thread per core as it loads, and no command uses them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if reconfigure := getattr(sys.stdout, "reconfigure", None):
        reconfigure(errors="backslashreplace")
    sys.exit(exit_status(sys.argv[1:]))


def exit_status(arguments: Sequence[str]) -> int:
    """Run a command line, and turn whatever stops it into one line and a status."""
    try:
        with warnings.catch_warnings(action="always", category=OddsWarning):
            warnings.showwarning = lambda text, *_, **__: click.echo(f"Warning: {text}", err=True)
            status = invoke(arguments)
        sys.stdout.flush()
    except OddsError as error:
        click.echo(f"Error: {error}", err=True)
        return BAD_INPUT
    except KeyboardInterrupt:
        click.echo("Interrupted; nothing was written.", err=True)
        return INTERRUPTED
    except BrokenPipeError:  # as under `| head`; Python would complain again on its way out
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    return status
