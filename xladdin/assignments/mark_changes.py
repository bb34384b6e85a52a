"""Whose final marks have changed since the results were last written, and why."""

from collections.abc import Mapping, Sequence
from datetime import datetime

import msgspec

import xladdin
from xladdin.assignments.class_state import ClassState
from xladdin.assignments.outputs import source_of
from xladdin.lms import Student
from xladdin.results.model import Result

REVISED = "the exercise was revised"
UPGRADED = "a new release of xladdin marks it differently"
_HELD = " held"
_REASONS = {
    "file": "another file counts",
    "exercise": REVISED,
    "decisions": "a decision",
    "lateness": "the late penalty",
    "release": UPGRADED,
}


class PublishedMark(msgspec.Struct, frozen=True):
    """A student's total as the results showed it. The store keeps one for each time that it or its causes changed."""

    points: float | None
    """None for no final mark."""
    max_points: float
    causes: dict[str, str]
    """A digest of each thing that can change a mark."""
    reason: str = ""
    at: datetime | None = None


class MarkChange(msgspec.Struct, frozen=True):
    student: Student
    before: tuple[float | None, float]
    """The marks, or None for no final mark, and their maximum."""
    after: tuple[float | None, float]
    reason: str

    def __str__(self) -> str:
        before, after = (
            "no mark" if got is None else f"{round(got, 2):g} of {most:g}" for got, most in (self.before, self.after)
        )
        return f"{f'{self.student.id} {self.student.name}'.strip()}: from {before} to {after} ({self.reason})"


def final_mark(result: Result) -> tuple[float | None, float]:
    return result.points if result.status == "graded" else None, result.max_points


def differs(before: tuple[float | None, float], after: tuple[float | None, float]) -> bool:
    if before[0] is None or after[0] is None:
        return before[0] != after[0]
    return abs(before[0] - after[0]) > 1e-4 or before[1] != after[1]  # Format 1's answers.csv has six decimals.


def marks_of(state: ClassState) -> dict[str, PublishedMark]:
    marks = {}
    for result in state.results:
        causes = {
            "file": result.digest + ("" if result.file else _HELD),
            "exercise": state.facts.scheme.exercise_code,
            "decisions": _decided(result),
            "lateness": f"{state.facts.settings.late_penalty} {result.lateness}" if result.penalty else "",
            "release": xladdin.__version__,
        }
        marks[result.student.id] = PublishedMark(*final_mark(result), causes)
    return marks


def _decided(result: Result) -> str:
    """A digest of the decisions that apply, as shares, so that revising the marks leaves it as it is."""
    lines = [
        (line.question.id, line.waiting, round((line.points or 0) / line.max_points, 6) if line.max_points else "void")
        for line in result.lines
        if line.decided or line.waiting or not line.max_points
    ]
    return source_of(lines, result.added, result.waiting) if lines or result.added or result.waiting else ""


def changes_since(
    history: Mapping[str, Sequence[PublishedMark]], state: ClassState
) -> tuple[list[MarkChange], dict[str, PublishedMark]]:
    """The changes to tell of, and the entries to add to the history. A first mark is no change."""
    changes, entries, now = [], {}, datetime.now().astimezone().replace(microsecond=0)
    for student_id, mark in marks_of(state).items():
        earlier = history.get(student_id, ())
        last = earlier[-1] if earlier else PublishedMark(None, mark.max_points, mark.causes)
        before, after = (last.points, last.max_points), (mark.points, mark.max_points)
        if differs(before, after):
            was_final = next((one for one in reversed(earlier) if one.points is not None), None)
            reason = _reason(last, mark) if was_final else "first marked"
            if was_final:
                changes.append(MarkChange(state.by_id[student_id].student, before, after, reason))
            entries[student_id] = msgspec.structs.replace(mark, reason=reason, at=now)
        elif mark.causes != last.causes:
            entries[student_id] = msgspec.structs.replace(mark, at=now)
    return changes, entries


def _reason(before: PublishedMark, after: PublishedMark) -> str:
    changed = [cause for cause in _REASONS if before.causes.get(cause) != after.causes[cause]]
    if "file" in changed and after.causes["file"].endswith(_HELD):
        return "no file counts" if after.causes["file"] == _HELD else "a file waits for your decision"
    if len(changed) > 1 and "release" in changed:
        changed.remove("release")
    return " and ".join(_REASONS[cause] for cause in changed) or "this release marked the file again"
