"""Plays a job's chunks here, on local cores or on a Dask cluster, and yields them in order."""

import signal
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any

from exact_odds.engine.arrays import Array
from exact_odds.errors import InputError, extra, quoted
from exact_odds.simulation.scoring import Job, play
from exact_odds.version import __version__

MAX_JOBS = 256
_PATIENCE = 10  # seconds


def played(job: Job, jobs: int, scheduler: str | None) -> Iterator[Array]:
    if scheduler is not None:
        return _on_cluster(job, scheduler)
    if (processes := min(jobs, len(job.chunks()))) > 1:
        return _on_cores(job, processes)
    return (play(job, first_shoe) for first_shoe in job.chunks())


def _in_order(job: Job, submit: Callable[[int], Any], workers: int) -> Iterator[Array]:
    """Only a few chunks wait at a time, so memory does not grow with the run."""
    pending: deque[Any] = deque()
    for first_shoe in job.chunks():
        pending.append(submit(first_shoe))
        if len(pending) > 4 * workers:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


def _leave_interrupts_to_the_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _on_cores(job: Job, processes: int) -> Iterator[Array]:
    from concurrent.futures import ProcessPoolExecutor

    pool = ProcessPoolExecutor(processes, initializer=_leave_interrupts_to_the_parent)
    try:
        yield from _in_order(job, lambda first_shoe: pool.submit(play, job, first_shoe), processes)
    finally:
        pool.shutdown(cancel_futures=True)


def _on_cluster(job: Job, address: str) -> Iterator[Array]:
    with extra("cluster", "--scheduler"):
        from distributed import Client
    if not address.strip():  # Dask would start a cluster of its own
        raise InputError("--scheduler is empty. Give an address, such as tcp://host:8786.")
    try:
        client = Client(address, timeout=_PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"--scheduler: cannot reach {quoted(address)} ({quoted(error)}). Check that"
            " 'dask scheduler' runs there."
        ) from None
    with client:
        _check_workers(client)
        threads = sum(client.nthreads().values())
        yield from _in_order(
            job, lambda first: client.submit(play, job, first, pure=False), threads
        )


def _check_workers(client: Any) -> None:
    def release() -> str | None:  # nested, so that it travels to workers that lack the package
        from importlib import import_module, util

        return (
            str(import_module("exact_odds").__version__) if util.find_spec("exact_odds") else None
        )

    try:
        client.wait_for_workers(1, timeout=_PATIENCE)
    except TimeoutError:
        raise InputError("--scheduler: it has no workers. Start some with 'dask worker'.") from None
    for worker, version in client.run(release).items():
        if version != __version__:
            raise InputError(
                f"--scheduler: the worker {worker} does not have baccarat-odds {__version__}."
                " Install that release on every worker."
            )
