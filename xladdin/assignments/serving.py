"""The data, the key and the handout of each student of a new class. Other processes share the work of a large one."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property, lru_cache
from itertools import zip_longest
from typing import TYPE_CHECKING, NamedTuple

from xladdin.exercises.data_source import DataSource
from xladdin.exercises.exercise import Exercise, Values
from xladdin.exercises.handouts.handout import Handouts
from xladdin.exercises.sources import data_source
from xladdin.lms.model import Student
from xladdin.processes import process_count, process_pool
from xladdin.progress import Progress, silent

if TYPE_CHECKING:
    from pebble import ProcessPool

_STUDENTS_FOR_A_PROCESS = 100
_STUDENTS_AT_ONCE = 20


class Served(NamedTuple):
    drawn: Values
    key: Values
    handout: bytes


def pool_for(students: int) -> AbstractContextManager["ProcessPool | None"]:
    """None for a class that is too small to gain from other processes."""
    others = process_count(students, _STUDENTS_FOR_A_PROCESS) - 1
    return process_pool(others, __name__) if others else nullcontext()


class Serving:
    """Each student is first served as if they were alone. Those who then have another's data are served again."""

    def __init__(self, exercise: Exercise, seed: str, token: str) -> None:
        self._exercise, self._seed, self._token = exercise, seed, token
        self._handouts = Handouts(exercise, token)
        self._started: list[Future[dict[str, Served]]] = []

    @cached_property
    def source(self) -> DataSource:
        return data_source(self._exercise)

    def start(self, pool: "ProcessPool | None", students: Sequence[Student]) -> None:
        """Have the pool begin. It must stay open until `serve` returns."""
        job = self._exercise, self._seed, self._token
        self._started = [pool.schedule(_serve_alone, [*job, some]) for some in _groups(students)] if pool else []

    def serve(self, students: Sequence[Student], progress: Progress) -> dict[str, Served]:
        """What is `drawn` is each student's inputs, and nothing else."""
        alone: dict[str, Served] = {}
        for some in self._share_the_work(students):
            alone |= some
            progress("Drawing data", len(alone), len(students))
        first = {student: served.key | served.drawn for student, served in alone.items()}
        ids = [student.id for student in students]
        draws = self.source.draw(self._seed, ids, (), progress if len(first) < len(ids) else silent, first)
        found = {}
        for student, inputs in zip(students, draws, strict=True):
            served = alone.get(student.id)
            if not (served and inputs.items() <= served.drawn.items()):
                served = self._served(student, inputs, self.source.key(inputs))
            found[student.id] = served._replace(drawn=inputs)
        return found

    def _share_the_work(self, students: Sequence[Student]) -> Iterator[dict[str, Served]]:
        """The pool starts at the first group and this process at the last. It also does what the pool failed to do."""
        for group, future in reversed(list(zip_longest(_groups(students), self._started))):
            is_taken = future is not None and (future.running() or future.done())
            yield future.result() if is_taken and not future.exception() else self.serve_alone(group)

    def serve_alone(self, students: Sequence[Student]) -> dict[str, Served]:
        """Keys first, then handouts: doing one kind of work at a time is a tenth quicker."""
        draws = self.source.draw_alone(self._seed, [student.id for student in students])
        solved = [(drawn, self.source.key(drawn)) for drawn in draws]
        return {student.id: self._served(student, *case) for student, case in zip(students, solved, strict=True)}

    def _served(self, student: Student, drawn: Values, key: Values) -> Served:
        return Served(drawn, key, self._handouts.for_student(student, drawn))


def _groups(students: Sequence[Student]) -> list[Sequence[Student]]:
    return [students[start : start + _STUDENTS_AT_ONCE] for start in range(0, len(students), _STUDENTS_AT_ONCE)]


_serving_of_this_process = lru_cache(maxsize=1)(Serving)


def _serve_alone(exercise: Exercise, seed: str, token: str, students: Sequence[Student]) -> dict[str, Served]:
    return _serving_of_this_process(exercise, seed, token).serve_alone(students)
