"""Plays a job's chunks in this process, on local cores or on a Dask cluster, in a fixed order."""

import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, cast

from exact_odds.errors import InputError, OddsError, extra
from exact_odds.questions.simulate.scoring import Job, Tally, play
from exact_odds.version import __version__
from exact_odds.wording import Phrase, quoted

MAX_JOBS = 256
_MOST_PROCESSES = 61 if sys.platform == "win32" else MAX_JOBS  # all that Windows can wait on
_PATIENCE = 10  # seconds


def played(job: Job, jobs: int, scheduler: str | None) -> Generator[Tally, None, None]:
    if scheduler is not None:
        return _on_cluster(job, scheduler)
    if (processes := min(jobs, len(job.chunks()), _MOST_PROCESSES)) > 1:
        return _on_cores(job, processes)
    return (play(job, first_shoe) for first_shoe in job.chunks())


def _in_order(
    job: Job, submit: Callable[[int], Any], result: Callable[[Any], Tally], workers: int
) -> Generator[Tally, None, None]:
    """Submit the chunks a few at a time, to bound memory, and yield their tallies in order."""
    pending: deque[Any] = deque()
    for first_shoe in job.chunks():
        pending.append(submit(first_shoe))
        if len(pending) > 4 * workers:
            yield result(pending.popleft())
    while pending:
        yield result(pending.popleft())


def _follow_the_parent() -> None:
    """Make this worker ignore Ctrl-C, and exit as soon as its parent process ends."""

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=exit_with_parent, daemon=True).start()


def _on_cores(job: Job, processes: int) -> Generator[Tally, None, None]:
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    guard = 'A script must call simulate under `if __name__ == "__main__":`.'
    pool = ProcessPoolExecutor(processes, initializer=_follow_the_parent)
    try:
        yield from _in_order(job, lambda at: pool.submit(play, job, at), Future.result, processes)
    except BrokenProcessPool:
        raise OddsError.phrased(
            "{jobs}: a worker process died. If memory ran out, use fewer. {}", guard
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _on_cluster(job: Job, address: str) -> Generator[Tally, None, None]:
    with extra("cluster", Phrase("{scheduler}")):
        from distributed import Client, KilledWorker
    if not address.strip():  # Dask would start a cluster of its own
        raise InputError.phrased("{scheduler} is empty. Give an address, such as tcp://host:8786.")
    with _quiet("distributed.client"), _quiet("tornado"):  # or a lost link logs a traceback
        try:
            client = Client(address, timeout=_PATIENCE, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError.phrased(
                "{scheduler}: cannot reach {} ({}). Check that 'dask scheduler' runs there.",
                quoted(address),
                quoted(error),
            ) from None
        try:
            _check_workers(client)
            submit = partial(client.submit, play, job, pure=False)
            threads = sum(client.nthreads().values())
            yield from _in_order(job, submit, partial(_awaited, client), threads)
        except OddsError:
            raise
        except Exception as error:  # Dask has no one class for a lost link
            is_dying = isinstance(error, KilledWorker)
            cause = "its workers keep dying" if is_dying else "the run broke off"
            message = "{scheduler}: {} ({}). Check the cluster's logs, and run again."
            raise OddsError.phrased(message, cause, quoted(error)) from None
        finally:
            with suppress(Exception):
                client.close(timeout=_PATIENCE)


@contextmanager
def _quiet(name: str) -> Iterator[None]:
    logger = logging.getLogger(name)
    before = logger.level
    logger.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        logger.setLevel(before)


def _awaited(client: Any, future: Any) -> Tally:
    while True:
        try:
            return cast(Tally, future.result(timeout=1))
        except TimeoutError:
            _wait_for_a_worker(client)


def _wait_for_a_worker(client: Any) -> None:
    try:
        client.wait_for_workers(1, timeout=_PATIENCE)
    except TimeoutError:
        raise InputError.phrased(
            "{scheduler}: it has no workers. Start some with 'dask worker'."
        ) from None


def _check_workers(client: Any) -> None:
    def release() -> str | None:  # nested, so that it travels to workers that lack the package
        from importlib import import_module, util

        is_installed = util.find_spec("exact_odds")
        return str(import_module("exact_odds").__version__) if is_installed else None

    _wait_for_a_worker(client)
    for worker, version in client.run(release).items():
        if version != __version__:
            raise InputError.phrased(
                "{scheduler}: the worker {} does not have baccarat-odds {}. Install that"
                " release on every worker.",
                worker,
                __version__,
            )
