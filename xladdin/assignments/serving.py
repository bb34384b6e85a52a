"""The data, the key and the handout of each student of a new class. Other processes share the work of a large one."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property, lru_cache
from itertools import zip_longest
from typing import TYPE_CHECKING, NamedTuple

from xladdin.assignments.issued_work import PackedKey
from xladdin.assignments.packed_keys import PackedKeys
from xladdin.exercises.data_source import DataSource
from xladdin.exercises.exercise import Exercise, Values
from xladdin.exercises.handouts.handout import Handouts
from xladdin.exercises.sources import data_source
from xladdin.lms.model import Student
from xladdin.processes import process_count, process_pool
from xladdin.progress import Progress
from xladdin.scratch import ScratchFiles

if TYPE_CHECKING:
    from pebble import ProcessPool

_STUDENTS_FOR_A_PROCESS = 100
_STUDENTS_AT_ONCE = 20


class _Served(NamedTuple):
    key: PackedKey
    handout: bytes


class ServedClass(NamedTuple):
    """Each has the students by id."""

    keys: PackedKeys
    handouts: Mapping[str, bytes]
    notes: list[str]


def pool_for(students: int) -> AbstractContextManager["ProcessPool | None"]:
    """None for a class that is too small to gain from other processes."""
    others = process_count(students, _STUDENTS_FOR_A_PROCESS) - 1
    return process_pool(others, __name__) if others else nullcontext()


class Serving:
    """Each student is first served as if they were alone. Those who then have another's data are served again."""

    def __init__(self, exercise: Exercise, seed: str, token: str) -> None:
        self._exercise, self._seed, self._token = exercise, seed, token
        self._handouts = Handouts(exercise, token)
        self._started: list[Future[dict[str, _Served]]] = []

    @cached_property
    def source(self) -> DataSource:
        return data_source(self._exercise)

    def start(self, pool: "ProcessPool | None", students: Sequence[Student]) -> None:
        """Have the pool begin. It must stay open until `serve` returns."""
        job = self._exercise, self._seed, self._token
        self._started = [pool.schedule(_serve_alone, [*job, some]) for some in _groups(students)] if pool else []

    def serve(self, students: Sequence[Student], progress: Progress) -> ServedClass:
        by_id = {student.id: student for student in students}
        keys, handouts = PackedKeys(dict.fromkeys(by_id, PackedKey(b"", b""))), ScratchFiles()

        def keep(student_id: str, served: _Served) -> None:
            keys.put(student_id, served.key)
            handouts[student_id] = served.handout

        for some in self._share_the_work(students):
            for student_id, served in some.items():
                keep(student_id, served)
            progress("Drawing data", len(handouts), len(students))
        has_repeats = False
        for student_id, inputs in self.source.draw_again(self._seed, keys):
            keep(student_id, self._served(by_id[student_id], inputs, self.source.key(inputs)))
            has_repeats = True
        return ServedClass(keys, handouts, self.source.sharing_notes(keys.values()) if has_repeats else [])

    def _share_the_work(self, students: Sequence[Student]) -> Iterator[dict[str, _Served]]:
        """The pool starts at the first group and this process at the last. It also does what the pool failed to do."""
        waiting, self._started = deque(zip_longest(_groups(students), self._started)), []
        while waiting:
            _, first = waiting[0]
            group, future = waiting.popleft() if first and first.done() else waiting.pop()
            is_taken = future is not None and (future.running() or future.done())
            yield future.result() if is_taken and not future.exception() else self.serve_alone(group)

    def serve_alone(self, students: Sequence[Student]) -> dict[str, _Served]:
        """Keys first, then handouts: doing one kind of work at a time is a tenth quicker."""
        draws = self.source.draw_alone(self._seed, [student.id for student in students])
        solved = [(inputs, self.source.key(inputs)) for inputs in draws]
        return {student.id: self._served(student, *case) for student, case in zip(students, solved, strict=True)}

    def _served(self, student: Student, inputs: Values, key: Values) -> _Served:
        return _Served(PackedKey.of(inputs, key), self._handouts.for_student(student, inputs))


def _groups(students: Sequence[Student]) -> list[Sequence[Student]]:
    return [students[start : start + _STUDENTS_AT_ONCE] for start in range(0, len(students), _STUDENTS_AT_ONCE)]


_serving_of_this_process = lru_cache(maxsize=1)(Serving)


def _serve_alone(exercise: Exercise, seed: str, token: str, students: Sequence[Student]) -> dict[str, _Served]:
    return _serving_of_this_process(exercise, seed, token).serve_alone(students)
