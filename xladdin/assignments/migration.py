"""Opening a folder of format 1, which kept its records in three JSON files and did not keep the submissions."""

import csv
import io
import shutil
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from xladdin.assignments import database
from xladdin.assignments.attempts import Attempts
from xladdin.assignments.class_state import ClassFacts, ClassState
from xladdin.assignments.decisions import VOID, Decision, DecisionLog, Topic
from xladdin.assignments.issued_work import pack
from xladdin.assignments.mark_changes import marks_of
from xladdin.assignments.outputs import Written
from xladdin.assignments.owners import Owners
from xladdin.assignments.review_layout import FILE_NAME, WHOLE, Cells, Edition, ReviewRecord, number_text
from xladdin.assignments.store import Settings, Store, reading, writing
from xladdin.errors import UserError
from xladdin.exercises.exercise import Exercise, Values
from xladdin.exercises.toml.compiling import compile_template
from xladdin.exercises.toml.schema import Template
from xladdin.files import read_if_there, write_atomic
from xladdin.grading.records import Marking
from xladdin.lms import GradeFile, Mark, Sender, Student, earlier_exports, hand_back
from xladdin.results.feedback import summary_line
from xladdin.results.model import SHORT_DIGEST, SubmittedFile

BACKUP = "marking/format-1"
_FILES, _DECISIONS, _ANSWERS = "marking/files.json", "marking/decisions.json", "results/answers.csv"
_SCHEME = "format 1"
Stored = TypeVar("Stored")


class _Issued(msgspec.Struct):
    student: Student
    columns: dict[str, str | list[float | str]]
    """A column with listed values is one text: a digit for each row, the place of its value in that list."""
    values: dict[str, float | str | bool]


class _Assignment(msgspec.Struct):
    name: str
    token: str
    seed: str
    template: Template
    issued: list[_Issued] = []
    grade_file: GradeFile | None = None
    grade_column: str | None = None


class _Entry(msgspec.Struct):
    key: str
    label: str
    origin: str
    digest: str
    batch: int
    modified: float
    sender: Sender | None
    marking: Marking


class _Ledger(msgspec.Struct):
    entries: list[_Entry] = []


class _Marks(msgspec.Struct):
    student_id: str
    question: str
    points: float | None
    out_of: float
    comment: str
    digest: str


class _Decisions(msgspec.Struct):
    marks: list[_Marks] = []
    files: dict[str, str] = {}
    void: list[str] = []
    edition: int = 0
    decided_in: int = 0
    """Editions of review.xlsx from this one on showed these decisions."""
    counted: dict[str, str] = {}
    written: dict[str, list[str]] = {}


def migrate(folder: Path) -> None:
    """The new store is built aside and moved in whole. The folder is format 2 once its assignment.json says so."""
    if (folder / database.STORE).exists() and _has_been_used(folder):
        raise UserError(
            f"{folder / database.MARKER} is older than {database.STORE} beside it. Delete {database.MARKER} to go"
            f" on with the newer records, or delete {database.STORE} to start again from the old ones."
        )
    if not (folder / _FILES).exists() and (folder / _ANSWERS).exists():
        raise UserError(
            f"{folder / _FILES} is gone, and with it the earlier marks. Put it back from a backup, or delete"
            f" {folder / 'results'} and grade every batch again."
        )
    assignment = _read(folder / database.MARKER, _Assignment)
    ledger, decisions = _read(folder / _FILES, _Ledger), _read(folder / _DECISIONS, _Decisions)
    for name in (database.MARKER, _FILES, _DECISIONS, FILE_NAME, _ANSWERS):
        if (content := read_if_there(folder / name)) is not None:
            write_atomic(folder / BACKUP / name, content)
    aside = folder / BACKUP / "new"
    shutil.rmtree(aside, ignore_errors=True)
    aside.mkdir()
    with database.creating(aside) as connection:
        store = Store(connection)
        _fill(store, assignment, ledger, decisions)
        store.put_record(replace(store.record(Settings), solutions=_shows_solutions(folder)))
    _record_results(aside, _old_totals(folder))
    with database.connected(aside / database.STORE) as connection:
        connection.execute("UPDATE revision SET changes = 0")
    (aside / database.STORE).replace(folder / database.STORE)
    database.write_marker(folder, 0)
    shutil.rmtree(aside, ignore_errors=True)
    for name in (_FILES, _DECISIONS):
        (folder / name).unlink(missing_ok=True)


