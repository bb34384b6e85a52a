"""`AssignmentFolder`: a method for each step of teaching. The command line and the app are thin layers over it."""

import threading
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from xladdin.assignments import database
from xladdin.assignments.class_state import ClassFacts, ClassState
from xladdin.assignments.deciding import Deciding
from xladdin.assignments.mark_changes import PublishedMark
from xladdin.assignments.outputs import REPORT
from xladdin.assignments.overview import Overview, overview
from xladdin.assignments.review_merging import read_reviews, review_content
from xladdin.assignments.review_queue import ReviewItem, review_queue
from xladdin.assignments.store import Settings, reading, writing
from xladdin.assignments.students import is_replaced_download, take_in_roster, without_grade_file
from xladdin.errors import UserError
from xladdin.exercises.exercise import Exercise, Question, Values
from xladdin.files import write_atomic
from xladdin.lms import Roster, Student
from xladdin.progress import Progress, silent
from xladdin.results.model import Result, expected_answer

if TYPE_CHECKING:
    from xladdin.assignments.issuing import Made
    from xladdin.assignments.publishing import Published
    from xladdin.assignments.revising import Revision


class AssignmentFolder(Deciding):
    """Threads may share one. Slow steps lock the folder; reading and deciding never wait for that lock.

    Each step imports its own work, so that a command which needs little starts quickly.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._guard = threading.Lock()
        self._known: tuple[database.ChangeCounts, ClassState] | None = None
        marker = database.read_marker(path)
        if marker and marker.format > database.FORMAT:
            raise database.newer_release(path)
        if marker and marker.format < database.FORMAT:
            marker = self._migrate()
        elif not marker and not (path / database.STORE).exists():
            if (path / database.MARKER).exists():
                raise UserError(f"{path / database.MARKER} is damaged. Put it back from a backup.")
            raise UserError(f"{path} has no {database.MARKER}. Give the folder in which the handouts were made.")
        database.check_store(path, marker)

    def _migrate(self) -> database.FolderMarker | None:
        from xladdin.assignments.migration import migrate

        with database.locked(self.path):
            if (marker := database.read_marker(self.path)) and marker.format < database.FORMAT:
                migrate(self.path)
        return database.read_marker(self.path)

    @staticmethod
    def exists(path: Path) -> bool:
        return database.exists(path)

    # Handing out

    @classmethod
    def make(
        cls,
        path: Path,
        template: str,
        roster: Roster | None,
        *,
        seed: str | None = None,
        practice: bool = False,
        example: bool = True,
        checked: bool = False,
        progress: Progress = silent,
    ) -> "Made":
        """Make a new assignment, or bring one up to date. `checked` says that the caller has checked the template."""
        from xladdin.assignments import issuing

        if not cls.exists(path):
            made = issuing.make_new(
                path,
                template,
                roster or Roster([]),
                seed=seed,
                practice=practice,
                example=example,
                checked=checked,
                progress=progress,
            )
            if made:
                return made
        folder = cls(path)
        issuing.refuse_other_choices(path, template, seed, example)
        return folder.issue(roster, practice=practice, progress=progress)

    def issue(self, roster: Roster | None = None, *, practice: bool = False, progress: Progress = silent) -> "Made":
        """Give a handout to each of the roster's students who has none, and write again whatever is lost."""
        from xladdin.assignments.issuing import issue

        with database.locked(self.path):
            if not (roster and self.is_earlier_download(roster)):
                return issue(self.path, roster, practice, progress)
            students = without_grade_file(roster)
            made = issue(self.path, students, practice, progress)
        made.notes += students.notes
        return made

    def is_earlier_download(self, roster: Roster) -> bool:
        """Whether work is in, and the roster's grade file has been replaced. `issue` then takes only its students."""
        with reading(self.path) as store:
            is_replaced = is_replaced_download(store, roster)
        return is_replaced and self.has_work()

    def update_roster(self, roster: Roster, *, go_back: bool = False) -> list[Student]:
        """Take in fresher details, and the LMS's file for marks. Returns the students who have no handout.

        An earlier download takes the place of a later one only with `go_back`.
        """
        with database.locked(self.path):
            if not go_back and self.is_earlier_download(roster):
                roster = without_grade_file(roster)
            with writing(self.path) as store:
                return take_in_roster(store, roster)

    def remove_students(self, ids: Sequence[str]) -> None:
        """Take students out of the class. Their data is kept, and issuing to them again brings them back."""
        from xladdin.assignments.issuing import handout_path, issue

        ids = [self.result(student_id).student.id for student_id in ids]
        if set(ids) >= self.state().by_id.keys():
            raise UserError("That would leave no students. Make a new assignment for the right class.")
        with database.locked(self.path):
            with writing(self.path) as store:
                store.set_removed(ids, True)
            for student_id in ids:
                handout_path(self.path, student_id).unlink(missing_ok=True)
            issue(self.path, None, False, silent)

    def configure(
        self,
        *,
        solutions: bool | None = None,
        marked_copies: bool | None = None,
        late_penalty: float | None = None,
        deadline: datetime | None = None,
        grade_column: str | None = None,
    ) -> None:
        """Settings are remembered. None leaves one as it is."""
        if late_penalty is not None and not 0 <= late_penalty <= 100:
            raise UserError("The late penalty must be from 0 to 100 percent.")
        given = {"solutions": solutions, "marked_copies": marked_copies, "late_penalty": late_penalty}
        changes = {
            name: value
            for name, value in {**given, "deadline": deadline, "grade_column": grade_column}.items()
            if value is not None
        }
        if changes:
            with writing(self.path) as store:
                store.put_record(replace(store.record(Settings), **changes))

    # Marking

    def add_submissions(self, paths: Sequence[Path], progress: Progress = silent) -> int:
        """Store the files in some folders and zips, and mark them. Returns how many are new."""
        from xladdin.assignments.submissions import store_files

        self._need_students()
        with database.locked(self.path):
            new = store_files(self.path, paths, progress)
            self._mark(progress)
        return new

    def _need_students(self) -> None:
        if not self.roster.students:
            raise UserError(f"{self.path} has no students yet. Make their handouts first.")

    def mark(self, progress: Progress = silent) -> None:
        """Finish what a kill or an upgrade has left unmarked."""
        with database.locked(self.path):
            self._mark(progress)

    def _mark(self, progress: Progress) -> None:
        from xladdin.assignments.schemes import scheme_of
        from xladdin.assignments.submissions import mark_files

        mark_files(self.path, scheme_of(self.path, self.settings.versions[-1]), progress)

    def read_reviews(self, copies: Sequence[Path] = ()) -> list[str]:
        """Record what was typed in review.xlsx and in assistants' copies. Returns conflicts and other notes."""
        return read_reviews(self.path, review_content(self.path), copies)

    def revise(self, template: str | Exercise, *, dry_run: bool = False, progress: Progress = silent) -> "Revision":
        """Mark again by a corrected exercise. It does not write the results."""
        from xladdin.assignments.revising import revise

        with database.locked(self.path):
            notes = self.read_reviews()
            self._mark(progress)
            revision = revise(self.state, template, dry_run, progress)
        revision.notes[:0] = notes
        return revision

    def write_results(self, *, overwrite_marks: bool = False, progress: Progress = silent) -> "Published":
        """Read review.xlsx, then write it and results/ anew. `overwrite_marks` replaces marks typed into the LMS."""
        from xladdin.assignments.publishing import publish

        self._need_students()
        with database.locked(self.path):
            self._mark(progress)
            content = review_content(self.path)
            notes = read_reviews(self.path, content)
            published = publish(self.state(), content, overwrite_marks, progress)
        published.notes[:0] = notes
        return published

    # Reading

    def state(self) -> ClassState:
        """The class as it stands now. Only what has changed since the last call is worked out again."""
        with self._guard:
            with reading(self.path) as store:
                counts = database.change_counts(store.connection)
                if self._known and self._known[0] == counts:
                    return self._known[1]
                decisions = store.decisions()
            state = self._known[1] if self._known else None
            if state is None or state.facts.class_changes != counts.class_changes:
                state = ClassState(ClassFacts(self.path), decisions)
            elif state.decisions.last_action != decisions.last_action:
                state = ClassState(state.facts, decisions)
            self._known = counts, state
            return state

    @property
    def settings(self) -> Settings:
        with reading(self.path) as store:
            return store.record(Settings)

    @property
    def exercise(self) -> Exercise:
        with reading(self.path) as store:
            return store.exercise(store.record(Settings).versions[-1])

    @property
    def roster(self) -> Roster:
        with reading(self.path) as store:
            return store.roster()

    def overview(self) -> Overview:
        return overview(self.state())

    def review_queue(self) -> list[ReviewItem]:
        return review_queue(self.state())

    def key(self, student_id: str) -> Values:
        """A student's inputs, steps and answers."""
        return self.state().facts.keys.whole(student_id)

    def expected(self, result: Result, question: Question) -> str:
        """The right answer on the data in the student's file."""
        answer = next(line.answer for line in result.lines if line.question.id == question.id)
        return expected_answer(question, answer, self.state().facts.keys.brief(result.owner))

    def mark_history(self, student_id: str) -> list[PublishedMark]:
        """Each total that the results have shown for a student, oldest first."""
        with reading(self.path) as store:
            return [mark for mark in store.published_marks(PublishedMark).get(student_id, []) if mark.reason]

    def file_content(self, file_key: str) -> bytes | None:
        """A file as it was handed in. None for one that was too large to read, or that format 1 did not keep."""
        digest = self.file(file_key).digest
        with reading(self.path) as store:
            return store.content(digest)

    def feedback_page(self, student_id: str) -> bytes:
        from xladdin.results.feedback import Feedback

        facts = self.state().facts
        return Feedback(facts.exercise, facts.keys.whole, solutions=facts.settings.solutions).page(
            self.result(student_id)
        )

    def has_work(self) -> bool:
        """Whether any file has been handed in."""
        with reading(self.path) as store:
            return store.connection.execute("SELECT 1 FROM files").fetchone() is not None

    def write_report(self) -> Path:
        write_atomic(self.path / REPORT, self.report_page())
        return self.path / REPORT

    def report_page(self) -> bytes:
        from xladdin.results.report import report_page

        state = self.state()
        return report_page(state.exercise.title, state.results, state.files)
