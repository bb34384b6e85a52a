"""Other processes to share work with. They are spawned, as on Windows, on every system."""

import gc
import multiprocessing
import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import TYPE_CHECKING, Any, cast

if TYPE_CHECKING:
    from pebble import ProcessPool

_MOST_PROCESSES = 8


def process_count(items: int, items_for_each: int) -> int:
    """Starting a process takes time, so each must have enough to do."""
    return min(os.cpu_count() or 1, _MOST_PROCESSES, 1 + items // items_for_each)


def _get_ready(module: str, collector_thresholds: tuple[int, int, int]) -> None:
    gc.set_threshold(*collector_thresholds)
    import_module(module)


@contextmanager
def process_pool(processes: int, module: str) -> Iterator["ProcessPool"]:
    """Each imports `module` at once, while the caller prepares their work. What is unfinished at the end is dropped."""
    from pebble import CONSTS, ProcessPool

    CONSTS.sleep_unit = 0.02  # Stopping the pool waits this long.
    context = cast(Any, multiprocessing.get_context("spawn"))
    pool = ProcessPool(processes, initializer=_get_ready, initargs=[module, gc.get_threshold()], context=context)
    try:
        if not pool.active:  # Asking starts the processes.
            raise RuntimeError("The pool of processes did not start.")
        yield pool
    finally:
        pool.stop()
        pool.join()
