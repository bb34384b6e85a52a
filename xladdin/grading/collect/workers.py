"""Marking files in other processes, so that one that hangs or crashes costs one file and not the batch."""

import gc
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from functools import cache
from typing import TYPE_CHECKING

from pebble import ProcessExpired

from xladdin.grading.issued import IssuedWork
from xladdin.grading.records import Marking
from xladdin.processes import process_count, process_pool

if TYPE_CHECKING:
    from xladdin.grading.marker import Marker

SECONDS_FOR_EACH = 60
MAX_MEGABYTES = 450
_OUT_OF_MEMORY = 77
_FILES_FOR_A_WORKER = 30
_CHUNK_FILES, _CHUNK_BYTES = 16, 500_000
"""Files go to a worker in chunks, because sending one costs about as much as marking one."""
_CHUNKS_AHEAD = 2
Chunk = dict[str, bytes]
MarkFile = Callable[[IssuedWork, bytes], Marking]


@cache
def _marker(issued: IssuedWork) -> "Marker":
    from xladdin.grading.marker import Marker

    return Marker(issued)


def mark_file(issued: IssuedWork, content: bytes) -> Marking:
    """Answers that read each other form a cycle, which holds the workbook. Python does not see how large that is."""
    try:
        return _marker(issued).mark(content)  # type: ignore[arg-type]  # It has to be hashable.
    finally:
        gc.collect()
        gc.freeze()  # What is left is kept for the whole class, and need not be searched again.


def _mark_chunk(mark: MarkFile, issued: IssuedWork, chunk: Chunk) -> dict[str, Marking]:
    """End the worker if a file takes too much memory. An ordinary chunk is done before the first look."""
    done = threading.Event()

    def watch() -> None:
        while not done.wait(0.2):
            import psutil

            if psutil.Process().memory_info().rss > MAX_MEGABYTES * 10**6 and not done.is_set():
                os._exit(_OUT_OF_MEMORY)

    threading.Thread(target=watch, daemon=True).start()
    try:
        return {name: mark(issued, content) for name, content in chunk.items()}
    finally:
        done.set()


def mark_all(
    issued: IssuedWork, files: Iterable[tuple[str, bytes]], expected: int, mark: MarkFile = mark_file
) -> Iterator[dict[str, Marking]]:
    """The markings by the files' names, a few at a time. `issued` must be hashable, and small when pickled."""
    workers = process_count(expected, _FILES_FOR_A_WORKER)
    ahead: deque[tuple[Chunk, Future[dict[str, Marking]]]] = deque()

    def schedule(chunk: Chunk) -> None:
        seconds = SECONDS_FOR_EACH if len(chunk) == 1 else SECONDS_FOR_EACH / 2
        ahead.append((chunk, pool.schedule(_mark_chunk, [mark, issued, chunk], timeout=seconds)))

    def collect(leaving: int) -> Iterator[dict[str, Marking]]:
        while len(ahead) > leaving:
            chunk, future = ahead.popleft()
            if (error := future.exception()) is None:
                yield future.result()
            elif len(chunk) == 1:
                yield dict.fromkeys(chunk, _failure(error))
            else:  # One of them is to blame.
                for name, content in chunk.items():
                    schedule({name: content})

    with process_pool(workers, "xladdin.grading.marker") as pool:
        for chunk in _chunks(files, expected, workers):
            schedule(chunk)
            yield from collect(leaving=_CHUNKS_AHEAD * workers)
        yield from collect(leaving=0)


def _chunks(files: Iterable[tuple[str, bytes]], expected: int, workers: int) -> Iterator[Chunk]:
    """The last ones are smaller, so that the workers finish together."""
    chunk: Chunk = {}
    for done, (name, content) in enumerate(files, 1):
        chunk[name] = content
        if (
            len(chunk) >= min(_CHUNK_FILES, (expected - done) // workers)
            or sum(map(len, chunk.values())) >= _CHUNK_BYTES
        ):
            yield chunk
            chunk = {}
    if chunk:
        yield chunk


def _failure(error: BaseException) -> Marking:
    if isinstance(error, TimeoutError):
        return Marking(f"It took over {SECONDS_FOR_EACH} seconds to mark. Mark it by hand.", retry=True)
    if isinstance(error, ProcessExpired) and error.exitcode == _OUT_OF_MEMORY:
        return Marking(f"It needs over {MAX_MEGABYTES} MB of memory to mark. Mark it by hand.", retry=True)
    cause = f"{type(error).__name__}: {error}"[:200]
    return Marking(
        f"The grader failed on it ({cause}). Save a copy from Excel and grade that, or mark it by hand.", retry=True
    )
