"""Reading and writing the records of an assignment, inside one transaction."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec.json import decode, encode

from xladdin.assignments import database
from xladdin.assignments.decisions import Decision, DecisionLog
from xladdin.assignments.issued_work import read_exercise
from xladdin.exercises.exercise import Exercise
from xladdin.files import digest_of
from xladdin.grading.records import Marking
from xladdin.lms import Exported, GradeFile, Roster, Student
from xladdin.results.model import SubmittedFile

Record = TypeVar("Record")


class Settings(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    name: str
    token: str
    seed: str
    versions: tuple[str, ...]
    """The code of the exercise as it was first issued, then after each revision."""
    example: bool = True
    grade_file: GradeFile | None = None
    grade_column: str | None = None
    solutions: bool = False
    marked_copies: bool | None = None
    """None leaves it to the LMS: Canvas gets them."""
    late_penalty: float = 0
    """Percent of the maximum, for each started day."""
    deadline: datetime | None = None


class Store:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection

    def _all(self, kind: type[Record], query: str, *values: object) -> list[Record]:
        decoder = msgspec.json.Decoder(kind)
        return [decoder.decode(body) for (body,) in self.connection.execute(query, values)]

    def _one(self, kind: type[Record], query: str, *values: object) -> Record | None:
        return next(iter(self._all(kind, query, *values)), None)

    def record(self, kind: type[Record]) -> Record:
        """The one record of a kind, such as `Settings`. It is stored under the name of its class."""
        return self._one(kind, "SELECT body FROM records WHERE name = ?", kind.__name__) or kind()

    def put_record(self, record: object) -> None:
        self._put("records", "name", [(type(record).__name__, encode(record))])

    def _put(self, table: str, key: str, rows: Iterable[tuple[str, bytes]]) -> None:
        """A row keeps its place, and one that is already right counts as no change."""
        self.connection.executemany(
            f"INSERT INTO {table} ({key}, body) VALUES (?, ?)"
            f" ON CONFLICT ({key}) DO UPDATE SET body = excluded.body WHERE body != excluded.body",
            rows,
        )

    def exercise(self, code: str) -> Exercise:
        return read_exercise(self.connection, code)

    def add_exercise(self, exercise: Exercise) -> str:
        body = encode(exercise)
        code = digest_of(body)[:16]
        self._put("exercises", "code", [(code, body)])
        return code

    def students(self, *, removed: bool = False) -> list[Student]:
        """In the order in which they were added. With `removed`, also those who were taken out of the class."""
        return self._all(Student, "SELECT body FROM students WHERE removed <= ? ORDER BY rowid", removed)

    def roster(self) -> Roster:
        return Roster(self.students(), self.record(Settings).grade_file)

    def put_students(self, students: Iterable[Student]) -> None:
        self._put("students", "id", ((student.id, encode(student)) for student in students))

    def set_removed(self, ids: Iterable[str], removed: bool) -> None:
        rows = ((removed, student_id, removed) for student_id in ids)
        self.connection.executemany("UPDATE students SET removed = ? WHERE id = ? AND removed != ?", rows)

    def handouts(self) -> dict[str, tuple[str, bytes]]:
        """For each student, the code of the exercise that they were given, and their packed inputs."""
        rows = self.connection.execute("SELECT student, exercise, inputs FROM handouts ORDER BY rowid")
        return {student: (exercise, inputs) for student, exercise, inputs in rows}

    def add_handouts(self, exercise_code: str, inputs: Mapping[str, bytes]) -> None:
        """`inputs` has each student's, packed."""
        rows = ((student, exercise_code, packed) for student, packed in inputs.items())
        self.connection.executemany("INSERT INTO handouts VALUES (?, ?, ?)", rows)

    def files(self) -> list[SubmittedFile]:
        return self._all(SubmittedFile, "SELECT body FROM files ORDER BY rowid")

    def put_files(self, files: Iterable[SubmittedFile]) -> None:
        self._put("files", "key", ((file.key, encode(file)) for file in files))

    def content(self, digest: str) -> bytes | None:
        row = self.connection.execute("SELECT body FROM contents WHERE digest = ?", [digest]).fetchone()
        return bytes(row[0]) if row else None

    def add_contents(self, contents: Mapping[str, bytes]) -> None:
        self.connection.executemany("INSERT OR IGNORE INTO contents VALUES (?, ?)", contents.items())

    def unmarked(self, scheme_code: str) -> list[str]:
        """The digests of the stored files that have no verdicts by a scheme."""
        query = "SELECT digest FROM contents WHERE digest NOT IN (SELECT digest FROM verdicts WHERE scheme = ?)"
        return [digest for (digest,) in self.connection.execute(query, [scheme_code])]

    def verdicts(self, scheme_code: str) -> dict[str, tuple[str, Marking]]:
        """For each file's digest, its marking by that scheme, or else its latest; and the exercise that was used."""
        query = "SELECT digest, exercise, body FROM verdicts ORDER BY scheme = ?, rowid"
        best = {digest: (exercise, body) for digest, exercise, body in self.connection.execute(query, [scheme_code])}
        return {digest: (exercise, decode(body, type=Marking)) for digest, (exercise, body) in best.items()}

    def put_verdicts(self, scheme_code: str, exercise_code: str, markings: Mapping[str, Marking]) -> None:
        rows = ((digest, scheme_code, exercise_code, found.retry, encode(found)) for digest, found in markings.items())
        self.connection.executemany("INSERT OR REPLACE INTO verdicts VALUES (?, ?, ?, ?, ?)", rows)

    def forget_failed_verdicts(self, digests: Iterable[str] | None = None) -> None:
        """Have stored files marked again where another try might do better: those given, or else all."""
        query = "DELETE FROM verdicts WHERE retry AND digest IN (SELECT digest FROM contents)"
        if digests is None:
            self.connection.execute(query)
        else:
            self.connection.executemany(f"{query} AND digest = ?", ([digest] for digest in digests))

    def decisions(self) -> DecisionLog:
        return DecisionLog(self._all(Decision, "SELECT body FROM decisions ORDER BY rowid"))

    def add_decisions(self, decisions: Iterable[Decision]) -> int:
        """Add them to the log as one action, and return its number."""
        last = self._one(Decision, "SELECT body FROM decisions ORDER BY rowid DESC LIMIT 1")
        action, now = last.action + 1 if last else 1, datetime.now().astimezone().replace(microsecond=0)
        rows = ([encode(msgspec.structs.replace(decision, action=action, at=now))] for decision in decisions)
        self.connection.executemany("INSERT INTO decisions VALUES (?)", rows)
        return action

    def edition(self, kind: type[Record], code: str) -> Record | None:
        return self._one(kind, "SELECT body FROM editions WHERE code = ?", code)

    def put_edition(self, code: str, edition: object) -> None:
        self._put("editions", "code", [(code, encode(edition))])

    def exports(self) -> dict[str, list[Exported]]:
        return self._by_student(Exported, "exports")

    def add_exports(self, exported: Mapping[str, Exported]) -> None:
        self._add_by_student("exports", exported)

    def published_marks(self, kind: type[Record]) -> dict[str, list[Record]]:
        return self._by_student(kind, "published_marks")

    def add_published_marks(self, marks: Mapping[str, Any]) -> None:
        self._add_by_student("published_marks", marks)

    def _by_student(self, kind: type[Record], table: str) -> dict[str, list[Record]]:
        decoder, found = msgspec.json.Decoder(kind), defaultdict(list)
        for student, body in self.connection.execute(f"SELECT student, body FROM {table} ORDER BY rowid"):
            found[student].append(decoder.decode(body))
        return dict(found)

    def _add_by_student(self, table: str, records: Mapping[str, object]) -> None:
        rows = ((student, encode(record)) for student, record in records.items())
        self.connection.executemany(f"INSERT OR IGNORE INTO {table} VALUES (?, ?)", rows)


@contextmanager
def reading(folder: Path) -> Iterator[Store]:
    with database.reading(folder) as connection:
        yield Store(connection)


@contextmanager
def writing(folder: Path, *, class_changes: bool = True) -> Iterator[Store]:
    """`class_changes` is false for a transaction that leaves students, files, verdicts and settings alone."""
    with database.writing(folder, class_changes=class_changes) as connection:
        yield Store(connection)
