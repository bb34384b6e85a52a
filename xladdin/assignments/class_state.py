"""The whole class as it stands: the stored facts, and the marks that follow from them and the decisions."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from xladdin.assignments.attempts import Attempts
from xladdin.assignments.database import change_counts
from xladdin.assignments.decisions import DecisionLog, group_code
from xladdin.assignments.owners import Owners
from xladdin.assignments.schemes import Keys, scheme_of
from xladdin.assignments.store import Settings, reading
from xladdin.assignments.totals import Totals
from xladdin.grading.issued import StudentIds
from xladdin.grading.records import Answer, Marking
from xladdin.lms import LateWork, Sender, late_work
from xladdin.results.model import SHORT_DIGEST, FileStatus, Line, Result

NOT_MARKED_AGAIN = "The question was corrected, and this file has to be given to xladdin again to be marked."
_NOT_MARKED = Marking("It is stored, but marking was stopped before its turn. Grade again.")


class ClassFacts:
    """All that does not depend on decisions, by the exercise as it is marked now or by another version of it."""

    def __init__(self, folder: Path, exercise_code: str | None = None) -> None:
        self.folder = folder
        with reading(folder) as store:
            self.settings = store.record(Settings)
            self.class_changes = change_counts(store.connection).class_changes
        self.scheme = scheme_of(folder, exercise_code or self.settings.versions[-1])
        with reading(folder) as store:
            self.exercise = store.exercise(self.scheme.exercise_code)
            self.roster, self.files = store.roster(), store.files()
            self.unmarked = len(store.unmarked(self.scheme.code))
            verdicts = store.verdicts(self.scheme.code)
        changed = {code: self._changed_since(code) for code in {code for code, _ in verdicts.values()}}
        by_digest = {digest: _without(changed[code], marking) for digest, (code, marking) in verdicts.items()}
        self.markings = {
            file.key: Marking(file.problem) if file.problem else by_digest.get(file.digest, _NOT_MARKED)
            for file in self.files
        }
        self.owners = Owners(self.files, self.markings, self.roster.students)
        self.last_batch = max((file.batch for file in self.files), default=0)
        self._late: tuple[Mapping[str, Sender | None], LateWork] | None = None

    def _changed_since(self, exercise_code: str) -> list[str]:
        before = scheme_of(self.folder, exercise_code).fingerprints
        return [question for question, found in self.scheme.fingerprints.items() if before.get(question) != found]

    @cached_property
    def keys(self) -> Keys:
        return Keys(self.folder, self.scheme)

    @cached_property
    def ids(self) -> StudentIds:
        return StudentIds(student.id for student in self.roster.students)

    def late_work(self, senders: Mapping[str, Sender | None]) -> LateWork:
        """Reading the LMS's file is slow, and most decisions leave the senders as they were."""
        known = self._late
        if known is None or known[0] != senders:
            known = self._late = senders, late_work(self.roster, senders, deadline=self.settings.deadline)
        return known[1]


def _without(questions: list[str], marking: Marking) -> Marking:
    """A marking by another version stands, but for the questions that differ."""
    if not (questions and marking.answers):
        return marking
    answers = dict(marking.answers)
    for question in questions:
        old = answers[question]
        if old.verdict != "blank":
            answers[question] = Answer("review", old.formula, old.value, NOT_MARKED_AGAIN, area=old.area)
    return replace(marking, answers=answers)


def group_of(line: Line) -> str:
    in_group = line.answer.verdict == "review" and line.answer.group
    return group_code(line.question.id, line.answer.group) if in_group else ""


class ClassState:
    def __init__(self, facts: ClassFacts, decisions: DecisionLog) -> None:
        self.facts, self.decisions, self.exercise = facts, decisions, facts.exercise
        self.files = list(facts.owners.statuses(decisions))
        held = Attempts(self.files, decisions).settle()
        counted = {one.student_id: one for one in self.files if one.status == "graded"}
        attempts: dict[str, list[FileStatus]] = defaultdict(list)
        for one in self.files:
            attempts[one.student_id].append(one)
        unreadable = {one.digest[:SHORT_DIGEST] for one in facts.files if facts.markings[one.key].problem}
        totals = Totals(facts.exercise, decisions, facts.settings.late_penalty, unreadable)
        self.max_points = totals.max_points
        self.by_id = {
            student.id: Result(
                student, counted.get(student.id), held.get(student.id), attempts[student.id], self.max_points
            )
            for student in facts.roster.students
        }
        self.results = list(self.by_id.values())
        late = facts.late_work({result.student.id: result.sender for result in self.results if result.digest})
        self.late_notes, self.needs_deadline = late.notes, late.needs_deadline
        for result in self.results:
            result.lateness = late.students.get(result.student.id)
            totals.fill_in(result)
            _close_files_marked_by_hand(result)

    @property
    def statuses(self) -> Counter[str]:
        """How many students are graded, in review and missing."""
        return Counter(result.status for result in self.results)

    @cached_property
    def groups(self) -> dict[str, list[tuple[Result, Line]]]:
        """For each code of equal answers, those who gave one."""
        found = defaultdict(list)
        for result in self.results:
            for line in result.lines:
                if line.answer.group and (code := group_of(line)):
                    found[code].append((result, line))
        return dict(found)

    @property
    def files_needed(self) -> list[FileStatus]:
        """The files that count, were not kept, and have answers to questions that were corrected since."""
        return [
            result.file
            for result in self.results
            if result.file
            and any(line.points is None and line.answer.note == NOT_MARKED_AGAIN for line in result.lines)
        ]


def _close_files_marked_by_hand(result: Result) -> None:
    for one in result.attempts if result.held and result.status == "graded" else ():
        if one.status == "review":
            one.status, one.reason = "skipped", "You marked this student by hand."