def _has_been_used(folder: Path) -> bool:
    with database.reading(folder) as connection:
        return database.change_counts(connection).changes > 0


def _shows_solutions(folder: Path) -> bool:
    """Format 1 did not record the setting, but the last feedback pages show it."""
    return any(b'<p class="solution">' in page.read_bytes() for page in (folder / "results/feedback").glob("*.html"))


def _read(path: Path, kind: type[Stored]) -> Stored:
    try:
        return msgspec.json.decode(path.read_bytes() if path.exists() else b"{}", type=kind)
    except msgspec.DecodeError as error:
        raise UserError(f"{path} is damaged ({error}). Put it back from a backup.") from None


def _fill(store: Store, old: _Assignment, ledger: _Ledger, decisions: _Decisions) -> None:
    exercise = compile_template(old.template, old.name)
    code = store.add_exercise(exercise)
    lms = {"grade_file": old.grade_file, "grade_column": old.grade_column}
    store.put_record(replace(Settings(name=old.name, token=old.token, seed=old.seed, versions=(code,)), **lms))
    store.put_students(issued.student for issued in old.issued)
    inputs = {issued.student.id: pack(_inputs(issued, old.template, exercise)) for issued in old.issued}
    store.add_handouts(code, inputs)
    store.put_files(
        SubmittedFile(e.key, e.label, e.origin, e.digest, e.batch, e.modified, e.sender) for e in ledger.entries
    )
    store.put_verdicts(_SCHEME, code, {entry.digest: _marking(entry.marking, exercise) for entry in ledger.entries})
    batch = max((entry.batch for entry in ledger.entries), default=0)
    decisions = _with_unreadable_files(decisions, store, batch)
    last_action = store.add_decisions(_decisions(decisions, batch))
    out_of = {question.id: question.points for question in exercise.questions}
    out_of[WHOLE] = round(sum(most for question, most in out_of.items() if question not in decisions.void), 9)
    digests = {student: digest[:SHORT_DIGEST] for student, digest in decisions.counted.items()}
    edition = Edition(
        shown=_shown(decisions), last_action=last_action, batch=batch, digests=digests, out_of=out_of, whole=True
    )
    if not decisions.edition:  # The decisions are lost, and review.xlsx is all there is.
        counted = {e.marking.owner: e.digest[:SHORT_DIGEST] for e in ledger.entries if not e.marking.problem}
        edition = replace(edition, digests=digests | counted)
    for number in range(decisions.decided_in, decisions.edition + 1):
        store.put_edition(str(number), edition)
    store.put_record(ReviewRecord(written=str(decisions.edition)))
    gradebook, upload = "results/gradebook.xlsx", "results/upload"
    written = decisions.written
    store.put_record(
        Written(workbooks={gradebook: written.get(gradebook, [])}, folders={upload: written.get(upload, [])})
    )


def _with_unreadable_files(old: _Decisions, store: Store, batch: int) -> _Decisions:
    """Format 1 could not tell whose some damaged files were. Marks that were given by hand were for those files."""
    files, verdicts, log = store.files(), store.verdicts(_SCHEME), DecisionLog(_decisions(old, batch))
    owners = Owners(files, {file.key: verdicts[file.digest][1] for file in files}, store.students())
    held = Attempts(list(owners.statuses(log)), log).settle()
    found = {key: one.file.digest for key, one in held.items() if one.marking.problem and not old.counted.get(key)}
    marks = [replace(one, digest=one.digest or found.get(one.student_id, "")) for one in old.marks]
    return replace(old, marks=marks, counted=old.counted | found)


