"""Marking again by a corrected exercise."""

from collections.abc import Callable, Iterator
from pathlib import Path

import msgspec
from msgspec.structs import replace

from xladdin.assignments.class_state import ClassFacts, ClassState
from xladdin.assignments.decisions import Decision
from xladdin.assignments.mark_changes import REVISED, MarkChange, differs, final_mark
from xladdin.assignments.outputs import PRACTICE
from xladdin.assignments.review_merging import COPIES
from xladdin.assignments.schemes import Keys, scheme_of
from xladdin.assignments.store import Settings, writing
from xladdin.assignments.submissions import mark_files
from xladdin.errors import UserError
from xladdin.exercises.exercise import Exercise, Question
from xladdin.exercises.matching import cells_of
from xladdin.exercises.sources import data_source, exercise_path, load_exercise
from xladdin.files import FileInUseError, write_atomic, write_if_changed
from xladdin.progress import Progress
from xladdin.results.model import FileStatus
from xladdin.spreadsheet.grid import Area, Error, Unavailable, show


class Revision(msgspec.Struct):
    """What a corrected exercise changes."""

    exercise: Exercise
    is_new: bool
    """It differs from the exercise as it was, if only in its wording."""
    questions: list[str]
    """Those that are marked differently, or have other marks."""
    changes: list[MarkChange]
    decisions: list[Decision]
    """The instructor's decisions on those questions. They still apply, as shares of the marks."""
    files_needed: list[FileStatus]
    """Files that an earlier release did not keep. Their corrected questions wait until they are given again."""
    notes: list[str] = []


def revise(state: Callable[[], ClassState], template: str | Exercise, dry_run: bool, progress: Progress) -> Revision:
    """A dry run changes no mark and no result, but keeps its verdicts, so that the real run is quick."""
    before = state()
    folder, settings, old = before.facts.folder, before.facts.settings, before.exercise
    given = load_exercise(template, example=settings.example, corrects=old) if isinstance(template, str) else template
    new, called = replace(given, name=old.name), template if isinstance(template, str) else "The correction"
    if problems := list(_obstacles(old, new)):
        raise UserError(
            f"{called} does not fit the handouts that were issued. {' '.join(problems[:5])}"
            " Undo that in the template, or make a new assignment from it."
        )
    with writing(folder, class_changes=False) as store:
        code = store.add_exercise(new)
    scheme = scheme_of(folder, code)
    if scheme.code != before.facts.scheme.code:
        _refuse_broken_keys(before, new, Keys(folder, scheme, progress))
    mark_files(folder, scheme, progress)
    if dry_run or code == before.facts.scheme.exercise_code:
        return _compared(before, ClassState(ClassFacts(folder, code), before.decisions))
    if isinstance(template, str):
        _keep_copy(folder, exercise_path(template))
    with writing(folder) as store:
        settings = store.record(Settings)
        store.put_record(replace(settings, versions=(*settings.versions, code)))
    after = state()
    revision = _compared(before, after)
    revision.notes += _renew_teachers_files(folder, old, after)
    return revision


def corrected_file(folder: Path) -> Path | None:
    """The copy of the file by which the assignment was last revised."""
    return next(filter(Path.is_file, _copies(folder).values()), None)


def _copies(folder: Path) -> dict[str, Path]:
    """Excel opens a workbook with macros only under the name .xlsm."""
    return {suffix: folder / COPIES / f"corrected-exercise{suffix}" for suffix in (".toml", ".xlsx", ".xlsm")}


def _keep_copy(folder: Path, source: Path) -> None:
    copies = _copies(folder)
    copy = copies.get(source.suffix.lower(), copies[".toml"])
    write_atomic(copy, source.read_bytes())
    for earlier in set(copies.values()) - {copy}:
        earlier.unlink(missing_ok=True)


def _obstacles(old: Exercise, new: Exercise) -> Iterator[str]:
    if old.source != new.source:
        yield "One is a TOML template and the other a workbook."
        return
    for what, issued, revised in (
        ("question", {q.id: q.area for q in old.questions}, {q.id: q.area for q in new.questions}),
        ("input", _varying(old), _varying(new)),
    ):
        yield from (f"It drops the {what} {name}." for name in issued if name not in revised)
        yield from (f"It adds the {what} {name}, which has no cell in them." for name in revised if name not in issued)
        for name in filter(revised.__contains__, issued):
            was, now = (f"{area.height} by {area.width}" for area in (issued[name], revised[name]))
            if was != now:
                yield f"The {what} {name} has {now} cells, and had {was}."
    if old.recipe != new.recipe or old.source == "workbook":
        yield from data_source(old).changes(new)


def _varying(exercise: Exercise) -> dict[str, Area]:
    return {entry.name: entry.area for entry in exercise.inputs if not entry.fixed}


def _refuse_broken_keys(before: ClassState, new: Exercise, keys: Keys) -> None:
    """A new formula has not been tried on the data that was issued, as the old ones were when it was drawn."""
    for student_id in before.by_id:
        old_key, key = before.facts.keys.answers(student_id), keys.answers(student_id)
        for question in new.questions:
            if (fault := _fault(question, key[question.id])) and not _fault(question, old_key[question.id]):
                raise UserError(
                    f"The new formula of {question.id} gives {fault} on the data of {student_id}. Correct it."
                )


def _fault(question: Question, value: object) -> str:
    for cell in cells_of(value) if question.kind != "written" else ():
        if isinstance(cell, Error | Unavailable):
            return show(cell) or "no value"
    return ""


def _compared(before: ClassState, after: ClassState) -> Revision:
    old, new = before.facts.scheme, after.facts.scheme
    marks = {question.id: _marks(question) for question in before.exercise.questions}
    questions = [
        question.id
        for question in after.exercise.questions
        if old.fingerprints[question.id] != new.fingerprints[question.id] or marks[question.id] != _marks(question)
    ]
    pairs = (
        (result.student, final_mark(result), final_mark(after.by_id[result.student.id])) for result in before.results
    )
    return Revision(
        exercise=after.exercise,
        is_new=old.exercise_code != new.exercise_code,
        questions=questions,
        changes=[MarkChange(student, was, now, REVISED) for student, was, now in pairs if differs(was, now)],
        decisions=[decision for decision in before.decisions.current.values() if decision.question in questions],
        files_needed=after.files_needed,
    )


def _marks(question: Question) -> tuple[float, ...]:
    return question.points, question.typed_share, *(mistake.share for mistake in question.mistakes)


def _in_the_key(exercise: Exercise) -> Exercise:
    """Without the marks and the feedback, which the answer key does not show."""
    questions = tuple(replace(question, points=1, typed_share=0, mistakes=()) for question in exercise.questions)
    return replace(exercise, questions=questions, hints=(), recipe=b"", notes=())


def _renew_teachers_files(folder: Path, old: Exercise, state: ClassState) -> list[str]:
    new, practice = state.exercise, (folder / PRACTICE).exists()
    key_changes = _in_the_key(old) != _in_the_key(new)
    if not (practice or key_changes):
        return []
    from xladdin.assignments.issuing import teachers_files

    students, notes = state.facts.roster.students, []
    whole = state.facts.keys.of(students)
    files = teachers_files(new, state.facts.settings, students if key_changes else [], whole, practice)
    for name, content in files.items():
        try:
            if write_if_changed(folder / name, content) and name == PRACTICE:
                notes.append(f"{PRACTICE} is corrected too. Share it again.")
        except FileInUseError:
            notes.append(f"{name} is open, so it is still the old one. Close it and hand out again to renew it.")
    return notes
