"""The methods of `AssignmentFolder` that record one decision. Each is saved at once, and returns a number to undo."""

from abc import ABC, abstractmethod
from collections import Counter
from pathlib import Path

from msgspec.structs import replace

from xladdin.assignments.class_state import ClassState, group_of
from xladdin.assignments.decisions import (
    ABOUT_A_STUDENT,
    EXCUSED,
    FULL,
    IGNORE,
    VOID,
    Decision,
    marks_to_add,
    out_of,
    share_of,
)
from xladdin.assignments.store import writing
from xladdin.errors import UserError
from xladdin.results.model import Result, SubmittedFile
from xladdin.spreadsheet.text import tidy

Marks = str | float | None
"""A number, or text as it was typed, such as 0,5 or 3/4 or 80%. None or "" takes the marks back."""


class Deciding(ABC):
    path: Path

    @abstractmethod
    def state(self) -> ClassState: ...

    def result(self, student_id: str) -> Result:
        """A student's marks, by their id as people type it."""
        state = self.state()
        found = state.by_id.get(student_id) or state.by_id.get(state.facts.ids.find(student_id) or "")
        if found is None:
            raise UserError(f"No student has the id {student_id!r}.")
        return found

    def file(self, file_key: str) -> SubmittedFile:
        found = next((file for file in self.state().facts.files if file.key == file_key), None)
        if found is None:
            raise UserError(f"No file has the code {file_key!r}.")
        return found

    def decide_answer(self, student_id: str, question_id: str, marks: Marks, comment: str = "") -> int:
        result, share = self.result(student_id), self._share(marks, question_id)
        return self._record(Decision("answer", result.student.id, question_id, share, comment, digest=result.digest))

    def decide_group(self, group: str, question_id: str, marks: Marks, comment: str = "") -> int:
        """For everyone with equal work, now and later."""
        return self._record(Decision("group", group, question_id, self._share(marks, question_id), comment))

    def decide_total(self, student_id: str, marks: Marks, comment: str = "") -> int:
        """Set the total, whatever else is decided."""
        result = self.result(student_id)
        return self._record(Decision("total", result.student.id, "", self._share(marks), comment, digest=result.digest))

    def adjust_total(self, student_id: str, marks: Marks, comment: str = "") -> int:
        """Add marks to the total, or with a minus take them off. It stays between 0 and the maximum."""
        result = self.result(student_id)
        added = None if marks is None or marks == "" else marks_to_add(marks, result.max_points)
        return self._record(Decision("adjustment", result.student.id, "", added, comment))

    def excuse_lateness(self, student_id: str, excused: bool = True) -> int:
        return self._record(Decision("lateness", self.result(student_id).student.id, "", EXCUSED if excused else None))

    def decide_file(self, file_key: str, student_id: str | None) -> int:
        """Count a file as a student's, or with `IGNORE` set it aside."""
        choice = self.result(student_id).student.id if student_id and student_id != IGNORE else student_id or None
        return self._record(Decision("file", self.file(file_key).key, "", choice, batch=self.state().facts.last_batch))

    def decide_question(self, question_id: str, ruling: str | None) -> int:
        """`VOID` takes it out of the marks and the maximum; `FULL` gives its marks to all who handed in."""
        self._check_question(question_id)
        if ruling not in (VOID, FULL, None, ""):
            raise UserError(f"A question can be {VOID} or earn {FULL} marks, but not {ruling!r}.")
        return self._record(Decision("question", "", question_id, ruling or None))

    def undo(self, action: int) -> int:
        with writing(self.path, class_changes=False) as store:
            return store.add_decisions(store.decisions().undoing(action))

    def history(self, student_id: str | None = None) -> list[Decision]:
        """Every decision, or those that touch a student's marks, oldest first."""
        entries = self.state().decisions.entries
        if student_id is None:
            return list(entries)
        result = self.result(student_id)
        own = {(kind, result.student.id) for kind in ABOUT_A_STUDENT} | {("question", "")}
        own |= {("file", one.file.key) for one in result.attempts} | {
            ("group", group_of(line)) for line in result.lines
        }
        return [decision for decision in entries if (decision.kind, decision.subject) in own]

    def saved_comments(self, question_id: str | None = None) -> list[str]:
        """The comments in use, the commonest first. Those on the given question come before the others."""
        decisions = [decision for decision in self.state().decisions.current.values() if decision.comment]
        counts = Counter(decision.comment for decision in decisions)
        own = {decision.comment for decision in decisions if decision.question == question_id}
        return sorted(counts, key=lambda comment: (comment not in own, -counts[comment]))

    def _check_question(self, question_id: str) -> None:
        if all(question.id != question_id for question in self.state().exercise.questions):
            raise UserError(f"There is no question {question_id!r}.")

    def _share(self, marks: Marks, question_id: str = "") -> float | None:
        if question_id:
            self._check_question(question_id)
        if marks is None or not str(marks).strip():
            return None
        state = self.state()
        return share_of(marks, out_of(state.exercise, state.decisions, question_id))

    def _record(self, decision: Decision) -> int:
        with writing(self.path, class_changes=False) as store:
            return store.add_decisions([replace(decision, comment=tidy(decision.comment))])
