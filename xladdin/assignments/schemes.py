"""What is worked out from a version of the exercise, and kept so that it is done once: fingerprints and keys."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

import xladdin
from xladdin.assignments.issued_work import PackedKey, pack_answers, unpack
from xladdin.assignments.packed_keys import PackedKeys
from xladdin.assignments.store import Store, reading, writing
from xladdin.exercises.exercise import Exercise, Values
from xladdin.exercises.matching import shown_part
from xladdin.files import digest_of
from xladdin.progress import Progress, silent

if TYPE_CHECKING:
    from xladdin.exercises.solver import Solver
    from xladdin.lms import Student


class Scheme(msgspec.Struct, frozen=True):
    """How one release marks one version of the exercise. Versions with the same `code` share keys and verdicts."""

    exercise_code: str
    code: str
    fingerprints: dict[str, str]


def solver_for(exercise: Exercise) -> "Solver":
    """The engine is imported late, because a run that only applies decisions never needs it."""
    from xladdin.exercises.solver import Solver

    return Solver(exercise)


def add_scheme(store: Store, exercise_code: str, exercise: Exercise, fingerprints: dict[str, str]) -> Scheme:
    basis = [xladdin.__version__, sorted(fingerprints.items()), sorted(exercise.areas)]
    scheme = Scheme(exercise_code, digest_of(msgspec.json.encode(basis))[:16], fingerprints)
    row = [exercise_code, xladdin.__version__, msgspec.json.encode(scheme)]
    store.connection.execute("INSERT OR IGNORE INTO schemes VALUES (?, ?, ?)", row)
    return scheme


def scheme_of(folder: Path, exercise_code: str) -> Scheme:
    with reading(folder) as store:
        query = "SELECT body FROM schemes WHERE exercise = ? AND release = ?"
        if row := store.connection.execute(query, [exercise_code, xladdin.__version__]).fetchone():
            return msgspec.json.decode(row[0], type=Scheme)
        exercise = store.exercise(exercise_code)
    fingerprints = solver_for(exercise).fingerprints()
    with writing(folder, class_changes=False) as store:
        return add_scheme(store, exercise_code, exercise, fingerprints)


def add_keys(store: Store, scheme: Scheme, answers: Mapping[str, bytes]) -> None:
    """A key is stored without the student's inputs, which the store has already."""
    rows = ((scheme.code, student, packed) for student, packed in answers.items())
    store.connection.executemany("INSERT OR REPLACE INTO keys VALUES (?, ?, ?)", rows)


def _solve_all(solver: "Solver", inputs: Mapping[str, bytes], progress: Progress) -> dict[str, bytes]:
    """From each student's packed inputs to their packed answers."""
    answers = {}
    for done, (student, packed) in enumerate(inputs.items(), 1):
        values = unpack(packed)
        answers[student] = pack_answers(values, solver.solve(values))
        progress("Solving", done, len(inputs))
    return answers


class Keys:
    """Every student's key by one scheme. Those that the store lacks are solved and stored."""

    def __init__(self, folder: Path, scheme: Scheme, progress: Progress = silent) -> None:
        with reading(folder) as store:
            handouts = store.handouts()
            answers = dict(store.connection.execute("SELECT student, body FROM keys WHERE scheme = ?", [scheme.code]))
        if lacking := {student: inputs for student, (_, inputs) in handouts.items() if student not in answers}:
            with reading(folder) as store:
                exercise = store.exercise(scheme.exercise_code)
            solved = _solve_all(solver_for(exercise), lacking, progress)
            with writing(folder, class_changes=False) as store:
                add_keys(store, scheme, solved)
            answers |= solved
        self._codes = {student: code for student, (code, _) in handouts.items()}
        self._packed = {student: PackedKey(inputs, answers[student]) for student, (_, inputs) in handouts.items()}
        self._brief: dict[str, Values] = {}

    def issued_as(self, student_id: str) -> str:
        """The code of the exercise that the student's handout was made from."""
        return self._codes[student_id]

    def answers(self, student_id: str) -> Values:
        """The steps and the answers."""
        return unpack(self._packed[student_id].answers)

    def brief(self, student_id: str) -> Values:
        """As `answers`, with no more of a range than is needed to show it."""
        if student_id not in self._brief:
            self._brief[student_id] = {name: shown_part(value) for name, value in self.answers(student_id).items()}
        return self._brief[student_id]

    def whole(self, student_id: str) -> Values:
        return self._packed[student_id].unpacked()

    def of(self, students: Iterable["Student"]) -> PackedKeys:
        return PackedKeys({student.id: self._packed[student.id] for student in students})
