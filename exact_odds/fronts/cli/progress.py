"""A progress bar, for a terminal and for work that takes a while."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import click

_PATIENCE = 0.7  # seconds before the bar appears
_LENGTH = 1_000


@contextmanager
def progress_bar(label: str) -> Iterator[dict[str, Callable[[int, int], None]]]:
    """The keyword for a call that reports its progress; none if nobody is watching."""
    start, bars = time.monotonic(), list[Any]()

    def progress(done: int, total: int) -> None:
        if not bars and time.monotonic() - start > _PATIENCE:
            bar: Any = click.progressbar(length=_LENGTH, label=label, file=sys.stderr)
            bars.append(stack.enter_context(bar))
        for bar in bars:
            if more := _LENGTH * done // total - bar.pos:
                bar.update(more)

    with ExitStack() as stack:
        yield {"progress": progress} if label and sys.stderr and sys.stderr.isatty() else {}
