"""What every module that uses numpy shares."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock
from typing import Any

from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

Array = NDArray[Any]

_controller = cache(ThreadpoolController)
_lock, _limit, _callers = Lock(), ExitStack(), [0]


@contextmanager
def one_thread() -> Iterator[None]:
    """Keep matrix products on one thread, since ours are too thin to gain from more.

    The setting is the process's, so the first caller in makes it and the last one out undoes it.
    """
    with _lock:
        if not _callers[0]:
            _limit.enter_context(_controller().limit(limits=1, user_api="blas"))
        _callers[0] += 1
    try:
        yield
    finally:
        with _lock:
            _callers[0] -= 1
            if not _callers[0]:
                _limit.close()
