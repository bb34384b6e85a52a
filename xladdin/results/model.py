"""What the results are written from: each file, each answer's marks, and each student's total."""

from collections.abc import Callable
from datetime import datetime
from typing import Literal

import msgspec

from xladdin.exercises.exercise import Question, Values
from xladdin.exercises.matching import show_answer
from xladdin.grading.records import Answer, Marking
from xladdin.lms import Lateness, Sender, Student

KeyOf = Callable[[str], Values]
"""Gives the key for a student's id."""
SHORT_DIGEST = 16


class SubmittedFile(msgspec.Struct, frozen=True, omit_defaults=True):
    """One file that was handed in. The folder stores it."""

    key: str
    label: str
    origin: str
    """Its whole path at the time."""
    digest: str
    batch: int
    """Counts the times that files were added."""
    modified: float
    sender: Sender | None = None
    problem: str = ""
    """Why its content could not be read."""
    arrived: datetime | None = None


class FileStatus(msgspec.Struct):
    """What becomes of a file."""

    file: SubmittedFile
    marking: Marking
    student_id: str
    status: Literal["graded", "review", "skipped"]
    reason: str = ""
    misdirected: bool = False
    """Its id, its data and its sender do not all point to one student."""


class Line(msgspec.Struct):
    """One student's marks for one question."""

    question: Question
    answer: Answer
    points: float | None
    """None while it waits for review."""
    max_points: float
    decided: bool = False
    """The instructor gave these marks."""
    comment: str = ""
    waiting: str = ""
    """Why a decision on it has to be made again."""

    @property
    def feedback(self) -> str:
        return self.answer.feedback(self.question) if self.answer.mistakes else self.answer.note


class Result(msgspec.Struct):
    student: Student
    file: FileStatus | None
    """The file that counts."""
    held: FileStatus | None
    """Failing that, one that waits for a decision."""
    attempts: list[FileStatus]
    max_points: float
    lines: list[Line] = []
    status: Literal["graded", "review", "missing"] = "missing"
    points: float | None = None
    """The total, with what was added and taken off. None while anything waits."""
    comment: str = ""
    waiting: str = ""
    """Why the instructor's total has to be given again."""
    by_hand: bool = False
    """The instructor gave the total."""
    added: float = 0
    added_comment: str = ""
    lateness: Lateness | None = None
    excused: bool = False
    penalty: float = 0
    outdated: bool = False
    """A decision was made on an earlier file, and still applies."""

    @property
    def digest(self) -> str:
        """Tells the student's present file from others; empty for none."""
        status = self.file or self.held
        return status.file.digest[:SHORT_DIGEST] if status else ""

    @property
    def sender(self) -> Sender | None:
        status = self.file or self.held
        return status.file.sender if status else None

    @property
    def owner(self) -> str:
        """The student whose data the file holds, and whose key it was marked by."""
        return (self.file.marking.owner if self.file else "") or self.student.id

    @property
    def share(self) -> float | None:
        if self.status != "graded" or self.points is None or not self.max_points:
            return None
        return self.points / self.max_points


def expected_answer(question: Question, answer: Answer, key: Values) -> str:
    """The right answer, for the instructor's eyes."""
    return answer.expected or show_answer(question, key.get(question.id))