def _inputs(issued: _Issued, template: Template, exercise: Exercise) -> Values:
    values: Values = dict(issued.values)
    for column in (column for data in template.data for column in data.columns):
        cells = issued.columns[column.name]
        values[column.name] = (
            tuple(column.values[int(digit)] for digit in cells) if isinstance(cells, str) else tuple(cells)
        )
    return {entry.name: values[entry.name] for entry in exercise.inputs}


def _marking(marking: Marking, exercise: Exercise) -> Marking:
    """Format 1 copied a known mistake's feedback into the note. Naming the mistake lets its feedback be revised."""
    answers = dict(marking.answers)
    for question in exercise.questions if answers else ():
        answer, known = answers[question.id], [mistake.feedback for mistake in question.mistakes]
        named = answer.note.split(" Or: ")
        if answer.verdict == "wrong" and set(named) <= set(known):
            answers[question.id] = replace(answer, note="", mistakes=tuple(map(known.index, named)))
    return replace(marking, answers=answers)


def _topic(marks: _Marks) -> Topic:
    return (
        Topic("total", marks.student_id)
        if marks.question == WHOLE
        else Topic("answer", marks.student_id, marks.question)
    )


def _decisions(old: _Decisions, batch: int) -> list[Decision]:
    found = [Decision("file", key, value=choice, batch=batch) for key, choice in old.files.items()]
    found += [Decision("question", "", question, VOID) for question in old.void]
    for marks in old.marks:
        share = None if marks.points is None else marks.points / (marks.out_of or 1)
        found.append(Decision(*_topic(marks), share, marks.comment, digest=marks.digest[:SHORT_DIGEST]))
    return [replace(decision, by=FILE_NAME) for decision in found]


def _shown(old: _Decisions) -> tuple[Cells, ...]:
    return (
        *(Cells(Topic("file", key), choice) for key, choice in old.files.items()),
        *(Cells(Topic("question", "", question), VOID) for question in old.void),
        *(Cells(_topic(one), "" if one.points is None else number_text(one.points), one.comment) for one in old.marks),
    )


def _old_totals(folder: Path) -> dict[str, float | None]:
    """The totals that format 1 last wrote, where answers.csv is still as it wrote it."""
    rows: dict[str, list[dict[str, str]]] = defaultdict(list)
    totals: dict[str, float | None] = {}
    with suppress(KeyError, ValueError, TypeError, csv.Error):
        for row in csv.DictReader(io.StringIO((read_if_there(folder / _ANSWERS) or b"").decode("utf-8-sig"))):
            rows[row["student_id"]].append(row)
        for student, own in rows.items():
            missing = all(row["verdict"] == "missing" and row["decided"] != "yes" for row in own)
            pending = any(not row["points"] for row in own)
            totals[student] = None if missing or pending else round(sum(float(row["points"]) for row in own), 4)
    return totals


def _record_results(folder: Path, old_totals: dict[str, float | None]) -> None:
    """Format 1 recorded neither the marks that it published nor what it exported, so both are worked out."""
    with reading(folder) as store:
        decisions = store.decisions()
    state = ClassState(ClassFacts(folder), decisions)
    published, marks = {}, {}
    for student, mark in marks_of(state).items():
        result, points = state.by_id[student], old_totals.get(student, mark.points)
        if points is not None and state.max_points:
            causes = mark.causes | {"release": _SCHEME}
            published[student] = replace(mark, points=points, causes=causes, reason="marked by an earlier release")
            result.points, result.lateness = points, None
            marks[student] = Mark(points / state.max_points, summary_line(result), sender=result.sender)
    with writing(folder) as store, suppress(UserError):  # Without a grade column, nothing was exported.
        store.add_published_marks(published)
        roster, column = state.facts.roster, state.facts.settings.grade_column
        store.add_exports(earlier_exports(roster, marks, column))
        store.add_exports(hand_back(roster, marks, grade_column=column).exported)
